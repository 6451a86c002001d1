"""Each pair's gap before and after an edit, with the flips standing out."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from matplotlib.figure import Figure

from harness.reporting.plots.canvas import (
    BLUE,
    GREY,
    INK,
    PAPER,
    VERMILION,
    WIDTH,
    Sketch,
    frame,
    legend,
    named,
    short,
    value,
    width_of,
)
from harness.reporting.scopes import Scope

MOST_NAMED = 30


class Pair(NamedTuple):
    before: float
    after: float
    name: str
    flipped: bool


def sketches(scope: Scope) -> Iterator[Sketch]:
    before, after = (
        {m.labels["pair"]: value(m) for m in scope.find(name, "pair")} for name in ("gap", "gap_after")
    )
    # A pair with no effect has no ratios, and its change of sign is no flip.
    no_effect = {
        m.labels.get("pair")
        for m in scope.metrics
        if m.metric in ("kept_gap", "removed_gap") and m.value is None
    }
    pairs = [
        Pair(gap, after[name], str(name), gap * after[name] < 0 and name not in no_effect)
        for name, gap in before.items()
        if name in after
    ]
    if pairs:
        caption = ["Gaps by pair, before and after the edit."]
        yield Sketch(named(scope, "pairs"), caption, partial(_paint, sorted(pairs)))


def _paint(pairs: Sequence[Pair], figure: Figure) -> None:
    figure.set_size_inches(WIDTH, max(1.5, 0.9 + 0.18 * len(pairs)) if len(pairs) <= MOST_NAMED else 3.6)
    names = [short(pair.name, 1.4) for pair in pairs] if len(pairs) <= MOST_NAMED else []
    left = 0.25 + max(map(width_of, names)) if names else 0.35
    axes = frame(figure, "gap", "" if names else "pairs, by their gap before", left=left)
    axes.set(yticks=[], ylim=(-0.7, len(pairs) - 0.3))
    axes.spines["left"].set_visible(False)
    axes.axvline(0, color=INK, linewidth=0.7)
    size = 4.5 if names else 2.5
    befores = [pair.before for pair in pairs]
    axes.plot(
        befores, range(len(pairs)), "o", color=GREY, mfc=PAPER, markersize=size, label="before", zorder=3
    )
    for flipped, colour, marker, label in (
        (False, BLUE, "o", "after"),
        (True, VERMILION, "X", "after, flipped"),
    ):
        if rows := [row for row, pair in enumerate(pairs) if pair.flipped == flipped]:
            afters = [pairs[row].after for row in rows]
            axes.hlines(
                rows, [befores[row] for row in rows], afters, colour, linewidth=1.6 if flipped else 0.8
            )
            axes.plot(
                afters, rows, marker, color=colour, markersize=size + 2.5 * flipped, label=label, zorder=4
            )
    beside = axes.get_yaxis_transform()
    for row, name in enumerate(names):
        colour = VERMILION if pairs[row].flipped else INK
        axes.text(-0.02, row, name, transform=beside, ha="right", va="center_baseline", color=colour)
    legend(axes)
