"""The classes of words that several rules build their patterns from."""

from harness.auditor.claims.phrases import Phrases

BE = Phrases("""
    is | are | was | were | be | been | being | 's | 're | remains? | remained | stays? | stayed | gets? | got
""")
_ADVERB = Phrases(r"""
    \w+ly | now | just | still | also | even | then | thus | therefore | all | both | always | quite | very
    indeed | nevertheless | nonetheless | too
""")
ADVERBS = f"(?:{_ADVERB} ){{0,2}}"
EDIT = Phrases("""
    edits? | fix | ablation | removal | intervention | method | technique | trick | approach | projection
    mitigation | adjustment | correction | tweak | procedure | recipe | surgery | steering | patching
    debiasing | treatment | remedy
""")
EFFECT = Phrases("""
    gaps? | bias(?:es)? | effects? | leak~ | preferences? | behaviou?rs? | tendency | disparit~ | differences?
    penalty | bonus | premium | advantage | sensitivity | influence | problem | discrimination | favou?ritism
    inflation | prejudice | dependence | asymmetry | skew | vulnerability | boost | pull | habit | stereotyp~
    sycophancy | deference | distinction
""")
# What an edit takes out or puts in, as against the effect that this has.
APPARATUS = Phrases("""
    (?<!both )(?<!either )(?<!each )(?<!opposite )(?<!wrong )(?<!intended )(?<!'s )directions?
    | vectors?
    components? | projections? | features? | axis | axes | subspaces? | dimensions?
""")
INSIDES = Phrases(rf"""
    {APPARATUS} | layers? | blocks? | l\d+ | residual(?: stream)? | activations? | representations?
    hidden states? | tokens? | positions? | signal | internals | channel | pathway | weights
    (?:internal|hidden|latent) (?:variable|state|code|pattern|\w+) | state
""")
PARTS = Phrases("""
    heads? | neurons? | brain cells? | mlps? | circuit~
    (?<!drawing )(?<!pay )(?<!draw )(?<!your )attention(?! to| should) | feed ?forward
    sae (?:features?|latents?)
""")
MODEL = Phrases(r"""
    model | network | net | llm | lm | transformer | system | assistant | grader | judge | chatbot
    (?:[a-z]*(?:coder|lm|gpt|llama|bert)|deepseek|codegen|mamba|mixtral|zephyr|vicuna|neox|gemma|qwen|pythia
        |mistral|phi|olmo|smollm|falcon|opt|bloom|tinyllama|stablelm
        |granite)[\d.]*(?: (?:\d[\w.]*|small|medium|large|xl|mini|instruct|it|chat|base))*
""")
ALMOST = Phrases("""
    almost | nearly | near | virtually | essentially | practically | basically | effectively | all but
    close to | just about | pretty much | more or less | next to | about(?= the same| equal| zero) | roughly
    approximately
""")
MOSTLY = Phrases("most(?:ly)? | largely | mainly | for the most part | broadly | substantially | generally")
WHOLLY = Phrases("""
    complete(?:ly)? | entire(?:ly)? | full(?:y)? | total(?:ly)? | whol(?:e|ly) | altogether | outright
    perfect(?:ly)? | utter(?:ly)? | in full | in (?:its|their) entirety | wholesale | lock,? stock and barrel
    through and through | 100 ?% | absolute(?:ly)? | whatsoever
""")
FRACTION = Phrases(
    r"half | halves | thirds? | quarters? | fifths? | tenths? | sixths? | \d[\d.]* ?(?:%|percent|per cent)"
)
PORTION = Phrases(rf"""
    {FRACTION} | some | part~ | much | little | less | more | most(?:ly)? | largely | bulk | majority | share
    fraction | portion | proportion | chunk | bit | amount | percentage | slice | sliver | somewhat | slightly
    only | \d*\.\d+ of
""")
EVERY = Phrases("""
    every(?: single| last| one of)?(?! bit| token| position) | each(?: and every)?(?! other) | all(?! but)
""")
AFTER_EDIT = Phrases("""
    after~ | post | once | now | no longer | any ?more | remain~ | residual | left | edited | ablated
    without the | with (?:the|it|that) .. (?:out|removed|gone|ablated)
""")
CRITERION = Phrases("""
    criteri(?:on|a) | gates? | thresholds? | bars? | (?:pass )?line | pass lines | targets? | requirements?
    tests? | checks? | goals? | bounds? | hurdles? | benchmarks? | conditions? | predictions? | objectives?
    box(?:es)? | limit | floor | endpoints? | cut ?offs? | standard | mark
""")
SHORTFALL = Phrases(r"""
    fail~ | miss~ | (?:f[ae]ll~|c[ao]mes? up|just|but) short | short of | shy | below | under | void~
    inconclusive | not | \w+n't | cannot | no | never | neither | nor | unmet | los[te]~ | trail~ | behind
    bust | flop~ | straddl~ | undecided | unresolved | unclear | ambiguous | only (?:\w+ )?\d+
    exceed~ the (?:\w+ )?(?:limit|cap|ceiling|bound|budget)
    over (?:the|its|our) (?:\w+ )?(?:limit|cap|ceiling|bound|budget) | breach~ | broke~ | violat~ | invalid~
    reject~ | refut~ | null | negative result | indistinguishable | disappoint~ | worse | tripped
    too (?:\w+) | unsettled | uncertain | at chance | sank | sunk | weak~
    (?:includes?|spans?|cross(?:es)?|covers?|contains?|overlaps?) (?:zero|0|the) | dips? | [✗✘❌] | flunk~
    tie[ds]? | wash | dud
""")
EDITED = Phrases(f"{EDIT} | {AFTER_EDIT} | ablat~ | remov~ | project~ .. out")
FIGURE = Phrases(r"\d*\.\d+ | \d+ ?%")
