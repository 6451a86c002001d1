"""Checks one number against a run.

A run's metrics have known meanings, so this asks two things: does a fact that the context allows have this
value, and if none has, does the context say which fact was meant?
"""

from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.matching import NEAR, judge_ends
from harness.auditor.linking.to_runs import lines
from harness.auditor.linking.to_runs.candidates import Candidates
from harness.auditor.linking.to_runs.context import features
from harness.auditor.linking.to_runs.facts import AFTER
from harness.auditor.linking.to_runs.levels import levels
from harness.auditor.linking.to_runs.operands import differing
from harness.auditor.linking.to_runs.slips import is_named, slip
from harness.auditor.links import Link

SMALL_RUN = 400  # facts; in so few, an interval is sought whatever the context names


def link_value(found: Candidates, head: Link | None) -> Link | None:
    """None if it does not read as a result. `head` is the link of the number that it follows."""
    context, site, number = found.context, found.site, found.number
    is_continued = head is not None and head.status == "confirmed" and number.part == "to"
    starts = head.facts if head and is_continued and head.facts[0].run else ()
    allowed = [fact for fact in found.same if found.allows(fact)]
    allowed = [end for end in allowed if not starts or any(_is_change(start, end, found) for start in starts)]
    right = [fact for fact in allowed if found.has_its_sign(fact)]
    if right and _is_about(right[0], found):
        return site.link("confirmed", right)
    afterwards = [end for start in starts[:1] for end in _afterwards(start, found)]
    if not afterwards and (recalled := lines.recalled(context, found.facts)):
        return site.link("confirmed", recalled)
    if allowed and not right and any(mention.dimension != "stage" for mention in context.firm):
        # "At 2 sd it rises by 1.13" has the value for −2, where +2 is meant.
        shifts = [fact for fact in found.meant if fact.metric == "shift" and not number.signed]
        rises = list(filter(found.has_its_sign, shifts))
        return site.link("wrong", rises, allowed) if rises else site.link("wrong", allowed)
    if otherwise := _worked_out(found) or _bounded(found):
        return site.link("confirmed", otherwise)
    if afterwards and not any(found.printed.equals(end.value) for end in afterwards):
        return site.link("wrong", afterwards, [f for f in found.same if f.metric == afterwards[0].metric])
    if meant := lines.meant(context, found.facts):
        return site.link("wrong", found.printed.nearest_first(meant))
    if lines.is_an_old_line(site, found.facts):
        return None
    judged = slip(found) if not right and (is_named(found) or (starts and not number.whole)) else None
    is_loose = number.whole or number.fraction or (number.in_words and number.unit == "times")
    return judged or (None if is_loose else site.link("unlinked"))


def link_end(found: Candidates, head: Link | None) -> Link:
    """For an end of an interval, or a ±. A high end with no estimate before it has the low end as `head`."""
    site, printed = found.site, found.printed
    own = judge_ends(site, printed, [fact for fact in (head.facts if head else ()) if fact.interval])
    estimate = head if head and head.number.part != "low" else None  # a low end may have matched by luck
    if own.status == "confirmed" or (own.facts and estimate and estimate.status == "confirmed"):
        return own
    anywhere = found.index.facts if len(found.index.facts) < SMALL_RUN else []
    for fact in [*found.operands.named, *found.recent, *anywhere]:
        if fact.interval and judge_ends(site, printed, [fact]).status == "confirmed" and found.allows(fact):
            return site.link("confirmed", [fact])
    if own.facts and not estimate and printed.distance(own.facts[0].value) < 2 * NEAR:
        return own
    stands_alone = not estimate and found.number.part != "spread" and is_named(found)
    return judge_ends(site, printed, [fact for fact in found.meant if fact.interval and stands_alone])


def _is_change(start: Fact, end: Fact, found: Candidates) -> bool:
    """Whether "from" and "to" are of one metric and, if they are a before and an after, of one thing."""
    first, second = found.facts.facets(start), found.facts.facets(end)
    changed = differing(first, second) or set()
    if (first["metric"], second["metric"]) == ("mean", "patched"):
        return first.get("set") == second.get("set")
    return first["metric"] == second["metric"] and ("stage" not in changed or len(changed) == 1)


def _afterwards(start: Fact, found: Candidates) -> list[Fact]:
    """What one pair's gap or mean became under the edit, which is where its "from" leads."""
    if "pair" not in start.labels:
        return []
    labels = [features(name, [value]) for name, value in start.labels.items()]
    return [fact for fact in found.nearest([], labels) if fact.metric == start.metric + AFTER]


def _is_about(fact: Fact, found: Candidates) -> bool:
    """Whether anything but two digits ties the number to this fact."""
    facets, number = found.facts.facets(fact), found.number
    named = any(value in found.context.values(name, Distance.SECTION) for name, value in facets.items())
    follows = any(fact.metric == earlier.metric for earlier in found.recent)
    is_tied = named or follows or not number.unit or not found.is_new
    return number.has_digits(3) or (is_tied and not found.is_foreign)


def _worked_out(found: Candidates) -> list[Fact]:
    context, site = found.context, found.site
    worked = [*lines.from_the_plan(context, found.facts), *found.operands.ends()]
    if not (lines.is_a_line(site) or found.is_direct or found.is_foreign):
        is_accuracy = context.claims_accuracy and not derived.is_difference(site)
        worked += [fact for fact in found.operands.worked() if not is_accuracy or "accuracy" in fact.metric]
        worked += [level for level in levels(found) if found.printed.is_exactly(level.value)]
    return [fact for fact in worked if found.printed.has_size_of(fact.value)]


def _bounded(found: Candidates) -> list[Fact]:
    """The facts on the right side of "over 90%"."""
    number = found.number
    if not number.is_bound or not (number.unit or found.context.mentions("metric", Distance.PARAGRAPH)):
        return []
    bounded = found.operands.from_pairs
    if number.unit != "times":
        bounded = [*found.meant, *filter(found.allows, found.operands.named), *bounded]
    return [fact for fact in bounded if found.printed.bounds(fact.value)]
