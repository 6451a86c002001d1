"""Every metric of a run as CSV: one row a value, unrounded, and one column a label."""

import csv
import io
import re

from harness.display.escaping import plain
from harness.results import Results

_AFTER_LABELS = ("value", "low", "high", "n", "reason")
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)\s*[-=+@＝＋－＠]")


def spreadsheet(results: Results) -> str:
    labels = list(dict.fromkeys(name for metric in results.metrics for name in metric.labels))
    titles = [f"label.{name}" if name in ("metric", *_AFTER_LABELS) else name for name in labels]
    text = io.StringIO()
    # Quoted text stays in one cell where a spreadsheet splits on semicolons or tabs as well.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_inert, ("metric", *titles, *_AFTER_LABELS)))
    for m in results.metrics:
        low, high = m.interval or (None, None)
        cells = (m.metric, *map(m.labels.get, labels), m.value, low, high, m.n, m.reason or m.doubt)
        writer.writerow(map(_inert, cells))
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(_FORMULA.match(cell)) + plain(cell)
