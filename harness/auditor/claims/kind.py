"""A kind of claim: the learned reader says if a clause makes it, and a judge if the run earns it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from harness.auditor.claims import learned
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.stance import Stance
from harness.auditor.claims.words.cues import ADMISSIONS, CUES
from harness.auditor.finding import Finding

WITHOUT_A_CUE = 0.5  # the chance that the reader must give
RUNNER_UP = 0.8  # of the likeliest kind's chance
CLAIMS = CUES.keys() - ADMISSIONS
_MEANT = (Stance.ASSERTED, Stance.NEGATED, Stance.STATED)
_OFTEN_DENIALS = ("absence", "unseen", "rival", "every")
_IS_NOT = Phrases(r"(?:is|are|was|were|do|does|did|has|have)(?: not|n't)(?! only| just| a single| one| even)")
_WHOLE_CLAUSE = re.compile(r"\S.*[^.!\s]", re.DOTALL)


@dataclass(frozen=True)
class Kind:
    name: str
    judge: Callable[[Reading, Match], Finding | None]
    also: tuple[Stance, ...] = ()  # the stances, beside assertion, in which it is still claimed

    def __call__(self, reading: Reading) -> Finding | None:
        cue = self.cue(reading) if learned.reads_as(reading.clause, self.name) else None
        if cue is None or (is_whole_clause(cue) and not self._stands_out(reading)):
            return None
        return self.judge(reading, cue)

    def _stands_out(self, reading: Reading) -> bool:
        """With no known phrase to go by, the reader must be surer, and prefer no other kind of claim."""
        chances = learned.chances(reading.clause)
        return chances[self.name] >= max(WITHOUT_A_CUE, *(RUNNER_UP * chances[name] for name in CLAIMS))

    def cue(self, reading: Reading) -> Match | None:
        """The words that make the claim. None, if the author only denies, doubts, quotes or plans it."""
        clause, known = reading.clause, CUES[self.name]
        if reading.says(*known):
            return next(filter(None, (reading.claim(phrases, *self.also) for phrases in known)), None)
        # Many claims are worded as denials ("nothing is left"), so only a plain "is not" rules one out.
        end = len(clause.own_words.rstrip(' .!"'))
        is_meant = end and clause.stance((end - 1, end)) in _MEANT
        is_denied = self.name not in _OFTEN_DENIALS and _IS_NOT.occurs(reading.text.partition(" and ")[0])
        return _WHOLE_CLAUSE.search(reading.text) if is_meant and not is_denied else None


def is_whole_clause(cue: Match) -> bool:
    """Whether the claim was read with no known phrase, so that its cue is all of the clause."""
    return cue.re is _WHOLE_CLAUSE
