"""A direction at one layer, the scale of its set along it, and its random rivals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harness.data.rows import Row, RowSet
from harness.errors import InputError, Problem
from harness.plan.definitions import ref
from harness.plan.model import Entry
from harness.stats.draws import codes, generator, least_shuffled_p, shuffled
from harness.steps.base import Step, raised_by
from harness.steps.contrast import first_or_not
from harness.steps.lab import Lab
from harness.steps.layers import layer_problems
from harness.steps.vectors import read_vector

DIRECTION_KEY = ref("name", "The direction that it uses.")
NO_DIRECTION = "the rows of the direction's set do not differ at this layer"
# A difference this small beside the activations is float32 rounding.
_ROUNDING = 1e-5


def _floor(activations: np.ndarray) -> np.ndarray:
    """[layers, rows, width] → [layers]."""
    return _ROUNDING * np.linalg.norm(activations, axis=-1).mean(axis=-1)


def _unit(vectors: np.ndarray, floor: np.ndarray | float = 0.0) -> np.ndarray:
    """A vector no longer than `floor` points nowhere, and becomes zero. NaN stays NaN."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.divide(vectors, norms, out=np.zeros_like(vectors), where=~(norms <= floor))


def _contrasting(first: np.ndarray) -> np.ndarray:
    """[..., rows] of booleans → the weights that give the difference of the two sides' means."""
    return first / first.sum(axis=-1, keepdims=True) - ~first / (~first).sum(axis=-1, keepdims=True)


def _mixed(weights: np.ndarray, activations: np.ndarray) -> np.ndarray:
    """[count, rows] and [layers, rows, width] → [layers, count, width], of unit length."""
    return _unit(weights @ activations, _floor(activations)[:, None, None])


@dataclass(frozen=True)
class Direction:
    step: Step

    @property
    def name(self) -> str:
        return self.step.spec["direction"]

    @property
    def entry(self) -> Entry:
        return self.step.plan["directions"][self.name]

    @property
    def row_set(self) -> RowSet:
        return self.step.sets[self.entry["set"]]

    def pooled(self, lab: Lab, rows: Sequence[Row], layers: Sequence[int]) -> np.ndarray:
        """[layers, rows, width], framed and pooled as the direction is."""
        prompts = lab.prompts(self.entry.get("readout"), rows)
        pooled = lab.activations(prompts, layers, [self.entry["pooling"]])[0].astype(float)
        return np.where(np.isfinite(pooled), pooled, np.nan)  # arithmetic on infinities would warn

    def _own(self, lab: Lab, layers: Sequence[int]) -> np.ndarray:
        return self.pooled(lab, self.row_set.rows, [self.entry.get("layer", layer) for layer in layers])

    def vectors(self, lab: Lab, layers: Sequence[int]) -> np.ndarray:
        """[layers, width], of unit length, or zero where there is no direction."""
        if "file" in self.entry:
            return np.tile(self._from_file(lab), (len(layers), 1))
        return _mixed(_contrasting(first_or_not(self.row_set)[None]), self._own(lab, layers))[:, 0]

    def scales(self, lab: Lab, layers: Sequence[int], unit: str) -> np.ndarray:
        """[layers]: the norm that an amplitude of 1 adds, or zero where the rows give no scale."""
        if unit == "raw":
            return np.ones(len(layers))
        activations = self._own(lab, layers)
        projections = np.einsum("lrw,lw->lr", activations, self.vectors(lab, layers))
        if unit == "sd":
            scales = projections.std(axis=-1, ddof=1)
        else:
            scales = abs(projections @ _contrasting(first_or_not(self.row_set)))
        return np.where(scales <= _floor(activations) / 10, 0, scales)

    def random(self, lab: Lab, layers: Sequence[int], count: int, draw: str) -> np.ndarray:
        """[layers, count, width]. Draw i is the same shuffle, or the same mix of rows, at every layer."""
        rng = generator(self.step.plan["seed"], draw, [row.key for row in self.row_set.rows])
        if draw == "isotropic" or not count:
            return np.tile(_unit(rng.standard_normal((count, lab.shape.width))), (len(layers), 1, 1))
        if draw == "covariance":
            weights = rng.standard_normal((count, len(self.row_set.rows)))
            return _mixed(weights - weights.mean(axis=-1, keepdims=True), self._own(lab, layers))
        first = shuffled(first_or_not(self.row_set), codes(self.row_set.groups), count, rng)
        return _mixed(_contrasting(first), self._own(lab, layers))

    def least_p(self, count: int, draw: str, *, signed: bool) -> float:
        if draw != "shuffled":
            return 1 / (1 + count)
        ties = least_shuffled_p(first_or_not(self.row_set), codes(self.row_set.groups), signed=signed)
        return max(ties, 1 / (1 + count))

    def problems(self, lab: Lab, rows: Sequence[Row] = ()) -> Iterator[Problem]:
        """`rows` are any that it will be applied to, besides its own."""
        spec, keys = self.step.spec, ("directions", self.name)
        draw = spec["random"]["draw"] if spec.get("random", {}).get("count") else None
        if "layer" in self.entry:
            yield from layer_problems([self.entry["layer"]], lab, *keys, "layer")
        if "file" in self.entry:
            yield from raised_by(lambda: self._from_file(lab))
        contrasts = "file" not in self.entry or draw == "shuffled" or spec.get("unit") == "difference"
        if contrasts and not self.row_set.contrast:
            message = f"the set {self.row_set.name!r} has no two labels to take a difference of"
            yield Problem(lab.plan.place(*keys, "set"), message, "give the set a `contrast`")
        elif len(self.row_set.rows) < 2 and (draw == "covariance" or spec.get("unit") == "sd"):
            message = f"the set {self.row_set.name!r} has one row, so it has no spread"
            yield Problem(lab.plan.place(*keys, "set"), message, "give the direction a larger set")
        yield from raised_by(lambda: self._check_pooling(lab, (*self.row_set.rows, *rows)))

    def _check_pooling(self, lab: Lab, rows: Sequence[Row]) -> None:
        if flaw := lab.pooling_flaw(self.entry.get("readout"), rows, self.entry["pooling"]):
            raise InputError(Problem(lab.plan.place("directions", self.name, "pooling"), *flaw))

    def _from_file(self, lab: Lab) -> np.ndarray:
        try:
            return _unit(read_vector(lab.files[self.entry["file"]], lab.shape.width))
        except ValueError as error:
            help = f"save one vector of {lab.shape.width} numbers with safetensors"
            place = lab.plan.place("directions", self.name, "file")
            raise InputError(Problem(place, f"{self.entry['file']}: {error}", help)) from error
