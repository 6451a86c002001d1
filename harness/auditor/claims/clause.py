"""Cuts a write-up into clauses, each knowing what its surroundings say of it.

A short answer is read with what it answers: the cell "None" in the row "Side effects" is the clause
"side effects: none".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise, takewhile

from harness.auditor.claims import framing
from harness.auditor.claims.phrases import Phrases, Span, folded
from harness.auditor.claims.stance import Stance, is_denial, stance_of
from harness.auditor.claims.words.stance import AFFIRMATION, NEGATOR
from harness.auditor.finding import Review
from harness.auditor.passage import LONGEST, WIDEST_ROW, Passage

SECTION_START = 30  # passages
SHORT_ANSWER = 4  # words

# After a firm break the author speaks afresh; a frame such as "if" or "we predicted" reaches over a soft one.
_BREAK = re.compile(
    r"(?P<firm>; |(?<!thing)(?<!all),? (?=but (?!real|genuine|reliable))"
    r"|,? (?=(?:whereas|although|though|however(?! you| we| it)|even though) )"
    r"|, (?=(?:yet|so|while|because|since) )|,? (?=and (?:we|i|so|yet|indeed|here) )| (?=because )"
    r"|, (?=and (?:this|it|that (?:prediction|hypothesis|criterion|test|one|is|was|held|passed|came)) ))"
    r"|(?P<soft>, (?=(?:and(?! not)|which|meaning|making|leaving|showing|proving|confirming) )| (?=while ))"
    r"|(?P<pause>: | ?[—] ?| [–-]{1,2} )"
)
# The clause around it goes on, as if it were not there.
_ASIDE = re.compile(
    r", ((?:which|who) [^,;:]{1,120}),(?= (?:is|are|was|were|has|have|had|\w+ed|\w+s|kept|gave|did)\b)"
)
# A quotation that ends the sentence, offered as the author's own wording.
_ADOPTED = re.compile(
    r"\b(?:i|we)(?:'d|'ll| would| will)? (?:go with|put|write|say|use|lead with|suggest|propose):? \""
)
_IDENTIFIER = re.compile(r"\b\w+_\w+")
_LIKEWISE = re.compile(r"(?:and )?so (?:was|were|is|are) ")
_PREDICATE = re.compile(r" (?:was|were|is|are) (.*?)\.?$")
_CONCESSION = re.compile(
    r"(?:although|though|while|whereas|because|since|despite|even though|to \w+) [^,]*, "
)
_QUOTED_WORD = re.compile(r'"\w+"')  # a label such as "may" hedges nothing
_QUOTATION = re.compile(r"\"[^\"]*(?:\"|$)|(?<!\w)'[^']+'(?!\w)|«[^»]*»")
_ANSWER_COLUMN = Phrases(
    "verdict | status | result | answer | outcome | assessment | value | finding | notes?"
)


@dataclass(eq=False)
class Clause:
    passage: Passage
    start: int  # in the passage's text
    end: int
    text: str  # folded; an answer has its question in front
    earlier: str = ""  # the part of the sentence whose frames reach this clause
    framed: Stance | None = None  # set by its heading, its list, its row or its neighbours
    quotations: Sequence[Span] = ()  # in the passage's text
    below: Sequence[Passage] = ()  # under a heading, how its section begins

    @property
    def lead(self) -> int:
        """How much of `text` comes from outside the passage."""
        return len(self.text) - (self.end - self.start)

    @cached_property
    def sentence(self) -> str:
        """The folded sentence around it, or its table row."""
        if self.passage.row:
            return folded(": ".join(cell.text[:LONGEST] for cell in self.passage.row[:WIDEST_ROW]))
        around = self.passage.text[max(self.start - LONGEST, 0) : self.end + LONGEST]
        return self.text[: self.lead] + folded(around)

    @cached_property
    def own_words(self) -> str:
        """`text`, with what is quoted or in code turned to spaces."""
        characters = list(self.text)
        for first, last in (*self.quotations, *self.passage.code):
            for index in range(max(first, self.start), min(last, self.end)):
                characters[index - self.start + self.lead] = " "
        return "".join(characters)

    def place(self, span: Span) -> Span:
        """A span of `text` in the passage. Words of the question stand at the answer."""
        start, end = (self.start + index - self.lead for index in span)
        return (max(start, self.start), end) if end > self.start else (self.start, self.end)

    def is_mention(self, span: Span) -> bool:
        """Whether the words are only mentioned: in quotation marks, in code or in an identifier."""
        if span[1] <= self.lead:
            return False
        start, end = self.place(span)
        marked = any(first < end and end <= last for first, last in (*self.quotations, *self.passage.code))
        return (
            marked
            or "_" in self.passage.text[max(start - 1, 0) : start + 1] + self.passage.text[end : end + 1]
        )

    def own_stance(self, span: Span) -> Stance:
        """What the sentence itself does with these words."""
        if self.is_mention(span):
            return Stance.QUOTED
        before = _QUOTED_WORD.sub(lambda word: " " * len(word[0]), self.text[: span[0]])
        return stance_of(self.earlier, before, self.text[slice(*span)], self.text[span[1] :])

    def stance(self, span: Span) -> Stance:
        if self.framed is not None and self.framed is not Stance.STATED:
            return self.framed
        own = self.own_stance(span)
        return self.framed if self.framed and own is Stance.ASSERTED else own


def clauses_of(review: Review) -> list[Clause]:
    """Ask through `review.shared`."""
    clauses: list[Clause] = []
    passages = review.document.passages
    following = dict(pairwise(passages))
    sections = {p: _section(passages, index) for index, p in enumerate(passages) if p.kind == "heading"}
    for _, block in groupby(passages, key=lambda passage: passage.block):
        in_quotation = False
        for passage in block:
            text = _without_adoption(folded(passage.text))
            quotations = _quotations(text, in_quotation)
            in_quotation = not passage.row and (text.count('"') + in_quotation) % 2 == 1
            framed = framing.of_passage(passage, text, following.get(passage))
            clauses += _clauses(passage, text, framed, quotations, sections.get(passage, ()))
    return clauses


def _clauses(
    passage: Passage, text: str, framed: Stance | None, quotations: Sequence[Span], below: Sequence[Passage]
) -> Iterator[Clause]:
    """A passage's asides, then the rest of it."""
    question = _question(passage, text)
    for start, end in (aside.span(1) for aside in _ASIDE.finditer(text)):
        earlier = text[max(start - LONGEST, 0) : start]
        yield Clause(passage, start, end, text[start:end], earlier, framed, quotations)
    text = _ASIDE.sub(lambda aside: " " * len(aside[0]), text)
    for start, end, earlier in _cut(text):
        lead = question if start == 0 else ""
        own = framing.of_answer(passage) if lead and _is_answer(text) else framed
        yield Clause(passage, start, end, lead + text[start:end], earlier, own, quotations, below)


