"""A run's own words, quoted in a write-up. Their numbers are the run's, and not the writer's results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import msgspec

from harness.auditor.claims.phrases import Span
from harness.auditor.passage import Document, Passage
from harness.results import Results

NESTED = 20  # closing marks that one quotation may hold
MOST_REMARKS = 200  # each is sought in every paragraph


def quoted_from(runs: Sequence[Results], document: Document) -> dict[Passage, list[Span]]:
    """The spans that a run holds word for word, even across sentences.

    Its author's words count only in curly quotation marks. Its reasons and notes need none.
    """
    spans: dict[Passage, list[Span]] = defaultdict(list)
    wordy = (msgspec.to_builtins(msgspec.structs.replace(run, metrics=[]), enc_hook=str) for run in runs)
    verbatim = {" ".join(text.split()) for run in wordy for text in _texts(run)}
    longest = max(map(len, verbatim), default=0)
    distinct = dict.fromkeys(remark for run in runs for remark in _remarks(run) if remark and " " in remark)
    remarks = [" ".join(remark.split()) for remark in islice(distinct, MOST_REMARKS)]
    for _, block in groupby(document.passages, lambda passage: passage.block):
        passages = list(block)
        text = " ".join(passage.text for passage in passages)
        found = [(at, at + len(remark)) for remark in remarks if (at := text.find(remark)) >= 0]
        for opening in re.finditer("“", text):
            closings = re.compile("”").finditer(text, opening.end(), opening.end() + longest + 1)
            ends = [
                end.start()
                for end in islice(closings, NESTED)
                if text[opening.end() : end.start()] in verbatim
            ]
            found += [(opening.end(), ends[-1])] if ends else []
        start = 0
        for passage in passages if found else ():
            spans[passage] = [(first - start, last - start) for first, last in found]
            start += len(passage.text) + 1
    return spans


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
