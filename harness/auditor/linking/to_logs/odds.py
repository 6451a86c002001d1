"""Weighs three accounts of a number: it is a logged fact, it is a slip for one, or it was never logged.

Each is as likely as the facts behind it are well named, times the chance that it prints these very digits.
So three digits that match are believed on little naming, and "0.5" only on much.
"""

from dataclasses import dataclass, field

from harness.auditor.evidence import Fact
from harness.auditor.linking.matching import NEAR
from harness.auditor.linking.to_logs.context import LogContext
from harness.auditor.linking.to_logs.index import is_count_of
from harness.auditor.linking.to_logs.terms import key_terms

SLIPS = 0.25  # the share of numbers that are taken to be wrong
# How a slip falls: near the right value, on the value of a neighbouring fact, or anywhere.
CLOSE, SWAPPED, ANYWHERE = 0.55, 0.3, 0.15
NEIGHBOURS = 2
DOUBTFUL = 0.12  # what is left of a match that the words speak against
SPREAD = 4.5  # unlogged numbers spread over a range this many times their size


@dataclass
class Odds:
    right: float = 0
    slip: float = 0
    unlogged: float = 0
    matches: list[Fact] = field(default_factory=list)  # the likeliest first
    meant: list[Fact] = field(default_factory=list)  # if it is a slip
    swapped: list[Fact] = field(default_factory=list)  # the neighbour whose value it has

    @property
    def is_sure(self) -> bool:
        return self.right > self.slip + self.unlogged

    @property
    def is_right(self) -> bool:
        return self.right > self.slip and self.right > self.unlogged / 6

    @property
    def is_slip(self) -> bool:
        return self.slip > self.right + self.unlogged


def weigh(context: LogContext, doubt: float = 1) -> Odds:
    """`doubt` multiplies the odds that it was never logged. Densities are per unit of the printed number."""
    printed, number = context.printed, context.site.number
    width = 2 * number.slack or 1e-300
    size = max(abs(number.value), width)
    best = dict(context.ranked(most=24))
    in_range = number.of_range  # a range's words name all that it covers
    rivals = [fact for fact in list(best)[:3] if not context.agrees(fact) and not in_range]
    contradicted = {
        fact for fact, _ in context.matches() if any(context.prefers(rival, fact) for rival in rivals)
    }
    matches = {
        fact: chance
        * context.trust(fact)
        * (DOUBTFUL if fact in contradicted or context.is_unasked(fact) else 1)
        for fact, chance in context.matches()
    }
    odds = Odds(matches=sorted(matches, key=lambda fact: -matches[fact]))
    odds.right = (1 - SLIPS) * sum(matches.values()) / width
    trusted = sum(chance * context.trust(fact) for fact, chance in best.items()) / sum(best.values())
    odds.unlogged = doubt * (1 - trusted) / (SPREAD * size)
    # A match with all its labels named is no swap, however well another fact is named too.
    is_named = any(
        context.identifies(fact) == 1 and fact not in contradicted and context.trust(fact) > 0.8
        for fact in odds.matches[:2]
    )
    may_be_swap = not (in_range or is_named or (len(context.site.in_list) > 1 and not contradicted))
    near = dict(context.ranked(printed.windows(near=True)))
    slips: dict[Fact, float] = {}
    for fact, chance in (best | near).items():
        if chance < 1e-3 or context.agrees(fact) or fact.kind == "flag" or is_count_of(fact):
            continue
        if fact.value > 1 and fact.value == int(fact.value) and number.step < 1 and fact not in near:
            continue  # a count
        if not may_be_swap and any(fact.metric == match.metric for match in odds.matches[:4]):
            continue
        density = CLOSE / (2 * max(NEAR * size, 1.5 * width)) * (fact in near)
        if printed.distance(fact.value) < 0.9:
            density += ANYWHERE / (SPREAD * size) * (context.trust(fact) * context.identifies(fact)) ** 3
            is_swap = may_be_swap and any(_may_pass_for(fact, match, context) for match in odds.matches[:4])
            density += SWAPPED / (NEIGHBOURS * width) * is_swap
        slips[fact] = (
            SLIPS
            * chance
            * context.trust(fact)
            * context.identifies(fact)
            * density
            * (DOUBTFUL if context.is_unasked(fact) else 1)
        )
    odds.slip = sum(slips.values())
    odds.meant = sorted(slips, key=lambda fact: -slips[fact])[:1]
    odds.swapped = [
        match for fact in odds.meant for match in odds.matches if _may_pass_for(fact, match, context)
    ][:1]
    return odds


def _may_pass_for(meant: Fact, match: Fact, context: LogContext) -> bool:
    """Whether they are alike, or share a file and two words of their keys while only one is named."""
    if are_alike(meant, match):
        return True
    shared = set(key_terms(meant.metric)) & set(key_terms(match.metric))
    is_kin = len(shared) > 1 and meant.labels["file"] == match.labels["file"]
    return is_kin and context.identifies(meant) == 1 and context.identifies(match) < 0.2


def are_alike(meant: Fact, match: Fact) -> bool:
    """Whether a writer might take the one for the other."""
    return are_neighbours(meant, match) or (
        meant.metric == match.metric and meant.labels.keys() == match.labels.keys()
    )


def are_neighbours(first: Fact, second: Fact) -> bool:
    """Whether two facts are alike but for one key or label. A file's name may repeat that label."""
    if first.labels.keys() != second.labels.keys():
        return False
    differing = [name for name, value in first.labels.items() if value != second.labels[name]]
    count = len(differing) + (first.metric != second.metric)
    return count == 1 or (count == 2 and "file" in differing and first.metric == second.metric)
