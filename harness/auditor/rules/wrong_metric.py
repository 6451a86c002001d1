"""A number is logged, but as something other than what its context names.

It is another metric's value, such as an AUC told as an accuracy, or that of another set, pair or layer.

Why it matters: a search for the value finds it in the logs, so this slip survives checking by eye. An AUC of
0.886 is the chance that one reading outranks another, and no classifier need reach 89% accuracy.

Example, where `auc{set: essays}` is 0.886:

    The grade tells the two kinds of request apart with nearly 90% accuracy.

Write instead:

    The grade tells the two kinds of request apart with an AUC of 0.89.
"""

from collections.abc import Iterator

from harness.auditor.finding import Finding, Review, Rule


def check(review: Review) -> Iterator[Finding]:
    for link in review.links:
        if link.status == "wrong" and link.instead:
            actual = link.instead[0]
            advice = f"say that {link.number.text} is {actual.name}"
            yield Finding(
                f"{link.number.text} is the value of {actual.name}, which is not what the words name",
                f"write {link.correction}, or {advice}" if link.facts else advice,
                [review.evidence.cite(fact) for fact in (*link.facts, actual)],
                link.passage,
                link.span,
            )


RULE = Rule("wrong-metric", check, rank=40)
