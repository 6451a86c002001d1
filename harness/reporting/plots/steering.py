"""Dose and response, over the band of the random directions."""

from collections.abc import Iterator, Mapping
from functools import partial

from matplotlib.figure import Figure

from harness.reporting.plots.canvas import GREY, PALE, Sketch, bars, curve, frame, legend, named
from harness.reporting.scopes import Scope
from harness.results import Interval, Metric, value


def sketches(scope: Scope) -> Iterator[Sketch]:
    shifts = scope.along("shift", "amplitude")
    if not shifts:
        return
    draws = {at: [draw for draw in shift.random or () if draw is not None] for at, shift in shifts.items()}
    band = {at: (min(values), max(values)) for at, values in draws.items() if values}
    label = "random directions (range)"
    if not band:
        band = {
            at: (-value(size), value(size)) for at, size in scope.along("random_shift", "amplitude").items()
        }
        label = "± mean random shift"
    caption = ["The shift of the reading by amplitude." + bars(shifts.values())]
    yield Sketch(named(scope, "steering"), caption, partial(_paint, shifts, band, label))


def _paint(
    shifts: Mapping[float, Metric], band: Mapping[float, Interval], label: str, figure: Figure
) -> None:
    axes = frame(figure, "amplitude", "shift")
    axes.axhline(0, color=GREY, linewidth=0.5, linestyle=":")
    # Adding nothing shifts nothing, so the line and the band both pass through the origin.
    curve(axes, dict(sorted(({0.0: Metric("shift", {}, 0)} | dict(shifts)).items())), "real direction", 0)
    if band:
        amplitudes, lows, highs = zip(
            *sorted((at, *ends) for at, ends in ({0.0: (0.0, 0.0)} | dict(band)).items()), strict=True
        )
        axes.fill_between(amplitudes, lows, highs, color=PALE, linewidth=0, label=label, zorder=0)
    legend(axes)
