"""Where a step writes down its metrics: each with its labels, and its interval or why it has no value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import isfinite

import numpy as np

from harness.results import Interval, Label, Labels, Metric
from harness.stats.intervals import jackknife_interval, wilson
from harness.steps.base import Measure

NO_READING = "a row has no reading"


@dataclass(frozen=True)
class Sheet:
    measures: Mapping[str, Measure]
    labels: Labels = field(default_factory=dict)
    undefined: str | None = None  # why nothing written here has a value
    metrics: list[Metric] = field(default_factory=list)  # shared with the sheets made from this one
    doubt: str | None = None  # why no line can pass on what is written here

    def at(self, **labels: Label | None) -> "Sheet":
        added = {name: value for name, value in labels.items() if value is not None}
        return Sheet(self.measures, self.labels | added, self.undefined, self.metrics, self.doubt)

    def unless(self, reason: str | None) -> "Sheet":
        return Sheet(self.measures, self.labels, self.undefined or reason, self.metrics, self.doubt)

    def doubting(self, reason: str | None) -> "Sheet":
        return Sheet(self.measures, self.labels, self.undefined, self.metrics, self.doubt or reason)

    def unless_unread(self, values: np.ndarray) -> "Sheet":
        """For counts and shares, in which a missing value would pass for a number."""
        return self.unless(None if np.isfinite(values).all() else NO_READING)

    def note_overflow(self, count: int) -> None:
        if count:
            self.point("non_finite", count)

    def point(
        self,
        name: str,
        value: float | None,
        n: int | None = None,
        interval: Interval | None = None,
        random: np.ndarray | None = None,
    ) -> None:
        if self.undefined or value is None or not isfinite(value):
            self.metrics.append(Metric(name, self.labels, None, n, reason=self.undefined or NO_READING))
            return
        others = None if random is None else [x if isfinite(x) else None for x in random.tolist()]
        number = int(value) if isinstance(value, int | np.integer) else float(value)
        self.metrics.append(Metric(name, self.labels, number, n, interval, random=others, doubt=self.doubt))

    def estimate(self, name: str, estimate: np.ndarray, random: np.ndarray | None = None) -> None:
        """Takes an estimate from `stats.jackknife`."""
        interval = jackknife_interval(estimate, self.measures[name].range)
        self.point(name, estimate[0], len(estimate) - 1, interval, random)

    def share(self, name: str, share: float, n: int) -> None:
        self.point(name, share, n, wilson(share, n) if isfinite(share) else None)
