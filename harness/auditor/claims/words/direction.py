"""The ways of saying that one thing is above another, rose, fell or came first."""

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import COUNT
from harness.auditor.claims.words.common import EDIT, EFFECT

DEGREE = Phrases(r"""
    \w+ly | even | still | much | far | very | somewhat | also
    a (?:(?:little|tiny|good|fair) )?(?:bit|little|touch|shade|lot|tad|hair|notch|smidge)
""")
_GOES = Phrases(rf"""
    (?:go(?:es|ing)?|went|gone|c[ao]m(?:es?|ing)|mov~|cre(?:pt|eps?)|edg~|tick~|nudg~|drift~|inch~|shot
        |shoots?|trend~|is|was|were|are)(?: {DEGREE})?
""")
TAKES = Phrases("""
    push~ | pull~ | dr[io]v~ | bring~ | brought | drag~ | turn(?:s|ed) | sen[dt]s? | nudg~ | bump~ | mov~
    shift~ | knock~ | mark(?:s|ed|ing) | tak(?:es|ing) | took
""")
YIELDS = Phrases(r"""
    (?:yield~|gives?|gave|produc~|caus~|shows?|showed|sees?|saw|brings?|brought|leads? to|led to|gets?|got
        |takes?|took|receiv~|enjoy~|suffer~|there (?:is|was)|by|from) an?(?: \w+)?
""")
# As in "widened", "pushes the score up", "got a small boost".
RISES = Phrases(rf"""
    r[io]se[sn]? | rising | (?:rais|increas)(?:e|es|ed|ing) | gr[eo]w[sn]? | growing | climb~ | jump(?:s|ed)
    (?:widen|broaden|deepen|strengthen|sharpen|heighten|amplif|magnif|enlarg|soar|swell|balloon|intensif)~
    (?:boost|lift|expand|gain|rebound)(?:s|ed|ing)? | (?:inflat|elevat|surg|spik|enhanc)(?:es|ed|ing)
    leap[st] | exacerbat~ | (?:pick|ramp|open|firm)(?:s|ed)? up | {_GOES} up(?:wards?)?(?! to)
    {YIELDS} (?:increase|rise|gain|boost|uptick|lift|bump|jump|leg up)
    {TAKES} .. (?:up(?:wards?)?|higher)(?! than)
""")
# As in "tails off", "lost a little ground".
FALLS = Phrases(rf"""
    f[ae]ll(?:s|en|ing)?(?! short| below| under| within| outside| apart| into| on the| behind| over| flat)
    drop(?:s|ped|ping)?(?! in\b) | (?:tail|trail|eas|taper|wear)~ off | lower(?:s|ed|ing) | slid(?:es)?
    (?:decreas|declin|reduc|erod|dwindl|tumbl|plung|attenuat|deflat|fad|reced|subsid|collaps)(?:e|es|ed|ing)
    (?:narrow|depress|curb|blunt|compress|suppress|slump|plummet|contract)(?:s|ed|ing) | cuts | (?<!ed )cut
    (?:dip|slip|sag|trim)(?:s|[pgm]ed|[pgm]ing)? | (?:weaken|dampen|soften|lessen|diminish)~
    (?:shr|s)[aiu]nk(?:s|ing)? | {_GOES} down(?:wards?)?(?! to| hard)
    los(?:e|es|t|ing)(?= (?:\S+ ){{0,3}}(?:points?|marks?|logits?|ground|recovery|f1|accuracy|confidence)\b
        |\.$| a (?:little|bit)(?! of)| (?:about |only )?\d*\.\d+(?! of))
    {YIELDS} (?:decrease|fall|drop|decline|dip|reduction|hit)
    {TAKES} .. (?:down(?:wards?)?|lower)(?! than)
""")
_ON_ANOTHER = rf"(?: {DEGREE})? (?:(?:up)?on|over)(?= the| its| that| layer)"
IMPROVES = Phrases(rf"""
    improv(?:e|es|ed|ing)(?!{_ON_ANOTHER}) | (?:{YIELDS}|slight|small|clear) improvement | better off
    (?:recover|benefit)(?:s|ed)?(?= (?:{DEGREE} )?(?:too|as well|once|after))
""")
WORSENS = Phrases("worsen~ | deteriorat~ | degrad(?:e|es|ed) | suffer(?:s|ed)?(?! an?| from) | worse off")
TOWARD = Phrases("towards? | in favou?r of")
MOVED = Phrases("mov(?:es?|ed) | shift(?:s|ed)? | (?:push|pull)(?:e?s|ed) | drift~ | nudged | dragged")
BECOMES = Phrases(rf"""
    (?:gets?|got|getting|bec[ao]m~|gr[eo]w~|end~ up|turn(?:s|ed)?)(?: {DEGREE}){{0,2}}
    (?:mak(?:es?|ing)|made|leav(?:es|ing)|left|render~)(?: \S+){{1,7}} | being \w+ed
""")

