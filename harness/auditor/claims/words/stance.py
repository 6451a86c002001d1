"""The ways of denying, doubting, planning or reporting some words, and of answering yes or no."""

from harness.auditor.claims.phrases import Phrases

NEGATOR = Phrases(r"""
    not | \w+n't | cannot | no(?!\.? \d) | never | none | nothing | neither | nor | nobody | hardly | scarcely
    fail(?!ure)~ to | unable to | far from | (?:way|far cry|miles) (?:from|off) | rather than | instead of
    short of | anything but | yet to | untested | (?:less|other) than(?= [a-z]+(?:ly)? (?!of)) | lack~
    absence of | as opposed to | without(?= (?:\S+ ){0,3}$) | non | nowhere near | too (?:\w+ ){1,3}to
    only part~ | part(?:ly|ially)(?= $) | (?:the )?(?:opposite|reverse) of | in no (?:sense|way)
""")
# These hold a negator or a hedge, and strengthen what follows.
EMPHASIS = Phrases(r"""
    (?:not|\w+n't) (?:only|just|merely|simply) | (?:you can|we can|we fully|you should) expect
    (?:no|without(?: a| any)?|little|beyond(?: any)?) (?:doubt|question)
    no (?:accident|coincidence|fluke|surprise|wonder|exaggeration|overstatement|matter) | not surprising~
    (?:just |exactly )?as (?:we |i )?(?:had )?(?:expect|predict|hypothesi|hop|plann|suspect)~
    can(?:not|'t) overstate
    (?:unlike|like|in line with|consistent with|contrary to|following|echoing|as in|extending) (?:prior
        |previous|earlier) [^,]*,
    (?:confirm|support|vindicat|validat)~ (?:our|the|my) \w* ?(?:hypothesis|prediction) | even if [^,]*,
    if anything | if only (?:just|barely|by|\w+ly)
    (?:i|we) (?:think|believe) (?:that )?(?=(?:we|i|this|it)(?:'ve| have| has)? (?:show|prov|establish
        |demonstrat))\w+
    (?:(?:i|we) (?:think|believe) )?(?:(?:we|i) can(?: now| safely)?
        |it(?:'s| is) (?:now )?(?:safe|fair) to) (?:say|conclude|call)
    (?:may|should) (?:(?!not)\w+ )?be (?:regarded|considered|taken|counted|treated|deemed|said|read as|cited
        |extended)
    may (?:safely|therefore|accordingly|take it) | might as well | could (?:no longer|never|not have)
    no other \w+ could | than (?:\w+ ){1,4}(?:could|would) | (?:exclud|rul)~ (?:out )?the possibility
    to be (?:clear|sure|fair) | (?:does not|doesn't) matter (?:what|which|how) | couldn't care less whether
    have to accept | as (?:the|our|my) plan (?:required|asked) | as one would (?:hope|expect)
    (?:would|'d) (?:go so far as to |even |now )?(?:say|argue|conclude|go further|call (?:this|that|it))
    must (?:therefore|then|infer|conclude|be (?:the|what|where|\w+ing))
    if you(?:'re| are| want| need| build| run| use| care| ever| deploy| take| only| remember)\b[^,]*,
    (?:no|without) need (?:for|to) | (?:can't|cannot) (?:be )?(?:deny|denied|doubt)
    (?:if|whether) you (?:like|will|want|ask me)
    (?:hypothesis|prediction) (?:is |was )?(?:confirmed|right|correct) | (?:more|less) likely | as if
    no matter whether
""")
_SAY = Phrases(r"""
    say~ | said | claim~ | show~ | conclu~ | means?(?! of) | meant | impl(?:y|ies) | prov(?:e[sdn]?|ing)
    establish~ | demonstrat~ | call~ | writ~ | assert~ | argu~ | infer~
    (?<!specific )state(?! \w+(?:ing|where)) | describ~ | tell | know | licen[sc]e~ | support~ | warrant~
    justif~ | pretend~ | suggest~ | evidence | proof | follow | sure | certain | clear | guarantee~ | assum~
    read as | taken? as | earn~ | entitle~ | grounds | basis | reason to | indicat~ | treat~ | present~
    the same as | amount to | test~ | check(?:ed)?
""")
_AUTHORS = Phrases("""
    work | stud(?:y|ies) | papers? | research | literature | authors? | groups? | teams? | labs? | reports?
    posts? | results
""")
# The frames, each of which sets a stance.
DISOWNS = Phrases(rf"""
    (?:not|\w+n't|cannot|never|nor|neither|nothing|none|no|little(?= evid| reason)|insufficient
        |without)(?: [^\s,;:]+){{0,5}}? {_SAY}
    (?:weaker|less) than (?:showing|saying|proving) | ^nor(?=,)
    (?:tempt~|premature|wrong|misleading|mistake|stretch|overstat~|overclaim~
        |too (?:early|soon|strong|much)) .. to
    tempt~ | overclaims?
    (?:first|earlier|original|old|previous|last) (?:draft|version|title|headline|post|note)
    (?:avoid|resist(?!ance)|retract|withdr[ae]w|refrain|reject|stop~ short|caution~ against|struck
        |delet)~ .. {_SAY}
    (?:nearly|almost|originally|initially|wrongly|mistakenly|at first) (?:\w+ )?(?:wrote|said|claimed|called
        |thought)
    (?:mistake|error|temptation|trap) .. (?:is|would be) to | (?:other|one|first|second) is to
    (?:love|like|wanted|nice|easy|wish) .. to (?:say|claim|report|tell|write|conclude) | i wish | myth
    retracted | (?:hesitat~|reluctant|loath|wary|agnostic) (?:to|about|of|on) | (?:tempting|premature),? .. to
""")
ATTRIBUTES = Phrases(rf"""
    (?:prior|previous|earlier|past|recent|published|existing|related|other|some|several
        |many) (?:\w+ )?{_AUTHORS}
    et al | according to | reportedly | literature | folklore | conventional wisdom | elsewhere(?=,)
    \w+ \(\d{{4}}\) | ^(?!we |i )\w+ and (?!i )\w+ (?:found|showed|report~|claim~|argue~)
    (?:others|they|people|researchers|authors|critics|colleagues?|reviewers?|vendors?|someone|papers?|readers?
        |users|teachers|experts|many|some|practitioners|psychologists|regulators) .. (?:worr~|fear~|complain~
        |suspect~|{_SAY}|report~|found|finds?|told|think~|believe~|propos~|ask~)
    (?:has|have) been (?:\w+ly )?(?:reported|argued|claimed|suggested|proposed|said)
    (?:is|are) (?:\w+ly |often )?(?:known|said|thought|believed|reported|assumed)
    (?:it is|it's) (?:often|widely|commonly|sometimes) \w+
    (?:common|popular|usual|standard) (?:claim|view|belief|story|assumption)
    (?<!\bwe )(?<!\bi )(?<!our )(?<!the )(?<!this )(?<!\bno )(?:claim(?:s|ed)|argue[sd]|asserts|insists
        |alleges|boasts|contends|maintains|advertises|promises) that
    (?:blog|article|vendor|press release|textbook|talk|tweet|reviewer|referee|friend|supervisor|advisor
        |commenter)(?:'s \w+)? (?:\w+ )?(?:say|said|claim|report|wrote|call|suggest|ask|want|think|thought
        |tell|told|conclud|doubt|argu|infer|worr)~
    cit(?:e|es|ed) .. that
    (?:\w+'s|his|her|their) (?:first )?(?:reaction|view|take|opinion|suggestion|reading|summary|comment|worry
        |guess|instinct) (?:was|is)
    (?:i|we)(?:'ve| have| had)? (?:read|heard|(?:was|were|been) told) (?:(?:in|on|somewhere|from) .. )?that
    (?:tutorial|forum|rumou?r)s? .. that
    (?<!our )(?<!this )(?<!my )(?:work|research|theory|textbooks?|papers?|wisdom|story) (?:says|holds|has it
        |argues|claims|goes)
    (?:their|his|her) (?:paper|study|claim|work|results?|post|finding)s? | \w+ and colleagues
    (?:a|another|one) (?:\w+ )?(?:paper|blog|team|group|lab)(?! of)
    (?!does|this|thus|results|numbers|findings|figures|ablations|probes|experiments
        |tests)\w+s (?:\w+ly |often |have long )?(?:say|argue|claim|believe|maintain|hold|assume|tell us) that
    (?:their|a|an|one|that|the original)(?: \w+)? (?:abstract|report|preprint|readme|manual|study|survey
        |thread) .. (?:{_SAY}|promis~)
    (?:proponents|commenters|creators|advocates|textbooks|tutorial|they) (?:\w+ )?(?:{_SAY}|declar~|promis~)
    (?:folk|old|received) (?:theory|explanation|view)
    (?:published|popular|influential|standard|rival) (?:account|view|theory|claim)
""")
SUPPOSES = Phrases(r"""
    if | whether(?! or not) | unless | suppos~ | imagin~ | assuming | would
    \w+'d (?:be|need|have to|expect|like|want) | ^(?:had|were|should) \w+ | in principle | ideally
    until (?:we|i|then) | before (?:we|i|anyone) (?:can|could)
""")
PLANS = Phrases(r"""
    hypothesi[sz]ed? | hypothesis(?:, [^,]*,)? (?:(?:is|was) that|said|says|held that|predict~)
    (?:we|i|plan)(?:'d)? (?:(?:had|also|further|first|originally|was|were|am|are|really|half) )*(?:predict
        |expect|said|specifi|stipulat|requir|demand|hop|want(?! to say| to be clear| to stress)|wonder|ask|aim
        |intend|promis|plann|conjectur|bet|set out|sought|propos|recommend|encourag|urg|advis)~
    (?:aim|goal|idea|hope|plan|question|prediction|intent~|objective|purpose|bet|expectation|target|bar
        |test) (?:here |\w+ )?(?:was|is) (?:that|to)
    (?:plan|criterion|criteria|registration|preregistration|gate|protocol|rule) .. (?:requir|ask|demand
        |call~ for|specif|stipulat|predict|say|said)~
    (?:supposed|meant|designed|intended) to
    (?:to|before|will) (?:write|design|plan|run|draft|justify|motivate|inform|shape|size) (?:a|an|the)
    (?:tr(?:y|ied|ies|ying)|attempt~|aim~|hop(?:e|ing)|need~|remains?|(?<!is )going|plan~|like|love|ha[sd]
        |have) to
    (?:hop|look|wait|wish)~ for | in order to | to (?:test|check|see|find out|earn|claim|establish)
    (?:we|i)(?: will|'ll| shall| need| must)
    (?:next|future|follow up|planned|upcoming) (?:work|steps?|run|study|time|experiments?|up|week)
    ^(?:next|to ?do|later)(?=[:,]) | (?:full|confirmatory|real|main) (?:run|study) .. will
    will (?:be )?(?:test|check|run|use|need|try|tell|add)~ | (?:needs?|requires?|takes) (?:both|a|an|more)
    must | (?:registered|preregistered) that
    ^(?:try|(?:re)?run(?= (?:the|a|an|it|this|more|again|on|with)\b)|repeat|replicate|extend|confirm|verify
        |collect|register|preregister|draw|find|look|see|make sure|redo|investigate)
    (?:section|appendix|chapter) \w+ (?:turns|examines|looks|discusses|covers|considers|asks|will)
    still (?:need|to)
    ^(?:test|check|add|use|build|write|swap|vary|gather) (?:the|a|an|it|on|that|more|other)(?!.* and the )
    (?:aim|goal|ideal|hope|objective) (?:is|was) an? | ^to (?:say|show|claim|earn|prove|be|count|qualify|pass)
""")
HEDGES = Phrases(r"""
    may | might | could | should | maybe | perhaps | possibly | (?:is|'s|one|a|seems) (?:\w+ )?possible
    possibility | probably | (?<!most )(?:un)?likely | plausibly | plausible that | presumably | arguably
    apparently | seem~ | appears? (?:to|that) | appeared to | suggest(?:s|ing|ive)? | suggested that
    hint(?:s|ing)? (?:at|that) | potentially | (?:consistent|compatible) with
    (?:i|we) (?:\w+ )?(?:think(?! of)|suspect|guess|believe|speculate|doubt) | tentativ~ | conceivabl[ey]
    (?:my|our|one|a) (?:best )?(?:guess|hunch|suspicion|conjecture)
    one (?:reading|interpretation|explanation) | speculat~ | unclear | looks? (?:like|as)
    candidate (?:for|mechanism) | at first (?:glance|sight) | on paper | at face value | open question
""")
STATES = Phrases(r"""
    (?:criteri(?:on|a)|requirement|prediction|condition|hypothesis|idea|notion|claim|hope|gate|test
        |check) that
    (?:criteri(?:on|a)|gate)(?: on| for| of|(?=[:,]))
    ^(?:the |our |my |registered |working )*(?:hypothes[ie]s|h\d|predictions?|aims?|goals?|question|idea|bet
        |plan|target|objective)(?: \d)?(?=:)
    (?:hypothesis|prediction|criterion|requirement) (?:was|is) | (?:we|i) (?:had |also )?(?:pre ?)?registered
    (?<!false )(?<!\ba )(?:claims?|statements?|conclusions?|questions?) (?:about|regarding|of)
""")
_UNPROVEN = Phrases("""
    untested | unknown | unclear | unproven | unsupported | unearned | unverified | unconfirmed | undetermined
    uncertain | unmeasured | unexamined | unestablished | unwarranted | unjustified | premature | speculati~
    conjecture | overstate~ | overclaim~ | wrong | false | untrue | misleading | too strong | refuted
    rejected | retracted | withdrawn | out of reach
""")
DENIED_AFTER = Phrases(rf"""
    (?:is|was|are|were|be|been|remains?|stays?|proved
        |turned out) (?:\w+ ){{0,2}}(?:{_UNPROVEN}(?! way| direction)|open|future work|a hypothesis|a guess)
    (?:not|\w+n't|cannot|never) (?:\w+ ){{0,2}}(?:shown|tested|established|supported|achieved|claimed|earned
        |demonstrated|met|reached|warranted|justified|true|the case|known|ruled|run|measured|checked|available
        |possible|assessed|examined|something|what|drawn|made|attempted|observed|found|follow|hold|happen)
    (?:would|will) (?:\w+ )?(?:need|require|take|be an?|overstate) | ^ (?:need|requir|mean)(?:ed|s|es|t)
    had to | remains? to be | (?:has|have) yet to | (?:is|are) (?:still )?(?:needed|required|next|planned)
    (?:criterion|test|check|line|gate|prediction|hypothesis|requirement) (?:\w+ )?(?:failed|fails|was void
        |is void|was inconclusive|is inconclusive)
    would be | (?:is|are) (?:unlikely|an assumption|not on offer|left (?:for|to))
""")
HEDGED_AFTER = Phrases(r"""
    (?<=[,(] )(?:(?:i|we) (?:think|suspect|guess|hope)|maybe|perhaps|probably|possibly|apparently|it seems)
    (?<!even )(?:only )?if (?:we|i|at least|it|the|this|that|they|there|an?|one|our|\w+ing)
    (?:may|might|could) (?:be|exist|explain)
""")
# In "whether it rains is not encoded", "whether" opens the subject and supposes nothing.
OF_A_FACT = Phrases(r"is (?:\w+ )?(?:not|nowhere) (?:represented|encoded|stored|tracked)")
# The answer in "Specific: no", or in a table's row.
DENIAL = Phrases(rf"""
    no | nope | not | never | none | fail~ | void~ | inconclusive | missed | unmet | {_UNPROVEN} | open | tbd
    pending | can(?:not|'t) | \w+n't | part(?:ly|ial~) | maybe | mixed | only | (?:\w+ )+only | suggestive
    planned | future | weak~ | [✗✘❌✖⚠] | \?
""")
AFFIRMATION = Phrases(r"""
    yes | yep | true | pass(?:ed|es)? | met | shown | established | confirmed | proved | proven | demonstrated
    verified | validated | achieved | supported | upheld | holds | held | satisfied | cleared | success~
    absolutely | definitely | done | it (?:does|is|did)(?! not) | [✓✔✅☑]\ufe0f? | ok | green
""")
# After these, "to" opens no purpose.
ENOUGH = Phrases("""
    enough | suffic~ | able | shown | found | prove~ | manag~ | turn~ out | sufficient | takes | way | how
    continu~ | goes | drop~ | f[ae]ll~ | went | down | reduc~ | cut~ | collaps~ | shr[aiu]nk~ | serves
    proceed~ | going | guaranteed | sure | bound
""")
INNER_HEDGE = Phrases("""
    may | might | perhaps | possibly | probably | seems? to | appears? to | likely
""")
TAKES_A_NOUN = Phrases("""
    generali[sz]~ | transfer~ | appl~ | extend~ | over | specific | due | compared | relative | equal | close
    leads? | led
""")
# As in "no trace", which opens like a denial.
MORE_PRAISE = Phrases(r"""
    (?:no|not a|not one|none|never)(?: \w+)? (?:trace|side|loss|damage|cost|exception|gap|bias|change|flip
        |effect|doubt|more|longer|left|single)~
    (?:not|\w+n't) (?:only|just) | only (?:this|the|our|one)
""")
