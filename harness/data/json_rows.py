"""JSON and JSON Lines as rows, each with its line. Numbers keep their source text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.data.records import SIZE_LIMIT
from harness.errors import InputError, Problem
from harness.files import read_data, too_deep
from harness.plan.yaml_reader import DEPTH_LIMIT

# An object is a tuple of its items, so that a repeated key is seen.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str)
_SPACE = re.compile(r"[\s\ufeff]*")


def json_rows(path: Path) -> Iterator[tuple[int, Any]]:
    """The items of one list, or else one value after another. The file's suffix does not tell which."""
    text = read_data(path, SIZE_LIMIT)
    at = _skip(text, 0)
    in_list = text.startswith("[", at)
    at = _skip(text, at + in_list)
    line, counted = 1, 0
    try:
        while not text.startswith("]", at) if in_list else at < len(text):
            line, counted = line + text.count("\n", counted, at), at
            value, at = _DECODER.raw_decode(text, at)
            if _is_too_deep(value):
                raise RecursionError
            yield line, value
            at = _skip(text, at)
            if text.startswith(",", at):
                at = _skip(text, at + 1)
            elif in_list and not text.startswith("]", at):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
        if in_list and (at := _skip(text, at + 1)) < len(text):
            raise json.JSONDecodeError("There is more after the list of rows", text, at)
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        fix = 'write each row as {"text": "…"}, with double quotes, and \\n for a line break'
        raise InputError(Problem(place, f"this is not valid JSON: {error.msg}", fix)) from error
    except RecursionError as error:
        raise too_deep(f"{path}:{line}", DEPTH_LIMIT) from error


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEPTH_LIMIT):
        inner = [item for outer in level if isinstance(outer, list) for item in outer]
        level = inner + [item for outer in level if isinstance(outer, tuple) for _, item in outer]
        if not level:
            return False
    return True