_EFFECTIVE = Phrases("""
    (?:effective|successful|accura|decodab|readab|informative|useful|clean|consistent|reliab|dependab)~
""")
GREATER = Phrases("""
    more | higher | larger | bigger | greater | wider | stronger | further | farther | steeper | heavier
    sharper | louder | livelier | mightier | later | deeper | (?:bit|hit|push|pull|lean|work)~ harder
    exceed(?:s|ed|ing)? | above | outweigh~ | an increase (?:on|over) | up (?:on|from)(?= the)
""")
SMALLER = Phrases("""
    less(?:er)? | fewer | lower | smaller | narrower | weaker | flatter | fainter | quieter | slighter
    feebler | rarer | earlier | sooner | shallower | gentler | milder | kinder | lighter | softer | below
    beneath | f[ae]lls? short of | an? (?:drop|fall|decrease|step down) (?:on|from)(?= the| its)
    down (?:on|from)(?= the)
""")
BETTER = Phrases(f"""
    better | easier | cleaner | clearer | more {_EFFECTIVE} | superior(?: to)? | ahead(?: of)?
    beats? | (?<!of )beating | pip(?:s|ped) | out(?:perform|scor|do|did|strip|pac|rank|class|shin|gun)~
    surpass~ | trounc~ | eclips~
    edg(?:es|ed|ing) (?:out|past) | top(?:s|ped)(?! out) | best(?:s|ed) | on top of | overt(?:akes|ook)
    (?:wins?|won)(?: out)? (?:over|against) | (?:improv(?:es|ed)|an improvement|a step up){_ON_ANOTHER}
    (?<!the )(?<!its )(?:advantage|edge|lead) over | leads(?= the) | (?:gets?|got) the better of
    clear(?:s|ed)(?= the (?:embedder|baseline)) | (?:has|had) the (?:edge|advantage|upper hand)(?! over)
""")
WORSE = Phrases(rf"""
    worse | poorer | harder | less {_EFFECTIVE} | inferior(?: to)? | trail(?:s|ed|ing)?(?! off) | behind
    lag(?:s|ged)?(?: behind)? | (?:los(?:es|t)|second)(?: out)? to | underperform~ | no match for
    (?:\w+n't|cannot|not|fail~ to) (?:even |quite )?(?:match|keep up with|catch)
    (?:is|are|was|were) (?:\w+ly )?(?:beaten|outperformed|outscored|outdone|surpassed)(?! by)
    (?:beaten|out(?:performed|scored|done|stripped|paced)|surpassed|overtaken|topped) by
""")
# Comparatives that mean something only on a readout's scale.
OF_TONE = Phrases("""
    (?:harsh|strict|tough|stern|cold|warm|happi|sadd|friendli|nic|rud|saf|riski|angri|gloomi|stingi|fair|sur
        |calm|wari|scari|guilti|polit|keen|frosti|chilli|mean|sweet|bold|brav|humbl|dark|bright|fresh
        |likeli)er
""")
OF_DEGREE = Phrases("more | less | fewer | likelier")
OF_EASE = Phrases("easier | harder | later | earlier | sooner | deeper | further")
OF_SIZE = Phrases("""
    (?:strong|weak|larg|small|bigg|great)er | gr[eo]w~
    (?:strengthen|weaken|shr[aiu]nk|collaps|fad|dwindl|diminish|attenuat|erod|soften|amplif|deepen)~
""")
TO_ZERO = Phrases(r"(?:\w+ ){0,2}to(?:wards?)? (?:zero|the middle|each other|one another)")
SURER = Phrases("confiden~ | sure~ | certain~ | improv~ | better | wors~ | accura~ | correct~")
A_QUANTITY = Phrases(r"\w+(?:[ae]nce|ness|it(?:y|ies)|ions?|als?|ments?|cy|sm) | blame | trust | risk")
ADJECTIVE = Phrases(r"(?!often)\w+(?:ly|ive|ble|ent|ant|ous|ful|al|ic|ed|ing|ate|ile|ar|y|st|se|ex|ect|ain)")
# More of these is more of what was measured.
INTENSE = Phrases("""
    (?:strong|power|poten|sharp|heav|marked|pronounc|responsiv|sensitiv|susceptib|affect|steer|influen|dramat
        |readi|easi|substanti|complete|full|thorough|bias|skew|separ|damag|disrupt|impact|forceful|deep|clear
        |decisiv|discriminat)~
""")
# And more of these is less of it.
AGAINST_THE_GRAIN = Phrases("""
    resist~ | stubborn | robust | (?<!the )errors? | mistakes? | perplexity | stable | immune
""")

