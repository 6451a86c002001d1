"""Claims that one size is a multiple of another, equal to it, or perfect."""

from collections.abc import Sequence
from itertools import pairwise

from harness.auditor.claims import measures, movement
from harness.auditor.claims.axes import axes_of
from harness.auditor.claims.comparison import (
    Contest,
    between,
    by_any_measure,
    changes,
    contests,
    steered_levels,
)
from harness.auditor.claims.kinds.change import along_a_curve
from harness.auditor.claims.kinds.shares import level
from harness.auditor.claims.movement import Relation
from harness.auditor.claims.own_figures import are_of_something_else, have_ratio
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.sides import sides_of
from harness.auditor.claims.support import ABSOLUTE, cited, excludes_zero, set_of, value
from harness.auditor.claims.terms import count
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import ratio as words
from harness.auditor.claims.words.common import EDITED, EFFECT, FIGURE
from harness.auditor.claims.words.direction import DEEPER, OF_THE_AUTHORS
from harness.auditor.claims.words.measure import MORE_OF_SOMETHING, UNLOGGED
from harness.auditor.finding import Finding

ROUNDING = 0.85  # "doubles" allows 1.7
ROUGH = 0.7  # "roughly a tenth" allows a seventh
FAR_OFF = 1.6  # "half as large" does not allow less than 31%
NEARLY_PERFECT = 0.9
# An F1 starts from a half, so a small ratio is already a wide difference.
DWARFING, DWARFING_F1 = 1.3, 1.15
ALIKE, ALIKE_F1 = 0.7, 0.9


def perfect(reading: Reading, cue: Match) -> Finding | None:
    scores = reading.narrow("probe_f1", "test_f1", "probe_accuracy", "auc", within=Distance.HEADING)
    scores.sort(key=value, reverse=True)
    is_earned = scores and value(scores[0]) >= max(level(reading, cue), NEARLY_PERFECT)
    return None if is_earned else reading.against(cue, "claims a perfect score", scores)


def _ratio(pair: Contest) -> float:
    smaller, larger = sorted(map(abs, pair.values))
    return larger / smaller if smaller else float("inf")


def _of_scores(pairs: Sequence[Contest]) -> bool:
    return pairs[0].first.metric.endswith("f1")


def _finding(reading: Reading, cue: Match, claim: str, pair: Contest) -> Finding:
    advice = "give both values: {:.3g} against {:.3g}".format(*pair.values)
    message = f"claims {claim}; the larger is {_ratio(pair):.2f} times the smaller"
    return reading.finding(cue, message, advice, cited([pair.first, pair.second]))


def equal(reading: Reading) -> Finding | None:
    """As in "as good as", "on a par with" and "symmetric"."""
    cue = reading.claim(words.AS_MUCH_AS) or reading.claim(words.JUST_AS) or reading.claim(words.ALIKE)
    if not cue or reading.sentence_says(FIGURE, words.A_RATIO):
        return None
    end, joint = len(reading.text), reading.before(cue).find(" and ")
    if words.AS_MUCH_AS.match(reading.text[cue.start() :]):
        sides = (0, cue.end()), (cue.end(), end)
    else:
        sides = ((0, joint), (joint, end)) if joint > 0 else ((0, cue.end()), (end, end))
    is_mirrored = joint < 0 and words.ALIKE.fills(cue[0])
    pairs = (
        _mirrored(reading) if is_mirrored else contests(reading, *sides, merit=words.OF_MERIT.occurs(cue[0]))
    )
    if not pairs:
        return None
    alike = ALIKE_F1 if _of_scores(pairs) else ROUNDING if reading.says(words.EXACTLY) else ALIKE
    if min(map(_ratio, pairs)) * alike <= 1:
        return None
    return _finding(reading, cue, "two like sizes", min(pairs, key=_ratio))


def _mirrored(reading: Reading) -> list[Contest]:
    """Adding against subtracting, and the forward patch against the reverse."""
    pushes = between(reading, ["push"], {"sign": {1}}, {"sign": {-1}})
    patches = between(reading, ["recovered"], {"way": {"forward"}}, {"way": {"reverse"}})
    return pushes * ("steer" in reading.kinds) + patches * ("patch" in reading.kinds)


def no_gap(reading: Reading) -> Finding | None:
    """As in "identical scores", before any edit."""
    cue = reading.claim(words.SAME_READING)
    if not cue or reading.sentence_says(EDITED) or level(reading, cue) < ABSOLUTE:
        return None
    gaps = reading.narrow("gap", within=Distance.PARAGRAPH)
    return (
        reading.against(cue, "claims no gap; its interval is clear of zero", gaps)
        if all(map(excludes_zero, gaps))
        else None
    )


def multiple(reading: Reading) -> Finding | None:
    """As in "doubles", "three times as large" and "dwarfs"."""
    for factor, phrases in (*words.MULTIPLES.items(), (0, words.TIMES), (0, words.DWARFS)):
        for cue in reading.claims(phrases):
            is_no_claim = words.DOSE.opens(reading.after(cue)) or words.A_LIMIT.closes(reading.before(cue))
            if is_no_claim or not (pairs := _compared(reading, cue)):
                continue
            if phrases is words.DWARFS:
                need = DWARFING_F1 if _of_scores(pairs) else DWARFING
            else:
                need = (factor or count(cue[1] or cue[2])) * ROUNDING
            if _ratio(widest := max(pairs, key=_ratio)) < need and not _figures_bear_out(reading, need):
                return _finding(reading, cue, "a wider difference", widest)
    return _fraction(reading)


