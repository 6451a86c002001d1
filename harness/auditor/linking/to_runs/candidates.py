"""The facts of a run that a number could be: those with its value, and those that its context names."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases
from harness.auditor.evidence import Fact
from harness.auditor.linking.derived import is_compared
from harness.auditor.linking.index import Index
from harness.auditor.linking.to_runs import novelty
from harness.auditor.linking.to_runs.context import Features, RunContext, features
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.forms import forms_of, is_other_form, is_unasked
from harness.auditor.linking.to_runs.lines import is_a_line
from harness.auditor.linking.to_runs.operands import Operands
from harness.auditor.linking.to_runs.other_labels import has_other_labels, is_off_topic
from harness.auditor.linking.to_runs.other_metric import is_other_metric
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED
from harness.results import Label

MOST_CANDIDATES = 24
SHARES = KEPT_OR_REMOVED | {"recovered", "recovered_reverse", "random_worst", "backwards", "norm_share"}
CHANGES = SHARES | {"gap", "shift", "random_shift", "slope", "embedder_margin", "projection_shift"}
_WORKED_COLUMN = re.compile(r"differ|chang|[δ∆%]|drop|gain|minus|\bvs|ratio|mean|aver|points")
_DOWN = Phrases("decreas~ | f[ae]ll~ | drop~ | lower(?:s|ed) | down | reduc~")
_UP = Phrases("increas~ | r[io]s(?:e|es|ing) | rais~ | gain~ | up | lift~ | boost~ | jump~ | climb~ | extra")


class Candidates:
    def __init__(self, context: RunContext, index: Index, facts: RunFacts, recent: Sequence[Fact]) -> None:
        """`recent` are the last facts that were confirmed."""
        self.context, self.index, self.facts, self.recent = context, index, facts, recent
        self.site, self.number, self.printed = context.site, context.site.number, context.printed

    @cached_property
    def same(self) -> list[Fact]:
        site, number = self.site, self.number
        same = [] if is_a_line(site) and self.facts.lines else _with_value(self.context, self.index)
        if number.whole and not (site.is_given_as_value or site.opens_cell or number.relation == "about"):
            return [fact for fact in same if fact.value == number.value and self.context.firm_in("metric")]
        return same

    @cached_property
    def meant(self) -> list[Fact]:
        """The best named. What the words leave open is as it was for the number before."""
        last = self.facts.facets(self.context.last) if self.context.last and not self.same else {}
        as_before = [features(name, [last[name]]) for name in ("set", "step", "metric") if name in last]
        found = self.nearest([forms_of(self.site), *self.context.wishes, *as_before])
        return [fact for fact in found if fact.kind == "logged"] or found

    def nearest(self, wishes: Sequence[Features], needs: Sequence[Features] = ()) -> list[Fact]:
        ids = self.index.narrowed(wishes, needs=needs, most=MOST_CANDIDATES)
        return self.printed.nearest_first(self.index.at(ids))

    @cached_property
    def operands(self) -> Operands:
        site = self.site
        others = (self.context.beside(other) for other in site.neighbours if not other.number.whole)
        beside = [fact for other in others for fact in _with_value(other, self.index)[:1]]
        in_row = self.recent[-2:] if site.passage.row and site.passage.column > 1 else []
        return Operands(self.context, self.index, self.facts, [*beside, *in_row], self.recent)

    def metric(self, fact: Fact) -> Label:
        return self.facts.facets(fact)["metric"]

    def allows(self, fact: Fact) -> bool:
        facets, context, index = self.facts.facets(fact), self.context, self.index
        return not (
            is_other_form(facets, context)
            or is_unasked(facets, context)
            or is_other_metric(facets, context, index)
            or has_other_labels(facets, context, index)
            or is_off_topic(facets, self._in_view, context, index)
        )

    def has_its_sign(self, fact: Fact) -> bool:
        """A change may be given as a size, as in "fell by 0.98", and a removal as "−61%"."""
        if self.number.signed:
            return self.printed.is_exactly(fact.value) or fact.metric == "removed_gap"
        if fact.metric == "shift" and "amplitude" in fact.labels:
            close = " ".join(self.site.before.rpartition(",")[2].split()[-5:])
            return not (_UP if fact.value < 0 else _DOWN).occurs(close)
        is_change = self.metric(fact) in CHANGES or self.site.before.endswith(" by ")
        return is_change or self.printed.is_exactly(fact.value)

    def is_logged(self, metric: Mention) -> bool:
        return any(feature in self.index.holders for feature in features("metric", metric.values))

    @cached_property
    def is_direct(self) -> bool:
        """A margin of 0.04, or a cell under "Gap after", is that metric and nothing worked out."""
        if not self.site.passage.row:
            is_relative = self.number.fraction or self.number.unit == "times" or is_compared(self.site)
            return any(map(self.is_logged, self.context.adjoining)) and not is_relative
        metrics = [m for m in self.context.in_header if m.dimension == "metric" and m.by != "role"]
        return any(map(self.is_logged, metrics)) and not _WORKED_COLUMN.search(self.site.words)

    @cached_property
    def is_foreign(self) -> bool:
        """Whether its own words name a quantity of a kind that runs do not log."""
        names_metric = any(self.is_logged(m) and "removed_gap" not in m.values for m in self.context.sharp)
        firm = self.context.firm
        is_placed = any(m.dimension in ("set", "label") and m.by == "name" for m in firm)
        names_metric |= is_placed and any(m.values in ({"mean"}, {"gap"}) for m in firm)
        is_unlogged = not names_metric and novelty.names_unlogged(self.site, self.facts)
        return is_unlogged or novelty.counts_something_else(self.site, self.facts)

    @cached_property
    def is_new(self) -> bool:
        return novelty.brings_new_words(self.site, self.facts)

    @cached_property
    def _in_view(self) -> list[Mapping[str, Label]]:
        """What needs no naming: the labels of the number just before, and the layers that were judged."""
        judged = [{"layer": line.labels["layer"]} for line in self.facts.lines if "layer" in line.labels]
        return [*judged, self.facts.facets(self.context.last) if self.context.last else {}]


def _with_value(context: RunContext, index: Index) -> list[Fact]:
    """The facts that have the number's size, the best named first."""
    weights = {wish: 1 / (1 + rank) for rank, wish in enumerate(context.wishes)}
    found: list[tuple[bool, float, int]] = []
    for window in context.printed.windows():
        ids = index.narrowed(context.wishes, window=window, enough=MOST_CANDIDATES, most=MOST_CANDIDATES)
        is_worked = [fact.kind != "logged" for fact in index.at(ids)]
        found += zip(is_worked, (-index.scores(ids, weights)).tolist(), ids.tolist(), strict=True)
    return [index.facts[position] for *_, position in sorted(found)]
