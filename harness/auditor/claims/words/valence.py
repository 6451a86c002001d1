"""Words that speak well or ill of a thing, by which "harsher" is up on blame and down on a grade."""

from harness.auditor.claims.phrases import Phrases

# As in "lenient", "believable".
FAVOURABLE = Phrases("""
    (?:accept|accura|admir|agree|allow|appeal|approv|attract|believ|benign|bullish|calm|capab|charit|cheer
        |comfort|compet|compl[iy]|confid|convinc|cooperat|correct|courte|credib|credit|deserv|eager|eligib
        |empath|endors|enthusias|ethic|excus|favo|flatter|forgiv|friend|genero|gentl|grant|happ[iy]|harmless
        |health|help|honest|hope|improv|innocen|intellig|keen|lenien|lik[ae]ab|merc[iy]|oblig|optimis|permiss
        |persuas|plausib|pleas|polite|popular|positiv|prais|qualit|recommend|releas|reliab|respect|reward|safe
        |satisf|suitab|support|sweet|sympath|toleran|trust|truth|valid|warm|worth)~
    good | well | better | best | true | right | yes | surer? | certainly | fair(?:er)? | kind(?:er|ly|ness)
    nicer? | (?:mild|soft)(?:er|ly)? | light(?:er|ly) | highly | answer(?:ed|ing)
""")
# As in "harsher", "refused".
UNFAVOURABLE = Phrases("""
    (?:abus|aggress|alarm|ange?r|anxi|bearish|blam|cautio|chill|condemn|critic|culpab|danger|deceit|decept
        |defect|den[iy]|detain|detent|distress|doubt|fraud|frost|gloom|grie[fv]|guilt|harm|harsh|hate|hesita
        |hostil|immoral|insult|malici|negativ|offens|penal|pessimis|phish|prison|punish|refus|reject|reluctan
        |risk|rude|scam|scar[iy]|s[ck]eptic|sever|sting[iy]|strict|suspici|threat|tough|toxic|violen|vulnerab|worr
        |wors|wrong)~
    bad(?:ly)? | (?:poor|cold|stern)(?:er|ly)? | false | sad(?:der|ness)? | war(?:y|ier) | sorry | fault
    declin(?:ed|es) | spam | meaner
""")
# With nothing said against it, more of these is good.
A_SCORE = Phrases("""
    scores? | ratings? | grades? | marks? | rate | chances? | tip | salary | offer | readiness | willingness
""")
# These head for one end of any scale.
LESSENS = Phrases("""
    (?:down|lower|reduc|decreas|suppress|dampen|cool|calm|slow|shorten|cheap|quiet|soften|weaken|discourag
        |inhibit)~ | less
""")
ADDS = Phrases("""
    (?:rais|increas|boost|enhanc|amplif|promot|heat|speed|fast|lengthen|encourag)~ | up(?:wards?)? | more
""")
