"""When two spellings are the same name, and two texts the same words."""

import json
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from harness.files import digest

_INVISIBLE = regex.compile(r"\p{Cf}")
_PLAIN_MARKS = str.maketrans("‘’ʼ“”„‐‑–—−", "'''\"\"\"-----")
# The accents of European scripts. In others a combining mark is a vowel, or makes another letter.
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def tidy(name: str) -> str:
    """A label, pair or group without padding or invisible characters."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", _INVISIBLE.sub("", name))
    return " ".join(name.split())


def folded(name: str) -> str:
    return tidy(name).casefold()


@lru_cache(maxsize=2**16)
def bare(word: str) -> str:
    """A word without letter case or accents."""
    return _ACCENT.sub("", _plain(word)).translate(_PLAIN_LETTERS)


def digest_of(*parts: object) -> str:
    return digest(json.dumps(parts).encode())


def words_key(texts: Iterable[str]) -> str:
    """A hash of the texts that ignores their order, letter case, spacing and the style of their quotes."""
    return digest_of(*sorted(filter(None, ("".join(_plain(text).split()) for text in texts))))


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKD", _INVISIBLE.sub("", text)).casefold().translate(_PLAIN_MARKS)
