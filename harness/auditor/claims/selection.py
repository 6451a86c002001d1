"""Some of a run's metrics, which remember each way that they were narrowed.

Clause after clause names the same steps and sets, so most narrow a large run without a pass over its values.
A selection never changes, so nothing that it remembers goes stale.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from typing import Generic, TypeVar

from harness.results import Label, Metric

M = TypeVar("M", bound=Metric)


class Selection(Generic[M]):
    def __init__(self, metrics: Iterable[M]) -> None:
        self._metrics = tuple(metrics)
        self._columns: dict[str, list[Label | None]] = {}
        self._labels: dict[str, frozenset[Label | None]] = {}
        self._parts: dict[tuple[str, frozenset[Label | None]], Selection[M]] = {}

    def __iter__(self) -> Iterator[M]:
        return iter(self._metrics)

    def __len__(self) -> int:
        return len(self._metrics)

    def labels(self, dimension: str) -> frozenset[Label | None]:
        """Those along one dimension, or the names for "metric". None stands for a lack of that label."""
        if dimension not in self._labels:
            self._labels[dimension] = frozenset(self._column(dimension))
        return self._labels[dimension]

    def having(self, dimension: str, labels: Iterable[Label | None]) -> "Selection[M]":
        """The metrics with one of these labels, in their order."""
        kept = self.labels(dimension).intersection(labels)
        if kept == self.labels(dimension):
            return self
        if (dimension, kept) not in self._parts:
            is_kept = map(kept.__contains__, self._column(dimension))
            self._parts[dimension, kept] = Selection(compress(self._metrics, is_kept))
        return self._parts[dimension, kept]

    def in_sets(self, is_wanted: Callable[[str], bool]) -> "Selection[M]":
        """A metric with no set is asked about as "", as `set_of` has it."""
        wanted = (name for name in self.labels("set") if is_wanted("" if name is None else str(name)))
        return self.having("set", wanted)

    def whole_sets(self) -> "Selection[M]":
        """Without the values of single pairs, unless there are no others."""
        return self.having("pair", [None]) or self

    def _column(self, dimension: str) -> list[Label | None]:
        if dimension not in self._columns:
            self._columns[dimension] = [
                m.metric if dimension == "metric" else m.labels.get(dimension) for m in self._metrics
            ]
        return self._columns[dimension]
