"""Whether two results hold the same numbers: a rerun and the first run, or a run and its recomputation."""

from collections.abc import Iterator, Sequence
from math import isclose

from harness.results import Case, Judgment, Metric, Results

# Rounding can carry a row across a probe's boundary, which moves its score by a whole step.
BORDERLINE_ROWS, MOST_FOR_BORDERLINE_ROWS = 2, 0.01
_PROBE_SCORES = ("_f1", "probe_accuracy", "embedder_margin")


def _close(some: Sequence[float | None], others: Sequence[float | None], share: float, margin: float) -> bool:
    return len(some) == len(others) and all(
        a is b if a is None or b is None else isclose(a, b, rel_tol=share, abs_tol=margin)
        for a, b in zip(some, others, strict=True)
    )


def _same(one: Metric | None, other: Metric | None, tolerance: float, reread: bool) -> bool:
    if one is None or other is None or one.n != other.n:
        return False
    # Zero width is no interval, so rounding alone can give or take one.
    spans = [(m.value, *(m.interval or (m.value, m.value))) for m in (one, other)]
    margin = tolerance + (one.noise or 0) + (other.noise or 0)
    if reread and one.n and one.metric.endswith(_PROBE_SCORES):
        margin += min(BORDERLINE_ROWS / one.n, MOST_FOR_BORDERLINE_ROWS)
    return _close(spans[0], spans[1], tolerance, margin)


def _judged(results: Results) -> dict[str, Judgment]:
    return results.gates | results.criteria


def differences(before: Results, after: Results, tolerance: float, *, reread: bool = False) -> Iterator[str]:
    """The verdicts, then the metrics, that are not the same. With `reread`, the model was run again."""
    old, new = ({name: j.verdict for name, j in _judged(results).items()} for results in (before, after))
    yield from (name for name in old | new if old.get(name) != new.get(name))
    first, second = ({str(metric): metric for metric in results.metrics} for results in (before, after))
    yield from (
        name for name in first | second if not _same(first.get(name), second.get(name), tolerance, reread)
    )


def _numbers(results: Results) -> dict[str, list[float | None]]:
    numbers = {str(metric): [metric.noise, *(metric.random or ())] for metric in results.metrics}
    for name, judgment in _judged(results).items():
        parts: list[Judgment | Case] = [judgment, *judgment.cases]
        values = [(part.value, part.n, *(part.interval or ())) for part in parts]
        numbers[name] = [judgment.late, *(number for some in values for number in some)]
    return numbers | {"the number of metrics": [len(results.metrics)]}


def _facts(results: Results) -> dict[str, object]:
    """Sentences are left out, since a later release may word them better."""
    keys = ("seal", "mode", "verdict", "plan", "amendments", "earlier_attempts", "rerun")
    sets = {f"the set {name}": (s.rows, s.pairs, s.groups, s.seen) for name, s in results.sets.items()}
    return {key: getattr(results, key) for key in keys} | sets


def discrepancies(stored: Results, recomputed: Results, tolerance: float) -> Iterator[str]:
    """All that differs between results that were made from the same readings."""
    yield from differences(stored, recomputed, tolerance)
    some, others = _numbers(stored), _numbers(recomputed)
    yield from (n for n in some if n in others and not _close(some[n], others[n], tolerance, tolerance))
    old, new = _facts(stored), _facts(recomputed)
    yield from (name for name in old | new if old.get(name) != new.get(name))
