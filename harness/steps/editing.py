"""What `ablate` and `steer` share: one direction and its random rivals, applied in one call of the engine."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from harness.data.rows import RowSet
from harness.engine import Edit
from harness.errors import Problem, counted
from harness.plan.definitions import ref
from harness.results import Criterion, Interval, Metric
from harness.steps.base import POSITIVE, SHARE, Measure, Readings, Scored
from harness.steps.choosing import LAYER_KEY, LayeredStep, unedited_only
from harness.steps.directions import DIRECTION_KEY, NO_DIRECTION, Direction
from harness.steps.lab import Lab
from harness.steps.layers import origin
from harness.steps.reading import BY_SET, READING_KEYS, ReadingStep
from harness.steps.readout import Observed
from harness.steps.sheet import Sheet

EDIT_KEYS = {
    **READING_KEYS,
    "direction": DIRECTION_KEY,
    "layer": LAYER_KEY,
    "tokens": {
        "enum": ["all", "last"],
        "default": "all",
        "description": "Where to edit: every token, or the prompt's last token and any after it.",
    },
    "random": ref("random", "The random directions that it must beat."),
}
EDIT_REQUIRED = ("readout", "direction", "sets", "layer")
KL = Measure("the mean KL(before ‖ after) of the next token", BY_SET, POSITIVE)
RANDOM_P = Measure("(1 + the random directions that do at least as well) / (1 + count)", BY_SET, SHARE)
_BEST_OF = "Each random direction was tried at layers {}, and counted at its best."
_SAME_DIRECTION = 1 - 1e-9


@dataclass(frozen=True)
class Trial:
    """Which variants are which, at one layer. Variant 0 is the unedited model."""

    real: np.ndarray  # [doses]
    random: np.ndarray  # [layers, count, doses]
    here: int  # this layer, in `random`
    ties: np.ndarray  # [count]: the draws that are the real direction again, or none at all
    scale: float  # the norm of an edit of amplitude 1

    def null(self, statistic: np.ndarray, real: float) -> np.ndarray:
        """[layers, count] → [count]. Each draw gets its best layer, as the real direction got its own."""
        best = statistic.max(axis=0)
        return np.where(self.ties, np.maximum(best, real), best)


class EditingStep(LayeredStep, ReadingStep):
    signed: ClassVar[bool]  # whether a direction and its opposite are different edits

    @property
    def direction(self) -> Direction:
        return Direction(self)

    @property
    def random_count(self) -> int:
        return self.spec["random"]["count"]

    @property
    @abstractmethod
    def doses(self) -> int:
        """How many edits one direction makes."""

    @abstractmethod
    def edits(self, layer: int, vector: np.ndarray) -> list[Edit]:
        """`vector` is float32, and as long as an amplitude of 1."""

    @abstractmethod
    def score_set(self, sheet: Sheet, row_set: RowSet, observed: Observed, trial: Trial) -> None: ...

    @property
    def favoured_layers(self) -> list[int]:
        """The candidates, if the effect of a direction from these rows chose the layer, here or earlier."""
        chooser = origin(self)
        if not (isinstance(chooser, LayeredStep) and chooser.choice and chooser.can_run):
            return []
        return chooser.own_layers if Direction(chooser).row_set.keys & self.direction.row_set.keys else []

    @property
    def given(self) -> Mapping[str, Measure]:
        absent = () if self.random_count else ("random_",)
        return {name: measure for name, measure in super().given.items() if not name.startswith(absent)}

    def range_of(self, criterion: Criterion) -> Interval:
        if criterion.metric == "random_p":
            return self.direction.least_p(**self.spec["random"], signed=self.signed), 1.0
        return super().range_of(criterion)

    def problems(self, lab: Lab) -> Iterator[Problem]:
        yield from super().problems(lab)
        yield from self.direction.problems(lab)

    def variants_ahead(self, lab: Lab) -> int:
        directions = max(len(self.own_layers), 1) + max(len(self.favoured_layers), 1) * self.random_count
        return directions * self.doses

    def work(self, lab: Lab) -> str:
        rows, edits = counted(len(self.prompts(lab)), "row"), counted(self.variants_ahead(lab), "edit")
        return f"reads {rows} under {edits} each"

    def collect(self, lab: Lab, earlier: Sequence[Metric]) -> Readings:
        """The variants are: unedited, the real direction at each of "layers", then the random ones."""
        if not (layers := self.layers(earlier)):
            return {"layers": []}
        tried = self.favoured_layers or layers
        real = self.direction.vectors(lab, tried)
        scales = self.direction.scales(lab, tried, self.spec.get("unit", "raw"))
        random = self.direction.random(lab, tried, **self.spec["random"])
        applied = [(at, real[at]) for at in map(tried.index, layers)]
        applied += [(at, vector) for at, vectors in enumerate(random) for vector in vectors]
        variants = [
            (edit,)
            for at, vector in applied
            for edit in self.edits(tried[at], (scales[at] * vector).astype(np.float32))
        ]
        cosines = np.einsum("lcw,lw->lc", random, real)
        return {
            "layers": layers,
            "random_layers": tried,
            "has_direction": real.any(axis=-1) & (scales != 0),
            "scales": scales,
            "ties": ((cosines if self.signed else abs(cosines)) > _SAME_DIRECTION) | ~random.any(axis=-1),
            **self.readout.collect(lab, self.prompts(lab), [(), *variants], 1 + len(layers) * self.doses),
        }

    def score_layers(self, readings: Readings) -> Iterator[Scored]:
        layers, tried = readings["layers"], readings["random_layers"]
        observed, scales = self.readout.observed(readings), np.array(readings["scales"], dtype=float)
        variants = np.arange(1, len(observed.readings)).reshape(-1, self.doses)
        random = variants[len(layers) :].reshape(len(tried), self.random_count, self.doses)
        best_of = _BEST_OF.format(", ".join(map(str, tried)))
        notes = [best_of] if self.random_count and len(tried) > 1 else []
        for real, here in zip(variants, map(tried.index, layers), strict=False):
            sheet = Sheet(self.given)
            trial = Trial(real, random, here, np.array(readings["ties"][here], dtype=bool), scales[here])
            for row_set, rows in self.by_set(observed):
                self.score_set(sheet, row_set, rows, trial)
            sheet.note_overflow(self.readout.non_finite(readings))
            metrics = (
                sheet.metrics
                if readings["has_direction"][here]
                else unedited_only(sheet.metrics, NO_DIRECTION)
            )
            captions = {0: "First answers, unedited", int(real[-1]): "First answers, edited"}
            yield Scored(metrics, notes, self.example_answers(readings, captions))
