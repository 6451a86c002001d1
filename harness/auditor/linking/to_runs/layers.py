"""A layer's number is no result, unless the write-up says that this layer was chosen, or was the best."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

from harness.auditor.evidence import Fact
from harness.auditor.linking.to_runs.context import RunContext
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.links import Link


def link_layer(context: RunContext, facts: RunFacts) -> Link | None:
    chosen = _chosen(facts)
    found = (
        chosen + _peaks(facts) + [Fact("layer", {"step": step}, int(at)) for step, at in facts.layers.items()]
    )
    if "entry" in context.site.sentence:
        found = [fact for fact in chosen if fact.metric == "entry_layer"]
    for dimension in ("pooling", "set", "pair", "model.id", "seed"):
        firm = [mention.values for mention in context.firm_in(dimension)]
        # "Nested Python" is not just any Python.
        named = {value for values in firm if not any(other < values for other in firm) for value in values}
        if any(fact.labels.get(dimension) in named for fact in found):
            found = [fact for fact in found if fact.labels.get(dimension, next(iter(named))) in named]
    if right := [fact for fact in found if fact.value == context.site.number.value]:
        return context.site.link("confirmed", right)
    return context.site.link("wrong", found) if found else None


@lru_cache(maxsize=8)
def _chosen(facts: RunFacts) -> list[Fact]:
    return [fact for fact in facts.measured if fact.metric in ("chosen_layer", "best_layer", "entry_layer")]


@lru_cache(maxsize=8)
def _peaks(facts: RunFacts) -> list[Fact]:
    """For each curve over layers, where it is highest."""
    curves: dict[Hashable, list[Fact]] = defaultdict(list)
    for fact in facts.measured:
        if isinstance(fact.labels.get("layer"), int):
            curves[fact.metric, *(item for item in fact.labels.items() if item[0] != "layer")].append(fact)
    peaks = []
    for curve in curves.values():
        top = max(fact.value for fact in curve)
        highest = (fact for fact in curve if fact.value == top)
        peaks += [
            Fact(f"the peak layer of {fact.metric}", fact.labels, int(fact.labels["layer"]))
            for fact in highest
        ]
    return peaks
