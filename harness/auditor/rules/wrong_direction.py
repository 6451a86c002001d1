"""A rise, a fall or a ranking that the logged values have the other way round.

It checks "rose" and "lowers" against the sign of the change, "beats" and "higher than" against the order
of the two values, and "best" against the rest. Against plain logs, it checks the numbers in the sentence
itself, and comparisons of two things that the logs name.

A side that is left unsaid ("it is larger there") comes from the sentence before. A word such as "harsher"
is read on the readout's scale: up on blame, and down on a grade. If the words could mean several pairs of
values, it fires only when all of them disagree. It is silent where the clause gives figures that are not
those of the pair, or makes an exception.

Example, where layer 20 removed 54% of the gap, and layer 16 removed 61%:

    Ablation at layer 20 was more effective than at layer 16.

Write instead:

    Ablation at layer 16 was more effective than at layer 20.
"""

from collections.abc import Iterator

from harness.auditor.claims.kinds import change, ranking
from harness.auditor.claims.kinds.logged_order import against_logs
from harness.auditor.claims.reading import judge
from harness.auditor.finding import Finding, Review, Rule

KINDS = (
    ranking.comparative,
    change.moves,
    change.toward,
    ranking.mainly,
    ranking.favours,
    ranking.in_turn,
    ranking.extreme,
    change.has_a_sign,
    change.leans,
    change.flips,
)


def check(review: Review) -> Iterator[Finding]:
    yield from judge(review, *KINDS)
    yield from against_logs(review)
    for link in (link for link in review.links if link.wrong_sign):
        message, advice = f'"{link.number.text}" has the wrong sign', f'write "{link.correction}"'
        yield Finding(message, advice, [*map(str, link.facts[:4])], link.passage, link.span)


RULE = Rule("wrong-direction", check, rank=45)
