"""What every probe and baseline of a step shares: the classes, the folds and the shuffles."""

from dataclasses import dataclass

import numpy as np

from harness.stats.draws import codes
from harness.stats.jackknife import count_of
from harness.steps.probing.folds import InnerSplit, assign_folds, inner_splits
from harness.steps.probing.shuffles import Shuffler


@dataclass(frozen=True)
class Design:
    labellings: np.ndarray  # [1 + shuffles, rows] classes; the first is the real one
    folds: np.ndarray  # each row's
    inner: list[InnerSplit]

    @classmethod
    def draw(
        cls, classes: np.ndarray, groups: np.ndarray, rng: np.random.Generator, *, folds: int, shuffles: int
    ) -> "Design":
        nameless = codes(classes)  # so that renaming a label changes no fold
        assigned = assign_folds(nameless, groups, folds, rng)
        inner = inner_splits(assigned, nameless, groups, rng)
        shuffled = Shuffler.of(classes, groups, assigned).draw(shuffles, rng)
        return cls(np.vstack([classes, shuffled]), assigned, inner)

    @property
    def actual(self) -> np.ndarray:
        return self.labellings[0]

    @property
    def classes(self) -> int:
        return count_of(self.actual)

    @property
    def training_folds(self) -> list[np.ndarray]:
        return [self.folds != fold for fold in range(self.folds.max() + 1)]
