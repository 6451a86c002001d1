"""Claims that one thing is above or better than another, or than all the rest."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from harness.auditor.claims import measures, movement
from harness.auditor.claims.axes import AFTER
from harness.auditor.claims.comparison import Contest, between, by_any_measure, contests
from harness.auditor.claims.kinds.change import moved
from harness.auditor.claims.kinds.order import is_against, misordered, wrong_way_round
from harness.auditor.claims.metric_words import RANDOM
from harness.auditor.claims.movement import Relation
from harness.auditor.claims.own_figures import figures_in
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.sides import sides_of
from harness.auditor.claims.support import value
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import direction as words
from harness.auditor.finding import Finding

FEW_DID_AS_WELL = 0.25  # as a `random_p`


def comparative(reading: Reading) -> Finding | None:
    """As in "A beats B", "is the stronger of the two" and "gets harsher"."""
    said = movement.comparatives(reading.clause)
    found = ((_ranked if one.right[0] < one.right[1] else _one_sided)(reading, one) for one in said)
    return next(filter(None, found), None)


def _ranked(reading: Reading, said: Relation) -> Finding | None:
    pairs = contests(reading, said.left, said.right, merit=said.merit)
    if reading.after(said.words).startswith(" baseline"):  # which the probe is not
        pairs = [pair for pair in pairs if pair.second.metric != "probe_f1"]
    if any("label" in pair.first.labels for pair in pairs) and reading.sentence_says(words.SOME_ROWS):
        return None
    return misordered(reading, said, pairs) or _random_wins(reading, said)


def _one_sided(reading: Reading, said: Relation) -> Finding | None:
    """With no other side, a comparative ranks two things or tells of a change."""
    before = reading.before(said.words)
    if reading.says(words.DEEPER, words.HARDER):
        is_the_depth = said.words[0] in ("deeper", "later", "further")
        return None if is_the_depth else moved(reading, replace(said, part=(0, len(reading.text))))
    if (
        not before.strip()
        or words.NO_PREDICATE.closes(before + said.words[0])
        or not _is_of_a_result(reading, said)
        or _figures_agree(reading, said)
    ):
        return None
    if before.endswith("the "):
        return _ranked(reading, said)
    is_after = AFTER.occurs(reading.clause.earlier + reading.text) and not words.AS_BEFORE.occurs(before)
    if is_after or words.BECOMES.closes(before):
        return moved(reading, said)
    around = f"{reading.previous} {reading.clause.sentence}"
    may_be_either = reading.named("label") and (words.EDITED.occurs(around) or words.FALLS.occurs(around))
    return None if may_be_either and not moved(reading, said) else _ranked(reading, said)


def _figures_agree(reading: Reading, said: Relation) -> bool:
    """As in "it was 0.04 on essays and higher, 0.06, on poems"."""
    earlier = figures_in(reading.clause.earlier + reading.before(said.words))
    own = figures_in(reading.after(said.words))
    if len(own) == 2 and not earlier:  # "higher, 0.55 against 0.10"
        earlier = own[1:]
    return bool(earlier and own) and (own[0].size - earlier[-1].size) * said.sign > 0


def _is_of_a_result(reading: Reading, said: Relation) -> bool:
    """ "A larger sample" and "the largest amplitude" rank no results."""
    after = reading.after(said.words)
    is_of_a_quality = said.words[0] in ("more", "less") and words.ADJECTIVE.opens(after)
    if not (after[:1] == " " and after[1:2].isalpha()) or words.OF_A_RESULT.opens(after) or is_of_a_quality:
        return True
    if words.OF_DEGREE.fills(said.words[0]):  # as in "sends fewer prompts the wrong way"
        return measures.stated(reading, after) == ("backwards",)
    return words.IS_THE.closes(reading.before(said.words)) and not words.OF_THE_DESIGN.opens(after)


def _random_wins(reading: Reading, said: Relation) -> Finding | None:
    """Random directions said to do better than one that few of them matched."""
    winner, loser = (
        reading.text[slice(*side)].rpartition(", ")[2] for side in (said.left, said.right)[:: said.sign]
    )
    if (
        not (loser or said.sign > 0)
        or not RANDOM.occurs(winner)
        or RANDOM.occurs(loser)
        or words.SOME_RANDOM.occurs(winner)
    ):
        return None
    tests = reading.narrow("random_p", within=Distance.HEADING)
    if any(value(p) > FEW_DID_AS_WELL for p in tests):
        return None
    return reading.against(said.words, "has it the wrong way round: few random directions did as well", tests)


def _with_the_other_label(reading: Reading, cue: Match, measure: str) -> list[Contest]:
    sides, after = sides_of(reading), (cue.end(), len(reading.text))
    own = set((sides.in_order("label", after) or sides.in_order("label", (0, cue.start())))[:1])
    return between(reading, [measure], {"label": own}, {"label": sides.fellows("label", own)}, after)


def mainly(reading: Reading) -> Finding | None:
    """As in "it works mainly by lifting the plain essays": that label moved further than the other."""
    # "Mainly because" is cut in two, as "because" opens a clause.
    lead = reading.clause.sentence.partition(reading.clause.text)[0]
    cue = reading.claim(words.BECAUSE if words.MAINLY.closes(lead + "because") else words.MAINLY)
    return cue and misordered(
        reading, Relation(cue, 1, False, cue.span()), _with_the_other_label(reading, cue, "shift")
    )


def favours(reading: Reading) -> Finding | None:
    """As in "the model favours local names"."""
    cue = reading.claim(words.FAVOURS)
    if not cue or reading.sentence_says(words.SOME_ROWS, words.A_CONDITION):
        return None
    if "label" not in sides_of(reading).named((cue.end(), cue.end() + len(" the more "))):
        return None
    # Where a reading may be below zero, the label is as likely to be one of its two answers.
    pairs = [pair for pair in _with_the_other_label(reading, cue, "mean") if min(pair.values) > 0]
    return misordered(reading, Relation(cue, 1, True, cue.span()), pairs)


def in_turn(reading: Reading) -> Finding | None:
    """As in "layer 4 did best, followed by layer 2 and then layer 5"."""
    cue, whole = reading.claim(words.FOLLOWED_BY), (0, len(reading.text))
    if not cue or any(said.sign < 0 for said in movement.extremes(reading.clause)):
        return None
    layers = sides_of(reading).in_order("layer", whole)
    strides = (
        between(reading, measures.BY_LAYER, {"layer": {a}}, {"layer": {b}}) for a, b in pairwise(layers)
    )
    return next(
        filter(None, (misordered(reading, Relation(cue, 1, True, whole), pairs) for pairs in strides)), None
    )


def extreme(reading: Reading) -> Finding | None:
    """As in "layer 9 was best", "the smallest gap" and "came second"."""
    for said in movement.extremes(reading.clause):
        text, ahead = reading.text[slice(*said.part)], int(words.SECOND.fills(said.words[0]))
        if (
            RANDOM.occurs(text)
            or (words.NOT_FIRST.occurs(text) and not ahead)
            or not _is_of_a_result(reading, said)
        ):
            continue
        losses: dict[int, list[Contest]] = defaultdict(list)  # of each value that may be meant
        for pair in _with_the_rest(reading, said):
            losses[id(pair.first)] += [pair] if is_against(reading, said, pair) else []
        if losses and all(len(lost) > ahead for lost in losses.values()):
            return wrong_way_round(reading, said, [pair for lost in losses.values() for pair in lost[::-1]])
    return None


def _with_the_rest(reading: Reading, said: Relation) -> list[Contest]:
    sides, after = sides_of(reading), reading.after(said.words)
    named = sides.named(said.part)
    chosen = {value(metric) for metric in reading.run.select("chosen_layer", "best_layer")}
    if said.sign > 0 and chosen & named.get("layer", set()):
        return []
    for axis in (
        ("layer",)
        if words.OF_A_LAYER.opens(after)
        else ("layer", "pair", "model.id", "pooling", "reader", "set")
    ):
        own = named.get(axis, set())
        rest = sides.fellows(axis, own) - ({"probe"} if "baseline" in after else set())
        if (
            len(own) != 1
            or own == {"probe"}
            or (axis == "set" and (len(rest) < 2 or "layer" in reading.clause.sentence))
        ):
            continue
        names = measures.of_ranking(reading, said.left, axis, merit=said.merit)
        if pairs := by_any_measure(reading, names, {axis: own}, {axis: rest}, said.part):
            return pairs
    return []
