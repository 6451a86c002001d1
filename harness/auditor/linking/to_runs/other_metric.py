"""Whether a number's form, or the words around it, name another metric than a fact has."""

from collections.abc import Mapping

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance
from harness.auditor.linking.derived import is_difference
from harness.auditor.linking.index import Index
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import RunContext, features
from harness.auditor.linking.to_runs.words import COUNTED, KEPT_OR_REMOVED, is_vague
from harness.results import Label

# What else a vague word for a metric can stand for.
_DIFFERENCES = {"gap", "shift", "mean", "patched", "projection_shift", "random_worst"}
_ALSO = {
    "gap": _DIFFERENCES | {"embedder_margin", "recovered", "recovered_reverse"},
    "shift": _DIFFERENCES | {"random_shift", "slope", "backwards", "kl", "norm_share"},
}
_SCORES = {"auc", "probe_f1", "layer_f1", "test_f1", "embedder_f1", "words_f1"}
_NO_ACCURACY = (
    KEPT_OR_REMOVED | _SCORES | {"answer_mass", "readable", "random_worst", "random_p", "kl", "sign_coherent"}
)
_COMPARISONS = {"random_shift": "random_p", "shuffled_f1": "shuffled_p", "embedder_f1": "embedder_margin"}
_NEVER_IN_POINTS = {"backwards", "answer_mass", "readable", "random_p", "shuffled_p", "kl", "norm_share"}
# Nobody quotes these without a word of what they are. Beside the shared vocabulary, any of these will do.
_ALWAYS_NAMED = {
    "backwards": Phrases(
        "against | opposite | other way | revers~ | wrong | instead | contrary | counter~ | not | resist~"
    ),
    "answer_mass": Phrases(
        "mass | probabilit~ | answer~ | gates? | digits? | format~ | coheren~ | valid | respon~"
    ),
    "auc": Phrases("rank~ | separat~ | apart | distinguish~ | discrimin~ | roc | overlap~ | from | to"),
    "norm_share": Phrases("norms? | residual | size | large | magnitude"),
}
_RANKS = Phrases("rank~ | (?:higher|above|more) .. than | outscor~ | randomly (?:chosen|drawn|picked)")


def is_other_metric(facets: Mapping[str, Label], context: RunContext, index: Index) -> bool:
    return _other_form(facets, context) or _other_metric(str(facets["metric"]), context, index)


def _other_form(facets: Mapping[str, Label], context: RunContext) -> bool:
    """Whether nobody would print this metric so: a count with decimals, logits in percent, an AUC unnamed."""
    metric, number = facets["metric"], context.site.number
    if number.unit == "times" or (metric in COUNTED and not number.whole):
        return True
    if (number.is_share) and facets.get("unit") == "reading":
        return True
    if number.unit == "points" and metric in _NEVER_IN_POINTS:
        return True
    if metric == "auc" and number.unit == "percent":
        return "auc" not in context.values("metric", Distance.HEADING) and not _RANKS.occurs(
            context.site.sentence
        )
    is_of_both = "gap between" in context.site.before
    if "label" in facets and (is_of_both or not context.values("label", Distance.SENTENCE)):
        return {name for mention in context.firm_in("metric") for name in mention.values} == {"gap"}
    is_coarse = not number.has_digits(3)
    return is_coarse and metric in _ALWAYS_NAMED and not _is_spoken_of(str(metric), context)


def _is_spoken_of(metric: str, context: RunContext) -> bool:
    return metric in context.values("metric", Distance.SECTION) or _ALWAYS_NAMED[metric].occurs(
        context.site.sentence
    )


def _other_metric(metric: str, context: RunContext, index: Index) -> bool:
    site, firm, own = context.site, context.firm_in("metric"), context.mentions("metric", Distance.OWN)
    if metric == "gap" and not site.number.unit and site.before.endswith(("gap of ", "gap is ", "gap was ")):
        return False
    accuracy = [mention for mention in firm if mention.values == {"probe_accuracy"}]
    # A reading may be a rate, and so be "right 70% of the time"; it is never "an accuracy".
    is_built_in = metric in _NO_ACCURACY | _DIFFERENCES | {"recovered", "recovered_reverse", "backwards"}
    if (accuracy and metric in _NO_ACCURACY) or (is_built_in and any(m.by != "role" for m in accuracy)):
        named = any(metric in m.values and (m.by != "role" or metric in KEPT_OR_REMOVED) for m in own)
        return not named and not _RANKS.occurs(site.sentence)
    places = context.firm_in("pair") + context.mentions("amplitude", Distance.SENTENCE)
    labels = [features(mention.dimension, mention.values) for mention in places if mention.by == "name"]
    sharp = [
        mention
        for mention in context.sharp
        if index.has([features("metric", mention.values), *labels[:1]])
        or (mention.values & _SCORES and (mention in context.adjoining or len(context.sharp) == 1))
    ]
    if adjoining := [mention for mention in context.adjoining if mention in sharp]:
        own = [mention for mention in own if any(mention.values & other.values for other in adjoining)]
    if any(metric in _refined(mention, sharp) for mention in own):
        return False
    if _is_comparison_with_named(metric, own, site):
        return False
    if adjoining:
        return True
    if sharp:
        elsewhere = [
            m for m in context.mentions("metric", Distance.SENTENCE) if m not in own and not is_vague(m)
        ]
        return not any(metric in mention.values for mention in elsewhere)
    return _beyond_vague_words(metric, context, index)


def _is_comparison_with_named(metric: str, own: list[Mention], site: Site) -> bool:
    """Naming a control also names the comparison with it."""
    compared = {_COMPARISONS.get(str(name)) for m in own if len(m.values) < 3 for name in m.values}
    return metric in compared and (metric != "embedder_margin" or is_difference(site))


def _beyond_vague_words(metric: str, context: RunContext, index: Index) -> bool:
    site, firm = context.site, context.firm_in("metric")
    if metric in KEPT_OR_REMOVED and any(mention.values & KEPT_OR_REMOVED for mention in firm):
        return True
    vague = {str(name) for mention in firm if mention.by != "role" for name in mention.values}
    if not vague or not vague <= _ALSO.keys() or metric in context.values("metric", Distance.SENTENCE):
        return False
    if metric == "shift" and site.before.endswith((" is ", " was ")):
        return index.has([features("metric", vague)])
    may_be_share = site.number.is_share or not site.passage.row
    also = set().union(*(_ALSO[name] for name in vague), KEPT_OR_REMOVED if may_be_share else ())
    return metric not in also and index.has([features("metric", vague)])


def _refined(mention: Mention, sharp: list[Mention]) -> frozenset[Label]:
    """The embedder's F1 is not just any F1, nor the probe's F1 any of its scores."""
    narrower = [mention.values & other.values for other in sharp if not mention.values <= other.values]
    return frozenset().union(*narrower) or mention.values
