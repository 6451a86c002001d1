"""Links to a run the counts that its design fixed: "24 pairs", "99 random directions"."""

import re
from collections.abc import Sequence
from itertools import combinations

from harness.auditor.claims.metric_words import RANDOM, ROWS, SHUFFLES
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.stance import frame
from harness.auditor.claims.terms import stem
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import RunContext
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.words import is_vague
from harness.auditor.links import Link

MANY_ROWS = 20
_NO_ADJECTIVE = (
    "of|than|as|at|is|are|was|were|the|in|on|and|or|to|per|for|more|fewer|extra|further|formed|made"
)
_ADJECTIVES = rf"(?:(?!(?:{_NO_ADJECTIVE})\b)[\w']+ ){{0,3}}?"
_PAIRS = Phrases(rf"{_ADJECTIVES}pairs")
_ROWS = Phrases(rf"{_ADJECTIVES}(?:{ROWS})(?<=s)(?<!sets)(?<!splits)(?<!samples)")
PLURAL = Phrases(rf"{_ADJECTIVES}[a-z]{{3,}}s")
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
GIVES_A_SIZE = Phrases(f"(?:{_TAKES_A_SIZE})(?: (?:the|our|my|all|only|just|a set of))* | ^the | ^our")
_MAKES_A_DIRECTION = Phrases(
    "(?:direction|vector) .. (?:from|on) | (?:built|estimated|derived|computed) .. (?:direction|vector) from"
)
_HAS = re.compile(r"(?: ha[sd]| holds| contain(?:s|ed)| compris\w+| rests on| numbered|:) $")
_TOGETHER = Phrases(
    "total | all | both | together | combined | split | divided | of the \\d+ | other | rest | of which"
)
_SEVERAL = Phrases("two | three | four | five | several")  # "172 snippets in two languages"
_NEXT_TIME = Phrases("use | try | draw | next | re ?run | repeat | (?:real|full) run")
_UNITS = Phrases(
    "cents | dollars | euros | logits | nats | bits | tokens | words | seconds | degrees | times | layers"
)
_OTHER_ROWS = Phrases("other | separate | different | new | more | further | extra | additional")
_SOME_ROWS = Phrases(r"""
    dropp~ | exclud~ | discard~ | remov~ | left | remain~ | than | fewer | more | mov~ | wrong | right
    correct~ | miss~ | err~ | mis\w+ | need~ | that is | means | about | roughly | by hand | checked | read
""")


def link_planned(site: Site, facts: RunFacts) -> Link | None:
    for phrases, endings in _PLANNED.items():
        if phrases.opens(site.after):
            planned = [fact for fact in facts.settings if fact.metric.endswith(endings)]
            planned = [fact for fact in planned if fact.metric.startswith("the length")] or planned
            if right := [fact for fact in planned if fact.value == site.number.value]:
                return site.link("confirmed", right)
            some = not GIVES_A_SIZE.closes(site.before) and not site.before.endswith(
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


def link_size(site: Site, context: RunContext, facts: RunFacts) -> Link | None:
    number, in_cell = site.number, bool(site.passage.row) and not site.after.strip()
    noun = site.header if in_cell else site.after
    if site.before.endswith(("there were ", "there are ")):
        noun = re.sub(r"^ of (?:those|these|the)(?= )", "", noun)
    is_n = site.before.rstrip(" =").endswith((" n", "(n")) or site.before.rstrip(" =") == "n" or noun == "n"
    if _UNITS.opens(noun):
        return None
    if not (is_n or PLURAL.opens(noun)) or not facts.sizes or site.passage.text.startswith("-", number.end):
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
    # A half or a sum of other sets has the size of the one that is named only by luck.
    is_one_set = len(named) == 1 and not (_TOGETHER.occurs(site.sentence) or _SEVERAL.occurs(site.after))
    worked = _parts_and_sums(meant if is_one_set else sizes, site)
    right = [size for size in sizes + worked if abs(size.value - number.value) <= number.slack]
    is_named = any(mention.by == "name" for mention in sets) and not _OTHER_ROWS.opens(noun)
    sure = in_cell or is_source or is_named or (has_it and sets)
    if right and (
        not sure or any(size in meant or size.labels.get("set") in named | {None} for size in right)
    ):
        return site.link("confirmed", right)
    plural = PLURAL.search(noun)
    in_plan = plural is not None and number.value >= 20 and stem(plural[0].split()[-1]) in facts.plan_terms
    counts_rows = is_n or _PAIRS.opens(noun) or _ROWS.opens(noun) or (sets and number.value > 9) or in_plan
    earlier = site.earlier
    is_other = (
        frame(earlier) is not None
        or re.search(r"\b(?:(?<!, )each|per|every|folds?)\b", earlier + site.after[:30]) is not None
        or any(fact.value == number.value for fact in facts.settings)
    )
    is_loose = number.relation != "equals" or number.value < 3 or (number.in_words and not _PAIRS.opens(noun))
    is_far = not _PAIRS.opens(noun) and all(number.value > 5 * size.value for size in sizes)
    if not (counts_rows and meant) or is_other or is_loose or is_far:
        return None
    if (
        in_cell
        or GIVES_A_SIZE.closes(site.before)
        or (has_it and sets)
        or _describes_a_set(context)
        or (sets and number.value > max(size.value for size in meant))
    ):
        return site.link("wrong", sorted(meant, key=lambda size: abs(size.value - number.value)), right)
    return None


def _describes_a_set(context: RunContext) -> bool:
    """Many rows, in a sentence that reports no result and sets none apart, are a whole set."""
    site = context.site
    has_result = any(not is_vague(m) for m in context.mentions("metric", Distance.SENTENCE)) or any(
        not other.is_count for other in site.neighbours
    )
    is_many = site.number.value >= MANY_ROWS and not site.number.in_words and site.after.startswith(" ")
    return is_many and not has_result and not _SOME_ROWS.occurs(site.sentence)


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
