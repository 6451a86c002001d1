"""Which facts of anyone's logs a writer may have worked a number out from."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations

from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.matching import NEAR
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_logs.context import LogContext
from harness.auditor.linking.to_logs.index import LogIndex
from harness.auditor.linking.to_logs.naming import TRUSTED
from harness.auditor.linking.to_logs.odds import are_neighbours
from harness.auditor.linking.to_logs.tables import TableMap

GROUP = 512  # the most values that a mean is taken over


def from_cells(cell: LogContext, table: TableMap) -> list[Fact]:
    """For a column of differences or ratios, and for a row or column of means."""
    site, row = cell.site, table.beside(cell)[:8]
    pairs = [
        *combinations(row, 2),
        *(
            (a, b)
            for a in row
            for b in table.near(cell)
            if are_neighbours(a, b) and not table.is_mapped(cell)
        ),
    ]
    worked = list(derived.from_pairs(site, pairs))
    if derived.is_average(site):
        worked += [*derived.summaries(row, site), *derived.summaries(table.above(cell), site)]
    return _matching(cell, worked)


def from_facts(
    context: LogContext, logs: LogIndex, beside: Sequence[Fact], recent: Sequence[Fact]
) -> list[Fact]:
    """`beside` are the facts of its sentence's other numbers; `recent`, of those just before."""
    site, best = context.site, context.ranked(most=8)
    named = [fact for fact, chance in best if chance > best[0][1] / 20 and context.naming(fact) > 0.6]
    operands = [*beside, *(fact for fact in named if context.identifies(fact) == 1)]
    pairs = [
        (a, b)
        for a, b in combinations(operands, 2)
        if are_neighbours(a, b) or (a.metric == b.metric and b in beside)
    ]
    pairs += [
        pair
        for pair in combinations(recent, 2)
        if not beside and derived.is_difference(site) and are_neighbours(*pair)
    ]
    if site.is_share_of_count:
        pairs += [(count, total) for count in beside for total in logs.record_of(count)]
    worked = [
        *derived.from_pairs(site, pairs),
        *derived.complements(site, [fact for fact in named if fact.value <= 1][:3]),
    ]
    worked += [*derived.complements(site, beside, uncued=True), *_of_counts(site)]
    is_spread = site.number.part == "spread"
    for group in _groups(context, logs):
        if group[0].kind == "flag" or is_spread or derived.is_average(site) or site.passage.row:
            worked += derived.summaries(group, site)
    if derived.is_average(site):
        records = [
            [other for other in logs.record_of(fact) if other.labels == fact.labels] + [fact]
            for fact in named[:3]
        ]
        worked += [mean for group in [beside, *records] for mean in derived.summaries(group, site)]
    for fact in named if is_spread else ():
        spreads = (
            derived.spreads(fact.value, fact.n) if fact.labels.get("#summary") == "sd" and fact.n else {}
        )
        worked += [
            Fact(f"the {name} of {fact.metric}", fact.labels, value) for name, value in spreads.items()
        ]
    return _matching(context, worked)


def nearest_mean(context: LogContext, logs: LogIndex) -> list[Fact]:
    """For a number that is given as an average, the mean that it is closest to, if one is close."""
    groups = _groups(context, logs) if derived.is_average(context.site) else ()
    means = [mean for group in groups for mean in derived.summaries(group, context.site)]
    return [
        mean
        for mean in context.printed.nearest_first(means)[:1]
        if context.printed.distance(mean.value) < NEAR
    ]


def nearly(context: LogContext) -> list[Fact]:
    """The share of its sentence's own counts that it just misses."""
    near = (share for share in _of_counts(context.site) if context.printed.distance(share.value) < NEAR)
    return context.printed.nearest_first(near)[:1]


def share_of_count(site: Site) -> list[Fact]:
    """What the percentage in "47 of 200 (23.5%)" must be."""
    counts = [other.number for other in site.neighbours if 0 < site.number.start - other.number.end <= 2]
    shares = ((count.text, count.value / count.out_of) for count in counts if count.out_of)
    return [Fact(text, {}, share, kind="summary") for text, share in shares if site.is_share_of_count]


def _of_counts(site: Site) -> Iterator[Fact]:
    """As in "of 200 examples, 47 (23.5%)"."""
    yield from share_of_count(site)
    counts = sorted(
        other.number.value for other in site.neighbours if other.number.whole and other.number.value > 0
    )
    for part, whole in combinations(counts, 2) if site.is_share_of_count else ():
        yield Fact(f"{part:g} of {whole:g}", {}, part / whole, kind="summary")


def _groups(context: LogContext, logs: LogIndex) -> Iterator[list[Fact]]:
    """The facts of a named metric that have the named labels. What is left unsaid is averaged over."""
    named = [fact.metric for fact, _ in context.ranked(most=64) if context.trust(fact) > TRUSTED]
    flags = [metric for metric in logs.flags if context.support(metric) > 0.5]
    for metric in list(dict.fromkeys(flags + named))[:6]:
        ids = logs.narrowed(context.own, needs=[frozenset([("", metric)])], most=GROUP)
        families: dict[Hashable, list[Fact]] = defaultdict(list)
        for fact in logs.at(ids) if len(ids) < GROUP else ():
            if fact.kind != "summary":
                families[tuple(fact.labels)].append(fact)
                families[fact.labels["file"], *fact.labels].append(fact)
        yield from list(families.values())[:6]


def _matching(context: LogContext, facts: Iterable[Fact]) -> list[Fact]:
    return [fact for fact in facts if context.printed.has_size_of(fact.value)]
