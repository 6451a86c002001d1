"""Claims that an edit left something as it was, or that something does nothing."""

from itertools import groupby

from harness.auditor.claims import criteria
from harness.auditor.claims.comparison import with_random
from harness.auditor.claims.kinds import shares
from harness.auditor.claims.kinds.shares import level, short_of
from harness.auditor.claims.metric_words import EMBEDDER, RANDOM, WORD_COUNTS
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.support import ABSOLUTE, EDITS, MOST, NEARLY, set_of
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import harm as words
from harness.auditor.claims.words.common import EDITED, EFFECT
from harness.auditor.finding import Finding
from harness.results import Metric, value

NOTICEABLE_KL = 0.1
STILL_IN_FORM = 0.9  # of the answers, or of a probe's score: both are noisier than a gap
IDLE = {ABSOLUTE: 0.075, NEARLY: 0.35}  # what random directions may reach of the real effect
_BASELINES = {"embedder_f1": EMBEDDER, "words_f1": WORD_COUNTS}
_PROBED = {"layer": "layer_f1", "pooling": "probe_f1"}


def intact(reading: Reading, cue: Match) -> Finding | None:
    """As in "no side effects" and "the control is intact", against each measure of harm in turn."""
    names = " ".join(reading.text[mention.start : mention.end] for mention in reading.mentions_of("set"))
    if any(word[0] not in names for word in words.OF_THE_METHOD.all(reading.text)):
        return None
    is_mild = words.BARELY_CHANGED.fills(cue[0]) or words.PRESERVED.fills(cue[0])
    need = level(reading, cue, NEARLY if is_mild else ABSOLUTE)
    if reading.says(RANDOM):
        return _random_directions(reading, cue, need)
    if sides := _one_side(reading):
        moved = all(abs(value(shift)) > (1 - need) * abs(value(gap)) for shift, gap in sides)
        return reading.against(cue, "claims no change; that side moved", sides[0]) if moved else None
    return (
        _answers(reading, cue, need)
        or _transfer(reading, cue, need)
        or _bounded_shift(reading, cue)
        or _without_a_control(reading, cue)
        or _controls(reading, cue, need)
    )


def _one_side(reading: Reading) -> list[tuple[Metric, Metric]]:
    """If the words are about the rows of one label: their shift, beside the gap."""
    is_of_rows = (reading.says(words.ITS_ROWS) or " they " in reading.text) and not reading.says(
        EFFECT, words.ABILITY
    )
    if not is_of_rows or len(reading.named("label")) != 1:
        return []
    shifts = [m for m in reading.narrow("shift", within=Distance.HEADING) if "label" in m.labels]
    return [(shift, gap) for shift in shifts if (gap := reading.run.beside(shift, "gap", "label"))]


def _answers(reading: Reading, cue: Match, need: float) -> Finding | None:
    if not reading.says(words.ANSWERING):
        return None
    masses = reading.narrow("answer_mass_after", "readable_after", within=Distance.PARAGRAPH)
    for mass in masses:
        before = reading.run.beside(mass, mass.metric.removesuffix("_after"), "amplitude")
        if value(mass) >= min(need, STILL_IN_FORM) * (value(before) if before else 1):
            return None
    return reading.against(cue, "claims that the answers are as before; fewer are in form", masses)


def _transfer(reading: Reading, cue: Match, need: float) -> Finding | None:
    tests = reading.narrow("test_f1", within=Distance.PARAGRAPH)
    tests = [m for m in tests if set_of(m) in reading.named("set") or reading.kinds == {"probe"}]
    fits = reading.run.select("probe_f1")
    pairs = [
        (test, fit) for test in tests for fit in fits if fit.labels | {"set": set_of(test)} == test.labels
    ]
    if not pairs or any(value(test) >= value(fit) * max(need, STILL_IN_FORM) for test, fit in pairs):
        return None
    return reading.against(cue, "claims no loss; the probe scores lower there", pairs[0])


def _bounded_shift(reading: Reading, cue: Match) -> Finding | None:
    run = reading.run
    about = criteria.named(run, reading.text, reading.topic, Distance.OWN)
    moved = [
        m for name in about if run.verdict(name) == "fail" for m in run.judged_by(name) if m.metric == "shift"
    ]
    return reading.against(cue, "claims no change; the change is over the plan's line", moved)


