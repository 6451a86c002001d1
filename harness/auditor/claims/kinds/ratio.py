"""Claims that one size is a multiple of another, equal to it, or perfect."""

from collections.abc import Sequence

from harness.auditor.claims import movement
from harness.auditor.claims.comparison import Contest, changes, contests, steered_levels
from harness.auditor.claims.kinds.shares import level
from harness.auditor.claims.metric_words import EMBEDDER, RANDOM, SHUFFLES, WORD_COUNTS
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.support import ABSOLUTE, cited, excludes_zero, set_of, value
from harness.auditor.claims.terms import count
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import ratio as words
from harness.auditor.claims.words.common import EDITED, EFFECT, FIGURE
from harness.auditor.finding import Finding

ROUNDING = 0.85  # "doubles" allows 1.7
NEARLY_PERFECT = 0.9
# An F1 starts from a half, so a small ratio is already a wide difference.
DWARFING, DWARFING_F1 = 1.3, 1.15
ALIKE, ALIKE_F1 = 0.7, 0.9


def perfect(reading: Reading) -> Finding | None:
    cue = reading.claim(words.PERFECT)
    return flawless(reading, cue) if cue else None


def flawless(reading: Reading, cue: Match) -> Finding | None:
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
    """As in "as good as" and "on a par with"."""
    cue = reading.claim(words.AS_MUCH_AS)
    if not cue or reading.sentence_says(FIGURE, words.A_RATIO):
        return None
    sides = (0, cue.end()), (cue.end(), len(reading.text))
    pairs = contests(reading, *sides, merit=words.OF_MERIT.occurs(cue[0]))
    if not pairs or min(map(_ratio, pairs)) * (ALIKE_F1 if _of_scores(pairs) else ALIKE) <= 1:
        return None
    return _finding(reading, cue, "two like sizes", min(pairs, key=_ratio))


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
            pairs = [] if words.DOSE.opens(reading.after(cue)) else _compared(reading, cue)
            if not pairs:
                continue
            if phrases is words.DWARFS:
                need = DWARFING_F1 if _of_scores(pairs) else DWARFING
            else:
                need = (factor or count(cue[1])) * ROUNDING
            if max(_ratio(widest := max(pairs, key=_ratio)), _own_ratio(reading)) < need:
                return _finding(reading, cue, "a wider difference", widest)
    return None


def _own_ratio(reading: Reading) -> float:
    """Of the two figures that the sentence sets side by side. The number rules check the figures."""
    figures = words.SIDE_BY_SIDE.search(reading.clause.sentence)
    smaller, larger = sorted(map(float, figures.groups())) if figures else (0, 0)
    return larger / smaller if smaller else 0


def _compared(reading: Reading, cue: Match) -> list[Contest]:
    """The pairs of values whose ratio may be meant."""
    if cue[0].startswith("by a") and (ranking := next(movement.rankings(reading.clause), None)):
        return contests(reading, ranking.left, ranking.right, merit=ranking.merit)
    joint = words.JOINT.search(reading.after(cue))
    split = cue.end() + (joint.end() if joint else 0)
    names_both = (
        joint or reading.says(EMBEDDER, WORD_COUNTS, RANDOM, SHUFFLES) or not words.MULTIPLIES.fills(cue[0])
    )
    if names_both and (pairs := contests(reading, (0, split), (split, len(reading.text)))):
        return pairs
    if reading.named("metric") & {"kl", "norm_share", "backwards"}:
        return []
    if (steered := _under_steering(reading)) is not None:
        return steered
    if reading.says(FIGURE) or (joint and not reading.named("label")):
        return []
    if reading.says(EDITED):
        return changes(reading, reading.topic, "gap") if reading.says(EFFECT) else []
    means = reading.topic.without("metric", "label").narrow(reading.run.select("mean"), Distance.HEADING)
    pairs = [Contest(a, b) for a in means for b in means if a is not b and set_of(a) == set_of(b)]
    is_verb = joint or words.MULTIPLIES.fills(cue[0])
    return pairs if is_verb and all(min(pair.values) > 0 for pair in pairs) else []


def _under_steering(reading: Reading) -> list[Contest] | None:
    """The steered reading against the unsteered, or one amplitude's shift against another's."""
    doses = [mention for mention in reading.mentions if mention.dimension == "amplitude"]
    against_unsteered = reading.says(words.UNSTEERED) or not reading.run.select("gap")
    if len(doses) < 2 and against_unsteered and not reading.says(words.DOSE):
        return [pair for pair in steered_levels(reading) if pair.values[0] > pair.values[1]]
    if not doses and not reading.says(words.DOSE):
        return None
    every_shift = [metric for metric in reading.run.select("shift") if "amplitude" in metric.labels]
    shifts = reading.steering_shifts() if len(doses) > 1 else every_shift
    return [Contest(a, b, True) for a in shifts for b in shifts if value(a) * value(b) > 0 and a is not b]