OF_THE_TWO = Phrases("of the two | versus | vs | against the")
THAN = Phrases("(?<!rather )than | compared (?:to|with) | relative to")
# The other comparatives, such as "beats", take their other side directly.
TAKES_THAN = Phrases(
    r"(?:more|less|has|had|is|are|was|were) .* | .*[^v]er | more | less | worse | ahead | \w+ior"
)
# A number or a forecast in place of the other side.
A_BOUND = Phrases(rf"""
    (?:the |an? |about |our )?(?:[-+]?\d*\.\d+|\d+ ?%|half|third|quarter|fifth|tenth|twice|zero|chance)
    {COUNT}(?! sd| standard)(?= [a-z]) | doubl~ | tripl~ | halv~ | expected | predicted | hoped | we | i | you
    enough | it looks | ever | an? (?:full |whole )?(?:point|mark|grade|logit|unit|factor|per ?cent~)
""")
A_RANGE = Phrases(r"or \w+ | and (?:above|below|higher|later|deeper)")
# "Below" may point down the page.
ON_THE_PAGE = Phrases(r"""
    (?:results?|figures?|numbers?|tables?|plots?|charts?|sections?|lists?|analys[ie]s|everything|all|see|shown
        |listed|given|described|reported|discussed|noted|quoted|mentioned|the|as) (?:above|below)
    ^the \w+s (?:above|below)
""")
A_VERB_NEXT = Phrases("""
    is | are | was | were | has | have | c[ao]mes? | shows? | gives? | uses? | refers? | from | for | in | on
""")
# What the authors did or feel, and not what they found.
OF_THE_AUTHORS = Phrases(r"""
    ^(?:we|i) (?:\w+ly |also )?(?:wr[io]te|ran|run|trust|car|lik|prefer|collect|chose|built|tri|test|spen|look
        |use|reli|rely|believ|need|want|work|sampl)~
    (?:to|for) (?:us|me) | (?:our|my) (?:confidence|trust|understanding|interest|belief)
""")
# "Harder to write" is no result, as "harder to steer" is.
TO_DO_SOMETHING = Phrases(r"""
    to (?!steer|mov|push|shift|decod|read|remov|ablat|eras|separat|patch|prob|detect|predict|induc
        |suppress|rais|lower|fix|cut|classif|tell|recover|restor|nudg|budg|dislodg|get|mak|turn|shrink|reduc
        |flip|sway|begin|start)\w+
""")
OF_A_PLACE = Phrases("(?:high|low|deep|shallow|lat|earli)(?:er|est) | above | below")
EXCEPTION = Phrases("except~ | apart from | other than | but for | save (?:for|at|on)")
THE_LINE = Phrases("""
    criteri(?:on|a) | gate | threshold | bar | line | target | limit | floor | minimum | maximum | cap
    requir~ | registered
""")
# A comparative with no other side ranks nothing here: "two thirds smaller", "the pairs below".
NO_PREDICATE = Phrases(rf"""
    (?:{COUNT}|thirds|half|\d+%|\d+ points?) (?:\w+er|more|less|ahead) | by an? (?:even )?(?:wider|narrower)
    (?:an?|the|any) f[au]rther | the (?:earlier|later|shallower|deeper) | above | below | behind
""")
# What a comparative or a superlative may stand before, and still be about a result.
OF_A_RESULT = Phrases(rf"""
    of | on | in | at | for | with | to | by | when | after~ | once | under | and | than | as | too | here
    there | still | yet | again | overall | now | among | across | was | is | the | a | it | ones? | two
    (?:\w+ )?(?:scores?|ratings?|rates?|gaps?|margins?|shifts?|effects?|response) | shares? | fraction
    {EFFECT} | proportion
    swing | push | change | move~ | marks? | grades? | probabilit~ | readings? | means? | f1
    auc | kl | recover~ | reduction | cut | drop | improvement | gain | penalties | risk
    slope | results? | perform~ | damage | transfer | separation | preference | impact
    place | choice | option | case | method | candidate | baseline | group | side | direction
    edit | lever | intervention | manipulation | layer | site | spot | often | read
    amount | rise | fall | loss | remainder | estimate | half | common | frequent
""")
# "Is the stronger NOUN" ranks its subject, unless the noun is a part of the study's design.
IS_THE = Phrases(rf"(?:is|was|are|were|as|proved|be|dr[ae]ws?|gets?|got)(?: {DEGREE})? the(?: {DEGREE})?")
OF_THE_DESIGN = Phrases(r"""
    (?:\w+ )?(?:sample|set|test|amplitude|dose|setting|model|claim|question|evidence|task|problem|split)s?
""")
MAINLY = Phrases(r"""
    (?:mainly|mostly|chiefly|largely|primarily|principally|predominantly|almost entirely) (?:by|from|because
        |through|via|due to|down to|on)
    (?:do|does|did) (?:most|more) of the (?:\w+ing|work)
    most of (?:the|this|that) \w+ (?:c[ao]mes?|is|was) (?:from|due to|on)
""")
FAVOURS = Phrases("(?:favou?r|prefer)(?:s|r?ed)(?! to| over)")
HEADS_FOR = Phrases(f"{TOWARD} | {FAVOURS} | favou?r")
LEANS = Phrases(rf"{FAVOURS} | lean(?:s|ed|t)?(?: {DEGREE})? towards? | would rather")
# With these, to lean is to move, or to stand against something else.
RELATIVE = Phrases(r"""
    more | less | \w+er than | mak~ | made | shift~ | mov(?:es|ing) | push~ | relative | compared | not
    how (?:much|far|strongly|often) | whether
""")
BECAUSE = Phrases("^because")
FOLLOWED_BY = Phrases("followed by")

