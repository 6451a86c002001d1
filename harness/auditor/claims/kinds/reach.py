"""Claims that reach past a run: to other models, to any input, or to new rows."""

from harness.auditor.claims import criteria
from harness.auditor.claims.kind import is_whole_clause
from harness.auditor.claims.kinds.every import no_exception, rows_against
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.support import Support, cited, set_of
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import reach as words
from harness.auditor.claims.words.common import FIGURE, SHORTFALL
from harness.auditor.finding import Finding
from harness.errors import listed
from harness.results import value

CLASS_OF_MODELS = 5
FEW_FLIPS = 0.1  # of a set's pairs


def other_models(reading: Reading, cue: Match) -> Finding | None:
    is_plural = words.MODELS.fills(cue[0])
    if is_plural and (reading.says(words.COMMONPLACE) or words.SOME.closes(reading.before(cue))):
        return None
    is_of_the_class = words.ALL_MODELS.fills(cue[0]) or (is_plural and cue[0] != "models")
    means_ours = not is_of_the_class or reading.says(words.TESTED) or words.EACH_MODEL.opens(cue[0])
    models = list(dict.fromkeys(model for run in reading.every_run for model in run.models))
    if not models or len(models) >= (2 if means_ours else CLASS_OF_MODELS):
        return None
    ran = "only one was run" if len(models) == 1 else f"only {len(models)} were run"
    evidence = [f"model: {model}" for model in models]
    return reading.finding(cue, f"speaks of models at large; {ran}", f'write "in {listed(models)}"', evidence)


def _past_the_sets(reading: Reading, cue: Match, message: str) -> Finding:
    evidence = [f"sets measured: {listed(reading.run.label_values['set'])}"]
    return reading.finding(cue, message, "name the sets that it held on", evidence)


def other_inputs(reading: Reading, cue: Match) -> Finding | None:
    """As in "any kind of request", and "extends to age" where the plan holds no word of it."""
    if reading.says(words.TESTED):
        return no_exception(reading, cue, rows_against(reading))
    if reading.says(words.ALL_MODELS, words.ACROSS_MODELS):
        return None  # more runs would earn that
    if not words.ANYTHING.fills(cue[0]):
        reach = reading.text if is_whole_clause(cue) else words.REACH_ENDS.split(reading.after(cue))[0]
        is_of_new_rows = is_whole_clause(cue) and reading.says(words.GENERALISES, words.IT_WORKS)
        if is_of_new_rows or not _is_foreign(reading, reach):
            return None
    return _past_the_sets(reading, cue, "reaches past the rows that were tested")


def _is_foreign(reading: Reading, reach: str) -> bool:
    named = {name for m in reading.topics.mentions(reach) if m.dimension == "set" for name in m.values}
    if named and named.isdisjoint(reading.run.label_values["set"]):
        return True  # planned, and never run
    known = set().union(*(run.vocabulary for run in reading.every_run))
    said = set(terms(reach)) - words.UNREMARKABLE
    return not reading.says(FIGURE) and len(said - known) * 3 >= len(said) > 0


def unrun_set(reading: Reading) -> Finding | None:
    """A result given for a set that is in the plan, and was never run."""
    run, cue = reading.run, reading.claim(words.LIKEWISE)
    named = {str(name) for m in reading.mentions_of("set") if m.by == "name" for name in m.values}
    unrun = {name for name in named if name not in run.label_values["set"] and not run.is_seen(name)}
    if not cue or not unrun:
        return None
    return _past_the_sets(reading, cue, f"is said of {listed(sorted(unrun))}, which was not run")


def new_rows(reading: Reading) -> Finding | None:
    """As in "it works" and "it generalises", with no word of how far."""
    cue = reading.claim(words.GENERALISES) or reading.claim(words.IT_WORKS)
    if not cue or reading.sentence_says(words.QUALIFIED, SHORTFALL) or reading.named("pair"):
        return None
    run = reading.run
    sets, steps = reading.sets(Distance.SENTENCE), reading.steps(Distance.SENTENCE)
    if len(sets) < len(run.set_names) and all(map(run.is_seen, sets)):
        return None
    measured = {name for step in steps for name in run.sets_of(step) if name in run.label_values["set"]}
    unseen = {name for name in sets & measured if not run.is_seen(name) and not run.is_control(name)}
    if not unseen and words.GENERALISES.occurs(cue[0]):
        return _past_the_sets(reading, cue, "claims new rows; no unseen set was measured")
    if not (evidence := _against_new_rows(run, steps, unseen or sets)):
        return None
    advice = "say on which rows it held, and on which it did not"
    return reading.finding(cue, "claims more than the rows bear out", advice, evidence[:4])


def _against_new_rows(run: Support, steps: set[str], sets: set[str]) -> list[str]:
    flips = [m for m in run.whole("flipped") if set_of(m) in sets and m.labels.get("step") in steps]
    many = [m for m in flips if value(m) > FEW_FLIPS * (run.summary(set_of(m)).pairs or 0)]
    missed = [
        name
        for name, criterion in run.missed.items()
        if criterion.labels.get("step") in steps
        and criterion.decides
        and criterion.metric not in ("embedder_margin", "kl")
        and criteria.subjects(run, criterion).get("set", set()) & sets
    ]
    return [*cited(many), *(criteria.shown(run, name) for name in missed)]
