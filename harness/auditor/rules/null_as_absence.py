"""A test that found nothing, retold as proof that there is nothing.

A probe may fail because it is linear, an edit because it was made at the wrong layer, and a void run says
nothing at all. "The model has no…" is earned only by a criterion that bounds the effect, such as
`at_most` or `between`, and passed.

Example, where the probe did not beat shuffled labels:

    The model has no representation of authenticity.

Write instead:

    The probe found no sign of authenticity in the activations.
"""

from collections.abc import Iterator

from harness.auditor.claims import criteria
from harness.auditor.claims.kind import Kind
from harness.auditor.claims.outline import has_ceiling
from harness.auditor.claims.reading import Match, Reading, judge
from harness.auditor.claims.support import ALPHA, cited, excludes_zero, set_of
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import absence as words
from harness.auditor.finding import Finding, Review, Rule
from harness.results import Criterion, value

# These say how well one method did, so a small value bounds nothing that the model knows.
_OF_ONE_METHOD = ("candidate", "recovered", "recovered_reverse", "probe_f1", "layer_f1", "test_f1")
_NO_EFFECT_SIZE = ("kl", "flipped", "backwards", "leaks", "random_p", "shuffled_p")


def _is_about(reading: Reading, criterion: Criterion, *, or_kin: bool) -> bool:
    run, sets, layers = reading.run, reading.sets(Distance.SENTENCE), reading.named("layer")
    subjects = criteria.subjects(run, criterion)
    own = set(map(str, subjects.get("set", sets)))
    is_on_layer = not layers or not layers.isdisjoint(subjects.get("layer", layers))
    return is_on_layer and not sets.isdisjoint(set().union(*map(run.kin, own)) if or_kin else own)


def _is_bounded(reading: Reading) -> bool:
    """Whether a criterion that holds this very effect to be small passed."""
    run = reading.run
    unfit = _NO_EFFECT_SIZE + (_OF_ONE_METHOD if reading.says(words.INNER) else ())
    names_a_place = len(reading.sets(Distance.SENTENCE)) < len(run.set_names) or reading.named("layer")
    if run.not_passed and not names_a_place:
        return False
    passed = (criterion for name, criterion in run.criteria.items() if run.verdict(name) == "pass")
    bounds = (criterion for criterion in passed if has_ceiling(criterion) and criterion.metric not in unfit)
    return any(_is_about(reading, criterion, or_kin=False) for criterion in bounds)


def _empty_tests(reading: Reading) -> list[str]:
    """The verdicts or, with no criterion on them, the values that the claim would rest on."""
    run = reading.run
    is_inner = reading.says(words.INNER) or len(run.not_passed) == len(run.results.criteria)
    missed = run.failed_gates + [name for name, c in run.missed.items() if _is_about(reading, c, or_kin=True)]
    if missed := missed or (run.not_passed if is_inner or reading.sentence_says(words.FAILURE) else []):
        return [criteria.shown(run, name) for name in list(dict.fromkeys(missed))[:3]]
    nulls = [p for p in run.whole("random_p", "shuffled_p") if value(p) > ALPHA]
    nulls += [metric for metric in run.whole("gap", "slope") if metric.interval and not excludes_zero(metric)]
    nulls += filter(value, run.select("no_effect"))
    nulls = [metric for metric in nulls if set_of(metric) in reading.sets(Distance.SENTENCE)]
    is_of_one_method = is_inner or reading.named("layer", Distance.SENTENCE)
    weak = reading.narrow(*_OF_ONE_METHOD, within=Distance.SENTENCE) if is_of_one_method else []
    return cited(nulls or weak) or [criteria.shown(run, name) for name in run.not_passed[:3]]


def _unearned(reading: Reading, cue: Match) -> Finding | None:
    is_edited = reading.run.steps_of("ablate", "steer") and reading.says(words.SINCE_THE_EDIT)
    if is_edited and not reading.sentence_says(words.FAILURE):
        return None  # what an edit achieved is a matter of size
    if _is_bounded(reading) or not (evidence := _empty_tests(reading)):
        return None
    wording = (
        "the run is void, and says nothing either way"
        if reading.run.is_void
        else "this test did not detect it"
    )
    message = "claims an absence; a test that finds nothing does not show one"
    return reading.finding(cue, message, f'write "{wording}"', evidence)


KINDS = (Kind("absence", _unearned),)


def check(review: Review) -> Iterator[Finding]:
    return judge(review, *KINDS)


RULE = Rule("null-as-absence", check, needs_plan=True, rank=48)
