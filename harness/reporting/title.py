"""A report's title. It was written before the results, so it may claim what the run did not show."""

from pathlib import Path

from harness.auditor.documents import parse_document
from harness.auditor.evidence import Evidence
from harness.auditor.reviewing import review_all
from harness.display.escaping import one_line
from harness.reporting import plan_view
from harness.reporting.blocks import Heading, Name, Quoted
from harness.reporting.markdown import markdown
from harness.results import Results


def text(results: Results) -> str:
    return plan_view.text(results, "title") or results.name


def heading(results: Results) -> Heading:
    """In quotation marks only if the audit would not let it stand as the report's own."""
    if not (title := one_line(plan_view.text(results, "title"))):
        return Heading(1, [Name(results.name)])
    bare = Heading(1, [title])
    document = parse_document(markdown([bare], plot_folder=""), Path("title.md"))
    audit = review_all([document], Evidence([results], files=1))
    is_faulted = audit.numbers or any(finding.line for finding in audit.findings)
    return Heading(1, [Quoted(title)]) if is_faulted else bare
