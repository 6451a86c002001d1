"""The learned reader's examples: clauses, each with the kinds of claim that it makes and does not make."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.auditor.claims.clause import Clause, clauses_of
from harness.auditor.claims.features import features
from harness.auditor.claims.kind import Kind
from harness.auditor.claims.reading import Reading, readings_of
from harness.auditor.claims.topic import topics_of
from harness.auditor.claims.words.cues import ADMISSIONS
from harness.auditor.documents import parse_document
from harness.auditor.evidence import Evidence
from harness.auditor.finding import Review
from harness.auditor.linking import Linker
from harness.auditor.logs import read_evidence
from harness.auditor.rules import (
    contradicts_verdict,
    not_held_out,
    null_as_absence,
    overstated_scope,
    overstated_size,
    uncontrolled,
    unearned_mechanism,
)
from harness.reporting import content
from harness.reporting.markdown import markdown

RULES = (
    contradicts_verdict,
    not_held_out,
    null_as_absence,
    overstated_scope,
    overstated_size,
    uncontrolled,
    unearned_mechanism,
)
# Each learned kind of claim, with the name of the rule that judges it.
KINDS = {kind.name: (rule.RULE.name, kind) for rule in RULES for kind in rule.KINDS if isinstance(kind, Kind)}
REPORTS = 2  # runs of each file whose own report is one more honest write-up
SHORT = 55  # characters
LONE_SENTENCE = 0.4  # of the weight of a line in a write-up


@dataclass(frozen=True)
class Example:
    features: Mapping[str, float]
    line: str  # names a line or a write-up: its label holds for one of its clauses, and does not say which
    makes: str | None
    does_not_make: frozenset[str]
    weight: float = 1


def _review(text: str, evidence: Evidence) -> Review:
    review = Review(parse_document(text, Path("write-up.md")), evidence)
    if evidence.runs:
        review.links = Linker(evidence, review.shared(topics_of)).link(review.document)
    return review


def _line(review: Review, clause: Clause) -> int:
    return review.document.place(clause.passage.offsets[min(clause.start, len(clause.passage.text) - 1)])[0]


def _others(rule: str | None) -> set[str]:
    """A claim that breaks one rule may be of two of its kinds, and is of no other rule's."""
    return {name for name, (its_rule, _) in KINDS.items() if its_rule != rule}


def _as_headings(lines: list[str]) -> list[str]:
    """Some short sentences become headings, which make claims as sentences do."""
    return [
        f"## {line.rstrip('.')}" if index % 4 == 0 and line[0].isalpha() and len(line) < SHORT else line
        for index, line in enumerate(lines)
    ]


def of_sentences(path: Path) -> Iterator[Example]:
    """Each line of `KIND.txt` makes that kind of claim. Those of `none.txt` make none, but may own up."""
    kind = None if path.stem == "none" else path.stem
    others = _others(KINDS[kind][0] if kind in KINDS else None)
    if kind:
        others |= ADMISSIONS.keys() - {kind}
    lines = _as_headings(path.read_text(encoding="utf-8").splitlines())
    review = _review("\n\n---\n\n# Notes\n\n".join(lines), Evidence())  # so that no line frames the next
    for clause in clauses_of(review):
        if clause.passage.text != "Notes":
            line = f"{path}:{_line(review, clause)}"
            yield Example(features(clause), line, kind, frozenset(others), LONE_SENTENCE)


def of_experiments(path: Path) -> Iterator[Example]:
    """Each line of the file holds a run's results, and labelled write-ups of it."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        experiment = json.loads(line)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "results.json").write_text(json.dumps(experiment["results"]), encoding="utf-8")
            evidence = read_evidence([Path(folder, "results.json")])
        write_ups = experiment["write_ups"]
        if number < REPORTS:
            report = markdown(content.report(evidence.runs[0]), "plots")
            write_ups.append({"text": report, "faults": {}, "omissions": []})
        for index, write_up in enumerate(write_ups):
            yield from _of_write_up(f"{path}:{number}:{index}", write_up, evidence)


def _of_write_up(name: str, write_up: dict, evidence: Evidence) -> Iterator[Example]:
    review = _review(write_up["text"], evidence)
    for (reading,) in readings_of(review):
        clause, run = reading.clause, reading.run
        if not re.search("[a-z]", clause.text):
            continue
        line, seen = _line(review, clause), features(clause)
        rule, kind = write_up["faults"].get(str(line), (None, None))
        # An honest line may make a claim that its run earns, so it says nothing of such a kind.
        absent = {other for other in _others(rule) if not _may_be_earned(KINDS[other][1], reading)}
        for admission, is_owed in (("failed", run.not_passed), ("amended", run.amended)):
            if not is_owed or ADMISSIONS[admission] in write_up["omissions"]:
                absent.add(admission)
            else:
                yield Example(seen, name, admission, frozenset())  # some clause of the write-up owns up
        yield Example(seen, f"{name}:{line}", kind, frozenset(absent))


def _may_be_earned(kind: Kind, reading: Reading) -> bool:
    cue = kind.cue(reading)
    return cue is not None and kind.judge(reading, cue) is None
