"""Reads rankings, rises and falls out of a clause, before any evidence is looked at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.auditor.claims.clause import Clause
from harness.auditor.claims.phrases import Phrases, Span
from harness.auditor.claims.stance import Stance
from harness.auditor.claims.words import direction as words

# Each class of words, with its sign and whether it speaks of merit. Of two at one place, the longer counts.
_Lexicon = tuple[tuple[Phrases, int, bool], ...]
_COMPARATIVES: _Lexicon = (
    (words.BETTER, 1, True),
    (words.WORSE, -1, True),
    (words.GREATER, 1, False),
    (words.SMALLER, -1, False),
    (words.OF_TONE, 1, False),
)
_CHANGES: _Lexicon = (
    (words.IMPROVES, 1, True),
    (words.WORSENS, -1, True),
    (words.RISES, 1, False),
    (words.FALLS, -1, False),
)
_EXTREMES: _Lexicon = (
    (words.SECOND, 1, True),
    (words.BEST, 1, True),
    (words.WORST, -1, True),
    (words.HIGHEST, 1, False),
    (words.LOWEST, -1, False),
)
_JOINT = re.compile(r",? (?:and|with|but) |, ")
_SIDE_ENDS = re.compile(r"[,;(:]| by | and (?!layer|the \w+ (?:set|pairs?))|$")
_PAUSE = re.compile("[,;(]")
_OBJECT_ENDS = re.compile(
    r" (?:by|from|(?<!given )to|at|when|after|once|and|while|as|than|rather)\b|[,;(]|\.$|$"
)
_NO_OBJECT = Phrases(rf"""
    (?:\S+ ){{0,3}}(?:points?|marks?|ground|logits?) | by | from | to | at | on | in | for | when | after~
    once | and | while | with | as | under | too | about | further | again | across | over | between | post
    back | here | there | off | away | through | right | all the way | more | less | if | only | just
    instead | overall | up(?:wards?)? | down(?:wards?)? | lower | higher
    {words.DEGREE}(?! recovery| confidence) | [-+]?\d[\d.]*%? | \w+ times | twice
""")
_A_NOUN = Phrases(r"(?:the|an?|its|their|this|that|\w+'s|required|\w+est|of|average|mean|total)")
_OWN_GAIN = Phrases("gain~ | los~")  # said of what moves, and not of what moves it
_NO_RESULT = Phrases("still | now | used to | (?:we|i)(?: .* and)?")
_A_VERB = Phrases(r"\w+(?:ed|[^s]s)|rose|fell|grew|shrank")


@dataclass(frozen=True)
class Relation:
    words: re.Match[str]
    sign: int  # of the left side less the right
    merit: bool  # "better", which for some metrics is not "larger"
    part: Span  # of the clause, that goes with these words and no others of their kind
    left: Span = (0, 0)  # what is ranked, or what moves
    right: Span = (0, 0)  # what it is ranked against, or what moves it; empty if that is unsaid


def _asserted(clause: Clause, lexicon: _Lexicon) -> Iterator[Relation]:
    text = clause.text
    found = [(match, sign, merit) for phrases, sign, merit in lexicon for match in phrases.all(text)]
    cues: list[tuple[re.Match[str], int, bool]] = []
    for cue in sorted(found, key=lambda cue: (cue[0].start(), -cue[0].end())):
        if not cues or cue[0].start() >= cues[-1][0].end():
            cues.append(cue)
    start = 0
    for index, (match, sign, merit) in enumerate(cues):
        following = cues[index + 1][0].start() if index + 1 < len(cues) else 0
        joints = list(_JOINT.finditer(text, match.end(), following))
        end = joints[-1].start() if joints else len(text)
        if clause.stance(match.span()) is Stance.ASSERTED and not words.OF_THE_AUTHORS.occurs(
            text[start:end]
        ):
            yield Relation(match, sign, merit, (start, end))
        start = joints[-1].end() if joints else start


def comparatives(clause: Clause) -> Iterator[Relation]:
    """As in "A beats B", "higher than" and, with the other side unsaid, "is even larger"."""
    text = clause.text
    for said in _asserted(clause, _COMPARATIVES):
        cue, (start, end) = said.words, said.part
        pause = min(end, _end(_PAUSE, text, cue.end()))
        if not words.TAKES_THAN.fills(cue[0]) and text[cue.end() : end].strip(" .!"):
            joint = cue.end(), cue.end()
        elif than := words.THAN.search(text[cue.end() : pause]):
            joint = cue.end() + than.start(), cue.end() + than.end()
        else:
            joint = pause, pause
        left, right = (start, joint[0]), (joint[1], min(end, _end(_SIDE_ENDS, text, joint[1])))
        is_a_bound = words.A_BOUND.opens(text[slice(*right)]) or words.A_RANGE.closes(text[: cue.end()])
        if (
            not is_a_bound
            and not _points_elsewhere(text, cue)
            and not words.AGAINST_THE_GRAIN.occurs(text[slice(*left)])
        ):
            yield replace(said, left=left, right=right)


def _points_elsewhere(text: str, cue: re.Match[str]) -> bool:
    """As in "the figures below come from the poems" and "easier to write"."""
    if cue[0] in ("easier", "harder"):
        return words.TO_DO_SOMETHING.opens(text[cue.end() :])
    is_a_pointer = words.ON_THE_PAGE.closes(text[: cue.end()]) or words.A_VERB_NEXT.opens(text[cue.end() :])
    return cue[0] in ("above", "below") and is_a_pointer


def rankings(clause: Clause) -> Iterator[Relation]:
    """The comparatives that say both sides."""
    return (said for said in comparatives(clause) if said.right[0] < said.right[1])


def extremes(clause: Clause) -> Iterator[Relation]:
    """As in "layer 9 was best". What follows a comma only gives figures."""
    for said in _asserted(clause, _EXTREMES):
        yield replace(
            said, left=(said.part[0], min(said.part[1], _end(_PAUSE, clause.text, said.words.end())))
        )


def moves(clause: Clause) -> Iterator[Relation]:
    """As in "the gap grew" and "the edit lowers the score"."""
    for said in _asserted(clause, _CHANGES):
        before = said.part[0], said.words.start()
        is_a_noun = _A_NOUN.closes(clause.text[slice(*before)]) and not _A_VERB.opens(said.words[0])
        # "Cut" in a row's label names a measure, "still lowers" a habit, and "we drop" a method.
        is_a_label = said.words.start() < clause.lead and said.words[0] == "cut"
        if not (is_a_noun or is_a_label or _NO_RESULT.closes(clause.text[slice(*before)])):
            moved = _what_moves(clause.text, said)
            if not words.SOME_ROWS.occurs(clause.text[slice(*moved)]):
                yield replace(said, left=moved, right=before if moved[0] > before[0] else (0, 0))


def _what_moves(text: str, said: Relation) -> Span:
    cue, (start, end) = said.words, said.part
    after = text[cue.end() : end]
    if words.YIELDS.opens(cue[0]):
        return (cue.end(), end) if after.startswith(" in ") else said.part
    if words.TAKES.opens(cue[0]) and not all(map(_NO_OBJECT.fills, cue[0].split()[1:-1])):
        return cue.span()
    has_an_object = after.strip(" .!") and after[0] == " " and not _NO_OBJECT.opens(after)
    last = _end(_OBJECT_ENDS, text, cue.end()) if has_an_object else cue.start()
    return (cue.end() if has_an_object and not _OWN_GAIN.fills(cue[0]) else start), last


def _end(ends: re.Pattern[str], text: str, start: int) -> int:
    found = ends.search(text, start)
    return found.start() if found else len(text)
