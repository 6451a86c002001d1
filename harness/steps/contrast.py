"""The statistics of one set, or of one pair: means, gaps and AUCs, as `stats.jackknife` estimates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.data.rows import RowSet
from harness.stats import jackknife
from harness.stats.draws import codes
from harness.stats.intervals import jackknife_interval
from harness.steps.readout import Observed
from harness.steps.sheet import Sheet

# A gap below this is rounding, and nothing is divided by it.
NO_GAP = 1e-9

Means = Iterator[tuple[str | None, np.ndarray]]


def first_or_not(row_set: RowSet) -> np.ndarray:
    assert row_set.contrast is not None
    return np.array([row.label == row_set.contrast[0] for row in row_set.rows])


def absent_gap(gap: np.ndarray) -> str | None:
    return "there is no unedited gap" if abs(gap[0]) < NO_GAP else None


def unsure_gap(gap: np.ndarray) -> str | None:
    """A ratio's own interval does not show this: it is narrow wherever each group's parts keep in step."""
    interval = jackknife_interval(gap)
    return (
        "the unedited gap's interval includes zero" if interval and interval[0] <= 0 <= interval[1] else None
    )


@dataclass(frozen=True)
class Contrast:
    """A set, whose units are its groups. A row with no reading leaves the set's values undefined."""

    observed: Observed
    labels: np.ndarray
    groups: np.ndarray
    sides: tuple[str, str] | None
    pairs: np.ndarray  # [pairs, 2] rows; empty if the set is unpaired

    @classmethod
    def of(cls, row_set: RowSet, observed: Observed) -> "Contrast":
        labels = np.array([row.label for row in row_set.rows], dtype=object)
        pairs = np.array(list(row_set.pairs.values()), dtype=np.intp).reshape(-1, 2)
        return cls(observed, labels, codes(row_set.groups), row_set.contrast, pairs)

    @property
    def n(self) -> int:
        return jackknife.count_of(self.groups)

    @property
    def _first(self) -> np.ndarray:
        assert self.sides is not None
        return self.labels == self.sides[0]

    def means(self, *variants: int) -> Means:
        """Each label's [variants, estimate], over the groups that hold it."""
        readings = self.observed.readings[list(variants)]
        for label in self.sides or sorted(set(self.labels), key=str):
            own = self.labels == label
            yield label, jackknife.mean(readings[:, own], codes(self.groups[own]))

    def kl(self, variant: int) -> np.ndarray:
        return np.maximum(jackknife.mean(self.observed.kl[variant], self.groups), 0)

    def gaps(self, *variants: int) -> np.ndarray:
        return jackknife.gap(self.observed.readings[list(variants)], self._first, self.groups)

    def pair_gaps(self, variants: np.ndarray) -> np.ndarray:
        """[..., pairs] of plain values. An unpaired set has one gap."""
        readings = self.observed.readings[variants]
        if len(self.pairs):
            return readings[..., self.pairs[:, 0]] - readings[..., self.pairs[:, 1]]
        return (readings[..., self._first].mean(-1) - readings[..., ~self._first].mean(-1))[..., None]

    def gap_sizes(self, *variants: int) -> np.ndarray:
        """Σ|gap| over pairs, so that opposite flips do not cancel; without pairs, |gap|."""
        if len(self.pairs) < 2:
            return abs(self.gaps(*variants))
        return jackknife.total(abs(self.pair_gaps(np.array(variants))), self.groups[self.pairs[:, 0]], self.n)

    def auc(self, variant: int) -> np.ndarray:
        samples = self.observed.samples[variant]
        first, groups = (np.repeat(of_rows, samples.shape[-1]) for of_rows in (self._first, self.groups))
        estimate = jackknife.auc(samples.ravel(), first, groups)
        return estimate if np.isfinite(self.observed.readings[variant]).all() else estimate * np.nan


class Pair(Contrast):
    """One group of two readings. It skips the jackknife, since a set may have thousands of these."""

    def means(self, *variants: int) -> Means:
        return zip(self.labels, _alone(self.observed.readings[list(variants)].T), strict=True)

    def kl(self, variant: int) -> np.ndarray:
        return _alone(np.maximum(self.observed.kl[variant].sum() / 2, 0))

    def gaps(self, *variants: int) -> np.ndarray:
        readings = self.observed.readings[list(variants)]
        return _alone(readings[:, 0] - readings[:, 1])

    def auc(self, variant: int) -> np.ndarray:
        return (1 + np.sign(self.gaps(variant)[0])) / 2


class SampledPair(Pair):
    """A pair whose units are its samples. One that could not be read is no unit."""

    @property
    def n(self) -> int:
        return self.observed.samples[0].size

    def _read(self, *variants: int) -> tuple[np.ndarray, np.ndarray]:
        """[variants, units], and which units are of the first label."""
        samples = self.observed.samples[list(variants)]
        read = np.isfinite(samples).any(axis=0)
        return samples[:, read], np.nonzero(read)[0] == 0

    def means(self, *variants: int) -> Means:
        samples, first = self._read(*variants)
        for label, own in zip(self.labels, (samples[:, first], samples[:, ~first]), strict=True):
            yield label, jackknife.mean(own, np.arange(own.shape[-1]), np.isfinite(own))

    def gaps(self, *variants: int) -> np.ndarray:
        samples, first = self._read(*variants)
        return jackknife.gap(samples, first, np.arange(len(first)), np.isfinite(samples))

    def auc(self, variant: int) -> np.ndarray:
        (samples,), first = self._read(variant)
        return jackknife.auc(samples, first, np.arange(len(first)))


def _alone(values: np.ndarray) -> np.ndarray:
    """Values as estimates from one group, which have no interval."""
    return values[..., None].repeat(2, axis=-1)


def set_and_pairs(row_set: RowSet, observed: Observed, sheet: Sheet) -> Iterator[tuple[Contrast, Sheet]]:
    whole, sheet = Contrast.of(row_set, observed), sheet.at(set=row_set.name)
    yield whole, sheet
    kind = SampledPair if observed.samples.shape[-1] > 1 else Pair
    one_group, one_pair = np.zeros(2, dtype=np.intp), np.array([[0, 1]])
    for name, rows in zip(row_set.pairs, whole.pairs, strict=True):
        yield kind(observed[rows], whole.labels[rows], one_group, whole.sides, one_pair), sheet.at(pair=name)
