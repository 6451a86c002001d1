"""A probe's metrics, from its stored predictions."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from harness.results import Interval
from harness.stats.draws import permutation_p
from harness.stats.intervals import LEAST_GROUPS, jackknife_interval, student_interval
from harness.stats.jackknife import count_of
from harness.steps.base import Readings
from harness.steps.probing.declaration import MARGIN
from harness.steps.probing.f1 import f1_estimate, fold_f1
from harness.steps.sheet import Sheet

DIGITS = 12  # two F1s that agree this far are a tie, whatever order they were summed in


def peak(curve: np.ndarray) -> np.ndarray:
    """Where each curve, along the first axis, is highest. Ties go to the earlier layer."""
    return curve.round(DIGITS).argmax(axis=0)


def margin_interval(differences: np.ndarray, estimate: np.ndarray) -> Interval | None:
    """Nadeau and Bengio's on the folds' `differences`, but no narrower than the jackknife's on `estimate`.

    A few folds can agree by luck, and then their spread alone lets noise pass.
    """
    if len(estimate) - 1 < LEAST_GROUPS:
        return None
    count = len(differences)
    error = sqrt((1 / count + 1 / (count - 1)) * differences.var(ddof=1))
    by_folds = student_interval(float(estimate[0]), error, count - 1, MARGIN)
    both = filter(None, (by_folds, jackknife_interval(estimate, MARGIN)))
    return max(both, key=lambda interval: interval[1] - interval[0], default=None)


@dataclass(frozen=True)
class Scorer:
    readings: Readings
    actual: np.ndarray
    groups: np.ndarray

    @cached_property
    def folds(self) -> np.ndarray:
        return np.array(self.readings["folds"])

    @property
    def classes(self) -> int:
        return count_of(self.actual)

    @property
    def n(self) -> int:
        return count_of(self.groups)

    def write_baseline(self, sheet: Sheet, name: str) -> None:
        if self.readings[name] is None:
            sheet.unless("the texts have no words of two or more letters").point(f"{name}_f1", None)
        else:
            sheet.estimate(f"{name}_f1", self._estimate(np.array(self.readings[name])))

    def write_pooling(self, sheet: Sheet, pooling: int) -> None:
        layers, predicted = self.readings["layers"], np.array(self.readings["predicted"][pooling])
        for layer, guesses in zip(layers, predicted, strict=True):
            sheet.at(layer=layer).estimate("layer_f1", self._estimate(guesses))
        curve = self._by_fold(predicted).mean(axis=-1)
        sheet.point("best_layer", layers[peak(curve)], self.n)

        chosen = peak(np.array(self.readings["inner_f1"][pooling]))
        nested = predicted[chosen[self.folds], np.arange(len(self.folds))]
        sheet.estimate("probe_f1", self._estimate(nested))
        accuracies = np.bincount(self.folds, nested == self.actual) / np.bincount(self.folds)
        sheet.share("probe_accuracy", float(accuracies.mean()), self.n)
        if "embedder" in self.readings:
            embedder = np.array(self.readings["embedder"])
            margin = (self._estimate(nested) - self._estimate(embedder)).round(DIGITS) + 0.0  # never −0
            interval = margin_interval(self._by_fold(nested) - self._by_fold(embedder), margin)
            sheet.point("embedder_margin", margin[0], self.n, interval)

        peaks = np.array(self.readings["shuffled_f1"][pooling]).max(axis=0)
        if len(peaks):
            sheet.point("shuffled_f1", peaks.mean(), self.n, random=peaks)
            sheet.point("shuffled_p", permutation_p(curve.max() - 10**-DIGITS, peaks), self.n)

    def _by_fold(self, predicted: np.ndarray) -> np.ndarray:
        return fold_f1(self.actual, predicted, self.folds, self.classes)

    def _estimate(self, predicted: np.ndarray) -> np.ndarray:
        return f1_estimate(self.actual, predicted, self.folds, self.groups, self.classes)
