"""A scope's metrics as tables. Every header is a metric's or label's exact name, so an audit can link it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isclose

from harness.display import numbers
from harness.reporting import plan_view, words
from harness.reporting.blocks import (
    Aside,
    Block,
    Bullets,
    Folded,
    Line,
    Name,
    Paragraph,
    Table,
    names,
)
from harness.reporting.headlines import BY_SAMPLED_PAIR, headlines, tabled
from harness.reporting.scopes import Scope
from harness.results import Label, Metric, Results

QUALIFIERS = ("label", "pooling")  # few-valued labels, which join the metric's name instead of making rows
MOST_OPEN_ROWS = 12
MOST_ROWS = 130  # every layer of the deepest models; longer tables are left to the CSV file
MOST_COLUMNS = 4  # of metrics
MOST_REASONS = 5


def tables(results: Results, step: str, scope: Scope) -> Iterator[Block]:
    """The headline values and the short tables, and then the rest, folded."""
    layout = _Layout(scope, numbers.lines_by_metric(results), _is_yes_or_no(results, step))
    by_axes: defaultdict[tuple[str, ...], list[Metric]] = defaultdict(list)
    for metric in tabled(results, step, scope.metrics):
        axes = sorted(name for name in scope.own_labels(metric) if name not in QUALIFIERS)
        by_axes[tuple(axes)].append(metric)
    overall = by_axes.pop((), [])
    leading = {metric.metric for metric in headlines(results, step, overall) or overall}
    yield from layout.overall([metric for metric in overall if metric.metric in leading])
    folded = list(layout.overall([metric for metric in overall if metric.metric not in leading]))
    subjects = ["other metrics"] if folded else []
    for row_labels, metrics in by_axes.items():
        if len(_row_keys(row_labels, metrics)) > MOST_OPEN_ROWS or (
            "pair" in row_labels and not layout.yes_or_no
        ):
            folded += layout.series(row_labels, metrics)
            subjects.append(f"values by {' and '.join(row_labels)}")
        else:
            yield from layout.series(row_labels, metrics)
    if folded:
        yield Folded(f"More: {'; '.join(subjects)}", folded)


@dataclass(frozen=True)
class _Layout:
    scope: Scope
    lines: Mapping[str, set[float]]
    yes_or_no: bool

    def overall(self, metrics: Sequence[Metric]) -> Iterator[Block]:
        shown = metrics[:MOST_ROWS]
        rows: list[list[Line]] = [
            [[Name(_name(m))], [self._value(m)], [Aside(self._interval(m))], [Aside(_size(m))]] for m in shown
        ]
        if rows:
            yield Table([["Metric"], ["Value"], ["95% interval"], ["n"]], rows, (1, 2, 3), self._caption)
        yield from _reasons(shown)
        if len(shown) < len(metrics):
            yield Paragraph(["The CSV file holds the rest."], "small")

    def series(self, axes: tuple[str, ...], metrics: Sequence[Metric]) -> Iterator[Block]:
        keys = _row_keys(axes, metrics)
        if len(keys) > MOST_ROWS:
            yield Paragraph(["The values by ", *names(axes), " are in the CSV file."], "small")
            return
        columns: defaultdict[str, dict[tuple[Label, ...], Metric]] = defaultdict(dict)
        for metric in metrics:
            columns[_name(metric)][tuple(metric.labels[axis] for axis in axes)] = metric
        for titles in _column_groups(list(columns)):
            rows = [
                [*map(_label_cell, key), *(self._cell(columns[title].get(key)) for title in titles)]
                for key in keys
                if any(key in columns[title] for title in titles)
            ]
            head = [[Name(title)] for title in (*axes, *titles)]
            yield Table(head, rows, range(len(axes), len(head)), self._caption)
        yield from _reasons(metrics)

    @property
    def _caption(self) -> Line:
        return [Name(words.labelled(self.scope.labels))] if self.scope.labels else []

    def _value(self, metric: Metric) -> str:
        return self._count(metric) or numbers.number(metric.value, self.lines[metric.metric])

    def _interval(self, metric: Metric) -> str:
        return numbers.interval(metric.interval, self.lines[metric.metric])

    def _cell(self, metric: Metric | None) -> Line:
        if metric is None:
            return []
        if metric.interval is None or self._count(metric):
            return [self._value(metric)]
        return [self._value(metric), " ", Aside(self._interval(metric))]

    def _count(self, metric: Metric) -> str:
        """Within a pair the samples are the units, so the mean of yeses and noes is a count out of `n`."""
        is_share = self.yes_or_no and metric.metric in ("mean", "mean_after") and "pair" in metric.labels
        if not is_share or metric.value is None or not metric.n:
            return ""
        yeses = metric.value * metric.n
        return f"{round(yeses)} of {metric.n}" if isclose(yeses, round(yeses), abs_tol=1e-6) else ""


def _is_yes_or_no(results: Results, step: str) -> bool:
    sample = plan_view.sample(results, step)
    values = sample.get("values")
    return isinstance(values, dict) and all(
        v in (0, 1, None) for v in (*values.values(), sample.get("otherwise"))
    )


def _name(metric: Metric) -> str:
    return words.selector(metric.metric, {q: metric.labels[q] for q in QUALIFIERS if q in metric.labels})


def _size(metric: Metric) -> str:
    return str(metric.n) if metric.n and metric.value is not None else ""


def _row_keys(axes: tuple[str, ...], metrics: Sequence[Metric]) -> list[tuple[Label, ...]]:
    """Numbers in order; anything else as it was logged."""
    keys = list(dict.fromkeys(tuple(metric.labels[axis] for axis in axes) for metric in metrics))
    return keys if any(isinstance(value, str) for key in keys for value in key) else sorted(keys)


def _label_cell(value: Label) -> Line:
    return [Name(words.label_value(value))]


def _column_groups(titles: list[str]) -> Iterator[list[str]]:
    """Tables narrow enough to read, in which like stands beside like."""
    if len(titles) <= MOST_COLUMNS:
        yield titles
        return
    families: defaultdict[tuple[bool, bool], list[str]] = defaultdict(list)
    for title in titles:
        families[title.endswith("}"), title in BY_SAMPLED_PAIR].append(title)
    for family in families.values():
        yield from (family[start : start + MOST_COLUMNS] for start in range(0, len(family), MOST_COLUMNS))


def _reasons(metrics: Sequence[Metric]) -> Iterator[Block]:
    """Why values are undefined or in doubt, each reason once."""
    affected: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for metric in metrics:
        state, why = ("Undefined", metric.reason) if metric.value is None else ("Doubtful", metric.doubt)
        if why:
            affected[state, why][metric.metric] = None
    items: list[Line] = [
        [f"{state} ", *names(which), f": {why}."] for (state, why), which in affected.items()
    ]
    if len(items) > MOST_REASONS:
        items[MOST_REASONS:] = [["The CSV file gives the other reasons."]]
    if items:
        yield Bullets(items, "small")
