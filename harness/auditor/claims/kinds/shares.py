"""The shares of a gap that a clause may mean, and how much of one its words need."""

from collections.abc import Sequence

from harness.auditor.claims.comparison import changes
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.statements import figure
from harness.auditor.claims.support import ABSOLUTE, MOST, NEARLY, set_of
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import removal as words
from harness.auditor.claims.words.common import ALMOST, EFFECT, MOSTLY, WHOLLY
from harness.auditor.finding import Finding
from harness.results import Metric, value

_VERBS = {
    "kept_gap": "kept",
    "recovered": "recovered",
    "recovered_reverse": "recovered",
    "shift / gap": "moved",
}
_CLAIMED = {ABSOLUTE: "all", NEARLY: "nearly all", MOST: "most"}
_ALMOST_WHOLLY = Phrases(f"(?:almost|nearly|virtually) (?:{WHOLLY}|all)")
_POINTS_BACK = Phrases("that | this | it | its | they | those")
_BOTH_WAYS = Phrases("both (?:ways|directions)")
_IN_REVERSE = Phrases("revers~ | other way | converse | opposite")


def level(reading: Reading, cue: Match, usual: float = ABSOLUTE) -> float:
    """What the words need, as "almost" or "mostly" softens them."""
    around = reading.text[max(cue.start() - 32, 0) : cue.end()]
    if MOSTLY.occurs(around):
        return MOST
    return min(usual, NEARLY) if ALMOST.occurs(around) or _ALMOST_WHOLLY.occurs(reading.after(cue)) else usual


def short_of(reading: Reading, cue: Match, need: float, shares: Sequence[Metric]) -> Finding | None:
    """A finding, if none of the shares reaches what the words need."""
    if not shares or any(value(share) > need or value(share) == need != MOST for share in shares):
        return None
    best = max(shares, key=value)
    measured = f"{_VERBS.get(best.metric, 'removed')} {figure(reading.run, best, percent=True)}"
    return reading.against(
        cue, f"claims {_CLAIMED.get(need, 'more')} of the gap; the run {measured}", [best, *shares]
    )


def is_about_control(reading: Reading) -> bool:
    points_back = reading.says(_POINTS_BACK) and not reading.named("set")
    sets = reading.sets(Distance.HEADING if points_back else Distance.OWN)
    return bool(sets) and all(map(reading.run.is_control, sets))


def is_about_patching(reading: Reading) -> bool:
    names_a_result = reading.says(EFFECT) or bool(reading.named("layer"))
    is_said = reading.says(words.RESTORES) and bool(reading.run.steps_of("patch"))
    return is_said or (reading.kinds == {"patch"} and names_a_result)


def removed(reading: Reading, need: float) -> list[Metric]:
    """A strong claim that names no set is judged on the rows that were not seen."""
    run = reading.run
    layers = reading.named("layer", Distance.SENTENCE)
    tried = run.selection("candidate").having("layer", layers)
    is_chosen = layers & {run.layer_of(step) for step in run.steps_of("ablate")}
    logged = tried if tried and not is_chosen else run.selection("removed_gap")
    names_a_target = any(not any(map(run.is_control, map(str, m.values))) for m in reading.mentions_of("set"))
    if not is_about_control(reading) or " and " in reading.text or names_a_target:
        logged = logged.in_sets(lambda name: not run.is_control(name))
    shares = list(reading.topic.without("metric", "label").among(logged, Distance.HEADING))
    unseen = [share for share in shares if not run.is_seen(set_of(share))]
    shares = unseen if unseen and need > MOST and len(reading.sets(Distance.OWN)) > 2 else shares
    return shares or _by_the_means(reading)


def _by_the_means(reading: Reading) -> list[Metric]:
    """Where the gap was too unsure to divide by, no share was logged, and no removal shown."""
    pairs = (pair for pair in changes(reading, ["gap"]) if not reading.run.is_control(set_of(pair.first)))
    return [
        Metric("1 - gap_after / gap", pair.first.labels, 1 - after / before)
        for pair in pairs
        for after, before in [pair.values]
        if before
    ]


def kept(reading: Reading) -> list[Metric]:
    controls = reading.topic.values("set", reading.run.sets_in_role("control"), Distance.SENTENCE)
    shares = reading.run.selection("kept_gap").in_sets(controls.__contains__)
    return list(reading.topic.without("metric", "set", "label").among(shares, Distance.SENTENCE))


def recovered(reading: Reading) -> list[Metric]:
    is_reverse = reading.sentence_says(_IN_REVERSE, _BOTH_WAYS) and reading.run.select("recovered_reverse")
    return reading.narrow("recovered_reverse" if is_reverse else "recovered", within=Distance.PARAGRAPH)


def put_back(reading: Reading) -> list[Metric]:
    """The shares of a gap that patching recovered, or that steering spans."""
    if "patch" in reading.kinds and (is_about_patching(reading) or "steer" not in reading.kinds):
        return recovered(reading)
    gaps = [gap for gap in reading.run.whole("gap") if value(gap) and not reading.run.is_control(set_of(gap))]
    return [
        Metric("shift / gap", shift.labels, abs(value(shift) / value(gap)))
        for shift in reading.steering_shifts()
        for gap in [gap for gap in gaps if set_of(gap) == set_of(shift)] or gaps
    ]


def is_about_removal(reading: Reading) -> bool:
    within = Distance.OWN if reading.says(words.SHRINKS) else Distance.PARAGRAPH
    named = {reading.run.kinds[str(step)] for step in reading.named("step", within)}
    return "ablate" in (named or reading.run.kinds.values()) and not is_about_patching(reading)


def meant(reading: Reading, need: float) -> list[Metric]:
    """The shares that were removed or, if the words are about another kind of edit, put back."""
    return removed(reading, need) if is_about_removal(reading) else put_back(reading)
