"""Whether a number's context names another set, pair, layer or stage than a fact has."""

from collections.abc import Mapping, Sequence

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance
from harness.auditor.linking.index import Index
from harness.auditor.linking.to_runs.context import RunContext, features
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED, is_vague
from harness.results import Label

_BY_LAYER = {"recovered", "recovered_reverse", "patched", "layer_f1"}
_PROBE_F1 = {"probe_f1", "layer_f1", "test_f1"}  # one score to a writer, logged under a name for each set
_WHOLE_SET = Phrases("overall | on average | across | in all | as a whole | pooled | in total")
_SOME_PART = Phrases(r"""
    best | worst | \w{3,}est(?<!test) | most | least | rang~ | up to | as (?:much|little|low|high) as | one
    each | per | between \d~ | pair | another | the others? | single | individual~ | max~ | min~ | story
    item | case
""")
_NAMES_AN_EDIT = Phrases("direction | vector | steering | edit | removal | ablation")
_OF_A_CURVE = Phrases(
    "peak~ | layers? | depth | curve | tops | there | climb~ | r[io]s~ | f[ae]ll~ | by the end"
)
_ONE_PAIR = Phrases("pair | story | item | case | prompt | one | example | scenario | vignette")


def has_other_labels(facets: Mapping[str, Label], context: RunContext, index: Index) -> bool:
    dimensions = {mention.dimension for mention in context.firm} - {"metric"}
    is_other = any(_other_label(dimension, facets, context, index) for dimension in dimensions)
    return is_other or _part_for_whole(facets, context)


def _other_label(dimension: str, facets: Mapping[str, Label], context: RunContext, index: Index) -> bool:
    """A label is ruled out only where the run also logged the metric for the label that is named."""
    firm = [mention for mention in context.firm_in(dimension) if _is_sure(mention, context)]
    named = {value for mention in firm for value in mention.values}
    # "Held-out sarcasm reviews" are not just any sarcasm reviews.
    near = list(dict.fromkeys(context.mentions(dimension, Distance.OWN) + context.firm_in(dimension)))
    near = [m for m in near if m in firm or len(m.values) == 1 or not is_vague(m)]
    allowed = {value for m in near if not any(sure.values < m.values for sure in firm) for value in m.values}
    if (
        dimension == "amplitude"
        and len({m.values for m in near}) == 2
        and {m.by for m in near} == {"name", "role"}
    ):
        both = set(frozenset.intersection(*(m.values for m in near)))  # "the strongest negative push"
        named, allowed = (both, both) if both and named else (named, allowed)
    if not named or facets.get(dimension) in allowed:
        return False
    if dimension == "amplitude" and dimension not in facets:
        named_metrics = context.values("metric", Distance.SENTENCE)
        is_other = "shift" in named_metrics and facets["metric"] not in named_metrics | {"slope", "random_p"}
        needs = [features("metric", [facets["metric"]]), features(dimension, named)]
        return is_other or (any(m.by == "name" for m in firm) and index.has(needs))
    if dimension not in facets and (dimension != "pair" or _names_whole_set(facets, context)):
        return False
    if dimension in ("set", "step") and facets.get("pair") in context.values("pair", Distance.OWN):
        return False
    alike = (mention.values for mention in context.firm_in("metric") if facets["metric"] in mention.values)
    metrics = {facets["metric"]}.union(*alike)
    if dimension == "set" and facets["metric"] in _PROBE_F1:
        metrics |= _PROBE_F1
    same = {"set": (), "step": (), "pair": (), "label": ("step",)}.get(dimension, ("step", "set"))
    needs = [features(name, [facets[name]]) for name in same if name in facets]
    return index.has([features("metric", metrics), features(dimension, named), *needs])


