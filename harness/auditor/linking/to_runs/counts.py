"""Links counts to a run: "3 of 6", "two pairs flipped", "four of the seven criteria"."""

import re
from collections.abc import Iterable, Sequence

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.stance import is_negated
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import RunContext
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.sizes import GIVES_A_SIZE, PLURAL, link_planned, link_size
from harness.auditor.linking.to_runs.words import is_vague
from harness.auditor.links import Link

_JUDGMENTS = Phrases(
    "criteri(?:a|on) | gates? | predictions | pass lines | (?:registered|preregistered) (?:tests|checks)"
)
_VERDICTS = {
    "inconclusive": Phrases("inconclusive | undecided"),
    "void": Phrases("void~"),
    "fail": Phrases("fail~ | miss~ | f[ae]ll~ short | unmet"),
    "pass": Phrases(
        "pass~ | met | meets? | clear~ | held | reach~ | halved | got there | made it | succe~ | satisf~"
    ),
}
_UNCHANGED = Phrases(
    "kept | keeps? | same | (?:intended|right|expected|predicted) (?:way|direction) | as intended"
    " | avoid~ | escap~ | resist~ | without"
)


def link_count(context: RunContext, facts: RunFacts) -> Link | None:
    """None if it counts nothing that a run knows."""
    site = context.site
    if (tallies := _tallies_meant(site, context, facts)) is not None:
        return _judge_tally(site, tallies)
    if site.number.out_of is not None:
        return _any_tally(site, facts)
    return link_planned(site, facts) or link_size(site, context, facts)


def _tallies_meant(site: Site, context: RunContext, facts: RunFacts) -> list[Fact] | None:
    number, after = site.number, site.plain[site.number.end : site.clause[1]]
    after = re.split(r"[,;:(]| and ", after)[0] if not site.passage.row else f"{after} {site.words}"
    counts_judgments = _JUDGMENTS.search(
        " ".join(after.split()[:4]) if not site.passage.row else number.text + after
    )
    # "Of the criteria, 1 of 2 passed."
    is_about_them = number.out_of is not None and _verdict(after[:12]) and _JUDGMENTS.closes(site.before)
    if number.is_bound and site.passage.row:  # the pass line in a gate's row
        return None
    if counts_judgments or is_about_them or _JUDGMENTS.search(number.text.lower()):
        kinds = (
            ("gates",)
            if "gate" in (counts_judgments[0] if counts_judgments else site.before[-12:] + number.text)
            else ("criteria",)
        )
        tallies = [tally for tally in facts.tallies if tally.metric in (*kinds, "criteria and gates")]
        if verdict := _verdict(after) or (number.out_of is not None and _verdict(site.before[-25:])):
            return _with_verdict(tallies, verdict, totals=number.out_of is None)
        return _totals(tallies) + tallies or None
    if number.out_of is None and not (PLURAL.opens(after) or after.startswith((" pair", " row", " of "))):
        return None
    named = {str(name) for m in context.firm_in("metric") if not is_vague(m) for name in m.values}
    tallies = [tally for tally in facts.tallies if tally.metric in named]
    if tallies and (number.out_of is not None or _names_first(after, site, context)):
        for dimension in ("set", "amplitude"):
            allowed = context.values(dimension, Distance.OWN)
            tallies = [tally for tally in tallies if tally.labels.get(dimension) in allowed] or tallies
        if (
            is_negated(site.words)
            or _UNCHANGED.occurs(site.words)
            or re.search(r"\b(?:no|none|but)\b", site.words)
        ):
            tallies += _rests(tallies)
        is_part = after.startswith(" of ") or number.out_of is not None
        return tallies if is_part else tallies + _totals(tallies)
    cases = [tally for tally in facts.tallies if tally.metric == "cases" and tally.n == number.out_of]
    own_line = any(other.number.unit and other.number.relation != "equals" for other in site.neighbours)
    verdict = _verdict(after) or _verdict(site.before[-25:])
    if cases and verdict in ("pass", "fail") and not own_line:
        missed = _rests(cases)
        return cases + missed if site.passage.row else cases if verdict == "pass" else missed
    return None


def _names_first(after: str, site: Site, context: RunContext) -> bool:
    """Whether the things counted are the subject of the metric's word, as in "two pairs flipped"."""
    end = site.number.end + len(after)
    follows = any(site.number.end <= m.start < end and not is_vague(m) for m in context.firm_in("metric"))
    return follows and not GIVES_A_SIZE.closes(site.before)


def _verdict(words: str) -> str | None:
    found = [
        (match.start(), verdict) for verdict, phrases in _VERDICTS.items() if (match := phrases.search(words))
    ]
    if not found:
        return None
    start, verdict = min(found)
    return {"pass": "fail", "fail": "pass"}.get(verdict) if is_negated(words[:start]) else verdict


def _with_verdict(tallies: Sequence[Fact], verdict: str, *, totals: bool) -> list[Fact] | None:
    meant = [tally for tally in tallies if tally.labels["verdict"] == verdict]
    if verdict == "fail":  # writers also say "failed" of all that did not pass
        meant += _rests(tally for tally in tallies if tally.labels["verdict"] == "pass")
    return meant + _totals(meant if totals else ()) or None


def _rests(tallies: Iterable[Fact]) -> list[Fact]:
    return [Fact(f"all but {t.name}", {}, t.n - t.value, n=t.n) for t in tallies if t.n]


def _totals(tallies: Iterable[Fact]) -> list[Fact]:
    return [Fact(f"the total for {tally.metric}", {}, tally.n) for tally in tallies if tally.n]


def _judge_tally(site: Site, tallies: Sequence[Fact]) -> Link | None:
    if right := [tally for tally in tallies if _agrees(site, tally)]:
        return site.link("confirmed", right)
    # "One criterion" and "two gates" often pick some out, and count nothing.
    picks_out = site.number.out_of is None and site.number.value <= 2 and site.number.in_words
    if picks_out and not any(tally.metric in ("flipped", "backwards") for tally in tallies):
        return None
    return site.link("wrong", sorted(tallies, key=lambda tally: tally.n != site.number.out_of))


def _agrees(site: Site, tally: Fact) -> bool:
    number = site.number
    if number.out_of is None or tally.n in (None, number.out_of):
        return tally.value == number.value or (
            number.relation != "equals" and abs(tally.value - number.value) <= number.slack
        )
    # "One row in six" is a share, and not a count.
    is_share = " in " in number.text or number.relation == "about"
    return bool(
        is_share
        and tally.n
        and number.out_of
        and abs(tally.value / tally.n - number.value / number.out_of) < 0.04
    )


def _any_tally(site: Site, facts: RunFacts) -> Link | None:
    right = [tally for tally in facts.tallies + _rests(facts.tallies) if tally.n and _agrees(site, tally)]
    return site.link("confirmed", right) if right else None
