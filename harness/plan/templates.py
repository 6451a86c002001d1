"""Templates over a row's columns: `{name}` is a column, `{{` and `}}` are braces, `${…}` is plain text."""

import re
from collections.abc import Mapping

_FIELD = re.compile(r"\$\{[^{}]*\}|(?P<brace>\{\{|\}\})|\{ *(?P<column>\w[\w .-]*)\}")

# What a readout's templates are by default, and so how rows are framed where there is no readout.
PLAIN_READOUT = {"prompt": "{text}", "prefill": ""}


def column_name(header: str) -> str:
    """Columns are matched whatever their letter case and padding."""
    return " ".join(header.split()).casefold()


def columns_in(template: str) -> list[str]:
    return [column_name(field["column"]) for field in _FIELD.finditer(template) if field["column"]]


def fill(template: str, cells: Mapping[str, str]) -> str:
    """One pass, so that braces in a cell stay text."""

    def replacement(field: re.Match[str]) -> str:
        if field["column"]:
            return cells[column_name(field["column"])]
        return field["brace"][0] if field["brace"] else field[0]

    return _FIELD.sub(replacement, template)
