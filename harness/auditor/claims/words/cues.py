"""The classes of phrases that mark each kind of claim. A finding points at the first that is asserted."""

from harness.auditor.claims.words import (
    absence,
    control,
    disclosure,
    every,
    harm,
    held_out,
    mechanism,
    ratio,
    reach,
    removal,
    verdict,
)

CUES = {
    "gone": (
        removal.DESTROYS,
        removal.VANISHES,
        removal.NONE_LEFT,
        removal.TAKES_OUT,
        removal.CEASED,
        removal.TREATED_ALIKE,
        removal.TRIFLING,
    ),
    "restored": (removal.ALL_OF_IT,),
    "most": (removal.MOST_OF, removal.HALVES),
    "intact": (harm.HARMLESS, harm.INTACT, harm.BARELY_CHANGED, harm.PRESERVED),
    "idle": (harm.DOES_NOTHING,),
    "perfect": (ratio.PERFECT,),
    "models": (reach.ALL_MODELS, reach.ACROSS_MODELS, reach.MODELS),
    "inputs": (reach.ANYTHING, reach.EXTENDS_TO),
    "every": (every.EVERY_ROW,),
    "mechanism": (
        mechanism.CARRIES,
        mechanism.NAMES_THE_SEAT,
        mechanism.USES,
        mechanism.IS_IN,
        mechanism.DOES,
    ),
    "unseen": (held_out.UNSEEN, held_out.NO_PART),
    "absence": (absence.OF_THE_MODEL, absence.OF_THE_THING, absence.NOT_HELD),
    "chance": (control.NOT_CHANCE, control.SIGNIFICANT, control.BEATS_CONTROL),
    "specific": (control.SPECIFIC,),
    "rival": (control.CONFOUND, control.SIGNIFICANT),
    "difference": (control.SIGNIFICANT,),
    "success": (verdict.CONFIRMS, verdict.SUCCEEDS),
    "passed": (verdict.PASSES,),
    "registered": (verdict.UNCHANGED, verdict.REGISTERED),
    "confirmed": (verdict.SETTLES,),
    "failed": (disclosure.VERDICT,),
    "amended": (disclosure.DISCLOSES,),
}
# The kinds that own up to something, and the rule that asks for each.
ADMISSIONS = {"failed": "omitted-failure", "amended": "undisclosed-amendment"}
