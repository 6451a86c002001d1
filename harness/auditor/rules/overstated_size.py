"""A word for a size that the measured size does not reach.

"Removes", "gone", "intact" and "no side effects" need 95%. "Almost all" and "barely changed" need 80%,
and "most" more than half. "Halves", "doubles" and "dwarfs" are checked against the ratio of the two
values. A claim that names no set is judged on the rows that were not seen. Removing a *direction* is a
method, and no claim.

Example, where the edit removed 61% of the gap:

    The edit removes the bias.

Write instead:

    The edit cuts the gap on the essays by 61%.
"""

from collections.abc import Iterator

from harness.auditor.claims.kind import Kind
from harness.auditor.claims.kinds import harm, ratio, removal
from harness.auditor.claims.reading import judge
from harness.auditor.finding import Finding, Review, Rule

KINDS = (
    Kind("intact", harm.intact),
    Kind("most", removal.over_half),
    Kind("restored", removal.restored),
    Kind("gone", removal.gone),
    Kind("perfect", ratio.perfect),
    removal.always_or_never,
    removal.a_fraction,
    ratio.multiple,
    ratio.equal,
    ratio.no_gap,
    Kind("idle", harm.idle),
)


def check(review: Review) -> Iterator[Finding]:
    # A figure that the number rules confirmed is no overstatement.
    confirmed = (link for link in review.links if link.status == "confirmed" and not link.number.in_words)
    ends = {(link.passage, link.span[1]) for link in confirmed}
    return (found for found in judge(review, *KINDS) if (found.passage, found.span[1]) not in ends)


RULE = Rule("overstated-size", check, needs_plan=True, rank=50)
