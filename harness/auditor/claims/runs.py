"""Which of several runs a write-up is about. It answers for those alone."""

from collections import Counter
from collections.abc import Sequence

from harness.auditor.claims.phrases import folded
from harness.auditor.claims.support import Support
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Topics, topics_of
from harness.auditor.finding import Review

LIKE_THE_BEST = 0.34  # of the numbers, or of the words, that point to the run with the most


def runs_discussed(review: Review) -> list[Topics]:
    """By its file's name, its names and numbers, its title, or its words. Ask through `review.shared`."""
    everything = review.shared(topics_of)
    if len(everything) < 2:
        return everything
    runs = [topics.outline for topics in everything]
    chosen = (
        _by_path(review, runs)
        or _by_name(review, runs) | _by_numbers(review, runs)
        or _by_title(review, runs)
        or _by_words(review, runs)
    )
    return [topics for topics in everything if topics.outline in chosen] or everything


def _by_path(review: Review, runs: Sequence[Support]) -> set[Support]:
    return {run for run in runs if run.results.run and run.results.run in review.document.path.name}


def _by_name(review: Review, runs: Sequence[Support]) -> set[Support]:
    """A plan's name may be an everyday word, so it counts here only in code or in the file's path."""
    document = review.document
    marked = {passage.text[start:end] for passage in document.passages for start, end in passage.code}
    marked |= {document.path.stem, document.path.parent.name}
    return {
        run
        for run in runs
        if (run.results.run and run.results.run in document.source) or run.results.name in marked
    }


def _by_title(review: Review, runs: Sequence[Support]) -> set[Support]:
    title = "".join(f" {folded(passage.text)} " for passage in review.document.passages[:1])
    return {run for run in runs if f" {folded(run.results.name)} " in title}


def _leading(counts: Counter[Support]) -> set[Support]:
    best = max(counts.values(), default=0)
    return {run for run, count in counts.items() if count and count >= LIKE_THE_BEST * best}


def _by_numbers(review: Review, runs: Sequence[Support]) -> set[Support]:
    """The runs that alone confirm some of its numbers."""
    sources = ({id(fact.run) for fact in link.facts} for link in review.links if link.status == "confirmed")
    own = Counter(source.pop() for source in sources if len(source) == 1)
    return _leading(Counter({run: own[id(run.results)] for run in runs}))


def _by_words(review: Review, runs: Sequence[Support]) -> set[Support]:
    """The runs that alone have some of its words in their names."""
    said = {term for passage in review.document.passages for term in terms(passage.text)}
    names = {run: run.subject | set(terms(" ".join([run.results.name, *run.set_names]))) for run in runs}
    holders = Counter(term for own in names.values() for term in own)
    return _leading(
        Counter({run: sum(holders[term] == 1 for term in own & said) for run, own in names.items()})
    )
