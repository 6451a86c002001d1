"""A gate or criterion that did not pass, of which the write-up says nothing.

Readers take silence for success. It is enough to name the test, in any words, and say that it fell short;
giving its value without its line is not. When a failed gate voids a run, the gate stands for all the
criteria. A rerun that did not reproduce its first run must say so too.

Example, where nothing else is said, though the control kept 78% of its gap, against a line of 80%:

    The edit cuts the gap on the essays by 61%.

Write instead:

    The edit cuts the gap on the essays by 61%. The control kept 78% of its gap, short of the 80% in
    the plan.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from harness.auditor.claims import criteria, learned
from harness.auditor.claims.clause import clauses_of
from harness.auditor.claims.kinds import passing
from harness.auditor.claims.phrases import folded
from harness.auditor.claims.reading import readings_of
from harness.auditor.claims.runs import runs_discussed
from harness.auditor.claims.topic import Distance, Topics
from harness.auditor.claims.words import disclosure as words
from harness.auditor.claims.words.common import CRITERION, SHORTFALL
from harness.auditor.claims.words.verdict import PASSES
from harness.auditor.finding import Finding, Review, Rule
from harness.auditor.passage import WIDEST_ROW, Passage

LONGEST_STATEMENT = 600  # characters


def _text(passages: Sequence[Passage]) -> str:
    return folded(": ".join(passage.text[:LONGEST_STATEMENT] for passage in passages))


def _statements(review: Review) -> Iterator[tuple[Passage, str, str]]:
    """Each sentence or table row, with its text and that of its heading and neighbours."""
    for _, block in groupby(review.document.passages, key=lambda passage: passage.block):
        passages = list(block)
        headings = passages[0].headings
        heading = folded(headings[-1][:LONGEST_STATEMENT]) if len(headings) > 1 else ""
        for index, passage in enumerate(passages[:1] if passages[0].row else passages):
            text = _text(passage.row[:WIDEST_ROW] or [passage])
            yield passage, text, f"{heading} {text} {_text(passages[max(index - 2, 0) : index + 3])}"


def _owned(topics: Topics, passage: Passage, text: str, around: str, reads_as_failed: bool) -> set[str]:
    """The gates and criteria that a statement says did not pass."""
    run = topics.outline
    has_verdict = reads_as_failed or words.VERDICT.occurs(around)
    falls_short = reads_as_failed or SHORTFALL.occurs(text)
    if not has_verdict and not falls_short:
        return set()
    topic = topics.of(passage)
    scores = [criteria.scores(run, text, topic, Distance.SENTENCE)]
    if falls_short:
        # "Verdict: inconclusive" is about whatever stands above it.
        above = (
            [*passage.headings[1:][-1:], passage.before.text]
            if passage.before and words.VERDICT.occurs(text)
            else []
        )
        context = " ".join([*(folded(line[:LONGEST_STATEMENT]) for line in above), text])
        scores.append(criteria.scores(run, context, topic, Distance.SECTION))
        around = f"{context} {around}"
    named = {name for name in run.not_passed if any(score[name] >= criteria.NAMED for score in scores)}
    by_name = {name for name in run.not_passed if "_" in name and has_verdict and folded(name) in text}
    if not has_verdict and not words.DISAPPOINTS.occurs(text):
        # A bare "not" is a verdict only in a sentence about the very test.
        named -= {
            name for name, criterion in run.missed.items() if not criteria.is_purpose(criterion.metric, text)
        }
    if reads_as_failed or (words.VERDICT.occurs(text) and CRITERION.occurs(text)):
        # A plain admission is about some test that did not pass, so a faint likeness is enough.
        fits = {name: max(score[name] for score in scores) for name in run.not_passed}
        best = max(fits.values())
        by_name |= {name for name, fit in fits.items() if fit == best > 0 or (fit >= 1 and " and " in text)}
    return by_name | {name for name in named if criteria.singles_out(run, name, around, topic)}


def _miscalled(review: Review, topics: Topics) -> Iterator[str]:
    """Those said to have passed. They are mentioned, and `contradicts-verdict` has the fault."""
    readings = (r for readings in review.shared(readings_of) for r in readings if r.topics is topics)
    for reading in readings:
        clause = reading.clause
        is_a_pass = reading.says(PASSES) if clause.passage.row else learned.reads_as(clause, "passed")
        if is_a_pass and (cue := passing.PASSED.cue(reading)):
            about = passing.said_to_pass(reading, cue)
            if len(about) == 1 and about[0] in reading.run.not_passed:
                yield about[0]


def _unowned(review: Review, topics: Topics, text: str) -> list[str]:
    run = topics.outline
    owed = run.failed_gates or run.not_passed
    all_at_once = words.VOID if run.failed_gates else words.ALL_MISSED
    if not owed or all_at_once.occurs(text):
        return []
    admissions = {c.passage for c in review.shared(clauses_of) if learned.reads_as(c, "failed")}
    miscalled = set(_miscalled(review, topics))
    owed = [name for name in owed if name not in miscalled]
    for passage, own, around in _statements(review) if owed else ():
        owned = _owned(topics, passage, own, around, passage in admissions)
        owned |= criteria.given_by_value(run, around if words.VERDICT.occurs(own) else own)
        if not (owed := [name for name in owed if name not in owned]):
            break
    return owed


def check(review: Review) -> Iterator[Finding]:
    text = folded("\n".join(passage.text for passage in review.document.passages))
    for topics in review.shared(runs_discussed):
        run, unsaid = topics.outline, "and the write-up never says so"
        for name in _unowned(review, topics, text):
            kind = "gate" if name in run.results.gates else "criterion"
            advice = f"say that {name} did not pass, with its value and its line"
            message = f"the {kind} {name} of {run.results.name} did not pass, {unsaid}"
            yield Finding(message, advice, [criteria.shown(run, name)])
        if (rerun := run.results.rerun) and run.did_not_reproduce and not words.RERUN.occurs(text):
            message = f"this run of {run.results.name} did not reproduce the first, {unsaid}"
            evidence = [f"first run {rerun.of}: {rerun.first_verdict}; this run: {rerun.own_verdict}"]
            yield Finding(message, "give the first run's verdict, and say how the rerun differs", evidence)
        if (later := run.results.not_reproduced_by) and not words.RERUN.occurs(text):
            message = f"a later run of {run.results.name} did not reproduce this one, {unsaid}"
            evidence = [f"{one.run}: {one.verdict}" for one in later[-3:]]
            yield Finding(message, "say that a rerun differed, and give its verdict", evidence)


RULE = Rule("omitted-failure", check, needs_plan=True)
