"""Templates over a row's columns: `{name}` is a column, `{{` and `}}` are braces, `${…}` is plain text."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import regex

# Unlike that of `re`, this \w takes combining marks, without which no Hindi or Thai word is whole.
_FIELD = regex.compile(
    r"\$\{[^{}]*\}|(?P<brace>\{\{|\}\})|\{ *(?P<column>\w[\w .-]*)\}|\{(?P<text>[^{}]+)\}(?!\})"
)

# A readout's keys that hold a template, and those that hold a list of them.
PROMPT_KEYS = ("prompt", "system", "prefill")
ANSWER_KEYS = ("logit_diff", "probability")
# What a readout's templates are by default, and so how rows are framed where there is no readout.
PLAIN_READOUT = {"prompt": "{text}", "prefill": ""}


@lru_cache(maxsize=2**14)
def column_name(header: str) -> str:
    """Columns are matched whatever their letter case, padding and Unicode normal form."""
    return " ".join(unicodedata.normalize("NFC", header).replace("\ufeff", "").split()).casefold()


def columns_in(template: str) -> list[str]:
    return [column_name(field["column"]) for field in _FIELD.finditer(template) if field["column"]]


def braced_text(template: str) -> list[str]:
    """What stands in braces and stays text, since it holds punctuation that a column's name may not."""
    return [field["text"] for field in _FIELD.finditer(template) if field["text"]]


def fill(template: str, cells: Mapping[str, str]) -> str:
    """One pass, so that braces in a cell stay text."""

    def replacement(field: regex.Match[str]) -> str:
        if field["column"]:
            return cells[column_name(field["column"])]
        return field["brace"][0] if field["brace"] else field[0]

    return _FIELD.sub(replacement, template)
