"""Reads the numbers in plain text, in the forms that write-ups use.

A printed number is an interval: 0.84 stands for anything that rounds to it, either way on a tie.
Whether it is a result at all is for `harness.auditor.linking.settings` to say.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from harness.auditor.claims.phrases import Phrases, folded
from harness.auditor.numerals import Numeral, numerals

Unit = Literal["", "percent", "points", "times"]
Relation = Literal["equals", "about", "above", "below"]
Part = Literal["", "low", "high", "spread", "from", "to", "least", "most"]

BESIDE = 40  # characters on either side of a number in which its qualifiers stand
ROUGHLY = 0.05  # how far "about" stretches a number, as a share of it; twice that for a round one


@dataclass(eq=False)
class Number:
    start: int
    end: int
    text: str
    value: float  # as printed: 61 for "61%"; NaN if it cannot be read
    step: float  # of its last digit
    unit: Unit = ""
    signed: bool = False
    in_words: bool = False
    fraction: bool = False  # as in "a third"
    also: float | None = None  # "1,250" is 1.25 where commas are decimal
    out_of: float | None = None  # the 10 of "4 of 10"
    relation: Relation = "equals"
    part: Part = ""  # of an interval, of "0.70 → 0.44", or of a range
    head: "Number | None" = field(default=None, repr=False)  # what an interval, a spread or an end follows

    @property
    def whole(self) -> bool:
        """Whether it is a bare count."""
        return self.step == 1 and not self.unit

    @property
    def is_share(self) -> bool:
        return self.unit == "percent" or self.fraction

    @property
    def in_hundredths(self) -> bool:
        return self.unit in ("percent", "points")

    @property
    def is_bound(self) -> bool:
        """As in "over 90%"."""
        return self.relation in ("above", "below")

    @property
    def of_interval(self) -> bool:
        return self.part in ("low", "high", "spread")

    @property
    def of_range(self) -> bool:
        return self.part in ("least", "most")

    def has_digits(self, count: int) -> bool:
        """Whether it gives at least that many significant digits."""
        return abs(self.value) >= 10 ** (count - 1) * self.step

    @property
    def scale(self) -> int:
        """What a logged share is multiplied by to be printed like this."""
        return 100 if self.unit == "percent" else 1

    @property
    def slack(self) -> float:
        """How far a value may lie from it."""
        size = abs(self.value)
        if self.fraction:
            return min(0.15 * size, 0.06)
        if self.relation == "about":
            is_round = self.step >= 1 and size % 5 == 0
            return max(self.step * (0.5 if size < 10 * self.step else 1), size * ROUGHLY * (1 + is_round))
        return self.step / 2 + size * 1e-12


_UNITS: dict[Unit, re.Pattern[str]] = {
    "points": re.compile(
        r"[ -]?(?:(?:percentage|percent|%|f1|accuracy)[ -])?(?:points?|pts?|pp|p\.p\.)(?!\w)"
    ),
    "percent": re.compile(r"\s?(?:%|％|per ?cent\b)"),
    "times": re.compile(
        r" ?(?:[x×](?!\w| ?\d)|times(?= (?:as|that|those|the|its|their|what|more|less|\w+er)\b|[,.;)]|$))"
        r"|[ -]?fold(?! ?(?:cross|cv|split|strat|group))\b"
    ),
}
_RELATIONS: dict[Relation, Phrases] = {
    "about": Phrases("""
        about | around | roughly | approx~\\.? | nearly | almost | some | close to | near | circa | barely
        (?:just|slightly|a (?:little|bit|shade|touch)) (?:over|under|above|below|short of|(?:more|less) than)
    """),
    "above": Phrases(
        "at least | no (?:less|fewer|lower) than | (?<!no )(?<!not )more than | over | above | exceed~"
        " | pass(?:es|ed) | cross(?:es|ed) | tops | past | beyond | first (?:reach~|hits?|gets? to)"
    ),
    "below": Phrases("at most | no (?:more|higher) than | (?:less|fewer) than | under | below | within"),
}
_SIGNS: dict[str, Relation] = {
    **dict.fromkeys("~∼≈≃", "about"),
    **dict.fromkeys(">≥⩾≳", "above"),
    **dict.fromkeys("<≤⩽≲", "below"),
}
_OUT_OF = re.compile(r" ?/ ?|(?: [a-z]+){0,2} (?:out )?(?:of|in)(?: (?:the|our|my|all|its|those|these))? ")
_INTERVAL_WORD = r"(?:ci|interval|bounds|limits)\b[^\d\[(.;]{0,60}?"
_OPENS_INTERVAL = re.compile(rf"(?:[\[(]|\b{_INTERVAL_WORD}) ?$")
_LEADS_TO_INTERVAL = re.compile(r"[^\d.;]{0,30}(?:\d\d ?%[^\d.;]{0,40})?")
_ARROW = re.compile(r" ?(?:→|⟶|⇒|➝|↦|-+>|=>) ?| down to ")
_DASH = re.compile(r" ?[–‒] ?|--?")


def read_numbers(text: str) -> list[Number]:
    """In reading order. Digits that belong to a name, a date or an address are left out."""
    plain = folded(text)
    numbers = list(
        _with_totals([_qualified(numeral, text, plain) for numeral in numerals(text)], text, plain)
    )
    for index, (first, second) in enumerate(pairwise(numbers)):
        _relate(first, second, numbers[max(index - 2, 0) : index], plain)
    return numbers


def _qualified(numeral: Numeral, text: str, plain: str) -> Number:
    start, end = numeral.start, numeral.end
    unit: Unit = ""
    for name, pattern in _UNITS.items():
        if not numeral.fraction and (written := pattern.match(plain, end)):
            unit, end = name, written.end()
            break
    before = plain[max(start - BESIDE, 0) : start].rstrip(" =")
    relation = (
        _SIGNS.get(before[-1:])
        if not before.endswith("->") and not text.endswith("=>", 0, start - 1)
        else None
    )
    last_words = before.removesuffix(" a").removesuffix(" an")
    if last_words[-1:].isalpha():
        relation = next((name for name, words in _RELATIONS.items() if words.closes(last_words)), None)
    if re.match(r" or (?:more|higher|above|better)\b|\+(?![\d/])", plain[end : end + BESIDE]):
        relation = "above"
    elif re.match(r" or (?:less|lower|below|fewer)\b", plain[end : end + BESIDE]):
        relation = "below"
    return Number(
        start,
        end,
        text[start:end],
        numeral.value,
        numeral.step,
        unit,
        numeral.signed,
        numeral.in_words,
        numeral.fraction,
        numeral.also,
        relation=relation or "equals",
        part="spread" if before.endswith(("±", "+/-", "give or take", "plus or minus")) else "",
    )


def _with_totals(numbers: list[Number], text: str, plain: str) -> Iterator[Number]:
    """Makes one number of "4 of 10", "9/9" and "one row in six"."""
    used = None
    for first, second in zip(numbers, [*numbers[1:], None], strict=False):
        if first is used:
            continue
        joined = second and _OUT_OF.fullmatch(plain, first.end, second.start)
        if second and joined and second.whole and not first.unit and first.value >= 0:
            listed = "/" in (plain[first.start - 1 : first.start], plain[second.end : second.end + 1])
            is_part = first.value <= second.value or (
                joined[0] == " of " and not first.in_words and first.whole
            )
            if (
                is_part
                and (first.whole or " of " in joined[0])
                and not listed
                and not _is_label(first, plain)
            ):
                used = second
                if first.whole:  # "4.3 out of 5" is a score
                    first.out_of, first.end = second.value, second.end
                    first.text = text[first.start : first.end]
        yield first


def _is_label(number: Number, plain: str) -> bool:
    return plain.endswith(("layer ", "block ", "step ", "epoch ", "position "), 0, number.start)


def _relate(first: Number, second: Number, earlier: list[Number], plain: str) -> None:
    between = plain[first.end : second.start]
    if (
        first.out_of is not None
        or second.out_of is not None
        or len(between) > BESIDE
        or (second.unit and _is_label(first, plain))
    ):
        return
    before = plain[max(first.start - 2 * BESIDE, 0) : first.start]
    after = plain[second.end : second.end + 2]
    spans = between == " to " or _DASH.fullmatch(between)
    bracketed = before.endswith(("[", "(")) and after.startswith(("]", ")"))
    named = _OPENS_INTERVAL.search(before) and not before.endswith(("[", "("))
    if re.fullmatch(r",? ?\(?(?:±|\+/?-|give or take|plus or minus) ?", between):
        second.part, second.head = "spread", first
    elif ((between in (", ", ",", "; ") or spans) and (bracketed or named)) or (between == " and " and named):
        head = next((n for n in reversed(earlier) if not is_confidence_level(n, plain)), None)
        near = head and not head.of_interval and (second.unit != "percent" or head.unit or head.out_of)
        follows = head and near and _LEADS_TO_INTERVAL.fullmatch(plain, head.end, first.start)
        first.part, second.part = "low", "high"
        first.head = second.head = head if follows else None
        if head and follows and not second.unit and (head.unit == "points" or abs(second.value) > 1):
            second.unit = head.unit
    elif _ARROW.fullmatch(between) or (_is_change(before, between)):
        first.part, second.part, second.head = first.part or "from", "to", first
    elif spans or (between == " and " and before.endswith("between ")):
        first.part, second.part, second.head = "least", "most", first
    else:
        return
    if not first.unit and math.isfinite(first.value):
        first.unit = second.unit
    if second.part in ("spread", "to") and not second.unit:
        second.unit = first.unit


def _is_change(before: str, between: str) -> bool:
    from_to = re.search(r"\bfrom (?:an? (?:[a-z]+ ){1,2})?$", before) and re.fullmatch(
        r"(?: [a-z]+){0,4} to(?: [a-z]+){0,3} ", between
    )
    return bool(from_to) and not re.search(
        r"\b(?:rang|var[iy]|span|run|anywhere|anything|somewhere)\w*(?: \w+){0,3} from $", before
    )


def is_confidence_level(number: Number, plain: str) -> bool:
    follows = plain[number.end : number.end + BESIDE]
    level = r"(?: [a-z]+){0,2}? ?(?:cis?|intervals?|confidence|credible|(?:lower|upper) bound)\b"
    return number.value in (68, 80, 89, 90, 95, 99) and re.match(level, follows) is not None