def _fraction(reading: Reading) -> Finding | None:
    """As in "half as large" and "a third of what it was", which may be off either way."""
    for factor, phrases in words.FRACTIONS.items():
        for cue in reading.claims(phrases):
            before, pairs = reading.before(cue), _compared(reading, cue)
            least = factor * (ROUGH if words.ROUGHLY.closes(before) else ROUNDING)
            least = 0 if words.A_FLOOR.closes(before) else least
            most = float("inf") if words.A_LIMIT.closes(before) else factor * FAR_OFF
            is_earned = any(least <= _ratio(pair) <= most for pair in pairs)
            if pairs and not is_earned and not _figures_bear_out(reading, factor * ROUNDING):
                return _finding(reading, cue, "another ratio", pairs[0])
    return None


def _figures_bear_out(reading: Reading, least: float) -> bool:
    """Whether the write-up's own figures have about that ratio. The number rules check the figures."""
    sentence = reading.clause.sentence
    figures = words.SIDE_BY_SIDE.search(sentence)
    is_side_by_side = figures is not None and have_ratio(figures[0], "", least, float("inf"))
    return is_side_by_side or have_ratio(sentence, reading.previous, least, least * FAR_OFF)


def _compared(reading: Reading, cue: Match) -> list[Contest]:
    """The pairs of values whose ratio may be meant."""
    pairs = [] if reading.says(UNLOGGED, OF_THE_AUTHORS, words.OF_NO_RESULT) else _by_the_words(reading, cue)
    return [] if are_of_something_else(reading.text, pairs) else pairs


def _by_the_words(reading: Reading, cue: Match) -> list[Contest]:
    after, end = reading.after(cue), len(reading.text)
    ranked = [said for said in movement.comparatives(reading.clause) if said.words.start() < cue.end()]
    if ranked and words.DWARFS.fills(cue[0]):
        return contests(reading, ranked[-1].left, ranked[-1].right, merit=ranked[-1].merit)
    is_verb, joint = _is_a_verb(reading, cue), words.JOINT.search(after)
    is_unsaid = not joint and words.AS.opens(after)
    if not (
        is_verb or joint or is_unsaid or words.OF_SOMETHING.opens(after) or words.STANDS_ALONE.occurs(cue[0])
    ):
        return []  # as in "we wrote each essay twice"
    curve = along_a_curve(reading, Relation(cue, 1, False, (0, end), (cue.end(), end)))
    if curve is not None and not reading.says(DEEPER):
        return curve
    named, split = sides_of(reading).touched((0, end)), cue.end() + (joint.end() if joint else 0)
    if not is_verb or named & {"reader", "source", "way"}:
        pairs = [] if is_unsaid else contests(reading, (0, split), (split, end))
        pairs = pairs or (contests(reading, (0, end), (end, end)) if is_verb or is_unsaid else [])
        if pairs := [pair for pair in pairs if _has_a_ratio(reading, pair)]:
            return pairs
    if measures.stated(reading, reading.text):
        return []
    if (steered := _under_steering(reading)) is not None:
        return steered
    if reading.says(FIGURE) or (
        joint and not is_verb and "label" not in named and not words.ITS_OWN.opens(reading.text[split:])
    ):
        return []
    if reading.says(EDITED):
        return changes(reading, ["gap"]) if reading.says(EFFECT) else []
    is_of_a_level = is_verb or joint or (is_unsaid and not MORE_OF_SOMETHING.opens(after))
    return _of_the_labels(reading) if is_of_a_level and not reading.says(words.A_DISTANCE) else []


def _has_a_ratio(reading: Reading, pair: Contest) -> bool:
    """Two levels have one only if both are above zero, and it is not that of how far they moved."""
    return pair.measure not in measures.LEVELS or (
        min(pair.values) > 0 and not reading.says(words.A_DISTANCE)
    )


def _is_a_verb(reading: Reading, cue: Match) -> bool:
    """As in "manners double the rate", and not "it is double that" or "double scoring"."""
    if cue[0] in ("double", "triple"):
        return words.OF_SOMETHING.opens(reading.after(cue)) and not words.IS.closes(reading.before(cue))
    return words.MULTIPLIES.fills(cue[0])


def _of_the_labels(reading: Reading) -> list[Contest]:
    """As in "a record triples the chance of detention": one label's mean against the other's."""
    means = reading.topic.without("metric", "label").narrow(reading.run.whole("mean"), Distance.HEADING)
    pairs = [Contest(a, b) for a, b in pairwise(means) if set_of(a) == set_of(b)]
    return pairs if all(min(pair.values) > 0 for pair in pairs) else []


def _under_steering(reading: Reading) -> list[Contest] | None:
    """The steered reading against the unsteered, or one dose's shift against the next's."""
    doses = reading.mentions_of("amplitude")
    against_unsteered = reading.says(words.UNSTEERED) or not reading.run.select("gap")
    if len(doses) < 2 and against_unsteered and not reading.says(words.DOSE, words.A_DISTANCE):
        return [pair for pair in steered_levels(reading) if pair.values[0] > pair.values[1]]
    if not doses and not reading.says(words.DOSE):
        return None
    strides = pairwise(sorted(axes_of(reading.run).get("dose", ()), key=float))
    found = (by_any_measure(reading, ["push"], {"dose": {b}}, {"dose": {a}}) for a, b in strides)
    return [pair for pairs in found for pair in pairs]
