"""Each judged value against its pass line, on a scale of its own."""

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.reporting.judged import Judged
from harness.reporting.plots.canvas import (
    BLUE,
    GREY,
    INK,
    PALE,
    PAPER,
    VERMILION,
    WIDTH,
    Sketch,
    bars,
    short,
    width_of,
)

ROWS_A_PLOT = 8
ROW_HEIGHT = 0.7  # inches
# colour, marker and its fill
LOOKS = {
    "pass": (BLUE, "o", BLUE),
    "fail": (VERMILION, "X", VERMILION),
    "inconclusive": (INK, "D", PAPER),
    "void": (GREY, "s", PAPER),
}
CAPTION = "Values against their lines, on separate scales. Shading is the range that a line asks for."


def sketches(name: str, entries: Sequence[Judged]) -> Iterator[Sketch]:
    shown = [entry for entry in entries if entry.line and entry.judgment.value is not None]
    parts = -(-len(shown) // ROWS_A_PLOT)
    for part in range(parts):
        rows = shown[part * len(shown) // parts : (part + 1) * len(shown) // parts]
        caption = (
            CAPTION
            + bars(row.judgment for row in rows)
            + " Ticks are cases." * any(row.judgment.cases for row in rows)
        )
        yield Sketch(f"{name}-{part + 1}" if part else name, [caption], partial(_paint, rows))


def _paint(entries: Sequence[Judged], figure: Figure) -> None:
    figure.set_size_inches(WIDTH, ROW_HEIGHT * len(entries))
    axes = figure.add_axes((0.01, 0, 0.98, 1), xlim=(0, 1), ylim=(len(entries), 0))
    axes.set_axis_off()
    axes.set_title("", y=1)
    for row, entry in enumerate(entries):
        _row(axes, row, entry)


def _row(axes: Axes, row: int, entry: Judged) -> None:
    judgment, middle = entry.judgment, row + 0.48
    value, ends = judgment.value or 0, judgment.interval or ()
    cases = [case.value for case in judgment.cases if case.value is not None]
    spread = [0, value, *ends, *cases, *entry.line.values()]
    low, width = min(spread), (max(spread) - min(spread)) or 1

    def place(number: float) -> float:
        return 0.08 + 0.84 * (number - low) / width

    floors = [place(at) for comparison, at in entry.line.items() if comparison in ("at_least", "above")]
    ceilings = [place(at) for comparison, at in entry.line.items() if comparison in ("at_most", "below")]
    start, stop = max(floors, default=0), min(ceilings, default=1)
    top, bottom = middle - 0.13, middle + 0.13
    colour, marker, fill = LOOKS[judgment.verdict]
    axes.fill([start, stop, stop, start], [top, top, bottom, bottom], color=PALE, alpha=0.7, linewidth=0)
    axes.plot([0, 1], [middle, middle], color=GREY, linewidth=0.5)
    for at in entry.line.values():
        axes.plot([place(at)] * 2, [top - 0.03, bottom + 0.03], color=INK, linewidth=1.2)
    marks = {place(at): entry.bound_text(at) for at in entry.line.values()}
    room = max(map(width_of, marks.values())) / WIDTH + 0.03  # between the middles of two labels
    if len(marks) == 2 and max(marks) - min(marks) < room:
        marks = {sum(marks) / 2: " to ".join(marks.values())}
    if all(abs(place(0) - at) > width_of(text) / WIDTH + 0.02 for at, text in marks.items()):
        marks[place(0)] = "0"
        axes.plot([place(0)] * 2, [middle, bottom], color=GREY, linewidth=0.5)
    for at, text in marks.items():
        half = width_of(text) / WIDTH / 2
        axes.text(min(max(at, half), 1 - half), bottom + 0.25, text, ha="center", color=GREY)
    if cases:
        axes.plot(
            [place(case) for case in cases], [middle] * len(cases), "|", color=INK, markersize=6, alpha=0.6
        )
    if ends:
        axes.plot(
            [place(end) for end in ends], [middle] * 2, color=colour, linewidth=2.4, solid_capstyle="butt"
        )
    axes.plot(place(value), middle, marker, color=colour, markerfacecolor=fill, markersize=7)
    outcome = f"{entry.value_text}  {judgment.verdict.upper()}"
    axes.text(0, row + 0.25, short(entry.name, WIDTH - width_of(outcome) - 0.25))
    axes.text(1, row + 0.25, outcome, ha="right", color=colour)
