"""Claims that something rose or fell: under an edit, under steering, or from one setting to the next."""

import re
from itertools import pairwise

from harness.auditor.claims import measures, movement
from harness.auditor.claims.axes import axes_of, laid_out
from harness.auditor.claims.comparison import Contest, between, changes
from harness.auditor.claims.kinds.order import misordered
from harness.auditor.claims.movement import Relation
from harness.auditor.claims.own_figures import are_of_something_else
from harness.auditor.claims.phrases import Span
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.scale import Scale
from harness.auditor.claims.sides import sides_of
from harness.auditor.claims.support import cited, value
from harness.auditor.claims.terms import WORD, terms
from harness.auditor.claims.topic import Distance, Topic
from harness.auditor.claims.words import direction as words
from harness.auditor.claims.words.measure import A_CURVE, GAP
from harness.auditor.finding import Finding
from harness.results import Label

WOBBLE = 0.01  # a curve may dip this much and still "climb all the way"
_SIGNED = {"gap", "gap_after", "embedder_margin", "slope", "shift"}
_FIGURES = re.compile(r"\bfrom (?:about )?([-+]?\d*\.(\d{1,9}))|\bto (?:about |just |only )?[-+]?\d*\.\d")


def moves(reading: Reading) -> Finding | None:
    said = list(movement.moves(reading.clause))
    if len({move.sign for move in said}) > 1:  # a rise and a fall are not both of what the context names
        said = [move for move in said if _has_a_subject(reading, move)]
    # In a study of declining requests, "declining" is no fall.
    said = [move for move in said if reading.run.subject.isdisjoint(terms(move.words[0])[:1])]
    return next(filter(None, (moved(reading, move) for move in said)), None)


def _has_a_subject(reading: Reading, said: Relation) -> bool:
    text, sides = reading.text[slice(*said.part)], sides_of(reading)
    return bool(
        sides.named(said.part).keys() - {"step"} or measures.stated(reading, text) or GAP.occurs(text)
    )


def _names_a_sign(reading: Reading, cue: Match) -> bool:
    """As in "pushing towards formal", which claims nothing."""
    return any(m.start <= cue.start() < m.end for m in reading.mentions_of("amplitude"))


def moved(reading: Reading, said: Relation) -> Finding | None:
    if _names_a_sign(reading, said.words):
        return None
    pairs = along_a_curve(reading, said)
    pairs = _caused(reading, said) if pairs is None else pairs
    if figures := _FIGURES.search(reading.after(said.words)):
        # The number rules check the figures. What is left is that they may be the right ones, turned round.
        pairs = [pair for pair in pairs if figures[1] == f"{pair.values[0]:.{len(figures[2] or '')}f}"]
    return misordered(reading, said, pairs)


def _caused(reading: Reading, said: Relation) -> list[Contest]:
    """By an edit or, as in "a distractor widens the gap", by the rows or the pooling that are named."""
    sides, subject = sides_of(reading), reading.text[slice(*said.left)]
    named = sides.touched(said.part)
    is_steered = bool(named & {"sign", "dose"})
    if not is_steered and not reading.sentence_says(words.EDITED):
        condition = words.A_CONDITION.search(reading.text)
        cause = (
            (condition.end(), said.part[1]) if condition and said.right[0] == said.right[1] else said.right
        )
        if cause[0] < cause[1] and not _is_the_edit(reading, cause):
            return _against_the_rest(reading, cause, said.left)
    if GAP.occurs(subject) and ("label" not in sides.touched(said.left) or "between" in subject):
        named.discard("label")
    if all(m.start == said.words.end() + 1 for m in reading.mentions_of("label")) and words.OF_DEGREE.fills(
        said.words[0]
    ):
        named.discard("label")  # in "gets more formal", the label is a quality and names no rows
    is_ablated = not reading.kinds or "ablate" in reading.kinds
    if "source" in named or not (is_steered or is_ablated or measures.stated(reading, subject)):
        return []
    span = said.left if sides.named(said.left) else said.part
    return changes(reading, measures.of_change(reading, said.left, named), span)


def _is_the_edit(reading: Reading, cause: Span) -> bool:
    """ "It" is the edit, and not the model, where the sentence goes on from another effect."""
    goes_on = words.EDITED.occurs(reading.previous) or reading.says(words.AS_WELL)
    return goes_on and words.IT.opens(reading.text[slice(*cause)])


def _against_the_rest(reading: Reading, cause: Span, effect: Span) -> list[Contest]:
    sides = sides_of(reading)
    for axis, own in sides.named(cause).items():
        names = measures.of_effect(reading, effect, axis)
        found = between(reading, names, {axis: own}, {axis: sides.other(axis, own)}, effect)
        if found and not sides.is_a_place(axis, cause):
            return found
    return []


def along_a_curve(reading: Reading, said: Relation) -> list[Contest] | None:
    """Each stride of the layers or doses over which it is said to move. None, if it is said of no curve."""
    for axis in ("layer", "dose"):
        if (strides := _strides(reading, said, axis)) is None:
            continue
        names = measures.of_ranking(reading, said.part, axis, merit=said.merit)
        found = [between(reading, names, {axis: {b}}, {axis: {a}}, said.part) for a, b in strides]
        if not words.THROUGHOUT.occurs(reading.text[slice(*said.part)]):
            return [pair for pairs in found for pair in pairs]
        against = (ps for ps in found if ps and all(pair.difference * said.sign < -WOBBLE for pair in ps))
        return next(against, [])
    return None


