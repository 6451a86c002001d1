"""Whether a criterion's metric and labels name something that its step gives."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import prod

from harness.data.rows import RowSet
from harness.errors import listed, suggest
from harness.judge.selection import same_label
from harness.results import CRITERION_KEYS, Label, Labels
from harness.steps.base import Measure, Step
from harness.steps.lab import Lab

Choices = dict[str, Sequence[Label]]
_FEW = 5  # more numbers than this are given as a range


class Refusal(Exception):
    """The key at fault, the fact, and the way out."""


class Misnamed(Refusal):
    """The criterion names no value of its step."""


class Unreachable(Refusal):
    """The verdict is known before the run. A pilot, which has fewer rows, may go on."""


def own_labels(step: Step, metric: str, labels: Labels, inherited: Collection[str] = ()) -> Labels:
    """The labels without the `inherited` ones that the metric lacks. This needs neither rows nor model."""
    if metric not in step.given:
        fact = f"the step {step.name!r} gives no {metric!r} as it is set up"
        raise Misnamed("metric", fact, suggest(metric, step.given))
    if step.free_labels:
        return labels
    measure = step.given[metric]
    allowed = {"step", *measure.labels, *step.plan.get("sweep", ()), *(["pair"] if measure.by_pair else [])}
    for key in labels:
        if key not in allowed and key not in inherited:
            fact = f"{key!r} is neither a key of a criterion nor a label of {metric}"
            raise Misnamed(key, fact, suggest(key, sorted(allowed | CRITERION_KEYS)))
    return {key: value for key, value in labels.items() if key in allowed}


def _giving(step: Step, measure: Measure, labels: Labels, names: Sequence[Label]) -> list[RowSet]:
    """The sets that the labels pick and that have the metric."""
    named = [step.sets[str(name)] for name in names if labels.get("set", "each") in ("each", name)]
    lacks = [measure.lacking_in(row_set, by_pair="pair" in labels) for row_set in named]
    if named and all(lacks):
        fact = f"the set {named[0].name!r} has no {lacks[0]}, so it has no such value"
        raise Misnamed("set", fact, "name a set that has")
    return [row_set for row_set, lack in zip(named, lacks, strict=True) if not lack]


def _choices(step: Step, measure: Measure, labels: Labels, lab: Lab) -> Choices:
    """The values that each label of the metric takes. A label that is absent here can take any."""
    known = step.label_values(lab) | dict(measure.only)
    choices: Choices = {key: known[key] for key in measure.labels if key in known}
    if "set" in choices:
        giving = _giving(step, measure, labels, choices["set"])
        if labels.get("set", "each") == "each":
            choices["set"] = [row_set.name for row_set in giving]
        if "pair" in labels:
            choices["pair"] = [pair for row_set in giving for pair in row_set.pairs]
        if "label" in measure.labels:
            choices["label"] = sorted({row.label for row_set in giving for row in row_set.rows if row.label})
    return choices


def _check_value(step: Step, metric: str, key: str, named: Label | None, values: Sequence[Label]) -> None:
    if named is None and len(values) > 1:
        fact = f"{metric} has a value for each {key}: {listed(values)}"
        raise Misnamed("metric", fact, f"add `{key}: {values[0]}`, or `{key}: each`")
    if named is None or any(named == "each" or same_label(value, named) for value in values):
        return
    if not values:
        help = f"remove `{key}`"
    elif len(values) > _FEW and not isinstance(values[0], str):
        help = f"use one of its values, from {values[0]} to {values[-1]}"
    else:
        help = suggest(named, values)
    refusal = Unreachable if key in ("pair", "position") else Misnamed
    raise refusal(key, f"the step {step.name!r} gives no {metric} at {key} {named}", help)


def picked_labels(step: Step, metric: str, labels: Labels, lab: Lab) -> Iterator[Labels]:
    """The labels of each value that its `own_labels` pick in one job, as far as they are known.

    They leave out `pair`: there may be thousands, and what a plan settles of one, it settles of all.
    """
    choices = {} if step.free_labels else _choices(step, step.given[metric], labels, lab)
    choices.pop("pair", None)
    picked = {
        key: [
            value for value in values if labels.get(key, "each") == "each" or same_label(value, labels[key])
        ]
        for key, values in choices.items()
        if values
    }
    return (dict(zip(picked, values, strict=True)) for values in product(*picked.values()))


def count_values(step: Step, metric: str, labels: Labels, lab: Lab) -> int | None:
    """How many values its `own_labels` pick at most, if that is known before the run."""
    choices: Choices = {key: values for key, values in step.plan.get("sweep", {}).items() if key in labels}
    if not step.free_labels:
        choices |= _choices(step, step.given[metric], labels, lab)
    for key, values in choices.items():
        _check_value(step, metric, key, labels.get(key), values)
    each = {key for key, value in labels.items() if value == "each"}
    if not each <= choices.keys():
        return None
    # The pairs are already those of every set.
    return prod(len(choices[key]) for key in (each - {"set"} if "pair" in each else each))
