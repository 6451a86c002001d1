"""What every kind of step is: its piece of the schema, its metrics, and two halves.

`collect` asks the engine for readings. `score` is pure: it turns stored readings into metrics, so `verify`
and the tests run it without a model.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, ClassVar, Literal

from msgspec.structs import replace

from harness.data.rows import Row, RowSet
from harness.errors import InputError, Problem
from harness.plan.definitions import Schema
from harness.plan.model import Entry
from harness.results import Criterion, Interval, Label, Labels, Metric
from harness.stats.intervals import UNBOUNDED
from harness.steps.lab import Lab

# JSON data. `collect` may put NumPy arrays in it; `score` gets them back as lists, with NaN as None.
Readings = dict[str, Any]
Passes = Callable[[Criterion, Sequence[Metric]], bool]

SHARE: Interval = (0.0, 1.0)
POSITIVE: Interval = (0.0, inf)
# Readings agree within 1e-4 across devices and batchings, and a ratio of them can be ten times as far off.
RATIO_ROUNDING = 1e-3

KINDS: dict[str, type["Step"]] = {}


def step_schema(description: str, properties: Schema, *required: str) -> Schema:
    """The plan's schema adds `kind`, `about` and `waive`."""
    return {"description": description, "properties": properties, "required": list(required)}


def layer_source(spec: Entry) -> str | None:
    """The step that this one takes its layer from."""
    layer = spec.get("layer", spec.get("layers"))
    return layer.get("same_as") if isinstance(layer, dict) else None


@dataclass(frozen=True)
class Measure:
    """The declaration of a metric."""

    about: str
    labels: tuple[str, ...] = ()  # besides `step`
    range: Interval = UNBOUNDED
    by_pair: bool = False  # also given for each `pair`
    needs: Literal["contrast", "pairs"] | None = None  # what a set must have for it to be given
    only: Mapping[str, Sequence[Label]] = field(default_factory=dict)  # where a label has fewer values

    @property
    def in_plain_text(self) -> str:
        return self.about.replace("`", "")

    def lacking_in(self, row_set: RowSet, *, by_pair: bool = False) -> str | None:
        """What the set would need for the metric to be given."""
        if (self.needs or by_pair) and row_set.contrast is None:
            return "`contrast`"
        return "pairs" if (self.needs == "pairs" or by_pair) and not row_set.pairs else None


NON_FINITE = {"non_finite": Measure("how many readings overflowed; given only if any did", (), POSITIVE)}


