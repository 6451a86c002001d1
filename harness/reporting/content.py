"""What a report says, in order: the verdict, what it allows, its history, and then the results."""

from collections.abc import Iterator, Sequence

from harness.auditor import caveats, earned
from harness.display import numbers
from harness.reporting import history, judged, plan_view, plots, title, words
from harness.reporting.blocks import (
    Aside,
    Block,
    Bullets,
    Folded,
    Heading,
    Line,
    Mark,
    Name,
    Paragraph,
    Plots,
    Quotation,
    Quoted,
    Table,
    Verbatim,
    joined,
    mark,
)
from harness.reporting.scopes import by_step, scopes
from harness.reporting.step_sections import step_sections
from harness.results import Results


def report(results: Results) -> list[Block]:
    return [*opening(results), *body(results)]


def opening(results: Results) -> Iterator[Block]:
    yield title.heading(results)
    yield Paragraph(_source(results), "small")
    verdict = ["Verdict: ", mark(results.verdict), ". ", *judged.why(results), " ", history.mode(results)]
    yield Paragraph(verdict, "verdict")
    yield from (Paragraph(line, "notice") for line in history.reruns(results))
    yield from _pooling_notices(results)
    if hypothesis := plan_view.text(results, "hypothesis"):
        yield from (Paragraph(["The hypothesis under test:"]), Quotation(hypothesis))
    criteria = ("Criteria", "Criterion", judged.criteria(results))
    gates = ("Gates", "Gate", judged.gates(results))
    first, second = (gates, criteria) if judged.voiding_gates(results) else (criteria, gates)
    yield from _judged_section(*first, plotted=True)
    yield from _judged_section(*second, plotted=False)


def body(results: Results) -> Iterator[Block]:
    yield from history.history(results)
    for heading, sentences in (
        ("What you can say", earned.can_say(results)),
        ("What this does not show", caveats.does_not_show(results)),
    ):
        if sentences:
            yield from (Heading(2, [heading]), Bullets([[sentence] for sentence in sentences]))
    yield from step_sections(results)
    yield from _record(results)


def _source(results: Results) -> Line:
    swept = "model.id" in plan_view.part(results, "sweep")
    model = "" if swept else plan_view.text(results, "model", "id")
    parts = {"Plan ": results.name, "run ": results.run, "model ": model}
    return joined([word, Name(name)] for word, name in parts.items() if name)


def _pooling_notices(results: Results) -> Iterator[Block]:
    lines = numbers.lines_by_metric(results)["embedder_margin"]
    for metrics in by_step(results).values():
        for scope in scopes(results, metrics):
            margins = scope.find("embedder_margin", "pooling")
            if len({(margin.value or 0) > 0 for margin in margins}) > 1:
                values: list[Line] = [
                    [Name(words.selector(m.metric, m.labels)), f" is {numbers.number(m.value, lines)}"]
                    for m in margins
                ]
                lead = "The sign of the embedder margin depends on the pooling: "
                yield Paragraph([lead, *joined(values, "; "), "."], "notice")


def _judged_section(
    heading: str, noun: str, entries: Sequence[judged.Judged], *, plotted: bool
) -> Iterator[Block]:
    if entries:
        yield from (Heading(2, [heading]), _judgments(noun, entries))
    if plotted and (drawn := [sketch.draw() for sketch in plots.of_judged(heading.lower(), entries)]):
        yield Plots(drawn)


def _judgments(noun: str, entries: Sequence[judged.Judged]) -> Table:
    rows: list[list[Line]] = []
    for entry in entries:
        about = entry.criterion and entry.criterion.about
        rows.append(
            [
                [Name(entry.name)],
                [Mark(entry.judgment.verdict)],
                [entry.line_text],
                [entry.value_text],
                [Aside(entry.interval_text)],
                [Name(entry.measure)] if entry.measure else [],
                joined([[Quoted(about)], *entry.remarks] if about else entry.remarks, "; "),
            ]
        )
    head = [noun, "Verdict", "Line", "Value", "95% interval", "Metric", "Remarks"]
    return Table([[text] for text in head], rows, numeric=(3, 4), role="judged")


def _record(results: Results) -> Iterator[Block]:
    if results.seal or results.plan:
        yield Heading(2, ["Record"])
    if results.seal:
        yield Paragraph(["Seal: ", Name(results.seal)], "small")
    if results.plan:
        yield Folded("The plan as it ran", [Verbatim("\n".join(_plan_lines(results)))])


def _plan_lines(results: Results) -> Iterator[str]:
    """YAML, with one line for each named entry."""
    for key, value in results.plan.items():
        if isinstance(value, dict) and value:
            yield f"{key}:"
            yield from (f"  {name}: {words.setting(entry)}" for name, entry in value.items())
        else:
            yield f"{key}: {words.setting(value)}"
