"""A gate or criterion as it is shown: its line, value, interval, verdict and what qualifies them."""

from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from harness.display import numbers
from harness.reporting import words
from harness.reporting.blocks import Line, Name, Span, joined, names
from harness.results import Criterion, Judgment, Labels, Results

MOST_SKIPPED = 8


@dataclass(frozen=True)
class Judged:
    name: str
    criterion: Criterion | None  # another tool's file may hold no plan
    judgment: Judgment

    @property
    def line(self) -> dict[str, float]:
        return self.judgment.line or (self.criterion.line if self.criterion else {})

    @property
    def decides(self) -> bool:
        return self.criterion is None or self.criterion.decides

    def bound_text(self, at: float) -> str:
        """A line that `need` scaled may have no end of digits."""
        if self.judgment.line is None:
            return numbers.bound(at)
        return numbers.number(at, (self.judgment.value or 0, *(self.judgment.interval or ())))

    @property
    def line_text(self) -> str:
        return words.line_words(self.line, self.bound_text)

    @property
    def value_text(self) -> str:
        return numbers.number(self.judgment.value, self.bounds)

    @property
    def interval_text(self) -> str:
        return numbers.interval(self.judgment.interval, self.bounds)

    @property
    def bounds(self) -> list[float]:
        """As judged, and as printed."""
        return [*self.line.values(), *(float(self.bound_text(at)) for at in self.line.values())]

    @property
    def measure(self) -> str:
        """The metric whose value is shown. With `each`, that is the one that decides."""
        if self.criterion is None:
            return ""
        return words.measure(replace(self.criterion, labels=self.criterion.labels | self.judgment.labels))

    @property
    def remarks(self) -> list[Line]:
        judgment, remarks = self.judgment, list[Line]()
        if self.criterion and self.criterion.each:
            extent = f"at least {self.criterion.need} values of " if self.criterion.need else "each "
            remarks.append([f"judged for {extent}", *names(self.criterion.each)])
        if len(judgment.cases) > 1:
            tally = Counter(case.verdict for case in judgment.cases)
            remarks.append([f"the line is met in {tally['pass']} of {len(judgment.cases)} cases"])
        if judgment.line and self.criterion:
            remarks.append(["the plan's line is scaled by the share of cases needed"])
        if judgment.skipped:
            skipped = joined(
                ([Name(words.labelled(labels))] for labels in judgment.skipped[:MOST_SKIPPED]), "; "
            )
            others = " and others" * (len(judgment.skipped) > MOST_SKIPPED)
            remarks.append(["skipped as undefined: ", *skipped, others])
        if judgment.interval and self.criterion and self.criterion.judge == "value":
            remarks.append(["judged on the value alone"])
        if judgment.reason:
            remarks.append([judgment.reason])
        if judgment.late and "were shown" not in (judgment.reason or ""):
            remarks.append(["written or changed after the results of its rows were shown"])
        if not self.decides:
            remarks.append(["outside the run's verdict"])
        return remarks


def gates(results: Results) -> list[Judged]:
    return [_judged(results, name, judgment) for name, judgment in results.gates.items()]


def criteria(results: Results) -> list[Judged]:
    return [_judged(results, name, judgment) for name, judgment in results.criteria.items()]


def voiding_gates(results: Results) -> list[str]:
    """The gates that voided the criteria. Others may be void as their step, or their holdout, never ran."""
    if results.verdict != "void" and any(each.verdict != "void" for each in results.criteria.values()):
        return []
    shut = [name for name, gate in results.gates.items() if gate.verdict != "pass"]
    measured = [name for name in shut if results.gates[name].value is not None]
    return measured or (shut if results.verdict == "void" else [])


def why(results: Results) -> list[Span]:
    """The sentence that accounts for the run's verdict."""
    if results.rerun and results.verdict != results.rerun.own_verdict:
        return ["A rerun cannot improve on the verdict of the first run."]
    if stopped := voiding_gates(results):
        noun = "gate " if len(stopped) == 1 else "gates "
        return [f"The {noun}", *names(stopped), " did not pass, so the criteria were not tested."]
    deciding = [each for each in criteria(results) if each.decides]
    endings = {
        "fail": ("failed",) * 2,
        "inconclusive": ("is inconclusive", "are inconclusive"),
        "void": ("is void", "are void"),
    }
    clauses = [
        [*names(found), " ", ending[len(found) > 1]]
        for verdict, ending in endings.items()
        if (found := [each.name for each in deciding if each.judgment.verdict == verdict])
    ]
    if clauses:
        return ["Of the deciding criteria, ", *joined(clauses, "; "), "."]
    return ["Every deciding criterion met its line." if deciding else "No criterion was judged."]


def _judged(results: Results, name: str, judgment: Judgment) -> Judged:
    criterion = results.criterion(name)
    if criterion and not judgment.labels and judgment.value is not None:
        judgment = _with_source(results, criterion, judgment)
    return Judged(name, criterion, judgment)


def _with_source(results: Results, criterion: Criterion, judgment: Judgment) -> Judgment:
    """Other tools store only the verdict and value; the labels and interval are then the metric's."""
    if criterion.abs or criterion.minus is not None:
        return judgment
    fixed: Labels = {name: value for name, value in criterion.labels.items() if value != "each"}
    sources = [m for m in results.select(criterion.metric, **fixed) if m.value == judgment.value]
    sources = [m for m in sources if ("pair" in m.labels) == ("pair" in criterion.labels)]
    if len(sources) != 1:
        return judgment
    return replace(judgment, labels=sources[0].labels, interval=judgment.interval or sources[0].interval)
