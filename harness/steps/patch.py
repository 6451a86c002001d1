"""The `patch` step: copy one prompt's activation into its partner's run, both ways, layer by layer."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf

import numpy as np

from harness.engine import Copy
from harness.errors import Problem, counted, listed
from harness.plan.definitions import ref
from harness.plan.model import Entry
from harness.prompts.prompt import Prompt
from harness.results import Interval, Label, Labels, Metric
from harness.stats import jackknife
from harness.stats.draws import codes
from harness.steps.base import (
    NON_FINITE,
    POSITIVE,
    Measure,
    Passes,
    Readings,
    Scored,
    layer_source,
    step_schema,
)
from harness.steps.contrast import absent_gap, unsure_gap
from harness.steps.lab import Lab, has_position
from harness.steps.layers import (
    CHOSEN_LAYER,
    chosen_layer,
    layer_problems,
    listed_layers,
    logged_layer,
    reference_problems,
    taken_layer,
)
from harness.steps.partners import Partners, partners_in
from harness.steps.reading import COVERAGE, MEAN_AND_GAP, READING_KEYS, Change, ReadingStep
from harness.steps.readout import Observed
from harness.steps.settled import settled_patches
from harness.steps.sheet import Sheet

ENTERED = 0.5
SETTLED_LAYER = "at the layer that it took, the value is fixed by construction"

_KEYS = {
    **READING_KEYS,
    "layers": {
        "anyOf": [ref("layer_list"), ref("same_as")],
        "default": "all",
        "description": "The layers to patch: `all` (with layer 0), a list, or another step's.",
    },
    "tokens": {
        "anyOf": [{"enum": ["last", "each"]}, {"type": "integer"}],
        "default": "last",
        "description": "The token to patch: the last, each in turn, or a position.",
    },
}
_BY_CELL = ("set", "layer", "position")
_MEASURES = {
    **MEAN_AND_GAP,
    "answer_mass": COVERAGE["answer_mass"],
    "recovered": Measure("(patched − second) / (first − second), on means", _BY_CELL),
    "recovered_reverse": Measure("the same, with the second label copied into the first's run", _BY_CELL),
    "patched": Measure("the mean patched reading", _BY_CELL),
    "shift": Measure("patched − second", _BY_CELL),
    "entry_layer": Measure("the first layer at which `recovered` reaches 0.5", ("set", "position"), POSITIVE),
}


class Patch(ReadingStep):
    kind = "patch"
    schema = step_schema(
        "Copies the first label's activation into the second's run, and the other way.",
        _KEYS,
        "readout",
        "sets",
    )
    measures = _MEASURES | CHOSEN_LAYER | NON_FINITE

    @property
    def each(self) -> bool:
        return self.spec["tokens"] == "each"

    @property
    def given(self) -> Mapping[str, Measure]:
        return {
            name: replace(m, labels=tuple(label for label in m.labels if label != "position" or self.each))
            for name, m in super().given.items()
            if name != "chosen_layer" or layer_source(self.spec)
        }

    @property
    def chooses_on(self) -> list[str]:
        return list(self.spec["sets"]) if self.layer_is_taken else []

    def layer_refusal(self, reference: Entry) -> str | None:
        several = self.each or len(self.spec["sets"]) > 1
        return "it has an entry layer for each of several sets or positions" if several else None

    def layer_for(self, reference: Entry, earlier: Sequence[Metric]) -> int | None:
        return logged_layer(earlier, "entry_layer")

    def _own_layers(self, lab: Lab) -> list[int]:
        return [] if layer_source(self.spec) else listed_layers(self.spec["layers"], lab)

    def label_values(self, lab: Lab) -> dict[str, Sequence[Label]]:
        values = super().label_values(lab) | {"position": range(max(len(p.ids) for p in self.prompts(lab)))}
        return values | {"layer": self._own_layers(lab)} if self._own_layers(lab) else values

    def _partners(self, lab: Lab, name: str) -> Iterator[tuple[Partners, Prompt, Prompt]]:
        prompts = lab.prompts(self.spec["readout"], self.sets[name].rows)
        for partners in partners_in(self.sets[name], self.plan["seed"]):
            yield partners, prompts[partners.first], prompts[partners.second]

    def _positions(self, prompt: Prompt) -> tuple[int, ...]:
        tokens = self.spec["tokens"]
        return tuple(range(len(prompt.ids))) if self.each else (-1 if tokens == "last" else tokens,)

    def _settled(self, lab: Lab, name: str, layers: Sequence[int]) -> dict[int, dict[int, int]]:
        """Position → layer → `recovered`, where no model could give another."""
        key = (name, *layers)
        if key not in self._known:
            couples = defaultdict(list)
            for _, first, second in self._partners(lab, name):
                for position in self._positions(first):
                    couples[position].append((first, second))
            last = lab.shape.layers
            self._known[key] = {at: settled_patches(own, at, layers, last) for at, own in couples.items()}
        return self._known[key]

    @cached_property
    def _known(self) -> dict[object, dict[int, dict[int, int]]]:
        """A criterion may ask `_settled` about every layer and position."""
        return {}

    def settled_range(self, metric: str, labels: Labels, lab: Lab) -> Interval:
        layers, name = self._own_layers(lab), str(labels.get("set"))
        if not layers or metric not in ("recovered", "recovered_reverse", "shift", "entry_layer"):
            return super().settled_range(metric, labels, lab)
        by_position = self._settled(lab, name, layers)
        settled = by_position.get(int(labels.get("position", min(by_position))), {})
        if metric == "entry_layer":
            earliest = next((layer for layer in layers if settled.get(layer) != 0), 0)
            return earliest, next((layer for layer in layers if settled.get(layer) == 1), inf)
        value = settled.get(int(labels["layer"]))
        if value is None or (value and metric == "shift"):
            return super().settled_range(metric, labels, lab)
        return value, value

    def problems(self, lab: Lab) -> Iterator[Problem]:
        yield from layer_problems(self._own_layers(lab), lab, "steps", self.name, "layers")
        if layer_source(self.spec):
            yield from reference_problems(self, "layers", lab)
        if self.readout.kind == "sample":
            yield self.problem(lab, "readout", "a patch cannot read written answers", "use listed answers")
        yield from (unreadable := list(super().problems(lab)))
        for name in self.set_names:
            if self.sets[name].contrast is None:
                yield self.problem(lab, "sets", f"the set {name!r} has no two labels", "give it a `contrast`")
            elif not unreadable:
                yield from self._position_problems(lab, name)

    def _position_problems(self, lab: Lab, name: str) -> Iterator[Problem]:
        uneven, short = [], []
        for partners, first, second in self._partners(lab, name):
            place = self.sets[name].rows[partners.first].place
            if self.each and len(first.ids) != len(second.ids):
                uneven.append(f"{place} ({len(first.ids)} and {len(second.ids)})")
            elif not all(has_position(prompt, self._positions(first)[0]) for prompt in (first, second)):
                short.append(place)
        if uneven:
            message = f"positions do not line up, since partners differ in tokens: {listed(uneven)}"
            yield self.problem(lab, "tokens", message, "make them equally long, or use `last` or a position")
        if short:
            message = f"position {self.spec['tokens']} is outside the prompts of {listed(short)}"
            yield self.problem(lab, "tokens", message, "`harness check --prompts` shows the positions")

    def variants_ahead(self, lab: Lab) -> int:
        return max(len(self._own_layers(lab)), 1) * max(len(self._positions(p)) for p in self.prompts(lab))

    def work(self, lab: Lab) -> str:
        firsts = [first for name in self.set_names for _, first, _ in self._partners(lab, name)]
        patches = 2 * max(len(self._own_layers(lab)), 1) * sum(len(self._positions(p)) for p in firsts)
        return f"makes {patches:,} patches in {counted(len(firsts), 'pair')}"

    def collect(self, lab: Lab, earlier: Sequence[Metric]) -> Readings:
        layers = self._own_layers(lab) or taken_layer(self, self.spec["layers"], earlier)
        settled = {
            name: {str(at): list(own) for at, own in self._settled(lab, name, layers).items() if own}
            for name in self.set_names
        }
        blocks = [list(self._blocks(lab, name, layers)) for name in self.set_names]
        return {"layers": layers, "settled": settled, "sets": blocks}

    def _blocks(self, lab: Lab, name: str, layers: Sequence[int]) -> Iterator[Readings]:
        """Partners that have the same positions are read together: first, second, first, second…"""
        blocks = defaultdict(list)
        for partners, first, second in self._partners(lab, name):
            prompts = [replace(first, source=second.ids), replace(second, source=first.ids)]
            blocks[self._positions(first)].append((partners, prompts))
        for positions, block in blocks.items():
            variants = [(), *((Copy(layer, position),) for position in positions for layer in layers)]
            yield {
                "pairs": [(partners.first, partners.second) for partners, _ in block],
                "units": [partners.unit for partners, _ in block],
                "positions": positions,
                **self.readout.collect(lab, [prompt for _, both in block for prompt in both], variants, 1),
            }

    def with_blocks(self, readings: Readings, change: Change) -> Readings:
        sets = [[change(b, np.tile([1, -1], len(b["pairs"]))) for b in blocks] for blocks in readings["sets"]]
        return readings | {"sets": sets}

    def score(self, readings: Readings, passes: Passes) -> Scored:
        sheet, layers, notes, overflowed = Sheet(self.given), readings["layers"], [], 0
        if source := layer_source(self.spec):
            sheet.metrics.append(chosen_layer(min(layers, default=None), f"{source} found no layer"))
        for name, blocks in zip(self.set_names, readings["sets"], strict=True):
            observed = [self.readout.observed(block) for block in blocks]
            overflowed += sum(map(self.readout.non_finite, blocks))
            self._score_set(sheet.at(set=name), name, blocks, observed, readings)
            if spare := len(self.sets[name].rows) - 2 * sum(len(block["pairs"]) for block in blocks):
                notes.append(f"Rows of {name} that had no partner were left out: {spare}.")
        sheet.note_overflow(overflowed)
        return Scored(sheet.metrics, notes)

    def _score_set(
        self, sheet: Sheet, name: str, blocks: list[Readings], observed: list[Observed], readings: Readings
    ) -> None:
        layers, settled = readings["layers"], readings.get("settled", {}).get(name, {})

        def means(at: int, variants: list[int]) -> np.ndarray:
            """[side, variant, estimate], over the partners that are long enough to have this position."""
            long = [number for number, block in enumerate(blocks) if at < len(block["positions"])]
            values = np.hstack([observed[number].readings[variants] for number in long])
            units = codes([unit for number in long for unit in blocks[number]["units"]])
            return jackknife.mean(np.array([values[:, 0::2], values[:, 1::2]]), units)

        first, second = means(0, [0])[:, 0]
        for label, mean in zip(self.sets[name].contrast or (), (first, second), strict=True):
            sheet.at(label=label).estimate("mean", mean)
        sheet.estimate("gap", first - second)
        sheet.point("answer_mass", np.min([own.coverage.min() for own in observed]), len(first) - 1)
        for at, position in enumerate(max((block["positions"] for block in blocks), key=len)):
            variants = [0, *range(1 + at * len(layers), 1 + (at + 1) * len(layers))]
            own = sheet.at(position=position if self.each else None)
            self._write_layers(own, means(at, variants), layers, settled.get(str(position), ()))

    def _write_layers(
        self, sheet: Sheet, means: np.ndarray, layers: Sequence[int], settled: Collection[int]
    ) -> None:
        """`means` is [side, unedited then each layer, estimate]."""
        (first, *reversed_runs), (second, *patched_runs) = means
        gap, entered = first - second, []
        ratios, unsure = sheet.unless(absent_gap(gap)), unsure_gap(gap)
        # A settled value holds of any gap, and `check` lets no pass rest on it alone, if it knows the layer.
        if_settled = SETTLED_LAYER if layer_source(self.spec) else None
        for layer, patched, reverse in zip(layers, patched_runs, reversed_runs, strict=True):
            recovered = jackknife.ratio(patched - second, gap)
            own = ratios.at(layer=layer).doubting(if_settled if layer in settled else unsure)
            own.estimate("recovered", recovered)
            own.estimate("recovered_reverse", jackknife.ratio(first - reverse, gap))
            sheet.at(layer=layer).estimate("patched", patched)
            sheet.at(layer=layer).estimate("shift", patched - second)
            entered += [layer] if recovered[0] >= ENTERED else []
        missing = None if entered else "no layer recovers half of the gap"
        entry = ratios.unless_unread(gap[0]).unless(missing).doubting(unsure)
        entry.point("entry_layer", min(entered, default=None), len(gap) - 1)
