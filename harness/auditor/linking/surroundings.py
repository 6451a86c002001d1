"""The texts outside a passage that bear on its numbers, and how near each is."""

import re
from collections.abc import Iterator

from harness.auditor.claims.topic import Distance
from harness.auditor.linking.settings import is_label_cell
from harness.auditor.numbers import read_numbers
from harness.auditor.passage import Passage

REACH = 300  # characters either side of a number that count as its sentence
EARLIER_SENTENCES = 3
LABEL_CELLS = 8  # the most cells of a row that are read as its labels


def _row_labels(passage: Passage) -> list[Passage]:
    """The cells that say what a row is about. A label left blank is that of the row above."""
    cells = [cell for cell in passage.row[:LABEL_CELLS] if cell.column < passage.column and _is_label(cell)]
    above, first = passage.row[0].before, passage.row[0].column
    for _ in range(REACH if first else 0):
        if above is None or above.table != passage.table or above.kind != "cell" or not first:
            break
        if above.column < first:
            cells.append(above)
            first = above.column
        above = above.before
    return cells


def _is_label(cell: Passage) -> bool:
    text = cell.text[:REACH]
    if re.match(r"[-+−~<>\[(]*[\d.]", text) and not re.match(r"[\d.]+[^\W\d]", text):
        return cell.column == 0 or is_label_cell(cell, read_numbers(text))
    return cell.column == 0 or not re.search(r"\d\.\d\d|\d%", text)


def surroundings(passage: Passage) -> Iterator[tuple[Distance, str]]:
    """The nearest first."""
    if passage.row:
        yield Distance.OWN, passage.column_header
        for cell in _row_labels(passage):
            numbered = not re.search(r"[^\W\d]{2}", cell.text[:REACH])
            header = re.sub(r" ?\(.*", "", cell.column_header[:REACH])
            yield Distance.OWN, f"{header} {cell.text}" if numbered else cell.text
    earlier: list[Passage] = []
    other = passage.before
    while (
        other and other.kind == "sentence" and passage.kind != "heading" and len(earlier) < EARLIER_SENTENCES
    ):
        earlier.append(other)
        other = other.before
    yield from ((Distance.PARAGRAPH, other.text) for other in earlier if other.block == passage.block)
    yield Distance.PARAGRAPH, passage.lead_in
    # The outermost heading is the title, which names the whole study.
    yield from ((Distance.HEADING, heading) for heading in reversed(passage.headings[1:]))
    yield from ((Distance.SECTION, other.text) for other in earlier if other.block != passage.block)
    yield from ((Distance.SECTION, heading) for heading in passage.headings[:1])
