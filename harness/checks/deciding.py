"""A pass must rest on a line that could have been missed. This cannot be waived.

Beside such a line, one that the plan's own settings settle is a fair check of the machinery.
"""

from collections.abc import Iterator
from math import inf, prod

from harness.checks.criteria import Side, judged_range, sides_of
from harness.checks.design import Design
from harness.checks.naming import picked_labels
from harness.errors import Problem, listed
from harness.judge.lines import span_verdict
from harness.judge.verdicts import parsed
from harness.results import Criterion, Interval, Labels
from harness.stats.intervals import UNBOUNDED
from harness.steps.base import RATIO_ROUNDING, sets_judged
from harness.steps.lab import Lab


def _is_foregone(criterion: Criterion, low: float, high: float) -> bool:
    """A line that runs through a settled value is left to rounding, which is no test either."""
    if low == high:
        return span_verdict(criterion, low - RATIO_ROUNDING, high + RATIO_ROUNDING) != "fail"
    return span_verdict(criterion, low, high) == "pass"


def _other_range(side: Side, picked: Labels, lab: Lab) -> Interval:
    """That of the value which `minus` takes from the one with the `picked` labels."""
    step, metric, labels = side
    matched = labels | {key: picked[key] for key in picked if labels.get(key) == "each"}
    own = next(picked_labels(step, metric, matched, lab), None)
    return UNBOUNDED if own is None else step.settled_range(metric, own, lab)


def _is_settled(criterion: Criterion, design: Design, lab: Lab) -> bool:
    (step, metric, labels), *others = sides_of(criterion, design)
    foregone = []
    for picked in picked_labels(step, metric, labels, lab):
        ranges = [step.settled_range(metric, picked, lab), *(_other_range(s, picked, lab) for s in others)]
        foregone.append(_is_foregone(criterion, *judged_range(criterion, ranges)))
    jobs = prod(len(values) for key, values in step.plan.get("sweep", {}).items() if key in criterion.each)
    return all(foregone) or jobs * sum(foregone) >= (criterion.need or inf)


def settled_criteria(design: Design, lab: Lab) -> list[str]:
    """Those that pass whatever the model does. The plan's steps and criteria must have no other problem."""
    return [
        name
        for name, criterion in parsed(design.plan.data, "criteria").items()
        if design.sets.keys() >= set(sets_judged(criterion, design.steps))  # a pilot has no holdout sets
        and _is_settled(criterion, design, lab)
    ]


def undecided(design: Design, settled: list[str]) -> Iterator[Problem]:
    deciding = [name for name, line in parsed(design.plan.data, "criteria").items() if line.decides]
    if design.is_whole and not deciding:
        message = "no criterion decides, so the plan can neither pass nor fail"
        help = "add one, or pilot with `harness run --explore`"
        yield Problem(design.plan.place("criteria"), message, help)
    elif deciding and set(deciding) <= set(settled):
        message = f"the plan can never fail: its settings and tokens settle {listed(deciding)} before any run"
        help = "add a deciding criterion that the model could miss, such as one on an earlier layer"
        yield Problem(design.plan.place("criteria", deciding[0]), message, help)
