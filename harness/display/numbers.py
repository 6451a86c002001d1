"""How every output prints a number: short, but never rounded onto or across a line that judges it."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from itertools import count

from harness.results import Interval, Results

UNDEFINED = "undefined"


def number(value: float | None, lines: Iterable[float] = (), *, extra_digits: int = 0) -> str:
    if value is None:
        return UNDEFINED
    size = abs(value)
    if size < 1e15 and value == int(value):
        return str(int(value))
    if not 1e-4 <= size < 1e15:
        notation, fewest = "e", 1
    else:
        notation, fewest = "f", 5 if size < 0.001 else 4 if size < 0.01 else 3 if size < 10 else 2
    lines = tuple(lines)
    texts = (f"{value:.{digits}{notation}}" for digits in count(fewest + extra_digits))
    return next(text for text in texts if all(_side(float(text), at) == _side(value, at) for at in lines))


def percentage(share: float, lines: Iterable[float] = ()) -> str:
    """The digits of `number`, with the point moved."""
    return f"{Decimal(number(share, lines)).scaleb(2):f}%"


def interval(ends: Interval | None, lines: Iterable[float] = ()) -> str:
    """A narrow one gains digits, so that it does not print as a point."""
    if ends is None:
        return ""
    lines = tuple(lines)
    texts = ([number(end, lines, extra_digits=extra) for end in ends] for extra in count())
    low, high = next(pair for pair in texts if _side(*map(float, pair)) == _side(*ends))
    return f"[{low}, {high}]"


def bound(value: float) -> str:
    """A pass line, as exactly as its author typed it."""
    return repr(value).removesuffix(".0")


def lines_by_metric(results: Results) -> defaultdict[str, set[float]]:
    """Every line that judges a metric of each name, so that it prints alike wherever it stands."""
    lines: defaultdict[str, set[float]] = defaultdict(set)
    for name, judgment in (*results.gates.items(), *results.criteria.items()):
        if criterion := results.criterion(name):
            bounds = (judgment.line or criterion.line).values()
            lines[criterion.metric] |= {*bounds, *(-at for at in bounds if criterion.abs)}
    return lines


def _side(value: float, line: float) -> int:
    return (value > line) - (value < line)