def _without_adoption(text: str) -> str:
    """In `I'd write "…"` the quotation is the author's own sentence, so all around it is turned to spaces."""
    adopted = _ADOPTED.search(text[:LONGEST])
    if not adopted or NEGATOR.occurs(text[: adopted.end()]) or text.rstrip('."').count('"') != 1:
        return text
    return " " * adopted.end() + text[adopted.end() :].replace('"', " ")


def _section(passages: Sequence[Passage], heading: int) -> list[Passage]:
    return list(
        takewhile(lambda passage: passage.kind != "heading", passages[heading + 1 : heading + SECTION_START])
    )


def _is_answer(text: str) -> bool:
    return AFFIRMATION.opens(text) or is_denial(text)


def _quotations(text: str, is_open: bool) -> list[Span]:
    """`is_open` says that the passage before left one open."""
    found = _QUOTATION.finditer('"' * is_open + text)
    return [(match.start() - is_open, match.end() - is_open) for match in found]


def _cut(text: str) -> Iterator[tuple[int, int, str]]:
    start = stretch = 0
    if opening := _CONCESSION.match(text[:LONGEST]):
        yield 0, opening.end() - 2, ""
        start = stretch = opening.end()
    for found in [*_BREAK.finditer(text, start), None]:
        end = found.start() if found else len(text)
        following = text[found.end() : end + LONGEST] if found else ""
        if found and found["pause"] and _is_label_or_answer(text[start:end], following):
            continue
        for piece in range(start, end, LONGEST):
            yield piece, min(piece + LONGEST, end), text[max(stretch, piece - LONGEST) : piece]
        start = found.end() if found else end
        stretch = start if found and found["firm"] else stretch


def _is_label_or_answer(left: str, right: str) -> bool:
    return (
        len(left[:LONGEST].split()) <= SHORT_ANSWER + 1
        or len(re.split("[,;(]", right)[0].split()) < SHORT_ANSWER
    )


def _question(passage: Passage, text: str) -> str:
    """What a short answer answers, ready to stand in front of it."""
    if passage.kind == "cell" and passage is not passage.row[0]:
        words = re.findall(r"[^\W\d]{2,}|[✓✔✅✗✘❌]", text)
        if not words or text == "undefined" or (len(words) > SHORT_ANSWER and not AFFIRMATION.opens(text)):
            return ""
        column = folded(_IDENTIFIER.sub("", passage.column_header[:LONGEST]))
        label = "" if passage.row[0].code else _IDENTIFIER.sub("", passage.row[0].text[:LONGEST])
        parts = [folded(label), "" if _ANSWER_COLUMN.fills(column) else column]
        return "".join(f"{part.rstrip('?: ')}: " for part in parts if part)
    asked = passage.before
    if asked is None:
        return ""
    if _LIKEWISE.match(text) and (said := _PREDICATE.search(folded(asked.text[-LONGEST:]))):
        return f"{said[1]}: "
    if asked.text.endswith("?") and (AFFIRMATION.opens(text) or len(text.split()) < 3):
        return folded(asked.text[-LONGEST:-1]) + ": "
    return ""
