"""Makes other people's text safe to show: it can move no cursor and reorder no line."""

import re

# Control characters but tab and newline, the marks that reorder a line, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """The text with its control characters spelled out, so that they cannot act."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def unbroken(text: str) -> str:
    """The same on one line, with its spacing kept."""
    return re.sub("[\t\n]", " ", plain(text))


def one_line(text: str) -> str:
    """The same on one line, with single spaces."""
    return " ".join(plain(text).split())
