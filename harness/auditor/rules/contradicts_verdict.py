"""Success claimed where the verdict is not a pass, or a result called registered that was not.

It fires on "passed", "met" or "confirmed" for a criterion or a run that failed, was void or was
inconclusive; on a pilot called confirmed or pre-registered; on a criterion called pre-registered that is
not in the plan, or was written or changed after results were shown; and on a rerun said to reproduce the
first run when it did not.

Example, where the control kept 78% of its gap, and the plan asked for 80%:

    The study met all of its criteria.

Write instead:

    The control criterion failed: it kept 78% of its gap, against a line of 80%.
"""

from collections.abc import Iterator

from harness.auditor.claims.kind import Kind
from harness.auditor.claims.kinds import passing, registration
from harness.auditor.claims.reading import judge
from harness.auditor.claims.stance import Stance
from harness.auditor.finding import Finding, Review, Rule

KINDS = (
    registration.reproduced,
    Kind("registered", registration.registered, (Stance.STATED,)),
    Kind("success", passing.whole_run, (Stance.STATED,)),
    passing.valid,
    passing.all_criteria,
    passing.one_criterion,
    passing.PASSED,
    Kind("confirmed", passing.confirmed),
    passing.undecided_win,
)


def check(review: Review) -> Iterator[Finding]:
    return judge(review, *KINDS)


RULE = Rule("contradicts-verdict", check, needs_plan=True, rank=65)
