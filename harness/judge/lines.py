"""One criterion against its values."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import inf

from msgspec.structs import replace

from harness.judge.selection import Sweep, values_of
from harness.results import Case, Criterion, Judgment, Metric, Verdict
from harness.steps.reading import COVERAGE

WORST_FIRST: tuple[Verdict, ...] = ("fail", "void", "inconclusive", "pass")
UPPER, LOWER = ("at_most", "below"), ("at_least", "above")
NOISY = "the line is within the noise of half precision"


def bounds(criterion: Criterion, kinds: Sequence[str]) -> list[float]:
    return [bound for kind, bound in criterion.line.items() if kind in kinds]


def is_p_value(metric: str) -> bool:
    return f"_{metric}".casefold().endswith(("_p", "_p_value", "_pvalue", "_pval"))


def span_verdict(criterion: Criterion, low: float, high: float) -> Verdict:
    """Pass if every value from `low` to `high` meets the line, and fail if none does."""
    if criterion.meets(low) and criterion.meets(high):
        return "pass"
    ends = sorted({low, high, *(bound for bound in criterion.line.values() if low < bound < high)})
    middles = [one / 2 + other / 2 for one, other in pairwise(ends)]
    return "inconclusive" if any(map(criterion.meets, ends + middles)) else "fail"


def corrected(criterion: Criterion, values: int) -> Criterion:
    """Asking for `need` of several p-values gives chance more tries, so their line is scaled to match."""
    if criterion.need is None or not is_p_value(criterion.metric):
        return criterion
    share = min(Fraction(criterion.need, values), Fraction(1))
    line = {
        kind: float(Fraction(str(bound)) * share) if kind in UPPER else bound
        for kind, bound in criterion.line.items()
    }
    return replace(criterion, line=line)


def _scope(criterion: Criterion, metric: Metric) -> str | None:
    """A point says nothing of other rows. A p-value is a test already, and coverage claims nothing more."""
    if not metric.n or metric.metric.startswith(tuple(COVERAGE)):
        return None
    if criterion.judge == "interval" and (metric.interval or is_p_value(metric.metric)):
        return None
    return f"on these {metric.n} groups only" if metric.n > 1 else "on this one group only"


def _case(criterion: Criterion, metric: Metric) -> Case:
    if metric.value is None:
        return Case(metric.labels, "void", None, n=metric.n, reason=metric.reason or "the value is undefined")
    interval = metric.interval if criterion.judge == "interval" else None
    (low, high), noise = interval or (metric.value, metric.value), metric.noise or 0
    verdict, reason = span_verdict(criterion, low, high), _scope(criterion, metric)
    if verdict == "inconclusive":
        reason = "the interval reaches both sides of the line"
    elif noise and span_verdict(criterion, *_widened(criterion, low, high, noise)) != verdict:
        verdict, reason = "inconclusive", NOISY
    elif verdict == "pass" and metric.doubt:
        verdict, reason = "inconclusive", metric.doubt
    return Case(metric.labels, verdict, metric.value, metric.interval, metric.n, reason)


def _widened(criterion: Criterion, low: float, high: float, noise: float) -> tuple[float, float]:
    """Noise takes no share below zero, so `at_least: 0` still switches an automatic gate off."""
    floor = (
        0 if criterion.abs or (criterion.metric.startswith(tuple(COVERAGE)) and not criterion.minus) else -inf
    )
    return max(low - noise, floor), high + noise


def standing(criterion: Criterion, case: Case | Judgment) -> tuple[int, float]:
    """Orders values from the worst to the best."""
    value = case.value
    margins = [
        -inf if value is None else (bound - value if kind in UPPER else value - bound)
        for kind, bound in criterion.line.items()
    ]
    return WORST_FIRST.index(case.verdict), min(margins)


def judge_line(criterion: Criterion, metrics: Sequence[Metric], sweep: Sweep | None = None) -> Judgment:
    values = values_of(criterion, metrics, sweep or {})
    judged = corrected(criterion, len(values))
    skipped = [value.labels for value in values if value.value is None and criterion.skip_undefined]
    cases = [_case(judged, value) for value in values if value.value is not None or not skipped]
    need = criterion.need or len(cases)
    if not 0 < need <= len(cases):
        undefined = all(value.value is None for value in values)
        reason = values[0].reason if undefined else f"it needs {need} values, and has {len(cases)}"
        return Judgment("void", None, reason=reason, cases=cases, skipped=skipped)
    deciding = sorted(cases, key=lambda case: standing(judged, case))[-need]
    return Judgment(
        deciding.verdict,
        deciding.value,
        deciding.interval,
        deciding.n,
        deciding.labels,
        line=judged.line if judged.line != criterion.line else None,
        reason=deciding.reason,
        cases=cases if criterion.each else [],
        skipped=skipped,
    )


def passes(criterion: Criterion, metrics: Sequence[Metric]) -> bool:
    return judge_line(criterion, metrics).verdict == "pass"
