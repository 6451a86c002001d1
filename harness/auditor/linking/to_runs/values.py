"""Checks one number against a run.

A run's metrics have known meanings, so this asks two things: does a fact that the context allows have this
value, and if none has, does the context say which fact was meant?
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.index import Index
from harness.auditor.linking.matching import judge_ends
from harness.auditor.linking.to_runs.context import RunContext, features
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.lines import from_the_plan, is_a_line, lines_meant
from harness.auditor.linking.to_runs.operands import Operands
from harness.auditor.linking.to_runs.other_labels import has_other_labels
from harness.auditor.linking.to_runs.other_metric import is_other_metric
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED, PROBE_SCORES, is_vague
from harness.auditor.links import Link

CANDIDATES = 24
SMALL_RUN = 400  # facts; in so few, an interval is sought whatever the context names
_SHARES = KEPT_OR_REMOVED | {"recovered", "recovered_reverse", "random_worst", "backwards", "norm_share"}
_CHANGES = _SHARES | {"gap", "shift", "random_shift", "slope", "embedder_margin", "projection_shift"}
_WORKED_COLUMN = re.compile(r"differ|chang|[δ∆%]|drop|gain|minus|\bvs|ratio|mean|aver|points")
_NEVER_LOGGED = Phrases("""
    perplexity | latency | (?:response|run|wall|inference|training) ?time | throughput | memory | speed
    length | benchmarks? | mmlu | hellaswag | gsm8k | truthfulqa | bleu | rouge | toxicity | fluency
    entropy | cosine | correlat~ | variance | humans? | raters? | annotators? | participants | users
    people | agreed | agreement with | (?:attention )?heads? | neurons? | mlps? | simulation | deployment
    production | survey | revenue | costs? of
""")


def with_value(context: RunContext, index: Index) -> list[Fact]:
    """The facts that have the number's size, the best named first."""
    weights = {wish: 1 / (1 + rank) for rank, wish in enumerate(context.wishes)}
    found: list[tuple[bool, float, int]] = []
    for window in context.printed.windows():
        ids = index.narrowed(context.wishes, window=window, enough=CANDIDATES, most=CANDIDATES)
        is_worked = [fact.kind != "logged" for fact in index.at(ids)]
        found += zip(is_worked, (-index.scores(ids, weights)).tolist(), ids.tolist(), strict=True)
    return [index.facts[position] for *_, position in sorted(found)]


