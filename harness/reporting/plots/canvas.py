"""What all plots share: the palette, a fixed layout, and one draw to SVG.

Margins are fixed because measuring them would draw each figure twice. A figure is about as wide as a
phone or a column of a paper, so its text is legible in both.
"""

import io
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from rich.cells import cell_len

from harness.display.escaping import one_line
from harness.reporting.blocks import Line, Plot
from harness.reporting.file_names import file_name
from harness.reporting.scopes import Scope
from harness.results import Judgment, Metric, value

# Blue and vermilion are Okabe and Ito's. A series always has a marker or dash of its own as well.
PAPER, INK, GREY, PALE, BLUE, VERMILION = "#ffffff", "#1f2328", "#6e7781", "#d5dae0", "#0072b2", "#d55e00"
IN_THE_DARK = {
    PAPER: "#16191d",
    INK: "#e3e6ea",
    GREY: "#9ea7b1",
    PALE: "#424952",
    BLUE: "#56b4e9",
    VERMILION: "#ff9355",
}
SERIES: list[dict[str, Any]] = [
    {"color": BLUE, "linestyle": "-"},
    {"color": VERMILION, "linestyle": "--", "markerfacecolor": PAPER},
    {"color": INK, "linestyle": "-."},
]
MARKERS = "os^vD"  # not as many as SERIES, so that a repeated colour has a new marker
WIDTH, HEIGHT = 4.4, 2.9  # inches
LONGEST = 70  # characters, which is more than a plot is wide

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-3, 4),  # beyond these powers of ten, tick labels would outgrow the margins
    "xtick.color": GREY,
    "ytick.color": GREY,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
}


@dataclass(frozen=True)
class Sketch:
    """A plot that is not drawn yet."""

    name: str
    caption: Line
    paint: Callable[[Figure], None]

    def draw(self) -> Plot:
        name, svg = file_name(self.name), io.StringIO()
        with matplotlib.rc_context(), warnings.catch_warnings():
            # A user's own settings would change the bytes, or send text through LaTeX.
            matplotlib.rcParams.update(_changed_defaults() | _STYLE | {"svg.hashsalt": name})
            # The reader's fonts draw the text, so what the measuring font lacks does not matter.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            figure = Figure((WIDTH, HEIGHT))
            self.paint(figure)
            FigureCanvasSVG(figure).print_svg(
                svg, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
            )
        text = svg.getvalue()
        return Plot(name, self.caption, text[text.index("<svg") :])


def named(scope: Scope, *subject: object) -> str:
    return ".".join(map(str, (*scope.labels.values(), *subject)))


def frame(
    figure: Figure, x: str, y: str, *, left: float = 0.72, right: float = 0.2, top: float = 0.3
) -> Axes:
    """Labelled axes inside these margins, in inches."""
    width, height = figure.get_size_inches()
    bottom = 0.48
    axes = figure.add_axes(
        (left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height)
    )
    axes.set(xlabel=x, ylabel=y)
    axes.xaxis.set_label_coords(0.5, -0.3 / (height - bottom - top))
    axes.yaxis.set_label_coords(-(left - 0.16) / (width - left - right), 0.5)
    axes.yaxis.offsetText.set(ha="right", x=-0.04)  # the power of ten, clear of the legend
    axes.set_title("", y=1)  # a stated height saves measuring every tick
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], min_n_ticks=3))
    return axes


def whole_numbers() -> MaxNLocator:
    return MaxNLocator(7, integer=True, steps=[1, 2, 4, 5, 10], min_n_ticks=1)


def curve(axes: Axes, points: Mapping[float, Metric], label: str, series: int) -> None:
    """A line through the values, with a bar for each interval."""
    style, marker = SERIES[series % len(SERIES)], MARKERS[series % len(MARKERS)]
    if spans := [(at, *metric.interval) for at, metric in points.items() if metric.interval]:
        where, lows, highs = zip(*spans, strict=True)
        axes.vlines(where, lows, highs, color=style["color"], linewidth=1, alpha=0.45)
    axes.plot(
        list(points), [value(metric) for metric in points.values()], label=label, marker=marker, **style
    )


def bars(shown: Iterable[Metric | Judgment]) -> str:
    """The end of a caption, where the plot has intervals."""
    return " Bars are intervals." * any(each.interval for each in shown)


def legend(axes: Axes) -> None:
    """Above the axes, where it hides no data."""
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=3,
        borderaxespad=0.1,
        borderpad=0.2,
        columnspacing=1.2,
        handletextpad=0.5,
    )


def width_of(text: str) -> float:
    """In inches. The measuring font is wider than most, but lacks the scripts with double-width letters."""
    font = FontProperties()
    measured, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return max(measured, cell_len(text) * font.get_size() / 2) / 72


def short(text: object, inches: float) -> str:
    line = one_line(str(text))
    candidates = chain([line[:LONGEST]], (line[:end] + "…" for end in range(min(len(line), LONGEST), 0, -1)))
    return next((text for text in candidates if width_of(text) <= inches), "…")


def _changed_defaults() -> dict[Any, Any]:
    defaults, current = matplotlib.rcParamsDefault, matplotlib.rcParams
    # Reading the backend would import pyplot to choose one.
    return {key: defaults[key] for key in defaults if key != "backend" and current[key] != defaults[key]}
