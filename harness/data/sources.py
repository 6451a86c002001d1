"""Reading a data file by its format."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from harness.data.decimal_commas import undo_decimal_commas
from harness.data.json_rows import json_rows
from harness.data.records import (
    MOST_PROBLEMS,
    MOST_ROWS,
    NESTED,
    SIZE_LIMIT,
    Cell,
    Flaw,
    Record,
    Source,
    clean,
)
from harness.data.tables import header_problems, read_table, too_many_rows
from harness.errors import InputError, Problem
from harness.files import MEGABYTE
from harness.plan.templates import column_name
from harness.plan.yaml_reader import CUT, Node, read_yaml

YAML_LIMIT = 2 * MEGABYTE  # YAML is parsed at a few seconds a megabyte


def read_source(path: Path, expected: Collection[str] = ()) -> Source:
    """`expected` holds the columns that the plan names, which tell a table's header from its title."""
    match path.suffix.lower():
        case ".csv" | ".tsv" | ".tab" | ".txt":
            return _from_table(path, expected)
        case ".json" | ".jsonl" | ".ndjson":
            return _from_items(path, json_rows(path))
        case ".yaml" | ".yml":
            return _from_items(path, _yaml_rows(read_yaml(path, YAML_LIMIT)))
        case ".parquet" | ".pq":
            from harness.data.parquet_rows import parquet_rows

            return _from_items(path, parquet_rows(path))
    fix = "save the rows as .csv, .tsv, .json, .jsonl, .yaml or .parquet"
    raise InputError(Problem(str(path), "the file's name does not end in a known format", fix))


def _from_table(path: Path, expected: Collection[str]) -> Source:
    table = read_table(path, SIZE_LIMIT, expected, MOST_ROWS)
    columns = list(map(column_name, table.header))
    rows = [list(map(clean, cells)) for _, cells in table.rows]
    if table.separator == ";" and len(columns) > 1:
        undo_decimal_commas(rows)
    records = [
        Record(f"{path}:{line}", dict(zip(columns, cells, strict=True)))
        for (line, _), cells in zip(table.rows, rows, strict=True)
    ]
    return Source(path, list(filter(None, columns)), records, table.problems, table.spaced)


def _yaml_rows(root: Node) -> Iterator[tuple[int, Any]]:
    for row in root.content if isinstance(root.content, list) else [root]:
        if isinstance(row.content, dict):
            yield row.line, tuple((name, _yaml_cell(node)) for name, node in row.content.items())
        elif not row.is_null:
            yield row.line, row.content


def _yaml_cell(node: Node) -> Any:
    if node.cut:
        return Flaw(*CUT)
    return None if node.is_null else node.content


def _from_items(path: Path, rows: Iterable[tuple[int, Any]]) -> Source:
    """Each row is its line, and a tuple of its names and values."""
    columns: dict[str, Any] = {}
    records: list[Record] = []
    problems: list[Problem] = []
    for count, (line, items) in enumerate(rows):
        place = f"{path}:{line}"
        if count == MOST_ROWS:
            raise too_many_rows(path, MOST_ROWS)
        if len(problems) >= MOST_PROBLEMS:
            break
        if not isinstance(items, tuple | None):
            fix = 'write the file as a list of rows such as {"text": "…", "label": "…"}'
            problems.append(Problem(place, "this row does not map columns to cells", fix))
        elif items:
            problems += header_problems(place, [name for name, _ in items])
            cells = {column_name(name): _cell(value) for name, value in items}
            columns |= cells
            if any(isinstance(cell, Flaw) or cell.strip() for cell in cells.values()):
                records.append(Record(place, cells))
    if len(records) == 1 and all(cell is NESTED for cell in records[0].cells.values()):
        fix = "make the list of rows the whole file, with nothing around it"
        problems.append(
            Problem(records[0].place, "the file is one mapping of lists, not a list of rows", fix)
        )
    return Source(path, [name for name in columns if name and clean(name) == name], records, problems)


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | None):
        return clean(value or "")
    return value if isinstance(value, Flaw) else NESTED
