"""Under half precision: how far the noise in the readings can move each metric.

Readings of listed answers hold, under "noise", how far each stored number may be off. The step is scored
again with all of them moved that far, in several patterns. Rows share most of their tokens, and so much of
their rounding: such an error does not average away, which is why the patterns move whole labels and variants
together.

No such bound holds for written answers or for activations, where rounding can change a token or a prediction.
Those steps are collected a second time, in float32, and the two are compared.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from operator import sub
from typing import TypeGuard

import numpy as np
from msgspec.structs import replace

from harness.results import Metric, span
from harness.stats.draws import generator
from harness.steps.base import Passes, Readings, Scored, Step
from harness.steps.lab import Lab
from harness.steps.reading import ReadingStep

# The variants' numbers [variants, 1] and the rows' sides [rows] → the sign by which each reading moves
Pattern = Callable[[np.ndarray, np.ndarray], np.ndarray]

IN_FLOAT32 = "in_float32"  # the key of a step's second readings
UNDEFINED_WITHIN = "the noise of half precision can leave it undefined"


def _patterns(rng: np.random.Generator) -> Iterator[Pattern]:
    by_variant: list[Callable[[np.ndarray], np.ndarray]] = [
        np.ones_like,
        lambda variants: np.where(variants == 0, 1, -1),  # the unedited model against the edits
        lambda variants: np.where(variants == 0, -1, 1),
        lambda variants: (-1) ** variants,  # plus against minus, in steering
        lambda variants: rng.choice([-1, 1], variants.shape),  # the real direction against random ones
    ]
    for signs, power in product(by_variant, (0, 1)):
        yield _crossed(signs, power)
    yield lambda variants, sides: rng.choice([-1, 1], (len(variants), len(sides)))


def _crossed(signs: Callable[[np.ndarray], np.ndarray], power: int) -> Pattern:
    """At power 0 the two labels move together, and at 1 apart."""
    return lambda variants, sides: signs(variants) * sides**power


def _key(metric: Metric) -> tuple[object, ...]:
    return metric.metric, *metric.labels.values()


def _shaken(block: Readings, sides: np.ndarray, pattern: Pattern) -> Readings:
    moved = {
        key: block[key] + reach * pattern(np.arange(len(reach))[:, None], sides)
        for key, reach in block.get("noise", {}).items()
    }
    return block | moved


def _as_arrays(block: Readings, sides: np.ndarray) -> Readings:
    noise = {key: np.array(reach, dtype=float) for key, reach in block.get("noise", {}).items()}
    return block | {key: np.array(block[key], dtype=float) for key in noise} | {"noise": noise}


def _is_rounded(step: Step) -> bool:
    """What a script does with the model is its own affair."""
    return not step.free_labels and step.plan["model"]["dtype"] != "float32"


def _lists_answers(step: Step) -> TypeGuard[ReadingStep]:
    return isinstance(step, ReadingStep) and step.readout.kind != "sample"


def collect_with_noise(step: Step, lab: Lab, earlier: Sequence[Metric]) -> Readings:
    readings = step.collect(lab, earlier)
    if not _is_rounded(step) or _lists_answers(step):
        return readings
    with lab.in_float32():
        return readings | {IN_FLOAT32: step.collect(lab, earlier)}


def _other_readings(step: Step, readings: Readings) -> Iterator[Readings]:
    """What the step might have read, but for rounding."""
    if IN_FLOAT32 in readings:
        yield readings[IN_FLOAT32]
    elif _is_rounded(step) and _lists_answers(step):
        readings = step.with_blocks(readings, _as_arrays)
        for pattern in _patterns(generator(step.plan["seed"], "rounding")):
            yield step.with_blocks(readings, partial(_shaken, pattern=pattern))


def _reaching(metric: Metric, other: Metric | None) -> Metric:
    """The metric, with enough noise to take its value and its interval to the other's."""
    if metric.value is None:
        return metric
    own, noise = (metric.value, *span(metric, metric.value)), metric.noise or 0.0
    if other is None or other.value is None:  # then it is as uncertain as it is large
        return replace(metric, noise=float(max(noise, abs(metric.value))) or None, doubt=UNDEFINED_WITHIN)
    distances = map(abs, map(sub, own, (other.value, *span(other, other.value))))
    return replace(metric, noise=float(max(noise, *distances)) or None, doubt=metric.doubt or other.doubt)


def score_with_noise(step: Step, readings: Readings, passes: Passes) -> Scored:
    scored = step.score(readings, passes)
    metrics = scored.metrics
    for other_readings in _other_readings(step, readings):
        others = {_key(metric): metric for metric in step.score(other_readings, passes).metrics}
        metrics = [_reaching(metric, others.get(_key(metric))) for metric in metrics]
    return Scored(metrics, scored.notes, scored.texts)
