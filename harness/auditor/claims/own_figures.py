"""The figures that a sentence itself gives. They outrank any guess at what its words compare."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from harness.auditor.claims.comparison import Contest

# Neither a p-value, a dose, a confidence level nor a version is a size.
_FIGURE = re.compile(
    r"(?<![\w.])(?<!\bp [=<] )(?<!\bp[=<])(?<!\bp of )"
    r"(\d{0,9}\.(\d{1,9})|\d{1,9}(?= ?%| per ?cent| points?))"
    r"(?!\w|\.\d| (?:sd|standard)|% (?:ci|confidence|interval))( ?%| per ?cent)?"
)


@dataclass(frozen=True)
class Figure:
    size: float
    last_place: float

    def states(self, size: float) -> bool:
        """ "13 points" may be hundredths."""
        return any(abs(size * scale - self.size) <= self.last_place for scale in (1, 100))


def figures_in(text: str) -> list[Figure]:
    figures = []
    for digits, decimals, percent in _FIGURE.findall(text):
        unit = 0.01 if percent else 1
        figures.append(Figure(float(digits) * unit, 10 ** -len(decimals) * unit))
    return figures


def are_of_something_else(text: str, pairs: Iterable[Contest]) -> bool:
    """Whether the text gives figures, and none is a value of these pairs or the distance between two."""
    figures = figures_in(text)
    sizes = (size for pair in pairs for size in _sizes(pair))
    return bool(figures) and not any(figure.states(size) for size in sizes for figure in figures)


def _sizes(pair: Contest) -> list[float]:
    first, second, distance = map(abs, (*pair.values, pair.difference))
    return [first, second, distance, *([distance / second] if second else [])]


def have_ratio(text: str, earlier: str, least: float, most: float) -> bool:
    """Whether a figure of the text stands in such a ratio to another, there or in the earlier words."""
    own = figures_in(text)
    pairs = (sorted((a.size, b.size)) for a, b in product(own, own + figures_in(earlier)))
    return any(smaller and least <= larger / smaller <= most for smaller, larger in pairs)
