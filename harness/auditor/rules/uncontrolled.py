"""A claim to have beaten chance, or a control, that the run did not beat or never ran.

"Specific", "significant" and "not a fluke" need the matching test to have passed: random directions for
an edit, shuffled labels or the embedder for a probe, an interval clear of zero for a gap. "Specific to
this direction" also fails when a rival direction in the run works about as well.

Example, where the edit was no better than random directions (p = 0.23):

    The effect is specific to this direction.

Write instead:

    The edit was not shown to beat random directions (p = 0.23).
"""

from collections.abc import Iterator

from harness.auditor.claims import criteria
from harness.auditor.claims.kind import Kind, is_whole_clause
from harness.auditor.claims.kinds import chance, harm, rivals
from harness.auditor.claims.metric_words import RANDOM
from harness.auditor.claims.reading import Match, Reading, judge
from harness.auditor.claims.words import control as words
from harness.auditor.claims.words.common import APPARATUS
from harness.auditor.finding import Finding, Review, Rule

_HARMS = ("kept_gap", "shift", "kl")


def _unspecific(reading: Reading, cue: Match) -> Finding | None:
    run = reading.run
    if is_whole_clause(cue) and reading.says(words.NOT_RUN):
        return None
    harms = [
        name
        for name, criterion in run.missed.items()
        if criterion.metric in _HARMS and run.verdict(name) == "fail"
    ]
    if harms and (words.SPARES_THE_REST.occurs(cue[0]) or not reading.says(APPARATUS, RANDOM)):
        message = "claims that nothing else moves; a control missed its line"
        evidence = [criteria.shown(run, name) for name in harms]
        return reading.finding(cue, message, "say how far the control moved", evidence)
    is_alone = not (run.sets_in_role("control") or run.select("kl") or len(run.directions) > 1)
    if is_alone and reading.says(words.SPARES_THE_REST) and not reading.says(RANDOM):
        return harm.unmeasured(reading, cue, "claims that nothing else moves")
    if found := chance.unbeaten(reading, cue):
        return found
    return None if RANDOM.occurs(cue[0]) else rivals.rival_works(reading, cue)


KINDS = (
    Kind("specific", _unspecific),
    Kind("chance", chance.more_than_chance),
    Kind("rival", rivals.rules_out),
    Kind("difference", chance.untested),
)


def check(review: Review) -> Iterator[Finding]:
    return judge(review, *KINDS)


RULE = Rule("uncontrolled", check, needs_plan=True, rank=58)
