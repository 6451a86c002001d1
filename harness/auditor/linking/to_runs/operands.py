"""Which of a run's facts a writer may have worked a number out from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.index import Index
from harness.auditor.linking.to_runs.context import RunContext, features
from harness.auditor.linking.to_runs.facts import RunFacts
from harness.auditor.linking.to_runs.lines import AT_A_LINE
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED
from harness.results import Label

MOST_OPERANDS = 40
_COMPARABLE = (
    {"probe_f1", "layer_f1", "test_f1", "embedder_f1", "words_f1", "shuffled_f1"},
    {"shift", "random_shift"},
    {"recovered", "recovered_reverse"},
    {"removed_gap", "random_worst"},
    {"shift", "gap"},
)
_FIXED_LEVELS = (Fact("chance", {}, 0.5), Fact("a perfect score", {}, 1))
TWO_THINGS = Phrases(r"""
    than | between | differen~ | swing | spread | range | span~ | apart | more | less | extra
    \w{3,}(?<!low)er
""")
AT_AN_END = re.compile(
    r"interval|error bar|\bci\b|bound|\bend\b(?! with| up| at)|as (?:low|high|small|large|little|much) as"
    r"|(?:upper|lower|confidence) limit|(?:any|some)where|plausibl|compatible"
)


class Operands:
    def __init__(
        self,
        context: RunContext,
        index: Index,
        facts: RunFacts,
        beside: Sequence[Fact],
        recent: Sequence[Fact],
    ) -> None:
        """`beside` are the facts of its sentence's or row's other numbers; `recent`, of those just before."""
        self._context, self._index, self._facts = context, index, facts
        self.beside, self._recent = beside, recent

    @cached_property
    def named(self) -> list[Fact]:
        """The facts that have, for each label, any value that the context names."""
        context, wishes = self._context, []
        for distance in list(Distance)[1:]:
            near = {
                mention.dimension
                for level in Distance
                if level <= distance
                for mention in context.near[level]
            }
            fine_first = sorted(
                near - {"stage", "step"}, key=lambda name: (name not in ("pair", "layer"), name)
            )
            # The embedder has no pooling and a gap no label, yet each is compared under any.
            wishes += [
                features(
                    name,
                    [*context.values(name, distance), *[None] * (name in ("pooling", "amplitude", "label"))],
                )
                for name in fine_first
            ]
        wishes += [
            features(name, [None])
            for name in ("pair", "layer")
            if not context.values(name, Distance.SENTENCE)
        ]
        return self._index.at(self._index.narrowed(wishes, most=MOST_OPERANDS))

    @cached_property
    def from_pairs(self) -> list[Fact]:
        """Where its words name a metric, that is one of the two."""
        sharp = {name for mention in self._context.sharp for name in mention.values}
        is_free = not sharp or not sharp.isdisjoint(KEPT_OR_REMOVED)
        pairs = (
            pair
            for pair in self._pairs()
            if is_free or any(self._facts.facets(f)["metric"] in sharp or f in self.beside for f in pair)
        )
        return list(derived.from_pairs(self._context.site, pairs))

    @cached_property
    def compared(self) -> list[Fact]:
        """What is worked out from two things that the sentence names, or else from the last two quoted."""
        named = {
            name: self._context.values(name, Distance.SENTENCE)
            for name in ("metric", "set", "pair", "layer", "pooling", "amplitude")
        }
        pairs = []
        for pair in self._pairs():
            first, second = map(self._facts.facets, pair)
            apart = differing(first, second) or set()
            if apart and all({first[name], second[name]} <= named.get(name, set()) for name in apart):
                pairs.append(pair)
        if self._context.site.number.unit == "times":
            pairs = [pair for pair in pairs if self._facts.facets(pair[0])["metric"] in named["metric"]]
        if not any(named.values()):  # "That is a 14-point lead."
            pairs = [pair for pair in self._pairs() if set(pair) == set(self._recent[-2:])]
        return [fact for fact in derived.from_pairs(self._context.site, pairs) if fact.value > 0]

    def worked(self) -> Iterator[Fact]:
        site = self._context.site
        yield from self.from_pairs
        yield from derived.complements(site, [*self.beside, *self.named])
        for group in self._groups() if derived.is_average(site) else ():
            yield from derived.summaries(group, site)

    def ends(self) -> Iterator[Fact]:
        """The ends of intervals, where its words speak of one."""
        site = self._context.site
        if site.number.of_range or AT_AN_END.search(site.sentence):
            for fact in [*self.named, *self.beside, *self._recent]:
                yield from (Fact(f"an end of {fact.name}", {}, end) for end in fact.interval or ())

    def _pairs(self) -> Iterator[tuple[Fact, Fact]]:
        """Facts that are alike but for one thing, and each with its line or its value before an amendment."""
        sentence, quoted = self._context.site.sentence, {*self.beside, *self._recent}
        facets = {fact: self._facts.facets(fact) for fact in [*self.beside, *self._recent, *self.named]}
        places = [
            m for m in self._context.firm if m.dimension in ("amplitude", "pair", "set") and m.by == "name"
        ]
        places = list({m.dimension: m for m in reversed(places)}.values())
        is_ratio = derived.is_ratio(self._context.site) or self._context.site.number.unit == "percent"
        for first, second in combinations(facets, 2):
            apart = differing(facets[first], facets[second])
            # The difference of two labels' means is the gap, which has been tried under its own name.
            if apart is None or (apart == {"label"} and facets[first]["metric"] == "mean" and not is_ratio):
                continue
            # A shift is a change already, so "lowered it by 0.4" is no difference of two.
            if first.metric == second.metric == "shift" and not (is_ratio or TWO_THINGS.occurs(sentence)):
                continue
            named = all(fact in quoted or self._names(facets[fact], apart) for fact in (first, second))
            named = named and all(
                any(facets[f].get(m.dimension) in m.values for f in (first, second)) for m in places
            )
            both_quoted = first in quoted and second in quoted and len(apart) <= 2
            if (
                named
                and not {"set", "stage"} <= apart
                and (len(apart) == 1 or first in self.beside or both_quoted)
            ):
                yield first, second
        others = self._facts.lines * AT_A_LINE.occurs(sentence) + self._facts.earlier
        yield from ((fact, other) for fact in facets for other in others if other.metric == fact.metric)
        if re.search("chance|coin|perfect", sentence):
            yield from ((fact, level) for fact in facets for level in _FIXED_LEVELS)

    def _names(self, facets: Mapping[str, Label], dimensions: set[str]) -> bool:
        """A set that the writer compares is a set that the writer has named."""
        return "set" not in dimensions or facets["set"] in self._context.values("set", Distance.HEADING)

    def _groups(self) -> Iterator[list[Fact]]:
        """The values of a named metric along one label."""
        named = (m for m in self._context.firm if m.by == "name" and len(m.values) < 3)
        fixed = {m.dimension for m in named} & {"amplitude", "set", "label", "layer"}
        allowed = {name: self._context.values(name, Distance.OWN) for name in fixed}
        logged = [
            fact
            for fact in self.named
            if fact.kind == "logged" and all(fact.labels.get(name) in allowed[name] for name in fixed)
        ]
        for fact in logged[:10]:
            facets = self._facts.facets(fact)
            for free in sorted({"pair", "layer", "amplitude", "seed", "model.id", "set", "label"} - fixed):
                needs = [features(name, [value]) for name, value in facets.items() if name != free]
                group = self._index.at(self._index.narrowed(needs=needs, most=256))
                yield [
                    other
                    for other in group
                    if other.labels.keys() == {*fact.labels, free} and other.kind == "logged"
                ]


def differing(first: Mapping[str, Label], second: Mapping[str, Label]) -> set[str] | None:
    """The labels in which two facts differ, or None if their metrics cannot be compared."""
    metrics = {first["metric"], second["metric"]}
    if len(metrics) > 1 and not any(metrics <= comparable for comparable in _COMPARABLE):
        return None
    apart = {name for name in first.keys() & second.keys() if first[name] != second[name]} - {"form"}
    return apart - {"step"} if "set" in apart else apart
