"""A data file as records: named cells of text, whatever the format."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.errors import Problem
from harness.files import MEGABYTE, with_newlines

SIZE_LIMIT = 32 * MEGABYTE
MOST_ROWS = 200_000
LONGEST_CELL = 1_000_000
MOST_PROBLEMS = 20  # of one set


class Flaw(NamedTuple):
    """A cell that cannot be read as text. It is a problem only if the plan uses it."""

    message: str
    help: str


NESTED = Flaw("holds a list or a mapping", "put one text in it")
TOO_LONG = Flaw(f"holds more than {LONGEST_CELL:,} characters, which is the limit", "shorten it")
NOT_UNICODE = Flaw("holds half of a Unicode surrogate pair", "remove the stray \\u escape")
Cell = str | Flaw


class Record(NamedTuple):
    place: str
    cells: Mapping[str, Cell]  # by `column_name`


@dataclass(frozen=True)
class Source:
    path: Path
    columns: list[str]
    records: list[Record]
    problems: list[Problem] = field(default_factory=list)
    spaced: bool = False  # a table typed as `a, b, c`, whose cells lost their leading spaces


def clean(text: str) -> Cell:
    """The text without what saving a file changes: its line endings and its Unicode normal form."""
    text = with_newlines(text)
    if len(text) > LONGEST_CELL:
        return TOO_LONG
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return NOT_UNICODE
    return unicodedata.normalize("NFC", text)
