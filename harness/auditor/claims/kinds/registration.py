"""Claims that a result was registered in advance, confirmed, or reproduced."""

from harness.auditor.claims import criteria
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import verdict as words
from harness.auditor.claims.words.common import FIGURE
from harness.auditor.finding import Finding
from harness.errors import listed

FOREIGN = 0.65  # of a prediction's words, for it to be none of the plan's


def of_a_pilot(reading: Reading, cue: Match) -> Finding:
    advice = 'write "in an exploratory pilot", and register a plan to confirm it'
    return reading.finding(cue, "is said of a pilot, which confirms nothing", advice, ["mode: exploratory"])


def of_a_rerun(reading: Reading, cue: Match) -> Finding | None:
    rerun = reading.run.results.rerun
    if rerun is None or not reading.run.did_not_reproduce:
        return None
    evidence = [f"first run: {rerun.first_verdict}; this run: {rerun.own_verdict}", *rerun.differences[:2]]
    advice = "give the first run's verdict, and say that the rerun differs"
    return reading.finding(cue, "is said of a rerun that did not reproduce the first run", advice, evidence)


def of_a_changed_plan(reading: Reading, cue: Match) -> Finding:
    message = "is said of a plan that changed after results were shown"
    advice = "say what was amended, and give the verdict before and after"
    return reading.finding(cue, message, advice, criteria.late_changes(reading.run))


def reproduced(reading: Reading) -> Finding | None:
    cue = reading.claim(words.REPRODUCED) if reading.run.did_not_reproduce else None
    return of_a_rerun(reading, cue) if cue else None


def registered(reading: Reading, cue: Match) -> Finding | None:
    """As in "pre-registered", "fixed in advance" and "the plan never changed"."""
    run = reading.run
    if reading.says(words.THE_REST) or (reading.says(words.A_CHANGE) and not reading.says(words.UNCHANGED)):
        return None
    if words.ONE_TO_COME.closes(reading.before(cue)):
        return None
    if run.is_pilot:
        return None if words.UNCHANGED.fills(cue[0]) else of_a_pilot(reading, cue)
    about = criteria.named(run, reading.text, reading.topic, Distance.OWN)
    if run.amended and all(map(run.changed_late, about)):
        return of_a_changed_plan(reading, cue)
    return unplanned(reading, cue)


def unplanned(reading: Reading, cue: Match) -> Finding | None:
    if subject := _unplanned_part(reading) or _unplanned_prediction(reading):
        message = f"is said of {subject}, on which the plan has no criterion"
        evidence = [f"criteria: {listed(reading.run.judgments, most=8)}"]
        return reading.finding(cue, message, "call it an exploratory observation", evidence)
    return None


def _unplanned_part(reading: Reading) -> str | None:
    """A layer, set or step that the clause calls a registered test, though no criterion is about it."""
    run = reading.run
    if not reading.sentence_says(words.A_RESULT, words.BORNE_OUT):
        return None
    for dimension in ("layer", "set", "step", "pooling", "amplitude", "pair"):
        named = {label for m in reading.mentions_of(dimension) if m.by != "about" for label in m.values}
        planned = {v for c in run.criteria.values() for v in criteria.subjects(run, c).get(dimension, ())}
        if dimension == "layer":
            planned |= {layer for layer in map(run.layer_of, run.kinds) if layer is not None}
        is_open = any(dimension in criterion.each for criterion in run.criteria.values())
        is_a_result = planned or (dimension in ("pair", "layer") and reading.sentence_says(words.BORNE_OUT))
        if named and is_a_result and named.isdisjoint(planned) and not is_open:
            return f"{dimension} {listed(sorted(map(str, named)))}"
    return None


def _unplanned_prediction(reading: Reading) -> str | None:
    """What is said to have been registered and borne out, if its words are not the plan's."""
    run = reading.run
    if not (
        reading.says(words.BORNE_OUT) and reading.says(words.REGISTERED) and reading.says(words.A_PREDICTION)
    ):
        return None
    if reading.says(words.ALL, words.WHOLE_STUDY, FIGURE):
        return None
    said = set(terms(words.REGISTERED.blank(reading.text))) - words.EVERYDAY
    is_named = criteria.named(run, reading.text, reading.topic, Distance.OWN)
    foreign = said - run.vocabulary
    return (
        "a prediction" if len(foreign) >= max(2, (FOREIGN if is_named else FOREIGN / 2) * len(said)) else None
    )
