"""Anyone's logs, indexed by the terms of their keys and by their labels."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from harness.auditor.evidence import Fact
from harness.auditor.linking.index import Index
from harness.auditor.linking.to_logs.terms import Lexicon, Terms, key_terms, label_terms

Facet = tuple[str, object]

# In the logarithm of the odds that a write-up quotes a fact.
ONE_OF_MANY = -3
SUMMARY = -1
DEVIATION = -2  # a standard deviation or error, until the words ask for one
FLAG = -30  # never quoted, but in a mean
UNNAMED = -0.35  # for each term that the write-up uses elsewhere, but not here
METRIC_WORD = "#metric"
_ANONYMOUS = re.compile(
    r"#(?:row|item)\d+|(?!model|data|task|exp|method)(?:.*_)?(?:id|idx|index)", re.IGNORECASE
)


class LogIndex(Index):
    def __init__(self, facts: Sequence[Fact]) -> None:
        self._record: tuple[object, set[Hashable]] = (None, set())
        super().__init__(facts, self._features)
        self.priors = _priors(self.facts, first_of_file={f.labels["file"]: f for f in reversed(facts)})
        for term in key_terms("sd se"):
            self.priors[self.holders.get(term, [])] += DEVIATION
        self._shares = np.exp(self.priors)
        self.flags = sorted({fact.metric for fact in facts if fact.kind == "flag"})
        self._varying: dict[str, set[str]] = {}
        self.unnamed = np.zeros(len(self.facts))
        self.go_together = lru_cache(maxsize=None)(lambda first, second: self.overlap(first, second) > 0.6)
        self.surprise = lru_cache(maxsize=None)(self._surprise)
        numbered = {key[0] for key in self.holders if isinstance(key, tuple) and not isinstance(key[1], str)}
        # term → the labels whose values hold it
        self.labels_with: dict[Hashable, set[str]] = defaultdict(set)
        for key in self.holders:
            if (
                isinstance(key, tuple)
                and isinstance(key[1], str)
                and key[0][:1] not in ("", "#")
                and key[0] != "file"
            ):
                for term in key_terms(key[1]):
                    self.labels_with[term].add(key[0])
        self.lexicon = Lexicon(self.holders, {name for name in numbered if not name.startswith("#")})

    def expect(self, spoken: Iterable[Hashable]) -> None:
        """Notes the terms that a write-up uses: where it has a word for a label, leaving it out tells."""
        self.unnamed[:] = 0
        for term in spoken:
            self.unnamed[self.holders[term]] += UNNAMED

    def as_metric_words(self, terms: Terms) -> Terms:
        """The features of the facts that have one of these terms in their metric, rather than in a label."""
        return frozenset((METRIC_WORD, term) for term in terms if (METRIC_WORD, term) in self.holders)

    def position(self, fact: Fact) -> int:
        """Its place among the sorted facts; -1 for one that was worked out."""
        first = int(self.sizes.searchsorted(abs(fact.value)))
        return next(
            (at for at in range(first, min(first + 256, len(self.facts))) if self.facts[at] is fact), -1
        )

    def record_of(self, fact: Fact) -> list[Fact]:
        """The other facts of its file that stand at the top, or beside it."""
        ids = self.narrowed(needs=[frozenset([("file", fact.labels.get("file"))])], most=256)
        return [
            other
            for other in self.at(ids)
            if other is not fact and other.labels.items() <= fact.labels.items()
        ]

    def telling(self, fact: Fact) -> list[str]:
        """The labels that tell it from the other values of its metric. A file's name mostly repeats them."""
        if fact.metric not in self._varying:
            holders = self.holders["", fact.metric]
            first, *others = (self.facts[at] for at in holders[:: 1 + len(holders) // 256])
            differing = (
                first.labels.items() ^ other.labels.items() for other in others if other.value != first.value
            )
            self._varying[fact.metric] = {name for labels in differing for name, _ in labels} - {"#summary"}
        names = [
            name for name in fact.labels if name in self._varying[fact.metric] or name.startswith("#key")
        ]
        return [name for name in names if name != "file"] or names

    def _features(self, fact: Fact) -> Iterable[Hashable]:
        if fact.labels is not self._record[0]:
            terms = (label_terms(name, value) for name, value in fact.labels.items())
            self._record = (fact.labels, set(fact.labels.items()).union(*terms))
        return self._record[1].union(_of_metric(fact.metric))

    def _surprise(self, features: Terms) -> float:
        """How much these features single out, from nothing if every fact has them."""
        share = sum(
            float(self._shares[self.holders[feature]].sum())
            for feature in features
            if feature in self.holders
        )
        return max(-math.log(max(share, 1e-9)), 0)


@lru_cache(maxsize=1 << 16)
def _of_metric(metric: str) -> tuple[Hashable, ...]:
    terms = key_terms(metric)
    return ("", metric), *terms, *((METRIC_WORD, term) for term in terms)


def facets(fact: Fact) -> set[Facet]:
    """Its metric and labels, as they are indexed."""
    return {("", fact.metric), *fact.labels.items()}


def is_count_of(fact: Fact) -> bool:
    return fact.kind == "summary" and isinstance(fact.value, int)


def is_one_of_many(fact: Fact) -> bool:
    """A value that only its place in a list, or an id, tells from the others."""
    return _is_anonymous(tuple(fact.labels))


@lru_cache(maxsize=4096)
def _is_anonymous(names: tuple[str, ...]) -> bool:
    return any(map(_ANONYMOUS.fullmatch, names))


def _priors(facts: Sequence[Fact], first_of_file: dict[object, Fact]) -> np.ndarray:
    """The log of each fact's chance to be quoted: one of a few is likelier than one of thousands."""
    layouts = {file: (first.metric, *first.labels) for file, first in first_of_file.items()}
    families: dict[tuple[Hashable, str, tuple[str, ...], str], list[int]] = defaultdict(list)
    for position, fact in enumerate(facts):
        families[layouts[fact.labels["file"]], fact.metric, tuple(fact.labels), fact.kind].append(position)
    sizes: dict[Hashable, float] = defaultdict(float)
    for (layout, *_), members in families.items():
        sizes[layout] += 1 + math.log(len(members))
    priors = np.zeros(len(facts))
    for (layout, _, names, kind), members in families.items():
        rarity = ONE_OF_MANY * _is_anonymous(names) + {"summary": SUMMARY, "flag": FLAG}.get(kind, 0)
        priors[members] = rarity - 0.8 * math.log(len(members)) - 0.6 * math.log(sizes[layout])
    return priors - np.logaddexp.reduce(priors)
