"""Write-ups to passages. A format's reader tells a `Builder` of its headings, paragraphs and tables."""

from importlib import import_module
from pathlib import Path

from harness.auditor.documents.builder import Builder
from harness.auditor.documents.text import Text
from harness.auditor.passage import Document
from harness.errors import InputError, Problem, listed
from harness.files import MEGABYTE, read_text

SIZE_LIMIT = 16 * MEGABYTE
NOTEBOOK_SIZE_LIMIT = 64 * MEGABYTE  # most of a notebook is its pictures

READERS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".tex", ".ltx"), "latex"),
    **dict.fromkeys((".html", ".htm"), "html"),
    **dict.fromkeys((".txt", ".text", ".rst", ""), "plain"),
    ".ipynb": "notebook",
}


def read_document(path: Path) -> Document:
    limit = NOTEBOOK_SIZE_LIMIT if _reader_of(path) == "notebook" else SIZE_LIMIT
    return parse_document(read_text(path, limit), path)


def parse_document(source: str, path: Path) -> Document:
    """The format is that of the path's suffix."""
    builder = Builder(path, source)
    try:
        import_module(f"{__name__}.{_reader_of(path)}").read(Text(source, range(len(source))), builder)
    except RecursionError as error:
        problem = Problem(str(path), "the markup is nested too deeply", "look for brackets left open")
        raise InputError(problem) from error
    return builder.document()


def _reader_of(path: Path) -> str:
    if reader := READERS.get(path.suffix.lower()):
        return reader
    formats = listed(filter(None, READERS), most=20)
    raise InputError(Problem(str(path), f"cannot audit a {path.suffix} file", f"save it as one of {formats}"))
