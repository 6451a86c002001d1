"""HTML, through the standard library's parser."""

import re
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

from harness.auditor.documents.builder import Builder, Cell
from harness.auditor.documents.text import Draft, Text

_SKIPPED = {"script", "style", "pre", "svg", "template", "title", "textarea", "del", "s", "nav", "annotation"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "section", "article", "main", "aside"),
    *("header", "footer", "figure", "figcaption", "details", "summary", "hr", "body", "pre"),
}
_TABLE_PARTS = {"table", "caption", "tr", "td", "th"}
_ENTITY = re.compile(r"&#?\w{1,32};?")


def read(source: Text, builder: Builder) -> None:
    reader = _Reader(source, builder)
    # The parser would decode entities and lose their lengths, so it is shown none.
    markup = source.characters.replace("&", "_").replace("<![", "<!_")
    # It would also search the rest of the file for the end of each tag that has none.
    tags, closing, rest = markup.rpartition(">")
    reader.feed(tags + closing + rest.replace("<", "_"))
    reader.close()


def stands_for(tag: str, written: str) -> str:
    """The text that an inline tag leaves behind: a break is a space, and a superscript is marked."""
    return {"br": " ", "sup": "" if written.startswith("</") else "^"}.get(tag, "")


@dataclass
class _Table:
    rows: list[list[Cell]] = field(default_factory=list)
    has_data: list[bool] = field(default_factory=list)  # for each row, whether it holds a <td>
    caption: str = ""
    spans: tuple[int, int] | None = None  # of the open cell


class _Reader(HTMLParser):
    def __init__(self, source: Text, builder: Builder) -> None:
        super().__init__()
        self.source, self.builder = source, builder
        self.lines = [0, *(ending.end() for ending in re.finditer("\n", source.characters))]
        self.draft = Draft()
        self.open = dict.fromkeys((*_SKIPPED, "ul", "ol", "blockquote", "code", "thead"), 0)
        self.block = ""
        self.tables: list[_Table] = []

    @property
    def at(self) -> int:
        line, column = self.getpos()
        return self.lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._boundary(tag, "<")
        if tag in self.open:
            self.open[tag] += 1
        if tag in _BLOCKS or tag == "caption":
            self.block = tag
        if tag == "table":
            self.tables.append(_Table())
        elif self.tables and tag in ("tr", "td", "th"):
            table = self.tables[-1]
            if tag == "tr" or not table.rows:
                table.rows.append([])
                table.has_data.append(False)
            if tag != "tr":
                sizes = {name: int(size) for name, size in attrs if size and re.fullmatch(r"\d{1,4}", size)}
                table.spans = (sizes.get("colspan", 1), sizes.get("rowspan", 1))
                table.has_data[-1] |= tag == "td" and not self.open["thead"]

    def handle_endtag(self, tag: str) -> None:
        self._boundary(tag, "</")
        if self.open.get(tag):
            self.open[tag] -= 1
        if tag in _BLOCKS or tag == "caption":
            self.block = ""
        if tag == "table" and self.tables:
            table = self.tables.pop()
            head = max(1, table.has_data.index(True)) if any(table.has_data) else 1
            self.builder.table(table.rows, head, table.caption)

    def handle_data(self, data: str) -> None:
        if any(self.open[tag] for tag in _SKIPPED):
            return
        text, start, code = self.source[self.at : self.at + len(data)], 0, self.open["code"] > 0
        for entity in _ENTITY.finditer(text.characters):
            if (meant := unescape(entity[0])) != entity[0]:
                self.draft.copy(text[start : entity.start()], code=code)
                self.draft.copy(Text(meant, [text.offsets[entity.start()]] * len(meant)), code=code)
                start = entity.end()
        self.draft.copy(text[start:], code=code)

    def handle_comment(self, data: str) -> None:
        self.builder.comment(data, self.source.offsets[self.at])

    def close(self) -> None:
        super().close()
        while self.tables:
            self.handle_endtag("table")
        self._flush()

    def _boundary(self, tag: str, written: str) -> None:
        here = self.source.offsets[min(self.at, len(self.source.offsets) - 1)]
        in_cell = bool(self.tables and self.tables[-1].spans)
        if tag in _TABLE_PARTS or (tag in _BLOCKS and not in_cell):
            self._flush()
        else:
            self.draft.put(" " if tag in _BLOCKS else stands_for(tag, written), here)

    def _flush(self) -> None:
        text, table = self.draft.take(), self.tables[-1] if self.tables else None
        if table and table.spans:
            table.rows[-1].append(Cell(text, *table.spans))
            table.spans = None
        elif self.block in _HEADINGS:
            self.builder.heading(text, level=int(self.block[1]))
        else:
            self.builder.paragraph(
                text,
                depth=self.open["ul"] + self.open["ol"],
                quoted=self.open["blockquote"] > 0,
                kind="caption" if self.block in ("caption", "figcaption") else "sentence",
            )
            if table and self.block == "caption":
                table.caption = text.characters
