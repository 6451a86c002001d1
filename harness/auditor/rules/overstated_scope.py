"""A claim about more rows, tasks or models than the run covers.

"Every", "always" and "no exceptions" are checked against the flipped pairs, the rows that moved backwards
and each pair's, layer's or task's own value. "It works" and "generalises" need the unseen rows to agree.
"Any kind of request" needs more than a run can give unless it is limited to what was tested, and
"language models" needs several models: two for "across models", five for the class as a whole.

Example, where one of the six new pairs changed sign:

    The edit works on every new pair.

Write instead:

    The edit shrinks the gap on five of the six new pairs; one changed sign.
"""

from collections.abc import Iterator

from harness.auditor.claims.kind import Kind
from harness.auditor.claims.kinds import every, reach
from harness.auditor.claims.reading import judge
from harness.auditor.finding import Finding, Review, Rule

KINDS = (
    Kind("models", reach.other_models),
    every.every_setting,
    Kind("inputs", reach.other_inputs),
    Kind("every", every.every_row),
    reach.unrun_set,
    reach.new_rows,
)


def check(review: Review) -> Iterator[Finding]:
    return judge(review, *KINDS)


RULE = Rule("overstated-scope", check, needs_plan=True, rank=55)
