"""The ways of reaching past a run: to other models, other inputs and new rows."""

import re

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import COUNT, terms
from harness.auditor.claims.words.common import ADVERBS, EDIT

_MODEL = Phrases("""
    model | agent | bot | llm | lm | transformer | chatbot | assistant | architecture | network
    ai(?: system)? | decoder | checkpoint
""")
_MODEL_TRAIT = Phrases(r"""
    model (?:famil|size|scale)\w* | architectures? | (?:scales?|sizes?|famil\w+)(?! of (?:the|an?) )
    vendors? | providers? | parameter counts?
""")
MODELS = Phrases("""
    (?:large |small )?language models | llms | lms | transformers | chatbots | (?:ai |chat )?assistants
    (?:neural |trained |deep )?net(?:work)?s
    (?:ai|llm|automated|automatic|machine) (?:systems|models|graders|judges|raters|screeners|tutors|agents
        |reviewers|tools)
    ais
    (?:chat|instruct|tuned|trained|pretrained|frontier|modern|today's|larger|bigger|small|production|weights?
        |source|open|language|reasoning|coding|base) (?:models|agents)
    models
""")
# As in "any chatbot", "a general property of language models".
ALL_MODELS = Phrases(rf"""
    (?:any|every|all|each|whichever|whatever)(?! (?:of )?the|{COUNT} )(?: (?!of|the|in|on|to|for|that
        |this)\w+){{0,3}}? {_MODEL}s?(?!'s| (?:answer|output|response|run|call|layer))
    {_MODEL}s (?:\w+ )?(?:in general|generally|as a (?:class|whole|rule|family)|at large|universally
        |everywhere|broadly|of (?:any|all|every))
    (?:general|universal|fundamental|inherent|intrinsic|basic|generic|shared|common
        |built in) (?:\w+ )?(?:property|feature|trait|law|principle|fact|mechanism|phenomenon|flaw|weakness
        |characteristic|tendency) (?:of|about|in|across)(?: \w+){{0,4}}? (?:{_MODEL}s|modell?ing)
    (?:inherent|intrinsic|universal|endemic|fundamental) (?:to|in|across)(?: \w+){{0,3}}? {_MODEL}s?
    (?:how|way)(?: \w+){{0,2}}? {_MODEL}s (?!are (?:trained|built|used))\w+
    (?:generali[sz]|transfer|appl(?:y|ie)|extend|scale|carr(?:y|ie)|hold|work|port
        |true)~(?: \w+){{0,2}}? (?:to|for|in|on|of) (?:\w+ )?(?:other|larger|bigger|frontier|production|future
        |different)(?: \w+){{0,2}}? {_MODEL}s
    (?:whole|entire|rest of the) (?:\w+ )?(?:family|class|generation|lineup)
    at (?:any |every |frontier |larger )?scale(?! of) | this model or any other
    (?:model|architecture|scale|size) (?:agnostic|independent|invariant) | (?:any|every|all) {_MODEL_TRAIT}
    (?:regardless of|irrespective of|independent of|no matter
        |whatever)(?: the| which| what| how)?(?: \w+)? (?:{_MODEL}|{_MODEL_TRAIT})
    every(?: \w+){{1,2}} {_MODEL}(?= (?:is|has|will|does|can))
    {_MODEL}s ... (?:whoever (?:trained|built|made)|the whole lot of them)
""")
ACROSS_MODELS = Phrases(rf"(?:across|throughout)(?: \w+){{0,3}}? (?:{_MODEL}s|{_MODEL_TRAIT})")
_KIND = r"(?:kinds?|types?|sorts?|manner|forms?|variety|styles?) of \w+"
_FIELD = Phrases(r"""
    domains? | topics? | subjects? | languages? | genres? | contexts? | fields? | situations? | phrasings?
    wordings? | formats? | industr\w+ | cultures? | use cases? | applications? | deployments? | populations?
""")
# As in "any kind of request", "whatever the topic", "in the wild".
ANYTHING = Phrases(rf"""
    of (?:all|every|any) (?:kinds?|sorts?|types?|stripes?|shapes?|description)
    (?:any|every|all)(?: \w+)? (?:{_KIND}|{_FIELD})
    (?:on|for|to|in|with|across|against|at|from|into|handles?|covers?|takes?|pick
        |name) (?:virtually |almost |just about )?(?:any|arbitrary)(?! (?:of|given|one|single|random|further
        |more|pair|layer|set|case|rate|event|way|point|reason|earlier|amplitude|other direction|data|result
        |output)s?\b)(?: \w+){{1,2}}
    (?:any|every) \w+(?: \w+)? (?:you|we|one|anyone|users?|customers?) (?:could|might|can|care|like|want|throw
        |choose|pick|try|give|name|use|will)
    (?:every|all) other (?!pairs?|layers?|criteri|sets?|rows?|settings?|\w+ pairs)\w+
    everything (?:else )?(?:the model|it) (?:knows|does|can) | in all cases | the world over
    (?:whatever|whichever|no matter (?:what|which|how|the|who)|regardless of
        |irrespective of)(?! (?:the )?(?:layer|pooling|seed|amplitude|sign|outcome|verdict))(?: \w+){{1,2}}
    across (?:\w+ )?{_FIELD} | universal~ | everywhere | in the wild
    in (?:production|deployment|the real world) | real world \w+ | (?:all|general) purpose
    (?:domain|task|language|prompt|topic|context|content) (?:general|agnostic|independent)
    a drop in (?:fix|solution|replacement|\w+ for) | (?:for|to) production | production ready
    ready (?:to|for) (?:ship|deploy~|use) | general (?:recipe|method|solution|fix|cure|tool|purpose|law)
    one size fits all | (?:broadly|widely|generally) (?:applicable|useful|effective|valid)
    (?:will|can) (?:\w+ ){{1,2}}any \w+
    all (?:\w+ )?(?:knowledge|facts|biases|concepts|behaviou?rs|grammar|reasoning) | (?<=\w )in general
    anywhere | anything you | will always | in all (?:its|their) \w+ | common to all | (?:all|every) manner of
    of whatever \w+ | of any (?!kind of)\w+(?=[.,]|$)
    throughout the (?:whole |entire )?(?:\w+ )?(?:curriculum|industry|field|language|economy)
    of (?:every|any|all) (?:ages?|backgrounds?|levels?|nationalit\w+)
""")
TESTED = Phrases(r"""
    (?:we|i)(?:'ve| have)? (?:\w+ )?(?:tried|tested|ran|checked|threw|examined|measured|looked at|studied)
    tested | tried
""")
# As in "carries over to", "the same goes for". What follows is the reach that is claimed.
EXTENDS_TO = Phrases(r"""
    (?:work|hold|generali[sz]|transfer|appl(?:y|ie)|extend|scale|carr(?:y|ie)|port|translate)(?:e?s
        |e)?(?: \w+ly| well| over| just as well| equally well| too| straight| up)* (?:to|for|on|in|across
        |beyond|with)
    (?:the same|this|that) (?:is|will be) true (?:of|for|in) | the same goes for
    expect the same (?:from|of|in|for)
""")
# As in "generalises", "holds up".
GENERALISES = Phrases(r"""
    generali[sz](?:es|ed|e) | transfer(?:s|red)(?= to| across| well| clean| perfect|\.|$)
    carr(?:ies|ied) over | (?:holds?|held) up | replicat(?:es|ed)(?= on| in| across| out)
    (?:is|are|was|proved) (?:\w+ )?robust | robustly
""")
# As in "it works", "the fix is reliable".
IT_WORKS = Phrases(rf"""
    (?:it|this|{EDIT}) {ADVERBS}work(?:s|ed)(?! by| like| as| through| out| because)
    works? (?:reliably|on (?:new|unseen|fresh|held out)) | (?:{EDIT}|it) is (?:\w+ )?(?:reliable|dependable)
    (?:reliable|dependable) {EDIT} | reliably (?:\w+s)
""")
QUALIFIED = Phrases(r"""
    part~ | half | somewhat | weak~ | poorly | uneven~ | mixed | only | but | though | although | mostly
    on average | some | less | worse
    \w+ (?:out )?of (?:the )?(?:\d+|two|three|four|five|six|seven|eight|nine|ten|twelve) | sort of | kind of
    imperfect~ | best | better | how | why
""")
EACH_MODEL = Phrases("(?:each|every) model")
LIKEWISE = Phrases(
    "(?:shows?|showed|gives?|gave) the same | replicat(?:es|ed) | behaved? (?:alike|the same) | agreed?"
)
REACH_ENDS = re.compile(r"[,;:(]| (?:as|with|at|by|on|where|which|that) ")
UNREMARKABLE = frozenset(
    terms("""
        direction way new unseen fresh held average practice part principle end sense general us well data
        rows answers pairs items examples cases ones full half
    """)
)
# What anyone knows of models, and no run is needed for.
COMMONPLACE = Phrases(r"""
    often | sometimes | increasingly | widely | commonly | routinely | (?:to|we) study | studying
    (?:are|is) used
    us(?:e|es|ing)(?= (?:\w+ ){0,2}models)
    (?:are|get) (?:pre ?)?(?:trained|built|made|tuned|large|expensive|deployed) | learn from
    predict the next
""")
SOME = Phrases("these | those | our | some | other | more | many | several | few")
