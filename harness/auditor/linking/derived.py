"""Numbers that a writer works out from logged ones: a difference, a ratio, a complement, a mean.

Among enough pairs some difference matches anything, so each kind needs its cue in the number's own words,
and is sought only among the facts that the context names.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from harness.auditor.claims.phrases import Phrases
from harness.auditor.evidence import Fact
from harness.auditor.linking.sites import Site
from harness.auditor.logs.repeats import mean_and_deviation

_COMPARATIVE = """
    (?:high|low|bigg|larg|small|bett|great|few|strong|weak|wid|narrow|fast|slow|long|short)er | worse | more
    less | ahead | behind | above | below | short | shy | apart | over | under | off | away | up | down
    clear | too
"""
_CHANGE = """
    differ~ | chang~ | delta | [δ∆] | diff | lead~ | gains? | gained | drops? | dropp~ | f[ae]ll~
    r[io]s(?:e|es|ing) | increas~ | decreas~ | improv~ | reduc~ | declin~ | los[ets]~ | shr[aiu]nk~
    gr[eo]w~ | cuts? | boost~ | lift~ | margins? | gaps? | advantage | edge | deficit | shortfall | swing
    spread | jump~ | costs? | adds? | worth | mov(?:e|es|ed) | shift~ | trail~ | beats? | vs | minus
    effect | closes? | buys? | bought | rais~ | lower~
"""
_AFTER_DIFFERENCE = Phrases(rf"(?!of the)(?:\w+ ){{0,3}}(?:{Phrases(_COMPARATIVE)}|{Phrases(_CHANGE)})")
_COMPARATIVE_NEXT = Phrases(
    r"(?!after|under|over|per|other)\w+er | more | less | worse | above | below | short"
)
_BEFORE_DIFFERENCE = Phrases(rf"(?:by|within|up|down|{Phrases(_CHANGE)})(?: (?!to|from|at)\w+){{0,2}}")
_COLUMN_OF_DIFFERENCES = Phrases("""
    differ~ | chang~ | delta | [δ∆]\\w* | diff | lead | gains? | drops? | fall | rise | increase | decrease
    improv~ | reduction | loss | lift | margin | gap | advantage | vs | minus | effect | over | against | -
    worse | better
""")
_SHIFT = Phrases("shift~")
_RATIO = Phrases("ratio | factor | multipl~ | relative | as (?:much|large|big|far|many|high|strong)")
_OF_ANOTHER = Phrases("of (?:the|its|that|what|their)")
OPPOSITE = Phrases(r"""
    not | \w+n't | un(?:recover|explain|chang|touch|read|account|affect)~ | remain~ | left | leav~ | rest
    other | still | (?:intended|right|expected|predicted|correct|same) (?:way|direction|sign) | as intended
    with the (?:sign|push) | errors? | wrong~ | mis(?:s|class|tak)~ | elsewhere | outside | short | lost
    los(?:s|es|ing) | fail~ | incorrect~ | shortfall | avoid~
