"""Probe F1 by layer for each pooling, against the baselines and the shuffles."""

from collections.abc import Iterator, Mapping
from functools import partial

from matplotlib.figure import Figure

from harness.reporting.plots.canvas import (
    GREY,
    INK,
    PALE,
    WIDTH,
    Sketch,
    bars,
    curve,
    frame,
    legend,
    named,
    short,
    value,
    whole_numbers,
)
from harness.reporting.scopes import Scope
from harness.results import Label, Metric

LEAST_SPAN = 0.2  # of F1
BASELINES = {"embedder_f1": ("embedder", INK, (0, (6, 2))), "words_f1": ("TF-IDF", GREY, (0, (1, 1.5)))}


def sketches(scope: Scope) -> Iterator[Sketch]:
    poolings = dict.fromkeys(m.labels["pooling"] for m in scope.find("layer_f1", "layer", "pooling"))
    if curves := {pooling: scope.along("layer_f1", "layer", pooling=pooling) for pooling in poolings}:
        caption = [
            "Macro F1 by layer, with the baselines." + bars(scope.find("layer_f1", "layer", "pooling"))
        ]
        yield Sketch(named(scope, "probe"), caption, partial(_paint, scope, curves))


def _paint(scope: Scope, curves: Mapping[Label, Mapping[float, Metric]], figure: Figure) -> None:
    figure.set_size_inches(WIDTH, 3.2)
    axes = frame(figure, "layer", "macro F1", top=0.2 + 0.18 * -(-(len(curves) + 3) // 3))
    axes.xaxis.set_major_locator(whole_numbers())
    for series, (pooling, points) in enumerate(curves.items()):
        curve(axes, points, f"pooling: {short(pooling, 0.5)}", series)
    for name, (label, colour, dashes) in BASELINES.items():
        for baseline in scope.find(name):
            axes.axhline(
                value(baseline), color=colour, linestyle=dashes, linewidth=1.2, label=label, zorder=1
            )
    shuffled = scope.find("shuffled_f1", "pooling")
    if peaks := [peak for m in shuffled for peak in m.random or [m.value] if peak is not None]:
        axes.axhspan(min(peaks), max(peaks), color=PALE, linewidth=2, label="shuffled labels", zorder=0)
    # A flat curve must look flat, and not as its rounding magnified.
    low, high = axes.get_ylim()
    margin = max(0.01, (LEAST_SPAN - (high - low)) / 2)
    axes.set_ylim(low - margin, high + margin)
    legend(axes)