def _strides(reading: Reading, said: Relation, axis: str) -> list[tuple[Label, Label]] | None:
    sides, text = sides_of(reading), reading.text[slice(*said.part)]
    named = sides.in_order(axis, said.part)
    if len(named) == 2 and words.A_STRETCH.occurs(text):
        return [(named[0], named[1])]
    logged: list[Label] = sorted(n for n in axes_of(reading.run).get(axis, ()) if not isinstance(n, str))
    is_a_curve = axis == "layer" and A_CURVE.occurs(text) and "gap" not in reading.text[slice(*said.left)]
    start = named if named and "from there" not in text else [*sides.earlier(axis)]
    if is_a_curve and len(start) == 1 and words.ONWARD.occurs(text):
        return list(pairwise(logged[logged.index(start[0]) :])) if start[0] in logged else []
    last = logged.index(named[-1]) if named and named[-1] in logged else len(logged)
    is_whole = (words.DEEPER if axis == "layer" else words.HARDER).occurs(text)
    if is_whole or (is_a_curve and named and words.THROUGHOUT.occurs(text)):
        return list(pairwise(logged[: last + 1]))
    # In "the edit at layer 8 cuts it", the layer is where the edit is, and no point on a curve.
    is_a_point = is_a_curve and len(named) == 1 and not words.EDITED.occurs(reading.text[slice(*said.right)])
    return list(pairwise(logged[: last + 1]))[-1:] if is_a_point else None


def toward(reading: Reading) -> Finding | None:
    """As in "adding it makes the model lean toward minor"."""
    cues = (cue for cue in reading.claims(words.HEADS_FOR) if not _names_a_sign(reading, cue))
    cue = next(cues, None)
    if not cue or words.SOME_ROWS.occurs(reading.before(cue)):
        return None
    subject, whole = (0, cue.start()), (0, len(reading.text))
    named = sides_of(reading).touched(subject)
    is_moved = "label" in named and words.MOVED.occurs(reading.before(cue))
    names = ["steered"] if "sign" in named else ["mean"] if is_moved else []
    return misordered(reading, Relation(cue, 1, False, whole, whole), changes(reading, names, subject))


def has_a_sign(reading: Reading) -> Finding | None:
    """As in "the margin is positive"."""
    cue = reading.claim(words.SIGNED)
    named = [m.values for m in reading.mentions_of("metric") if m.start < cue.start()] if cue else []
    if not cue or not named:
        return None
    metrics = reading.narrow(*sorted(map(str, named[-1] & _SIGNED)), within=Distance.HEADING)
    is_earned = any(value(metric) * (1 if cue[1] == "positive" else -1) >= 0 for metric in metrics)
    return None if is_earned else reading.against(cue, "has the wrong sign", metrics)


def leans(reading: Reading) -> Finding | None:
    """As in "the model prefers yes" and "gets a negative mean": which side of zero a mean reading is on."""
    signed = reading.claim(words.SIGNED_MEAN)
    cue = signed or reading.claim(words.LEANS)
    if not cue or reading.says(words.RELATIVE, words.SOME_ROWS, GAP):
        return None
    sides = sides_of(reading)
    if sides.touched((0, len(reading.text))) & {"sign", "dose"}:
        return None
    # A label just after the cue is the answer that is preferred, and names no rows.
    rows = [m for m in sides.own if not cue.end() <= m.start <= cue.end() + len(' the "')]
    if not (signed or sides.both == "label" or any(m.dimension == "label" for m in rows)):
        return None
    topic = Topic([(Distance.OWN, rows), *Topic(sides.context).without("label", "when").layers])
    means = topic.narrow(laid_out(reading.run).get("mean", ()), Distance.HEADING)
    for mean in means:
        scale = Scale(reading.run, str(mean.labels.get("step")))
        named = next(filter(None, map(scale.names, WORD.findall(reading.after(cue))[:2])), 0)
        if value(mean) * ((1 if signed[1] == "positive" else -1) if signed else named) >= 0:
            return None
    if not means or are_of_something_else(reading.text, [Contest(mean, mean) for mean in means]):
        return None
    logged = [mean.logged for mean in means]
    return reading.finding(cue, "has the wrong side of zero", "give the mean with its sign", cited(logged))


def flips(reading: Reading) -> Finding | None:
    """One pair said to have changed its sign, or kept it."""
    cue = reading.claim(words.KEPT_SIGN) or reading.claim(words.FLIPPED)
    if not cue or len(reading.named("pair")) != 1 or reading.sentence_says(words.BUT_FOR):
        return None
    said = words.FLIPPED.fills(cue[0])
    pairs = [pair for pair in changes(reading, ["gap"]) if "pair" in pair.first.labels]
    if not pairs or any((value(pair.first) * value(pair.second) < 0) == said for pair in pairs):
        return None
    message = f"is not so: that pair {'kept' if said else 'changed'} its sign"
    return reading.finding(
        cue, message, "give its gap before and after", cited([pairs[0].second, pairs[0].first])
    )
