"""Claims that a result is more than chance, against the tests that the run holds."""

from harness.auditor.claims import movement
from harness.auditor.claims.kind import is_whole_clause
from harness.auditor.claims.metric_words import EMBEDDER, RANDOM, SHUFFLES
from harness.auditor.claims.phrases import folded
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.support import EDITS, Support, cited, excludes_zero, set_of
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import control as words
from harness.auditor.finding import Finding
from harness.results import Label, Metric, value

_SIZE_ALONE = "report the size alone, and say that no control was run"


def more_than_chance(reading: Reading, cue: Match) -> Finding | None:
    """As in "significant", "no fluke" and "beats random directions"."""
    # Two sizes side by side are a description, and no test.
    is_description = words.BEATS_CONTROL.fills(cue[0]) and reading.sentence_says(words.DESCRIBES)
    if is_description and not reading.says(words.SURELY):
        return None
    if reading.says(RANDOM, SHUFFLES, EMBEDDER) or "control" in reading.text:
        return unbeaten(reading, cue)
    if not (gaps := _gaps_meant(reading)):
        return None if reading.sentence_says(words.INTERVAL) else unbeaten(reading, cue)
    if any(map(excludes_zero, gaps)):
        return None
    return reading.against(cue, "claims more than chance; the gap is not shown to be", gaps)


def _gaps_meant(reading: Reading) -> list[Metric]:
    """The unedited gaps, if the clause is about them and not about an edit."""
    kinds = {reading.run.kinds[step] for step in reading.steps(Distance.SENTENCE)}
    is_about_them = "read" in kinds or ("ablate" in kinds and reading.says(words.OF_THE_GAP))
    if not is_about_them or reading.says(words.OF_AN_EDIT):
        return []
    return reading.narrow("gap", within=Distance.PARAGRAPH)


def untested(reading: Reading, cue: Match) -> Finding | None:
    """To beat word counts, another layer or another pooling significantly needs a criterion on that."""
    if is_whole_clause(cue) and not reading.says(words.A_TEST):
        return None
    is_judged = any(criterion.minus for criterion in reading.run.criteria.values())
    is_against_a_control = reading.sentence_says(RANDOM, SHUFFLES, EMBEDDER, words.INTERVAL)
    if is_judged or is_against_a_control or not reading.says(words.TWO_THINGS):
        return None
    message = "claims a test of this difference, which the run does not hold"
    return reading.finding(
        cue, message, "give both values, and drop the word", ["no criterion is on a difference"]
    )


def _steps_meant(reading: Reading) -> set[Label]:
    run = reading.run
    if reading.says(EMBEDDER, words.SHUFFLED_LABELS):
        steps = run.steps_of("probe")
    else:
        is_edit = reading.says(RANDOM, words.SPECIFIC) or (
            reading.says(words.OF_AN_EDIT) and "probe" not in reading.text
        )
        steps = run.steps_of(*EDITS) if is_edit else []
    return reading.topic.values("step", steps or run.kinds, Distance.HEADING)


def unbeaten(reading: Reading, cue: Match) -> Finding | None:
    """A finding, unless a test that the clause could rest on passed."""
    run, steps = reading.run, _steps_meant(reading)
    names_a_margin = reading.says(words.A_MARGIN) and not reading.says(RANDOM, SHUFFLES)
    is_margin = (reading.says(EMBEDDER) or names_a_margin) and run.select("embedder_margin")
    held = run.whole("embedder_margin") if is_margin else run.whole("random_p", "shuffled_p")
    of_steps = [test for test in held if test.labels.get("step") in steps]
    tests = reading.topic.without("metric", "step").narrow(of_steps, Distance.PARAGRAPH)
    if is_margin and (named := reading.named("set")) and named.isdisjoint(map(set_of, tests)):
        tests = []  # the embedder was not run on those rows
    is_tested = not reading.named("set", Distance.SENTENCE).isdisjoint(map(set_of, of_steps))
    if not is_margin and of_steps and not is_tested and (found := _untested_set(reading, cue)):
        return found
    quoted = [test for test in of_steps if f"= {value(test):g}" in reading.clause.sentence]
    is_scripted = any(_scripted_control(run, str(step)) for step in steps)
    if is_scripted or any(_passes(reading, test) for test in tests + quoted):
        return None
    if tests:
        if words.ONLY_RAN.opens(cue[0]):
            return None
        lack = "the run is void" if run.is_void else "its test did not pass"
        return reading.against(cue, f"claims more than chance; {lack}", tests)
    if any(run.beats_random(str(step)) for step in steps):
        return None
    evidence = [
        f"step {step}: no random directions or shuffled labels" for step in sorted(map(str, steps))[:3]
    ]
    return reading.finding(cue, "claims a control that was never run", _SIZE_ALONE, evidence)


def _untested_set(reading: Reading, cue: Match) -> Finding | None:
    """A set that was measured, and on which no control was run."""
    run, sets = reading.run, reading.named("set", Distance.SENTENCE)
    effects = [m for m in run.whole("removed_gap", "slope", "test_f1") if set_of(m) in sets]
    is_clear = any(m.metric != "test_f1" and excludes_zero(m) for m in effects)
    if not effects or (is_clear and not reading.says(RANDOM, SHUFFLES, words.LUCK)):
        return None
    message = f"claims a control that was never run on {set_of(effects[0])}"
    return reading.finding(cue, message, _SIZE_ALONE, cited(effects))


def _passes(reading: Reading, test: Metric) -> bool:
    if test.metric != "embedder_margin":
        return reading.run.is_significant(test)
    # A margin that is surely below zero is a significant loss, and no significant win.
    probe_wins = (
        r.sign > 0 and EMBEDDER.occurs(reading.text[slice(*r.right)])
        for r in movement.rankings(reading.clause)
    )
    return excludes_zero(test) and not reading.run.is_void and (value(test) > 0 or not any(probe_wins))


def _scripted_control(run: Support, step: str) -> bool:
    """Whether the author's own script passed a criterion that reads as a control."""
    passed = (
        name for name in run.criteria_of(step) if run.kinds[step] == "script" and run.verdict(name) == "pass"
    )
    described = ((run.criteria[n], f"{n} {run.criteria[n].metric} {run.criteria[n].about}") for n in passed)
    return any(criterion.minus or words.A_CONTROL.occurs(folded(text)) for criterion, text in described)
