"""What a sceptic asks first: amendments, waivers, seen sets, earlier attempts and reruns."""

from collections.abc import Iterator
from typing import Any

from harness.display.numbers import number
from harness.display.phrases import SEEN_AS
from harness.reporting import judged, plan_view, words
from harness.reporting.blocks import (
    Block,
    Bullets,
    Heading,
    Line,
    Mark,
    Name,
    Paragraph,
    Quotation,
    Quoted,
    Span,
    Table,
    joined,
    mark,
    names,
)
from harness.results import Amendment, Results, Seen

MOST_ATTEMPTS = 20
MOST_NAMED = 3  # later runs, and the steps or runs by which a set was seen

MODES = {
    "confirmatory": "The plan was sealed before this run.",
    "amended": "The plan was amended after results were shown.",
    "exploratory": "This is an exploratory pilot, so it has no overall verdict.",
}


def mode(results: Results) -> str:
    if results.mode == "confirmatory" and not results.seal:
        return "The results name no seal."
    return MODES[results.mode]


def reruns(results: Results) -> Iterator[Line]:
    """How this run compares with the first of its seal, or later ones with it."""
    if first := results.rerun:
        outcome = "reproduced" if first.reproduced else "did not reproduce"
        yield [
            *(
                "This is a rerun of ",
                Name(first.of),
                f", and it {outcome} that run. The first run's verdict: ",
            ),
            *(Mark(first.first_verdict), ". This run's own: ", Mark(first.own_verdict), "."),
        ]
    for later in results.not_reproduced_by[:MOST_NAMED]:
        yield [
            "The later run ",
            Name(later.run),
            " did not reproduce this one. Its verdict: ",
            mark(later.verdict),
            ".",
        ]
    if len(results.not_reproduced_by) > MOST_NAMED:
        yield ["Further runs did not reproduce it either. ", Name("harness log"), " lists them."]


def waivers(results: Results) -> list[Line]:
    return [
        ["Step ", Name(step), " waives the check ", Name(check), ": ", Quoted(str(reason))]
        for step in plan_view.part(results, "steps")
        for check, reason in plan_view.part(results, "steps", step, "waive").items()
    ]


def seen_because(uses: list[Seen]) -> Line:
    """Rows are what is seen: a set that shares a few with the one that built a direction is marked too."""
    clauses = []
    for role, phrase in SEEN_AS.items():
        if users := list(dict.fromkeys(use.by for use in uses if use.as_ == role)):
            named = [by for by in users if by]
            others = ", among others" * (len(named) > MOST_NAMED)
            clauses.append([phrase, " in " * bool(named), *names(named[:MOST_NAMED]), others])
    return ["has rows that ", *joined(clauses, "; ")]


def amendment(results: Results, index: int) -> Iterator[Block]:
    made = results.amendments[index]
    when = "after results were shown" if made.after_results else "before any result was shown"
    opening: list[Span] = [f"The plan was amended {when}"]
    if made.from_plan:
        opening += [
            ", without being declared: the plan ",
            Name(made.from_plan),
            " had already judged these rows",
        ]
    yield Paragraph([*opening, ". The reason given:" if made.reason else "."])
    if made.reason:
        yield Quotation(made.reason)
    if made.changed:
        yield Bullets([_change(made, path) for path in made.changed])
    if made.verdicts_before:
        now = {each.name: each for each in (*judged.gates(results), *judged.criteria(results))}
        rows = [_before_and_now(made, name, now.get(name)) for name in made.verdicts_before]
        head = ["Criterion", "Verdict before", "Value before", "Verdict now", "Value now"]
        yield Table([[title] for title in head], rows, numeric=(2, 4))


def history(results: Results) -> Iterator[Block]:
    if results.amendments:
        yield Heading(2, ["Amendments"])
        for index in range(len(results.amendments)):
            yield from amendment(results, index)
    if waived := waivers(results):
        yield from (Heading(2, ["Waivers"]), Bullets(waived))
    if results.sets:
        yield from (Heading(2, ["Sets, and which were seen"]), _sets(results))
    if results.earlier_attempts:
        yield from _earlier_attempts(results)
    if results.rerun and results.rerun.differences:
        yield Heading(2, ["Differences from the first run"])
        yield Bullets([[Name(difference)] for difference in results.rerun.differences])


def _change(made: Amendment, path: str) -> Line:
    if path not in made.changes:
        return [Name(path), " changed"]
    before, after = map(_setting, made.changes[path])
    return [Name(path), " changed from ", before, " to ", after]


def _setting(value: Any) -> Span:
    return "nothing" if value is None else Name(words.setting(value))


def _before_and_now(made: Amendment, name: str, now: judged.Judged | None) -> list[Line]:
    lines = [*(now.line.values() if now else ()), *_earlier_lines(made, name)]
    before = number(made.values_before[name], lines) if name in made.values_before else ""
    after: list[Line] = [[Mark(now.judgment.verdict)], [now.value_text]] if now else [["dropped"], []]
    return [[Name(name)], [Mark(made.verdicts_before[name])], [before], *after]


def _earlier_lines(made: Amendment, name: str) -> Iterator[float]:
    """The numbers that the amendment replaced in this criterion, among which is its earlier line."""
    pending = [before for path, (before, _) in made.changes.items() if path.split(".")[1:2] == [name]]
    for value in pending:
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        elif isinstance(value, int | float):
            yield value


def _sets(results: Results) -> Table:
    rows: list[list[Line]] = []
    for name, summary in results.sets.items():
        about = plan_view.text(results, "sets", name, "about")
        seen: Line = ["seen: ", *seen_because(summary.seen)] if summary.seen else ["not seen"]
        declared = ""
        if plan_view.part(results, "sets", name).get("holdout"):
            declared = "; so it is no longer a holdout" if summary.seen else "; declared as holdout"
        sizes = [[str(size) if size else ""] for size in (summary.rows, summary.pairs)]
        rows.append([[Name(name)], *sizes, [*seen, declared], [Quoted(about)] if about else []])
    return Table([["Set"], ["Rows"], ["Pairs"], ["Use"], ["About"]], rows, numeric=(1, 2), role="cards")


def _earlier_attempts(results: Results) -> Iterator[Block]:
    yield Heading(2, ["Earlier attempts"])
    if len(results.earlier_attempts) >= MOST_ATTEMPTS:
        yield Paragraph(["These are the latest. ", Name("harness log"), " lists them all."])
    rows: list[list[Line]] = [
        [
            [Name(f"{attempt.name}/{attempt.run}")],
            [Name(attempt.mode)],
            [mark(attempt.verdict) if attempt.finished else "broke off"],
        ]
        for attempt in results.earlier_attempts[-MOST_ATTEMPTS:]
    ]
    yield Table([["Earlier run"], ["Mode"], ["Its verdict"]], rows)
