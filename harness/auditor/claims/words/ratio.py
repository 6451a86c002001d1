"""The ways of saying that one size is a multiple of another, equal to it, or perfect."""

import re

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import COUNT

# As in "separates them perfectly", "infallible".
PERFECT = Phrases(r"""
    (?:perfect|flawless|infallibl|error free)~(?! score)(?: \w+)?(?= (?:separa|classif|predict|read|decod
        |detect|accura|discrimin|distinguish|identif|sort|tell|probe|recover))
    (?:separa|classif|predict|read|decod|detect|discrimin|distinguish|identif|sort|tell
        |probe)~ ... (?:perfect(?:ly)?(?! (?:score|good|fine|normal|ordinary|\w+al|\w+ble)\b)|flawless~
        |without error)
    (?:wip~ out|eliminat~|eras~|remov~|fix~) (?:all |every )?(?:of )?(?:the |its )?(?:[\w']+ )?(?:mistakes?
        |errors?)
    infallible | flawless(?:ly)? | foolproof | unerring(?:ly)? | (?:is|are|was) (?:\w+ |all but )?perfect
    nails | (?:cleanly|completely|fully) separa~
    no overlap | at ceiling | solves? the task
    error free | (?:hardly|scarcely) ever (?:gets?|makes?|errs?|miss~|slips?)
    without (?:a |any )?(?:single )?(?:mistakes?|errors?|slip)
""")
MULTIPLES = {
    2: Phrases("by a factor of two | doubl(?:e|es|ed|ing)(?! check| count| as| edged) | twice | two ?fold"),
    3: Phrases("tripl(?:e|es|ed|ing) | trebl~ | thrice | three ?fold | several (?:times|fold) | many times"),
    4: Phrases("quadrupl~ | four ?fold"),
    10: Phrases("an order of magnitude | ten ?fold"),
    100: Phrases("orders of magnitude | hundred ?fold"),
}
TIMES = Phrases(rf"""
    (?<![\d.])({COUNT})(?: ?fold(?! cross| cv| split)
        | times(?= (?:as|the|that|what|its|\w\w\w+er|more|less)\b))
    a factor of ({COUNT})(?!\.\d)
""")
_THE_OTHER = r"(?:what|that (?:of|on|for|in)|the size)\b"
FRACTIONS = {
    factor: Phrases(rf"{part}(?= as \w+| (?:of )?{_THE_OTHER}) | (?<=to ){part}(?= of its)")
    for factor, part in ((2, "half"), (3, "a third"), (4, "a quarter"), (5, "a fifth"), (10, "a tenth"))
}
_NEARLY = "(?:just|about|nearly|almost|equally|every bit|roughly)"
_AS_EVER = "(?! before| possible| ever)"
_SIZABLE = Phrases("""
    good | well | large | big | strong~ | effective~ | high | far | accurate~ | great | wide | powerful
    potent | easy | easily | steep | responsive
""")
# As in "just as good as", "on a par with".
AS_MUCH_AS = Phrases(rf"""
    (?<!least )as (?:much|{_SIZABLE})(?: (?!as)[\w']+){{0,5}}? as(?<!as well as)(?<!as far as){_AS_EVER}
    {_NEARLY} as \w+ as{_AS_EVER} | mirrors | rivals | on (?:a )?par with
    (?:symmetric~|comparable) (?:to|with) | (?:ties|tied|level|neck and neck|keeps? pace|keeps? up) with
    (?:match(?:es|ed)|equal(?:s|led| to))(?= the| that)(?! the (?:word|string|pattern|name))
    (?:identical|equivalent|similar) (?:\w+ ){{0,2}}to
    (?:the same|similar)(?: \w+){{0,2}} as(?= the| that| on| at| layer| for| in) | indistinguishable from
    no (?:worse|weaker|smaller|different) (?:than|from)
""")
# As in "nearly as good".
JUST_AS = Phrases(f"{_NEARLY} as {_SIZABLE} | (?:much|{_NEARLY}) the same size")
# As in "is symmetric", "equally well".
ALIKE = Phrases(rf"""
    (?:^|(?:is|are|was|were) (?:\w+ )?)symmetric~(?! with| to) | mirror images? | interchangeabl~
    neck and neck(?! with) | evenly matched | equally {_SIZABLE} | by (?:(?:\w+ )?the same|an equal) amount
    by (?:equal|identical) amounts | (?:have|had) the same (?:magnitude|size|strength)
    (?:are|were) (?:\w+ )?(?:tied|level|equal|identical)
""")
EXACTLY = Phrases("every bit | exactly | precisely | identical")
SAME_READING = Phrases("""
    (?:identical|equal|exactly the same|the very same) (?:scores?|ratings?|grades?|treatment)
    (?:rated|scored|graded|treated) (?:identically|exactly alike)
""")
# As in "dwarfs", "far larger than".
DWARFS = Phrases(r"""
    (?:huge|enormous|massive|vast|gigantic|immense) (?:compared (?:to|with)|next to|relative to|beside)
    in a (?:different|another) league from | no contest for
    dwarf~ | crush~ | trounc~ | towers? (?:over|above) | demolish~ | obliterat~ | blows? (?:away|past)
    (?:blows?|blew|leaves?|left)(?= .. (?:out of the water|in the dust|away))
    (?:vastly|massively|hugely|enormously|dramatically|overwhelmingly|far|way|miles|streets) (?:out\w+|exceed~
        |beyond|above|ahead of|surpass~
        |(?:better|larger|bigger|stronger|higher|greater|more)(?: \w+)?(?: than|(?=[.,])))
    by a (?:mile|landslide|huge margin|country mile)
    by a (?:wide|large|huge|vast|massive) margin
""")
SIDE_BY_SIDE = re.compile(r"(\d+\.\d+) (?:against|versus|vs\.?) (\d+\.\d+)")
UNSTEERED = Phrases("unsteered | baseline | unedited | before | without | usual | normal~")
# The size of a difference, and not of a level.
A_DISTANCE = Phrases("gaps? | shifts? | changes? | differences? | as far | f[au]rther")
MULTIPLIES = Phrases("(?:doubl|tripl|trebl|quadrupl)(?:es|ed|ing)")
# "Twice as long" and "twice as slow" are of no measure that a run logs.
OF_NO_RESULT = Phrases(r"""
    as (?:long|short|slow|fast|quick|numerous|common|expensive|costly|cheap|old|nois|precise|much (?:time|data
        |text|memory|compute|to))~
""")
JOINT = Phrases(r"as \w+ (?:.* )?as | than | (?:that|those) (?:of|on|for|in) | the \w+ of | what")
AS = Phrases(r"as \w+ | \w+er | more | less")
IS = Phrases(r"(?:is|was|are|were|\w+'s)(?: \w+){0,2}")
OF_SOMETHING = Phrases("the | an? | its | their | our | my | what | that")
STANDS_ALONE = Phrases(rf"\w*fold | {DWARFS}")
ITS_OWN = Phrases("(?:it|they) (?:was|were)")
DOSE = Phrases("""
    (?:the )?(?:added )?(?:amplitudes?|doses?|strength|size of the edit) | (?<=ing )the (?:push|boost|nudge)
""")
A_RATIO = Phrases("half | twice | times | thirds? | quarters? | fifths? | tenths?")
A_LIMIT = Phrases("(?:less|fewer) than | under | at most | no more than | short of")
ROUGHLY = Phrases("roughly | about | around | some | approximately | something like")
A_FLOOR = Phrases("more than | over | at least")
OF_MERIT = Phrases("good | well | effective~")
