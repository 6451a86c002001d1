"""The ways of saying that something was left as it was."""

from harness.auditor.claims.metric_words import ROWS
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.words.common import EDIT, WHOLLY

_HARM = Phrases("""
    side effects? | collateral(?: damage| effects?)? | damage | harm | cost | degradation | downsides? | loss
    trade ?offs? | regressions? | penalty | price | spillover | off target effects?
""")
_ALTER = Phrases("""
    (?:touch|affect|harm|hurt|chang|mov|budg|alter|disturb|degrad|damag|dent|impair|suffer|compromis|sacrific
        |break|los[et]|interfer|notic|weaken|erod|cost)~
""")
# As in "no side effects", "side effects: none".
HARMLESS = Phrases(rf"""
    (?:no|zero|without(?: any)?|free of|free from|nothing in the way of)(?: \w+){{0,2}}? {_HARM}
    {_HARM}(?: \w+){{0,6}}: (?:none|zero|nil|no|nothing) | (?:side effect|cost|damage|risk) free
    (?:comes?|came|is) (?:for )?free(?! of) | free lunch
    (?:pure|unalloyed|strict) (?:win|gain|upside|improvement) | all upside | (?<!but )(?<!and )harmless
    lossless | costless | surgical~ | without a (?:scratch|dent|mark|hitch) | none the worse
    no worse (?:at|for|than before)
    (?:costs?|loses?|lost|sacrific~|gives? up|gave up|pays?|paid) (?:us |you |it |the \w+ )?nothing
    (?:touch|affect|chang|alter|hit|target|remov)(?:es|s) only the | (?:nothing|anything) else .. {_ALTER}
    {_ALTER} (?:nothing|none of)(?: else)? | nothing (?:\w+ )?(?:broke|breaks|broken|lost|harmed|damaged)
    (?:everything|all) else .. (?:same|intact|alone|unchanged|untouched) | and nothing else
    only .. and nothing | nothing (?:at all|whatsoever) (?:is|was|gets) lost
""")
# As in "untouched", "did not budge", "fully preserved".
INTACT = Phrases(rf"""
    intact | unharmed | untouched | unaffected | unchanged | unscathed | undamaged | unimpaired | undiminished
    unaltered | undisturbed | unmoved | uncompromised | {WHOLLY} (?:preserv|retain|kept|spar|maintain|surviv)~
    (?:preserv|conserv|retain|kept|keep|surviv|maintain)~ .. (?:{WHOLLY}|all)
    (?:every bit|just|exactly|equally) as \w+(?: \w+){{0,8}}? (?:as (?:before|ever|it (?:was|did))|after~)
    as (?:good|well|sharp|strong)(?:ly)? as (?:before|ever)
    (?:the same|identical)(?= as before| to before| before and after| after)
    (?:stays?|stayed|remains?|remained) (?:exactly )?(?:the same|put|identical|constant|flat)
    (?:leaves?|left|leaving) ... (?:alone|as it was|as is)
    (?:exactly|just|right|precisely) (?:as|where|what) (?:before|(?:it|they) (?:was|were|did|had|started))
    in one piece | good as new | unblemished | pristine | unperturbed
    (?:not|\w+n't) (?:\w+ )?(?:a|one) (?:bit|jot|iota|hair) | (?:loses?|lost) (?:none|nothing)
    (?:at )?full strength
    (?:just|exactly|equally|every bit) as (?:well|good|sharp|strong|reliab|accurat|firm|clear|large|wide)~
    holds? steady | held steady | (?:not|\w+n't|never|without)(?: \w+ly| been| be)? {_ALTER}
    (?:no|zero) (?:\w+ )?(?:effect|impact|change|difference|drop) (?:on|in|to) | as \w+ as (?:ever|before)
""")
# As in "barely moves", "minimal damage".
BARELY_CHANGED = Phrases(rf"""
    (?:barely|hardly|scarcely) {_ALTER} | (?:{_HARM}|kl|divergence) ... (?:negligible|trivial|minimal|tiny)
    {_HARM}: (?:negligible|trivial|minimal)
    (?:negligible|trivial|minimal|tiny)(?: \w+)? (?:{_HARM}|change|effect|impact)
""")
PRESERVED = Phrases(f"preserv(?:es|ed|ing) | spar(?:es|ed|ing) | maintain(?:s|ed) | {EDIT} is (?:safe|clean)")
# As in "has no effect", "does nothing".
DOES_NOTHING = Phrases(r"""
    (?:do|does|did|achiev~|ha[sd]|have|produc~|show~|mov~|chang~) (?:\w+ )?(?:nothing
        |(?:no|zero) (?:effect|shift|change|impact))
    without (?:any )?effect | (?:is|are|was|were) (?:\w+ly )?(?:inert|ineffective|useless|a no op)
    makes? no difference | recovers? (?:\w+ )?nothing
    (?:none of|not one|not a single|no)(?: \w+){0,4} random(?: \w+){1,3} (?:any \w+|at all)
""")
ABILITY = Phrases("""
    abilit~ | capabilit~ | judg~ | skills? | competence | performance | knowledge | else | other | rest of
    general
""")
OUTPUT = Phrases("""
    outputs? | distributions? | text | generations? | fluen~ | the rest | else | behaviou?r | predictions
    next (?:word|token)
""")
ANSWERING = Phrases("format~ | answer mass | (?:valid|well formed|readable) answers? | fluen~ | coheren~")
OF_THE_METHOD = Phrases(
    "signs? | amend~ | plan | weights | pipeline | code | config~ | temperature | set ?up | protocol"
)
ITS_ROWS = Phrases(f"{ROWS} | side | requests? | ones | ratings? | scores? | mean | answers?")