@dataclass(frozen=True)
class Scored:
    metrics: list[Metric]  # the label `step` is added by the caller
    notes: list[str] = field(default_factory=list)
    texts: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Step(ABC):
    kind: ClassVar[str]
    schema: ClassVar[Schema]
    measures: ClassVar[dict[str, Measure]]
    free_labels: ClassVar[bool] = False  # its labels are known only once it has run

    name: str
    plan: Entry
    sets: Mapping[str, RowSet]

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @property
    def spec(self) -> Entry:
        return self.plan["steps"][self.name]

    @property
    def set_names(self) -> list[str]:
        """The sets that it gives results on. A pilot has no holdout sets."""
        return [name for name in self.spec.get("sets", ()) if name in self.sets]

    @property
    def set_rows(self) -> list[Row]:
        """Every set's rows, one set after another."""
        return [row for name in self.set_names for row in self.sets[name].rows]

    def set_slices(self) -> Iterator[tuple[RowSet, slice]]:
        """Where each set lies in `set_rows`."""
        start = 0
        for row_set in map(self.sets.__getitem__, self.set_names):
            yield row_set, slice(start, start := start + len(row_set.rows))

    @property
    def builds_on(self) -> list[str]:
        """The set that its direction is built from, or scaled by."""
        return [self.plan["directions"][self.spec["direction"]]["set"]] if "direction" in self.spec else []

    @property
    def _only_set(self) -> list[str]:
        return [self.spec["set"]] if "set" in self.spec else []

    @property
    def uses(self) -> list[str]:
        """Every set whose rows it puts through the model or a script."""
        return [*self._only_set, *self.spec.get("sets", ()), *self.spec.get("test", ()), *self.builds_on]

    @property
    def can_run(self) -> bool:
        """False in a pilot, if it has only holdout sets to work on."""
        needed = [*self.builds_on, *self.chooses_on, *self._only_set]
        return all(name in self.sets for name in needed) and bool(self.set_names or not self.spec.get("sets"))

    def sets_behind(self, metric: str, labels: Labels) -> list[str]:
        """The sets whose rows a metric rests on, holdout sets too."""
        if self.free_labels:
            return list(self.spec.get("sets", ()))
        if labels.get("set", "each") != "each":
            return [str(labels["set"])]
        measure = self.given.get(metric, Measure(""))
        if "set" in measure.only:
            return list(map(str, measure.only["set"]))
        if "set" in self.spec and "set" not in measure.labels:
            return self._only_set
        return list(self.spec.get("sets") or self.spec.get("test", ()))

    @property
    def chooses_on(self) -> list[str]:
        """The sets that it looks at to choose a layer."""
        return []

    @property
    def layer_is_taken(self) -> bool:
        """Whether another step takes its layer with `same_as`."""
        return any(layer_source(spec) == self.name for spec in self.plan["steps"].values())

    def layer_refusal(self, reference: Entry) -> str | None:
        """Why a `same_as` cannot take its layer."""
        return f"a {self.kind} step has no layer to take"

    def layer_for(self, reference: Entry, earlier: Sequence[Metric]) -> int | None:
        """The layer that a `same_as` came to, from this step's metrics. None if it found none."""
        raise NotImplementedError

    def sibling(self, name: str) -> "Step":
        return KINDS[self.plan["steps"][name]["kind"]](name, self.plan, self.sets)

    @property
    def given(self) -> Mapping[str, Measure]:
        """The metrics that it gives as the plan sets it up."""
        return self.measures

    def label_values(self, lab: Lab) -> dict[str, Sequence[Label]]:
        """The values that its labels take, other than `pair` and `label`, which the sets give."""
        return {"set": self.set_names}

    def range_of(self, criterion: Criterion) -> Interval:
        """The values that the criterion's metric can take with these settings and rows."""
        return self.given[criterion.metric].range

    def settled_range(self, metric: str, labels: Labels, lab: Lab) -> Interval:
        """Where the one value with these labels is bound to lie, whatever the model does."""
        return self.given[metric].range

    def problems(self, lab: Lab) -> Iterator[Problem]:
        """What would stop it, found without the model. It may raise `InputError` too."""
        yield from ()

    def problem(self, lab: Lab, key: str, message: str, help: str) -> Problem:
        return Problem(lab.plan.place("steps", self.name, key), message, help)

    def labelled(self, metrics: Sequence[Metric]) -> list[Metric]:
        return [replace(metric, labels={"step": self.name, **metric.labels}) for metric in metrics]

    @abstractmethod
    def work(self, lab: Lab) -> str:
        """The work ahead, in words."""

    @abstractmethod
    def collect(self, lab: Lab, earlier: Sequence[Metric]) -> Readings: ...

    @abstractmethod
    def score(self, readings: Readings, passes: Passes) -> Scored: ...


def raised_by(attempt: Callable[[], object]) -> Sequence[Problem]:
    """Lets a step go on looking for problems after one that raises."""
    try:
        attempt()
    except InputError as error:
        return error.problems
    return ()


def sets_judged(criterion: Criterion, steps: Mapping[str, Step]) -> list[str]:
    sides = [steps[str(labels["step"])].sets_behind(metric, labels) for metric, labels in criterion.sides]
    return list(dict.fromkeys(name for names in sides for name in names))
