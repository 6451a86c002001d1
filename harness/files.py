"""Reading users' files within a size limit, hashing files, and writing them whole or not at all."""

import hashlib
import logging
import os
import re
import stat
import uuid
from pathlib import Path

from harness.errors import InputError, Problem

MEGABYTE = 2**20
ENCODINGS = ("utf-8", "cp1252")  # for a file without a byte order mark, the first that decodes it
# Almost any bytes decode as Windows-1252. These are UTF-8's accents and quotes, or a word of another script.
_NOT_WESTERN = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80|[\xc0-\xff]{5}")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `read_text` has its own message


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(Problem(str(path), "this is not a plain file", "name a file"))
        if status.st_size > limit:
            message = (
                f"the file holds {status.st_size / MEGABYTE:,.1f} MB; the limit is {limit / MEGABYTE:g} MB"
            )
            raise InputError(Problem(str(path), message, "keep only the part that is needed"))
        return path.read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(Problem(str(path), f"cannot read the file: {reason}", "check the path")) from error


def read_text(path: Path, limit: int) -> str:
    """The file's text without its byte order mark. Line endings are left as they are."""
    # Statistical detectors misread short files; this one tries the byte order mark, then ENCODINGS in order.
    from bs4.dammit import UnicodeDammit

    content = read_bytes(path, limit)
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
    text = decoded.unicode_markup or ""
    marked = decoded.detector.sniffed_encoding
    guessed = decoded.original_encoding not in ([marked] if marked else ENCODINGS)
    garbled = decoded.original_encoding == "cp1252" and _NOT_WESTERN.search(content)
    if text and (guessed or garbled or decoded.contains_replacement_characters):
        message = "this is not UTF-8, UTF-16 or Windows-1252 text, or it mixes them"
        raise InputError(Problem(str(path), message, "save it as UTF-8"))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = "there is a NUL byte here, as in a binary file or in UTF-16 without a byte order mark"
        raise InputError(Problem(f"{path}:{line}", message, "remove it, or save the file as UTF-8"))
    return text


def read_data(path: Path, limit: int) -> str:
    """The text of a table, of JSON or of YAML, with every line ending as \\n."""
    text = with_newlines(read_text(path, limit))
    if text.lstrip().startswith("```"):
        message = "the file starts with a Markdown code fence"
        raise InputError(Problem(str(path), message, "remove the lines that start with ```"))
    return text


def too_deep(place: str, limit: int) -> InputError:
    return InputError(Problem(place, f"values nest past the limit of {limit} levels", "flatten them"))


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def digest(content: bytes) -> str:
    """A SHA-256 that survives git, which may change the line endings of whatever holds no NUL."""
    return hashlib.sha256(content if b"\0" in content else content.replace(b"\r\n", b"\n")).hexdigest()


def write_whole(path: Path, content: bytes, aside: Path | None = None) -> None:
    """Writes in the folder `aside`, then renames, so that a crash never leaves half a file at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = (aside or path.parent) / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
