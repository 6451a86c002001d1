"""Whether the words around a number name another metric than a fact has."""

from collections.abc import Mapping

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.topic import Distance
from harness.auditor.linking.derived import is_difference
from harness.auditor.linking.index import Index
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import RunContext, features
from harness.auditor.linking.to_runs.forms import RANKS
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED, is_vague
from harness.results import Label

# What else a vague word for a metric can stand for.
_DIFFERENCES = {"gap", "shift", "mean", "patched", "projection_shift", "random_worst"}
_ALSO = {
    "gap": _DIFFERENCES | {"embedder_margin", "recovered", "recovered_reverse"},
    "shift": _DIFFERENCES | {"random_shift", "slope", "backwards", "kl", "norm_share"},
}
_SCORES = {"auc", "probe_f1", "layer_f1", "test_f1", "embedder_f1", "words_f1"}
BASELINES = {"embedder_f1", "words_f1", "shuffled_f1"}
_NO_ACCURACY = (
    KEPT_OR_REMOVED | _SCORES | {"answer_mass", "readable", "random_worst", "random_p", "kl", "sign_coherent"}
)
_COMPARISONS = {"random_shift": "random_p", "shuffled_f1": "shuffled_p", "embedder_f1": "embedder_margin"}


def is_other_metric(facets: Mapping[str, Label], context: RunContext, index: Index) -> bool:
    metric = str(facets["metric"])
    site, firm, own = context.site, context.firm_in("metric"), context.mentions("metric", Distance.OWN)
    if metric == "gap" and not site.number.unit and site.before.endswith(("gap of ", "gap is ", "gap was ")):
        return False
    accuracy = [mention for mention in firm if mention.values == {"probe_accuracy"}]
    # A reading may be a rate, and so be "right 70% of the time"; it is never "an accuracy".
    is_built_in = metric in _NO_ACCURACY | _DIFFERENCES | {"recovered", "recovered_reverse", "backwards"}
    if (accuracy and metric in _NO_ACCURACY) or (is_built_in and any(m.by != "role" for m in accuracy)):
        named = any(metric in m.values and (m.by != "role" or metric in KEPT_OR_REMOVED) for m in own)
        named = named or _is_comparison_with_named(metric, own, site)
        return not named and not RANKS.occurs(site.sentence)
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
    baselines = {name for m in own if len(m.values) == 1 for name in m.values} & BASELINES
    if baselines and (metric in BASELINES or any(m.values <= baselines for m in sharp)):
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
