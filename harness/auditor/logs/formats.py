"""One reader a format. Each gives a log's facts, and notes in `unread` what it had to leave out."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from harness.auditor.evidence import Fact
from harness.auditor.logs.flatten import DEPTH_LIMIT, flatten
from harness.data.tables import read_table
from harness.errors import InputError, Problem
from harness.files import MEGABYTE, read_text, too_deep, with_newlines

SIZE_LIMIT = 64 * MEGABYTE
YAML_SIZE_LIMIT = 4 * MEGABYTE
_MARKS_OF_A_RUN = (r'"metrics"\s*:', r'"(?:criteria|plan|seal)"\s*:|"labels"\s*:\s*\{', r'"format"\s*:\s*\d')


def is_results(path: Path) -> bool:
    """Whether a file is meant as a run's `results.json`. Many other tools use that name too."""
    if path.suffix.lower() != ".json":
        return False
    try:
        text = read_text(path, 4 * SIZE_LIMIT if path.name == "results.json" else SIZE_LIMIT)
    except InputError:
        return False  # its reader will say why
    return all(re.search(mark, text) for mark in _MARKS_OF_A_RUN)


def _json(path: Path, name: str, unread: list[Problem]) -> list[Fact]:
    text = read_text(path, SIZE_LIMIT)
    try:
        data = json.loads(text, parse_int=_integer)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return _json_lines(path, name, unread)
        place = f"{path}:{error.lineno}:{error.colno}"
        raise InputError(
            Problem(place, f"this is not JSON: {error.msg}", "repair or remove the file")
        ) from error
    except RecursionError as error:
        raise too_deep(str(path), DEPTH_LIMIT) from error
    return _facts(data, path, name)


def _json_lines(path: Path, name: str, unread: list[Problem]) -> list[Fact]:
    records, broken = [], []
    for number, line in enumerate(with_newlines(read_text(path, SIZE_LIMIT)).split("\n"), 1):
        try:
            records += [json.loads(line, parse_int=_integer)] if line.strip() else []
        except (json.JSONDecodeError, RecursionError):
            broken.append(number)
    if broken:
        message = "this line is not JSON" + (f", nor are {len(broken) - 1} more" if broken[1:] else "")
        problem = Problem(f"{path}:{broken[0]}", message, "write one JSON value a line")
        if not records:
            raise InputError(problem)
        unread.append(problem)
    return _facts(records, path, name)


def _table(path: Path, name: str, unread: list[Problem]) -> list[Fact]:
    table = read_table(path, SIZE_LIMIT)
    unread += table.problems[:1]
    header = list(table.header)
    for index, column in enumerate(table.header):
        if not column or column in table.header[:index]:
            header[index] = f"{column} #{index + 1}".strip()
    return _facts([dict(zip(header, row.cells, strict=True)) for row in table.rows], path, name)


def _yaml(path: Path, name: str, unread: list[Problem]) -> list[Fact]:
    from harness.plan.yaml_reader import parse_yaml

    parsed = parse_yaml(read_text(path, YAML_SIZE_LIMIT), str(path))
    unread += parsed.duplicates[:1]
    documents = [node.value for node in parsed.documents if not node.is_null]
    return _facts(documents[0] if len(documents) == 1 else documents, path, name)


def _integer(digits: str) -> float:
    return float(digits) if len(digits) > 18 else int(digits)  # Python refuses very long integers


def _facts(data: object, path: Path, name: str) -> list[Fact]:
    try:
        return flatten(data, name)
    except RecursionError as error:
        raise too_deep(str(path), DEPTH_LIMIT) from error


READERS: dict[str, Callable[[Path, str, list[Problem]], list[Fact]]] = {
    ".json": _json,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".csv": _table,
    ".tsv": _table,
    ".yaml": _yaml,
    ".yml": _yaml,
}
