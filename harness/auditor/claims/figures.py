"""The figures in a passage, and what those that the evidence confirms say that it is about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from harness.auditor.claims.mention import Mention
from harness.auditor.links import Link
from harness.auditor.numbers import Number, read_numbers
from harness.auditor.passage import Passage
from harness.results import Results

TELLING = ("set", "step")


def figures_in(text: str) -> list[Number]:
    """The numbers that may be measured values: neither counts nor words."""
    return [number for number in read_numbers(text) if not number.whole and not number.in_words]


def implied_by(links: Iterable[Link], run: Results) -> Mapping[Passage, list[Mention]]:
    """A number names a set or a step if every value that it may be has that label."""
    found = defaultdict(list)
    for link in links:
        facts = [fact for fact in link.facts if fact.run is run] if link.status == "confirmed" else []
        for dimension in TELLING:
            labels = {fact.labels[dimension] for fact in facts if dimension in fact.labels}
            if len(labels) == 1 and not link.number.whole:
                found[link.passage].append(Mention(dimension, frozenset(labels), *link.span, "count"))
    return found
