"""One measured value put in words that it earns: for reports, and for the help of a finding."""

from collections.abc import Callable

from harness.auditor.claims.support import SWEPT, Support, excludes_zero, value
from harness.display import numbers
from harness.results import Metric

_PLACES = {
    "pair": "for the {} pair",
    "set": "on the {} set",
    "position": "at position {}",
    "pooling": "with {} pooling",
    "model.id": "in {}",
    "seed": "with seed {}",
}


def figure(run: Support, metric: Metric, *, percent: bool = False) -> str:
    """With the digits that a report's tables give it."""
    lines = numbers.lines_by_metric(run.results)[metric.metric]
    if percent:
        return numbers.percentage(value(metric), lines)
    text = numbers.number(metric.value, lines)
    # In a sentence, a bare 0 or 1 would read as a count.
    return f"{text}.0" if isinstance(metric.value, float) and text in ("0", "1") else text


def where(metric: Metric) -> str:
    """Such as "on the essays set with mean pooling"."""
    labels = {
        name: "last-token" if (name, v) == ("pooling", "last") else v for name, v in metric.labels.items()
    }
    return " ".join(form.format(labels[name]) for name, form in _PLACES.items() if name in labels)


def edit(run: Support, metric: Metric) -> str:
    """Such as "removing the tone direction at layer 12"."""
    step = str(metric.labels.get("step"))
    verb = "adding" if run.kinds.get(step) == "steer" else "removing"
    swept = [item for item in metric.labels.items() if item[0] in SWEPT]
    layer = metric.labels.get("layer", run.layer_of(step, swept))
    return f"{verb} {_direction(run, step)}" + (f" at layer {layer}" if layer is not None else "")


def _direction(run: Support, step: str) -> str:
    return f"the {run.direction_of(step) or ''} direction"


def _gap(run: Support, gap: Metric) -> str:
    labels = run.contrast(str(gap.labels.get("set")))
    between = f" between {labels[0]} and {labels[1]}" if len(labels) == 2 else ""
    doubt = ", with an interval that includes zero" if gap.interval and not excludes_zero(gap) else ""
    return f"the gap{between} {where(gap)} is {figure(run, gap)}{doubt}"


def _removed(run: Support, removed: Metric) -> str:
    if value(removed) <= 0:
        return f"{edit(run, removed)} does not shrink the gap {where(removed)}"
    flipped = run.beside(removed, "flipped")
    flips = int(value(flipped)) if flipped else 0
    also = f", and {flips} of its pairs changed sign" if flips else ""
    return f"{edit(run, removed)} cuts the gap {where(removed)} by {figure(run, removed, percent=True)}{also}"


def _kept(run: Support, kept: Metric) -> str:
    return (
        f"after {edit(run, kept)}, the gap {where(kept)} keeps {figure(run, kept, percent=True)} of its size"
    )


def _damage(run: Support, kl: Metric) -> str:
    return f"{edit(run, kl)} changes the next-token distribution {where(kl)} by a KL of {figure(run, kl)}"


def _against_random(run: Support, p: Metric) -> str:
    verb = "beats" if run.is_significant(p) else "is not shown to beat"
    return f"{edit(run, p)} {verb} random directions {where(p)} (p = {figure(run, p)})"


def _shift(run: Support, shift: Metric) -> str:
    if "amplitude" not in shift.labels:
        return _logged(run, shift)
    amplitude = f"{float(shift.labels['amplitude']):+g}"
    moved = f"shifts the reading {where(shift)} by {figure(run, shift)}"
    return f"at amplitude {amplitude}, {edit(run, shift)} {moved}"


def _recovered(run: Support, recovered: Metric) -> str:
    share, layer = figure(run, recovered, percent=True), recovered.labels.get("layer")
    return f"patching at layer {layer} recovers {share} of the gap {where(recovered)}"


def _probe(run: Support, f1: Metric) -> str:
    p = run.beside(f1, "shuffled_p")
    if p is not None and run.is_significant(p):
        return f"the labels can be read from the activations {where(f1)}, at a probe F1 of {figure(run, f1)}"
    doubt = ", and is not shown to beat shuffled labels" if p else ""
    return f"the probe {where(f1)} has an F1 of {figure(run, f1)}{doubt}"


def beats_embedder(run: Support, margin: Metric) -> bool:
    return run.stands(margin) and value(margin) > 0 and (margin.interval is None or excludes_zero(margin))


def against_embedder(run: Support, margin: Metric) -> str:
    """What is said of the probe, without its subject."""
    verb = "beats" if beats_embedder(run, margin) else "is not shown to beat"
    return f"{verb} the embedder (margin {figure(run, margin)})"


def _margin(run: Support, margin: Metric) -> str:
    return f"the probe {where(margin)} {against_embedder(run, margin)}"


def _tested(run: Support, f1: Metric) -> str:
    return f"the probe in {f1.labels.get('step')} has a test F1 of {figure(run, f1)} {where(f1)}"


def _reworded(run: Support, shift: Metric) -> str:
    direction = _direction(run, str(shift.labels.get("step")))
    size = figure(run, shift, percent=True)
    return (
        f"on average, rewording shifts a row's projection on {direction} by {size} of the gap {where(shift)}"
    )


def _logged(run: Support, metric: Metric) -> str:
    others = [
        f"for {name} {label}" for name, label in metric.labels.items() if name not in ("step", *_PLACES)
    ]
    place = where(metric) or f"in the step {metric.labels.get('step')}"
    return " ".join([metric.metric, *others, place, "is", figure(run, metric)])


_STATEMENTS: dict[str, Callable[[Support, Metric], str]] = {
    "gap": _gap,
    "removed_gap": _removed,
    "kept_gap": _kept,
    "kl": _damage,
    "random_p": _against_random,
    "shift": _shift,
    "recovered": _recovered,
    "probe_f1": _probe,
    "embedder_margin": _margin,
    "test_f1": _tested,
    "projection_shift": _reworded,
}


def statement(run: Support, metric: Metric) -> str:
    """A clause in lower case, with no full stop."""
    return " ".join(_STATEMENTS.get(metric.metric, _logged)(run, metric).split())


def write(run: Support, metric: Metric) -> str:
    """A finding's help."""
    return f'write "{statement(run, metric)}"'
