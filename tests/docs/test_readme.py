from rich.console import Console

import harness
from harness.record.finding import find_runs
from harness.reporting.terminal import verdicts
from harness.results import read_results
from tests.docs.pages import ROOT, assert_shown, blocks


def test_the_verdicts_shown_are_those_of_the_stored_run():
    console = Console(width=200)
    with console.capture() as printed:
        console.print(verdicts(read_results(*find_runs("outcome-leak", ROOT))))
    (shown,) = (block.content for block in blocks(ROOT / "README.md") if block.language == "text")
    assert_shown(shown.splitlines(), printed.get())


def test_each_fault_of_the_overclaiming_write_up_is_found():
    found = harness.audit(ROOT / "docs/overclaiming.md").findings
    assert [(finding.line, finding.rule) for finding in found] == [
        (3, "unearned-mechanism"),
        (8, "overstated-size"),
        (11, "overstated-scope"),
        (12, "not-held-out"),
        (13, "wrong-metric"),
        (14, "wrong-number"),
        (16, "contradicts-verdict"),
        (None, "omitted-failure"),
    ]


def test_the_stored_reports_audit_clean():
    reports = [path for suffix in ("md", "html") for path in (ROOT / "reports").glob(f"*/*.{suffix}")]
    assert len(reports) >= 6
    assert not harness.audit(reports).findings
