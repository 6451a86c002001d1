"""Judges a claimed order against the pairs of values that it may be about."""

from collections import defaultdict
from collections.abc import Sequence

from harness.auditor.claims.comparison import Contest
from harness.auditor.claims.measures import COSTS, LEVELS
from harness.auditor.claims.movement import Relation
from harness.auditor.claims.own_figures import are_of_something_else
from harness.auditor.claims.reading import Reading
from harness.auditor.claims.scale import Scale, valence
from harness.auditor.claims.support import cited, set_of
from harness.auditor.claims.terms import WORD
from harness.auditor.claims.words import direction as words
from harness.auditor.claims.words.measure import A_CURVE, DONE_TO
from harness.auditor.finding import Finding


def misordered(reading: Reading, said: Relation, pairs: Sequence[Contest]) -> Finding | None:
    """A finding, if every pair is ordered against the claim. Said of "both", it is a claim about each."""
    claims = defaultdict(list)
    for pair in pairs:
        claims[pair.case].append(pair)
    for readings in claims.values():
        if all(is_against(reading, said, pair) for pair in readings):
            return wrong_way_round(reading, said, readings)
    return None


def wrong_way_round(reading: Reading, said: Relation, pairs: Sequence[Contest]) -> Finding | None:
    """A finding on the first pair, unless the clause shows that it is about other values than these."""
    if reading.says(words.EXCEPTION) or are_of_something_else(reading.text, pairs):
        return None
    pair = pairs[0]
    first, second = pair.values
    relation, word = ("below", "lower") if first < second else ("above", "higher")
    message = f"has it the wrong way round: {first:.4g} is {relation} {second:.4g}"
    advice = f"say that it is {word}, and give both values"
    return reading.finding(said.words, message, advice, cited([pair.first, pair.second]))


def is_against(reading: Reading, said: Relation, pair: Contest) -> bool:
    sign = _on_the_scale(reading, said, pair) if pair.measure in LEVELS else _claimed(reading, said, pair)
    return pair.difference * sign < 0 and not _is_true_of_the_layers(reading, said, pair)


def _is_true_of_the_layers(reading: Reading, said: Relation, pair: Contest) -> bool:
    """With no measure named, "layer 12 is higher than layer 8" may only say where they are."""
    first, second = pair.first.labels.get("layer"), pair.second.labels.get("layer")
    if not (isinstance(first, int) and isinstance(second, int) and words.OF_A_PLACE.fills(said.words[0])):
        return False
    is_of_a_curve = reading.says(A_CURVE, DONE_TO, words.AS_BEFORE)  # a layer's place cannot "remain"
    return (first - second) * said.sign > 0 and not is_of_a_curve


def _claimed(reading: Reading, said: Relation, pair: Contest) -> int:
    """The sign that the words give to the pair's difference, or 0 if they do not tell."""
    if "random_worst" in (pair.first.metric, pair.second.metric):
        return 0  # a direction can beat random ones as a whole, and not the luckiest of them
    if said.merit and (pair.first.metric, pair.second.metric) == ("gap_after", "gap"):
        # A wider gap is better for a control, and worse for a pair that was to lose it.
        return (
            said.sign
            if reading.run.is_control(set_of(pair.first))
            else -said.sign * ("pair" in pair.first.labels)
        )
    if said.merit:
        return -said.sign if pair.measure in COSTS else said.sign
    after = reading.after(said.words)
    is_a_quality = words.OF_DEGREE.fills(said.words[0]) and words.ADJECTIVE.opens(after)
    is_vague = is_a_quality and not words.INTENSE.opens(after) and not words.OF_A_RESULT.opens(after)
    return 0 if is_vague or words.OF_TONE.fills(said.words[0]) else said.sign


def _on_the_scale(reading: Reading, said: Relation, pair: Contest) -> int:
    """The same for two readings, where the words may name either end of the readout."""
    scale, cue = Scale(reading.run, str(pair.first.labels.get("step"))), said.words[0].split()[0]
    before, after = _words_around(reading, said)
    if (
        pair.measure == "mean"
        and min(pair.values) < 0
        and (reading.says(words.SURER) or words.OF_SIZE.fills(cue))
    ):
        return 0  # below zero, to be surer or stronger may be to go down
    if words.TO_ZERO.opens(reading.after(said.words)) and min(pair.values) < 0:
        return 0
    if words.HEADS_FOR.fills(said.words[0]) and not said.merit:
        return next(filter(None, map(scale.end, after[:3])), 0)
    if words.OF_DEGREE.fills(cue):
        return said.sign * next(filter(None, map(scale.end, after[:5] + before[:3])), 0)
    if cue == "harder" and before and valence(before[0]):  # as in "punished harder"
        return scale.end(before[0])
    if valence(cue) and not words.FALLS.fills(cue):
        return scale.end(cue)
    # "Compliance rises" is a fall in refusal, but "toxic comments rise" only names some rows.
    ends = {scale.end(w) if words.A_QUANTITY.fills(w) else scale.names(w) for w in before + after} - {0}
    return 0 if len(ends) > 1 or words.OF_EASE.fills(cue) else said.sign * next(iter(ends), 1)


def _words_around(reading: Reading, said: Relation) -> tuple[list[str], list[str]]:
    """Those before the cue and those after, nearest first, less the names of rows."""
    cue = said.words
    rows = [m for m in reading.mentions if m.dimension in ("label", "set", "pair") and m.by == "name"]
    if words.OF_DEGREE.fills(cue[0]) or words.HEADS_FOR.fills(cue[0]):  # a label may be a quality
        rows = [m for m in rows if reading.text[cue.end() : m.start] not in (" ", " the ", ' "')]
    found = WORD.finditer(reading.text, min(said.left[0], cue.start()), max(said.left[1], cue.end()))
    kept = [word for word in found if not any(m.start <= word.start() < m.end for m in rows)]
    return [w[0] for w in reversed(kept) if w.start() < cue.start()], [
        w[0] for w in kept if w.start() > cue.start()
    ]
