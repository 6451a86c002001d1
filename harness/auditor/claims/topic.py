"""Which step, set, pair, label, layer and metric a stretch of a write-up is about.

Each mention limits one label to some values. Mentions are applied nearest first, and one that would leave
nothing is passed over: "the gap" under the heading "Essays" is the essays' gap, and "the control's gap" under
that heading is still the control's.
"""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from enum import IntEnum

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.names import Names
from harness.auditor.claims.phrases import folded
from harness.auditor.claims.selection import M, Selection
from harness.auditor.claims.support import Support
from harness.auditor.finding import Review
from harness.auditor.passage import Passage
from harness.results import Label, Results

EARLIER_PASSAGES = 4
REACH = 600  # characters either side of a span that count as its sentence


class Distance(IntEnum):
    OWN = 0  # the span itself
    SENTENCE = 1  # the rest of its sentence, or its table row and column header
    PARAGRAPH = 2  # earlier sentences of its paragraph, and what introduces its list or table
    HEADING = 3
    SECTION = 4  # earlier paragraphs under the same heading


@dataclass(frozen=True)
class Topic:
    layers: Sequence[tuple[Distance, Sequence[Mention]]]  # nearest first

    def mentions(self, dimension: str, within: Distance = Distance.SECTION) -> list[Mention]:
        near = (mention for distance, layer in self.layers if distance <= within for mention in layer)
        return [mention for mention in near if mention.dimension == dimension]

    def without(self, *dimensions: str, by: Sequence[str] = ()) -> "Topic":
        """The same topic, less the mentions of these dimensions or made by these means."""
        return Topic(
            [
                (distance, [m for m in layer if m.dimension not in dimensions and m.by not in by])
                for distance, layer in self.layers
            ]
        )

    def values(
        self, dimension: str, among: Iterable[Label], within: Distance = Distance.SECTION
    ) -> set[Label]:
        """Those of `among` that are meant: all of them, if nothing says."""
        left = set(among)
        for distance, layer in self.layers:
            if distance <= within:
                mentions = [mention for mention in layer if mention.dimension == dimension]
                left = _meant(mentions, left) or left
                if _settles(mentions, left):
                    break
        return left

    def narrow(self, metrics: Iterable[M], within: Distance = Distance.SECTION) -> list[M]:
        return list(self.among(Selection(metrics), within))

    def among(self, left: Selection[M], within: Distance = Distance.SECTION) -> Selection[M]:
        """Those of the metrics that are meant. A pair's own value is meant only where the pair is named."""
        settled: set[str] = set()
        for distance, layer in self.layers:
            if distance > within:
                break
            for dimension in sorted({mention.dimension for mention in layer} - settled, key=_precedence):
                if dimension == "pair" and distance > Distance.PARAGRAPH:
                    continue
                mentions = [mention for mention in layer if mention.dimension == dimension]
                present = left.labels(dimension)
                if any(mention.values & present for mention in mentions):
                    meant = _meant(mentions, present)
                    left = left.having(dimension, meant)
                    settled |= {dimension} if _settles(mentions, meant) else set()
            if any(mention.dimension == "set" and mention.by != "about" for mention in layer):
                left = left.whole_sets()
        return left.whole_sets()


def _settles(mentions: Sequence[Mention], meant: set[Label]) -> bool:
    """Whether each value was named by itself, as in "layers 4 and 7", so that words further off drop none."""
    return meant <= {value for mention in mentions if len(mention.values) == 1 for value in mention.values}


def _precedence(dimension: str) -> tuple[int, str]:
    order = ("metric", "pair", "layer", "label", "set", "step")
    return (order.index(dimension) if dimension in order else len(order), dimension)


def _meant(mentions: Sequence[Mention], among: Set[Label | None]) -> set[Label]:
    """Mentions that overlap describe one thing, and those that do not, several. Names outrank the rest."""
    things: list[frozenset[Label]] = []
    for mention in sorted(mentions, key=lambda m: (m.by != "name", m.by == "count", len(m.values))):
        values = mention.values & among
        overlapping = [index for index, thing in enumerate(things) if thing & values]
        for index in overlapping:
            things[index] &= values
        if values and not overlapping and not (things and (mention.by == "count" or len(values) > 1)):
            things.append(values)
    return set().union(*things)


class Topics:
    """Reads passages against one run."""

    def __init__(self, results: Results) -> None:
        self.outline = Support(results)
        self._names = Names(self.outline)
        self._found: dict[str, tuple[Mention, ...]] = {}

    def mentions(self, text: str) -> tuple[Mention, ...]:
        if text not in self._found:
            self._found[text] = tuple(self._names.find(folded(text)))
        return self._found[text]

    def of(self, passage: Passage, start: int = 0, end: int | None = None) -> Topic:
        end = len(passage.text) if end is None else end
        first = max(start - REACH, 0)
        around = self.mentions(passage.text[first : end + REACH])
        if first:
            around = tuple(replace(m, start=m.start + first, end=m.end + first) for m in around)
        own = [mention for mention in around if start <= mention.start < end]
        before = [mention for mention in around if mention.start < start]
        after = [mention for mention in around if mention.start >= end]
        layers = [(Distance.OWN, own), (Distance.SENTENCE, before), (Distance.SENTENCE, after)]
        context = [(distance, self.mentions(text[-REACH:])) for distance, text in _context(passage)]
        return Topic([*layers, *context])


def _context(passage: Passage) -> Iterator[tuple[Distance, str]]:
    if passage.row:
        yield Distance.SENTENCE, _cell_label(passage.row[0]) if passage.row[0] is not passage else ""
        yield Distance.SENTENCE, passage.column_header
        others = (cell for cell in passage.row[1:EARLIER_PASSAGES] if cell is not passage)
        yield from ((Distance.SENTENCE, _cell_label(cell)) for cell in others if not _is_result(cell))
    earlier = list(_earlier(passage))
    yield from ((Distance.PARAGRAPH, other.text) for other in earlier if other.block == passage.block)
    yield Distance.PARAGRAPH, passage.lead_in
    # The outermost heading is the title, which names the whole study.
    yield from ((Distance.HEADING, heading) for heading in reversed(passage.headings[1:]))
    yield from ((Distance.SECTION, other.text) for other in earlier if other.block != passage.block)
    yield from ((Distance.SECTION, heading) for heading in passage.headings[:1])


def _earlier(passage: Passage) -> Iterator[Passage]:
    other = passage.before
    for _ in range(EARLIER_PASSAGES):
        if other is None or other.kind != "sentence" or passage.kind == "heading":
            return
        yield other
        other = other.before


_NUMBERED_COLUMN = re.compile(r"(?:layer|block|position|seed|amplitude|dose|strength|pooling)\b", re.I)


def _cell_label(cell: Passage) -> str:
    """A bare "12" under "Layer" names layer 12."""
    column = _NUMBERED_COLUMN.match(cell.column_header)
    return f"{column[0]} {cell.text}" if column else cell.text


def _is_result(cell: Passage) -> bool:
    return not re.search(r"[^\W\d]{3}", _cell_label(cell))


def topics_of(review: Review) -> list[Topics]:
    """One for each of the review's runs, in order. Ask through `review.shared`."""
    return [Topics(run) for run in review.runs]
