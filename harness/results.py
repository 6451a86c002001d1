"""The labelled number, and `results.json`: all that reports and the auditor know of a run.

Other tools may write the file, so every key that a reader can do without has a default.
"""

import operator
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from harness.errors import InputError, Problem
from harness.files import MEGABYTE, read_text

SIZE_LIMIT = 256 * MEGABYTE

Label = str | int | float | bool
Labels = dict[str, Label]
Interval = tuple[float, float]
Verdict = Literal["pass", "fail", "inconclusive", "void"]


class Metric(Struct, frozen=True, omit_defaults=True):
    metric: str
    labels: Labels
    value: float | int | None
    n: int | None = None  # independent groups
    interval: Interval | None = None
    reason: str | None = None  # why the value is undefined
    random: list[float | None] | None = None  # the same metric under each random direction or shuffle
    noise: float | None = None  # how far half-precision rounding can move the value
    doubt: str | None = None  # why no line can pass on it, although it has a value

    def __str__(self) -> str:
        return f"{self.metric}{{{', '.join(f'{name}: {value}' for name, value in self.labels.items())}}}"


def value(metric: Metric) -> float:
    """An undefined value is NaN, which is not drawn, and lies on neither side of any line."""
    return float("nan") if metric.value is None else metric.value


def span(metric: Metric, value: float) -> Interval:
    """Its interval or, with none, its `value` alone."""
    return metric.interval or (value, value)


COMPARISONS = {"at_least": operator.ge, "at_most": operator.le, "above": operator.gt, "below": operator.lt}
CRITERION_KEYS = {
    *COMPARISONS,
    *("between", "metric", "about", "need", "skip_undefined", "abs", "minus", "judge", "needs", "decides"),
}


class Criterion(Struct, frozen=True):
    """A gate or criterion of the plan. Every key that is not one of `CRITERION_KEYS` is a label."""

    metric: str
    labels: Labels  # with `step`; a value may be "each"
    line: dict[str, float]  # comparison → bound; `between` is `at_least` and `at_most`
    about: str | None = None
    need: int | None = None
    skip_undefined: bool = False
    abs: bool = False
    minus: dict[str, Label] | None = None
    judge: Literal["interval", "value"] = "interval"
    needs: tuple[str, ...] = ()
    decides: bool = True

    @classmethod
    def parse(cls, entry: Mapping[str, Any]) -> "Criterion":
        line = {key: entry[key] for key in COMPARISONS if key in entry}
        line |= dict(zip(("at_least", "at_most"), entry.get("between", ()), strict=False))
        labels = {key: value for key, value in entry.items() if key not in CRITERION_KEYS}
        return msgspec.convert({**entry, "labels": labels, "line": line}, cls)

    @property
    def each(self) -> list[str]:
        return [name for name, value in self.labels.items() if value == "each"]

    @property
    def sides(self) -> list[tuple[str, Labels]]:
        """The metric with its labels, then the one that `minus` takes from it."""
        other = {"metric": self.metric, **self.labels, **(self.minus or {})}
        return [(self.metric, self.labels), *([(str(other.pop("metric")), other)] if self.minus else [])]

    def meets(self, value: float) -> bool:
        return all(COMPARISONS[comparison](value, bound) for comparison, bound in self.line.items())


class Case(Struct, frozen=True, omit_defaults=True):
    """One value that a criterion judged, after `minus` and `abs`."""

    labels: Labels
    verdict: Verdict
    value: float | int | None
    interval: Interval | None = None
    n: int | None = None
    reason: str | None = None


class Judgment(Struct, frozen=True, omit_defaults=True):
    verdict: Verdict
    value: float | int | None  # with `each`, the one that decides
    interval: Interval | None = None
    n: int | None = None
    labels: Labels = {}  # of the deciding value
    line: dict[str, float] | None = None  # only where `need` scaled the plan's line
    reason: str | None = None  # why it is void or inconclusive, or "on these 3 groups only"
    cases: list[Case] = []  # with `each` or a sweep
    skipped: list[Labels] = []  # dropped by `skip_undefined`
    late: bool = False  # written or changed after its holdout rows' results were shown


