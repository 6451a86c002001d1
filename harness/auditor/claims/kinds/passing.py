"""Claims that a run, all its criteria or one of them passed."""

import re
from collections.abc import Sequence

from harness.auditor.claims import criteria, movement
from harness.auditor.claims.kind import Kind
from harness.auditor.claims.kinds.registration import of_a_changed_plan, of_a_pilot, of_a_rerun, unplanned
from harness.auditor.claims.metric_words import EMBEDDER
from harness.auditor.claims.phrases import folded
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.stance import Stance
from harness.auditor.claims.support import SWEPT
from harness.auditor.claims.terms import count
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import verdict as words
from harness.auditor.claims.words.common import SHORTFALL
from harness.auditor.claims.words.disclosure import VERDICT
from harness.auditor.finding import Finding
from harness.errors import listed
from harness.results import value

_PHRASE_BEGINS = re.compile(",| and (?=the|it|we)")


def _no_pass(reading: Reading, cue: Match, names: Sequence[str]) -> Finding | None:
    run = reading.run
    verdicts = listed(f"{name} is {run.verdict(name).replace('fail', 'a fail')}" for name in names)
    advice = f"say that {listed(names)} did not pass, and give the value beside its line"
    evidence = [criteria.shown(run, name) for name in names[:4]]
    return reading.finding(cue, f"claims a pass; {verdicts}", advice, evidence) if names else None


def whole_run(reading: Reading, cue: Match) -> Finding | None:
    """As in "the hypothesis is confirmed" and "the study was a success"."""
    run = reading.run
    near = reading.text[max(cue.start() - 20, 0) : cue.end()]
    if words.IN_PART.occurs(near) or words.NOTHING.closes(reading.text):
        return None
    is_a_pass = reading.says(words.PASSES, words.REGISTERED, words.SETTLES)
    is_of_a_part = is_a_pass and not reading.says(words.WHOLE_RUN)
    if not reading.says(words.CONFIRMS, words.SUCCEEDS) and (is_of_a_part or reading.says(SHORTFALL)):
        return None
    if reading.clause.passage.row and _is_of_one_criterion(reading):
        return None
    is_overall = words.OVERALL.occurs(cue[0])
    if run.is_pilot and (words.CONFIRMS.occurs(cue[0]) or is_overall):
        is_modest = words.MERELY_FITS.occurs(cue[0]) and "pilot" in reading.text
        return None if is_modest else of_a_pilot(reading, cue)
    earlier = {
        verdict for amendment in run.results.amendments for verdict in amendment.verdicts_before.values()
    }
    if earlier - {"pass"} and reading.says(words.AS_FIRST_WRITTEN):
        return of_a_changed_plan(reading, cue)
    if (rerun := run.results.rerun) and rerun.own_verdict == "pass" != rerun.first_verdict:
        return None if "first run" in reading.previous else of_a_rerun(reading, cue)
    is_whole = is_overall or run.is_void or reading.says(words.ALL, words.WHOLE_STUDY)
    if not is_whole and reading.sentence_says(VERDICT):
        return None  # one prediction held, and the sentence owns up to another
    about = [] if is_whole else criteria.named(run, reading.clause.sentence, reading.topic)
    if about:
        return _no_pass(reading, cue, about) if set(about) <= set(run.not_passed) else None
    return _no_pass(reading, cue, run.failed_gates or list(filter(run.decides, run.not_passed)))


def _is_of_one_criterion(reading: Reading) -> bool:
    """Whether a table's row is headed by one criterion's name, or its column is about an earlier verdict."""
    passage = reading.clause.passage
    earlier = (name for amendment in reading.run.results.amendments for name in amendment.verdicts_before)
    is_named = passage.row[0].text in {*reading.run.judgments, *earlier}
    return is_named or words.EARLIER_COLUMN.occurs(folded(passage.column_header))


def valid(reading: Reading) -> Finding | None:
    cue = reading.claim(words.VALID, Stance.STATED) if reading.run.failed_gates else None
    return _no_pass(reading, cue, reading.run.failed_gates) if cue else None


def all_criteria(reading: Reading) -> Finding | None:
    """As in "every bar was cleared", "nothing failed" and "four of four passed"."""
    run, none_failed = reading.run, reading.claim(words.NONE_FAILED, Stance.STATED)
    cue = none_failed or (
        reading.claim(words.PASSES, Stance.STATED) if reading.says(words.ALL, words.TALLY) else None
    )
    if not cue or reading.says(words.THE_REST) or not (none_failed or _is_of_them_all(reading, cue)):
        return None
    tally, names = words.TALLY.search(reading.text), _all_of(reading)
    missed = [
        name for name in names if name in run.not_passed and (not none_failed or run.verdict(name) == "fail")
    ]
    # "Three of four", or "both transfer criteria", claims only that so many passed.
    if counted := tally or words.SOME_KIND.search(reading.text):
        missed = missed if count(counted[1] or "two") > len(names) - len(missed) else []
    return _no_pass(reading, cue, missed)


def _is_of_them_all(reading: Reading, cue: Match) -> bool:
    """Not so in "both slopes clear the line", nor where "every" comes in a later phrase."""
    later = reading.after(cue).partition(", ")[0]
    return any(
        kind.occurs(text) for kind in (words.ALL, words.TALLY) for text in (reading.before(cue), later)
    )


