"""Rises, falls and rankings that can be judged with no plan: by their own numbers, or by a log's labels."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from harness.auditor.claims import movement
from harness.auditor.claims.clause import Clause, clauses_of
from harness.auditor.claims.movement import Relation
from harness.auditor.claims.phrases import Phrases, Span, folded
from harness.auditor.evidence import Fact
from harness.auditor.finding import Finding, Review
from harness.auditor.linking.to_logs.terms import GENERIC, key_terms
from harness.auditor.links import Link
from harness.auditor.passage import Passage

MOST_FACTS = 500  # of one label; more than that is a table of records, and no result
_HIGH_IS_GOOD = Phrases(
    "acc | accuracy | f1 | auc | auroc | recall | precision | bleu | rouge~ | success | reward"
)
_LOW_IS_GOOD = Phrases("loss | error | err | perplexity | ppl | mse | rmse | mae | wer | nll | latency")
_SPREAD = Phrases("sd | std | se | sem | stderr | ci | var | lo | hi | low | high | min | max")
_FROM_TO = re.compile(
    r"from (?:about )?(\d*\.?\d+)(%?) (?:up |down )?to (?:about )?(\d*\.?\d+)(%?)(?!\w|,\d)"
)


Side = tuple[str, str]  # a label's name and value


def against_logs(review: Review) -> Iterator[Finding]:
    for clause in review.shared(clauses_of):
        yield from _own_numbers(clause)
        for ranking in movement.rankings(clause) if review.evidence.logged else ():
            pairs = _by_numbers(review, clause, ranking) or _by_labels(review, clause, ranking)
            orders = [(a.value - b.value) * ranking.sign * _orientation(a, ranking) for a, b in pairs]
            if orders and all(order < 0 for order in orders):
                yield _finding(clause, ranking.words, "the logs have the other order", pairs[0])


def _finding(clause: Clause, words: re.Match[str], reason: str, facts: Sequence[Fact] = ()) -> Finding:
    start, end = clause.place(words.span())
    message = f'"{clause.passage.text[start:end]}" has it the wrong way round: {reason}'
    advice = "turn the comparison round, or correct the values"
    return Finding(
        message, advice, [*map(str, facts)], clause.passage, (start, end), (clause.start, clause.end)
    )


def _own_numbers(clause: Clause) -> Iterator[Finding]:
    """As in "rose from 0.70 to 0.44"."""
    for move in movement.moves(clause) if "from" in clause.text else ():
        at = max(move.words.end(), move.left[1]) + 1
        numbers = _FROM_TO.match(clause.text, at)
        if not numbers or numbers[2] not in ("", numbers[4]) or re.search("rank|place|interval", clause.text):
            continue
        if (float(numbers[3]) - float(numbers[1])) * move.sign < 0:
            yield _finding(clause, move.words, f"it goes {numbers[0]}")


def _orientation(fact: Fact, ranking: Relation) -> int:
    """1 if the larger value wins, -1 if the smaller does, and 0 if the log does not say."""
    name = folded(fact.metric)
    if not ranking.merit:
        return int(fact.value >= 0)
    return _HIGH_IS_GOOD.occurs(name) - _LOW_IS_GOOD.occurs(name)


def _confirmed(review: Review) -> dict[Passage, list[Link]]:
    found = defaultdict(list)
    for link in review.links:
        if link.status == "confirmed" and len(link.facts) == 1 and not link.number.part:
            found[link.passage].append(link)
    return found


def _by_numbers(review: Review, clause: Clause, ranking: Relation) -> list[tuple[Fact, Fact]]:
    """One confirmed number on each side, of one metric."""
    links = review.shared(_confirmed).get(clause.passage, ())
    own = [link for link in links if clause.start <= link.span[0] < clause.end]
    if len(own) != 2 or own[0].facts[0].metric != own[1].facts[0].metric:
        return []
    split = clause.place(ranking.right)[0]
    return [(own[0].facts[0], own[1].facts[0])] if own[0].span[0] < split <= own[1].span[0] else []


def _holders(review: Review) -> tuple[dict[Side, list[Fact]], dict[str, list[Side]]]:
    """The facts of each text label, and the labels that begin with each term."""
    facts: dict[Side, list[Fact]] = defaultdict(list)
    for fact in review.evidence.logged:
        for name, label in fact.labels.items():
            if isinstance(label, str) and fact.kind != "flag":
                facts[name, label].append(fact)
    by_term: dict[str, list[Side]] = defaultdict(list)
    for side, held in facts.items():
        if len(held) <= MOST_FACTS and (own := [term for term in key_terms(side[1]) if term not in GENERIC]):
            by_term[own[0]].append(side)
    return facts, by_term


def _sides(review: Review, clause: Clause, span: Span) -> dict[str, str]:
    """For each label, the one value that the stretch names in full."""
    said = set(key_terms(clause.text[slice(*span)]))
    named: dict[str, list[str]] = defaultdict(list)
    for term in said:
        for name, label in review.shared(_holders)[1].get(term, ())[:MOST_FACTS]:
            if said.issuperset(key_terms(label)):
                named[name].append(label)
    return {name: labels[0] for name, labels in named.items() if len(labels) == 1}


def _by_labels(review: Review, clause: Clause, ranking: Relation) -> list[tuple[Fact, Fact]]:
    """Every pair of values that differ only in the label that the two sides name."""
    left, right = _sides(review, clause, ranking.left), _sides(review, clause, ranking.right)
    differing = [name for name in left if right.get(name, left[name]) != left[name]]
    if len(differing) != 1:
        return []
    name, facts, said = differing[0], review.shared(_holders)[0], set(key_terms(clause.text))

    def rest(fact: Fact) -> object:
        return fact.metric, frozenset(item for item in fact.labels.items() if item[0] not in (name, "#row"))

    theirs = defaultdict(list)
    for fact in facts[name, right[name]]:
        theirs[rest(fact)].append(fact)
    pairs = [(a, b) for a in facts[name, left[name]] for b in theirs[rest(a)][:20]]
    pairs = [pair for pair in pairs if not _SPREAD.occurs(folded(pair[0].metric))]
    on_named_metric = [pair for pair in pairs if said.issuperset(key_terms(pair[0].metric))]
    # "Beats", with no metric named, is wrong only if it is wrong by every measure of merit.
    return on_named_metric or [pair for pair in pairs if ranking.merit and _orientation(pair[0], ranking)]
