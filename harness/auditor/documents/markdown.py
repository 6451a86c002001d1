"""Markdown, through markdown-it-py.

The parser gives blocks their lines and gives inline tokens no place at all, so one added rule notes the
position at which each token begins.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from harness.auditor.documents import html
from harness.auditor.documents.builder import Builder, Cell
from harness.auditor.documents.text import Draft, Text
from harness.auditor.passage import line_starts

DEPTH_LIMIT = 100
_LABEL = re.compile(r"\*\*[^*]+(?::\*\*|\*\*:)|[A-Z][\w ]{0,24}: ")
_SPEAKER = re.compile(r"[^\W\d]+: ")
_RUNS_ON = re.compile(
    r"(?:[,;:(–—-]|\b(?:an?|the|and|or|but|of|to|in|on|at|by|for|with|from|than|that|is|was|are|were|not))[*_]*$"
)


def read(source: Text, builder: Builder, *, markup: bool = True) -> None:
    """Without `markup`, indented lines, tags and dollar signs are ordinary text."""
    _Reader(source, builder, _parser(markup)).read()


@cache
def _parser(markup: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": markup, "maxNesting": DEPTH_LIMIT}).enable(
        ["table", "strikethrough"]
    )
    if markup:
        parser.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)
        parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    else:
        parser.disable("code")
    parser.inline.ruler.before("text", "note_position", _note_position)
    return parser.disable(["inline", "text_join", "fragments_join"])


def _note_position(state: StateInline, silent: bool) -> bool:
    if not silent:
        if state.pending:
            state.pushPending()
        state.tokens.append(Token("position", "", 0, meta={"at": state.pos}))
    return False


def _stops(paragraph: str) -> Iterator[int]:
    """The line breaks of notes written one statement a line, as against those of wrapped prose."""
    lines = paragraph.split("\n")
    width = max(map(len, lines))
    pairs = list(pairwise(lines))
    # A wrapped line is broken only where the next word does not fit.
    is_ragged = any(len(line) + len(following.split(" ")[0]) + 12 < width for line, following in pairs)
    full_stops = len(re.findall(r"[.!?][\"”')*_]*(?:\s|$)", paragraph))
    is_unpunctuated = not full_stops and (len(lines) > 3 or width < 60)
    in_notes = is_unpunctuated or (is_ragged and 4 * full_stops <= len(lines))
    at = -1
    for line, following in pairs:
        at += len(line) + 1
        starts_afresh = _LABEL.match(following) is not None
        is_chat = _SPEAKER.match(line) and _SPEAKER.match(following)
        runs_on = _RUNS_ON.search(line[-20:].rstrip()) and not is_chat
        if (starts_afresh or in_notes or is_chat) and not runs_on:
            yield at


class _Reader:
    def __init__(self, source: Text, builder: Builder, parser: MarkdownIt) -> None:
        self.source, self.builder, self.parser = source, builder, parser
        self.raw = source.characters.replace("\0", "\ufffd")  # as the parser sees it
        self.lines = [*line_starts(self.raw), len(self.raw)]
        self.references: dict[str, object] = {}
        self.cursor = 0

    def read(self) -> None:
        tokens = self.parser.parse(self.raw, self.references)
        if any(token.level >= DEPTH_LIMIT - 1 for token in tokens):
            raise RecursionError  # the parser drops what lies deeper
        depth = quotes = 0
        rows: list[list[Cell]] = []
        for index, token in enumerate(tokens):
            match token.type:
                case "list_item_open" | "list_item_close":
                    depth += token.nesting
                case "blockquote_open" | "blockquote_close":
                    quotes += token.nesting
                case "tr_open":
                    rows.append([])
                case "table_close":
                    self.builder.table(rows, head=1)
                    rows = []
                case "html_block" if token.map:
                    html.read(self.source[self.lines[token.map[0]] : self.lines[token.map[1]]], self.builder)
                case "inline":
                    text, opener = self._plain(token), tokens[index - 1]
                    if rows:
                        rows[-1].append(Cell(text))
                    elif opener.type == "heading_open":
                        self.builder.heading(text, level=int(opener.tag[1]))
                    else:
                        self.builder.paragraph(text, depth=depth, quoted=quotes > 0)

    def _locate(self, token: Token) -> Text:
        """A block's content is its lines less their markers, or a cell less the backslashes of its pipes."""
        first, last = token.map or (0, 0)
        located = Draft()
        for number, line in enumerate(token.content.split("\n"), first):
            start, end = max(self.lines[number], self.cursor), self.lines[min(number + 1, last)]
            if number > first:
                located.put("\n", self.source.offsets[start - 1])
            words = line.lstrip()
            located.put(" " * (len(line) - len(words)), self.source.offsets[min(start, end - 1)])
            in_table = last - first == 1 and "|" in self.raw[start:end].replace(words, "", 1)
            at = (self.raw.find if in_table else self.raw.rfind)(words, start, end)
            if at >= 0:
                located.copy(self.source[at : at + len(words)])
                self.cursor = at + len(words)
                continue
            self.cursor = start
            for character in words:
                self.cursor = max(self.raw.find(character, self.cursor, end) + 1, self.cursor)
                located.put(character, self.source.offsets[max(self.cursor - 1, 0)])
        return Text(token.content, located.offsets)

    def _plain(self, block: Token) -> Text:
        content = self._locate(block)
        children: Sequence[Token] = self.parser.inline.parse(block.content, self.parser, self.references, [])
        draft, at, struck, address = Draft(), 0, 0, False
        for token in children:
            here = content.offsets[min(at, len(content.offsets) - 1)]
            match token.type:
                case "position":
                    at = token.meta["at"]
                case "s_open" | "s_close":
                    struck += token.nesting
                case "link_open" | "link_close":
                    address = token.markup == "autolink" and token.nesting > 0
                case _ if struck or address:
                    pass
                case "text":
                    draft.copy(content[at : at + len(token.content)])
                    at += len(token.content)
                case "em_open" | "em_close" | "strong_open" | "strong_close":
                    at += 1
                case "text_special":
                    draft.put(token.content, here)
                case "softbreak" | "hardbreak":
                    draft.put(" ", here)
                case "code_inline":
                    start = at + len(token.markup)
                    start += not block.content.replace("\n", " ").startswith(token.content, start)
                    draft.copy(content[start : start + len(token.content)], code=True)
                case "math_inline" | "math_inline_double":
                    from harness.auditor.documents.latex import read_maths

                    start = at + len(token.markup)
                    read_maths(content[start : start + len(token.content)], draft, self.builder)
                case "html_inline" if token.content.startswith("<!--"):
                    self.builder.comment(token.content[4:-3], here)
                case "html_inline":
                    draft.put(html.stands_for(token.content.strip("<>/ ").lower(), token.content), here)
        return replace(draft.take(), stops=frozenset(content.offsets[at] for at in _stops(block.content)))
