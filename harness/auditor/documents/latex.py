"""LaTeX, through pylatexenc. No file is included, and only macros without arguments are expanded."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from pylatexenc import latexwalker as tex
from pylatexenc.latex2text import LatexNodes2Text

from harness.auditor.documents import latex_macros as known
from harness.auditor.documents.builder import Builder, Cell
from harness.auditor.documents.text import Draft, Text

LONGEST_EXPANSION = 200  # characters
_SUBSCRIPT = re.compile(r"(?<=[A-Za-z])_(?=\d)")  # F_1 is F1
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")


def read(source: Text, builder: Builder) -> None:
    nodes = _parse(source)
    reader = _Reader(source, builder)
    if any(getattr(node, "environmentname", "") == "document" for node in nodes):
        nodes = [node for node in nodes if _outlasts_preamble(node)]
    reader.walk(nodes)
    reader.end_paragraph()


def read_maths(source: Text, draft: Draft, builder: Builder) -> None:
    """A formula inside another format, where a bare percent sign starts no comment."""
    nodes = _parse(Text(re.sub(r"(?<!\\)%", "_", source.characters), source.offsets))
    draft.copy(_Reader(source, builder).text_of(nodes).without(_SUBSCRIPT))


def _parse(source: Text) -> list[Any]:
    return tex.LatexWalker(source.characters, known.context(), tolerant_parsing=True).get_latex_nodes()[0]


def _outlasts_preamble(node: Any) -> bool:
    kept = ("title", *known.DEFINITIONS)
    return isinstance(node, tex.LatexEnvironmentNode | tex.LatexCommentNode) or _macro(node) in kept


def _macro(node: Any) -> str:
    return getattr(node, "macroname", "")


def _arguments(node: Any) -> list[Any]:
    return [argument for argument in getattr(node.nodeargd, "argnlist", ()) if argument is not None]


def _find(nodes: Iterable[Any], macro: str) -> Any:
    for node in nodes:
        if found := node if _macro(node) == macro else _find(getattr(node, "nodelist", ()), macro):
            return found
    return None


@cache
def _symbols() -> LatexNodes2Text:
    return LatexNodes2Text()


class _Reader:
    def __init__(self, source: Text, builder: Builder) -> None:
        self.source, self.builder, self.draft = source, builder, Draft()
        self.defined: dict[str, str] = {}
        self.inline = False  # inside a heading, a cell or a formula, where no paragraph can end
        self.depth = self.quotes = 0
        self.caption = ""

    def walk(self, nodes: Iterable[Any]) -> None:
        for node in nodes:
            match node:
                case tex.LatexCharsNode():
                    self._characters(self.source[node.pos : node.pos + node.len])
                case tex.LatexGroupNode():
                    self.walk(node.nodelist)
                case tex.LatexMathNode():
                    self.draft.copy(self.text_of(node.nodelist).without(_SUBSCRIPT))
                case tex.LatexCommentNode():
                    self.builder.comment(node.comment, self.source.offsets[node.pos])
                case tex.LatexSpecialsNode():
                    self._put(known.SPECIALS.get(node.specials_chars, " "), node)
                case tex.LatexMacroNode():
                    self._expand(node)
                case tex.LatexEnvironmentNode():
                    self._environment(node)

    def text_of(self, nodes: Iterable[Any]) -> Text:
        outer = self.draft, self.inline
        self.draft, self.inline = Draft(), True
        self.walk(nodes)
        text = self.draft.take()
        self.draft, self.inline = outer
        return text

    def end_paragraph(self) -> None:
        if not self.inline:
            self.builder.paragraph(self.draft.take(), depth=self.depth, quoted=self.quotes > 0)

    def _put(self, characters: str, node: Any) -> None:
        self.draft.put(characters, self.source.offsets[node.pos])

    def _characters(self, text: Text) -> None:
        start = 0
        for blank in _PARAGRAPH_BREAK.finditer(text.characters):
            self.draft.copy(text[start : blank.end()])
            self.end_paragraph()
            start = blank.end()
        self.draft.copy(text[start:])

    def _expand(self, node: Any) -> None:
        name, arguments = node.macroname, _arguments(node)
        if name in known.HEADINGS and not self.inline:
            self.end_paragraph()
            self.builder.heading(self.text_of(arguments[-1:]), known.HEADINGS[name])
        elif name in ("caption", "captionof") and not self.inline:
            self.end_paragraph()
            self.builder.paragraph(self.text_of(arguments[-1:]), kind="caption")
        elif name in ("item", "par"):
            self.end_paragraph()
            self._put(" ", node)
            self.walk(arguments)
        elif name in known.DEFINITIONS:
            self._define(arguments)
        elif name in known.JOINED:
            for joint, argument in zip(known.JOINED[name], arguments[-2:], strict=False):
                self._put(joint, argument)
                self.walk([argument])
        elif name in known.LAST_ARGUMENT:
            self.walk(arguments[-1:])
        elif name in self.defined or name in known.REPLACED:
            self._put(self.defined.get(name, known.REPLACED.get(name, "")), node)
        elif name.isalpha() and len(name) > 1 and arguments:
            self.walk(arguments[-1:])
        else:
            self._put(_symbols().macro_node_to_text(node), node)
        if node.macro_post_space and not arguments and name not in known.SIGNS:
            self._put(" ", node)

    def _define(self, arguments: Sequence[Any]) -> None:
        name = re.fullmatch(r"\{?\\(\w+)\s*\}?", arguments[-2].latex_verbatim()) if arguments[1:] else None
        if name:
            self.defined[name[1]] = self.text_of(arguments[-1:]).characters[:LONGEST_EXPANSION]

    def _environment(self, node: Any) -> None:
        name = node.environmentname.rstrip("*")
        if name in known.SKIPPED_ENVIRONMENTS:
            self._put(" ", node)
        elif self.inline:
            self.walk(node.nodelist)
        elif name in known.TABLES:
            self.end_paragraph()
            self._table(node.nodelist)
        else:
            self.end_paragraph()
            outer = self.depth, self.quotes, self.caption
            self.depth += name in ("itemize", "enumerate", "description")
            self.quotes += name in ("quote", "quotation", "displayquote")
            if "table" in name and (caption := _find(node.nodelist, "caption")):
                self.caption = self.text_of(_arguments(caption)[-1:]).characters
            self.walk(node.nodelist)
            self.end_paragraph()
            self.depth, self.quotes, self.caption = outer

    def _table(self, nodes: Sequence[Any]) -> None:
        rows: list[list[list[Any]]] = [[[]]]
        ruled: list[int] = []  # how many rows stand above each full rule
        for node in self._without_partial_rules(nodes):
            if _macro(node) in ("\\", "tabularnewline"):
                rows.append([[]])
            elif _macro(node) in ("midrule", "hline"):
                ruled.append(len(rows) - 1)
            elif getattr(node, "specials_chars", "") == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(node)
        head = next((count for count in ruled if 0 < count <= 3 and count < len(rows) - 1), 1)
        self.builder.table([self._row(row) for row in rows], head, self.caption)

    def _without_partial_rules(self, nodes: Sequence[Any]) -> Iterable[Any]:
        in_rule = False
        for node in nodes:
            if in_rule:
                in_rule = not isinstance(node, tex.LatexGroupNode)
            elif not (in_rule := _macro(node) == "cmidrule"):
                yield node

    def _row(self, cells: Sequence[Sequence[Any]]) -> list[Cell]:
        return [Cell(self.text_of(cell), self._span(cell)) for cell in cells]

    def _span(self, cell: Sequence[Any]) -> int:
        merged = _find(cell, "multicolumn")
        count = self.text_of(_arguments(merged)[:1]).characters if merged else ""
        return int(count) if re.fullmatch(r"\d{1,4}", count) else 1
