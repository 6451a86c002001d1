"""Links numbers to anyone's logs, of which nothing is known but their keys.

Logs are rarely complete, and slips are rare. So a number that misses is called wrong where those around it
agree with the logs, and unlinked where they miss too.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.assertion import is_asserted
from harness.auditor.linking.matching import NEAR
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_logs import operands
from harness.auditor.linking.to_logs.context import LogContext
from harness.auditor.linking.to_logs.formulas import Formulas
from harness.auditor.linking.to_logs.index import LogIndex, facets, is_one_of_many
from harness.auditor.linking.to_logs.naming import TRUSTED
from harness.auditor.linking.to_logs.odds import Odds, weigh
from harness.auditor.linking.to_logs.tables import TableMap
from harness.auditor.linking.to_logs.terms import GENERIC, key_terms, terms_of
from harness.auditor.links import Link

COVERED = 2  # the usual odds that a number of a write-up is in its logs
AROUND = 4  # numbers on each side, in a paragraph or a list, that bear on one


class LogLinker:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self._logs = LogIndex(facts)
        self._recent: deque[Fact] = deque(maxlen=4)  # the last facts that were confirmed
        self._unsettled: dict[Site, Odds] = {}  # the numbers that matched nothing

    def link(self, sites: Sequence[Site]) -> list[Link | None]:
        """For each site in turn its link, or None if it does not read as a result."""
        waiting = deque(LogContext(site, self._logs) for site in sites)
        self._logs.expect({term for context in waiting for terms in context.own for term in terms} - GENERIC)
        self._recent.clear()
        self._unsettled.clear()
        links: list[Link | None] = []
        # Each context is let go once it is judged, for it holds a score for many facts.
        for _, together in groupby((waiting.popleft() for _ in sites), _stretch):
            group = list(together)
            for link in self._table(group) if group[0].site.passage.row else self._prose(group):
                links.append(link)
                if link and link.status == "confirmed" and not link.number.whole and link.facts[0].labels:
                    self._recent.append(link.facts[0])
        return _without_foreign_tables(self._settled(sites, links))

    def _settled(self, sites: Sequence[Site], links: list[Link | None]) -> list[Link | None]:
        """The more of a write-up these logs cover, the likelier it is that a miss is a slip."""
        results = [link.status for link in links if link and not link.number.whole]
        confirmed = results.count("confirmed")
        doubt = min(max(COVERED * (len(results) - confirmed + 1) / (confirmed + COVERED), 0.15), 2)
        for odds in self._unsettled.values():
            odds.unlogged *= doubt
        return [
            (site in self._unsettled and _slip(site, self._unsettled[site])) or link
            for site, link in zip(sites, links, strict=True)
        ]

    def _prose(self, contexts: Sequence[LogContext]) -> Iterator[Link | None]:
        """Each number is judged alone first, and then in the light of the others."""
        alone = {c.site: weigh(c) for c in contexts if not c.site.number.whole and is_asserted(c.site)}
        found = {site: odds.matches[0] for site, odds in alone.items() if odds.is_sure}
        for index, context in enumerate(contexts):
            site = context.site
            around = [
                c.site for c in contexts[max(index - AROUND, 0) : index + AROUND + 1] if c is not context
            ]
            # Of two numbers that match one fact, the better named keeps it.
            keeps = {
                o: found[o] is not found.get(site) or alone[o].right > 2 * alone[site].right
                for o in around
                if o in found
            }
            beside = [found[other] for other in site.neighbours if keeps.get(other)]
            if site in alone:
                nearby = [found[other] for other in keeps if other.passage is not site.passage]
                context.learn(beside, nearby or list(self._recent)[-2:])
            agreement = [
                (alone[o].is_right, 1 if o.passage is site.passage else 0.5) for o in around if o in alone
            ]
            yield self._judge(context, beside, _doubt(agreement))

    def _table(self, cells: Sequence[LogContext]) -> Iterator[Link | None]:
        table = TableMap(cells, self._logs)
        formulas = Formulas(table)
        for cell in cells:
            site, expected, chosen = cell.site, table.expected(cell), table.chosen(cell)
            if right := [fact for fact in expected if cell.agrees(fact) or cell.printed.bounds(fact.value)]:
                yield site.link("confirmed", right)
            elif not (expected and chosen) and (worked := operands.from_cells(cell, table)):
                yield site.link("confirmed", worked)
            elif expected and table.is_odd_one_out(cell, expected[0]):
                yield site.link(
                    "wrong", expected, [f for f in chosen if len(facets(f) - facets(expected[0])) <= 2]
                )
            elif not table.is_mapped(cell) and (worked := formulas.expected(cell)):
                right = [fact for fact in worked if cell.printed.has_size_of(fact.value)]
                yield site.link("confirmed" if right else "wrong", right or worked)
            else:
                cell.learn([], table.near(cell))
                yield self._judge(cell, table.beside(cell), _doubt(table.agreement(cell)))

    def _judge(self, context: LogContext, beside: list[Fact], doubt: float) -> Link | None:
        site, number = context.site, context.site.number
        if number.out_of is not None or (number.whole and (number.in_words or not site.opens_cell)):
            return self._count(context, doubt)
        odds = weigh(context, doubt)
        if odds.is_sure or (odds.is_right and not derived.is_difference(site)):
            return site.link("confirmed", odds.matches[:1])
        worked = operands.from_facts(context, self._logs, beside, list(self._recent))
        if worked or odds.is_right:
            return site.link("confirmed", worked or odds.matches[:1])
        if share := operands.share_of_count(site) or operands.nearly(context):
            return site.link("wrong", share)
        if number.is_bound:
            named = [fact for fact, _ in context.ranked(most=3) if context.trust(fact) > TRUSTED]
            bounded = [fact for fact in named if context.printed.bounds(fact.value)]
            return site.link("confirmed", bounded) if bounded else None
        if number.fraction:
            return None
        if number.whole and abs(number.value) <= 20:
            return site.link("unlinked")  # too many facts are nearly that
        if (
            odds.meant
            and context.identifies(odds.meant[0]) < 1
            and (mean := operands.nearest_mean(context, self._logs))
        ):
            odds.meant, odds.swapped = mean, []
        self._unsettled[site] = odds
        return site.link("unlinked")

    def _count(self, context: LogContext, doubt: float) -> Link | None:
        """Small whole numbers match by luck, so the words right beside one must name its fact."""
        site, number = context.site, context.site.number
        close = set[Hashable](key_terms(" ".join([*site.before.split()[-3:], *site.after.split()[:3]])))
        if site.passage.row or number.value > 20 or number.out_of:
            close = close.union(*context.own)
        matches = [fact for fact, _ in context.matches() if not is_one_of_many(fact) or number.out_of]
        right = [f for f in matches if close & (terms_of(f) - GENERIC) and context.trust(f) > TRUSTED]
        if number.value >= 10:
            right += [f for f in matches if number.value > 99 or GENERIC.intersection(key_terms(f.metric))]
        right = [fact for fact in right if not is_one_of_many(fact)]
        slip = _slip(site, weigh(context, doubt)) if number.value > 20 and number.out_of is None else None
        if slip and slip.instead and number.value > 99 and context.prefers(slip.facts[0], slip.instead[0]):
            return slip
        if right:
            return site.link("confirmed", right)
        # A count of a part is not a slip for the count of the whole.
        if slip and context.printed.distance(slip.facts[0].value) < NEAR:
            return slip
        is_result = number.out_of is not None or (number.value >= 100 and not site.is_count)
        return site.link("unlinked") if is_result and not number.in_words else None


def _without_foreign_tables(links: list[Link | None]) -> list[Link | None]:
    """A column that keeps missing is about something else, unless its head and it alone name those facts."""
    shown = {link.facts[0] for link in links if link and link.status == "confirmed"}
    columns: dict[object, list[Link]] = defaultdict(list)
    for link in links:
        if link and link.passage.table:
            columns[link.passage.table, link.passage.column].append(link)
    foreign: set[int] = set()
    for column in columns.values():
        wrong = [link for link in column if link.status == "wrong"]
        is_own = any(map(_is_headed, wrong)) and not any(link.facts[0] in shown for link in wrong)
        if len(wrong) > 1 and 3 * len(wrong) > len(column) and not is_own:
            foreign.update(map(id, wrong))
    return [
        Link(link.passage, link.number, "unlinked") if link and id(link) in foreign else link
        for link in links
    ]


def _is_headed(link: Link) -> bool:
    """Whether its column's head names its fact or, in a table of names and values, its row does."""
    passage, fact = link.passage, link.facts[0]
    by_row = (
        len(passage.row) == 2 and set(key_terms(passage.row[0].text)) & set(key_terms(fact.metric)) - GENERIC
    )
    return bool(by_row or set(key_terms(passage.column_header)) & terms_of(fact) - GENERIC)


def _stretch(context: LogContext) -> object:
    """A table, a list or a paragraph."""
    passage = context.site.passage
    return passage.table or ((passage.headings, passage.lead_in) if passage.lead_in else passage.block)


def _doubt(agreement: Sequence[tuple[bool, float]]) -> float:
    """By how much the other numbers raise the odds that this one was never logged. Each has a weight."""
    agreeing = sum(weight for agrees, weight in agreement if agrees)
    missing = sum(weight for agrees, weight in agreement if not agrees)
    return ((1 + 1.5 * missing) / (1 + 1.5 * agreeing)) ** 1.5


def _slip(site: Site, odds: Odds) -> Link | None:
    return site.link("wrong", odds.meant, odds.swapped) if odds.is_slip else None
