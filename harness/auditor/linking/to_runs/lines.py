"""Numbers from the plan and its history: pass lines, settings, and values before an amendment."""

import re
from collections.abc import Iterator

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.assertion import is_asserted
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import RunContext
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED

_LINE = Phrases("""
    (?:pass )?lines? | bars? | thresholds? | cut ?offs? | limits? | floor | ceiling | cap | targets?
    tolerance | (?<!lower )(?<!upper )bounds? | requir~ | need~ | demand~ | allow~ | promis~ | asked for
    called for | mark
""")
AT_A_LINE = Phrases(f"""
    {_LINE} | plan~ | (?:pre ?)?registered | criteri~ | gates? | want~ | set(?= (?:of|at|for|\\d|\\w+sel))
    short of | miss~ | against | vs | versus | clear~ | reach~ | meet~ | met | hop~ | predict~ | straddl~
    cross~ | includ~ | span~ | than | sealed | committed | alpha | rule | minimum | maximum | budget | level
    goal | bounds? | shy of
""")
# "My standard was 70%", "the 80% that we had specified" and "below the 80%" set a line, in whatever words.
_OWN_STANDARD = re.compile(
    r"\b(?:(?:my|our) (?:\w+ ){1,2}(?:of|was|is)|(?:below|above|under|over) (?:the|my|our)) $"
)
_SET_BY_US = re.compile(r" (?:that |which )?(?:we|i)\b")
_MOVED = Phrases("relax~ | revis~ | loosen~ | tighten~ | (?:was|were|we|i) (?:amended|lowered)")
_OLD_LINE = Phrases(f"(?:original|old|initial|first|earlier) (?:criterion|plan|{_LINE})")
_LINE_FILLERS = re.compile(r"(?: (?:of|was|is|at|least|most|a|the|set|to))*:? \(?$")
_EARLIER = re.compile(
    r"\b(?:amend|original|first|earlier|initial|previous|before|old\b|had\b|was\b|from\b)", re.I
)
_SETTING_WORDS = {
    "share": "split|share|train|held|hold",
    "seconds": r"sec|took|\d s\b",
    "min_gap": "gap|effect",
}


def from_the_plan(context: RunContext, facts: RunFacts) -> Iterator[Fact]:
    """Those that the number's words allow it to be."""
    site, close = context.site, _closest_words(context.site)
    # "The plan asked for at least 90% removed and 95% kept."
    goes_on = any(other.number.is_bound and other.number.end < site.number.start for other in site.neighbours)
    if (
        site.number.is_bound
        or (goes_on and site.before.endswith("and "))
        or AT_A_LINE.occurs(close)
        or _OWN_STANDARD.search(site.before)
        or _SET_BY_US.match(site.after)
        or (len(site.passage.row) > 1 and site.passage.column == 0)
        or _MOVED.occurs(site.sentence)
        or not is_asserted(site)
    ):
        yield from facts.lines
        shares = [line for line in facts.lines if line.metric in KEPT_OR_REMOVED]
        # To ask that 80% be kept is to allow a loss of 20%.
        yield from (
            map(derived.complement, shares) if _LINE.occurs(close) else derived.complements(site, shares)
        )
    near = [site.sentence, *(text for distance, text in site.context if distance <= Distance.HEADING)]
    if facts.earlier and (any(map(_EARLIER.search, near)) or _MOVED.occurs(site.sentence)):
        yield from (
            fact
            for fact in facts.earlier
            if fact.labels or not context.sharp or _LINE.occurs(site.sentence) or _MOVED.occurs(site.sentence)
        )
    for fact in facts.settings if not context.sharp or _LINE.occurs(close) else ():
        key = fact.metric.rpartition(".")[2]
        is_list = fact.metric.startswith("the length") and not site.number.whole
        if (
            key != "from"
            and not is_list
            and re.search(_SETTING_WORDS.get(key, re.escape(key[:5])), site.sentence)
        ):
            yield fact
            if key == "share":
                yield Fact(f"1 − {fact.metric}", {}, 1 - fact.value)


def recalled(context: RunContext, facts: RunFacts) -> list[Fact]:
    """The pass lines with its value, where its sentence speaks of a line, or of no metric."""
    site = context.site
    is_open = not (
        context.mentions("metric", Distance.SENTENCE)
        or context.firm_in("set")
        or context.firm_in("amplitude")
        or site.passage.row
    )
    is_recalled = is_open or _LINE.occurs(site.earlier)
    return [line for line in facts.lines if is_recalled and context.printed.is_exactly(line.value)]


def is_a_line(site: Site) -> bool:
    """Whether it can be nothing else, as in "a threshold of 0.8"."""
    return re.search(r"\b(?:line|threshold|limit|bar|cut ?off|criterion) of $", site.before) is not None


def is_an_old_line(site: Site, facts: RunFacts) -> bool:
    """Whether it is given as what an amended plan once asked, which other tools' runs do not keep."""
    return facts.is_amended and _OLD_LINE.occurs(site.before)


def meant(context: RunContext, facts: RunFacts) -> list[Fact]:
    """The pass lines of the metric, if the number is given as one."""
    site = context.site
    before = _LINE_FILLERS.sub("", site.before)
    is_given = (is_a_line(site) or _LINE.closes(before)) and not re.search(
        r"(?:of|below|above|under|over) (?:the|our|my|its) \w+$", before
    )
    if site.number.whole or not (is_given or _LINE.opens(site.after) or _LINE.fills(site.header)):
        return []
    for distance in Distance:
        metrics = context.values("metric", distance)
        if lines := [line for line in facts.lines if line.metric in metrics]:
            return lines
    return facts.lines


def _closest_words(site: Site) -> str:
    before = re.split(r"[,;]|\d%?", site.earlier)[-1].split()[-8:]
    after = re.split("[,;(]", site.after)[0].split()[:6]
    return " ".join([*before, "0", *after, site.words if site.passage.row else ""])
