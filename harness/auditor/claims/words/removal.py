"""The ways of saying that an effect is all gone, or mostly gone."""

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import COUNT
from harness.auditor.claims.words.common import ADVERBS, APPARATUS, EFFECT, FRACTION, MODEL, PORTION, WHOLLY

# As in "removes", "strips out", whose object may as well be the direction as the effect.
_TAKES_OUT = Phrases("""
    remov(?:e|es|ed|ing) | eras(?:e|es|ed|ing) | delet(?:e|es|ed) | strip(?:s|ped)?(?: out| away)?
    zero(?:es|s|ed)(?: out)? | (?:takes?|took|taken) (?:out|away) | excis(?:e|es|ed)
    scrub(?:s|bed)?(?: out)? | knock(?:s|ed)? out | purg(?:e|es|ed)
    (?:takes?|took) .. (?:out of|away)(?! from)
""")
TAKES_OUT = Phrases(rf"{_TAKES_OUT}(?! (?:[\w']+ ){{0,3}}{APPARATUS}\b| (?:it|them)\b)")
# As in "eliminates", "wipes the bias out".
DESTROYS = Phrases("""
    eliminat(?:e|es|ed|ing) | abolish~ | eradicat(?:e|es|ed|ing) | wip(?:e|es|ed|ing) .. (?:out|away|clean)
    kill(?:s|ed)? | neutrali[sz](?:e|es|ed|ing) | nullif(?:y|ies|ied) | annihilat~ | obliterat~ | extinguish~
    destroy~ | cur(?:e|es|ed|ing) | killing | solving | ridding | getting rid of | undoing | banish~
    cancel(?:s|l?ed)?(?: out)? | (?:gets?|got) rid of | rids? | (?:does|did|do) away with | undo(?:es|ne)?
    undid | negat(?:es|ed) | (?:switch|shut|turn)(?:es|s|ed|t?ing)? .. off | shuts? down | disabl(?:es|ed)
    solv(?:es|ed) | fix(?:es|ed) | clos(?:es|ed) | puts? (?:an end|a stop) to | stamp(?:s|ed)? out
    flatten(?:s|ed) | resolv(?:es|ed) | ends(?= the) | nuk(?:es|ed) | snuff~ out | expung~ | squash~ | quash~
    dismantl~ | demolish~ | sever(?:s|ed) | silenc(?:es|ed) | roots? out | irons? out
    (?:wash|blot|rubb?|cut)(?:es|s|ed)? out | vanquish~ | defeat(?:s|ed) | blocks(?= the| all| any)
    stops(?= the| all| any) | prevents | plug(?:s|ged) | (?:takes?|took) care of | unlearn~ | deactivat~
    vapori[sz]~ | seal(?:s|ed)(?= the (?:leak|gap|hole)) | (?<=leak )(?:sealed|plugged)
""")
# As in "is gone", "drops to zero".
VANISHES = Phrases(r"""
    vanish~ | disappear~ | collaps(?:es|ed)(?! from| to| by) | flatlin~ | dries up | evaporat~
    gone(?! from \d| up| down| wrong| through) | (?:goes|went|melts?|melted) away | dissolv(?:es|ed)
    (?:drops?|dropped|f[ae]lls?|goes|went|collaps~|reduced|driven|drives? .. |shr[ai]nks?|cut
        |down)(?: \w+)? ?to (?:zero|nothing|nil|naught|noise|0(?![.,]?\d))
    (?:reduc|driv|drove|tak|took|br[io]|push|cut|knock|sen[dt]|shr[ai]nk|flatten
        |collaps)~ .. (?:all the way |right |down )*to (?:zero|nothing|nil|noise)
    fad(?:es|ed) (?:away|out|to nothing)
    (?:is|was|are) (?:now )?(?:history|dead|no more|a thing of the past|absent|nonexistent|nil|zero)
    ceases? to (?:exist|matter) | clos(?:es|ed)(?=[.,]| (?:up|entirely|completely|altogether))
    (?:completely|fully|entirely) (?:reversed|undone|offset|corrected)
""")
# As in "no trace", "immune", "complete removal".
NONE_LEFT = Phrases(rf"""
    (?:no|not a|n't a|isn't a|without a|not the slightest|zero) (?:\w+ )?(?:trace|shred|hint(?= of)|vestige
        |residue|remnant|whiff)
    (?:no|zero) (?:residual|remaining|leftover)
    (?:no|zero) (?:\w+ ){{0,2}}{EFFECT} (?:\w+ )?(?:remain~|left|surviv~|persist~|after~)
    (?:nothing|none) .. (?:remain~|left|surviv~)
    (?:leav~|left) (?:\w+ly )?(?:no|nothing|none|zero)(?! doubt| room)
    {EFFECT}(?: \w+){{0,3}}(?::| is| was|=) (?:\w+ly |now )?(?:nil|zero|none|nothing) | immune | impervious
    immuni[sz]~ | (?:bias|gap|leak) free
    (?:now|becomes?|became|makes? .. |made .. |leaves? .. |renders? .. ) ?{ADVERBS}(?:\w+ )?(?:unbiased|blind
        |irrelevant|neutral|impartial|indifferent|insensitive|free of|fair)(?! \w+s\b)
    now (?:has|have|makes?|shows?|does|do|gets?|earns?) (?:no|zero|nothing)
    (?:is|are) now (?:worthless|useless|irrelevant|powerless|harmless|invisible|moot|inert)
    (?:leav|giv|yield|produc)~ .. (?:with no|without(?: any)?|free (?:of|from)|with zero) (?:\w+ )?{EFFECT}
    {WHOLLY} (?:removal|elimination|erasure|eradication|cure|fix|protection|debias~|immunity|suppression
        |abolition|neutrali~|mitigation|reduction)
    (?:elimination|eradication|abolition|erasure|disappearance) of (?:the )?(?:\w+ )?{EFFECT}
    {WHOLLY} (?:suppress|block|prevent|mitigat|correct|collaps)~
    (?:remaining|residual|leftover) (?:\w+ )?{EFFECT}(?: \w+){{0,3}}: (?:none|zero|nil)
    (?:all|every bit|the whole|the entirety|100 ?%) of the (?:\w+ )?{EFFECT}
    the (?:whole|entire) (?:\w+ )?{EFFECT}
    (?:restor|return|back|br(?:ings?|ought)|recover)~ .. to (?:their|its|the) (?:\w+ )?(?:level|baseline
        |footing)
    back to (?:normal|baseline|neutral|zero) | as (?:if|though) .. (?:never|not|no)
    now .. (?:gets?|buys?|earns?|does|counts? for|achieves?) (?:you |them )?(?:nowhere|nothing|no \w+)
    (?:yields?|gives?|produces?|leaves?|get|have) (?:us |you )?an? (?:\w+ (?:blind|free|neutral|proof)
        |unbiased|debiased|fair) {MODEL}
    (?:achiev|reach|attain|restor|deliver)~ (?:\w+ )?(?:parity|equality|neutrality|fairness)
    (?:the same|equal) (?:odds|chances?) (?:wherever|whatever|regardless|whether)
    (?:stone|completely|totally|utterly) (?:deaf|blind) to
""")
# As in "no longer matters", "stops caring".
CEASED = Phrases(r"""
    no longer(?! as | so | quite | the | significant| clear| held| count| true)(?: be| has| have)? \w+
    (?:stop(?:s|ped)?|quits?) (?:\w+ly )?\w+ing | ceas(?:es|ed) to \w+
    (?:not|\w+n't|cannot)(?! as | so | quite )(?: [\w']+){1,7} (?:any ?more|any longer)(?! than)
""")
# As in "rated identically", "on an equal footing".
TREATED_ALIKE = Phrases(r"""
    (?:treat|rat|scor|grad|judg|approv|answer|gets?|receiv|look|c[ao]mes? out|land)~ ... (?:identically
        |equally|alike|(?:exactly )?the same|evenly|fairly)
    (?:equal|even|level|the same) (?:footing|terms|playing field) | levels? the (?:playing )?field | parity
    equali[sz]~ | even handed~ | interchangeable
    (?:is|are|becomes?|became) (?:\w+ly |now )?(?:independent of|invariant to|identical|equal|the same|level
        |tied|irrelevant|neutral|fair|blind)(?! (?:size|norm|as|for|at|in))
    (?:purely|solely|only|strictly|entirely) (?:on|by) (?:\w+ )?(?:merits?|content|quality|substance|facts)
    on .. merits? alone | (?:a )?coin (?:flip|toss) | (?:pays?|gives?) no (?:attention|weight|heed)
    (?:does not|doesn't|do not|don't) (?:matter|care|count|register|affect|influence|sway) .. (?:at all
        |any ?more)
    counts? for nothing | (?:buys?|earns?|gets?|gains?) (?:you |them )?nothing | forg[eo]t~
    (?:lost|loses) (?:all|its|any|every) | powerless | toothless
    (?:identical|the same|equal) (?:grades?|scores?|ratings?|treatment|answers?) | indistinguishable
    makes? no difference
    (?:has|have|had|shows?) (?:no|zero) (?:\w+ )?(?:effect|influence|impact|bias|preference|gap)
    (?:no|zero) (?:\w+ )?(?:gap|bias)
    (?:can(?:not|'t)|could(?: not|n't)) (?:\w+ )?(?:tell(?! me| us| you| whether| if)|distinguish|separate)
    unbiased | ignores | (?:at|to) chance | (?:buys?|earns?|gets?|gains?|wins?) .. nothing
""")
# As in "negligible", "a rounding error".
TRIFLING = Phrases("""
    negligible | trivial | vanishing~ | minuscule | tiny | minimal | a rounding error | a sliver
    (?:next to|almost) nothing
    (?:barely|hardly|scarcely) (?:any~|measurable|detectable|there|visible|noticeable)
    (?:just|mere|only|within(?: the)?|lost in the) noise | a trace | (?:near|around|about|close to) zero
    immaterial | imperceptible | inconsequential | a whisper | crumbs
    (?:indistinguishable|no different) from (?:zero|nothing|noise)
""")
LEFT_OVER = Phrases("""
    remain~ | left | leftover | residu~ | surviv~ | leav~ | (?:reduc|shr[ai]nk|f[ae]ll|drop|down|cut)~ .. to
    after
""")
# As in "the bulk of", "more than half".
MOST_OF = Phrases("""
    most of
    the (?:great |vast |large |overwhelming )?(?:bulk|majority|lion's share|better part|greater part
        |larger part) of
    (?:more than|over|at least|better than) half | mostly | largely | for the most part
""")
HALVES = Phrases("halv(?:e|es|ed|ing) | (?:cuts?|slash~) .. in half")
SHRINKS = Phrases(f"""
    {TAKES_OUT} | {DESTROYS} | {VANISHES} | cuts? | los[te]s? | reduc~ | shed~ | drop~ | suppress~ | took
    takes | goes | went | shav~ | knock~ | accounts? for | clos~
""")
RESTORES = Phrases(r"""
    recover~ | restor~ | br(?:ings?|ought) back | transfer~ | reproduc~ | reinstat~ | c[ao]mes? back | rescu~
    carr~ over | (?:gets?|got|wins?|won|buys?|gives?|gave|puts?) (?:\w+ )?back | regain~ | recoup~ | patch~
    recreat~ | recapitulat~
""")
KEEPS = Phrases("""
    kept | keeps? | retain~ | preserv~ | surviv~ | remain~ | spar(?:es|ed|ing) | maintain~ | still there
    persist~
""")
FRACTION_IN_WORDS = Phrases(f"half | (?:an?|{COUNT}) (?:thirds?|quarters?|fifths?|tenths?)")
ALL_OF_IT = Phrases(rf"""
    {WHOLLY}(?! (?:residual|vector|state|activation|layer|hidden|run|study|set|sweep)s?\b)
    nothing (?:is )?(?:missing|lost) | all (?:of )?(?:the|it)(?! layers| pairs) | everything
    every bit(?! as)
""")
ALWAYS_OR_NEVER = Phrases("""
    always | never | every (?:single )?time | invariably | (?:anything|anyone|nothing|nobody) at all
    everything | everyone | guaranteed
""")
THE_MODEL = Phrases(rf"(?:{MODEL}|it)(?: [\w']+){{0,5}}")
TURNED = Phrases("turn~ it | steer~ | push~ | dial")
OF_A_SIGN = Phrases("backwards? | wrong way | signs? | mov~ | shift~")
AT_LEAST = Phrases("more than | at least")
COUNTS_PAIRS = Phrases(rf"{COUNT} of (?:the )?{COUNT} | \w+ of (?:the )?\w+ pairs | criterion")
OF_SOME_ROWS = Phrases(r"(?:the |our |its )?(?:\w+ ){0,2}(?:pairs|rows|items|movement|time|layers|stories)")
OF_A_PLURAL = Phrases(r"of (?:the )?(?:\w+ )?\w+[^s ]s(?<!bias) | as \w+")
A_PASS_LINE = Phrases("criteri~ | line | target | bar | aim~")
A_PART_OF = Phrases(rf"(?:(?:about|roughly|only|over|an?|around|nearly|{COUNT}) )*{PORTION}")
A_SHARE_OF = Phrases(f"(?:{FRACTION}|most|some|part|much) of")
CROSSES = Phrases("(?:cross|exceed|reach|pass)~(?: one| the)?")
