"""The phrases that reports and audits share."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

# What rows did, for each way in which a set can be seen.
SEEN_AS = {
    "direction": "built the direction",
    "choice": "chose the layer",
    "earlier_run": "had results shown earlier",
}


def in_prose(items: Iterable[Item]) -> list[Item | str]:
    """The items with what stands between them in a sentence: a, b and c."""
    parts = [part for item in items for part in (", ", item)][1:]
    return [*parts[:-2], " and ", parts[-1]] if len(parts) > 1 else parts