def _without_a_control(reading: Reading, cue: Match) -> Finding | None:
    """With no control set, only the KL can say that an edit did no harm."""
    run, is_general = reading.run, words.HARMLESS.fills(cue[0])
    has_control = run.sets_in_role("control") and not reading.named("amplitude", Distance.PARAGRAPH)
    is_of_the_output = is_general or reading.says(words.OUTPUT)
    if has_control or not is_of_the_output or not run.steps_of(*EDITS):
        return None
    damage = reading.narrow("kl", within=Distance.PARAGRAPH)
    if not damage and is_general and reading.says(EDITED):
        return unmeasured(reading, cue, "claims that nothing else changed")
    if any(value(kl) <= NOTICEABLE_KL or (run.judging(kl) and run.stands(kl)) for kl in damage):
        return None
    return reading.against(cue, "claims that nothing else changed; the KL says otherwise", damage)


def unmeasured(reading: Reading, cue: Match, claim: str) -> Finding:
    """For a claim of no side effects, where the run looked for none."""
    advice = "say that side effects were not measured"
    return reading.finding(cue, f"{claim}; nothing else was measured", advice, ["no control set, and no KL"])


def _controls(reading: Reading, cue: Match, need: float) -> Finding | None:
    run = reading.run
    if _quotes_a_pass(reading, cue):
        return None
    # With several controls and none named, the claim is made of each.
    for _, of_one_set in groupby(sorted(shares.kept(reading), key=set_of), key=set_of):
        if found := short_of(reading, cue, need, list(of_one_set)):
            return found
    damage = reading.narrow("kl", within=Distance.SENTENCE)
    failed = [kl for kl in damage if any(run.verdict(name) == "fail" for name in run.judging(kl))]
    return reading.against(
        cue, "claims that nothing else changed; the damage is over the plan's line", failed
    )


def _quotes_a_pass(reading: Reading, cue: Match) -> bool:
    """Whether this is a passed criterion's own `about`, in a table of verdicts."""
    run = reading.run
    abouts = (set(terms(c.about or "")) for name, c in run.criteria.items() if run.verdict(name) == "pass")
    in_table = bool(reading.clause.passage.row) and ": pass" in reading.clause.sentence
    return in_table and any(about.issuperset(terms(cue[0])) for about in abouts)


def _random_directions(reading: Reading, cue: Match, need: float) -> Finding | None:
    pairs = with_random(reading, reading.topic.without("metric"))
    pairs = [pair for pair in pairs if pair.first.metric == "removed_gap" and "gap" in reading.text] or pairs
    reached = min((random / (real or 1) for real, random in (pair.values for pair in pairs)), default=0)
    if reached <= IDLE.get(need, MOST):
        return None
    message = f"claims that random directions do nothing; they reach {reached:.0%} of the real effect"
    return reading.against(cue, message, [pairs[0].second, pairs[0].first])


def idle(reading: Reading, cue: Match) -> Finding | None:
    """As in "does nothing": of random directions, a rival direction, a baseline or a layer."""
    need = level(reading, cue)
    if RANDOM.occurs(reading.text[: cue.end()]):
        return _random_directions(reading, cue, need)
    reached = _reached(reading, cue)
    need = need if reading.named("layer") else NEARLY
    effects = [metric for metric, _ in reached]
    is_idle = any(share <= 1 - need for _, share in reached)
    return None if is_idle else reading.against(cue, "claims no effect; the run has one", effects)


def _reached(reading: Reading, cue: Match) -> list[tuple[Metric, float]]:
    """The effects of the named baseline, layer, step, pair or set, each as a share of a full effect."""
    run, subject = reading.run, reading.topic_at(0, cue.end())
    if run.steps_of("probe"):
        baselines = [name for name, said in _BASELINES.items() if reading.says(said)]
        if names := baselines or [name for d, name in _PROBED.items() if reading.named(d)][:1]:
            floor = max(map(value, run.select("shuffled_f1")), default=0.5)
            return [(f1, (value(f1) - floor) / (1 - floor or 1)) for f1 in reading.narrow(*names)]
    if layers := reading.named("layer"):
        at_layers = reading.narrow("recovered", "candidate", within=Distance.SENTENCE)
        return [(metric, value(metric)) for metric in at_layers if metric.labels.get("layer") in layers]
    edits = max(map(run.steps_of, ("ablate", "steer")), key=len)
    is_singled_out = len(subject.values("step", edits, Distance.OWN)) == 1 < len(edits)
    if not (is_singled_out or reading.named("pair") or len(reading.named("set")) == 1):
        return []
    steepest = max((abs(value(slope)) for slope in run.select("slope")), default=0) or 1
    effects = subject.without("metric", "label").narrow(run.select("removed_gap", "slope"), Distance.OWN)
    effects = [metric for metric in effects if not run.is_control(set_of(metric))]
    return [(m, abs(value(m)) / steepest if m.metric == "slope" else value(m)) for m in effects]
