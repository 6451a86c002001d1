"""Links a write-up's numbers to one run, in reading order, so that each can lean on those before it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance, Topics
from harness.auditor.evidence import Fact
from harness.auditor.linking.index import Index
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import RunContext
from harness.auditor.linking.to_runs.counts import link_count
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.layers import link_layer
from harness.auditor.linking.to_runs.operands import Operands
from harness.auditor.linking.to_runs.values import ValueCheck, with_value
from harness.auditor.linking.to_runs.words import RunWords, is_vague
from harness.auditor.links import Link
from harness.auditor.numbers import Number
from harness.results import Label

SERIES = {"layer", "amplitude", "pair", "position"}  # labels that the rows of one column may run through
_BY_SO_MUCH = re.compile(r" (?!layer)[a-z]+ (?:longer|shorter|faster|slower|higher|lower)\b")
_SO_OFTEN_RIGHT = Phrases("(?:right|correct(?:ly)?)(?! way| direction| sign)")  # "9 times out of 10"
_SAME_ROWS = Phrases("""
    there(?! (?:is|are|was|were))(?<!still there)
    on (?:the same|that|this|these|those) (?!amplitude|layer)[a-z]+
""")


class RunLinker:
    def __init__(self, topics: Topics, facts: RunFacts) -> None:
        self._words, self._facts = RunWords(topics), facts
        self._index = Index([*facts.measured, *facts.judged_only], facts.features)
        self._recent: deque[Fact] = deque(maxlen=5)  # the last facts that were confirmed

    def link(self, sites: Sequence[Site]) -> list[Link | None]:
        """For each site in turn its link, or None if it does not read as a result."""
        self._recent.clear()
        links: dict[Number | None, Link | None] = {}
        for site in sites:
            link = links[site.number] = self._link(site, self._referred_to(site), links.get(site.number.head))
            if link and link.status == "confirmed" and not site.number.whole and link.facts[0].run:
                self._recent.append(link.facts[0])
        for site, usual in list(self._odd_ones_out(sites, links)):
            links[site.number] = self._link(site, [usual], None)
        return list(links.values())

    def fit(self, site: Site, link: Link) -> float:
        """How much of the link's fact the words name: one for each label, and two for the metric."""
        fact, context = [*link.facts, *link.instead][0], RunContext(site, self._words)
        if not fact.labels:
            return 2  # worked out, or from the plan: its words had to say so
        facets = self._facts.facets(fact)
        named = [name for name, value in facets.items() if value in context.values(name, Distance.HEADING)]
        if site.number.unit == "percent" and facets.get("unit") == "reading":
            return 0
        sets = [mention.values for mention in context.firm_in("set") if not is_vague(mention)]
        if sets and "set" in facets and not any(facets["set"] in values for values in sets):
            return 0  # as in a pilot, which never ran the set that is named
        # An AUC that is called an accuracy is wrong because its metric is not the one named.
        return len(named) + ("metric" in named) - ("stage" in named) + 2 * (not link.facts)

    def _link(self, site: Site, given: Sequence[Mention], head: Link | None) -> Link | None:
        if site.number.out_of in (5, 10, 20, 100) and _SO_OFTEN_RIGHT.occurs(site.words):
            share = site.number.value / (site.number.out_of or 1)
            site = replace(
                site, number=replace(site.number, value=share, step=0.01, out_of=None, fraction=True)
            )
        number, context = site.number, RunContext(site, self._words, given)
        if site.claims_layer:
            return link_layer(context, self._facts)
        is_end = number.of_interval
        if not is_end and (number.whole or number.out_of is not None):
            if counted := link_count(context, self._facts):
                return counted
            if number.out_of is not None or (site.is_count and not site.is_given_as_value):
                return (
                    site.link("unlinked") if _BY_SO_MUCH.match(site.after) and not number.in_words else None
                )
        check = ValueCheck(
            context, self._index, self._facts, list(self._recent), lambda: self._operands(context)
        )
        return check.of_end(head) if is_end else check.of_value(head)

    def _operands(self, context: RunContext) -> Operands:
        site, recent = context.site, list(self._recent)
        others = (RunContext(other, self._words) for other in site.neighbours if not other.number.whole)
        beside = [fact for other in others for fact in with_value(other, self._index)[:1]]
        in_row = recent[-2:] if site.passage.row and site.passage.column > 1 else []
        return Operands(context, self._index, self._facts, beside + in_row, recent)

    def _referred_to(self, site: Site) -> list[Mention]:
        """The set of the last number, for "the KL there" or "on the same rows"."""
        last = self._recent[-1].labels.get("set") if self._recent else None
        if last is None or site.passage.row or not _SAME_ROWS.occurs(site.words):
            return []
        for text in [site.passage.text[slice(*site.reach)], *(text for _, text in site.context[:1])]:
            sets = [mention.values for mention in self._words.mentions(text) if mention.dimension == "set"]
            if sets and not any(last in values for values in sets):
                return []
        return [Mention("set", frozenset([last]), 0, 0)]

    def _odd_ones_out(
        self, sites: Sequence[Site], links: Mapping[Number | None, Link | None]
    ) -> Iterator[tuple[Site, Mention]]:
        """In a column that runs through layers or pairs, a cell of another set or metric than the rest."""
        columns: dict[object, dict[Site, dict[str, Label]]] = defaultdict(dict)
        for site in sites:
            link, passage = links[site.number], site.passage
            is_plain = site.opens_cell and not re.search(r"[a-z]{2}.* ", passage.row[0].text[:100])
            if is_plain and link and link.status == "confirmed" and SERIES & link.facts[0].labels.keys():
                columns[passage.table, passage.column][site] = self._facts.facets(link.facts[0])
        for column in columns.values():
            for name in ("set", "step", "metric", "stage", "pooling") if len(column) > 3 else ():
                [(usual, count)] = Counter(facets.get(name) for facets in column.values()).most_common(1)
                if usual is not None and count == len(column) - 1:
                    odd = next(site for site, facets in column.items() if facets.get(name) != usual)
                    yield odd, Mention(name, frozenset([usual]), 0, 0)