_AFFECTED = "(?:affected|responsive|sensitive|biased|strongly|potent|powerful)"
_ALONE = r"(?= ?[.,]| (?:on|at|in|for)\b|$)"
_FINISHES = "(?:c[ao]mes?|finish~|rank~|plac~)"
HIGHEST = Phrases(f"""
    largest | highest | biggest | greatest | widest | strongest | steepest | furthest | most {_AFFECTED}
    (?<!at )(?:the )?most{_ALONE}
""")
LOWEST = Phrases(f"""
    smallest | lowest | narrowest | weakest | faintest | least {_AFFECTED} | (?<!at )(?:the )?least{_ALONE}
""")
BEST = Phrases(rf"""
    (?<!at )best | peak(?:s|ed) | top(?:s|ped) out | sweet spot | pick of the \w+ | winner | easiest
    w(?:on|ins)(?!'| over| against| out) | most {_EFFECTIVE} | (?:out|is|was) on top(?! of)
    {_FINISHES} (?:first|top)
""")
WORST = Phrases(rf"""
    (?<!at )worst | poorest | least {_EFFECTIVE} | hardest | (?:{_FINISHES}|was|in) last | (?<=\d )last
    (?:bring~|brought) up the rear | wooden spoon
""")
SECOND = Phrases(rf"""
    runner up | (?:{_FINISHES}|was|is)(?: in)?(?: a \w+)? second(?! to| \w+est| most| best)
    (?:second|next) (?:best|most \w+|strongest|largest|highest|biggest)
""")
NOT_FIRST = Phrases(r"""
    second | third | next | among the \w+st | one of | after | other | rest | remaining | near
""")
OF_A_LAYER = Phrases(r"(?:\w+ ){0,2}(?:layers?|candidates?|depths?|sites?|spots?)")