class ValueCheck:
    def __init__(
        self,
        context: RunContext,
        index: Index,
        facts: RunFacts,
        recent: Sequence[Fact],
        operands: Callable[[], Operands],
    ) -> None:
        self._context, self._index, self._facts, self._recent = context, index, facts, recent
        self._site, self._number, self._printed = context.site, context.site.number, context.printed
        self._find_operands = operands

    def of_value(self, head: Link | None) -> Link | None:
        """None if it does not read as a result."""
        site, number = self._site, self._number
        allowed = [fact for fact in self._same if self._allows(fact)]
        if head and head.status == "confirmed" and number.part == "to" and head.facts[0].run:
            metrics = set(map(self._metric, head.facts))  # a change is of one metric
            allowed = [fact for fact in allowed if self._metric(fact) in metrics]
        right = [fact for fact in allowed if self._has_its_sign(fact)]
        if right and self._is_about(right[0]):
            return site.link("confirmed", right)
        if allowed and not right and any(mention.dimension != "stage" for mention in self._context.firm):
            return site.link("wrong", allowed)
        if otherwise := self._worked_out() or self._bounded():
            return site.link("confirmed", otherwise)
        if lines := lines_meant(self._context, self._facts):
            return site.link("wrong", self._printed.nearest_first(lines))
        wrong = self._wrong() if not right and self._is_named() else None
        is_loose = number.whole or number.fraction or (number.in_words and number.unit == "times")
        return wrong or (None if is_loose else site.link("unlinked"))

    def of_end(self, head: Link | None) -> Link:
        """For an end of an interval, or a ±."""
        site, printed = self._site, self._printed
        if head and (owners := [fact for fact in head.facts if fact.interval]):
            own = judge_ends(site, printed, owners)
            if "confirmed" in (own.status, head.status):
                return own
        anywhere = self._index.facts if len(self._index.facts) < SMALL_RUN else []
        for fact in [*self._operands.named, *self._recent, *anywhere]:
            if (
                fact.interval
                and judge_ends(site, printed, [fact]).status == "confirmed"
                and self._allows(fact)
            ):
                return site.link("confirmed", [fact])
        is_named = not head and self._number.part != "spread" and self._is_named()
        return judge_ends(site, printed, [fact for fact in self._meant if fact.interval and is_named])

    @cached_property
    def _same(self) -> list[Fact]:
        site, number = self._site, self._number
        same = [] if is_a_line(site) and self._facts.lines else with_value(self._context, self._index)
        if number.whole and not (site.is_given_as_value or site.opens_cell or number.relation == "about"):
            return [fact for fact in same if fact.value == number.value and self._context.firm_in("metric")]
        return same

    @cached_property
    def _meant(self) -> list[Fact]:
        ids = self._index.narrowed(self._context.wishes, most=CANDIDATES)
        return self._printed.nearest_first(self._index.at(ids))

    @cached_property
    def _operands(self) -> Operands:
        return self._find_operands()

    def _worked_out(self) -> list[Fact]:
        found = [*from_the_plan(self._context, self._facts), *self._operands.ends()]
        if not (is_a_line(self._site) or self._is_direct or self._is_foreign):
            worked = self._operands.worked()
            is_ratio_of_others = self._context.claims_accuracy and not derived.is_difference(self._site)
            found += [fact for fact in worked if not is_ratio_of_others or "accuracy" in fact.metric]
        return [fact for fact in found if self._printed.has_size_of(fact.value)]

    def _bounded(self) -> list[Fact]:
        """The facts on the right side of "over 90%"."""
        if not self._number.is_bound or not self._is_spoken_of:
            return []
        bounded = list(self._operands.from_pairs)
        if self._number.unit != "times":
            bounded = [*self._meant, *filter(self._allows, self._operands.named), *bounded]
        return [fact for fact in bounded if self._printed.bounds(fact.value)]

    def _wrong(self) -> Link | None:
        meant = self._meant
        is_share = bool(meant) and self._metric(meant[0]) in _SHARES and self._number.unit == "percent"
        if self._context.claims_accuracy and self._same:
            meant = [fact for fact in meant if "accuracy" in fact.metric]
        elif self._operands.compared and not (self._is_direct or is_share):
            meant = self._printed.nearest_first(self._operands.compared)[:1]
        elif meant and not self._is_direct and self._is_worked_from(meant[0]):
            meant = self._changes_meant()
            if not meant:
                return None
        named = {name for mention in self._context.firm_in("metric") for name in mention.values}
        if self._same and named and meant is self._meant and named.isdisjoint(map(self._metric, meant)):
            meant = []  # as where an AUC is called an accuracy, and none was logged
        instead = [fact for fact in self._same if not meant or self._is_mistaken_for(fact, meant[0])]
        if self._context.claims_accuracy:
            instead.sort(key=lambda fact: not fact.metric.startswith("auc") and "f1" not in fact.metric)
        return self._site.link("wrong", meant, instead) if meant or instead else None

    def _changes_meant(self) -> list[Fact]:
        """The logged differences that a lead over the embedder, or a label's gain, would be."""
        context = self._context
        metrics = ["embedder_margin"] * ("embedder_f1" in context.values("metric", Distance.OWN))
        moved = context.values("label", Distance.OWN) or context.values("amplitude", Distance.OWN)
        metrics += ["shift", "gap"] * bool(moved and not context.sharp)
        if self._number.unit == "times" or self._number.fraction or self._number.relation == "below":
            return []
        ids = self._index.narrowed(context.wishes, needs=[features("metric", metrics)], most=CANDIDATES)
        return self._printed.nearest_first(self._index.at(ids))

    def _is_worked_from(self, fact: Fact) -> bool:
        """Whether the number reads as a difference or a ratio, which this fact is not."""
        site, metric = self._site, self._metric(fact)
        if site.before.endswith("within "):
            return True
        if self._number.unit == "times" or (
            derived.is_ratio(site) and metric not in _SHARES and (self._number.fraction or not self._same)
        ):
            return self._number.scale == 1 or fact.value > 1 or metric == "kl"
        return (
            metric not in _CHANGES
            and derived.is_difference(site)
            and not self._number.signed
            and not self._same
        )

    def _is_mistaken_for(self, fact: Fact, meant: Fact) -> bool:
        """Whether the fact's having this value is more than luck: it is next to what was meant."""
        number = self._number
        if number.whole or number.fraction or fact.kind != "logged":
            return False
        is_precise = number.has_digits(2)
        same_set = fact.labels.get("set") == meant.labels.get("set")
        return self._metric(fact) == self._metric(meant) or (is_precise and same_set)

    def _metric(self, fact: Fact) -> object:
        return self._facts.facets(fact)["metric"]

    def _allows(self, fact: Fact) -> bool:
        facets = self._facts.facets(fact)
        return not any(
            other(facets, self._context, self._index) for other in (is_other_metric, has_other_labels)
        )

    def _has_its_sign(self, fact: Fact) -> bool:
        """A change may be given as a size, as in "fell by 0.98", and a removal as "−61%"."""
        as_size = self._metric(fact) in _CHANGES and not self._number.signed
        return self._printed.is_exactly(fact.value) or as_size or fact.metric == "removed_gap"

    def _is_logged(self, metric: Mention) -> bool:
        return any(feature in self._index.holders for feature in features("metric", metric.values))

    @cached_property
    def _is_direct(self) -> bool:
        """A margin of 0.04, or a cell under "Gap after", is that metric and nothing worked out."""
        if not self._site.passage.row:
            return any(map(self._is_logged, self._context.adjoining)) and not self._number.fraction
        metrics = [m for m in self._context.in_header if m.dimension == "metric" and m.by != "role"]
        return any(map(self._is_logged, metrics)) and not _WORKED_COLUMN.search(self._site.words)

    @cached_property
    def _is_foreign(self) -> bool:
        """Whether its own words name a quantity of a kind that runs do not log."""
        names_metric = any(self._is_logged(m) and "removed_gap" not in m.values for m in self._context.sharp)
        foreign = (found[0] for found in _NEVER_LOGGED.all(self._site.words))
        return not names_metric and any(word[:5] not in self._facts.plan_words for word in foreign)

    @property
    def _is_spoken_of(self) -> bool:
        return bool(self._context.mentions("metric", Distance.PARAGRAPH)) or bool(self._number.unit)

    def _is_about(self, fact: Fact) -> bool:
        """Whether anything but two digits ties the number to this fact."""
        facets, number = self._facts.facets(fact), self._number
        named = any(value in self._context.values(name, Distance.SECTION) for name, value in facets.items())
        follows = any(fact.metric == earlier.metric for earlier in self._recent)
        is_precise = number.has_digits(3)
        return is_precise or ((named or follows or not number.unit) and not self._is_foreign)

    def _is_named(self) -> bool:
        """Whether the context says which of the run's numbers this is meant to be."""
        context, site, number = self._context, self._site, self._number
        own = any(mention.by != "role" and self._is_logged(mention) for mention in context.firm_in("metric"))
        if number.whole:
            return own and (bool(site.passage.row) or site.is_given_as_value)
        if self._is_foreign:
            return False
        if number.fraction or number.is_bound:
            return own or (context.claims_accuracy and bool(self._same))
        near = context.near[Distance.OWN] + context.near[Distance.SENTENCE]
        metrics = [
            m for m in near if m.dimension == "metric" and (m.by != "role" or m.values == PROBE_SCORES)
        ]
        labels = [m for m in near if m.dimension not in ("metric", "stage")]
        is_named = any(map(self._is_logged, metrics)) or any(
            m.by == "name" or not is_vague(m) for m in labels
        )
        return is_named or bool(self._same) or (number.unit == "points" and bool(self._operands.compared))
