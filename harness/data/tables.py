"""CSV and TSV as people save them: any usual separator, empty rows, and a title above the header."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness.data.records import MOST_PROBLEMS
from harness.errors import InputError, Problem, counted
from harness.files import read_data
from harness.plan.templates import column_name

SEPARATORS = ",;\t|"
TITLE_ROWS = 20  # the most that may stand above the header
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 2**20
MOST_COLUMNS = 10_000

_QUOTED = re.compile(r'(?:"[^"]*")++')


class TableRow(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]  # as typed


@dataclass(frozen=True)
class Table:
    header: list[str]  # without padding; a column may have no name
    rows: list[TableRow]  # each as long as the header
    separator: str
    spaced: bool  # every separator was followed by a space, which is dropped
    problems: list[Problem]  # repeated headers, and the first ragged rows; no ragged row is in `rows`


def read_table(path: Path, limit: int, expected: Collection[str] = (), most_rows: int = 1_000_000) -> Table:
    """`expected` holds the `column_name`s that the caller looks for, which tell the header from a title."""
    text = read_data(path, limit)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator, header_line = _find_header(path, text[:SAMPLE_CHARACTERS], expected)
    body = text.split("\n", header_line - 1)[-1]
    spaced = _is_spaced(body[:SAMPLE_CHARACTERS], separator)

    def parse(quotes: bool) -> Table:
        rows = _rows(path, body, header_line, separator, spaced=spaced, quotes=quotes)
        header = next(rows).cells
        header = [name.strip() for name in header[: _filled(header)]]
        kept, ragged = _even_rows(path, header, rows, most_rows)
        problems = [*header_problems(f"{path}:{header_line}", header), *ragged]
        return Table(header, kept, separator, spaced, problems)

    try:
        return parse(quotes=True)
    except _BrokenQuotes:
        # Many programs write TSV with no quoting at all, so that a quotation mark is a plain character.
        if separator == "\t" and not (table := parse(quotes=False)).problems:
            return table
        raise


def header_problems(place: str, header: list[str]) -> list[Problem]:
    if len(header) > MOST_COLUMNS:
        message = f"there are {len(header):,} columns; the limit is {MOST_COLUMNS:,}"
        raise InputError(Problem(place, message, "keep only the columns that are needed"))
    first: dict[str, int] = {}
    problems = [
        Problem(place, f"the column {name!r} is there twice", "rename or remove one of the two")
        for at, name in enumerate(header)
        if name and first.setdefault(column_name(name), at) != at
    ]
    return problems[:MOST_PROBLEMS]


def too_many_rows(path: Path, most_rows: int) -> InputError:
    message = f"the file has more than {most_rows:,} rows, which is the limit"
    return InputError(Problem(str(path), message, "keep only the rows that are needed"))


class _BrokenQuotes(InputError):
    pass


def _rows(
    path: Path, text: str, first_line: int, separator: str, *, spaced: bool, quotes: bool
) -> Iterator[TableRow]:
    quote = '"' if quotes else None
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=spaced, quotechar=quote, strict=True
    )
    line = first_line
    try:
        for cells in reader:
            if "".join(cells).strip() or line == first_line:
                yield TableRow(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        message = "a quoted cell that starts in this row is not closed, or has text after its closing quote"
        fix = 'put the whole cell in quotes, and double each quote inside it: "she said ""no"""'
        raise _BrokenQuotes(Problem(f"{path}:{line}", message, fix)) from error


def _even_rows(
    path: Path, header: list[str], rows: Iterator[TableRow], most_rows: int
) -> tuple[list[TableRow], list[Problem]]:
    kept: list[TableRow] = []
    problems: list[Problem] = []
    width = len(header)
    for count, (line, cells) in enumerate(rows):
        if count == most_rows:
            raise too_many_rows(path, most_rows)
        if _fits(cells, width):
            if width == 1 or cells[:width] != header:  # files joined end to end repeat their header
                kept.append(TableRow(line, cells[:width]))
        elif len(problems) < MOST_PROBLEMS:
            short = len(cells) < width
            size = len(cells) if short else _filled(cells)
            message = f"this row has {counted(size, 'cell')}, and the header {width}"
            fix = "put quotes around a cell that holds the separator or a line break"
            problems.append(
                Problem(f"{path}:{line}", message, f"add the missing cells, or {fix}" if short else fix)
            )
    return kept, problems


def _filled(cells: list[str]) -> int:
    """How many cells there are without the empty ones at the end."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not "".join(cells[width:]).strip()


def _sample_rows(sample: str, separator: str) -> Iterator[TableRow]:
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if "".join(cells).strip():
            yield TableRow(line, cells)
        line = reader.line_num + 1


def _find_header(path: Path, sample: str, expected: Collection[str]) -> tuple[str, int]:
    """The separator and the header's line: where the expected names are, else what most rows below fit.

    A dialect sniffer cannot do this: it is misled by a title, and by the commas in prose.
    """
    ranks: dict[tuple[str, int], tuple[int, bool, int]] = {}
    for separator in "\t" + SEPARATORS if path.suffix.lower() == ".tsv" else SEPARATORS:
        rows = list(islice(_sample_rows(sample, separator), SAMPLE_ROWS))
        shapes = [(_filled(cells), len(cells)) for _, cells in rows]
        for at, (line, cells) in enumerate(rows[: TITLE_ROWS + 1]):
            width, below = shapes[at][0], shapes[at + 1 :]
            fitting = sum(filled <= width <= length for filled, length in below)
            tabular = width > 1 and 2 * fitting >= len(below) and (fitting > 0 or at == 0)
            names = len({column_name(cell) for cell in cells}.intersection(expected))
            ranks[separator, line] = (names, tabular, fitting)
    if not ranks:
        raise InputError(Problem(str(path), "the file is empty", "add a header and rows"))
    return max(ranks, key=ranks.__getitem__)


def _is_spaced(sample: str, separator: str) -> bool:
    """Whether the file was typed as `a, b, c`. Otherwise a leading space belongs to its cell."""
    header, _, body = _QUOTED.sub('"', sample).partition("\n")
    mark = re.escape(separator)
    if separator not in header or re.search(f"{mark}[^ {mark}]", header):
        return False
    return f'{separator} "' in body or not re.search(f'{mark}[^ "\\n{mark}]', body)
