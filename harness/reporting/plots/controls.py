"""The real direction among the random ones."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from harness.reporting.blocks import Line, Name
from harness.reporting.plots.canvas import (
    BLUE,
    GREY,
    PALE,
    WIDTH,
    Sketch,
    frame,
    legend,
    named,
    short,
    value,
    whole_numbers,
)
from harness.reporting.scopes import Scope

BINS = 40


def sketches(scope: Scope) -> Iterator[Sketch]:
    for metric in scope.metrics:
        draws = [draw for draw in metric.random or () if draw is not None]
        if (
            draws
            and metric.value is not None
            and not scope.own_labels(metric)
            and metric.metric != "shuffled_f1"
        ):
            caption: Line = [Name(metric.metric), " of the plan's direction, among the random directions."]
            yield Sketch(
                named(scope, metric.metric, "random"),
                caption,
                partial(_paint, metric.metric, value(metric), draws),
            )


def _paint(name: str, real: float, draws: Sequence[float], figure: Figure) -> None:
    figure.set_size_inches(WIDTH, 2.3)
    axes = frame(figure, short(name, 2.4), "count", left=0.56)
    low, high = min(0, real, *draws), max(0, real, *draws)
    counts, edges = np.histogram(draws, BINS, (low, high))
    axes.stairs(
        counts,
        edges,
        fill=True,
        facecolor=PALE,
        edgecolor=GREY,
        linewidth=0.6,
        label=f"random directions ({len(draws)})",
    )
    axes.plot(
        [real, real],
        [0, counts.max()],
        color=BLUE,
        marker="D",
        markersize=6,
        markevery=[1],
        label="real direction",
    )
    axes.set_ylim(0, counts.max() * 1.1)
    axes.yaxis.set_major_locator(whole_numbers())
    legend(axes)
