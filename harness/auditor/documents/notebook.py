"""The Markdown cells of a Jupyter notebook. Places are those of the `.ipynb` file itself."""

import json
import re
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]

from harness.auditor.documents import markdown
from harness.auditor.documents.builder import Builder
from harness.auditor.documents.text import Text
from harness.errors import InputError, Problem

_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE | re.DOTALL)


class _Placed(str):
    span: tuple[int, int]  # in the file, between the quotes


def _placed_string(source: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = scanstring(source, start, strict)
    placed = _Placed(value)
    placed.span = (start, end - 1)
    return placed, end


def read(source: Text, builder: Builder) -> None:
    decoder = json.JSONDecoder()
    decoder.parse_string = _placed_string  # type: ignore[attr-defined]
    decoder.scan_once = py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        cells = decoder.decode(source.characters)["cells"]
        texts = [_cell_text(cell["source"], source) for cell in cells if cell["cell_type"] == "markdown"]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        message = f"this is not a notebook of format 4 ({type(error).__name__}: {error})"
        raise InputError(Problem(str(builder.path), message, "save it again from Jupyter")) from error
    for text in texts:
        markdown.read(text, builder)


def _cell_text(written: _Placed | list[_Placed], source: Text) -> Text:
    lines = [written] if isinstance(written, str) else written
    offsets = [
        found.start() for line in lines for found in _CHARACTER.finditer(source.characters, *line.span)
    ]
    return Text("".join(lines), offsets)
