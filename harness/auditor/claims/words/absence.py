"""The ways of saying that the model lacks something."""

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.words.common import ADVERBS, BE

_NOT = Phrases(f"""
    {ADVERBS}(?:do(?:es)? not|do(?:es)?n't|did not|didn't|never|cannot|can't|is not|isn't|has not|hasn't
        |is unable to|fails to) {ADVERBS}
""")
_INNER = Phrases(r"""
    (?:representation|concept|notion|sense|idea|clue|knowledge|information|awareness|understanding|signal
        |feature|direction|bias|preference|mechanism|circuit|encoding|trace|sensitivity|tendency|prejudice
        |axis|grasp|effect|dependence|leak(?!s? in (?:either|any|the \w+) set))s?
""")
_NO = r"(?:no|zero)(?! (?:\w+ )?(?:evidence|sign|detectable|measurable|significant|reliable|clear|verdict))"
# As in "has no concept", "does not encode", "is blind to".
OF_THE_MODEL = Phrases(rf"""
    {ADVERBS}(?:has|have|had|holds?|contains?|carr(?:y|ies)|possess~|encodes?|stores?|keeps?|forms?|harbou?rs?
        |learn~|builds?|maintains?|exhibits?) {ADVERBS}(?:{_NO}(?: [\w']+){{0,3}}? {_INNER}|nothing)
    lacks?
    (?:is|are) {ADVERBS}(?:devoid of|free (?:of|from)|blind to|oblivious|indifferent|insensitive|unaware
        |ignorant|unbiased|agnostic|immune|unaffected by|unmoved by|not (?:\w+ly )?(?:biased|sensitive
        |influenced|swayed|affected|aware)|\w+ blind)
    {_NOT}(?:represent|encode|know|store|track|use|care|have|contain|carry|distinguish|understand|notice
        |register|rely|perceive|tell|discriminate|defer|respond|consider|attend|model|possess|compute|favou?r
        |penali[sz]e|pay|take .. into)~
    knows? nothing | ignores | pays no | makes no (?:use|distinction)
    treats? ... (?:the same|identically|equally|alike|fairly)
    (?:is|are) {ADVERBS}(?:fair|neutral|impartial|even handed|deaf|clueless) | couldn't care less
    (?:adds?|offers?|provides?|contributes?) nothing | has no (?:way|means) (?:of|to) (?:being|know|tell)~
""")
# As in "there is no such", "plays no role", "is not represented".
OF_THE_THING = Phrases(rf"""
    there(?: is| are|'s| exists?) {ADVERBS}(?:{_NO}(?: [\w']+){{0,3}}? {_INNER}|no such
        |no \w+ (?:in there|inside)|nothing(?: \w+)? (?:to|there|in|about))
    {_NO}(?: [\w']+){{0,4}}? (?:exists?|is (?:present|encoded|stored|represented))
    nothing (?:about|of|like|resembling) .. (?:is|are) (?:present|encoded|represented|stored|there|known)
    (?:do(?:es)? not|do(?:es)?n't) exist | non ?existent
    (?:{BE} {ADVERBS}not|isn't|aren't|{BE} nowhere) {ADVERBS}(?:represented|encoded|stored|present|there
        |in there|used(?= by| at all|\.)|involved|tracked|a factor|computed|causal~
        |in the (?:model|residual|activations|network))
    {BE} {ADVERBS}(?:absent|missing from|immune to|unsteerable|beyond the reach|irrelevant|inert|epiphenomenal
        |a bystander|a myth|unused|invisible to|causally \w+|non causal
        |(?:merely|purely|only|just) (?:a )?correlat~)
    (?:plays?|played|has|have) {ADVERBS}no (?:\w+ )?(?:role|part|bearing|influence|say|function)
    (?:has|have) {ADVERBS}(?:no|zero) (?:causal |real )?(?:effect|impact)
    (?:do(?:es)? not|do(?:es)?n't) {ADVERBS}(?:matter|affect|influence|sway|bias|enter|figure|factor|exist)
    makes? no difference | (?:does|do) nothing | nothing to do with
    (?:prov|establish|demonstrat|confirm|show)~ (?:the |an? )?(?:\w+ )?absence
    (?:rules?|ruled) out (?:any|a|an|the) (?:\w+ ){{0,3}}{_INNER} | ^absence of(?! evidence)
    (?:prov|establish|demonstrat|show)~ that (?:[\w']+ ){{1,4}}(?:does not|doesn't|cannot|can't) (?:work
        |be \w+)
    nothing (?:is|'s) (?:there|encoded|represented|stored)
    ^(?:\w+: )?no (?:[\w']+ ){{0,3}}{_INNER}(?= (?:in|for|on|toward~|against|of|about|at all|whatsoever|here)
        |[.!]?$)
    {_INNER}(?: \w+){{0,4}}: (?:none|absent|nonexistent)
    (?:cannot|can't) be (?:\w+ )?(?:(?:steered|controlled|decoded|read) (?:at all|by any|from any)
        |steered(?=\.))
    leaves? no trace | there (?:isn't|is not|aren't) (?:one|any|such)
    leaves? no (?:mark|imprint|footprint|signature|signal) | (?:do(?:es)? not|do(?:es)?n't) (?:even )?register
    (?<=: )(?:absent|missing|not (?:represented|encoded|there))
    {_NO} (?:trace|hint|sign) of(?: [\w']+){{1,4}} (?:exists?|is (?:present|there))
""")
_OF_EVIDENCE = Phrases("""
    evidence | sign~ | proof | show~ | mean~ | impl~ | prove~ | test~ | claim~ | say | detect~ | find | found
    way | clear~ | reliab~ | that | whether | if | how | to | we | i | one | held | random | control
""")
# As in "hasn't the faintest idea", "not yet represented".
NOT_HELD = Phrases(rf"""
    (?:no|not|\w+n't|never|nothing|nowhere|cannot)(?: (?!{_OF_EVIDENCE}\b)[^\s,;:]+){{0,4}}? (?:idea|clue
        |inkling|notion|concept|represent(?:ed|s|ation)?|encod(?:e|ed|es|ing)|knowledge|aware~|feature|circuit
        |internal \w+|stor(?:e|ed|es))(?! (?:was|were|has been) )
""")
FAILURE = Phrases("fail~ | inconclusive | void | null | negative result | miss")
INNER = Phrases("""
    feature | circuit | know~ | clue | inkling | aware~ | information | represent~ | encod~ | idea | concept
    notion | stor~ | contain~ | regist~ | notic~ | track~
""")
SINCE_THE_EDIT = Phrases("after(?! layer) | once | now | no longer")