class Seen(Struct, frozen=True):
    as_: Literal["direction", "choice", "earlier_run"] = msgspec.field(name="as")
    by: str = ""  # a step, or an earlier run as "plan/run"


class SetSummary(Struct, frozen=True):
    rows: int | None = None
    pairs: int | None = None
    groups: int | None = None
    labels: list[str] | dict[str, int] = []
    about: dict[str, str] | str = {}  # pair → its `about` column
    seen: list[Seen] = []


class Amendment(Struct, frozen=True):
    reason: str = ""
    changed: list[str] = []  # dotted paths into the plan
    after_results: bool = False
    verdicts_before: dict[str, Verdict] = {}
    values_before: dict[str, float | None] = {}
    changes: dict[str, tuple[Any, Any]] = {}  # path → before, after
    from_plan: str | None = None  # set if never declared: that plan had already judged these rows


class EarlierAttempt(Struct, frozen=True):
    """An attempt of this plan, or of another on the same rows and model."""

    name: str
    run: str
    mode: str
    finished: bool
    verdict: Verdict | None


class Rerun(Struct, frozen=True):
    """How a later run of a seal compares with the first, whose verdict it cannot improve."""

    of: str  # "plan/run"
    reproduced: bool
    first_verdict: Verdict
    own_verdict: Verdict
    differences: list[str] = []


class LaterRun(Struct, frozen=True):
    """A later run of the same seal, as the ledger has it."""

    run: str  # "plan/run"
    verdict: Verdict
    changed: dict[str, Verdict]  # its verdicts of the gates and criteria, where they are not the first run's


class StepSummary(Struct, frozen=True, omit_defaults=True):
    seconds: float | None = None
    notes: list[str] = []  # sentences for the author to read; they hold no result
    texts: dict[str, list[str]] = {}  # caption → users' or the model's own text, to show as it is
    meanings: dict[str, str] = {}  # metric → what it is, in words
    reused_from: str | None = None  # "plan/run"


class Results(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    name: str = "run"
    run: str = ""
    seal: str | None = None
    mode: Literal["confirmatory", "amended", "exploratory"] = "confirmatory"
    verdict: Verdict | None = None
    plan: dict[str, Any] = {}
    amendments: list[Amendment] = []
    earlier_attempts: list[EarlierAttempt] = []
    rerun: Rerun | None = None
    not_reproduced_by: list[LaterRun] = []  # never stored: a first run gets it from the ledger as it is read
    sets: dict[str, SetSummary] = {}
    gates: dict[str, Judgment] = {}
    criteria: dict[str, Judgment] = {}
    steps: dict[str, StepSummary] = {}  # those that ran
    metrics: list[Metric]

    def select(self, metric: str, **labels: Label) -> list[Metric]:
        """The metrics of that name that carry all these labels."""
        return [m for m in self.metrics if m.metric == metric and labels.items() <= m.labels.items()]

    def criterion(self, name: str) -> Criterion | None:
        """What the plan says of a gate or criterion, if it is there."""
        entry = self.plan.get("criteria", {}).get(name) or self.plan.get("gates", {}).get(name)
        return Criterion.parse(entry) if entry else None

    def to_json(self) -> bytes:
        stored = (key for key in Results.__struct_fields__ if key != "not_reproduced_by")
        return readable_json({key: getattr(self, key) for key in stored})


def readable_json(data: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(data), indent=1) + b"\n"


def read_results(path: Path) -> Results:
    try:
        results = msgspec.json.decode(read_text(path, SIZE_LIMIT), type=Results)
        for name in (*results.gates, *results.criteria):
            results.criterion(name)
        judged = results.gates | results.criteria
        for value in (*(m.value for m in results.metrics), *(j.value for j in judged.values())):
            float(value or 0)  # JSON allows whole numbers that no float can hold
    except (msgspec.DecodeError, RecursionError, AttributeError, TypeError, OverflowError) as error:
        message = f"this is not a results file of format 1: {error}"
        raise InputError(
            Problem(str(path), message, "restore it, or upgrade harness if it is newer")
        ) from error
    return results
