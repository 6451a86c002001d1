"""Reasons to leave a number unlinked although its context names a fact with another value.

Writers add, subtract and divide what a run logged in more ways than can be tried, and a false alarm costs
more than a miss.
"""

from harness.auditor.claims.phrases import Phrases
from harness.auditor.linking import derived
from harness.auditor.linking.to_runs.arithmetic import may_be_worked_out
from harness.auditor.linking.to_runs.candidates import Candidates
from harness.auditor.linking.to_runs.operands import AT_AN_END
from harness.auditor.linking.to_runs.other_metric import BASELINES
from harness.auditor.linking.to_runs.slips import FARTHEST
from harness.auditor.links import Link

CROWD = 4  # results in one sentence, from which on its labels are easily given to the wrong ones
_ARITHMETIC = Phrases(r"""
    averag(?:ed|ing) (?:over|across) (?:the )?(?:both|all|two|three|four) | by (?:\w+ )?between
    absolute | sums? | summed | total~ | adds? up | combined | divided by | multiplied by | net of
    midpoint | extrapolat~ | interpolat~ | in (?:\w+ )?(?:logits|points|terms|units)
""")
_ARITHMETIC_NEXT = Phrases("too (?:much|little|high|low|many|few) | to spare | wide | apart | clear of")


def is_doubtful(link: Link, found: Candidates, previous: Link | None) -> bool:
    """For a link that is wrong. `previous` is that of the number before it in its sentence."""
    if found.site.passage.row or found.is_direct:  # a header, or the word before it, says what it is
        return False
    return (
        _speaks_of_arithmetic(found)
        or _follows_arithmetic(previous, found)
        or (_is_in_a_crowd(found) and (bool(link.instead) or _is_worked_out(link)))
        or (_is_a_guess(link, found) and not _goes_on_from(previous, link, found))
        or may_be_worked_out(found)
    )


def _speaks_of_arithmetic(found: Candidates) -> bool:
    site = found.site
    is_an_end = not site.number.part and AT_AN_END.search(site.earlier) is not None
    is_a_gap = bool(found.context.firm_in("stage")) and site.after.startswith(" apart")  # "afterwards"
    is_worked = _ARITHMETIC_NEXT.opens(site.after) and not is_a_gap
    return is_an_end or is_worked or _ARITHMETIC.occurs(site.earlier)


def _follows_arithmetic(previous: Link | None, found: Candidates) -> bool:
    """Unless it names a metric anew, a sentence goes on in the kind of number that it began with."""
    if previous is None or found.context.sharp or found.number.part == "to":
        return False
    return previous.status == "unlinked" or _is_worked_out(previous)


def _is_worked_out(link: Link) -> bool:
    return any(fact.kind == "summary" and not fact.labels for fact in link.facts)


def _is_in_a_crowd(found: Candidates) -> bool:
    """As in "38% and 14% at layer 18, and 87% and 58% at layer 30"."""
    others = [other for other in found.site.neighbours if not (other.is_count or other.number.head)]
    return len(others) + 1 >= CROWD and len(found.site.in_list) > 1


def _is_a_guess(link: Link, found: Candidates) -> bool:
    """Whether neither its words nor its size tie it to the fact that it is held to."""
    context, site = found.context, found.site
    if link.instead or link.wrong_sign or found.number.part == "to":
        return False
    is_named = context.firm_in("amplitude") or any(
        mention.dimension in ("metric", "stage", "layer") and mention.by != "role" for mention in context.firm
    )
    # "Beats the baseline by 10.8" and "40% of the gap" name only what the number is set against.
    is_lead = derived.is_difference(site) and any(mention.values <= BASELINES for mention in context.sharp)
    is_open = not is_named or is_lead or derived.is_ratio(site)
    return is_open and found.printed.distance(link.facts[0].value) > FARTHEST


def _goes_on_from(previous: Link | None, link: Link, found: Candidates) -> bool:
    """As in "0.85 at layer 12 and 0.26 at layer 17", where the first shows which metric the second is."""
    is_placed = any(mention.by == "name" for mention in found.context.firm)
    facts = previous.facts if previous and previous.status == "confirmed" else ()
    return is_placed and any(found.metric(fact) == found.metric(link.facts[0]) for fact in facts)