def _all_of(reading: Reading) -> list[str]:
    run = reading.run
    if reading.says(words.GATES):
        return list(run.judgments if "criteri" in reading.text else run.results.gates)
    scores = (
        {} if reading.says(words.TALLY) else criteria.scores(run, reading.text, reading.topic, Distance.OWN)
    )
    about = [name for name, score in scores.items() if score >= criteria.NAMED]
    return about or [
        name for name in run.results.criteria if run.decides(name) or not reading.says(words.DECIDING)
    ]


def one_criterion(reading: Reading) -> Finding | None:
    """A criterion said to have passed: in a table or a verdict line, by the phrase alone."""
    column = folded(reading.clause.passage.column_header)
    is_a_verdict = reading.clause.passage.row or words.A_VERDICT_LINE.fills(reading.text)
    for cue in reading.claims(words.PASSES, Stance.STATED) if is_a_verdict else ():
        is_no_verdict = words.BARE_YES.fills(cue[0]) and not words.VERDICT_COLUMN.occurs(column)
        if not is_no_verdict and (found := passed(reading, cue)):
            return found
    return None


def passed(reading: Reading, cue: Match) -> Finding | None:
    run, about = reading.run, said_to_pass(reading, cue)
    if about and run.is_pilot and words.CONFIRMED.opens(cue[0]):
        return of_a_pilot(reading, cue)
    # To be above a ceiling is to miss it.
    ceilings = [name for name in about if name in run.criteria and "at_most" in run.criteria[name].line]
    if ceilings and words.OVER.opens(cue[0]):
        return None
    missed = [name for name in about if _did_not_pass(reading, name)]
    if missed and (missed == about or reading.says(words.EACH_OF_THEM)):
        return _no_pass(reading, cue, missed)
    before = {v for a in run.results.amendments for name, v in a.verdicts_before.items() if name in about}
    if before - {"pass"} and reading.says(words.AS_FIRST_WRITTEN, words.AHEAD):
        return of_a_changed_plan(reading, cue)
    return None if reading.clause.passage.row else unplanned(reading, cue)


def confirmed(reading: Reading, cue: Match) -> Finding | None:
    return of_a_pilot(reading, cue) if reading.run.is_pilot else whole_run(reading, cue)


def said_to_pass(reading: Reading, cue: Match) -> list[str]:
    """The criteria that these words are about, by ever wider context."""
    run, clause, topic = reading.run, reading.clause, reading.topic
    is_of_others = words.THE_REST.occurs(reading.text[: cue.end()]) or (
        reading.says(words.TALLY, words.ALL) and "pair" not in reading.text
    )
    if is_of_others or words.EARLIER_COLUMN.occurs(folded(clause.passage.column_header)):
        return []
    phrase = _PHRASE_BEGINS.split(reading.before(cue))[-1] + reading.text[cue.start() :]
    if not clause.passage.row and (SHORTFALL.occurs(phrase) or words.SOME_OF.occurs(phrase)):
        return []
    if words.THAT_TEST.occurs(reading.text) and (about := _last_named(reading)):
        return about
    contexts = [
        (clause.sentence, Distance.SENTENCE) if clause.passage.row else (phrase, Distance.OWN),
        (clause.sentence, Distance.PARAGRAPH),
        (f"{reading.previous} {reading.text}", Distance.PARAGRAPH),
    ]
    # Beside a shortfall, the rest of the sentence is about some other criterion.
    for text, within in contexts[:1] if clause.passage.row or reading.sentence_says(SHORTFALL) else contexts:
        if about := criteria.named(run, text, topic, within):
            return about
    # If none passed, it does not matter which is meant.
    is_a_verdict = (
        not reading.sentence_says(words.GATES, words.OF_A_FIGURE) and "check" not in clause.sentence
    )
    return list(run.results.criteria) if is_a_verdict else []


def _last_named(reading: Reading) -> list[str]:
    return criteria.named(reading.run, reading.previous, reading.topic, Distance.PARAGRAPH)


def _did_not_pass(reading: Reading, name: str) -> bool:
    """A criterion that failed over all may have passed for the pair, model or seed that the clause names."""
    run, criterion = reading.run, reading.run.criteria.get(name)
    if name not in run.not_passed or criterion is None or run.verdict(name) == "void":
        return name in run.not_passed
    if not any(reading.named(dimension, Distance.SENTENCE) for dimension in (*criterion.each, *SWEPT)):
        return True
    cases = reading.topic.without("metric").narrow(run.judged_by(name), Distance.SENTENCE)
    return not any(criterion.meets(value(case)) for case in cases)


def undecided_win(reading: Reading) -> Finding | None:
    """A flat "beats the embedder", of a margin whose test was not decided."""
    run = reading.run
    if not reading.says(EMBEDDER) or reading.sentence_says(SHORTFALL, words.TEMPERED):
        return None
    wins = (ranking for ranking in movement.rankings(reading.clause) if ranking.sign > 0 and ranking.merit)
    win = next((ranking for ranking in wins if EMBEDDER.occurs(reading.text[slice(*ranking.right)])), None)
    judged = [run.judging(margin) for margin in reading.narrow("embedder_margin", within=Distance.HEADING)]
    verdicts = {run.verdict(name) for names in judged for name in names}
    is_undecided = judged and all(judged) and verdicts <= {"inconclusive", "void"}
    return _no_pass(reading, win.words, judged[0]) if win and is_undecided else None


PASSED = Kind("passed", passed, (Stance.STATED,))
