"""Some of a run's metrics, which remember each way that they were narrowed.

Clause after clause names the same steps and sets, so most narrow a large run without a pass over its values.
A selection never changes, so nothing that it remembers goes stale.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Generic, TypeVar

from harness.results import Label, Metric

M = TypeVar("M", bound=Metric)


class Selection(Generic[M]):
    def __init__(self, metrics: Iterable[M]) -> None:
        self._metrics = tuple(metrics)
        self._places: dict[str, dict[Label | None, list[int]]] = {}
        self._labels: dict[str, frozenset[Label | None]] = {}
        self._parts: dict[tuple[str, frozenset[Label | None]], Selection[M]] = {}

    def __iter__(self) -> Iterator[M]:
        return iter(self._metrics)

    def __len__(self) -> int:
        return len(self._metrics)

    def labels(self, dimension: str) -> frozenset[Label | None]:
        """Those along one dimension, or the names for "metric". None stands for a lack of that label."""
        if dimension not in self._labels:
            self._labels[dimension] = frozenset(self._places_along(dimension))
        return self._labels[dimension]

    def having(self, dimension: str, labels: Iterable[Label | None]) -> "Selection[M]":
        """The metrics with one of these labels, in their order."""
        kept = self.labels(dimension).intersection(labels)
        if kept == self.labels(dimension):
            return self
        if (dimension, kept) not in self._parts:
            places = sorted(chain.from_iterable(map(self._places_along(dimension).__getitem__, kept)))
            self._parts[dimension, kept] = Selection(map(self._metrics.__getitem__, places))
        return self._parts[dimension, kept]

    def in_sets(self, is_wanted: Callable[[str], bool]) -> "Selection[M]":
        """A metric with no set is asked about as "", as `set_of` has it."""
        wanted = (name for name in self.labels("set") if is_wanted("" if name is None else str(name)))
        return self.having("set", wanted)

    def whole_sets(self) -> "Selection[M]":
        """Without the values of single pairs, unless there are no others."""
        return self.having("pair", [None]) or self

    def _places_along(self, dimension: str) -> dict[Label | None, list[int]]:
        if dimension not in self._places:
            places = self._places[dimension] = defaultdict(list)
            for place, m in enumerate(self._metrics):
                places[m.metric if dimension == "metric" else m.labels.get(dimension)].append(place)
        return self._places[dimension]
