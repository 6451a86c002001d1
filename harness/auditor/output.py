"""An audit as text for a terminal, as JSON, as GitHub annotations, and as a page."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict

from rich.cells import cell_len

from harness.auditor.outcome import Audit, Checked, Reported
from harness.auditor.passage import Document
from harness.display.escaping import unbroken
from harness.errors import Problem, counted

EXCERPT_MARGIN = 60  # characters of a long line shown on each side of a finding


def as_text(audit: Audit) -> str:
    documents = {str(document.path): document for document in audit.documents}
    blocks = [list(_described(finding, documents[finding.file])) for finding in audit.findings]
    blocks += [[not_read(problem), f"  help: {problem.help}"] for problem in audit.unread]
    return "\n\n".join("\n".join(map(unbroken, block)) for block in [*blocks, summary(audit)]) + "\n"


def as_json(audit: Audit) -> str:
    def fields(entry: Reported | Checked) -> dict[str, object]:
        return {name: value for name, value in vars(entry).items() if name != "extent"}

    whole = {
        "findings": [fields(finding) for finding in audit.findings],
        "numbers": [fields(number) for number in audit.numbers],
        "summary": {
            **audit.counts,
            "runs": audit.runs,
            "logs": audit.logs,
            "unread": [asdict(problem) for problem in audit.unread],
            "silent_rules": audit.silent_rules,
            "silenced": audit.silenced,
            "checked_nothing": audit.checked_nothing,
        },
    }
    return json.dumps(whole, indent=1) + "\n"


def as_github(audit: Audit) -> str:
    lines = []
    for finding in audit.findings:
        place = {"file": finding.file, "line": finding.line, "col": finding.column, "title": finding.rule}
        properties = ",".join(
            f"{name}={_for_github(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in place.items()
            if value is not None
        )
        body = "%0A".join(map(_for_github, [finding.message, *_notes(finding)]))
        lines.append(f"::{finding.severity} {properties}::{body}")
    lines += [f"::warning::{_for_github(not_read(problem))}" for problem in audit.unread]
    lines.append(f"::notice title=harness audit::{'%0A'.join(map(_for_github, summary(audit)))}")
    return "\n".join(lines) + "\n"


def as_html(audit: Audit) -> str:
    from harness.auditor.page import page

    return page(audit)


def summary(audit: Audit) -> list[str]:
    counts = audit.counts
    against = [
        counted(count, noun) for noun, count in (("run", len(audit.runs)), ("log", audit.logs)) if count
    ]
    lines = [
        f"{counted(counts['errors'], 'error')}, {counted(counts['warnings'], 'warning')}. "
        f"Numbers: {counts['confirmed']} confirmed, {counts['wrong']} wrong, {counts['unlinked']} unlinked. "
        f"Checked against {' and '.join(against)}."
    ]
    if audit.unread:
        lines.append(f"{counted(len(audit.unread), 'log')} could not be read in full.")
    if audit.silenced:
        lines.append(f"{counted(audit.silenced, 'comment')} silenced a rule.")
    if audit.silent_rules:
        lines.append(
            f"With no run there is no plan, so these rules were silent: {', '.join(audit.silent_rules)}."
        )
    if audit.checked_nothing:
        lines.append("Nothing could be checked. Is this the evidence that the write-up is about?")
    return lines


def not_read(problem: Problem) -> str:
    return f"{problem.place}: not read: {problem.message}"


def _described(finding: Reported, document: Document) -> Iterator[str]:
    place = f"{finding.file}:{finding.line}:{finding.column}" if finding.line else finding.file
    warning = " (warning)" if finding.severity == "warning" else ""
    yield f"{place}: {finding.rule}{warning}: {finding.message}"
    gutter = " " * len(str(finding.line or "  "))
    if finding.line and finding.extent:
        start, end = finding.extent
        line_start = document.line_starts[finding.line - 1]
        first = max(line_start, start - EXCERPT_MARGIN)
        before = "…" * (first > line_start) + document.source[first:start]
        shown = end - start + EXCERPT_MARGIN
        rest = re.split("[\r\n]", document.source[start : start + shown + 1])[0]
        yield f"{gutter} |"
        yield f"{finding.line} | {before}{rest[:shown]}{'…' * (len(rest) > shown)}"
        indent, width = (cell_len(unbroken(text)) for text in (before, rest[: end - start]))
        yield f"{gutter} | {' ' * indent}{'^' * width}"
    yield from (f"{gutter} = {note}" for note in _notes(finding))


def _notes(finding: Reported) -> list[str]:
    return [*(f"evidence: {evidence}" for evidence in finding.evidence), f"help: {finding.help}"]


def _for_github(text: str) -> str:
    return unbroken(text).replace("%", "%25")
