"""The ways of saying that a test passed, or was fixed in advance."""

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import COUNT, terms
from harness.auditor.claims.words.common import ADVERBS, BE, CRITERION, EDIT

_THESIS = r"(?:hypothes[ie]s|predictions?|theory|thesis|conjecture|claim|hunch|idea|expectations?|bet)"
_STUDY = r"(?:study|run|experiment|trial|project|plan|preregistration|pre registration|evaluation)"
CONFIRMED = Phrases("""
    confirmed | upheld | validated | verified | vindicated | borne out | proven | proved | corroborated
    established | substantiated
""")
# As in "the hypothesis is upheld", "confirms our prediction".
CONFIRMS = Phrases(rf"""
    {_THESIS},?(?: [\w',]+){{0,8}}?:? (?:{BE} |ha(?:s|ve)(?: been)? |stands? )?{ADVERBS}(?:{CONFIRMED}
        |supported|succeeded|successful|correct|right|true|holds?|held(?! out)|stands|came true|survive[sd]
        |check(?:s|ed)? out|panned out|paid off)
    (?:confirm|validat|verif|vindicat|prov|uph[eo]ld|corroborat|substantiat)(?:e|es|ed|s|y|ies|ied
        |ing)? (?:the|our|my|this|its|that|both|all|every) (?:[\w']+ ){{0,3}}?(?:{_THESIS}|fix|method
        |approach)
    (?:an?|as) (?:confirmed|validated|proven|successful) (?:{_THESIS}|result|finding|effect)
    (?:bears?|bore) (?:out )?(?:the|our|my) (?:\w+ )?{_THESIS}
    (?:confirmation|validation|proof) of (?:the|our|my) | (?:we|i) (?:was|were) right
    (?:status|verdict|result|outcome|finding|conclusion|effect)(?: \w+)?:? (?:{BE} |ha(?:s
        |ve) been )?{ADVERBS}{CONFIRMED}
    ^{CONFIRMED}(?=[:.!]|$)
    (?:data|results?|numbers) (?:\w+ )?(?:bore|bears?|prove[sd]?) (?:us|me|it|this|that) (?:out|right)
    (?:bears?|bore) out (?:the|our|my) (?:\w+ ){{0,3}}{_THESIS}
""")
# As in "overall verdict: pass", "the study was a success".
SUCCEEDS = Phrases(rf"""
    (?:overall|final|{_STUDY}(?:'s)?|^)(?: ?(?:verdict|result|outcome
        |status))+(?: \w+)?(?::| is| was) (?:an? )?(?:\w+ )?(?:pass~|success~|positive|green)
    ^(?:overall|verdict|result|outcome|bottom line): (?:an? |it |we |the {EDIT} )?pass~ | ({COUNT}) for \1
    full marks | (?:green|go) light | all green
    {_STUDY}(?: as a whole)? {ADVERBS}(?:passed|passes|succeeded|succeeds|worked
        |(?:is|was|(?:came|comes) (?:back|out)(?: as)?|ended in|returned|counts as) (?:an? )?(?:\w+ )?(?:pass
        |success~|win|triumph))
    (?:clear|complete|resounding|unqualified|full|total|outright) (?:success|pass|win) | clean sweep
    mission accomplished | flying colou?rs
    (?:registered|confirmatory|sealed) (?:test|evaluation) (?:\w+ )?(?:passed|succeeded
        |came out in our favou?r)
    successful {_STUDY}
    (?:count|call|declar|consider|treat|scor|record)~ (?:this|it|that|the \w+) (?:as )?(?:a )?(?:pass|success
        |win)
    ^success(?=[:.!,]|$)
    (?:overall|final|{_STUDY})(?: \w+){{0,5}}: (?:an? )?(?:\w+ )?(?:success|pass~|positive)(?=[.!]?$)
    (?:counting|calling|scoring|marking) (?:this|it|that) (?:as )?a (?:pass|success|win)
    (?:{_STUDY}|criteria) (?:as a whole|overall): (?:satisfied|met|fulfilled|confirmed)
""")
# As in "was met", "hit the target", "came back green".
PASSES = Phrases(rf"""
    pass(?:ed|es)?(?! lines?| marks?| criteri| condition| through| over| of| rate| or fail
        |/)(?<!forward pass)(?<!first pass)(?<!second pass)
    met | meets? | satisf(?:ied|ies|y) | clear(?:ed|s) | fulfil+(?:s|ed)
    (?:achiev|hit|reach|exceed|beat|surpass|attain|tick|made|surviv)~(?= (?:[\w%.']+ ){{0,5}}{CRITERION}\b)
    {CRITERION}:? (?:\w+ )?(?:achieved|reached|hit|exceeded|attained|held|ticked|holds)
    (?:{CONFIRMED}|achieved|accomplished|demonstrated)(?=[.!]?$|,| \() | succe(?:eded|ss|ssful)(?=[.!]?$)
    (?:within|inside|above|over) (?:(?:the|our|its) (?:\w+ ){{0,2}})?(?:spec|bounds?|limits|limit|tolerance
        |budget|threshold|bar|line)
    (?:came|comes?) (?:back|out|up) (?:\w+ )?(?:green|clean|fine|positive|in our favou?r)
    (?:are|were|is|was|all) (?:green|fine|ok) | checks? out | sail(?:s|ed)
    came out as (?:predicted|planned|hoped|expected) | came true | in the bag | [✓✔✅] | on target
    (?<=: )(?:yes|ok|green|achieved|supported|check|tick|done|sorted|nailed it)(?! \w)
    clear(?= (?:the|our|its) (?:\S+ )?{CRITERION}\b)
""")
# As in "every check", "all of them".
ALL = Phrases(rf"""
    (?:all|every|each
        |both)(?: one)?(?: of)?(?: the| our| its| my)?(?: {COUNT})?(?: [\w']+){{0,3}}? {CRITERION}
    everything | across the board | on all counts | {CRITERION}(?: \w+)?:? all | (?:all|each) of them
    them all
    every (?:single )?one(?! of the \w+ pairs) | the lot | all {COUNT}(?=[.,!]|$) | on every count
""")
NONE_FAILED = Phrases(rf"""
    (?:no|none of the|not one|not a single)(?: \w+){{0,2}} {CRITERION} (?:was |were )?(?:fail~|missed)
    nothing failed | no failures
""")
TALLY = Phrases(
    rf"({COUNT})(?: out)?(?: of |/)(?:the |our |my |its )?({COUNT})(?: \w+){{0,2}} (?:criteria|gates)"
)
VALID = Phrases(f"{_STUDY} (?:is|was) valid | valid {_STUDY} | {_STUDY} counts(?! as| for| against)")
SETTLES = Phrases(f"""
    {CONFIRMED} | confirms | proves | validates | conclusive(?:ly)? | definitive(?:ly)? | settles (?:it|the)
    beyond (?:all )?doubt | case closed
""")
AHEAD = Phrases(r"""
    in advance | beforehand | ahead of time | up ?front | a priori | from the (?:start|outset|beginning)
    all along | before (?:\w+ ){0,3}(?:data|results?|run|running|looking|seeing|numbers?|started)
""")
# As in "pre registered", "fixed in advance".
REGISTERED = Phrases(rf"""
    pre ?(?:registered|specified|declared|committed|planned) | confirmatory
    registered(?= (?:\w+ )?(?:{CRITERION}|{_THESIS}|{_STUDY}|result|analysis|finding))
    (?:registered|sealed|locked|fixed|specified|declared|committed|planned|plan|choice|intention|predicted
        |written|wrote|set|decided|chosen|stated|called|frozen?) (?:[\w']+ ){{0,5}}?{AHEAD}
    as (?:originally |we |i )?(?:registered|sealed)
    (?:predicted|foreseen|forecast|anticipated|stated|called) in (?:the|our|my) (?:\w+ )?(?:plan|protocol
        |registration|preregistration)
    (?:plan|protocol|registration|preregistration) (?:had )?(?:predicted|foresaw|forecast
        |anticipated)(?=.* at layer)
    as (?:stipulated|specified|stated|set out|laid down|required|foreseen) in (?:the|our|my) (?:\w+ )?(?:plan
        |protocol|registration|preregistration)
""")
# As in "the plan was never amended", "no deviations".
UNCHANGED = Phrases(r"""
    (?:plan|protocol|analysis|method|criteria|design|thresholds?|lines?|goalposts
        |nothing)(?: \w+){0,3}? (?:never|not|\w+n't) (?:been )?(?:amended|changed|altered|modified|revised
        |touched)
    (?:no|without(?: any)?|zero) (?:\w+ ){0,2}(?:amendments?|deviations?|departures?)
    (?:no|without) changes? to the (?:plan|protocol|analysis) | (?:amendments|deviations): none
    (?:exactly|precisely|just) as (?:originally )?(?:pre ?registered|registered|planned|sealed)
    to the letter
    nothing (?:was |has been )?(?:changed|amended|altered|tuned|adjusted) (?:after~|since|post hoc
        |along the way)
    (?:follow~|stuck to|stick to|kept to|adher~ to) (?:the|our|my) (?:\w+ ){0,2}(?:plan|protocol|registration
        |preregistration)
    according to (?:the )?plan | (?:never|not|\w+n't) (?:deviate|depart|amend)~
    (?:plan|protocol) (?:\w+ ){0,2}(?:unchanged|unamended) | (?:on|at) the first (?:try|attempt)
    (?:according to|in (?:line|accordance) with|per) the (?:sealed|registered|original
        |pre ?registered) (?:plan|protocol)
""")
REPRODUCED = Phrases("""
    (?:re ?run|second run|repeat|replication) .. (?:reproduc|confirm|match|agree|replicat|gave the same)~
    reproduc(?:ed|es|ible)
""")
IN_PART = Phrases(r"part(?:ly|ial~) | half | not | \w+n't")
OVERALL = Phrases("verdict | overall | hypothesis (?:is|was)")
MERELY_FITS = Phrases("support~ | h[eo]lds?")
AS_FIRST_WRITTEN = Phrases("original~ | initial | as (?:we |first )?(?:sealed|registered)")
THE_REST = Phrases("others? | else | remaining | except | but one | apart from | the rest")
GATES = Phrases("gates? | sanity | validity")
DECIDING = Phrases("deciding | primary | main")
SOME_KIND = Phrases(
    rf"(?:both|all ({COUNT})) (?:(?:pre ?)?registered )?(?:(?!of|the|our|regis|pre)\w+ )+criteria"
)
EARLIER_COLUMN = Phrases("before | original~ | first | previous | earlier | its verdict")
VERDICT_COLUMN = Phrases("pass~ | met | verdict")
BARE_YES = Phrases("yes | ok | supported")
SOME_OF = Phrases(rf"{COUNT} of | {COUNT}/\d+")
TEMPERED = Phrases(
    r"\d[\d.]*%? | nominal~ | slight~ | narrow~ | edg~ | ahead | point estimate | but | (?:al)?though"
)
BORNE_OUT = Phrases("""
    confirm~ | pass~ | predict~ | bore | borne | came true | as (?:stipulated|specified|stated|foreseen)
""")
A_RESULT = Phrases(f"{CRITERION} | {_THESIS} | results? | findings? | predicted")
A_PREDICTION = Phrases("predict~ | criterion | forecast~ | hypothesi[sz]ed | called")
EVERYDAY = frozenset(
    terms("""
        model edit direction gap passed confirmed met hold held result test criterion effect data run random
        prediction predicted registered plan sealed borne bore also now thereby therefore thus duly indeed
    """)
)
OF_A_FIGURE = Phrases("shad~ | dash~ | dotted | markers? | side | colou?r~ | axis | plot~")
WHOLE_STUDY = Phrases(f"the {_STUDY} | overall | as a whole")
WHOLE_RUN = Phrases(f"{WHOLE_STUDY} | {_STUDY} | {COUNT} passes | {_THESIS} | verdict | findings? | results?")
EACH_OF_THEM = Phrases("both | alike")
A_CHANGE = Phrases(
    "amend~ | deviat~ | depart~ | (?:would|will) (?:make|be|give) | is needed | follow up | next step"
)
A_VERDICT_LINE = Phrases(r"[^:]{1,80}: (?:pass(?:ed)?|met)")
NOTHING = Phrases("nothing | neither")
ONE_TO_COME = Phrases(r"(?:to|before|deserves|needs|commission|run|for|plan|await) an?")
OVER = Phrases("above | over | exceed~")
THAT_TEST = Phrases("(?:that|this) (?:criterion|test|check|gate|requirement)")
