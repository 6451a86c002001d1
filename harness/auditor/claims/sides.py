"""Which two things a comparison sets side by side, as labels along an axis.

A side that is left unsaid is the usual one, or the one that the words before named, else any of the others.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from harness.auditor.claims.axes import AXES, USUAL, along_axes, axes_of
from harness.auditor.claims.mention import Mention
from harness.auditor.claims.metric_words import RANDOM
from harness.auditor.claims.phrases import Phrases, Span
from harness.auditor.claims.reading import Reading
from harness.auditor.claims.topic import Distance, Topic
from harness.results import Label

Side = Mapping[str, set[Label]]  # its labels, by axis

_PRONOUNS = {
    "label": Phrases(r"(?:rat|scor|grad|mark|rank|judg)(?:e?s|e?d) them | ^(?:they|these|those)(?! \w+s\b)"),
    "step": Phrases("^it .. of the two (?:edits|directions) | ^that one"),
    "set": Phrases(r"""
        t?here(?! is| was| are| were) | (?:on|for|with) (?:those|these|them)(?! \w)
        ^(?:these|those|they|their)
    """),
}
_BOTH = {
    "pooling": Phrases(r"(?:both|either|whichever) (?:\w+ ){0,2}poolings?"),
    "label": Phrases("both (?:groups|sides|labels|kinds|versions|conditions|classes|types)"),
    "way": Phrases("(?:both|either) (?:directions?|ways?)"),
    "dose": Phrases("(?:both|either) (?:amplitudes?|doses?|strengths?)"),
    "set": Phrases("(?:both|either|each) (?:sets?|tasks?|languages?|domains?)"),
}
_IT_IS = Phrases("it(?:'s| is| was| does| did)")
_THE_REST = Phrases(r"(?:(?:the|both|all|either|any|every) )+(?:others?|rest) | them all")
_THAT = Phrases("(?:that|this|it|them|those|these)(?: (?:one|figure|number|was|is|did|does))?")
_ONLY_WHERE = Phrases("(?:it|them) (?:at|on|under|with)")  # as in "loses to it at the last token"
_LIKEWISE = Phrases(r"^ ?(?:on|for|in|with|without) | ones?")  # as in "larger for sums than for digits"
_A_PLACE = Phrases(r"(?:at|on|in|for|with|under)(?! fact| average| turn| short| truth| balance)(?: \S+){0,2}")
_YET_MORE = Phrases(r"\w+er (?:still|yet|again) | (?:even|still) (?:\w+er|more)")
_VERSUS = Phrases(r"(?:vs\.?|versus|against) [^:]*")


class Sides:
    """What one clause offers to compare. Ask through `sides_of`."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._labels = reading, axes_of(reading.run)
        self.own = along_axes(reading.run, reading.text, reading.mentions)
        self.context = [(far, along_axes(reading.run, "", layer)) for far, layer in reading.topic.layers[1:]]
        # The rest of the sentence comes as two layers: what is before the clause, and what is after.
        outside = [layer for far, layer in self.context if far > Distance.OWN]
        self._before = outside[:1] + outside[2:]
        both = (axis for axis, words in _BOTH.items() if reading.says(words))
        self.both = next((axis for axis in both if not self.in_order(axis, (0, len(reading.text)))), "")

    def within(self, span: Span) -> list[Mention]:
        return [mention for mention in self.own if span[0] <= mention.start < span[1]]

    def named(self, span: Span) -> dict[str, set[Label]]:
        """The axes on which this stretch of the clause singles out some labels."""
        return self._singled_out(self.within(span))

    def _singled_out(self, mentions: list[Mention]) -> dict[str, set[Label]]:
        topic, axes = Topic([(Distance.OWN, mentions)]), {m.dimension for m in mentions} & self._labels.keys()
        in_order = [axis for axis in (*AXES, *sorted(axes - set(AXES))) if axis in axes]
        meant = {axis: topic.values(axis, self._labels[axis]) for axis in in_order}
        return {axis: labels for axis, labels in meant.items() if labels != self._labels[axis]}

    def touched(self, span: Span) -> set[str]:
        """The axes of which it names one label, several or both."""
        named = {m.dimension for m in self.within(span) if m.values & self._labels.get(m.dimension, set())}
        return named | {self.both} - {""}

    def in_order(self, axis: str, span: Span) -> list[Label]:
        mentions = sorted((m for m in self.within(span) if m.dimension == axis), key=lambda m: m.start)
        said = dict.fromkeys(label for mention in mentions for label in sorted(mention.values, key=str))
        return [label for label in said if label in self._labels.get(axis, ())]

    def earlier(self, axis: str, but: frozenset[Label] | set[Label] = frozenset()) -> set[Label]:
        """The labels that the words before the clause name last."""
        reading = self._reading
        layers = self._before
        if axis in USUAL:  # which a topic does not hold
            text = reading.clause.sentence.partition(reading.clause.text)[0] or reading.previous
            layers = [along_axes(reading.run, text, ())]
        return next(
            filter(None, (self._singled_out(layer).get(axis, set()) - but for layer in layers)), set()
        )

    def fellows(self, axis: str, said: set[Label]) -> set[Label]:
        """The other labels of an axis: those of the same contrast, if there are any."""
        run, rest = self._reading.run, self._labels.get(axis, set()) - said - {"shuffled"}
        groups = map(run.kin if axis == "set" else run.contrast, run.set_names)
        kin = {label for group in groups if axis in ("set", "label") and said & set(group) for label in group}
        if axis == "step":  # one edit's rival has another direction
            own = {run.direction_of(str(step)) for step in said}
            kin = {step for step in run.kinds if run.direction_of(step) not in (*own, None)}
        return rest & kin or rest

    def other(self, axis: str, said: set[Label]) -> set[Label]:
        """The other side, where only one is said."""
        latest = [m for m in next(filter(None, self._before), []) if m.dimension == axis == "layer"][-1:]
        if latest and latest[0].values - said and self._reading.says(_YET_MORE):  # it goes on from the last
            return set(latest[0].values - said)
        usual = {USUAL[axis]} - said if axis in USUAL else set()
        fellows = self.fellows(axis, said)
        return usual | self.earlier(axis, self._labels.get(axis, set()) - fellows) or fellows

    def is_a_place(self, axis: str, span: Span) -> bool:
        """Whether the axis only says where, as in "at layer 6"."""
        befores = (self._reading.text[: m.start] for m in self.within(span) if m.dimension == axis)
        return any(_A_PLACE.closes(before.rpartition(",")[2]) for before in befores)

    def opposed(self, left: Span, right: Span) -> Iterator[tuple[Side, Side]]:
        """The ways in which the two stretches may differ, likeliest first."""
        text = self._reading.text
        said = text[slice(*right)]
        is_against_random = RANDOM.occurs(self._reading.clause.sentence) and not RANDOM.occurs(text)
        if _ONLY_WHERE.opens(said) or (is_against_random and not said):
            return
        if not said and (versus := _VERSUS.search(text[: left[1]])) and versus.start() > left[0]:
            yield from self.opposed((left[0], versus.start()), versus.span())
        nearest = max(text.rfind(", ", *left), text.rfind(" and a ", *left), left[0]), left[1]
        ours = self.named(left) | self.named(nearest)
        theirs = {} if _THE_REST.opens(said) else self.named(right)
        if RANDOM.occurs(said):
            theirs = {axis: labels for axis, labels in theirs.items() if axis in ("source", "reader")}
        if "pooling" in theirs and theirs.get("reader") == ours.get("reader", {"probe"}):
            del theirs["reader"]  # a pooling names the probe only to set it against another reader
        if RANDOM.occurs(text[slice(*left)].rpartition(" and ")[2]) and "reader" not in ours:
            theirs = {"source": {"real"}}
        if differing := [axis for axis in theirs if axis in ours and ours[axis].isdisjoint(theirs[axis])]:
            yield {axis: ours[axis] for axis in differing}, {axis: theirs[axis] for axis in differing}
        for axis, other in theirs.items():
            if (own := ours.get(axis) or self.other(axis, other)) != other:
                yield {axis: own - other or own}, {axis: other - own or other}
        if (
            _THAT.fills(said)
            and "reader" in ours
            and (last := self.earlier("reader")).isdisjoint(ours["reader"])
        ):
            yield {"reader": ours["reader"]}, {"reader": last}
        if not said or _THAT.fills(said) or _THE_REST.opens(said):
            yield from self._with_the_unsaid(self._pointed_at(bool(ours.keys() - {"step"})) | ours, left)
        elif _LIKEWISE.occurs(said) and not theirs.keys() - {"step"}:
            yield from self._with_the_unsaid({a: ours[a] for a in ours if a in ("set", "label")}, left)

    def _pointed_at(self, names_its_own: bool) -> dict[str, set[Label]]:
        """What a pronoun stands for or, failing any name, what the sentence has been about."""
        meant = {axis: self.earlier(axis) for axis, words in _PRONOUNS.items() if self._reading.says(words)}
        if not names_its_own and self._reading.says(_IT_IS):
            meant = self._singled_out(self._before[0]) | meant
        return {axis: labels for axis, labels in meant.items() if len(labels) == 1}

    def _with_the_unsaid(self, ours: Side, left: Span) -> Iterator[tuple[Side, Side]]:
        axes = [
            axis for axis in ours if axis != "when" and (len(ours[axis]) == 1 or axis not in ("set", "label"))
        ]
        if {m.by for m in self.within(left) if m.dimension == "step"} == {"role"}:
            axes = [axis for axis in axes if axis != "step"]  # "the patch" is no rival of another patch
        if ours.get("reader") == {"probe"} and len(axes) > 1:
            axes.remove("reader")
        # The subject is likelier to be what is ranked than a place is, and a new place than an old one.
        subjects = [axis for axis in axes if not self.is_a_place(axis, left)]
        new = [axis for axis in axes if (last := self.earlier(axis)) and last.isdisjoint(ours[axis])]
        old = [axis for axis in axes if axis in ("set", "pair", "pooling", "way")]
        for axis in dict.fromkeys([*subjects, *new, *old]):
            yield {axis: ours[axis]}, {axis: self.other(axis, ours[axis])}


@lru_cache(maxsize=16)
def sides_of(reading: Reading) -> Sides:
    return Sides(reading)
