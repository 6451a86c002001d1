"""Claims that all, most or some fraction of an effect was removed or recovered."""

from harness.auditor.claims.comparison import steered_levels
from harness.auditor.claims.kinds import shares
from harness.auditor.claims.kinds.shares import is_about_control, is_about_patching, level, short_of
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.support import ABSOLUTE, MOST, cited
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import removal as words
from harness.auditor.claims.words.common import EFFECT
from harness.auditor.finding import Finding
from harness.auditor.numbers import read_numbers
from harness.results import value

TRIFLE = 0.9  # removed, for what is left to be "negligible"
ROUGHLY_HALF = 0.425
FRACTION_SLACK = 0.08


def gone(reading: Reading, cue: Match) -> Finding | None:
    if words.A_PART_OF.opens(reading.after(cue)) or words.A_SHARE_OF.occurs(reading.subject(cue)):
        return None
    need = level(reading, cue, TRIFLE if words.TRIFLING.fills(cue[0]) else ABSOLUTE)
    if reading.run.steps_of("ablate", "patch"):
        return short_of(reading, cue, need, shares.meant(reading, need))
    # Steering earns it by taking a rate to its floor or its ceiling.
    levels = [contest.values for contest in steered_levels(reading)]
    if any(now <= usual * (1 - need) or ABSOLUTE <= now <= 1 for now, usual in levels):
        return None
    shifts = sorted(reading.steering_shifts(), key=value)
    return reading.against(cue, "claims all of it; the run measured a smaller shift", shifts[:1])


def over_half(reading: Reading, cue: Match) -> Finding | None:
    after = reading.after(cue)
    counts_rows = reading.sentence_says(words.COUNTS_PAIRS) or words.OF_SOME_ROWS.opens(after)
    if counts_rows or "what is left" in after:
        return None
    is_rough = words.HALVES.fills(cue[0]) and not words.AT_LEAST.closes(reading.before(cue))
    need = ROUGHLY_HALF if is_rough else MOST
    if not reading.says(words.KEEPS, words.LEFT_OVER) or reading.says(words.SHRINKS):
        return short_of(reading, cue, need, shares.meant(reading, need))
    kept = shares.kept(reading) if is_about_control(reading) else reading.narrow("kept_gap")
    return short_of(reading, cue, need, kept)


def restored(reading: Reading, cue: Match) -> Finding | None:
    if shares.is_about_removal(reading):
        return None
    return short_of(reading, cue, level(reading, cue), shares.put_back(reading))


def always_or_never(reading: Reading) -> Finding | None:
    """A steered model said to do something every time or not at all, against its rate."""
    cue = reading.claim(words.ALWAYS_OR_NEVER)
    if not cue or not words.THE_MODEL.closes(reading.before(cue)) or reading.says(words.OF_A_SIGN):
        return None
    if not (reading.named("amplitude", Distance.PARAGRAPH) or reading.says(words.TURNED)):
        return None
    rates, need = [contest.first for contest in steered_levels(reading)], level(reading, cue)
    if not rates or not all(1 - need < value(rate) < need for rate in rates):
        return None
    return reading.finding(cue, "claims a rate of all or none", "give the rate under steering", cited(rates))


def a_fraction(reading: Reading) -> Finding | None:
    """As in "over nine tenths gone" and "gets back about half"."""
    cue = None if reading.sentence_says(words.COUNTS_PAIRS) else reading.claim(words.FRACTION_IN_WORDS)
    said = [n for n in read_numbers(reading.text) if n.fraction and n.relation != "below"] if cue else []
    if not cue or len(said) != 1 or words.OF_A_PLURAL.opens(reading.after(cue)):
        return None
    if words.CROSSES.closes(reading.before(cue)):
        return None  # names a place on a curve, and no size
    need = said[0].value - (0 if said[0].relation == "above" else FRACTION_SLACK)
    if is_about_patching(reading):
        return short_of(reading, cue, need, shares.recovered(reading))
    if reading.says(words.KEEPS, words.LEFT_OVER) or reading.sentence_says(words.A_PASS_LINE):
        return None
    is_removal = reading.says(words.SHRINKS) and reading.says(EFFECT)
    return short_of(reading, cue, need, shares.removed(reading, MOST)) if is_removal else None
