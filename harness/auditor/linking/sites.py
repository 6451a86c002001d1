"""A number where it stands: which words are its own, and what else bears on it.

The text between two results is cut at its strongest break, so that in "0.81 at layer 15, against 0.37 at
layer 9" each number has its own layer.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from harness.auditor.claims.metric_words import ROWS
from harness.auditor.claims.phrases import Phrases, Span, folded
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking.settings import claims_layer, is_label_cell, is_setting
from harness.auditor.linking.surroundings import REACH, surroundings
from harness.auditor.links import Link, Status
from harness.auditor.numbers import Number, read_numbers
from harness.auditor.passage import Passage

INTERVAL_COLUMN = re.compile(r"(?:95% )?(?:interval|ci)")
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"; ",
        r",? \(?(?=(?:while|where|whereas|but|against|versus|vs|compared (?:to|with)|up from|down from)\b)",
        r", (?=and )| ?— ?| [–-] ",
        r" (?=and )",
        r", ",
        r" (?=than |to |from )|\) ?|/",
        r" ?\(|: ",
    )
]
_CLAUSE_END = re.compile(
    r"; |,? (?=(?:but|whereas|while|although|though|because|since|so|which|yet) )|, (?=and )"
    r"| (?=and (?:the|our|my|its|we|it) )"
)
_REMARK = re.compile(r", which [^,;\d]*,(?! (?:and|but|so) )")
_NEXT_IN_LIST = re.compile(r",? and |, | ?[/→] ?| (?:vs\.?|versus|against) ")
_ASIDE = Phrases("""
    than | unlike | versus | vs | except | apart from | besides | excluding | compared (?:to|with) | like | as
    not | beat~ | los(?:t|es|ing) to | outperform~ | ahead of | behind | trail~ | over | above | below
    (?:built|fitted|trained|learn~)(?: from)?
""")
_FILLERS = re.compile(r"(?: (?:on|for|in|at|with|the|that|of|an?|its|all|\d+|sentence|small))* $")
_NOUN = re.compile(r"[ -](?!(?:and|or|to|on|in|at|for|vs|with|against|after|before|under)\b)[a-z]")
_COUNT_AND_BRACKET = re.compile(r"(?<![.\w])\d+ (?:[a-z]+ )?\($")
_NO_SUBJECT = re.compile(
    r"(?:^|[,;:] |\b(?:and|but|that|because) )(?:no|none of|neither|not one|not a single) "
    r"(?!(?:more|less|fewer|lower|higher) than)(?:(?!and |with |at )[\w']+ ){2,12}$"
)
_TO_A_VALUE = re.compile(r"\b(?:at|to|by|around|about) $")
_COUNTABLE = Phrases(rf"(?:\w+ )?(?:{ROWS}|layers?|directions|groups|folds|of)")
_MADE_FROM = re.compile(r" (?:built|trained|fitted|derived|based|tuned)\b")


@dataclass(eq=False)
class Site:
    passage: Passage
    number: Number
    plain: str = field(repr=False)  # the passage's folded text
    own: Span = (0, 0)
    claims_layer: bool = False  # "the best layer is 16"
    neighbours: Sequence["Site"] = field(default=(), repr=False)  # the nearest results in its passage

    @cached_property
    def before(self) -> str:
        return self.plain[self.own[0] : self.number.start]

    @cached_property
    def after(self) -> str:
        return self.plain[self.number.end : self.own[1]]

    @cached_property
    def earlier(self) -> str:
        """All of its sentence that comes before it."""
        return self.plain[self.reach[0] : self.number.start]

    @cached_property
    def header(self) -> str:
        return folded(self.passage.column_header[:REACH])

    @cached_property
    def words(self) -> str:
        """Its own words, with those of its row and column."""
        labels = [folded(text) for distance, text in self.context if distance is Distance.OWN]
        return " | ".join([self.plain[slice(*self.own)], *labels])

    @property
    def reach(self) -> Span:
        return max(self.number.start - REACH, 0), min(self.number.end + REACH, len(self.plain))

    @cached_property
    def sentence(self) -> str:
        return self.words if self.passage.row else self.plain[slice(*self.reach)]

    @cached_property
    def clause(self) -> Span:
        """Its own words, as far as they are in the same clause."""
        start, end = self.own
        if self.earlier.endswith("(") and self.after.startswith(") and "):
            end = self.number.end  # a bracket belongs to what precedes it
        for found in _CLAUSE_END.finditer(self.plain, start, end):
            if any(first <= found.start() < last for first, last in self._remarks):
                continue
            if found.end() <= self.number.start:
                start = found.end()
            elif found.start() >= self.number.end:
                return start, found.start()
        return start, end

    @cached_property
    def _remarks(self) -> list[Span]:
        """What stands between commas before it, as in "the gap, which we had missed, is 3.1"."""
        return [found.span() for found in _REMARK.finditer(self.plain, self.own[0], self.number.start)]

    @cached_property
    def context(self) -> list[tuple[Distance, str]]:
        """The texts outside its passage that bear on it, nearest first."""
        return [(distance, text[-REACH:]) for distance, text in surroundings(self.passage) if text]

    @cached_property
    def in_list(self) -> list[Number]:
        """The results of the list that it is in, as in "3.61 and 7.14"; or itself alone."""
        others = (other.number for other in self.neighbours if not other.is_count)
        numbers = sorted([self.number, *others], key=lambda number: number.start)
        joined = [_NEXT_IN_LIST.fullmatch(self.plain, a.end, b.start) for a, b in pairwise(numbers)]
        first = last = numbers.index(self.number)
        while first and joined[first - 1]:
            first -= 1
        while last < len(joined) and joined[last]:
            last += 1
        return numbers[first : last + 1]

    def is_aside(self, start: int, end: int) -> bool:
        """Whether these words are only what the number's subject is compared with, or was made from."""
        compared = _ASIDE.closes(_FILLERS.sub("", self.plain[max(start - 40, 0) : start]))
        return (compared and start - self.own[0] > 12) or _MADE_FROM.match(self.plain, end) is not None

    @cached_property
    def is_count(self) -> bool:
        """Whether it counts the things that are named after it."""
        number = self.number
        counts = number.in_words or self.claims_layer or _NOUN.match(self.plain, number.end) is not None
        return number.whole and number.out_of is None and counts

    @cached_property
    def is_of_none(self) -> bool:
        """Whether nothing is said to reach it, as in "no layer recovers half"."""
        is_label = "between" in self.earlier or self.earlier.endswith((" is ", " was "))  # as `no_harm` is
        return not (self.number.whole or is_label) and _NO_SUBJECT.search(self.earlier) is not None

    @property
    def opens_cell(self) -> bool:
        """Whether it is what a table's cell shows, rather than a remark in one."""
        return bool(self.passage.row) and self.number.start < 3 and not self.is_count

    @property
    def is_given_as_value(self) -> bool:
        """As in "a KL of 0", where a whole number counts nothing."""
        if self.is_count:  # "from 40 to 14 years"
            return (
                not self.number.in_words
                and _TO_A_VALUE.search(self.before) is not None
                and not _COUNTABLE.opens(self.after)
            )
        return self.before.endswith((" of ", " was ", " is ", "= ", "=", ": "))

    @property
    def is_share(self) -> bool:
        """Which "half a logit" is not."""
        return self.number.is_share and not self.after.startswith((" of a ", " a "))

    @property
    def is_share_of_count(self) -> bool:
        """As in "16 (10.8%)"."""
        follows_count = _COUNT_AND_BRACKET.search(self.plain, self.reach[0], self.number.start)
        return self.number.unit == "percent" and follows_count is not None

    def link(self, status: Status, facts: Sequence[Fact] = (), instead: Sequence[Fact] = ()) -> Link:
        return Link(self.passage, self.number, status, facts[:3], instead[:3])


