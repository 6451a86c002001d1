"""What `check` and `run` print. All text goes through `Text`, so none of it is ever read as markup."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from harness.display import numbers
from harness.display.escaping import one_line, unbroken
from harness.errors import counted
from harness.reporting import blocks, history, judged, plan_view, words
from harness.reporting.headlines import headlines
from harness.reporting.scopes import by_step
from harness.results import Criterion, Metric, Results

STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow", "void": "bold magenta"}
MOST_ROWS = 24  # of one step's results


def pass_lines(plan_data: Mapping[str, Any]) -> RenderableType:
    parts: list[RenderableType] = []
    for section, title in (("gates", "Gates (the run is void unless all pass)"), ("criteria", "Criteria")):
        table = _grid("", "")
        for name, entry in plan_data.get(section, {}).items():
            table.add_row(
                Text(one_line(name), "cyan"), Text(one_line(words.pass_line(Criterion.parse(entry))))
            )
        if table.rows:
            parts += [Text(title), _indented(table)]
    return _Lines([Text("Pass lines", "bold"), *parts])


def verdicts(results: Results) -> RenderableType:
    gates, criteria = judged.gates(results), judged.criteria(results)
    parts: list[RenderableType] = [Text("Verdicts", "bold")]
    for title, entries in (("Gates", gates), ("Criteria", criteria)):
        if entries:
            parts += [
                Text(title),
                _indented(_judgments(entries, [*gates, *criteria], are_gates=entries is gates)),
            ]
    for index in range(len(results.amendments)):
        parts += [Text("Amendment"), *(_indented(_block(b)) for b in history.amendment(results, index))]
    seen = [
        [blocks.Name(name), ": ", *history.seen_because(summary.seen)]
        for name, summary in results.sets.items()
        if summary.seen
    ]
    for title, lines in (("Waivers", history.waivers(results)), ("Seen sets", seen)):
        if lines:
            parts += [Text(title), _indented(_block(blocks.Bullets(lines)))]
    verdict = _text([blocks.mark(results.verdict)])
    parts += [Text(), Text.assemble(("Verdict: ", "bold"), verdict, f" ({results.mode})")]
    closing: list[blocks.Line] = [judged.why(results), [history.mode(results)], *history.reruns(results)]
    if attempts := len(results.earlier_attempts):
        closing.append([f"{counted(attempts, 'earlier attempt')}: see `harness log`."])
    return _Lines([*parts, *(_indented(_text(line)) for line in closing)])


def findings(results: Results) -> RenderableType:
    lines = numbers.lines_by_metric(results)
    parts: list[RenderableType] = [Text("Results", "bold")]
    for step, metrics in by_step(results).items():
        kind = plan_view.text(results, "steps", step, "kind")
        leading = headlines(results, step, metrics) or metrics
        parts.append(Text(one_line(f"{step} ({kind})" if kind else step)))
        parts.append(_indented(_metrics(leading[:MOST_ROWS], lines)))
        notes = list(results.steps[step].notes) if step in results.steps else []
        if len(leading) > MOST_ROWS:
            notes.insert(0, "The report and its CSV file hold the rest.")
        parts += [_indented(Text(one_line(note), "dim")) for note in notes]
    return _Lines(parts)


@contextmanager
def progress_bars(console: Console) -> Iterator[Callable[[str], Callable[[float], None]]]:
    """Gives `start(task)`, which adds a bar and returns the function that sets its share done, 0 to 1."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    # Redirecting would send what others print on standard output to this console, which may be stderr.
    with Progress(*columns, console=console, refresh_per_second=4, redirect_stdout=False) as progress:

        def start(task: str) -> Callable[[float], None]:
            bar = progress.add_task(one_line(task), total=1)
            return lambda done: progress.update(bar, completed=done)

        yield start


@dataclass(frozen=True)
class _Lines:
    """A group without the spaces that tables pad their lines with, which would end up in a log."""

    parts: Sequence[RenderableType]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for segments in console.render_lines(Group(*self.parts), options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            yield line


def _judgments(
    entries: Sequence[judged.Judged], aligned_with: Sequence[judged.Judged], *, are_gates: bool
) -> Table:
    def width(cell: Callable[[judged.Judged], str], most: int) -> int:
        return min(most, max(len(cell(entry)) for entry in aligned_with))

    verdict = width(lambda entry: entry.judgment.verdict, 12)
    name = width(lambda entry: entry.name, 24)
    value = width(lambda entry: f"{entry.value_text} {entry.interval_text}".strip(), 24)
    table = _grid("", "")
    for entry in entries:
        measured = Text.assemble((entry.value_text, "bold"), f" {entry.interval_text}".rstrip())
        first = Text.assemble(
            (f"{one_line(entry.name):<{name}}  ", "cyan"),
            measured,
            " " * max(0, value - len(measured)),
            f"  {entry.line_text}",
        )
        remarks = [] if are_gates and entry.judgment.verdict == "pass" else entry.remarks
        below = [Text(one_line(entry.measure), "dim"), _text(blocks.joined(remarks, "; "))]
        mark = Text(f"{entry.judgment.verdict.upper():<{verdict}}", STYLES[entry.judgment.verdict])
        table.add_row(mark, Group(first, *(_indented(line) for line in below if line)))
    return table


def _metrics(metrics: Sequence[Metric], lines: Mapping[str, set[float]]) -> Table:
    table = _grid("", "", "", "")
    table.columns[2].justify = "right"
    for metric in metrics:
        labels = words.labelled({name: value for name, value in metric.labels.items() if name != "step"})
        table.add_row(
            Text(one_line(metric.metric), "cyan"),
            Text(one_line(labels)),
            Text(numbers.number(metric.value, lines[metric.metric]), "bold"),
            Text(numbers.interval(metric.interval, lines[metric.metric]), "dim"),
        )
    return table


def _block(block: blocks.Block) -> RenderableType:
    match block:
        case blocks.Paragraph(line):
            return _text(line)
        case blocks.Quotation(text):
            return _indented(Text(one_line(text), "italic"))
        case blocks.Bullets(items):
            return Group(*map(_text, items))
        case blocks.Table(head, rows, columns=columns):
            table = _grid(*(blocks.bare(head[index]) for index in columns))
            for row in rows:
                table.add_row(*(_text(row[index]) for index in columns))
            return table
    raise TypeError(f"the terminal does not show a {type(block).__name__}")


def _text(line: blocks.Line) -> Text:
    text = Text()
    for span in line:
        if isinstance(span, blocks.Mark):
            text.append(span.verdict.upper(), STYLES[span.verdict])
        elif isinstance(span, str):
            text.append(unbroken(span))
        else:
            text.append(one_line(span.text), "cyan" if isinstance(span, blocks.Name) else "")
    return text


def _grid(*head: str) -> Table:
    """Cells fold, since an ellipsis could hide a digit."""
    columns = (Column(title, overflow="fold") for title in head)
    return Table(*columns, box=None, show_header=any(head), header_style="dim", pad_edge=False)


def _indented(content: RenderableType) -> Padding:
    return Padding(content, (0, 0, 0, 2), expand=False)
