"""Claims that something else was ruled out: a rival direction, a confound, a control of another kind."""

from harness.auditor.claims.metric_words import EMBEDDER, RANDOM, SHUFFLES, WORD_COUNTS
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.support import set_of
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import control as words
from harness.auditor.finding import Finding
from harness.errors import listed
from harness.results import value

RIVALS = 0.6  # of the direction's own effect


def rival_works(reading: Reading, cue: Match) -> Finding | None:
    """Another direction that does as much to the same rows."""
    run = reading.run
    for own in reading.narrow("removed_gap", "slope", within=Distance.SENTENCE):
        step = str(own.labels.get("step"))
        if run.is_control(set_of(own)) or not run.beats_random(step):
            continue
        for other in run.whole(own.metric, set=set_of(own)):
            other_step = str(other.labels.get("step"))
            rival = run.direction_of(other_step)
            has_passed = set(run.criteria_of(other_step)).isdisjoint(run.not_passed)
            is_bounded = other_step in run.rivals and has_passed
            is_as_strong = abs(value(other)) >= RIVALS * abs(value(own))
            works = is_as_strong or (run.beats_random(other_step) and not is_bounded)
            if rival != run.direction_of(step) and works:
                message = f"claims one direction alone; the {rival} direction works too"
                return reading.against(cue, message, [other, own])
    return None


def rules_out(reading: Reading, cue: Match) -> Finding | None:
    """As in "we controlled for length" and "it beats a sentiment direction", if the plan has neither."""
    run, said = reading.run, set(terms(reading.text))
    if words.SIGNIFICANT.fills(cue[0]) and not reading.says(words.TWO_THINGS):
        return None
    if said.intersection(terms(" ".join(list(run.directions)[1:]))):
        return rival_works(reading, cue)
    is_planned = (
        any(all(run.is_control(str(name)) for name in m.values) for m in reading.mentions_of("set"))
        or reading.says(RANDOM, SHUFFLES, words.LUCK)
        or (len(run.directions) > 1 and "control" in said)
        or (run.steps_of("probe") and reading.says(EMBEDDER, WORD_COUNTS))
        or (run.sets_in_role("control") and reading.says(words.DAMAGE))
    )
    if is_planned:
        return None
    evidence = [f"steps: {listed(run.kinds)}", f"directions: {listed(run.directions) or 'none'}"]
    return reading.finding(
        cue, "claims a control that was never run", "name the controls that were run", evidence
    )
