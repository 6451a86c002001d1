"""For a number that no fact of a run confirms: whether its context says which fact was meant."""

import re
from collections.abc import Sequence

from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.to_runs.candidates import CHANGES, SHARES, Candidates
from harness.auditor.linking.to_runs.context import features
from harness.auditor.linking.to_runs.forms import is_other_form, is_unasked
from harness.auditor.linking.to_runs.words import PROBE_SCORES, is_vague
from harness.auditor.links import Link

FARTHEST = 0.55  # that a number may be from a fact, as a share, when only the sentences before it name one
_PAST_A_LINE = re.compile(r"\b(?:line|bar|threshold|target)\b.{0,12} by $")


def is_named(found: Candidates) -> bool:
    """Whether it is meant to be one of the run's numbers at all."""
    context, site, number = found.context, found.site, found.number
    own = any(mention.by != "role" and found.is_logged(mention) for mention in context.firm_in("metric"))
    if number.whole:
        return own and (bool(site.passage.row) or site.is_given_as_value)
    if found.is_foreign:
        return False
    if number.fraction or number.is_bound:
        return own or (context.claims_accuracy and bool(found.same))
    metrics = context.mentions("metric", Distance.SENTENCE)
    is_crowded = not number.head and any(not (o.is_count or o.number.head) for o in site.neighbours)
    is_placed = context.firm_in("amplitude") or context.firm_in("pair") or site.passage.row
    if context.last and _varies(context.last, found):
        return True
    if is_crowded and not (metrics or is_placed) and found.is_new:
        return False
    near = context.near[Distance.OWN] + context.near[Distance.SENTENCE]
    return (
        any(found.is_logged(m) for m in metrics if m.by != "role" or m.values == PROBE_SCORES)
        or any(m.by == "name" or not is_vague(m) for m in near if m.dimension not in ("metric", "stage"))
        or bool(found.same)
        or _goes_on(found)
        or (number.unit == "points" and bool(found.operands.compared))
    )


def slip(found: Candidates) -> Link | None:
    """Wrong, with what was meant and what has its value instead; unless the best named fact explains it."""
    context, site = found.context, found.site
    if right := [fact for best in found.meant[:1] for fact in _explained_by(best, found)]:
        return site.link("confirmed", right)
    meant = None if _PAST_A_LINE.search(site.earlier) else _meant(found)
    if meant is None or (found.number.in_words and not _is_plain(meant, found)):
        return None
    instead = [fact for fact in found.same if not meant or _is_mistaken_for(fact, meant[0], found)]
    if context.claims_accuracy:
        instead.sort(key=lambda fact: not fact.metric.startswith("auc") and "f1" not in fact.metric)
    return site.link("wrong", meant, instead) if meant or instead else None


def _varies(last: Fact, found: Candidates) -> bool:
    """Whether it is the number before again, for a label, layer or stage that it names."""
    firm = found.context.firm
    is_named = any(m.dimension in ("label", "layer", "stage") and m.by == "name" for m in firm)
    return is_named and any(fact.labels.get("step") == last.labels.get("step") for fact in found.meant[:1])


def _goes_on(found: Candidates) -> bool:
    """Whether it only goes on from the sentences before, as in "afterwards it was 0.25"."""
    is_near = any(found.printed.distance(fact.value) < FARTHEST for fact in found.meant[:1])
    has_topic = found.context.mentions("metric", Distance.PARAGRAPH) or found.context.firm or found.recent
    return is_near and bool(has_topic) and not found.is_new


def _explained_by(best: Fact, found: Candidates) -> list[Fact]:
    context, facets = found.context, found.facts.facets(best)
    if best.metric == "backwards" and not context.sharp and found.printed.equals(1 - best.value):
        return [derived.complement(best)]  # "it rose for 96% of the rows"
    fits = all(facets["metric"] in mention.values for mention in context.sharp)
    fits = fits and not context.claims_accuracy and not is_other_form(facets, context)
    fits = fits and not (found.is_new and is_unasked(facets, context))
    return [best] if fits and best in found.same and found.number.has_digits(2) else []


def _meant(found: Candidates) -> list[Fact] | None:
    """Empty where the metric that is named was never logged, and None where there is no telling."""
    context, meant = found.context, found.meant
    is_share = bool(meant) and found.metric(meant[0]) in SHARES and found.number.unit == "percent"
    if context.claims_accuracy and found.same:
        return [fact for fact in meant if "accuracy" in fact.metric]
    if found.operands.compared and not (found.is_direct or is_share):
        return found.printed.nearest_first(found.operands.compared)[:1]
    if meant and not found.is_direct and _is_worked_from(meant[0], found):
        return _changes_meant(found) or None
    named = {name for mention in context.firm_in("metric") for name in mention.values}
    return [] if found.same and named and named.isdisjoint(map(found.metric, meant)) else meant


def _changes_meant(found: Candidates) -> list[Fact]:
    """The logged differences that a lead over the embedder, or a label's gain, would be."""
    context, number = found.context, found.number
    if number.unit == "times" or number.fraction or number.relation == "below":
        return []
    metrics = ["embedder_margin"] * ("embedder_f1" in context.values("metric", Distance.OWN))
    moved = any(context.values(name, Distance.OWN) for name in ("label", "amplitude"))
    metrics += ["gap"] * (bool(context.firm_in("stage")) and found.site.after.startswith(" apart"))
    metrics += ["shift", "gap"] * bool(moved and not context.sharp)
    return found.nearest(context.wishes, needs=[features("metric", metrics)])


def _is_worked_from(fact: Fact, found: Candidates) -> bool:
    """Whether the number reads as a difference or a ratio, which this fact is not."""
    site, number, metric = found.site, found.number, found.metric(fact)
    if site.before.endswith("within "):
        return True
    is_ratio = derived.is_ratio(site) and metric not in SHARES and (number.fraction or not found.same)
    if is_ratio or number.unit == "times":
        return number.scale == 1 or fact.value > 1 or metric == "kl"
    return metric not in CHANGES and derived.is_difference(site) and not (number.signed or found.same)


def _is_plain(meant: Sequence[Fact], found: Candidates) -> bool:
    """Numbers in words are often figures of speech, so it must be a share on which every word agrees."""
    metrics = set(map(found.metric, meant[:1])) & SHARES
    named = (mention.values for mention in found.context.firm_in("metric") if mention.values != {"gap"})
    is_agreed = found.context.claims_accuracy or (bool(metrics) and all(metrics & values for values in named))
    return found.site.is_share and is_agreed


def _is_mistaken_for(fact: Fact, meant: Fact, found: Candidates) -> bool:
    """Whether the fact's having this value is more than luck: it is next to what was meant."""
    number = found.number
    if number.whole or number.fraction or fact.kind != "logged":
        return False
    same_set = fact.labels.get("set") == meant.labels.get("set")
    return found.metric(fact) == found.metric(meant) or (number.has_digits(2) and same_set)
