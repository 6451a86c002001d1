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
from harness.auditor.linking.to_runs.candidates import Candidates
from harness.auditor.linking.to_runs.context import RunContext
from harness.auditor.linking.to_runs.counts import link_count
from harness.auditor.linking.to_runs.doubts import is_doubtful
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.layers import link_layer
from harness.auditor.linking.to_runs.values import link_end, link_value
from harness.auditor.linking.to_runs.words import RunWords, is_vague
from harness.auditor.links import Link
from harness.auditor.numbers import Number
from harness.results import Label

SERIES = {"layer", "amplitude", "pair", "position"}  # labels that the rows of one column may run through
_BY_SO_MUCH = re.compile(r" (?!layer)[a-z]+ (?:longer|shorter|faster|slower|higher|lower)\b")
_WORDY = re.compile(r"[a-z]{2}.* ")  # a row label that may name a set or metric of its own
_SO_OFTEN_RIGHT = Phrases("(?:right|correct(?:ly)?)(?! way| direction| sign)")  # "9 times out of 10"


class RunLinker:
    def __init__(self, topics: Topics, facts: RunFacts) -> None:
        self._words, self._facts = RunWords(topics), facts
        self._index = Index([*facts.measured, *facts.judged_only], facts.features)
        self._recent: deque[Fact] = deque(maxlen=5)  # the last facts that were confirmed

    def link(self, sites: Sequence[Site]) -> list[Link | None]:
        """For each site in turn its link, or None if it does not read as a result."""
        self._recent.clear()
        links: dict[Number | None, Link | None] = {}
        link = last = None
        for site in sites:
            head = links.get(site.number.head) or (
                link if link and (link.number.part, site.number.part) == ("low", "high") else None
            )
            is_recent = last is not None and last.passage in (site.passage, site.passage.before)
            link = links[site.number] = self._link(
                site,
                head,
                last=last.facts[0] if last and is_recent else None,
                previous=link if link and link.passage is site.passage else None,
            )
            if link and link.status == "confirmed" and not site.number.whole and link.facts[0].run:
                self._recent.append(link.facts[0])
                last = link
        for site, usual in list(self._odd_ones_out(sites, links)):
            links[site.number] = self._link(site, None, [usual])
        return list(links.values())

    def fit(self, site: Site, link: Link) -> float:
        """How much of the link's fact the words name: one for each label, and two for the metric."""
        fact, context = [*link.facts, *link.instead][0], RunContext(site, self._words)
        if not fact.labels:
            return 2  # worked out, or from the plan: its words had to say so
        facets = self._facts.facets(fact)
        named = [name for name, value in facets.items() if value in context.values(name, Distance.HEADING)]
        if site.number.unit == "percent" and facets["form"] == "reading":
            return 0
        sets = [mention.values for mention in context.firm_in("set") if not is_vague(mention)]
        if sets and "set" in facets and not any(facets["set"] in values for values in sets):
            return 0  # as in a pilot, which never ran the set that is named
        # An AUC that is called an accuracy is wrong because its metric is not the one named.
        return len(named) + ("metric" in named) - ("stage" in named) + 2 * (not link.facts)

    def _link(
        self,
        site: Site,
        head: Link | None,
        given: Sequence[Mention] = (),
        last: Fact | None = None,
        previous: Link | None = None,
    ) -> Link | None:
        if site.number.out_of in (5, 10, 20, 100) and _SO_OFTEN_RIGHT.occurs(site.words):
            share = site.number.value / (site.number.out_of or 1)
            site = replace(
                site, number=replace(site.number, value=share, step=0.01, out_of=None, fraction=True)
            )
        number, context = site.number, RunContext(site, self._words, given, last)
        if self._words.is_amplitude(site) or self._words.is_version(site):
            return None
        if site.claims_layer:
            return link_layer(context, self._facts)
        if not number.of_interval and (number.whole or number.out_of is not None):
            if counted := link_count(context, self._facts):
                return counted
            if number.out_of is not None or (site.is_count and not site.is_given_as_value):
                return (
                    site.link("unlinked") if _BY_SO_MUCH.match(site.after) and not number.in_words else None
                )
        found = Candidates(context, self._index, self._facts, list(self._recent))
        if number.of_interval:
            return link_end(found, head)
        link = link_value(found, head)
        if link and link.status == "wrong" and is_doubtful(link, found, previous):
            return site.link("unlinked")
        return link

    def _odd_ones_out(
        self, sites: Sequence[Site], links: Mapping[Number | None, Link | None]
    ) -> Iterator[tuple[Site, Mention]]:
        """A cell of another set or metric than all the rest of its table, or of a column through layers."""
        groups: dict[tuple[int | None, int | None], dict[Site, dict[str, Label]]] = defaultdict(dict)
        for site in sites:
            link, passage = links[site.number], site.passage
            if site.opens_cell and link and link.status == "confirmed" and link.facts[0].run:
                facets = groups[passage.table, None][site] = self._facts.facets(link.facts[0])
                if SERIES & link.facts[0].labels.keys() and not _WORDY.search(passage.row[0].text[:100]):
                    groups[passage.table, passage.column][site] = facets
        for (_, column), group in groups.items():
            if column is not None:
                names = ["set", "step", "metric", "stage", "pooling"] if len(group) > 2 else []
            else:
                names = ["set"] if len(group) > 5 and all(SERIES & f.keys() for f in group.values()) else []
            for name in names:
                [(usual, count)] = Counter(facets.get(name) for facets in group.values()).most_common(1)
                if usual is not None and count == len(group) - 1:
                    odd = next(site for site, facets in group.items() if facets.get(name) != usual)
                    yield odd, Mention(name, frozenset([usual]), 0, 0)
