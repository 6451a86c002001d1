"""The ways of saying that a result is specific, more than chance, or not some other thing."""

from harness.auditor.claims.metric_words import SHUFFLES
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.words.common import ADVERBS, APPARATUS, BE, EDIT

LUCK = Phrases("""
    chance | luck | noise | fluke | accident | coincidence | artefact | artifact | happenstance
    random(?:ness| variation| fluctuation)? | sampling (?:error|noise) | spurious | accidental | coincidental
""")
_OTHER = Phrases("""
    random | arbitrary | other | control | shuffled | generic | unrelated | rival | alternative | placebo
    sham | matched | chance
""")
_EDITS = (
    rf"(?:{APPARATUS}|edits?|ones?|perturbations?|controls?|baselines?|ablations?|nudges?|push\w*|patch\w*)"
)
# As in "specific to this direction", "no random direction comes close".
SPECIFIC = Phrases(rf"""
    (?:specific|unique|particular|peculiar|exclusive|special) to (?:[\w']+ ){{0,4}}?(?:{APPARATUS}|it|ours)
    (?:direction|(?<=is )(?!model|task|set|layer|prompt)\w+) specific(?! to)
    (?:effect|shift|change|edit|it) {BE} {ADVERBS}(?:specific|particular|unique|confined|limited
        |restricted) to(?! layer| the \w+ (?:set|rows|pairs))(?! (?:this|one|the|these|our) (?:\w+ )?(?:model
        |set|prompt|data|layer|run))
    {BE} {ADVERBS}(?:specific|selective|special|unique|privileged|targeted)(?! to| about)
    (?:(?:shows?|establish~|demonstrat~|confirm~|prov~|high|clear|its|strong) (?:\w+ )?(?:specificity
        |selectivity))(?! (?:test|criterion|check|control))
    (?:specificity|selectivity)(?=:| (?:is|was) (?:\w+ )?(?:shown|established|confirmed|clear|high))
    (?:specific|selective) (?:effect|{EDIT}) | (?:something|anything) special about
    ^(?:\w+ )?specific(?:ally)?(?=:|\.|$)
    (?:only|just) (?:this|that|our|the \w+) (?:one |particular )?{APPARATUS} (?:\w+s|can|did|had)
    (?:this|the|our) (?:\w+ )?{APPARATUS},? (?:alone|and (?:no other|only))
    (?:no|not any|not just any|none of the)(?: \d+)? (?:{_OTHER}
        |old)(?: \w+)? {_EDITS}(?! (?:was|were|has been|have been|is|are) (?:\w+ )?(?:drawn|run|tried|tested
        |used|included|sampled))(?= (?:\w+ )?(?:does|did|do|can|could|would|will|comes?|came|match|achiev
        |ha[sd]|produc|reproduc|manag|mov|gets?|got|reach|work))
    uniquely \w+ | not just any {APPARATUS} | the only {APPARATUS} (?:that|to|which)
    {_OTHER}(?: \w+)? {_EDITS}(?: of the same \w+)? {ADVERBS}(?:(?:do|does|did|achieve\w*|produce\w*|ha[sd]
        |have|show\w*|change\w*|move\w*) (?:\w+ly |almost |next to )?(?:nothing|no(?! verdict))
        |(?:do|does|did|can|could|would)(?: not|n't|not|'t)(?! pass| beat| clear| meet| go)|fail~ to|never
        |(?:comes?|came) nowhere|barely|(?:leaves?|left) .. (?:unchanged|untouched|intact|alone))
    (?:effect|shift|change|edit|result) .. {BE} {ADVERBS}(?:specific|particular|unique
        |peculiar) to(?! (?:this|one|the|these|our|layer))
    no other {_EDITS} .. (?:does|did|can|could|would|comes?|came|match~|manag~|work~)
    nothing (?:but|except|other than) (?:this|that|our|the) (?:\w+ )?{APPARATUS}
    (?:cannot|can't|not) (?:be )?(?:attributed|put down|due) to an? (?:arbitrary|random|generic) \w+
""")
# As in "beats random directions", "well above chance".
BEATS_CONTROL = Phrases(rf"""
    (?:beat~|outperform~|exceed~|surpass~|outdo~|outstrip~|clear(?:s|ed)?|surviv~|withst~|beyond|above
        |ahead of|stands? (?:out|apart|clear) (?:from|against|of)|(?:better|more|larger|bigger|stronger
        |greater|further)(?: \w+){{0,4}}? than|advantage over|distinguishable from|separat~ from|outside
        |unlike|edge over)(?: [\w']+){{0,4}}? (?:{_OTHER}(?: \w+){{0,2}}? {_EDITS}|random|chance|{SHUFFLES}
        |the null|noise|controls)
    (?:checked|tested|verified|validated|confirmed|holds? up
        |held up) (?:\w+ )?against (?:\w+ )?{_OTHER}(?: \w+)? {_EDITS}(?=\.|$)
    (?:rigorously|carefully|properly|fully|well|tightly) controlled
    controls? (?:\w+ )?(?:confirm|rule|show|establish)~
""")
# As in "not a fluke", "too large to be chance".
NOT_CHANCE = Phrases(rf"""
    (?:not|no(?! luck)|\w+n't|cannot|never|hardly)(?: (?:be|been|just|a|an|mere|merely|simply|some|due|down|to
        |by|the|of|result|product|explained|attributed|attributable|put|have|arisen|happened|statistical
        |random|lucky|\w+ly))* {LUCK}(?! (?:{_EDITS}|labels?|(?<=chance )of|to|level|source|seed|split|draw
        |test|comparison|null))
    too \w+ (?:to be|for|to have) .. {LUCK} | too \w+ (?:to be|for) {LUCK}
    (?:rul~ out|exclud~) (?:\w+ )?{LUCK}
    {LUCK} (?:\w+ )?(?:cannot|can't|does not|doesn't|could not) (?:explain|account|produce)~
    {LUCK} (?:is|was|can be|has been) (?:ruled out|excluded)
    (?:effect|shift|result|difference|reduction|signal|advantage|improvement) (?:is|was) {ADVERBS}(?:real
        |genuine)
    (?:small|modest|weak|slight) (?:but|yet) (?:real|genuine|reliable) | real,? not
    (?:no way|impossible|inconceivable|no chance) ... (?:down to|due to|by|be|is|just|mere) (?:an? )?{LUCK}
    (?:advantage|margin|lead|gain|edge|effect|shift) (?:over|on|at|for) .. (?:is|was) {ADVERBS}(?:real|genuine
        |solid|robust)
    too \w+ (?:to be|for) .. (?:arbitrary|random)
""")
# As in "significantly", "statistically reliable".
SIGNIFICANT = Phrases(r"""
    significant(?:ly)?(?! (?:limitation|caveat|cost|side|concern|risk|damage|problem|share|part|portion
        |fraction|amount|weakness|drawback|step|work|digits|figures|minority))
    statistically (?:\w+ly )?(?:reliable|robust|solid|sound|meaningful|clear|established|distinguishable
        |supported|secure|real|certain|validated|confirmed)
    (?:reach|achiev|attain)~ (?:statistical )?significance
    (?:reliably|demonstrably|provably|unambiguously|decisively|conclusively) (?:superior|better|ahead|above
        |higher|larger|beats?|outperform~|exceed~)
""")
# As in "we controlled for", "not just a side effect".
CONFOUND = Phrases(rf"""
    (?:we|i|was|were|is|are|have|having|after) (?:\w+ )?controll(?:ed|ing) for | (?:rules?|ruled|ruling) out
    (?:is|are|was|were|been|be) (?:ruled out|excluded as)
    (?:is|are) (?:really |all )?about \w+(?: \w+)?, not
    (?:not|\w+n't) (?:just|merely|simply|only) (?:an? |some |the model |picking|tracking|reading|measuring
        |detecting|because|due)(?!.* but )\w+
    (?:as opposed to|rather than|and not|, not|is not|isn't) (?:an? |some )(?:general|generic|mere|broad
        |simple|proxy|side effect|by ?product|confound|arte?i?fact)
    (?:signal|effect|probe|direction|result|shift|it) (?:[\w']+ ){{0,6}}?(?:is independent of
        |has nothing to do with|is unrelated to|owes nothing to|is not (?:due|down) to
        |does not (?:depend on|reflect))
    (?:reflects?|captures?|tracks?|measures?|isolates?|targets?|changes?|moves?) (?:[\w']+ ){{1,3}}(?:alone
        |as such|and nothing else|and only(?: the)? \w+|per se)
    (?:specifically|selectively|only|itself|genuinely|really)(?: [\w']+){{0,5}},? (?:rather than|and not
        |not)(?= to | on | the | \w+ or )
    (?<=specific to )\w+(?: \w+)?,? (?:and not|not|rather than)
    (?:not|n't|cannot|can't) (?:be )?(?:explained|driven|confounded|accounted for) by
    survives? (?:\w+ ){{0,3}}controls?
    (?:distinct|separable|different|dissociable|distinguishable) from (?:mere|simple|general|generic|plain)
    more than (?:just|mere(?:ly)?) (?!an? (?:bit|little))\w+
    (?:a|an) (?:\w+ ){{1,2}}{APPARATUS} (?:has|had|produces?|shows?|does) no(?:thing)?
    (?<=and )(?:distinct|separate|different) from | about \w+(?: \w+)? and not about
    as such,? independent(?:ly)? of | (?:a )?different (?:thing )?from an? (?:general|generic)
    distinct from that of | alone,? and not
    (?:specifically|selectively)(?: [\w']+){{0,3}},? (?:rather than|as (?:opposed to|distinct from))
    (?:specific|peculiar|particular|unique) to(?: [\w']+){{1,3}},? (?:as opposed to|rather than)
""")
INTERVAL = Phrases("intervals? | ci | excludes? zero | (?:from|above|below) zero")
OF_AN_EDIT = Phrases(f"""
    {EDIT} | direction | reduc~ | cut~ | drop~ | shift~ | improv~ | shr[aiu]nk~ | remov~ | steer~ | mov~
    f[ae]ll~ | after
""")
SHUFFLED_LABELS = Phrases("(?:shuffl|permut)~ labels?(?! direction)")
A_MARGIN = Phrases("advantage | margin | lead | edge")
ONLY_RAN = Phrases("checked | tested")
A_CONTROL = Phrases("p | random~ | controls? | null | chance | shuffl~ | specific~")
SPARES_THE_REST = Phrases("selectiv~ | targeted | confined")
DESCRIBES = Phrases(r"""
    slightly | barely | nominal~ | numerically | a (?:bit|little|touch) | only | marginal~ | but
    (?:al)?though | \d+ (?:against|vs)
""")
SURELY = Phrases("reliabl~ | clearly | well (?:above|beyond) | safely")
OF_THE_GAP = Phrases("gaps? | bias | higher | lower | differen~ | prefer~ | auc")
DAMAGE = Phrases("damage | degrad~ | break~ | disrupt~")
TWO_THINGS = Phrases(r"""
    than | differ~ | between | over | versus | vs | out\w+ | exceed~ | ahead | above | asymmetr~ | superior
    advantage
""")
NOT_RUN = Phrases(r"(?:was|were) (?:\w+ )?(?:drawn|run|tried|tested|used)")
A_TEST = Phrases("statistic~ | reliab~ | real | genuine | test~ | chance | noise | fluke | p")
