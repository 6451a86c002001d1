"""The reading after a push or a patch, which a run logs only as a mean and a change."""

from collections.abc import Iterator
from statistics import fmean

from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.to_runs.candidates import Candidates
from harness.auditor.linking.to_runs.context import features


def levels(found: Candidates) -> Iterator[Fact]:
    """As in "at +4 the mean rating rises to 5.3"."""
    if found.site.is_share or found.context.sharp or derived.is_difference(found.site):
        return
    firm = found.context.firm
    if {m.values for m in firm if m.dimension == "metric"} == {frozenset(["gap"])}:
        return
    places = [
        features(m.dimension, m.values) for m in firm if m.dimension in ("set", "layer") and m.by == "name"
    ]
    doses = {value for mention in found.context.firm_in("amplitude") for value in mention.values}
    wishes = [*places, *([features("amplitude", doses)] if doses else [])]
    changes = features("metric", ["shift", "recovered", "recovered_reverse"])
    for change in found.nearest(wishes, needs=[changes]):
        of_its_set = [features("metric", ["mean"]), features("set", [change.labels.get("set")])]
        unedited = [features("stage", ["before"]), features("pair", [None])]
        starts = found.nearest([], needs=[*of_its_set, *unedited])
        means = list({fact.labels.get("label"): fact.value for fact in starts}.values())
        if means and "amplitude" in change.labels:
            yield _level(fmean(means) + change.value, "mean + shift", change)
        elif len(means) == 2 and change.metric != "shift":
            for start, end in (means, means[::-1]):
                yield _level(start + change.value * (end - start), f"the mean after {change.metric}", change)


def _level(value: float, formula: str, change: Fact) -> Fact:
    return Fact("mean", change.labels, value, kind="summary", formula=formula)
