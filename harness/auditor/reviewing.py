"""The audit's stages in order: link the numbers, apply the rules, give each result its place."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.auditor.claims.topic import topics_of
from harness.auditor.evidence import Evidence
from harness.auditor.finding import Finding, Review, Rule, Span
from harness.auditor.linking import Linker
from harness.auditor.links import Link
from harness.auditor.outcome import Audit, Checked, Reported
from harness.auditor.passage import Document, Passage
from harness.auditor.registry import all_rules, apply_rules

_LAST_CHARACTER = re.compile(r"&#?\w+;|\\u[0-9a-fA-F]{4}|\\[a-zA-Z]+|\\.|.", re.DOTALL)


def review_all(documents: Sequence[Document], evidence: Evidence) -> Audit:
    findings: list[Reported] = []
    numbers: list[Checked] = []
    logs = evidence.files - len(evidence.runs) - len(evidence.pilots)
    texts = [text for document in documents for text in (document.source, document.path.name)]
    named = [pilot for pilot in evidence.pilots if pilot.run and any(pilot.run in text for text in texts)]
    evidence = replace(evidence, runs=[*evidence.runs, *named])
    linker = None
    for document in documents:
        review = Review(document, evidence)
        linker = linker or Linker(evidence, review.shared(topics_of))
        review.links = linker.link(document)
        numbers += [_checked(link, review) for link in review.links]
        findings += [_reported(rule, finding, document) for rule, finding in apply_rules(review)]
    return Audit(
        findings,
        numbers,
        documents,
        runs=[f"{run.name}/{run.run}".rstrip("/") for run in evidence.runs],
        logs=logs,
        unread=evidence.unread,
        silent_rules=[name for name, rule in all_rules().items() if rule.needs_plan and not evidence.runs],
        silenced=sum(len(document.silences) for document in documents),
    )


def _checked(link: Link, review: Review) -> Checked:
    document = review.document
    extent = _extent(link.passage, link.span, document)
    evidence = [review.evidence.cite(fact) for fact in link.facts]
    return Checked(
        str(document.path), *document.place(extent[0]), link.number.text, link.status, evidence, extent
    )


def _reported(rule: Rule, finding: Finding, document: Document) -> Reported:
    passage, (start, end) = finding.passage, finding.span
    extent = _extent(passage, finding.span, document) if passage else None
    line, column = document.place(extent[0]) if extent else (None, None)
    return Reported(
        rule.name,
        rule.severity,
        str(document.path),
        line,
        column,
        passage.text[start:end] if passage else "",
        finding.message,
        list(finding.evidence),
        finding.help,
        extent,
    )


def _extent(passage: Passage, span: Span, document: Document) -> Span:
    """The span in the source, where its last character may be written as an entity or a macro."""
    start, last = passage.offsets[span[0]], passage.offsets[max(span[1] - 1, span[0])]
    written = _LAST_CHARACTER.match(document.source, last)
    return start, written.end() if written else last
