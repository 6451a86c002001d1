"""Links counts to a run: "24 pairs", "99 random directions", "3 of 6", "four of the seven criteria"."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from harness.auditor.claims.metric_words import RANDOM, ROWS, SHUFFLES
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.stance import frame, is_negated
from harness.auditor.claims.terms import stem
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import RunContext
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.words import is_vague
from harness.auditor.links import Link

_NO_ADJECTIVE = (
    "of|than|as|at|is|are|was|were|the|in|on|and|or|to|per|for|more|fewer|extra|further|formed|made"
)
_ADJECTIVES = rf"(?:(?!(?:{_NO_ADJECTIVE})\b)[\w']+ ){{0,3}}?"
_PAIRS = Phrases(rf"{_ADJECTIVES}pairs")
_ROWS = Phrases(rf"{_ADJECTIVES}(?:{ROWS})(?<=s)(?<!sets)(?<!splits)(?<!samples)")
_PLURAL = Phrases(rf"{_ADJECTIVES}[a-z]{{3,}}s")
# What is counted → the end of its path in the plan.
_PLANNED = {
    Phrases(rf"(?:{RANDOM}|shuffled)(?: \w+)? ?(?:directions|vectors|draws|controls|ones)"): (
        ".random.count",
        ".shuffles",
    ),
    Phrases(rf"(?:\w+ )?(?:directions|vectors) .. (?:{RANDOM}|{SHUFFLES}) | (?:{SHUFFLES}) (?!label)\w+s"): (
        ".random.count",
        ".shuffles",
    ),
    Phrases("(?:label |random )?(?:shuffles|permutations|shufflings)"): (".shuffles", ".random.count"),
    Phrases("folds?"): (".folds",),
    Phrases("candidate layers | candidates"): ("layer.from",),
}
_TAKES_A_SIZE = (
    "on|from|over|across|with|using|used|has|had|holds?|contains?|compris~|there are|there were|of|all|n ?="
    r"|ran|wrote|t(?:ake|ook)|made|built|(?:we|i) (?!dropp|exclud|remov|discard|add)\w+ed"
)
_GIVES_A_SIZE = Phrases(f"(?:{_TAKES_A_SIZE})(?: (?:the|our|my|all|only|just|a set of))* | ^the | ^our")
_MAKES_A_DIRECTION = Phrases(
    "(?:direction|vector) .. (?:from|on) | (?:built|estimated|derived|computed) .. (?:direction|vector) from"
)
_HAS = re.compile(r"(?: ha[sd]| holds| contain(?:s|ed)| compris\w+| rests on| numbered|:) $")
_TOGETHER = Phrases(
    "total | all | both | together | combined | split | divided | of the \\d+ | other | rest | of which"
)
_NEXT_TIME = Phrases("use | try | draw | next | re ?run | repeat | (?:real|full) run")
_UNITS = Phrases(
    "cents | dollars | euros | logits | nats | bits | tokens | words | seconds | degrees | times | layers"
)
_OTHER_ROWS = Phrases("other | separate | different | new | more | further | extra | additional")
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
    return _link_planned(site, facts) or _link_size(site, context, facts)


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
    if number.out_of is None and not (_PLURAL.opens(after) or after.startswith((" pair", " row", " of "))):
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
    return follows and not _GIVES_A_SIZE.closes(site.before)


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


def _link_planned(site: Site, facts: RunFacts) -> Link | None:
    for phrases, endings in _PLANNED.items():
        if phrases.opens(site.after):
            planned = [fact for fact in facts.settings if fact.metric.endswith(endings)]
            planned = [fact for fact in planned if fact.metric.startswith("the length")] or planned
            if right := [fact for fact in planned if fact.value == site.number.value]:
                return site.link("confirmed", right)
            some = not _GIVES_A_SIZE.closes(site.before) and not site.before.endswith(
                ("against ", "beat ", "beats ", "than ")
            )
            is_future = frame(site.earlier) or _NEXT_TIME.occurs(site.earlier)
            if (
                planned
                and not is_future
                and not (some and site.number.value < min(fact.value for fact in planned))
            ):
                return site.link("wrong", planned)
    return None


def _link_size(site: Site, context: RunContext, facts: RunFacts) -> Link | None:
    number, in_cell = site.number, bool(site.passage.row) and not site.after.strip()
    noun = site.header if in_cell else site.after
    is_n = site.before.rstrip(" =").endswith((" n", "(n")) or site.before.rstrip(" =") == "n" or noun == "n"
    if _UNITS.opens(noun):
        return None
    if not (is_n or _PLURAL.opens(noun)) or not facts.sizes or site.passage.text.startswith("-", number.end):
        return None
    sizes = (
        [size for size in facts.sizes if size.metric == "pairs" and size.value]
        if _PAIRS.opens(noun)
        else facts.sizes
    )
    reach = number.end + len(re.split(r"[,;:()]| and | or | to | that | which ", site.after)[0])
    sets = [
        m for m in context.firm_in("set") if m.by != "count" and (in_cell or number.end <= m.start < reach)
    ]
    has_it = _HAS.search(site.before) is not None  # "The long set had 24 pairs."
    sets = sets or [
        m for m in context.firm_in("set") if has_it and m.end <= number.start and len(m.values) == 1
    ]
    sets = [mention for mention in sets if mention.by == "name"] or sets
    named = {value for mention in sets for value in mention.values}
    is_source = not named and _MAKES_A_DIRECTION.closes(site.before) and facts.sources
    named = facts.sources if is_source else named
    meant = [size for size in sizes if size.labels["set"] in named] or sizes
    right = [
        size
        for size in sizes + _parts_and_sums(sizes, site)
        if abs(size.value - number.value) <= number.slack
    ]
    is_named = any(mention.by == "name" for mention in sets) and not _OTHER_ROWS.opens(noun)
    sure = in_cell or is_source or is_named or (has_it and sets)
    if right and (
        not sure or any(size in meant or size.labels.get("set") in named | {None} for size in right)
    ):
        return site.link("confirmed", right)
    plural = _PLURAL.search(noun)
    in_plan = plural is not None and number.value >= 20 and stem(plural[0].split()[-1]) in facts.plan_terms
    counts_rows = is_n or _PAIRS.opens(noun) or _ROWS.opens(noun) or (sets and number.value > 9) or in_plan
    earlier = site.earlier
    is_other = (
        frame(earlier) is not None
        or re.search(r"\b(?:each|per|every|folds?)\b", earlier + site.after[:30]) is not None
        or any(fact.value == number.value for fact in facts.settings)
    )
    is_loose = number.relation != "equals" or number.value < 3 or (number.in_words and not _PAIRS.opens(noun))
    is_far = not _PAIRS.opens(noun) and all(number.value > 5 * size.value for size in sizes)
    if not (counts_rows and meant) or is_other or is_loose or is_far:
        return None
    if (
        in_cell
        or _GIVES_A_SIZE.closes(site.before)
        or (has_it and sets)
        or (sets and number.value > max(size.value for size in meant))
    ):
        return site.link("wrong", sorted(meant, key=lambda size: abs(size.value - number.value)), right)
    return None


def _parts_and_sums(sizes: Sequence[Fact], site: Site) -> list[Fact]:
    """The rows of each label or fold, and of several sets together."""
    worked = [
        Fact("rows for each label", size.labels, size.value / 2) for size in sizes if size.metric == "rows"
    ]
    for unit in ("rows", "pairs"):
        whole = [size for size in sizes if size.metric == unit and len(size.labels) == 1 and size.value]
        some = [group for count in (2, 3, 4) for group in combinations(whole[:8], count)]
        # A few small sizes add up to almost any small number.
        is_open = _TOGETHER.occurs(site.sentence) or (
            site.number.value > 100 and site.number.relation == "equals"
        )
        groups = [*some, whole] if is_open else [whole]
        worked += [Fact(f"{unit} of several sets", {}, sum(size.value for size in group)) for group in groups]
    return worked
