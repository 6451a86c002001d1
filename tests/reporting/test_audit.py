"""A report is a write-up like any other: the auditor must confirm it, and notice any number that changes."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from msgspec.structs import replace

from harness.commands.audit import audit
from harness.reporting.writing import write_reports
from harness.results import Judgment, Metric, StepSummary
from tests.reporting.runs import RUNS

# Results are found without the auditor, so that one that it overlooks is still changed. Lines and labels
# are settings.
NO_RESULT = re.compile(
    r"<(style|svg|pre|code|head)\b.*?</\1>|<[^>]*>|&#?\w+;|```.*?```|`[^`]*`|“[^”]*”|!\[.*?\]\(.*?\)"
    r"|95% interval"
    r"|(at least|at most|above|below|between [\d.]+ and|layer|amplitude|position|seed|width) [-−+]?[\d.]+",
    re.DOTALL,
)
NUMBER = re.compile(r"(?<![\w./])(?<!\w-)\d+(\.\d+)?(?!\.?\d)(?=e[-+]\d|\W)")
STUDY = Path(__file__).parents[2]
BATCHES = 5  # numbers changed together are this far apart, so never in one cell
REPEATS = {"pass", "inconclusive", "script"}  # laid out as other runs are


@dataclass(frozen=True)
class Change:
    start: int
    text: str


def changes(source):
    """For each result number, another of the same length that is beyond its rounding."""
    hidden = NO_RESULT.sub(lambda match: " " * len(match[0]), source)
    for number in NUMBER.finditer(hidden):
        text = number[0]
        at = len(text) - 1
        yield Change(number.start(), text[:at] + str(int(text[at]) + (3 if text[at] < "6" else -3)))


def unnoticed(report, results, batch):
    source = report.read_text("utf-8")
    for change in batch:
        source = source[: change.start] + change.text + source[change.start + len(change.text) :]
    changed = report.with_stem("changed")
    changed.write_text(source, "utf-8")
    found = [f.extent for f in audit([changed], [results]).findings if f.severity == "error" and f.extent]
    return [
        source[max(0, change.start - 70) : change.start] + f"→{change.text}"
        for change in batch
        if not any(start <= change.start < end for start, end in found)
    ]


@pytest.mark.parametrize("suffix", [".md", ".html"])
@pytest.mark.parametrize("name", RUNS)
def test_a_report_audits_clean_against_its_own_run(written, name, suffix):
    outcome = audit([written(name)[suffix]], [written(name)[".json"]])
    assert not outcome.findings, outcome.render("text")
    assert {number.status for number in outcome.numbers} == {"confirmed"}


@pytest.mark.parametrize("suffix", [".md", ".html"])
@pytest.mark.parametrize("name", sorted(RUNS.keys() - REPEATS))
def test_any_changed_number_is_an_error(written, name, suffix):
    report, results = written(name)[suffix], written(name)[".json"]
    every = list(changes(report.read_text("utf-8")))
    assert len(every) >= 10
    assert [miss for n in range(BATCHES) for miss in unnoticed(report, results, every[n::BATCHES])] == []


def test_the_runs_own_reasons_and_notes_need_no_quotation_marks(tmp_path):
    run, reason = RUNS["fail"], "no layer recovers half of the gap"
    run = replace(
        run,
        metrics=[
            *run.metrics,
            Metric("entry_layer", {"step": "entry", "set": "choice"}, None, reason=reason),
        ],
        criteria=run.criteria
        | {"new_stories": Judgment("void", None, reason="it needs 3 values, and has 2")},
        steps={
            "entry": StepSummary(notes=["It kept 12% of the gap."], meanings={"gap_after": "gap, edited"})
        },
    )
    (tmp_path / "results.json").write_bytes(run.to_json())
    report, *_ = write_reports(run, tmp_path)
    text = report.read_text("utf-8")
    assert f": {reason}." in text
    assert not audit([report], [tmp_path / "results.json"]).findings
    report.write_text(text.replace("kept 12%", "kept 15%"), "utf-8")
    assert [finding.quote for finding in audit([report], [tmp_path / "results.json"]).findings] == ["15%"]


@pytest.mark.parametrize("report", sorted(STUDY.glob("reports/*/*.md")), ids=lambda path: path.parent.name)
def test_an_examples_report_audits_clean_until_a_number_that_it_offers_changes(tmp_path, report):
    results = STUDY / "runs" / report.parent.name / report.stem / "results.json"
    assert not audit([report], [results]).findings
    source = report.read_text("utf-8")
    start, end = source.index("## What you can say"), source.index("## Results")
    offered = [change for change in changes(source) if start < change.start < end]
    assert offered
    assert unnoticed(Path(shutil.copy(report, tmp_path)), results, offered) == []
