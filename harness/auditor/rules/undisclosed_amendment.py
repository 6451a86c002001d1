"""The plan changed after results were shown, and the write-up does not say so.

A method chosen after a failed test has had two chances. This covers declared amendments, a criterion
written after its holdout's results were shown, and a plan that is another plan renamed or copied. A
change made before any result needs no mention.

Example, where the plan first used last-token pooling, and was amended when that failed:

    With mean pooling, the probe beats the embedder.

Write instead:

    With mean pooling, the probe beats the embedder. We switched to it after the last-token probe
    had failed.
"""

from collections.abc import Iterator

from harness.auditor.claims import criteria, learned
from harness.auditor.claims.clause import Clause, clauses_of
from harness.auditor.claims.runs import runs_discussed
from harness.auditor.claims.stance import is_negated
from harness.auditor.claims.words import disclosure as words
from harness.auditor.finding import Finding, Review, Rule


def _discloses(clause: Clause) -> bool:
    if learned.reads_as(clause, "amended") or words.NOT_REGISTERED.occurs(clause.text):
        return True
    if clause.sentence.endswith("?") or learned.reads_as(clause, "registered"):
        return False  # "we followed the original plan" owns up to nothing
    return any(
        not is_negated(clause.text[: cue.start()]) and not words.DENIES.opens(clause.text[cue.end() :])
        for cue in words.DISCLOSES.all(clause.text)
    )


def check(review: Review) -> Iterator[Finding]:
    changed = [t.outline for t in review.shared(runs_discussed) if criteria.late_changes(t.outline)]
    if changed and not any(map(_discloses, review.shared(clauses_of))):
        for run in changed:
            message = f"the plan of {run.results.name} changed after results were shown"
            advice = "say what was amended and why, and give the verdict before and after"
            yield Finding(f"{message}, and the write-up never says so", advice, criteria.late_changes(run))


RULE = Rule("undisclosed-amendment", check, needs_plan=True)