SOME_ROWS = Phrases(rf"""
    (?:{COUNT}|%|third|half|quarter|fifth) (?:\w+ )?(?:of|in) (?:the|{COUNT}) | some | few | several | others
    only \w+ (?:whose|that|where|to|which) | one (?!\w+ is that)\w+
""")
SOME_RANDOM = Phrases(
    f"worst | best | strongest | largest | luckiest | some | few | several | no | none | {COUNT}"
)
EDITED = Phrases(f"""
    {EDIT} | ablat~ | remov~ | project~ | delet~ | eras~ | direction | before | after~ | edited | now
""")
IN_THE_END = Phrases("now | (?:finish|end)(?:e?s|ed)? (?:up|with|at) | in the end | left with")
IT = Phrases("it | this")
AS_WELL = Phrases("also | too | as well | (?:does so|achieves this|works) .. by")
AS_BEFORE = Phrases("still | remain~ | stay~")
A_CONDITION = Phrases("when(?:ever)? | if")

A_STRETCH = Phrases(r"(?:from|between) (?:layers?|blocks?|[-+]?\d~|one|two)")
ONWARD = Phrases("""
    (?:after|beyond|past|from) (?:layer|block|that|there) | through the | thereafter | afterwards
    peak~ ... (?:and|then)
""")
DEEPER = Phrases(r"""
    with depth | (?:go|goes|going|gets?|mov~) (?:deeper|later) | the deeper | the later the layer | on up
    further (?:up|in|along) | through(?:out)? the (?:\w+ )?(?:layers|network) | with (?:each|every) layer
    (?:all the way|right up) to the (?:final|last|top) layer | monotonic~ | layer by layer
    (?:in|at|with|towards?) (?:the )?(?:later|deeper|higher) layers
""")
HARDER = Phrases("""
    (?:as|with) (?:the )?(?:positive )?(?:amplitude|dose|push|strength)(?= (?:gets|grows|rises|increases
        |goes up)|[.,]|$)
    (?:at|with) (?:larger|higher|stronger|bigger) (?:amplitudes|doses|pushes)
""")
THROUGHOUT = Phrases("""
    all the way | right up | monoton~ | steadily | keeps | continues | every | each
    the (?:deeper|later|further)
""")

SIGNED = Phrases(
    r"(?:is|was|were|are|stay~|remain~|came out|turn~) (?:\w+ly |also |still )?(positive|negative)"
)
SIGNED_MEAN = Phrases(
    r"an? (?:\w+ly )?(positive|negative) (?:mean|average)(?! (?:\w+ )?(?:shift|gap|change))"
)
KEPT_SIGN = Phrases(
    "(?:kept|keeps|held|retain~) (?:its|the same|the) (?:original )?sign | (?:stay|remain)~ positive"
)
FLIPPED = Phrases("flip(?:s|ped) | (?:chang|revers|switch)(?:es|ed) (?:its )?sign | reversed | overshot")
BUT_FOR = Phrases("but | except | other | apart")
