"""Patching by layer, both ways, and the map of layers by token positions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from harness.reporting import words
from harness.reporting.blocks import Name
from harness.reporting.plots.canvas import (
    GREY,
    Sketch,
    bars,
    curve,
    frame,
    legend,
    named,
    value,
    whole_numbers,
)
from harness.reporting.scopes import Scope
from harness.results import Metric

BOTH_WAYS = ("recovered", "recovered_reverse")


def sketches(scope: Scope) -> Iterator[Sketch]:
    has_shares = any(m.metric in BOTH_WAYS and m.value is not None for m in scope.metrics)
    # Shares of a gap that may not be there are noise, and the shift is all there is to see.
    is_unsure = any(gap.interval[0] <= 0 <= gap.interval[1] for gap in scope.find("gap") if gap.interval)
    has_shift = any(metric.metric == "shift" for metric in scope.metrics)
    measures = BOTH_WAYS if has_shares and not (is_unsure and has_shift) else ("shift",)
    if curves := {name: points for name in measures if len(points := scope.along(name, "layer")) > 1}:
        ending = ", and the reverse." if len(curves) > 1 else "."
        caption = f"Patching by layer: the first label's activation into the second's run{ending}"
        caption += bars(metric for points in curves.values() for metric in points.values())
        yield Sketch(named(scope, "patching"), [caption], partial(_paint_curves, curves))
    for name in measures:
        if len(cells := _cells(scope, name)) > 1:
            yield Sketch(
                named(scope, name, "map"),
                [Name(name), " by layer and token position. Lighter is higher."],
                partial(_paint_map, name, cells),
            )


def _cells(scope: Scope, name: str) -> list[Metric]:
    cells = scope.find(name, "layer", "position")
    return [m for m in cells if not any(isinstance(m.labels[axis], str) for axis in ("layer", "position"))]


def _paint_curves(curves: Mapping[str, Mapping[float, Metric]], figure: Figure) -> None:
    shares = "shift" not in curves
    axes = frame(figure, "layer", "share of the gap" if shares else "change of the reading")
    axes.xaxis.set_major_locator(whole_numbers())
    for level in (0, 0.5, 1) if shares else (0,):
        axes.axhline(level, color=GREY, linewidth=0.5, linestyle=":")
    for series, (name, points) in enumerate(curves.items()):
        curve(axes, points, name, series)
    legend(axes)


def _paint_map(name: str, cells: Sequence[Metric], figure: Figure) -> None:
    axes = frame(figure, "token position", "layer", left=0.56, right=0.95, top=0.22)
    layers, rows = np.unique([cell.labels["layer"] for cell in cells], return_inverse=True)
    positions, columns = np.unique([cell.labels["position"] for cell in cells], return_inverse=True)
    grid = np.full((len(layers), len(positions)), np.nan)
    grid[rows, columns] = [value(cell) for cell in cells]
    low, high = min(0, np.nanmin(grid)), max(1 if name in BOTH_WAYS else 0, np.nanmax(grid))
    # Cividis rises steadily in lightness, so it reads without hue, and in grey print.
    image = axes.imshow(
        grid, "cividis", vmin=low, vmax=high, origin="lower", aspect="auto", interpolation="none"
    )
    for axis, labels in ((axes.xaxis, positions), (axes.yaxis, layers)):
        axis.set_major_locator(whole_numbers())
        axis.set_major_formatter(FuncFormatter(partial(_tick, labels.tolist())))
    box = axes.get_position()
    scale = figure.add_axes((box.x1 + 0.02, box.y0, 0.025, box.height))
    figure.colorbar(image, scale, label=name, ticks=MaxNLocator(4, steps=[1, 2.5, 5, 10]))


def _tick(labels: Sequence[float], index: float, _: int) -> str:
    return words.label_value(labels[int(index)]) if 0 <= index < len(labels) else ""
