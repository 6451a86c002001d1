"""All that a write-up is checked against, as labelled numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from harness.errors import Problem
from harness.results import Interval, Labels, Results

LARGEST = 1e300  # past this, sums of values would overflow
# A "summary" is computed from a log; a "flag" is one record's true or false, which only counts in a summary.
Kind = Literal["logged", "summary", "flag"]


@dataclass(eq=False, slots=True)
class Fact:
    metric: str
    labels: Labels  # a name that starts with "#" is a place in a log, and is not shown
    value: float
    interval: Interval | None = None
    run: Results | None = field(default=None, repr=False)  # None for anyone's log
    n: int | None = None
    kind: Kind = "logged"
    formula: str = ""  # shown in place of its metric, where the run logged only what it follows from

    @property
    def name(self) -> str:
        path = [str(value) for name, value in self.labels.items() if name.startswith("#key")]
        place = [
            f"[{value}]" for name, value in self.labels.items() if name.startswith("#") and "key" not in name
        ]
        labels = ", ".join(
            f"{name}: {value}" for name, value in self.labels.items() if not name.startswith("#")
        )
        return (
            ".".join(filter(None, [*path, self.formula or self.metric]))
            + "".join(place)
            + (f"{{{labels}}}" if labels else "")
        )

    def __str__(self) -> str:
        interval = " [{}, {}]".format(*map(shown, self.interval)) if self.interval else ""
        return f"{self.name} = {shown(self.value)}{interval}"


def shown(value: float) -> str:
    return f"{value:.10g}" if abs(value) >= 1e4 else f"{value:.5g}"


@dataclass
class Evidence:
    runs: list[Results] = field(default_factory=list)
    pilots: list[Results] = field(default_factory=list)  # that lay in a folder beside their plan's judged run
    logged: list[Fact] = field(default_factory=list)  # from logs that are not runs
    files: int = 0  # that were read
    unread: list[Problem] = field(default_factory=list)  # one for each file that was not, or not in full

    def cite(self, fact: Fact) -> str:
        """The fact, with its run where a plan has several."""
        run = fact.run
        is_ambiguous = run is not None and sum(other.name == run.name for other in self.runs) > 1
        return f"{fact} in run {run.run}" if run and is_ambiguous else str(fact)

    @cached_property
    def facts(self) -> Sequence[Fact]:
        return [fact for run in self.runs for fact in measured(run)] + self.logged


def measured(run: Results) -> list[Fact]:
    return [
        Fact(m.metric, m.labels, m.value, m.interval, run, m.n)
        for m in run.metrics
        if m.value is not None and abs(m.value) < LARGEST
    ]
