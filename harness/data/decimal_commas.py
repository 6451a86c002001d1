"""A spreadsheet that parts cells with semicolons writes 0.5 as 0,5, and 1200.5 as 1.200,5 or 1 200,5."""

import re

from harness.data.records import Cell, Flaw

_DECIMAL_COMMA = re.compile(r"\s*[-+]?(\d+|[1-9]\d{0,2}([. \xa0\u202f]\d{3})+),\d+([eE][-+]?\d+)?\s*")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[. \xa0\u202f](?=\d)")
_EITHER_WAY = re.compile(r"\s*[-+]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}\s*")


def undo_decimal_commas(rows: list[list[Cell]]) -> None:
    """`1,234` is a decimal only beside another, such as `0,5`. There `1.234` may be a thousand and more."""
    texts = [(row, at, cell) for row in rows for at, cell in enumerate(row) if isinstance(cell, str)]
    certain = any(_DECIMAL_COMMA.fullmatch(cell) and not _EITHER_WAY.fullmatch(cell) for _, _, cell in texts)
    for row, at, cell in texts:
        if (doubt := _EITHER_WAY.fullmatch(cell)) and doubt["mark"] == ("." if certain else ","):
            message = f"holds {cell!r}, whose {doubt['mark']!r} could mark decimals or thousands"
            row[at] = Flaw(message, "save the file with commas between the cells, and with decimal points")
        elif _DECIMAL_COMMA.fullmatch(cell):
            row[at] = _THOUSANDS_MARK.sub("", cell).replace(",", ".")
