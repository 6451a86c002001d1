"""Finds the pairs of logged values that a comparison may mean: each is one reading of the claim."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from harness.auditor.claims import measures
from harness.auditor.claims.axes import USUAL, Placed, laid_out
from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Span
from harness.auditor.claims.reading import Reading
from harness.auditor.claims.scale import Scale
from harness.auditor.claims.selection import Selection
from harness.auditor.claims.sides import Side, sides_of
from harness.auditor.claims.support import Support, set_of, value
from harness.auditor.claims.topic import Distance, Topic
from harness.auditor.claims.words.direction import EDITED, IN_THE_END, OF_THE_TWO, THE_LINE
from harness.auditor.claims.words.measure import OF_A_PUSH, UNLOGGED
from harness.results import Label, Metric

_SUBJECT = re.compile(r" ?(?:so |and |but )?(\w+) (?:is|was|has|had|gives|gave|produce[sd])\b")


@dataclass(frozen=True)
class Contest:
    first: Metric
    second: Metric
    measure: str = ""
    case: Label | None = None  # where the claim is made of "both", the one that this pair stands for

    @property
    def values(self) -> tuple[float, float]:
        first, second = value(self.first), value(self.second)
        return (abs(first), abs(second)) if self.measure in measures.SIZED else (first, second)

    @property
    def difference(self) -> float:
        return self.values[0] - self.values[1]


class _Joined(Metric, frozen=True, kw_only=True):
    """Two values under the labels of both, so that a topic can narrow them as one."""

    first: Metric
    second: Metric


def contests(reading: Reading, left: Span, right: Span, *, merit: bool = False) -> list[Contest]:
    """Those of two stretches of the clause, along the likeliest axis that has any.

    Where nothing says what the other side is, no axis is sure, so each one counts.
    """
    sides, found = sides_of(reading), []
    if THE_LINE.occurs(reading.text[slice(*right)]) and not sides.named(right).keys() & {"reader", "source"}:
        return [] if merit or reading.says(UNLOGGED) else _with_the_line(reading, left)
    if pushes := _by_heading(reading, left, right):
        return pushes
    for ours, theirs in sides.opposed(left, right):
        axis = next(iter(theirs))
        if axis == "when":
            names = measures.of_change(reading, left, sides.touched(left))
        else:
            names = measures.of_ranking(reading, (left[0], max(left[1], right[1])), axis, merit=merit)
        pairs = by_any_measure(reading, names, ours, theirs, left)
        # Two edits start from one baseline, which is no contest between them.
        found += [pair for pair in pairs if axis != "step" or pair.difference]
        if found and (right[0] < right[1] or reading.says(OF_THE_TWO)):
            break
    return found


def _by_heading(reading: Reading, left: Span, right: Span) -> list[Contest]:
    """As in "warmth is the more potent": where a run only steers, each end of the direction names a sign."""
    steps = reading.run.steps_of("steer")
    subject = _SUBJECT.match(reading.text, *left)
    if len(steps) != 1 or reading.run.steps_of("ablate") or not subject or not reading.says(OF_A_PUSH):
        return []
    named = sides_of(reading).named(left).keys() | sides_of(reading).named(right).keys()
    sign = Scale(reading.run, next(iter(steps))).push(subject[1])
    if not sign or named & {"sign", "source"} or ("set" in named and "label" not in named):
        return []
    return between(reading, ["push"], {"sign": {sign}}, {"sign": {-sign}})


def by_any_measure(
    reading: Reading, names: Sequence[str], ours: Side, theirs: Side, span: Span = (0, 0)
) -> list[Contest]:
    """The pairs of these measures, with those of any that the clause may have carried over."""
    pairs = between(reading, names, ours, theirs, span)
    return pairs and pairs + between(reading, measures.carried_over(reading), ours, theirs, span)


def changes(reading: Reading, names: Sequence[str], span: Span = (0, 0)) -> list[Contest]:
    """After an edit, against before it."""
    return between(reading, names, {"when": {"after"}}, {"when": {"before"}}, span)


def between(
    reading: Reading, names: Sequence[str], ours: Side, theirs: Side, span: Span = (0, 0)
) -> list[Contest]:
    """The pairs of these measures that have the two sides' labels, and are otherwise alike.

    What the span says of them outranks the rest of the clause.
    """
    sides = sides_of(reading)
    if "label" in ours and reading.named("pair", Distance.SENTENCE):
        return []  # a pair's own means are not logged
    topic = _topic(reading, span, names).without(*ours, sides.both, *(["pair"] if "set" in ours else []))
    of_pairs = "pair" in ours or bool(topic.mentions("pair", Distance.PARAGRAPH))
    values = _measured(reading.run, tuple(names))
    values = values if of_pairs else values.having("pair", [None])
    joined = _joined(_on_side(values, ours), _on_side(values, theirs), frozenset(ours))
    meant = topic.among(joined, Distance.HEADING)
    return [Contest(pair.first, pair.second, pair.metric, pair.labels.get(sides.both)) for pair in meant]


@lru_cache(maxsize=64)
def _measured(run: Support, names: tuple[str, ...]) -> Selection[Placed]:
    return Selection(placed for name in names for placed in laid_out(run).get(name, ()))


def _on_side(values: Selection[Placed], side: Side) -> Selection[Placed]:
    for axis, labels in side.items():
        values = values.having(axis, labels)
    return values


@lru_cache(maxsize=64)
def _joined(
    firsts: Selection[Placed], seconds: Selection[Placed], axes: frozenset[str]
) -> Selection[_Joined]:
    """Each value of one side with those of the other that differ only along these axes."""
    pairs = list(_alike([*firsts], [*seconds], axes))
    # Each set may have a step of its own.
    matched, apart = {id(first) for first, _ in pairs}, axes | {"set" if "step" in axes else "step"}
    pairs += _alike([first for first in firsts if id(first) not in matched], [*seconds], apart)
    return Selection(
        _Joined(a.metric, b.labels | a.labels, None, first=a.logged, second=b.logged) for a, b in pairs
    )


def _topic(reading: Reading, span: Span, names: Sequence[str]) -> Topic:
    sides = sides_of(reading)
    # Amid talk of an edit, a level may be that before it or after. A gap is that before, unless it says not.
    is_open = EDITED.occurs(f"{reading.previous} {reading.clause.sentence}") and "gap" not in names
    usual = [
        Mention(axis, frozenset([label]), 0, 0)
        for axis, label in USUAL.items()
        if axis != "when" or not is_open
    ]
    own = [(Distance.OWN, layer) for layer in (sides.within(span), sides.own, usual)]
    context = Topic(sides.context)
    # "At the top setting" does not keep the sign of the sentence before.
    context = context.without("sign") if reading.mentions_of("amplitude") else context
    topic = Topic([*own, *context.layers])
    return topic.without("when") if reading.says(IN_THE_END) else topic


def _alike(
    firsts: Sequence[Placed], seconds: Sequence[Placed], apart: frozenset[str]
) -> Iterator[tuple[Placed, Placed]]:
    """Pairs of one measure that agree on every axis that both sides have, but for those set apart."""
    for measure in dict.fromkeys(first.metric for first in firsts):
        ours, theirs = ([v for v in side if v.metric == measure] for side in (firsts, seconds))
        shared = sorted({a for v in ours for a in v.labels} & {a for v in theirs for a in v.labels} - apart)
        index = defaultdict(list)
        for second in theirs:
            index[tuple(map(second.labels.get, shared))].append(second)
        for first in ours:
            yield from ((first, second) for second in index[tuple(map(first.labels.get, shared))])


def _with_the_line(reading: Reading, left: Span) -> list[Contest]:
    """The metric that is named, against the plan's lines for it."""
    run = reading.run
    named = next((m.values for m in reading.mentions_of("metric") if left[0] <= m.start < left[1]), ())
    return [
        Contest(metric, Metric("line", {"criterion": name}, bound))
        for metric in reading.narrow(*sorted(map(str, named)), within=Distance.HEADING)
        for name in run.judging(metric)
        if not run.criteria[name].minus and not run.criteria[name].abs
        for bound in run.criteria[name].line.values()
    ]


