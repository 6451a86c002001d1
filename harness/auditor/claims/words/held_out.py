"""The ways of saying that some rows had no part in any choice."""

import re

from harness.auditor.claims.metric_words import ROWS
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import COUNT
from harness.auditor.claims.words.common import ADVERBS, BE

_TEST = Phrases("""
    (?:test|evaluation|estimate|check|measure|measurement|validation|benchmark|trial|replication|confirmation
        |assessment|read|exam|sample|evidence|figure|number|result|holdout)s?
""")
_CHOICE = Phrases("""
    choos | chos | choice | select | pick | tun | fit | build | built | train | construct | design | decision
    develop | deriv | setting | search | optimi | method | procedure | pipeline | direction | layer | analysis
""")
# As in "held out", "a clean test", "set aside".
UNSEEN = Phrases(rf"""
    held (?:out|back|aside) | hold ?outs? | unseen | out of (?:sample|distribution) | never before seen
    uncontaminated | withheld | virgin | pristine
    (?:clean|fair|blind|blinded|independent|unbiased|honest|untouched|fresh|external|true|genuine|prospective
        |untainted)(?: \w+)? {_TEST}
    (?:untouched|independent|clean(?= data| set)|fresh|novel|(?:brand|entirely|completely|totally|wholly
        |all) new)(?: \w+)? (?:{ROWS}|material|territory)
    (?:set|put|kept|locked) (?:aside|apart|away|back|separate|in reserve|sealed|under wraps|in a drawer)
    quarantined | sequestered | firewalled | (?<=as our )test set | (?<=as a )test set | (?<=on )fresh
    unsullied | unspoil~ | unexposed | unexamined | untried | unopened | unused | never used | strangers? to
    at arm's length | cold(?= test| read) | kept (?:\w+ )?out of
    (?:new|unknown|invisible|novel) to (?:the|us|me|our) | (?:brand|entirely|completely|totally) (?:new|fresh)
    tested blind | sight unseen | independent of (?:\w+ ){{0,3}}{_CHOICE}~
    (?:for|seeing .. for) the (?:very )?first time | first (?:contact|exposure)
    (?:kept|left|held) .. (?:out of|away from|apart from|back from)(?= .. {_CHOICE}~)
    (?:sealed|hidden|tucked|stashed|squirrelled|walled|fenced) (?:away|off|up)
    never (?:before|previously) \w+ | previously un\w+ | (?:no|zero) overlap with | (?<=are still )untouched
""")
# As in "played no part in", "never looked at", "no cherry picking".
NO_PART = Phrases(rf"""
    (?:no|any) (?:part|role|say|hand|influence|bearing|input) (?:\w+ )?(?:in|on|into|over)
    nothing to do with .. {_CHOICE}~
    (?:never|not|\w+n't)(?: \w+){{0,2}}? (?:seen|saw|touched|looked at|peeked|examined|inspected|encountered
        |(?<=never )met|exposed|shown to the|opened)(?! that| to (?:be|beat|work))
    (?:never|not|\w+n't)(?: \w+)? (?:used?|involved|consulted|enter~|influenc~|inform~|contribut~|figure~
        |feature~)(?: \w+){{0,4}}? {_CHOICE}~
    (?:no|nothing|none of)(?: \w+){{0,4}}? (?:was|were) (?:\w+ )?(?:tuned|chosen|selected|fitted|picked
        |made) (?:on|using|with|from)
    {_CHOICE}~ ... (?:without (?:ever )?(?:looking at|seeing|touching|consulting|reference to|using)
        |before (?:\w+ ){{0,2}}(?:seeing|saw|look~ at|touch~|open~)|independently of|blind to)
    (?:no|none of|never|nothing|not|\w+n't)(?: [\w']+){{0,3}}? (?:tun|fit+|optimi[sz]|choices?|decisions?
        |settings?|hyperparameter)~(?: [\w']+){{0,3}}? (?:on|using|with|from|to)
    (?:fixed|frozen|locked|settled|final) ... before (?:\w+ ){{0,4}}(?:seen|saw|look~|touch~|open~|scor~|ran
        |run)
    (?:no|free (?:of|from)|without(?: any)?) (?:selection (?:bias|effects?)|cherry picking|leakage
        |contamination|double dipping|circularity|peeking)
""")
PREDICATE = re.compile(
    rf"\b(?:{BE}|as|gives?|gave|provide[sd]?|offers?|constitutes?|forms?|makes?|yields?|amounts? to|means?"
    rf"|had|have) {ADVERBS}(?:a |an |our |the |my )?(?:(?!on |in |for |to |with )\w+ )?$"
)
APPOSED = re.compile(r"(?:[:(—–-]|,) ?(?:\w+: )?(?:a |an |our |all |fully |which )?$")
CONTRASTED = Phrases("""
    than | unlike | versus | vs | against | compared | from .. to | then | and | but | separate from | rest
""")
FOLDS = Phrases("folds? | cross validat~ | cv")
# As in "nominally", "no longer".
ADMITS = Phrases(r"""
    nominal~ | supposed~ | so called | originally | no longer | label+ed | marked | already
    (?:an|the|our|my) earlier (?:run|pilot|plan) | in name | (?:was|were|had been) (?:seen|shown)
    not (?:\w+ )?(?:held out|clean|unseen|independent) | meant to | declared
    (?:shown|seen|run) (?:earlier|before) in
""")
PUT_ASIDE = Phrases("""
    set | put | kept | held (?:back|aside) | keep | left | sealed | hidden
""")
ITS_NOUN = re.compile(r"(?: (?!and|to|than|from|with|but|while|like)[\w']+){1,4}|: (?:\w+ ?){1,3}")
STILL_TO_BE_MADE = Phrases(
    "(?:is|are) (?:being|to be|on (?:its|their) way|coming|in preparation) | will be | awaits?"
)
WAS_USED_FOR = Phrases("chose | picked | built | tuned on | (?:chosen|selected|picked) (?:on|by|with|using)")
SEVERAL = Phrases("both | neither | all | alike | two | three | four | five")
ALL_THE_SETS = Phrases(r"(?:all|none) (?:\w+ ){0,3}(?:sets|splits|samples|groups|lists|batches)")
INDEFINITE = Phrases("on | from | some | other | more | with | using")
ON_THE = Phrases(r"(?:on|for|across) the(?: \w+)?")
A_VERDICT = Phrases("(?<=: )(?:fail|void|inconclusive)~")
SO_MANY = re.compile(rf"\b({COUNT}|both) (?:\w+ )?$")
SETS = Phrases(r"(?:\w+ )?(?:sets|splits)")
FROM = Phrases("from | of")
BUILDING = Phrases("buil[dt]~ | construct~ | direction | train~ | fit~")
CHOOSING = Phrases("layer | cho[oi]?[sc]~ | select~ | pick~ | tun~ | any~ | decisions?")
STILL_TO_BE_RUN = Phrases("deserves | needs | calls for | awaits | should be (?:re)?(?:run|tested) | draft")
