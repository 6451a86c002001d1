"""Layers as a plan gives them: numbers, or the layer of another step."""

from collections.abc import Iterable, Iterator, Sequence

from harness.errors import Problem
from harness.plan.model import Entry
from harness.results import Metric
from harness.steps.base import POSITIVE, Measure, Step, layer_source
from harness.steps.lab import Lab

CHOSEN_LAYER = {
    "chosen_layer": Measure("the layer that was chosen, or taken from another step", (), POSITIVE)
}


def listed_layers(layers: str | Sequence[int], lab: Lab) -> list[int]:
    return list(range(lab.shape.layers + 1)) if isinstance(layers, str) else sorted(set(layers))


def layer_problems(layers: Iterable[int], lab: Lab, *keys: str | int) -> Iterator[Problem]:
    for layer in layers:
        if not 0 <= layer <= lab.shape.layers:
            message = f"layer {layer} is out of range: the model has {lab.shape.layers} blocks"
            yield Problem(lab.plan.place(*keys), message, f"use a layer from 0 to {lab.shape.layers}")


def reference_problems(step: Step, key: str, lab: Lab) -> Iterator[Problem]:
    reference = step.spec[key]
    source = step.sibling(reference["same_as"])
    if "pooling" in reference and "pooling" not in source.spec:
        message = f"{source.name!r} is no probe, so it has no layer for each pooling"
        yield step.problem(lab, key, message, "remove `pooling`")
    if refusal := source.layer_refusal(reference):
        message = f"cannot take the layer of {source.name!r}: {refusal}"
        yield step.problem(lab, key, message, "give a number, or name a step that comes to one layer")


def taken_layer(step: Step, reference: Entry, earlier: Sequence[Metric]) -> list[int]:
    """The layer that a `same_as` came to; empty if its step found none."""
    source = step.sibling(reference["same_as"])
    if "layer" in source.spec and layer_source(source.spec):  # it only passes one on, and a pilot may skip it
        return taken_layer(source, source.spec["layer"], earlier)
    layer = source.layer_for(reference, [m for m in earlier if m.labels["step"] == source.name])
    return [] if layer is None else [layer]


def origin(step: Step) -> Step:
    """The step at the start of a chain of `same_as`."""
    source = layer_source(step.spec)
    return origin(step.sibling(source)) if source else step


def logged_layer(metrics: Sequence[Metric], name: str) -> int | None:
    return next((int(m.value) for m in metrics if m.metric == name and m.value is not None), None)


def chosen_layer(layer: int | None, reason: str) -> Metric:
    """`reason` says why there is none."""
    return Metric("chosen_layer", {}, layer, reason=reason if layer is None else None)
