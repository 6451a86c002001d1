"""A number differs from the metric that its context names.

A number stands for every value that rounds to it, either way on a tie. The metric is the one that its own
words name, or its table's row and column, its heading and the sentences before it. A difference, a ratio, a
complement, a mean or a count of logged values is right too, where the words say that it is one.

Why it matters: a figure that was mistyped, or left over from an earlier run, looks like any other.

Example, where `gap_after{set: essays}` is 0.7176:

    After the edit the gap on the essays is 0.41.

Write instead:

    After the edit the gap on the essays is 0.72.
"""

from collections.abc import Iterator

from harness.auditor.finding import Finding, Review, Rule


def check(review: Review) -> Iterator[Finding]:
    for link in review.links:
        if link.status == "wrong" and not link.instead:
            fault = "has the wrong sign" if link.wrong_sign else "is not the logged value"
            meant = link.facts[0].formula or link.facts[0].metric
            yield Finding(
                f"{link.number.text} {fault}: {meant} is {link.correction}",
                f"write {link.correction}, or say what else {link.number.text} is",
                [review.evidence.cite(fact) for fact in link.facts],
                link.passage,
                link.span,
            )


RULE = Rule("wrong-number", check, rank=30)