def sites_in(passage: Passage) -> list[Site]:
    """One for each number that may be a result."""
    numbers = read_numbers(passage.text)
    if not numbers:
        return []
    plain = folded(passage.text)
    if len(numbers) == 2 and numbers[1].of_range and INTERVAL_COLUMN.fullmatch(folded(passage.column_header)):
        numbers[0].part, numbers[1].part, numbers[1].head = "low", "high", None
    label = is_label_cell(passage, numbers)
    names_row = passage.kind == "cell" and passage.column == 0 and len(passage.row) > 1
    sites = []
    for number in numbers:
        is_layer = claims_layer(number, plain)
        is_result = not (label or (names_row and number.whole) or is_setting(number, passage, plain))
        if is_layer or is_result or number.end in passage.bindings:
            sites.append(Site(passage, number, plain, claims_layer=is_layer))
    for site in sites:
        if site.number.relation == "above" and site.is_of_none:
            site.number.relation = "below"
    # A count, as in "on six pairs", is part of what another number is about; an interval, of its head.
    results = [site for site in sites if not site.is_count and not site.number.of_interval]
    cuts = [_cut(plain, first.number, second.number) for first, second in pairwise(results)]
    stretch = 0
    for index, site in enumerate(sites):
        while stretch < len(cuts) and cuts[stretch] <= site.number.start:
            stretch += 1
        start, end = cuts[stretch - 1] if stretch else 0, cuts[stretch] if stretch < len(cuts) else len(plain)
        site.own = max(start, site.reach[0]), max(min(end, site.reach[1]), site.number.end)
        site.neighbours = [other for other in sites[max(index - 6, 0) : index + 7] if other is not site]
    return sites


def _cut(plain: str, first: Number, second: Number) -> int:
    for pattern in _BREAKS:
        breaks = [
            found
            for found in pattern.finditer(plain, first.end, second.start + 1)
            if found.end() <= second.start
        ]
        if outside := [found for found in breaks if not _in_interval(plain, found.start())]:
            return outside[0].end()
    return second.start


def _in_interval(plain: str, at: int) -> bool:
    return re.match(r"[,;] ?[-+]?[\d.]+%?[\])]", plain[at : at + 20]) is not None
