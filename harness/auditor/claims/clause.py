"""Cuts a write-up into clauses, each knowing what its surroundings say of it.

A short answer is read with what it answers: the cell "None" in the row "Side effects" is the clause
"side effects: none".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, pairwise, takewhile

from harness.auditor.claims.phrases import Phrases, Span, folded
from harness.auditor.claims.stance import AFFIRMATION, NEGATOR, Stance, frame, is_denial, stance_of
from harness.auditor.finding import Review
from harness.auditor.passage import Passage

LONGEST = 400  # characters of a clause, and of the text that bears on it: this keeps the work linear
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
_CONCESSION = re.compile(
    r"(?:although|though|while|whereas|because|since|despite|even though|to \w+) [^,]*, "
)
# "That the edit is specific: it was not…" lists a claim, and gives the reason against it.
_BARE_THAT = re.compile(r"that (?:the|there|any|anything) [^:]{1,200}: ")
_QUOTED_WORD = re.compile(r'"\w+"')  # a label such as "may" hedges nothing
_REPORTS = re.compile(r"\b(?:was|were|did|\w+ed)\b|: ")
_QUOTATION = re.compile(r"\"[^\"]*(?:\"|$)|(?<!\w)'[^']+'(?!\w)|«[^»]*»")
_DISOWNING_TITLE = Phrases(r"""
    (?<!can and )(?<!does and )(?<!do and )(?:(?:do|does|did|can|must|should|will|are|is)(?: not|n't)|cannot
        |can't|won't|never) (?:\w+ ){0,2}(?:show|say|claim|writ|establish|support|mean|conclud|tell|prove
        |licen)~
    ^not (?:shown|claimed|established|supported|tested) | overclaim~ | overstate~
    (?:unsupported|unearned|tempting|retracted|withdrawn)
    (?:claims?|wording|phrases|things) .. (?:avoid|drop|cut|reject)~ | non claims? | too strong
    ^(?:avoid|instead of|don't)$
""")
_PLAN_TITLE = Phrases("""
    (?:(?:the|our|my|(?:pre ?)?registered|research|open|pass|success) )*(?:hypothes[ie]s|predictions?
        |questions?|aims?|goals?|criteri(?:on|a)|requirements?|lines?|targets?|gates?|about|rule)
    what (?:we|i) (?:predicted|expected|registered|hoped|planned)
""")
_OTHERS_TITLE = Phrases(
    "(?:related|prior|previous|earlier) (?:work|research|studies) | literature | references"
)
_OWN_VOICE = Phrases("we | our | i | my | here | this (?:work|study|run|paper)")
_TAKEN_BACK = Phrases(r"""
    (?:or )?(?:at least,? )?(?:that|this|so) (?:was|went|is) (?:the|my|our|what (?:we|i)) (?:\w+ )?(?:hope
        |hypothesis|prediction|idea|plan|theory|bet|thought)~
    (?:but |except )?(?:that|this|it)(?: claim| sentence)?(?: is| was| would be|'s) (?:simply |just )?(?:wrong
        |false|not true|an overclaim|too strong)
    or so (?:i|we)
    (?:but )?(?:i|we) (?:do not|don't|cannot|can't)(?: think (?:we|i) can)? (?:conclude|say|claim|believe|show
        |support) (?:that|this|so)(?=[.,]| from| yet| on)
    (?:but )?(?:that|this|neither) (?:does not follow|doesn't follow|follows from a|goes (?:\w+ )?beyond
        |overstates|is not what)
""")
_VERDICT_COLUMN = Phrases(
    "verdict | status | result | answer | outcome | assessment | value | finding | notes?"
)


@dataclass(eq=False)
class Clause:
    passage: Passage
    start: int  # in the passage's text
    end: int
    text: str  # folded; an answer has its question in front
    earlier: str = ""  # the part of the sentence whose frames reach this clause
    setting: Stance | None = None  # set by its heading, its list, its row or its neighbours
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
            return folded(": ".join(cell.text[:LONGEST] for cell in self.passage.row[:12]))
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
        if self.setting not in (None, Stance.STATED):
            return self.setting or Stance.ASSERTED
        own = self.own_stance(span)
        return self.setting or own if own is Stance.ASSERTED else own


def clauses_of(review: Review) -> list[Clause]:
    """Ask through `review.shared`."""
    clauses: list[Clause] = []
    passages = review.document.passages
    following = dict(pairwise(passages))
    sections = {p: _section(passages, index) for index, p in enumerate(passages) if p.kind == "heading"}
    for _, block in groupby(passages, key=lambda passage: passage.block):
        in_quotation = False
        for passage in block:
            text = folded(passage.text)
            if (
                (adopted := _ADOPTED.search(text[:LONGEST]))
                and not NEGATOR.occurs(text[: adopted.end()])
                and text.rstrip('."').count('"') == 1
            ):
                text = " " * adopted.end() + text[adopted.end() :].replace('"', " ")
            quotations = [
                (a - in_quotation, b - in_quotation) for a, b in _quotations('"' * in_quotation + text)
            ]
            in_quotation = not passage.row and (text.count('"') + in_quotation) % 2 == 1
            setting = _setting(passage, text, following.get(passage))
            answered = _question(passage, text)
            asides = [aside.span(1) for aside in _ASIDE.finditer(text)]
            for start, end in asides:
                earlier = text[max(start - LONGEST, 0) : start]
                clauses.append(Clause(passage, start, end, text[start:end], earlier, setting, quotations))
            text = _ASIDE.sub(lambda aside: " " * len(aside[0]), text)
            for start, end, earlier in _cut(text):
                lead = answered if start == 0 else ""
                own = _surroundings(passage) if lead and _is_answer(text) else setting
                clauses.append(
                    Clause(
                        passage,
                        start,
                        end,
                        lead + text[start:end],
                        earlier,
                        own,
                        quotations,
                        sections.get(passage, ()),
                    )
                )
    return clauses


def _section(passages: Sequence[Passage], heading: int) -> list[Passage]:
    return list(
        takewhile(lambda passage: passage.kind != "heading", passages[heading + 1 : heading + SECTION_START])
    )


def _is_answer(text: str) -> bool:
    return AFFIRMATION.opens(text) or is_denial(text)


def _quotations(text: str) -> Iterator[Span]:
    return (match.span() for match in _QUOTATION.finditer(text))


def _cut(text: str) -> Iterator[tuple[int, int, str]]:
    start = stretch = 0
    if opening := _CONCESSION.match(text[:LONGEST]):
        yield 0, opening.end() - 2, ""
        start = stretch = opening.end()
    for found in [*_BREAK.finditer(text, start), None]:
        end = found.start() if found else len(text)
        if (
            found
            and found["pause"]
            and _is_label_or_answer(text[start:end], text[found.end() : end + LONGEST])
        ):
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
        parts = [folded(label), "" if _VERDICT_COLUMN.fills(column) else column]
        return "".join(f"{part.rstrip('?: ')}: " for part in parts if part)
    asked = passage.before
    if (
        asked is not None
        and _LIKEWISE.match(text)
        and (said := re.search(r" (?:was|were|is|are) (.*?)\.?$", folded(asked.text[-LONGEST:])))
    ):
        return f"{said[1]}: "
    if asked is not None and asked.text.endswith("?") and (AFFIRMATION.opens(text) or len(text.split()) < 3):
        return folded(asked.text[-LONGEST:-1]) + ": "
    return ""


def _setting(passage: Passage, text: str, following: Passage | None) -> Stance | None:
    if text.rstrip("\"') ").endswith("?"):
        return Stance.HYPOTHETICAL
    if _BARE_THAT.match(text):
        return Stance.STATED
    if following is not None and _TAKEN_BACK.opens(folded(following.text[:LONGEST])):
        return Stance.DISOWNED
    if passage.kind == "cell":
        cells = [folded(cell.text[:LONGEST]) for cell in passage.row[:12] if cell is not passage]
        if any(map(is_denial, cells[passage is not passage.row[0] :])):
            return Stance.DISOWNED
        if titled := _title(passage.column_header) or (
            passage is not passage.row[0] and _title(passage.row[0].text)
        ):
            return titled
    if passage.quoted and (introduced := _introduction(passage)):
        return introduced
    heading = _title(passage.headings[-1]) if passage.headings and passage.kind == "sentence" else None
    if heading is Stance.ATTRIBUTED and _OWN_VOICE.occurs(text):
        return None
    is_result = heading is Stance.STATED and _REPORTS.search(text)
    return _surroundings(passage) or (None if is_result else heading)


def _surroundings(passage: Passage) -> Stance | None:
    """What holds even for an answer: a heading or an introduction that disowns all below it."""
    if passage.kind != "heading" and passage.headings and _title(passage.headings[-1]) is Stance.DISOWNED:
        return Stance.DISOWNED
    lead_in = passage.lead_in[-LONGEST:]
    if passage.row:
        return Stance.DISOWNED if _title(passage.column_header) is Stance.DISOWNED else None
    return (_title(lead_in) or frame(folded(lead_in))) if lead_in.endswith(":") or len(lead_in) < 40 else None


def _introduction(passage: Passage) -> Stance | None:
    """A block quote that something introduces is a quotation; a bare one is the author's own call-out."""
    above = passage.before
    for _ in range(8):
        if above is None or not above.quoted:
            break
        above = above.before
    if above is None or above.kind != "sentence":
        return None
    return Stance.QUOTED if frame(folded(above.text[-LONGEST:])) or above.text.endswith(":") else None


@lru_cache(maxsize=1024)
def _title(title: str) -> Stance | None:
    text = folded(title[:LONGEST]).lstrip("0123456789. ")
    if _DISOWNING_TITLE.occurs(text):
        return Stance.DISOWNED
    return (
        Stance.STATED if _PLAN_TITLE.fills(text) else Stance.ATTRIBUTED if _OTHERS_TITLE.opens(text) else None
    )
