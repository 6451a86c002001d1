"""Steps that work at one layer, which they are given, take from another step, or choose among candidates."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import structs

from harness.errors import Problem, suggest
from harness.plan.definitions import ref
from harness.plan.model import Entry
from harness.results import Criterion, Interval, Labels, Metric
from harness.steps.base import NON_FINITE, Measure, Passes, Readings, Scored, Step, layer_source
from harness.steps.lab import Lab
from harness.steps.layers import (
    CHOSEN_LAYER,
    chosen_layer,
    layer_problems,
    logged_layer,
    reference_problems,
    taken_layer,
)
from harness.steps.reading import BY_SET, READ_MEASURES

LAYER_KEY = ref("layer", "The layer: a number, another step's, or a choice.")
CHOICE_MEASURES = {
    "candidate": Measure("the metric that a choice of layer looks at, at each candidate", ("set", "layer")),
    **CHOSEN_LAYER,
}
NO_CANDIDATE = "no candidate layer has a value and meets `subject_to`"


def unedited_only(metrics: Sequence[Metric], reason: str) -> list[Metric]:
    """Every metric that depends on the layer or the direction becomes undefined."""
    unedited = READ_MEASURES | NON_FINITE
    return [
        m if m.metric in unedited else Metric(m.metric, m.labels, None, m.n, reason=reason) for m in metrics
    ]


class LayeredStep(Step):
    """Its readings hold every candidate under "layers", so that choosing is pure too."""

    @property
    def choice(self) -> Entry:
        """Empty unless the step chooses its layer."""
        layer = self.spec["layer"]
        return layer if isinstance(layer, dict) and "from" in layer else {}

    @property
    def own_layers(self) -> list[int]:
        """Those that the step itself names."""
        layer = self.spec["layer"]
        return [layer] if isinstance(layer, int) else sorted(self.choice.get("from", ()))

    @cached_property
    def conditions(self) -> list[Criterion]:
        """The criteria that must hold at the chosen layer. Each job of a sweep chooses for itself."""
        named, swept = self.plan["gates"] | self.plan["criteria"], self.plan.get("sweep", {})
        entries = [
            named[item] if isinstance(item, str) else item for item in self.choice.get("subject_to", ())
        ]
        return [
            Criterion.parse({"step": self.name} | {key: entry[key] for key in entry if key not in swept})
            for entry in entries
        ]

    @property
    def chooses_on(self) -> list[str]:
        if not self.choice:
            return []
        sides = [labels for condition in self.conditions for _, labels in condition.sides]
        looked_at = {self.choice["set"], *(labels.get("set", "each") for labels in sides)}
        return [name for name in self.spec["sets"] if name in looked_at or "each" in looked_at]

    @property
    def given(self) -> Mapping[str, Measure]:
        given = {
            name: measure
            for name, measure in super().given.items()
            if name not in CHOICE_MEASURES | NON_FINITE
        }
        if self.choice:
            only = {"set": [self.choice["set"]], "layer": self.own_layers}
            given["candidate"] = replace(CHOICE_MEASURES["candidate"], only=only)
        return given if isinstance(self.spec["layer"], int) else given | CHOSEN_LAYER

    def layer_refusal(self, reference: Entry) -> str | None:
        return None

    def layer_for(self, reference: Entry, earlier: Sequence[Metric]) -> int | None:
        layer = self.spec["layer"]
        return layer if isinstance(layer, int) else logged_layer(earlier, "chosen_layer")

    def settled_range(self, metric: str, labels: Labels, lab: Lab) -> Interval:
        if metric == "chosen_layer":
            return min(self.own_layers, default=0), max(self.own_layers, default=lab.shape.layers)
        return super().settled_range(metric, labels, lab)

    def layers(self, earlier: Sequence[Metric]) -> list[int]:
        return self.own_layers or taken_layer(self, self.spec["layer"], earlier)

    def problems(self, lab: Lab) -> Iterator[Problem]:
        yield from layer_problems(self.own_layers, lab, "steps", self.name, "layer")
        if layer_source(self.spec):
            yield from reference_problems(self, "layer", lab)
        for message, help in self._choice_flaws() if self.choice else ():
            yield self.problem(lab, "layer", message, help)
        yield from super().problems(lab)

    @property
    def _merit(self) -> str:
        return self.choice.get("highest") or self.choice["lowest"]

    def _choice_flaws(self) -> Iterator[tuple[str, str]]:
        usable = {name: measure for name, measure in self.given.items() if measure.labels == BY_SET}
        metric, name = self._merit, self.choice["set"]
        if metric not in usable:
            fact = f"a layer is chosen by one number a set, and {metric!r} is not one of this step's"
            yield fact, suggest(metric, usable)
        elif name in self.sets and (lacking := usable[metric].lacking_in(self.sets[name])):
            yield f"the set {name!r} has no {lacking}, so it has no {metric}", "choose on a set that has"
        if name not in self.spec["sets"]:
            yield f"the choice is made on {name!r}, which this step does not read", "add it to `sets`"
        sides = [side for condition in self.conditions for side in condition.sides]
        if any(labels["step"] != self.name or judged in CHOICE_MEASURES for judged, labels in sides):
            fact = "`subject_to` names a metric that is not measured at each candidate layer"
            yield fact, f"use criteria on the results of {self.name!r}"

    @abstractmethod
    def score_layers(self, readings: Readings) -> Iterator[Scored]:
        """One for each of the readings' "layers"."""

    def score(self, readings: Readings, passes: Passes) -> Scored:
        if not readings["layers"]:
            return Scored([chosen_layer(None, f"{layer_source(self.spec)} found no layer")])
        tried = dict(zip(readings["layers"], self.score_layers(readings), strict=True))
        candidates, layer = self._choose(tried, passes) if self.choice else ([], min(tried))
        scored = tried[min(tried) if layer is None else layer]
        metrics = unedited_only(scored.metrics, NO_CANDIDATE) if layer is None else scored.metrics
        chosen = [chosen_layer(layer, NO_CANDIDATE)] if "chosen_layer" in self.given else []
        return replace(scored, metrics=[*metrics, *candidates, *chosen])

    def _choose(self, tried: Mapping[int, Scored], passes: Passes) -> tuple[list[Metric], int | None]:
        labels: Labels = {"set": self.choice["set"]}
        name, candidates, merits = self._merit, [], {}
        for layer, scored in tried.items():
            found = next(m for m in scored.metrics if m.metric == name and m.labels == labels)
            candidates.append(
                structs.replace(found, metric="candidate", labels=labels | {"layer": layer}, random=None)
            )
            holds = (passes(condition, self.labelled(scored.metrics)) for condition in self.conditions)
            if found.value is not None and all(holds):
                merits[layer] = found.value if "highest" in self.choice else -found.value
        return candidates, max(merits, key=merits.__getitem__, default=None)