""")
_HEADROOM = Phrases("distance | headroom | perfect | ceiling | errors? | mistakes | remaining")
_MEDIAN = Phrases("median | typical~")
_SUM = Phrases("total~ | sum | summed | in all | all | altogether | combined")
_AVERAGE = Phrases(
    "means?(?! pool) | averag~ | avg | overall | (?<!mean )pooled | across | total | in all | altogether"
    f" | {_MEDIAN}"
)


def is_difference(site: Site) -> bool:
    number = site.number
    if number.unit == "times" or number.part in ("from", "to", "low", "high"):
        return False
    if site.passage.row and not (site.before + site.after).strip():
        return (
            number.unit == "points"
            or _COLUMN_OF_DIFFERENCES.occurs(site.words)
            or (number.signed and not _SHIFT.occurs(site.words))
        )
    is_signed = number.signed and not _SHIFT.occurs(site.before)
    return number.unit == "points" or is_signed or is_worded_as_difference(site)


def is_worded_as_difference(site: Site) -> bool:
    is_led = _BEFORE_DIFFERENCE.closes(site.before) and not site.after.startswith(" of the")
    return is_led or _AFTER_DIFFERENCE.opens(site.after.split(",")[0])


def is_compared(site: Site) -> bool:
    """As in "the slope was 0.1 higher", which does not give the slope."""
    return _COMPARATIVE_NEXT.opens(site.after)


def is_ratio(site: Site) -> bool:
    return (
        site.number.unit == "times"
        or site.is_share_of_count
        or _RATIO.occurs(site.words)
        or (_OF_ANOTHER.opens(site.after) and not site.before.endswith("within "))
    )


def from_pairs(site: Site, pairs: Iterable[tuple[Fact, Fact]]) -> Iterator[Fact]:
    """Every difference or ratio of these pairs that the number's words allow, whatever its value."""
    number = site.number
    difference, ratio = is_difference(site), is_ratio(site)
    headroom = _HEADROOM.occurs(site.words)
    relative = number.is_share
    allowed = {
        "difference": difference,
        "ratio": ratio,
        "change": difference and relative,
        "headroom": relative and headroom,
    }
    for first, second in pairs if difference or ratio else ():
        for a, b in ((first, second), (second, first)):
            yield from (fact for name, fact in of_pair(a, b).items() if allowed[name])


def of_pair(a: Fact, b: Fact) -> dict[str, Fact]:
    worked = {"difference": _worked(a.value - b.value, "{} − {}", a, b)}
    if b.value:
        worked["ratio"] = _worked(a.value / b.value, "{} / {}", a, b)
        worked["change"] = _worked((a.value - b.value) / abs(b.value), "the change to {} from {}", a, b)
    if 0 < b.value < a.value <= 1:
        worked["headroom"] = _worked((a.value - b.value) / (1 - b.value), "the way to 1 at {} from {}", a, b)
    return worked


def complements(site: Site, facts: Iterable[Fact], *, uncued: bool = False) -> Iterator[Fact]:
    """With `uncued`, three digits that match need no word such as "not" or "left"."""
    close = " ".join([*site.before.split()[-6:], "0", *site.after.split()[:9]])
    is_precise = site.number.has_digits(3) and not site.passage.row and uncued
    if OPPOSITE.occurs(site.words if site.passage.row else close) or is_precise:
        yield from (complement(fact) for fact in facts if 0 <= fact.value <= 1)


def complement(fact: Fact) -> Fact:
    return _worked(1 - fact.value, "1 − {}", fact)


def is_average(site: Site) -> bool:
    words = site.sentence.replace("across", "") if len(site.in_list) > 1 else site.sentence
    return _AVERAGE.occurs(words)


def summaries(group: Sequence[Fact], site: Site) -> Iterator[Fact]:
    """Of facts of one metric: their mean, their median or sum if it is asked for, or for a ± their spread."""
    if len(group) < 2:
        return
    values, count = [fact.value for fact in group], len(group)
    mean, deviation = mean_and_deviation(values)
    shared = {
        name: value
        for name, value in group[0].labels.items()
        if all(f.labels.get(name) == value for f in group)
    }
    centres = {"mean": mean}
    centres |= {"median": median(values)} if _MEDIAN.occurs(site.sentence) else {}
    centres |= {"sum": mean * count} if _SUM.occurs(site.sentence) else {}
    for name, value in (spreads(deviation, count) if site.number.part == "spread" else centres).items():
        yield Fact(f"the {name} of {count} values of {group[0].metric}", shared, value, kind="summary")


def spreads(deviation: float, count: int) -> dict[str, float]:
    error = deviation / count**0.5
    population = deviation * ((count - 1) / count) ** 0.5
    return {"sd": deviation, "population sd": population, "standard error": error, "95% margin": 1.96 * error}


def _worked(value: float, form: str, *facts: Fact) -> Fact:
    return Fact(form.format(*(fact.name for fact in facts)), {}, value, kind="summary")
