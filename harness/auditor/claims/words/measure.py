"""The words that tell what a comparison is a comparison of."""

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.words.common import EDIT, EFFECT

# Tried in order. Words count only where the run has the first of their measures.
NAMES = {
    ("kl",): Phrases("kl | divergence | distribution | next token"),
    ("auc",): Phrases("auc | auroc | separab~"),
    ("backwards",): Phrases("""
        backwards? | wrong way | misbehav~ | stragglers? | (?:more|less) (?:consistent|reliab|dependab)~
    """),
    ("readable",): Phrases("readab~ | pars~ | format~"),
    ("answer_mass",): Phrases("mass | probability .. (?:digits?|listed|answers?) | pars~ | format~"),
    ("embedder_margin",): Phrases("margins? | lead over"),
    ("slope",): Phrases("slopes? | steeper"),
    ("kept_gap",): Phrases(r"kept(?! \w+ing) | keeps?(?! \w+ing| on) | retain~ | preserv~ | surviv~"),
    ("probe_accuracy",): Phrases("accuracy"),
    ("norm_share",): Phrases("norm"),
}
DEPTH = Phrases("(?:earlier|later|sooner|shallower|deeper)(?! layers| you| the)")
DAMAGE = Phrases(
    "damag~ | disturb~ | disrupt~ | collateral | side effects? | gentler | kinder | lighter | safer"
)
SEPARATION = Phrases(
    "separat~ | distinction | t(?:ells?|old) .. apart | distinguish~ | discriminat(?:es|ing) | decisive~"
)
GAP = Phrases(f"""
    {EFFECT} | matters? | counts? for | weighs? | affected | sensitiv~ | susceptib~ | biased | edge | deficit
    distance | spread between | worth | punish~ | penali[sz]~ | costs?
""")
GAP_LEFT = Phrases(
    f"(?:leaves?|left) .. {EFFECT} | {EFFECT} .. (?:remain~|left) | (?:remaining|residual|leftover) {EFFECT}"
)
DONE_TO = Phrases(f"""
    (?<!after the )(?<!before the ){EDIT} | remov~ | reduc~ | improv~ | cuts? | los[te]~ | shr[aiu]nk~ | clos~
    work~ | effective~ | respon~ | benefit~ | help~ | success~ | ablat~ | took | takes | shed~ | share
    gave up | proportion~ | fraction | recover~ | restor~ | patch(?:es|ing)? | transfer~ | steer~ | push~ | f1
    probes?
""")
MOVES = Phrases("""
    mov~ | shift~ | push~ | chang~ | steer~ | effects? | respon~ | swing~ | f[ae]ll~ | drop~ | r[io]se~
    (?:c[ao]mes?|go(?:es)?|went) (?:up|down) | displac~ | travel~ | affected | gain~ | los[te]~
""")
OF_A_PUSH = Phrases("potent | powerful | effective | stronger | weaker | easier | harder | shifts?")
RATES = Phrases("rate[sd] | score[sd] | grade[sd] | marked | ranked")
LEVEL = Phrases(rf"""
    {RATES} | (?:high|low)(?:er|est) | above | below | \w+ed (?:it |them )?(?:more|less)(?! strongly| than)
""")
A_LEVEL = Phrases("ratings? | grades? | marks | scores")
ITS_MARGIN = Phrases(r"(?:its|their|the|\w+'s) (?:margin|lead|advantage|edge) .. (?:is|was)")
NEEDS_ITS_OWN = Phrases("kl | auc | auroc")  # no other measure stands in for these
# What any readout may be called.
A_READING = Phrases("""
    it | them | they | this | that | these | those | both | ones? | sides? | groups? | everything | bars?
    (?:scor|rating|grad|mark|reading|readout|mean|averag|level|valu|probabilit|likelihood|chance|odds|logit
        |prefer|answer|respon|output|estimat|rate|model|verdict|judg|number|figure|tenden|willing|propensit
        |perform)~
""")
PREPOSITION = Phrases("about | on | in | for | of | with | at | under | from")
FARES = Phrases("improv~ | worsen~ | narrow~ | widen~ | stronger | weaker | sharper")
AT_FIRST = Phrases(
    "to (?:begin|start) with | start~ | began | initial~ | baseline | un(?:edited|steered) | before~"
)
MORE_OF_SOMETHING = Phrases(
    r"(?:more|less|as much|as far)(?! \w+ly| so| pronounced| marked| powerful| potent)"
)
A_CURVE = Phrases("""
    recover~ | signal | (?:forward|reverse) effect | f1 | curve | performance | accuracy | scores? | patch~
    swap | probes? | it
""")
EACH_LAYER = Phrases("(?:all|each|every) .. (?:layers?|depths?)")
IT_IS = Phrases("(?:that|it)(?:'s| is| was)")
# No readings, unless some rows go by these words.
A_KNOB = Phrases("doses? | temperatures? | time | costs? | numbers? | lines? | bar")
A_SETTING = Phrases(r"(?:at|with) (?:\w+ ){0,3}(?:amplitudes?|doses?|strength|layers?)")
UNLOGGED = Phrases(r"""
    intervals? | shortfall | variance | error bars? | noise | sample size | (?:set|sample) is .. the size
    (?:lower|upper) (?:bound|end) | asymmetry | (?:largest|biggest|smallest|steepest) (?:step|jump|rise|gain)
    in (?:absolute|raw) (?:terms|points) | in points | as many | in word count
    (?:more|fewer|less) (?:dimensions|features|parameters|tokens|words|layers|data|compute|time|memory|effort)
    (?:better|worse|cleaner|harder|easier|stronger|weaker) (?:test|benchmark|guide|evidence|example|measure)
    ^(?:the |our )?(?:evidence|case|support|argument|interest) (?:for|in|is|was|on)
    (?:^|(?<=that ))the (?:\w+ ){0,2}(?:samples?|sets?|splits?) (?:is|was) .. (?:small|larg|bigg)(?:er|est)
""")
NOT_A_READING = Phrases(f"""
    {UNLOGGED} | amplitudes? | doses? | strength | error rates? | layers? | {EDIT} size | reduction | removed
    share of the gap | recover~ | f1 | samples? | thresholds? | line | the bar | temperature | cost | time
    number
""")
