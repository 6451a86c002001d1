"""Finds numerals, in digits or in words, and gives each its value and the size of its last digit."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.auditor.claims.terms import COUNTS


class Numeral(NamedTuple):
    start: int
    end: int
    value: float  # NaN if it cannot be read
    step: float
    signed: bool = False
    in_words: bool = False
    fraction: bool = False
    also: float | None = None


_WORDS = COUNTS | {"seventy": 70, "ninety": 90}
_PARTS = {
    "half": 2,
    "third": 3,
    "quarter": 4,
    "fourth": 4,
    "fifth": 5,
    "sixth": 6,
    "seventh": 7,
    "eighth": 8,
    "ninth": 9,
    "tenth": 10,
    "twentieth": 20,
    "fiftieth": 50,
    "hundredth": 100,
}
_VULGAR = {"½": 1 / 2, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 1 / 4, "¾": 3 / 4, "⅕": 1 / 5}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--")
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_POWER = r"(?:\^[({]?[-−–+]?\d+[)}]?|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"

_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.|doi:|arxiv:\ ?)\S+ | (?<![\w.])10\.\d{{4,}}/\S+           # addresses
    | (?<![\w.])\d{{4}}[-/]\d\d?[-/]\d\d?[\d:tz.]* | (?<![\w.])\d\d?/\d\d?/\d{{4}}  # dates
    | (?<![\w.])\d+(?::\d+)+(?![.\d]\d)                                           # times and mixtures
    | (?<![\w.])\d+(?:\.\d+){{2,}}(?<!\.\d\d\d)(?![\d,])                            # versions
    | \b(?P<count>an?|{_UNITS})[ -](?P<part>{"|".join(_PARTS)})s?\b
    | \b(?P<half>half)\b | (?P<vulgar>[{"".join(_VULGAR)}])
    | \b(?P<word>(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -](?:{_UNITS})
        |(?:{_UNITS})\ (?:hundred|dozen)|{"|".join(_WORDS)})(?P<and_a_half>\ and\ a\ half)?\b
    | [^\W\d]\w*(?:(?:[-_/@^]|\.(?=\d)|\^-)(?=\d)\w+|(?<=\d)\.\d\w*)*       # words, and names: GPT-2
    | (?P<sign>(?<![\w%)\]])(?<!\d\ )[-−–+](?=\.?\d)|(?<=\d\ )[-−+](?=\.?\d)|(?<![\w%)\]])(?<!\d\ )−\ )?
      (?: 10(?P<bare>{_POWER})
        | (?P<digits>\d{{1,3}}(?:[\xa0\u2009\u202f']\d{{3}})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)
          (?:e(?P<exponent>[-−+]?\d+)|\ ?[x×·⋅*]\ ?10(?P<power>{_POWER}))? )
      (?P<suffix>(?!(?:x|pp|pts?|fold)\b)[^\W\d]\w*|_\w*)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,}(?:,\d+)?|\.\d{3},\d\d?)")
_SIGN_WORD = re.compile(r"(?:^|(?<=[a-z:,] )(?<! or ))minus $", re.IGNORECASE)


def numerals(text: str) -> Iterator[Numeral]:
    """The word "minus" is a sign after a word, and a subtraction after a number."""
    for numeral in _as_printed(text):
        is_negated = _SIGN_WORD.search(text, max(numeral.start - 6, 0), numeral.start) and not numeral.signed
        yield numeral._replace(value=-numeral.value, signed=True) if is_negated else numeral


def _as_printed(text: str) -> Iterator[Numeral]:
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if token["part"] or token["half"] or token["vulgar"]:
            yield Numeral(start, end, _fraction(token), 0.01, in_words=True, fraction=True)
        elif token["word"]:
            first, *rest = (_WORDS.get(word, math.nan) for word in re.split("[ -]", token["word"].lower()))
            value = first * rest[0] if rest and first < 10 else first + sum(rest)
            half = 0.5 * bool(token["and_a_half"])
            yield Numeral(start, end, value + half, half or 1, in_words=True)
        elif (token["digits"] or token["bare"]) and not token["suffix"]:
            yield from _in_digits(token, text)


def _fraction(token: re.Match[str]) -> float:
    if token["part"]:
        return _WORDS.get(token["count"].lower(), 1) / _PARTS.get(token["part"].lower(), math.nan)
    return _VULGAR.get(token[0], 0.5)


def _in_digits(token: re.Match[str], text: str) -> Iterator[Numeral]:
    start, end = token.span()
    digits, also = re.sub(r"[\s']", "", token["digits"] or "1"), None
    if _THOUSANDS.fullmatch(digits):
        also = float(digits.replace(",", ".")) if re.fullmatch(r"\d+,(?!000)\d+", digits) else None
        digits = digits.replace(",", "")
    elif _DOTTED_THOUSANDS.fullmatch(digits):
        digits = digits.replace(".", "").replace(",", ".")
    elif "," in digits and _is_list(digits, text[start - 1 : start] + text[end : end + 1]):
        for item in re.finditer(r"[^,]+", token[0]):
            for numeral in numerals(item[0]):
                yield numeral._replace(start=start + item.start(), end=start + item.end())
        return
    digits = digits.replace(",", ".")
    power = (
        (token["exponent"] or token["power"] or token["bare"] or "0").translate(_SUPERSCRIPTS).strip("^(){}")
    )
    sign = "-" if token["sign"] and token["sign"] != "+" else ""
    try:
        value = float(f"{sign}{digits}e{power}")
        step = float(f"1e{int(power) - len(digits.partition('.')[2])}")
    except ValueError:
        value, step = math.nan, 0.0
    if not math.isfinite(value) or not math.isfinite(step):
        value, step = math.nan, 0.0
    yield Numeral(start, end, value, step, bool(token["sign"]), also=also)


def _is_list(digits: str, enclosure: str) -> bool:
    """Tells "4,6,8", "0.1,0.2" and "[1,2]" from the decimal comma of "0,84"."""
    return digits.count(",") > 1 or "." in digits or enclosure in ("[]", "{}")
