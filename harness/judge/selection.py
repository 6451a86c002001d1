"""The values that a criterion is about: one, or one for each value of its `each` labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from harness.errors import listed
from harness.results import Criterion, Interval, Label, Labels, Metric, span

Sweep = Mapping[str, Sequence[Label]]


def same_label(logged: Label, named: Label) -> bool:
    """A plan names a script's labels as text, whatever type the script gave them."""
    if isinstance(logged, bool):
        return str(logged).casefold() == str(named).casefold()
    if isinstance(logged, str):
        return logged == str(named)
    try:
        return float(named) == logged
    except ValueError:
        return False


def _carries(metric: Metric, labels: Labels) -> bool:
    return all(
        key in metric.labels and (value == "each" or same_label(metric.labels[key], value))
        for key, value in labels.items()
    )


def _key(labels: Labels, each: Sequence[str]) -> tuple[str, ...]:
    """As text, so that a script's "3" meets another step's 3."""
    return tuple(str(labels.get(name)).removesuffix(".0") for name in each)


def _grouped(name: str, labels: Labels, metrics: Sequence[Metric]) -> dict[tuple[str, ...], list[Metric]]:
    """The metrics that fit, by their values of the labels that are `each`."""
    each, groups = [key for key, value in labels.items() if value == "each"], defaultdict(list)
    for metric in metrics:
        if metric.metric == name and _carries(metric, labels):
            groups[_key(metric.labels, each)].append(metric)
    return groups


def _single(name: str, labels: Labels, found: Sequence[Metric]) -> Metric:
    """A set's own value stands for those of its pairs, which only add a label to it."""
    if not found:
        return Metric(name, labels, None, reason=f"no {name} was logged with these labels")
    whole = min(found, key=lambda metric: len(metric.labels))
    if rivals := [m for m in found if m is not whole and not whole.labels.items() < m.labels.items()]:
        return Metric(
            name, labels, None, reason=f"the labels fit several values: {listed([whole, *rivals], 3)}"
        )
    return whole


def _difference(first: Metric, second: Metric) -> Metric:
    """The interval spans every difference of the two, so it holds however they are correlated."""
    if first.value is None or second.value is None:
        return replace(first, value=None, interval=None, reason=first.reason or second.reason)
    (low, high), (other_low, other_high) = span(first, first.value), span(second, second.value)
    return replace(
        first,
        value=first.value - second.value,
        n=min(filter(None, (first.n, second.n)), default=None),
        interval=(low - other_high, high - other_low) if first.interval or second.interval else None,
        noise=(first.noise or 0) + (second.noise or 0),
        doubt=first.doubt or second.doubt,
    )


def magnitudes(low: float, high: float) -> Interval:
    return max(low, -high, 0.0), max(-low, high)


def _magnitude(metric: Metric) -> Metric:
    if metric.value is None:
        return metric
    return replace(metric, value=abs(metric.value), interval=metric.interval and magnitudes(*metric.interval))


def _differences(criterion: Criterion, values: Sequence[Metric], metrics: Sequence[Metric]) -> list[Metric]:
    """The other metric inherits only those of the criterion's labels that it has."""
    name, labels = criterion.sides[1]
    candidates = [m for m in metrics if m.metric == name and m.labels["step"] == labels["step"]]
    carried = {"step", *(criterion.minus or ()), *(key for metric in candidates for key in metric.labels)}
    labels = {key: value for key, value in labels.items() if key in carried}
    each, groups = [key for key in labels if labels[key] == "each"], _grouped(name, labels, candidates)
    return [_difference(value, _single(name, labels, groups[_key(value.labels, each)])) for value in values]


def _silent_jobs(criterion: Criterion, values: Sequence[Metric], sweep: Sweep) -> list[Metric]:
    """A job that gave no value must count against `seed: each`, not drop out of it."""
    each = [label for label in criterion.each if label in sweep]
    heard = {_key(value.labels, each) for value in values}
    jobs = [dict(zip(each, job, strict=True)) for job in product(*(sweep[label] for label in each))]
    return [
        _single(criterion.metric, criterion.labels | job, []) for job in jobs if _key(job, each) not in heard
    ]


def values_of(criterion: Criterion, metrics: Sequence[Metric], sweep: Sweep) -> list[Metric]:
    """Never empty: what is missing is an undefined value."""
    groups = _grouped(criterion.metric, criterion.labels, metrics)
    values = [_single(criterion.metric, criterion.labels, found) for found in groups.values()]
    values += _silent_jobs(criterion, [found[0] for found in groups.values()], sweep)
    if criterion.minus:
        values = _differences(criterion, values, metrics)
    return [_magnitude(value) for value in values] if criterion.abs else values
