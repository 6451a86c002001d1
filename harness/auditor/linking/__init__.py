"""Links each number of a write-up to the evidence: by its labels first, and only then by its value."""

import math
from collections.abc import Iterable, Iterator, Sequence

from harness.auditor.claims.topic import Topics
from harness.auditor.evidence import Evidence
from harness.auditor.linking.assertion import is_asserted, is_forecast
from harness.auditor.linking.quotations import Quotations
from harness.auditor.linking.selectors import SelectorLinker
from harness.auditor.linking.sites import Site, sites_in
from harness.auditor.linking.to_logs.linker import LogLinker
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.linker import RunLinker
from harness.auditor.links import Link
from harness.auditor.passage import Document

MINOR = 2.5  # a run that confirms this many times fewer numbers than the best is beside the point
BENEFIT = 0.9  # of the doubt, to a run that confirms a number, in labels named
_PREFERENCE = ("confirmed", "wrong", "unlinked")


class Linker:
    """Indexes the evidence once, for any number of write-ups."""

    def __init__(self, evidence: Evidence, topics: Sequence[Topics]) -> None:
        runs = [RunFacts(each.outline) for each in topics]
        self._quotations = Quotations(evidence.runs)
        self._selectors = SelectorLinker(runs, evidence.logged)
        self._by_run = list(map(RunLinker, topics, runs))
        self._by_logs = LogLinker(evidence.logged) if evidence.logged else None

    def link(self, document: Document) -> list[Link]:
        """One for each number that reads as a result, in reading order."""
        links = dict(self._spelled_out(document))
        rest = [site for site, link in links.items() if link is None]
        opinions = [self._by_runs(rest)] if self._by_run else []
        opinions += [self._by_logs.link(rest)] if self._by_logs else []
        for index, site in enumerate(rest):
            unlinked = [] if opinions or site.number.whole else [site.link("unlinked")]
            best = _preferred([*(opinion[index] for opinion in opinions), *unlinked])
            if best and (best.status == "confirmed" or is_asserted(site)):
                links[site] = best
            elif best and is_forecast(site):
                links[site] = site.link("unlinked")
        return list(filter(None, links.values()))

    def _by_runs(self, sites: Sequence[Site]) -> list[Link | None]:
        """Runs share the names of their metrics, so where they disagree, the one that is named decides."""
        by_run = {run: run.link(sites) for run in self._by_run}
        counts = {run: 1 + _confirmed(links) for run, links in by_run.items()}
        most, chosen = max(counts.values()), []
        for index, site in enumerate(sites):
            # A run that the write-up is not about calls no number wrong.
            found = {
                run: link
                for run, links in by_run.items()
                if (link := links[index]) and (link.status == "confirmed" or MINOR * counts[run] >= most)
            }
            linked = {run: link for run, link in found.items() if link.status != "unlinked"}
            if len(linked) < 2:
                chosen.append(_preferred(found.values()))
                continue
            merits = {
                run: run.fit(site, link) + BENEFIT * (link.status == "confirmed") + 2 * counts[run] / most
                for run, link in linked.items()
            }
            chosen.append(linked[max(merits, key=merits.__getitem__)])
        return chosen

    def _spelled_out(self, document: Document) -> Iterator[tuple[Site, Link | None]]:
        """Each site, with its link if that takes no guess."""
        quoted = self._quotations.within(document)
        for site in (site for passage in document.passages for site in sites_in(passage)):
            start, end = site.number.start, site.number.end
            quote = next((q for q in quoted.get(site.passage, ()) if q.start < end and start < q.end), None)
            if quote is None:
                yield (
                    site,
                    site.link("unlinked") if math.isnan(site.number.value) else self._selectors.link(site),
                )
            elif quote.changed_from:
                yield site, site.link("wrong", [quote.changed_from])


def _preferred(links: Iterable[Link | None]) -> Link | None:
    return min(filter(None, links), key=lambda link: _PREFERENCE.index(link.status), default=None)


def _confirmed(links: Sequence[Link | None]) -> int:
    return sum(link is not None and link.status == "confirmed" for link in links)
