"""An audit as one HTML page: each write-up's source with its claims marked, and the evidence beside them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from jinja2 import Environment, PackageLoader

from harness.auditor.outcome import Audit, Checked, Reported
from harness.auditor.output import not_read, summary
from harness.auditor.passage import Document
from harness.display.escaping import unbroken

LONGEST_LINE = 4000  # characters shown of a line with no mark, such as a notebook's picture
_LOUDEST_FIRST = ("error", "wrong", "warning", "unlinked", "confirmed")


@dataclass(frozen=True)
class _Line:
    number: int
    pieces: list[tuple[str, str]]  # text, and the class of its mark if it has one
    findings: list[Reported]
    confirmed: list[Checked]


def page(audit: Audit) -> str:
    templates = Environment(
        loader=PackageLoader("harness.auditor"),
        autoescape=True,
        finalize=lambda value: unbroken(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    files = []
    for document in audit.documents:
        findings = [finding for finding in audit.findings if finding.file == str(document.path)]
        numbers = [number for number in audit.numbers if number.file == str(document.path)]
        omissions = [finding for finding in findings if finding.line is None]
        files.append((document.path, omissions, list(_lines(document, findings, numbers))))
    return templates.get_template("audit.html").render(
        summary=summary(audit), unread=map(not_read, audit.unread), files=files
    )


def _lines(document: Document, findings: Sequence[Reported], numbers: Sequence[Checked]) -> Iterator[_Line]:
    marks: dict[int, str] = {}  # offset → class
    extents = [*((f.extent, f.severity) for f in findings), *((n.extent, n.status) for n in numbers)]
    for extent, kind in sorted(extents, key=lambda mark: -_LOUDEST_FIRST.index(mark[1])):
        marks |= dict.fromkeys(range(*extent) if extent else (), kind)
    found: dict[int | None, list[Reported]] = defaultdict(list)
    confirmed: dict[int, list[Checked]] = defaultdict(list)
    for finding in findings:
        found[finding.line].append(finding)
    for number in numbers:
        if number.status == "confirmed":
            confirmed[number.line].append(number)
    for line, (start, end) in enumerate(pairwise([*document.line_starts, len(document.source)]), 1):
        text = document.source[start:end].rstrip("\r\n")
        if len(text) > LONGEST_LINE and not (found[line] or confirmed[line]):
            text = text[:LONGEST_LINE] + "…"
        kinds = [marks.get(offset, "") for offset in range(start, start + len(text))]
        cuts = [at for at in range(len(text)) if not at or kinds[at] != kinds[at - 1]]
        pieces = [(text[first:last], kinds[first]) for first, last in pairwise([*cuts, len(text)])]
        yield _Line(line, pieces, found[line], confirmed[line])