def is_off_topic(
    facets: Mapping[str, Label], in_view: Sequence[Mapping[str, Label]], context: RunContext, index: Index
) -> bool:
    """Whether the sentences before it have turned to another set, step, layer, pooling or dose."""
    for dimension in {"set", "step", "layer", "pooling", "amplitude"} & facets.keys():
        topic = context.kept(dimension) if dimension not in ("step", "layer") else set()
        allowed: set[Label | None] = {*topic}
        if not topic and dimension in ("set", "step", "layer"):
            topic = context.carried(dimension)
            allowed = {*topic, *(labels.get(dimension) for labels in in_view)}
            allowed.update(*(m.values for m in context.near[Distance.HEADING] if m.dimension == dimension))
        same = [features(name, [value]) for name, value in facets.items() if name != dimension]
        if topic and facets[dimension] not in allowed and index.has([features(dimension, topic), *same]):
            return True
    return False


def _is_sure(mention: Mention, context: RunContext) -> bool:
    """A word of an `about` phrase may be there by chance, unless it stands where a name would."""
    site = context.site
    if mention.dimension == "step" and len(mention.values) == 1:
        after = site.plain[mention.end : mention.end + 12]
        is_subject = _NAMES_AN_EDIT.opens(after) or after.startswith("'s ")
        if is_subject or (site.passage.row and mention.by == "about"):
            return True
    if not is_vague(mention) or (site.passage.row and (mention.dimension != "step" or mention.by == "name")):
        return True
    if mention.dimension == "pair":
        return _ONE_PAIR.occurs(site.plain[mention.end : mention.end + 25])
    is_place = site.plain.endswith((" on the ", " on ", " for the ", " in the "), 0, mention.start)
    is_place = (is_place and len(mention.values) == 1) or _stands_for_its_set(mention, context)
    return mention.dimension == "set" and mention.by == "about" and is_place


def _stands_for_its_set(mention: Mention, context: RunContext) -> bool:
    """Whether the word is a label of that set, or much like its name, and the sentence names no set."""
    word = context.site.plain[mention.start : mention.end]
    is_label = any(m.start == mention.start and m.by == "name" for m in context.firm_in("label"))
    if is_label and context.mentions("amplitude", Distance.SENTENCE):
        return False  # it is the way of a push, as in "towards Celsius"
    is_like = any(str(name)[:4] == word[:4] for name in mention.values)
    others = context.mentions("set", Distance.SENTENCE)
    return (is_label or is_like) and all(
        m.values & mention.values and m.by != "name" for m in others if m.by != "count"
    )


def _names_whole_set(facets: Mapping[str, Label], context: RunContext) -> bool:
    """As in "on the fresh set", or "overall"."""
    sets = [mention for mention in context.firm_in("set") if facets.get("set") in mention.values]
    after_name = (
        context.site.plain[mention.end : mention.end + 5] for mention in sets if mention.by == "name"
    )
    return _WHOLE_SET.occurs(context.site.words) or any(words.startswith(" set") for words in after_name)


def _part_for_whole(facets: Mapping[str, Label], context: RunContext) -> bool:
    """One pair's or one layer's value, given as that of its whole set."""
    site = context.site
    if site.number.part in ("least", "most", "low", "high") or _SOME_PART.occurs(site.sentence):
        return False
    parts = {"amplitude", "pair"} & facets.keys() | ({"layer"} if facets["metric"] in _BY_LAYER else set())
    likely = context.values("metric", Distance.PARAGRAPH) | {"shift", "gap"} | KEPT_OR_REMOVED
    is_unnamed = any(not context.values(name, Distance.SECTION) for name in parts)
    if is_unnamed and facets["metric"] not in likely and not site.passage.row and len(site.in_list) < 3:
        return True
    if facets["metric"] == "layer_f1":
        is_of_curve = context.values("layer", Distance.HEADING) or _OF_A_CURVE.occurs(site.sentence)
        return not is_of_curve and not site.passage.row and bool(context.firm_in("metric"))
    named = context.values("pair", Distance.SENTENCE)
    if "pair" not in facets or facets["pair"] in named:
        return False
    is_other_pair = (
        any(m.by == "name" for m in context.mentions("pair", Distance.SENTENCE)) and not site.neighbours[1:]
    )
    is_of_set = not named and any(m.by != "about" for m in context.firm_in("set"))
    return is_other_pair or is_of_set or _names_whole_set(facets, context)
