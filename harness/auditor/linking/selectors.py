"""Links numbers whose metric is spelled out, as `kept_gap{set: choice}`, in a comment, code or a table.

Nothing is guessed here, so the number is right or it is wrong.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from harness.auditor.evidence import Fact
from harness.auditor.linking.index import MOST
from harness.auditor.linking.matching import Printed, judge_ends
from harness.auditor.linking.sites import INTERVAL_COLUMN, Site
from harness.auditor.linking.surroundings import LABEL_CELLS
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.links import Link
from harness.auditor.logs.flatten import as_number

Wanted = dict[str, object]
_SELECTOR = re.compile(r"([^{}]+?)(?:\{(.*)\})?")


@lru_cache(maxsize=1 << 16, typed=True)
def _plain(label: object) -> object:
    """Labels compare as they print, and 1 is 1.0."""
    text = " ".join(str(label).split())
    if (number := as_number(text)) is not None:
        return number
    return text.lower() if text.lower() in ("true", "false") else text


class Catalogue:
    """Facts by their metric and any of their labels."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._by_metric: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            self._by_metric[fact.metric].append(fact)
        self._tables: dict[tuple[str, tuple[str, ...]], dict[tuple[object, ...], list[Fact]]] = {}

    def __contains__(self, metric: str) -> bool:
        return metric in self._by_metric

    def select(self, metric: str, labels: Wanted) -> list[Fact]:
        """Of those with these labels, the ones with the fewest others."""
        every = self.every(metric, labels)
        return list(takewhile(lambda fact: len(fact.labels) == len(every[0].labels), every[:MOST]))

    def every(self, metric: str, labels: Wanted) -> list[Fact]:
        names = tuple(sorted(labels))
        if (metric, names) not in self._tables:
            table = self._tables[metric, names] = defaultdict(list)
            for fact in sorted(self._by_metric.get(metric, ()), key=lambda fact: len(fact.labels)):
                if fact.labels.keys() >= set(names):
                    table[tuple(_plain(fact.labels[name]) for name in names)].append(fact)
        return self._tables[metric, names].get(tuple(_plain(labels[name]) for name in names), [])


class SelectorLinker:
    def __init__(self, runs: Sequence[RunFacts], logged: Sequence[Fact]) -> None:
        measured = [fact for run in runs for fact in (*run.measured, *run.sizes) if fact.kind == "logged"]
        self._metrics = Catalogue([*measured, *(fact for run in runs for fact in run.undefined), *logged])
        self._label_names = {name for fact in measured for name in fact.labels}
        self._totals = {fact.value for run in runs for fact in (*run.settings, *run.sizes)}
        self._by_criterion: dict[tuple[object, str], list[Fact]] = defaultdict(list)
        for run in runs:
            columns = {
                "value": run.judged,
                "line": run.lines,
                "value before": run.earlier,
                "remarks": run.tallies,
            }
            for column, facts in columns.items():
                for fact in facts:
                    self._by_criterion[fact.labels.get("criterion"), column].append(fact)

    def link(self, site: Site) -> Link | None:
        """None if no metric is spelled out for it."""
        number = site.number
        for end in (
            number.end,
            *(other.number.end for other in site.neighbours if other.number.head is number),
        ):
            if binding := site.passage.bindings.get(end):
                facts = self._selected(binding, {})
                return self._judge(site, facts, exact=False) if facts else site.link("unlinked")
        facts = self._in_table(site) if site.passage.row else self._in_sentence(site)
        return self._judge(site, facts, exact=bool(site.passage.row)) if facts else None

    def _in_sentence(self, site: Site) -> list[Fact]:
        start = (
            (site.number.head or site.number).start
            if site.number.part in ("low", "high")
            else site.number.start
        )
        for first, last in site.passage.code:
            if 0 < start - last <= 5 and site.plain[last:start].strip() in ("is", "was", "=", ":"):
                selector = site.passage.text[first:last]
                return self._selected(selector, {}) if "{" in selector else []
        return []

    def _in_table(self, site: Site) -> list[Fact]:
        passage, header = site.passage, site.header.removesuffix(" now")
        cells = [cell for cell in passage.row[:LABEL_CELLS] if cell is not passage]
        column = "value" if INTERVAL_COLUMN.fullmatch(header) or header == "n" else header
        caption = self._labels(passage.lead_in)
        # A table under labels is one of metrics, even where a gate is named after one.
        if not caption and (judged := self._by_criterion.get((passage.row[0].text, column))):
            return judged if column != "remarks" or site.number.out_of else []
        by_row = {cell.column_header: cell.text for cell in cells if cell.code or cell.column == 0}
        labels = caption | {name: text for name, text in by_row.items() if name in self._label_names}
        if header in ("rows", "pairs", "groups") and "Set" in by_row:
            return self._metrics.select(header, {"set": by_row["Set"]})
        selector = passage.row[0].text if column == "value" else passage.column_header
        if not (caption or "{" in selector or ("_" in selector and labels)):
            return []
        facts = self._selected(selector, labels)
        is_one_a_run = len({(id(f.run), f.name) for f in facts}) == len({id(f.run) for f in facts})
        return facts if is_one_a_run else []

    def _selected(self, selector: str, labels: Wanted) -> list[Fact]:
        if selector in self._metrics or not (parts := _SELECTOR.fullmatch(selector)):
            return self._metrics.select(selector, labels)
        name, labels = parts[1].strip(), labels | self._labels(parts[2] or "", known=False)
        if name in self._metrics:
            return self._metrics.select(name, labels)
        # A value of a log is named by the keys above it, as in `test.accuracy`.
        every = self._metrics.every(name.rpartition(".")[2], labels)
        return [fact for fact in every if f".{fact.name.partition('{')[0]}".endswith(f".{name}")]

    def _labels(self, text: str, *, known: bool = True) -> Wanted:
        """The labels of "step: removal, set: roofer". A value may itself hold commas and colons."""
        names = [
            found
            for found in re.finditer(r"(?:^|, ?)([^,:]+): ?", text)
            if found[1] in self._label_names or not (known or self._label_names)
        ]
        if not names or names[0].start():
            return {}
        ends = [found.start() for found in names[1:]] + [len(text)]
        return {found[1]: text[found.end() : end] for found, end in zip(names, ends, strict=True)}

    def _judge(self, site: Site, facts: Sequence[Fact], *, exact: bool) -> Link:
        number = site.number
        printed = Printed(number, (100, 1) if number.in_hundredths else (1,))
        if number.of_interval and "line" not in facts[0].labels:
            return judge_ends(site, printed, [fact for fact in facts if fact.interval])
        if site.header == "n":
            facts = [Fact(f"n of {fact.metric}", fact.labels, fact.n) for fact in facts if fact.n is not None]
        if number.out_of:
            right = [fact for fact in facts if self._is_tally(number.value, number.out_of, fact)]
        else:
            agrees = printed.is_exactly if exact else printed.equals
            is_bound = "line" not in facts[0].labels if facts else False
            right = [
                fact for fact in facts if agrees(fact.value) or (is_bound and printed.bounds(fact.value))
            ]
        return site.link("confirmed", right) if right else site.link("wrong" if facts else "unlinked", facts)

    def _is_tally(self, count: float, total: float, fact: Fact) -> bool:
        if fact.metric == "cases":
            return (count, total) == (fact.value, fact.n)
        is_known = total == fact.n or total in self._totals or not fact.run
        return is_known and (count == fact.value or abs(count / total - fact.value) < 1e-4)
