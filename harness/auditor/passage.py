"""A write-up as the rules see it: sentences, headings and table cells, each with its source and context."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

# What is read at once has limits, which keep the work linear.
LONGEST = 400  # characters
WIDEST_ROW = 12  # cells

Kind = Literal["sentence", "heading", "cell", "header", "caption"]  # "header" is a cell of a table's head


@dataclass(eq=False)
class Passage:
    """Plain text: markup is gone, entities and LaTeX are resolved, and a hard wrap is one space."""

    text: str
    offsets: Sequence[int]  # for each character, where it stands in the document's source
    kind: Kind
    block: int  # shared by the sentences of one paragraph or list item, and by the cells of one table row
    headings: tuple[str, ...] = ()  # those above it, outermost first
    before: "Passage | None" = field(default=None, repr=False)  # the passage that it follows
    lead_in: str = ""  # in a list or table, the sentence that introduces it, or the table's caption
    quoted: bool = False  # in a block quote
    code: Sequence[tuple[int, int]] = ()  # the spans of `text` that are inline code
    # In a table:
    table: int | None = None  # shared by the cells of one table
    column: int = 0
    column_header: str = ""
    row: Sequence["Passage"] = field(default=(), repr=False)  # every cell of its row, itself too
    # From the author's comments:
    silenced: frozenset[str] = frozenset()  # rule names
    bindings: dict[int, str] = field(default_factory=dict)  # index in `text` just after a number → metric


@dataclass(frozen=True)
class Document:
    path: Path
    source: str
    passages: list[Passage]  # in reading order
    silences: list[tuple[int, str]] = field(default_factory=list)  # each comment's offset, and its rule

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.source)

    def place(self, offset: int) -> tuple[int, int]:
        """Line and column, counted from 1, in characters."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def name_place(self, offset: int) -> str:
        return "{}:{}:{}".format(self.path, *self.place(offset))


def line_starts(source: str) -> list[int]:
    return [0, *(ending.end() for ending in re.finditer(r"\r\n?|\n", source))]
