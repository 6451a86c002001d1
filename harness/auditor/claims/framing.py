"""The stance that a passage takes from its heading, its list, its row or its neighbours."""

import re
from functools import lru_cache

from harness.auditor.claims.phrases import Phrases, folded
from harness.auditor.claims.stance import Stance, frame, is_denial
from harness.auditor.passage import LONGEST, WIDEST_ROW, Passage

LONGEST_QUOTATION = 8  # passages of a block quote that its introduction reaches
SHORT_LEAD_IN = 40  # characters: so short a line introduces a list even without a colon

# "That the edit is specific: it was not…" lists a claim, and gives the reason against it.
_BARE_THAT = re.compile(r"that (?:the|there|any|anything) [^:]{1,200}: ")
_REPORTS = re.compile(r"\b(?:was|were|did|\w+ed)\b|: ")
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


def of_passage(passage: Passage, text: str, following: Passage | None) -> Stance | None:
    """`text` is the passage's own, folded."""
    if text.rstrip("\"') ").endswith("?"):
        return Stance.HYPOTHETICAL
    if _BARE_THAT.match(text):
        return Stance.STATED
    if following is not None and _TAKEN_BACK.opens(folded(following.text[:LONGEST])):
        return Stance.DISOWNED
    if passage.kind == "cell":
        cells = [folded(cell.text[:LONGEST]) for cell in passage.row[:WIDEST_ROW] if cell is not passage]
        if any(map(is_denial, cells[passage is not passage.row[0] :])):
            return Stance.DISOWNED
        row_title = None if passage is passage.row[0] else _title(passage.row[0].text)
        if titled := _title(passage.column_header) or row_title:
            return titled
    if passage.quoted and (introduced := _introduction(passage)):
        return introduced
    heading = _title(passage.headings[-1]) if passage.headings and passage.kind == "sentence" else None
    if heading is Stance.ATTRIBUTED and _OWN_VOICE.occurs(text):
        return None
    is_result = heading is Stance.STATED and _REPORTS.search(text)
    return of_answer(passage) or (None if is_result else heading)


def of_answer(passage: Passage) -> Stance | None:
    """What holds even for an answer: a heading or an introduction that disowns all below it."""
    if passage.kind != "heading" and passage.headings and _title(passage.headings[-1]) is Stance.DISOWNED:
        return Stance.DISOWNED
    lead_in = passage.lead_in[-LONGEST:]
    if passage.row:
        return Stance.DISOWNED if _title(passage.column_header) is Stance.DISOWNED else None
    introduces = lead_in.endswith(":") or len(lead_in) < SHORT_LEAD_IN
    return (_title(lead_in) or frame(folded(lead_in))) if introduces else None


def _introduction(passage: Passage) -> Stance | None:
    """A block quote that something introduces is a quotation; a bare one is the author's own call-out."""
    above = passage.before
    for _ in range(LONGEST_QUOTATION):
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
    if _PLAN_TITLE.fills(text):
        return Stance.STATED
    return Stance.ATTRIBUTED if _OTHERS_TITLE.opens(text) else None
