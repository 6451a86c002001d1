"""How closely the words around a number name each term of the logs, and so each fact."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from functools import cached_property

from harness.auditor.claims.phrases import Span
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_logs.index import LogIndex
from harness.auditor.linking.to_logs.terms import (
    CONTAINERS,
    GENERIC,
    STATISTICS,
    Named,
    Terms,
    key_terms,
    label_terms,
    terms_of,
)

CLOSENESS = {
    Distance.OWN: 1,
    Distance.SENTENCE: 0.45,
    Distance.PARAGRAPH: 0.35,
    Distance.HEADING: 0.35,
    Distance.SECTION: 0.2,
}
TRUSTED = 0.45
_ROLES = {"low": "low ci", "high": "high ci", "spread": "sd se ci", "from": "before", "to": "after"}
_PLACES = ("#row", "#item", "#summary")
_ITEM = re.compile(r"[-+]?\w+(?:[.-]\w+)*")
_LIST = re.compile(
    rf"(?<![\w.])(?:{_ITEM.pattern}(?: ?[/→] ?{_ITEM.pattern})+|\d[\d.]*(?:(?:,? and |, ?)\d+(?:\.\d+)?)+)"
)


class Naming:
    def __init__(self, site: Site, logs: LogIndex) -> None:
        self.site, self._logs = site, logs
        self.closeness: dict[Terms, float] = {}  # from 0 to 1
        self.absent: set[str] = set()  # labels to which its own words give a value that was never logged
        self._adjoining: dict[Terms, set[Terms]] = defaultdict(set)
        last: deque[Terms] = deque(maxlen=4)
        for named, closeness in self._named():
            for other in last:
                self._adjoining[other].add(named.terms)
            self._adjoining[named.terms].update(last)
            last.append(named.terms)
            if named.absent:
                self.absent |= {named.absent} if closeness > 0.6 else set()
            else:
                self.closeness[named.terms] = max(
                    self.closeness.get(named.terms, 0), closeness * named.sureness
                )
        self._of_term: dict[Hashable, float] = {}
        for terms, closeness in sorted(self.closeness.items(), key=lambda item: item[1]):
            self._of_term |= dict.fromkeys(terms, closeness)
        self._shown_nearby: set[str] = set()  # metrics
        self._trust: dict[tuple[str, ...], float] = {}

    @property
    def own(self) -> list[Terms]:
        return [terms for terms, closeness in self.closeness.items() if closeness > 0.5]

    def support(self, key: str, label: str = "") -> float:
        """How closely the context names any telling term of a key, or of a label's value."""
        terms = (
            (key, str(int(key) + 1))
            if label.startswith("#item")
            else key_terms(key) + key_terms(f"{label} {key}")[-2:] * bool(label and key[-1:].isdigit())
        )
        return max((self._of_term.get(term, 0) for term in terms if _is_telling(term)), default=0)

    def identifies(self, fact: Fact) -> float:
        """From 1, if the context names all that tells the fact from others like it, down."""
        names = [
            n for n in self._logs.telling(fact) if not CONTAINERS.issuperset(label_terms(n, fact.labels[n]))
        ]
        unnamed = [name for name in names if self.support(str(fact.labels[name]), name) < 0.3]
        given = self._given_labels.intersection(fact.labels)
        if any(self.support(str(fact.labels[name]), name) < 0.3 for name in given):
            return 0
        words = [self._of_term.get(term, 0) >= 0.3 for term in key_terms(fact.metric) if term not in GENERIC]
        is_vague = unnamed == names and sum(words) < 2 and bool(names or not all(words))
        return 0.6 ** len(unnamed) * (0.15 if is_vague else 1)

    @cached_property
    def _given_labels(self) -> set[str]:
        """The labels to which its own words give a value."""
        return {
            name
            for terms in self.own
            for term in terms
            if _is_telling(term)
            for name in self._logs.labels_with.get(term, ())
        }

    def prefers(self, rival: Fact, match: Fact) -> bool:
        """Whether its own words give the match another key or label, which the rival has."""
        if rival.labels == match.labels:
            return self._names_rather(set(key_terms(rival.metric)), set(key_terms(match.metric)))
        return any(
            self._names_rather(*(set(label_terms(name, label)) - GENERIC for label in (other, value)))
            for name, value in match.labels.items()
            if (other := rival.labels.get(name, value)) != value and not name.startswith(_PLACES)
        )

    def _names_rather(self, theirs: set[str], ours: set[str]) -> bool:
        named, own = (
            max((self._of_term.get(term, 0) for term in terms), default=0)
            for terms in (theirs - ours, ours - theirs)
        )
        return named > 0.55 and own < named - 0.3

    def is_unasked(self, fact: Fact) -> bool:
        """Whether it is a spread or an end of an interval, of which the context says nothing."""
        statistics = terms_of(fact) & STATISTICS
        return bool(statistics) and not any(self._of_term.get(term, 0) > 0.4 for term in statistics)

    def naming(self, fact: Fact) -> float:
        """How many of the fact's terms the context names, each counted by its closeness."""
        return sum(self._of_term.get(term, 0) for term in sorted(terms_of(fact)) if term not in GENERIC)

    def trust(self, fact: Fact) -> float:
        """The chance that the number is of the fact's kind at all, rather than of something never logged."""
        if not self.absent.isdisjoint(fact.labels):
            return 0.02
        keys = (
            fact.metric,
            *reversed([str(key) for name, key in fact.labels.items() if name.startswith("#key")]),
        )
        if keys not in self._trust:
            # A key such as `mean` or `0.5` leaves it to the key above to say what was measured.
            telling = (
                [t for t in key_terms(key) if t not in GENERIC | STATISTICS and not t[0].isdigit()]
                for key in keys
            )
            named = [
                min(1, self._of_term.get(term, 0) / 0.65)
                for term in next(filter(None, telling), key_terms(keys[0]))
            ]
            self._trust[keys] = 0.15 + 0.75 * (max(named) + sum(named) / len(named)) / 2 if named else 0.15
        return max(self._trust[keys], 0.5 * (fact.metric in self._shown_nearby))

    def _named(self) -> Iterator[tuple[Named, float]]:
        site, named_in = self.site, self._logs.lexicon.named
        number, (first, last) = site.number, site.reach
        results = [other.number for other in (site, *site.neighbours) if other is site or not other.is_count]
        turn = _item_in_turn(site)
        for named in named_in(site.passage.text[first:last]):
            start, end = named.start + first, named.end + first
            if any(result.start < end and start < result.end for result in results):
                continue
            is_afterthought = ", " in site.plain[number.end : start]
            own = (site.own[0] <= start < site.own[1] and not is_afterthought) or len(site.in_list) > 1
            if turn and turn[0][0] < end <= turn[0][1]:
                own = turn[1][0] < end <= turn[1][1]
            distance = Distance.OWN if own and not site.is_aside(start, end) else Distance.SENTENCE
            gap = max(number.start - end, start - number.end, 0)
            yield named, CLOSENESS[distance] * (1 - min(gap, 150) / 400)
        for distance, text in [(Distance.OWN, _ROLES.get(number.part, "")), *site.context]:
            yield from ((named, CLOSENESS[distance]) for named in named_in(text))


def _is_telling(term: Hashable) -> bool:
    """The "b" of "7B" is in every model's name."""
    return term not in GENERIC and term not in ("b", "m", "k", "v")


def _item_in_turn(site: Site) -> tuple[Span, Span] | None:
    """In "91%, 95% and 98% at 1, 4 and 8": the span of the list of labels, and of this number's label."""
    results = site.in_list
    for found in _LIST.finditer(site.passage.text, *site.reach) if len(results) > 1 else ():
        items = [item.span() for item in _ITEM.finditer(site.passage.text, *found.span()) if item[0] != "and"]
        if len(items) == len(results) and (
            found.end() <= results[0].start or results[-1].end <= found.start()
        ):
            return found.span(), items[results.index(site.number)]
    return None
