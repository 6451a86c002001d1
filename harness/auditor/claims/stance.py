"""Whether the author asserts some words, or only denies, doubts, quotes, plans or reports them."""

import re
from enum import Enum, auto

from harness.auditor.claims.words import stance as phrases


class Stance(Enum):
    ASSERTED = auto()
    NEGATED = auto()
    DISOWNED = auto()  # "we cannot say that", "it would be wrong to call it"
    HEDGED = auto()
    HYPOTHETICAL = auto()  # and questions
    PLANNED = auto()  # a prediction, a purpose, future work
    STATED = auto()  # the content of a hypothesis or criterion, which a verdict may follow
    ATTRIBUTED = auto()
    QUOTED = auto()


# Each governs the rest of its stretch of the sentence. The first that occurs decides.
FRAMES = {
    Stance.DISOWNED: phrases.DISOWNS,
    Stance.ATTRIBUTED: phrases.ATTRIBUTES,
    Stance.HYPOTHETICAL: phrases.SUPPOSES,
    Stance.PLANNED: phrases.PLANS,
    Stance.HEDGED: phrases.HEDGES,
    Stance.STATED: phrases.STATES,
}
_NAMES_A_TEST = re.compile(r" (?:criteri(?:on|a)|check|gate|requirement|rule|condition)\b")
_SUBJECT_ENDS = re.compile(r",| (?:when|where|whenever|that|which|what|whether|because|until) ")
_OF_NOTHING = re.compile(r" (?:nothing|neither|none of)\b(?! but| less| short)")  # as in "confirms nothing"
_CITATION = re.compile(r"\([^()]*(?:et al|\b(?:19|20)\d\d\b)[^()]*\)|\[\d{1,3}\]|\[@|<cit")
_NEGATION_ENDS = re.compile(r".*(?:[:()]|,(?! \w+(?:,| or| nor) )| and (?!not))")
_ANSWER = re.compile(r"[^:]{0,80}(?::| [—–-]|\() ?(?:[^:]{0,30}: )?(.*)")
# As in "a specific effect would show".
_INDEFINITE = re.compile(r"\ban? (?:\w+ )?$")
_MODAL = re.compile(r"(?: \w+){0,3} (?:would|will|could|should|must)\b")
# As in "to remove the bias, we".
_TO = re.compile(r"\bto (?:\w+ly )?$")
_VERB = re.compile(r"(?!the|an?\b|any|every|all\b)[a-z]")


def frame(text: str) -> Stance | None:
    """The stance that these words set for what follows them."""
    text = phrases.EMPHASIS.blank(text)
    return next((stance for stance, opening in FRAMES.items() if opening.occurs(text)), None)


def is_negated(before: str) -> bool:
    """Whether a negator reaches the words that follow this text."""
    return phrases.NEGATOR.occurs(_NEGATION_ENDS.sub("", phrases.EMPHASIS.blank(before), count=1))


def stance_of(earlier: str, before: str, words: str, after: str) -> Stance:
    """`before` and `after` are the rest of the clause; `earlier`, the clauses whose frames reach into it."""
    # A frame may end on the words themselves, as in "does not prove".
    framed = frame(earlier + (before.removeprefix("whether ") if phrases.OF_A_FACT.opens(words) else before))
    if framed is not None and framed is not Stance.STATED:
        return framed
    if is_negated(before) or _OF_NOTHING.match(after):
        return Stance.NEGATED
    answer = _ANSWER.match(after)
    if phrases.DENIED_AFTER.occurs(_SUBJECT_ENDS.split(after)[0]) or (answer and is_denial(answer[1])):
        return Stance.DISOWNED
    if _INDEFINITE.search(before) and _MODAL.match(after):
        return Stance.HYPOTHETICAL
    if phrases.HEDGED_AFTER.occurs(after) or phrases.INNER_HEDGE.occurs(words):
        return Stance.HEDGED
    if _CITATION.search(before + after):
        return Stance.ATTRIBUTED
    if _TO.search(before) and _VERB.match(words) and _is_purpose(before):
        return Stance.PLANNED
    return framed or (Stance.STATED if _NAMES_A_TEST.match(after) else Stance.ASSERTED)


def _is_purpose(before: str) -> bool:
    return not phrases.ENOUGH.occurs(before[-40:]) and not phrases.TAKES_A_NOUN.occurs(before[-25:])


def is_denial(answer: str) -> bool:
    """Whether a short answer, or a table's cell, turns a claim down."""
    return phrases.DENIAL.fills(answer) or (
        phrases.DENIAL.opens(answer) and not phrases.MORE_PRAISE.opens(answer)
    )
