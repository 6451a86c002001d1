"""The second half of a report: each step's settings, plots, tables, notes and texts."""

from collections.abc import Iterator
from itertools import islice

from harness.reporting import plan_view, plots, words
from harness.reporting.blocks import (
    Block,
    Bullets,
    Folded,
    Heading,
    Line,
    Name,
    Paragraph,
    Plots,
    Quoted,
    Verbatim,
    joined,
    names,
)
from harness.reporting.scopes import Scope, by_step, scopes
from harness.reporting.tables import tables
from harness.results import Metric, Results, StepSummary

MOST_PLOTS = 12  # of one step, so that a long sweep does not wait on its report
MOST_TEXTS = 50  # under one caption
METHODS = {
    "read": "The readout is taken from the unedited model.",
    "patch": "Activations are copied between the runs of a contrast.",
    "ablate": "A direction is projected out of the residual stream.",
    "steer": "A direction is added to the residual stream at each signed amplitude.",
    "probe": "A linear probe is fitted to the activations, by cross-validation.",
    "paraphrase": "Rows and their rewordings are projected on a direction.",
    "script": "The author's own code makes the measurement.",
}


def step_sections(results: Results) -> Iterator[Block]:
    ran = by_step(results)
    if ran:
        yield Heading(2, ["Results"])
    if ran and results.verdict == "void":
        yield Paragraph(["The run is void, so these values are given only to help find the cause."])
    for step, metrics in ran.items():
        yield from _section(results, step, metrics)
    if left := [step for step in plan_view.part(results, "steps") if step not in ran]:
        yield Heading(2, ["Steps that did not run"])
        yield Paragraph(["There are no results for ", *names(left), "."])


def _section(results: Results, step: str, metrics: list[Metric]) -> Iterator[Block]:
    summary = results.steps.get(step, StepSummary())
    if step:
        yield Heading(3, ["Step ", Name(step)])
    yield from _method(results, step, summary)
    plots_left = MOST_PLOTS
    for scope in scopes(results, metrics):
        yield from _scope_heading(results, scope)
        if drawn := [sketch.draw() for sketch in islice(plots.of_scope(scope), plots_left)]:
            plots_left -= len(drawn)
            yield Plots(drawn)
        yield from tables(results, step, scope)
    if summary.notes:
        yield Bullets([[f"Note: {note}"] for note in summary.notes])
    if summary.meanings:
        glossary = "\n\n".join(f"{name}: {meaning}" for name, meaning in summary.meanings.items())
        yield Folded("What these metrics mean", [Verbatim(glossary)])
    if summary.texts:
        shown = (block for caption, texts in summary.texts.items() for block in _texts(caption, texts))
        yield Folded("Texts from this step", list(shown))


def _method(results: Results, step: str, summary: StepSummary) -> Iterator[Block]:
    spec = plan_view.part(results, "steps", step)
    about = plan_view.text(results, "steps", step, "about")
    method = METHODS.get(plan_view.text(results, "steps", step, "kind"))
    if opening := joined([[span] for span in (method, about and Quoted(about)) if span], " "):
        yield Paragraph(opening)
    settings = [
        [Name(f"{key}: {words.setting(value)}")]
        for key, value in spec.items()
        if key not in ("about", "waive", "sets") and value is not None
    ]
    if settings:
        yield Paragraph(["Settings: ", *joined(settings), "."], "small")
    for key in ("readout", "direction"):
        name = plan_view.text(results, "steps", step, key)
        if described := plan_view.text(results, f"{key}s", name, "about"):
            yield Paragraph([f"The {key} ", Name(name), ": ", Quoted(described)], "small")
    if summary.reused_from:
        yield Paragraph(["Its readings come from the run ", Name(summary.reused_from), "."], "small")


def _scope_heading(results: Results, scope: Scope) -> Iterator[Block]:
    labels: list[Line] = [
        [f"{key} ", Name(words.label_value(value))] for key, value in scope.labels.items() if key != "step"
    ]
    if labels:
        yield Heading(4, ["For ", *joined(labels)])
    if "set" in scope.labels and (about := plan_view.text(results, "sets", scope.labels["set"], "about")):
        yield Paragraph([Quoted(about)], "small")


def _texts(caption: str, texts: list[str]) -> Iterator[Block]:
    shown = texts[:MOST_TEXTS]
    if all(text.isalnum() for text in shown):
        yield Paragraph([f"{caption}: ", *joined([Name(word)] for word in shown)], "small")
    else:
        yield Paragraph([f"{caption}:"], "small")
        yield from map(Verbatim, shown)
    if len(texts) > MOST_TEXTS:
        yield Paragraph([Name("results.json"), " holds the rest."], "small")