def with_random(reading: Reading, topic: Topic) -> list[Contest]:
    """The real direction's effect, against that of random ones."""
    run, found = reading.run, []
    for random in topic.narrow(run.select("random_shift", "random_worst"), Distance.HEADING):
        if real := run.beside(random, "shift" if random.metric == "random_shift" else "removed_gap"):
            found.append(Contest(real, random, "push"))
    return found


def siblings(
    reading: Reading, topic: Topic, names: Sequence[str], dimension: str
) -> list[dict[Label, Metric]]:
    """The values that the topic may mean, in groups that differ only in one label."""
    apart = (
        {dimension, "step"}
        if dimension == "set"
        else {dimension, "set"}
        if dimension == "step" and not reading.run.directions
        else {dimension}
    )
    if dimension == "set" and len(set(reading.run.kinds.values())) < len(reading.run.kinds):
        topic = topic.without("step")  # each set may have a step of its own
    having = [metric for metric in reading.run.select(*names) if dimension in metric.labels]
    groups: dict[object, dict[Label, Metric]] = defaultdict(dict)
    for metric in topic.without(dimension, "metric").narrow(having, Distance.HEADING):
        key = frozenset(item for item in metric.labels.items() if item[0] not in apart)
        family = "probe_f1" if metric.metric == "test_f1" else metric.metric  # one probe, on other rows
        groups[family, key][metric.labels[dimension]] = metric
    return list(groups.values())


def steered_levels(reading: Reading) -> list[Contest]:
    """The mean reading under steering, against the same unsteered."""
    run = reading.run

    def readout(metric: Metric) -> object:
        return run.steps.get(str(metric.labels.get("step")), {}).get("readout")

    return [
        Contest(Metric("mean + shift", shift.labels, value(mean) + value(shift)), mean)
        for shift in reading.steering_shifts()
        for mean in run.whole("mean", set=set_of(shift))
        if value(mean) > 0 and readout(mean) == readout(shift)
    ]
