"""A run's own words, quoted in a write-up. Their numbers are the run's, and not the writer's results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import msgspec

from harness.auditor.evidence import Fact
from harness.auditor.passage import Document, Passage
from harness.results import Results

NESTED = 20  # closing marks that one quotation may hold
MOST_REMARKS = 200  # each is sought in every paragraph
_FIGURE = re.compile(r"(\d{1,30}(?:\.\d{1,30})?)")


class Quoted(NamedTuple):
    start: int
    end: int
    changed_from: Fact | None = None  # if these are digits, and the run has others here


class Quotations:
    """Its author's words count only in curly quotation marks. Its reasons and notes need none."""

    def __init__(self, runs: Sequence[Results]) -> None:
        wordy = (msgspec.to_builtins(msgspec.structs.replace(run, metrics=[]), enc_hook=str) for run in runs)
        self._verbatim = {" ".join(text.split()) for run in wordy for text in _texts(run)}
        self._longest = max(map(len, self._verbatim), default=0)
        remarks = dict.fromkeys(text for run in runs for text in _remarks(run) if text and " " in text)
        self._remarks: dict[str, list[str]] = defaultdict(list)  # by their words, with any figures
        for remark in (" ".join(text.split()) for text in islice(remarks, MOST_REMARKS)):
            self._remarks[_FIGURE.pattern.join(map(re.escape, _FIGURE.split(remark)[::2]))].append(remark)

    def within(self, document: Document) -> dict[Passage, list[Quoted]]:
        """A quotation may run across sentences. A changed figure comes before the remark that holds it."""
        spans: dict[Passage, list[Quoted]] = defaultdict(list)
        for _, block in groupby(document.passages, lambda passage: passage.block):
            passages = list(block)
            text = " ".join(passage.text for passage in passages)
            found, offset = [*self._in_marks(text), *self._repeated(text)], 0
            for passage in passages if found else ():
                spans[passage] = [Quoted(start - offset, end - offset, fact) for start, end, fact in found]
                offset += len(passage.text) + 1
        return spans

    def _in_marks(self, text: str) -> Iterator[Quoted]:
        for start in (opening.end() for opening in re.finditer("“", text)):
            closings = islice(re.compile("”").finditer(text, start, start + self._longest + 1), NESTED)
            if ends := [end.start() for end in closings if text[start : end.start()] in self._verbatim]:
                yield Quoted(start, ends[-1])

    def _repeated(self, text: str) -> Iterator[Quoted]:
        for pattern, remarks in self._remarks.items():
            for found in re.finditer(pattern, text):
                figures = _FIGURE.findall(remarks[0]) if found[0] not in remarks else []
                for group, figure in enumerate(figures, 1):
                    if found[group] != figure:
                        yield Quoted(
                            *found.span(group), Fact(f"the figure in “{remarks[0]}”", {}, float(figure))
                        )
                yield Quoted(*found.span())


def _remarks(run: Results) -> Iterator[str | None]:
    yield from (judgment.reason for judgment in (run.gates | run.criteria).values())
    yield from (note for step in run.steps.values() for note in step.notes)
    yield from (metric.reason or metric.doubt for metric in run.metrics)


def _texts(data: object) -> Iterator[str]:
    waiting = [data]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list | tuple):
            waiting.extend(item.values() if isinstance(item, dict) else item)
