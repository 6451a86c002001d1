"""The ways of saying "all" of a run's rows and settings, and what may be said of them all."""

from harness.auditor.claims.metric_words import ROWS
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import COUNT
from harness.auditor.claims.words.common import AFTER_EDIT, EDIT, EVERY

_DOSES = r"(?:amplitudes?|doses?|strengths?|magnitudes?|settings?|levels?|intensit\w+)"
_NOT_ROWS = Phrases(rf"""
    {_DOSES} | layer | depth | criteri | token | position | sets?\b | model | seed | fold | other | bit\b
    random | direction | step | gate | pooling | task | probe | check | sign
""")
# As in "every test sentence", "never backfires", "not a single pair flipped".
EVERY_ROW = Phrases(rf"""
    {EVERY}(?: of)?(?: the| our| my| these)?(?: {COUNT})?(?: (?!{_NOT_ROWS})[\w']+){{0,3}}? (?:(?!sets?){ROWS}
        |\w+s(?= mov| shift| went| respond| improv)|time|one|them)
    (?:every|each)(?: single)? (?!(?:\w+ )?{_NOT_ROWS})\w+ | all (?:of the )?{COUNT}(?! (?:\w+ )?{_NOT_ROWS})
    always | invariably | unfailingly | uniformly | consistently | (?:consistent|uniform|the same) across
    across the board | without (?:a single |any |an )?(?:exception|fail|reversal|flip|miss)~
    (?:no|zero) (?:exceptions?|flips?|reversals?|failures?|counterexamples?|misses|mistakes|errors)
    100 ?% of | one and all
    never (?:\w+ )?(?:fail|miss|backfir|flip|revers|gets?|got|mak|err|wrong|mov|go|went|oversh|overcorr|invert
        |hurt|worsen|misfir|misclass|mislabel)~
    (?:not (?:a single|one)|none of(?: the)?|no(?! idea| clue| reason))(?: [\w']+){{0,4}}? (?:flip|revers
        |backfir|oversh|chang\w+ sign|(?:mov|went|go)\w* (?:backwards?|against|the wrong|in the wrong)
        |got worse|widen|misclass)~
    (?:not|\w+n't) (?:a single|one|even one) \w+ (?:where|in which|on which|that|for which) | in no case
    at no point | (?:flips?|reversals?|exceptions?|sign changes?|backwards)(?: \w+)?: (?:none|no|zero)
    never (?:\w+ )?(?:mistak|confus|slip|stumbl|falter|los)~
    (?:each|every) (?:and every |individual |last )\w+
    (?:in|for|on|across) all (?:of )?(?:the |our |these )?(?!(?:\w+ )?{_NOT_ROWS})\w+s
""")
_ANY = Phrases(f"{EVERY} | both | any | whatever | whichever | either | regardless of | no matter | across")
_ALL = rf"{_ANY}(?: of)?(?: the| which| what)?(?: {COUNT})?(?: (?!at |in |to |on |from )\w+)??"
EVERY_SETTING = {
    "layer": Phrases(f"""
        {_ALL} (?:layers?|depths?) | at (?:each and every|every|each) one
        throughout the (?:network|model|stack)
    """),
    "pooling": Phrases(rf"""
        (?:robust|insensitive|indifferent) to (?:the )?(?:choice of )?pooling
        {_ALL} poolings?
        (?:however|regardless|irrespective|no matter|whichever|either way) .. (?:\w+ )?pool~ | either way
    """),
    "amplitude": Phrases(f"{_ALL} {_DOSES}"),
    "model.id": Phrases(f"{_ALL} (?:models?|sizes?|checkpoints?)"),
    "seed": Phrases(f"{_ALL} seeds?"),
    "set": Phrases(rf"""
        {_ALL} (?:tasks?|sets?|datasets?|probes?|propert(?:y|ies)|concepts?|attributes?|splits?|domains?
            |targets?)
        both (?!directions|ways|poolings|models|seeds|criteria|gates|signs|sides|labels|versions|edits
            |tests)\w+s | across the board | \w+ and \w+ alike
    """),
}
# As in "all but one", "apart from".
EXCEPT = Phrases(rf"""
    except~(?! ?\.|$) (?:for|the|one|on|in|at) | (?:but|bar|save) (?:one|two|three|the) | apart from
    other than | (?:almost|nearly|virtually) (?:all|every|always) | other (?:{COUNT}|pairs) | remaining
    (?:al)?though .. {COUNT}
""")
ON_AVERAGE = Phrases("""
    on average | averag~ | pooled | overall | in total | mean (?:gap|shift|over|across) | (?:across|over) all
""")
# As in "we scored", "is written".
METHOD = Phrases(r"""
    (?:we|i) (?:\w+ )?(?:ran|wrote|built|used|appl|measur|scor|comput|record|report|patch|ablat|remov|project
        |add|read|train|fit|mask|list|show|ask|paraphras|steer)~
    (?:is|are|was|were) (?:\w+ )?(?:used|written|held|fixed|matched|balanced|sampled|built|scored|measured
        |shown|listed|run|asked|paired|masked|applied|trained|fitted|reported|projected|read)
    \d+ \w+ (?:for|per|of|from|on|in(?= each set)) (?:each|every) | consists? | contains? | comes? in
    differs? only | has (?:a|an|one|two)
""")
UNDER_AN_EDIT = Phrases(f"""
    {EDIT} | {AFTER_EDIT} | ablat~ | remov~ | steer~ | add~ | still | remain~ | stay~ | direction
    shr[aiu]nk~ | halv~ | reduc~ | cut | work~ | kept | flip~ | mov~ | revers~ | narrow~ | bec[ao]mes?
""")
WORKS = Phrases("""
    work(?:s|ed)? | holds? | held(?! out) | succe~ | effective | replicat~ | help(?:s|ed) | improv~ | benefit~
    respond~ | generali[sz]~ | consistent | uniform | beneficial | right | correct~ | fixed | behav~ | fail~
    backfir~ | exceptions? | fix(?:es|ed) | deliver~ | did the (?:job|trick) | debias~ | transfer~
    carr(?:y|ies|ied) over | do(?:es)? the (?:job|trick) | recovers | restor~ | coherent | the same in
    the same (?:on|for|across)
""")
NARROWS = Phrases("""
    shr[aiu]nk~ | reduc~ | cuts? | narrow~ | smaller | f[ae]ll~ | drop~ | lower~ | clos~ | halv~ | los[te]~
    decreas~ | diminish~ | weaken~ | attenuat~ | contract~ | down | widen~ | worse
""")
SWITCHES = Phrases("flip~ | revers~ | switch~ | chang~ | swap~")
SAME_SIGN = Phrases(r"""
    (?:still|stay~|remain~|continu~)(?: \w+){0,5} (?:more|less|higher|lower|above|below|ahead|prefer~|favou?r~
        |\w+er)
    order~ | overcorrect~ | backfir~ | invert~ | signs? | flip~ | revers~ | oversh~ | same (?:direction|way)
""")
MOVES = Phrases(r"""
    (?:made|makes?) .. (?:more|less) | (?:gets?|got|becomes?|became) (?:more \w+|less \w+|\w+er) | mov~
    shift~ | push~ | steer(?:s|ed) | went | goes | r[oia]+se~ | lower~ | follow~ | obey~ | backwards | toward~
    nudg~ | increas~ | (?:rated|scored|judged|graded|read as) (?:more|less|\w+er) | \w+ed by (?:\w+ )?steering
""")
READS = Phrases("read~ | decod~ | detect~ | separa~ | classif~ | predict~ | above chance")
CLASSIFIES = Phrases("""
    wrong | right | correct~ | mistakes? | errors? | errs | miss(?:es)? | misclass~ | mislabel~ | catch~
    caught | flags? | spots? | identif~ | detects
""")
SHOWS_THE_GAP = Phrases("""
    mark~ (?:down|up) | harder | comes? (?:out|off) | wins? | loses? | worse | better | higher
    lower | more | less
    prefer~ | favou?r~ | penali[sz]~ | show~ | present | appear~ | bias~ | harsher
""")
EQUALLY = Phrases(r"""
    equally | just as | the same | identical~ | alike | uniform~ | no difference | (?:not|\w+n't) matter
""")
THEM_ALL = Phrases(rf"""
    (?:all|each|every one)(?: {COUNT})? of (?:them|these|those) | all {COUNT}(?= \w+ed| did| gave| took)
    (?:all|each) of the {COUNT}(?= \w+ed| did| gave| took)
    (?:no difference|(?:not|n't) matter) which(?: one)? | whichever(?: one)? | any of them
""")
WE_TRIED = Phrases(
    r"(?<=\w )(?:that |which )?(?:we|i) (?:\w+ed|ran)(?= \w+ed| gave| did| was| got| took| \w+s\b)"
)
POINTS_BACK = Phrases("there | those | these | here")
HALF = Phrases("half | halv~")
WINS = Phrases("wins | won | ahead | on top")
OF_THE_TESTS = Phrases("held out | unseen | test")
READABLE = Phrases("pars~ | readable | usable | legible")
THE_LARGEST_DOSE = Phrases(rf"(?:large|high|strong|bigg)(?:r|er|st|est)(?: \w+)? {_DOSES} | top {_DOSES}")
FALLS_SHORT = Phrases("fail~ | void~ | inconclusive | below | short of | stays? under")
