"""Which facts of anyone's logs a number's context names, and how well.

A fact's score is the logarithm of its odds: its prior, plus a weight for each of its terms that the context
holds. A term weighs more the nearer it stands to the number, and the fewer facts have it.
"""

import re
from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from harness.auditor.evidence import Fact
from harness.auditor.linking.index import Window
from harness.auditor.linking.matching import NEAR, Printed
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_logs.index import UNNAMED, facets, is_count_of
from harness.auditor.linking.to_logs.naming import Naming
from harness.auditor.linking.to_logs.terms import (
    GENERIC,
    STATISTICS,
    Terms,
)

IN_METRIC = 1.2  # added for a term of the metric's own key
MOST_TERMS = 28
POOL = 768  # facts that are scored, of all sizes and of the number's own
UNLIKE = -5  # for a fact of another form than the number
TAKEN = -3  # for a fact that another number of the sentence stands for
_EITHER_WAY = re.compile("drop|reduc|decreas|diff|delta|gap|loss|change", re.IGNORECASE)


class LogContext(Naming):
    @cached_property
    def printed(self) -> Printed:
        return Printed(self.site.number, _scales(self.site))

    @cached_property
    def weights(self) -> dict[Terms, float]:
        """The heaviest first. The words of one name, as in "GPT-OSS-20B", do not each count in full."""
        logs, weights = self._logs, dict[Terms, float]()
        alone = {
            terms: closeness
            * (0.3 if terms <= GENERIC else 1)
            * (1.2 + closeness + 0.6 * min(logs.surprise(terms), 3.5))
            for terms, closeness in self.closeness.items()
        }
        heaviest = sorted(alone, key=lambda terms: -alone[terms])[:MOST_TERMS]
        for terms in heaviest:
            echoes = any(
                other in weights and logs.go_together(terms, other) for other in self._adjoining[terms]
            )
            weights[terms] = alone[terms] * (0.15 if echoes else 1) - UNNAMED * min(
                1, 2 * self.closeness[terms]
            )
        for terms in heaviest:
            if not terms <= GENERIC | STATISTICS and (in_metric := logs.as_metric_words(terms)):
                weights[in_metric] = IN_METRIC * self.closeness[terms]
        return weights

    @cached_property
    def _scored(self) -> tuple[np.ndarray, np.ndarray]:
        logs = self._logs
        windows: list[Window] = [(0, np.inf), *self.printed.windows(), *self.printed.windows(near=True)]
        if len(logs.facts) <= 4 * POOL:
            ids = np.arange(len(logs.facts))
        else:
            ids = np.unique(
                np.concatenate(
                    [logs.narrowed(self.weights, window=w, enough=POOL, most=POOL) for w in windows]
                )
            )
        scores = logs.priors[ids] + logs.unnamed[ids] + logs.scores(ids, self.weights)
        return ids, scores + UNLIKE * self._is_unlike(logs.sizes[ids])

    def _is_unlike(self, sizes: np.ndarray) -> np.ndarray:
        """Which facts are of another form than the number: a count for a share, or a share for a count."""
        number, is_count = self.site.number, (sizes > 1) & (sizes == np.round(sizes))
        if number.whole:
            return ~is_count if number.value > 100 else np.zeros(len(sizes), bool)
        return is_count & (
            np.abs(sizes - abs(number.value)) > (number.slack if number.unit else NEAR * sizes)
        )

    def learn(self, beside: Sequence[Fact], nearby: Sequence[Fact]) -> None:
        """Numbers that stand together are mostly of one metric or of one record, but not one and the same.

        `beside` are the facts of its sentence's other numbers, and `nearby` those of numbers further off.
        """
        ids, scores = self._scored
        closeness = {facet: 0.4 for fact in nearby for facet in facets(fact)}
        closeness |= {facet: 1 for fact in beside for facet in facets(fact)}
        weights = {
            (key := frozenset[Hashable]([facet])): closeness[facet] * 0.6 * min(self._logs.surprise(key), 2.5)
            for facet in sorted(closeness, key=repr)[: 2 * MOST_TERMS]
        }
        scores += self._logs.scores(ids, weights)
        for fact in beside:
            scores[ids == self._logs.position(fact)] += TAKEN - 0.6 * len(fact.labels)
        self._shown_nearby = {fact.metric for fact in (*beside, *nearby)}

    def ranked(self, windows: Sequence[Window] = (), most: int = 12) -> list[tuple[Fact, float]]:
        """The best named facts of these sizes, or of any, each with its chance of being meant."""
        ids, scores = self._scored
        chances = np.exp(scores - scores.max())
        # Now and then the words mislead.
        blurred = np.exp((scores - scores.max()) / 3)
        chances = 0.95 * chances / chances.sum() + 0.05 * blurred / blurred.sum()
        sizes, inside = self._logs.sizes[ids], np.full(len(ids), not windows)
        for low, high in windows:
            inside |= (sizes >= low) & (sizes <= high)
        places = np.flatnonzero(inside)
        places = places[np.argsort(-chances[places], kind="stable")[:most]]
        return list(zip(self._logs.at(ids[places]), chances[places].tolist(), strict=True))

    def matches(self, most: int = 12) -> list[tuple[Fact, float]]:
        return [found for found in self.ranked(self.printed.windows(), most) if self.agrees(found[0])]

    def agrees(self, fact: Fact) -> bool:
        number = self.site.number
        if fact.kind == "flag" or (is_count_of(fact) and not number.whole):
            return False
        if number.out_of:
            return fact.value == number.value or abs(fact.value - number.value / number.out_of) < 5e-4
        if number.value == 0 or (number.whole and number.value <= 20 and number.relation == "equals"):
            return any(abs(fact.value - value) <= min(slack, 0.005) for value, slack in self.printed.readings)
        # Which way round a difference is taken is the writer's choice.
        either_way = _EITHER_WAY.search(fact.metric) is not None
        return self.printed.has_size_of(fact.value) if either_way else self.printed.equals(fact.value)


def _scales(site: Site) -> tuple[float, ...]:
    """Logs hold shares as fractions or as percentages, and a table often leaves out its percent signs."""
    number = site.number
    bare_percent = (
        1 < abs(number.value) <= 100
        and not number.unit
        and bool(site.passage.row or (number.step < 1 and abs(number.value) > 10))
    )
    return (100, 1) if number.in_hundredths else (1, 100) if bare_percent else (1,)
