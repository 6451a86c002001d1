"""The ways of saying that something inside the model does a job, or is a cause."""

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.words.common import ADVERBS, APPARATUS, EDIT, MODEL, PARTS

# As in "carries", "is responsible for": said of something inside the model.
DOES = Phrases("""
    carr(?:y|ies|ied|ying)(?! out| over| no| a (?:cost|risk|caveat)) | encod(?:e|es|ed|ing)
    stor(?:e|es|ed|ing) | represents? | represented | mediat(?:e|es|ed|ing) | implement(?:s|ed|ing)?
    comput(?:e|es|ing) | decide | determine | govern | represent | produce the | handles? | process(?:es)? the
    underl(?:ies|ie|ying) | underpins? | houses | hosts | embod(?:y|ies)
    (?:holds|contains) the(?! same| best| highest) | responsible for | gives? rise to | transmits? | conveys?
    routes | relays | decides | governs? | determines | dictates | drives? | driving | generates
    produces the | feeds | powers | orchestrates | (?:is|are|sits?|lies?) behind | accounts? for the
    explains? (?:why|the|how) | necessary and sufficient | writes? | (?:tells|makes) the model | gates the
    triggers | (?:acts?|serves?|functions?|works?|operates?) as
    (?:does|do) the (?:work|job|heavy lifting|deciding) | in charge of | signals | registers | keeps track of
    channels | funnels | broadcasts | injects
    (?:sets|picks|selects|chooses|runs) the (?:answer|output|verdict|decision|score|rating|show)
    instantiates | reali[sz]es
""")
# As in "is stored in", "flows through": said of the behaviour.
IS_IN = Phrases(f"""
    (?:stored|encoded|represented|housed|located|locali[sz]ed|implemented|computed|carried|mediated|routed
        |channell?ed|funnell?ed|driven|governed|kept|held|written|decided|concentrated|contained|wired
        |produced|generated|caused|made|determined|recogni[sz]ed|resolved|worked out|set
        |chosen(?= by| through)) {ADVERBS}(?:in|at|by|through|along|within|into|to|via|as|inside|on)
    (?:lives?|lived|resides?|sits?|originates?|arises?|flows?|runs?|pass(?:es)?|travels?|comes?|stems?
        |happens?|boils? down|comes? down|traces?(?: back)?|hinges?|rests?|rides?|depends?|turns?(?= on)
        |hangs?|lies|lurks?|hides?|occup(?:y|ies)|takes? (?:place|shape)|crystalli[sz]es|forms
        |emerges?) {ADVERBS}(?:in|at|through|along|from|within|inside|via|on|to)
    (?:enters?|reach(?:es)?|gets? (?:in)?to|influences?|affects?|acts? on|leaks? into) .. (?:via|through
        |by way of|along)
    (?:computed|read|derived) (?:off|from)(?= this| that| one| a single)
    (?:carried out|performed|handled|executed|done|fetched|retrieved) {ADVERBS}(?:by|in|at)
    (?:used|read|consumed|picked up) by(?= (?:the )?(?:later|downstream|subsequent|upper))
    reads? (?:from|off)(?= this| that| one)
""")
# As in "the model relies on", "consulted by the model".
USES = Phrases(rf"""
    (?:{MODEL}|it|\w+ itself) {ADVERBS}(?:does |is )?(?:us(?:es|e|ed|ing)|rel(?:ies|y|ied|ying) (?:up)?on
        |consults?|reads?(?: off| out| from)?|draws? on|leans? on|depends? on|checks|looks? (?:at|up|to)
        |employs|exploits|acts on|listens to|taps|refers to|bases|queries|routes|stores|keeps|encodes
        |represents|computes|tracks|maintains|dedicates|devotes|harbou?rs)
    (?:used|consulted|relied (?:up)?on|read(?: out)?) (?:\w+ )?by the {MODEL}
    {MODEL}'s (?:use of|reliance on)
    (?:{MODEL}|it) (?:is )?(?:\w+ )?(?:\w+s|\w+ing) .. by (?:checking|counting|consulting|reading|looking
        |tracking|computing|comparing)
""")
_ORGAN = Phrases("""
    mechanism | circuit(?:ry)? | internal variable | switch | seat | site | location | address | bottleneck
    conduit | gateway | hub | channel | culprit | repository | storehouse | nerve cent(?:re|er) | locus | home
    source | origin | root(?: cause)? | cause | engine | machinery | substrate | pathway | module
    cent(?:re|er) | carrier | mediator | driver | detector | selector | sensor | meter | gauge | compass
    classifier(?= inside) | basis | knob | dial | lever
""")
# As in "we found the switch", "where the bias lives".
NAMES_THE_SEAT = Phrases(rf"""
    (?:found|located|identif(?:y|ied|ies)|isolated?|discovered|uncovered|pinpoint\w*|pin(?:ned|s) down
        |reveal\w*|mapped|traced|exposed?|locates|isolates|uncovers) (?:the|its|a
        |an) (?:[\w']+ ){{0,4}}?{_ORGAN}
    (?:is|are|as|constitutes?|forms?) (?:\w+ly )?(?:the|its|a) (?:[\w']+ ){{0,3}}?{_ORGAN}(?! of (?:error
        |noise|variance|the (?:failure|void)))
    reverse engineer~
    (?:is|are|'s|found|located|know|shows?) (?:exactly |precisely )?(?:where|how) (?:the {MODEL}|{MODEL}
        |it) {ADVERBS}(?:\w+s)
    ^(?:where|how) (?:the )?{MODEL} (?:stores|keeps|decides|computes|encodes|represents)
    where (?:the )?(?:\w+ ){{1,3}}(?:lives|resides|sits|hides|originates|comes from
        |is (?:stored|made|computed|decided|kept|encoded|formed)|gets (?:made|decided|computed))
    (?:through|by|via) which(?! (?:we|i|the (?:probe|edit))) | root cause
    {_ORGAN} (?:inside|within|in|hidden in|built into) (?:the )?{MODEL}
    ^[\d. ]*(?:how|why|where) (?:the |a )?{MODEL} \w+s(?!.*\?) | behind the (?:bias|effect|behaviou?r)
    (?:{APPARATUS}|representation) (?:that|which) (?:sets|makes|decides|tells|turns|controls|causes|gives)
    (?:the|an?) (?:\w+ ){{0,2}}(?:{APPARATUS}|{PARTS}) behind
    {MODEL}'s (?:own )?(?:internal )?(?:[\w']+ ){{0,2}}(?:{_ORGAN}|representation of|concept of
        |sense of \w+ is)
    {MODEL} {ADVERBS}(?:has|contains|possesses|(?:has )?learn(?:s|ed|t)|(?:has )?buil[dt]s?
        |(?:has )?develop(?:s|ed)|form(?:s|ed)|constructs|holds|comes with|hides) (?:a|an
        |its own) (?:\w+ ){{0,3}}(?:{_ORGAN}|concept|representation|feature|notion|model of)
    (?:the|a) (?:\w+ )?(?:mechanism|circuit) (?:behind|for|of|underlying|is)
    {MODEL} {ADVERBS}(?:knows|understands|keeps track|detects|reali[sz]es|is aware|makes up its mind|decides
        |recogni[sz]es|notices|senses|perceives|works out|figures out|has figured
        |(?:needs|takes) .. to (?:decide|work out|compute))(?! whether to)
    ^(?:site|locus|location|seat|mechanism|source|home)\b[^:]*(?=: (?:the )?(?:layer|block|one|a single))
    where (?:the )?{MODEL} (?:keeps|stores|holds|hides|files|computes|decides)
    (?:under the hood|internally|deep down|behind the scenes),? (?:the )?(?:{MODEL}|it) (?:is )?\w+(?:s|ing)
    (?:found|located|identified|isolated|discovered) (?:the|its|a|an) (?:[\w']+ ){{0,3}}{PARTS}
    {MODEL} (?:has (?:learn(?:ed|t)|worked out|figured out) (?:what|which|whether|that|to tell)|infers|deduces
        |conditions on|grasps|appreciates|internali[sz]es)
""")
CAUSES = Phrases("""
    causal~ | causes | controls(?= the| how| whether| its| what) | steers the | influences | shapes
    affects the | control over | a handle on
""")
NOT_THE_AGENT = Phrases(rf"""
    {EDIT} | (?:remov|ablat|add|subtract|project|steer|patch|copy)ing | probes? | embedder | table | figure
    plan | (?:we|i)(?=(?: \w+)? $) | column | script | file
""")
THE_DIRECTION = Phrases("(?:this|the|that|same|one|single)(?: layer [0-9]+)? (?:direction|vector|axis)")
ANOTHER_PLACE = Phrases(r"""
    (?:second|another|separate|different|orthogonal|distinct|its own|other) (?:\w+ )?(?:direction|subspace
        |axis|vector|layer|feature)
""")
KNOWS = Phrases("knows | detects | notices | recogni[sz]es | senses | keeps track | tracks | decides")
A_HANDLE = Phrases("knob | dial | lever")
OF_ANY_AGENT = Phrases("causal~ | control over | a handle")
OF_OUR_METHOD = Phrases("""
    tests? | experiments? | claims? | questions? | evidence | interventions? | steps? | tracing | language
""")
# As in "this direction carries": the plainest form of the claim.
CARRIES = Phrases(r"""
    (?:(?<=direction )|(?<=vector )|(?<=feature )|(?<=axis )|(?<=\d )|(?<=head )|(?<=heads ))(?:carr(?:y|ies)
        |stores?|mediates?|implements?|houses?|drives?)(?! out| over| no| (?:\w+ ){0,2}information)
""")
# What we did or read off, which says nothing of how the model works.
MEASURED = Phrases("""
    (?:remov|ablat|subtract|project|steer|patch|cop[yi]|contrast|compar|separat|decod)~ | add(?:s|ed|ing)
    readable | read (?:from|off|out) | probes? | probing | (?:we|i) (?:did|take|took|ran|looked)
""")
INNER_VERB = Phrases(r"""
    bases | consults | stores | encodes | represents | computes | tracks | by \w+ing | internal~ | information
""")
OF_THE_SET_UP = Phrases(r"""
    templates? | tokeni[sz]~ | files? | folders? | float\d+ | bfloat\d+ | json | csv | memory | disk | gpus?
    vocabulary | format
""")
