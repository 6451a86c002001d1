"""Turns what a reader finds (headings, paragraphs, tables, comments) into passages with their context."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from harness.auditor.documents.comments import apply_comments
from harness.auditor.documents.text import Text
from harness.auditor.passage import Document, Kind, Passage

WIDEST_SPAN = 100  # of a merged cell, in rows or columns


@dataclass(frozen=True)
class Cell:
    text: Text
    columns: int = 1
    rows: int = 1


class Builder:
    def __init__(self, path: Path, source: str) -> None:
        self.path, self.source = path, source
        self._passages: list[Passage] = []
        self._comments: list[tuple[int, str]] = []
        self._headings: list[tuple[int, str]] = []
        self._block = 0
        self._lead_ins = [""]  # the last sentence at each depth of list

    def heading(self, text: Text, level: int) -> None:
        self._block += 1
        self._headings = [heading for heading in self._headings if heading[0] < level]
        self._lead_ins = [""]
        if text.characters:
            self._add(text, "heading")
            self._headings.append((level, text.characters))

    def paragraph(self, text: Text, *, depth: int = 0, quoted: bool = False, kind: Kind = "sentence") -> None:
        """`depth` counts the lists that hold it."""
        if not text.characters:
            return
        self._block += 1
        above = (self._lead_ins + [""] * depth)[:depth]
        for sentence in text.sentences():
            passage = self._add(sentence, kind)
            passage.quoted, passage.lead_in = quoted, above[-1] if above else ""
        self._lead_ins = [*above, passage.text]

    def table(self, rows: Sequence[Sequence[Cell]], head: int, caption: str = "") -> None:
        """The first `head` rows are headers. A merged cell stands in every row that it spans."""
        table, lead_in = self._block + 1, caption or self._lead_ins[-1]
        headers: dict[int, list[str]] = {}
        hanging: dict[int, tuple[Passage, int]] = {}  # column → a cell from above, and its last row
        for index, cells in enumerate(rows):
            self._block += 1
            hanging = {column: held for column, held in hanging.items() if held[1] >= index}
            row = [passage for passage, _ in dict.fromkeys(hanging.values())]
            column = 0
            for cell in cells:
                while column in hanging:
                    column += 1
                spanned = range(column, column + min(max(cell.columns, 1), WIDEST_SPAN))
                if cell.text.characters:
                    passage = self._add(cell.text, "header" if index < head else "cell")
                    passage.table, passage.column, passage.row, passage.lead_in = table, column, row, lead_in
                    passage.column_header = " ".join(headers.get(column, ()))
                    row.append(passage)
                    for covered in spanned:
                        if index < head:
                            headers.setdefault(covered, []).append(passage.text)
                        if cell.rows > 1:
                            hanging[covered] = (passage, index + min(cell.rows, WIDEST_SPAN) - 1)
                column = spanned.stop
            row.sort(key=lambda passage: passage.column)

    def comment(self, text: str, offset: int) -> None:
        self._comments.append((offset, text))

    def document(self) -> Document:
        document = Document(self.path, self.source, self._passages)
        apply_comments(document, self._comments)
        return document

    def _add(self, text: Text, kind: Kind) -> Passage:
        passage = Passage(
            text.characters,
            text.offsets,
            kind,
            self._block,
            headings=tuple(title for _, title in self._headings),
            before=self._passages[-1] if self._passages else None,
            code=_code_spans(text),
        )
        self._passages.append(passage)
        return passage


def _code_spans(text: Text) -> list[tuple[int, int]]:
    spans, start = [], 0
    for is_code, run in groupby(text.offsets if text.code else (), text.code.__contains__):
        end = start + sum(1 for _ in run)
        if is_code:
            spans.append((start, end))
        start = end
    return spans
