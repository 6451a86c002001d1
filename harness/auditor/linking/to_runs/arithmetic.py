"""Values that a writer may have worked out without saying from what.

This search is wider than that of `operands`: too wide to confirm a number, but enough to doubt an alarm.
"""

from collections.abc import Iterator
from itertools import combinations, permutations

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.to_runs.candidates import Candidates
from harness.auditor.linking.to_runs.context import features
from harness.auditor.linking.to_runs.lines import AT_A_LINE
from harness.auditor.linking.to_runs.operands import TWO_THINGS, differing
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED

MOST_IN_VIEW = 60
_RECOVERED = {"recovered", "recovered_reverse"}
_SPANS = Phrases("than | differen~ | asymmetr~ | spans? | covers? | travels?")
_COMPARES = Phrases(f"""
    {_SPANS} | separat~ | lead~ | further | step | reduction | loss | narrow~ | (?:tak~|took) off | shed~
    costs? | worth | between layers
""")
_OF_A_WHOLE = Phrases("of (?:them|these|those) | rows | prompts | pairs | count | compris~ | data")


def may_be_worked_out(found: Candidates) -> bool:
    kinds = [_margins, _shares_of_its_neighbours]
    # The very value of the same metric elsewhere is better explained as that than as one of these many.
    if not any(fact.metric == meant.metric for fact in found.same for meant in found.meant[:1]):
        kinds += [_differences, _complements, _shares_of_rows, _points_of_gap]
    return any(found.printed.has_size_of(value) for kind in kinds for value in kind(found))


def _in_view(found: Candidates) -> list[Fact]:
    """What its context names, and the same metrics at any other set, layer or dose."""
    named = [*found.meant, *found.recent, *found.operands.beside, *found.operands.named]
    needs = [features("metric", map(found.metric, [*named, *found.facts.judged]))]
    alike = found.index.narrowed([features("pair", [None])], needs=needs, most=MOST_IN_VIEW)
    return list(dict.fromkeys([*named, *found.index.at(alike)]))


def _differences(found: Candidates) -> Iterator[float]:
    site = found.site
    if _states_a_value(found):
        return
    # The second of "by 0.12 and 0.20" has no words of its own.
    so_far = [site, *(other for other in site.neighbours if other.number.start < site.number.start)]
    if not (any(map(derived.is_worded_as_difference, so_far)) or _COMPARES.occurs(site.sentence)):
        return
    # A shift is a change already, so "lowered it by 0.4" is no difference of two.
    ways = [mention.by for mention in found.context.mentions("amplitude", Distance.SENTENCE)]
    is_one_dose = 0 < len(ways) == len(set(ways))  # its size and its sign may each have a word
    if is_one_dose and not _SPANS.occurs(site.sentence) and any(f.metric == "shift" for f in found.meant[:1]):
        return
    of_two_shifts = _SPANS.occurs(site.sentence) or (
        TWO_THINGS.occurs(site.sentence) and not found.context.firm_in("amplitude")
    )
    is_ratio = site.is_share and derived.is_ratio(site)
    facets = {f: found.facts.facets(f) for f in _in_view(found) if of_two_shifts or f.metric != "shift"}
    for first, second in combinations(facets, 2):
        if len(differing(facets[first], facets[second]) or ()) == 1:
            yield first.value - second.value
            if is_ratio and first.value and second.value:
                yield from (first.value / second.value, second.value / first.value)


def _states_a_value(found: Candidates) -> bool:
    """As in "a gap of 2.0" and "random directions moved it by 2%", which are differences that a run logs."""
    site, named = found.site, {name for mention in found.context.firm_in("metric") for name in mention.values}
    if derived.is_compared(site):
        return False
    is_given = bool(named) and site.before.endswith((" of ", " is ", " was ", " to "))
    return is_given or site.number.part == "to" or not named.isdisjoint({"random_shift", "random_worst"})


def _complements(found: Candidates) -> Iterator[float]:
    """What was kept and what was removed are each a fact already."""
    is_left = "kept_gap" in found.context.values("metric", Distance.SENTENCE) and any(
        fact.metric in _RECOVERED for fact in found.meant[:1]
    )
    if (is_left or derived.OPPOSITE.occurs(found.site.sentence)) and not found.context.claims_accuracy:
        shares = (fact for fact in _in_view(found) if found.facts.facets(fact)["form"] == "share")
        yield from (1 - fact.value for fact in shares if fact.metric not in KEPT_OR_REMOVED)


def _margins(found: Candidates) -> Iterator[float]:
    """How far a judged value, or an end of its interval, is from its pass line."""
    site = found.site
    if AT_A_LINE.occurs(site.sentence) and derived.is_difference(site) and not site.number.is_bound:
        judged = {fact.labels["criterion"]: fact for fact in found.facts.judged}
        for line in found.facts.lines:
            if fact := judged.get(line.labels["criterion"]):
                yield from (value - line.value for value in (fact.value, *(fact.interval or ())))


def _points_of_gap(found: Candidates) -> Iterator[float]:
    """As in "it kept 70%, shedding 0.54 points"."""
    is_in_units = found.number.unit == "points" or found.site.after.startswith(" logits")
    if is_in_units and any(other.is_share for other in found.site.neighbours):
        for share in (fact for fact in found.meant if fact.metric in KEPT_OR_REMOVED | _RECOVERED):
            labels = [features(name, [share.labels.get(name)]) for name in ("set", "pair")]
            for gap in found.nearest([], [features("metric", ["gap"]), *labels]):
                yield from (share.value * gap.value, (1 - share.value) * gap.value)


def _shares_of_rows(found: Candidates) -> Iterator[float]:
    if found.number.unit == "percent" and _OF_A_WHOLE.occurs(found.site.sentence):
        rows = [size.value for size in found.facts.sizes if size.metric == "rows" and len(size.labels) == 1]
        yield from (part / whole for part, whole in permutations([*rows[:8], sum(rows)], 2) if part < whole)


def _shares_of_its_neighbours(found: Candidates) -> Iterator[float]:
    """As in "33 of 99, or a third", and "84% of the 0.44 is one side's"."""
    site = found.site
    for other in (neighbour.number for neighbour in site.neighbours if site.number.is_share):
        if other.out_of:
            yield other.value / other.out_of
        elif other.value and site.plain[site.number.end : other.start] == " of the ":
            shifts = found.nearest([], [features("metric", ["shift"])])
            yield from (shift.value / other.value for shift in shifts)
