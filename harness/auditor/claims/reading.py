"""One clause beside one run: what every wording rule is given."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from harness.auditor.caveats import caveats_of
from harness.auditor.claims.clause import Clause, clauses_of
from harness.auditor.claims.figures import implied_by
from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases, folded
from harness.auditor.claims.runs import runs_discussed
from harness.auditor.claims.stance import Stance
from harness.auditor.claims.statements import write
from harness.auditor.claims.support import Support, cited
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Distance, Topic, Topics, topics_of
from harness.auditor.claims.words.common import EDIT, MODEL
from harness.auditor.earned import earned_by
from harness.auditor.finding import Finding, Review
from harness.auditor.passage import LONGEST, Passage
from harness.results import Label, Metric

Match = re.Match[str]
_NAMES_NO_FAMILY = ("tiny", "small", "base", "large", "local", "test", "random")
_SUBJECT_BEGINS = re.compile(", | that |: ")
SHORT_ITEM = 80  # characters


@dataclass(eq=False)
class Reading:
    clause: Clause
    topics: Topics
    every_run: Sequence[Support]  # that the audit was given
    implied: Mapping[Passage, Sequence[Mention]]  # by each passage's confirmed numbers

    @property
    def run(self) -> Support:
        return self.topics.outline

    @cached_property
    def text(self) -> str:
        """The clause, with the model's own name ending in "lm", which the rules know as a model's."""
        return _own_name(self.run).sub(lambda name: name[0][:-2] + "lm", self.clause.text)

    @property
    def mentions(self) -> Sequence[Mention]:
        """Those of the clause itself, with spans in `text`."""
        return self.topics.mentions(self.clause.text)

    @cached_property
    def topic(self) -> Topic:
        context = self.topics.of(self.clause.passage, self.clause.start, self.clause.end).layers[1:]
        layers = [(Distance.OWN, self.mentions), *context]
        # A list's items are paragraphs of their own, and each goes on from the one before.
        nearest = next((index for index, layer in enumerate(layers) if layer[0] is Distance.SECTION), None)
        if nearest is not None and self.previous and len(self.text) < SHORT_ITEM:
            layers[nearest] = (Distance.HEADING, layers[nearest][1])
        # The numbers of this sentence, and of the one before, say what their words leave out.
        passage = self.clause.passage
        layers.append((Distance.SENTENCE, self.implied.get(passage, ())))
        if self.previous and passage.before:
            layers.append((Distance.PARAGRAPH, self.implied.get(passage.before, ())))
        return self._without_rivals(Topic(sorted(layers, key=lambda layer: layer[0])))

    def _without_rivals(self, topic: Topic) -> Topic:
        """A bare "the edit" is never the rival direction's, unless that one has just been named."""
        rivals = self.run.rivals
        within = Distance.SENTENCE if EDIT.occurs(self.text) else Distance.HEADING
        if not rivals or any(m.values <= rivals for m in topic.mentions("step", within)):
            return topic
        main = Mention("step", frozenset(self.run.kinds.keys() - rivals), 0, 0, "role")
        return Topic([topic.layers[0], (Distance.OWN, [main]), *topic.layers[1:]])

    def topic_at(self, start: int, end: int | None = None) -> Topic:
        """The topic of a stretch of the clause."""
        inside = [m for m in self.mentions if start <= m.start < (len(self.text) if end is None else end)]
        return Topic([(Distance.OWN, inside), *self.topic.layers])

    def named(self, dimension: str, within: Distance = Distance.OWN) -> set[Label]:
        """The values of a label that are named, and none if none is."""
        mentioned = {value for mention in self.topic.mentions(dimension, within) for value in mention.values}
        return self.topic.values(dimension, mentioned, within)

    @cached_property
    def previous(self) -> str:
        """The sentence before this one, folded, if it is under the same heading."""
        earlier = self.clause.passage.before
        return folded(earlier.text[-LONGEST:]) if earlier and earlier.kind == "sentence" else ""

    def claims(self, phrases: Phrases, *also: Stance) -> Iterator[Match]:
        """Where the clause holds one of these phrases, and means it."""
        found = (match for match in phrases.all(self.text) if not self._is_a_name(match))
        return (match for match in found if self.clause.stance(match.span()) in (Stance.ASSERTED, *also))

    def _is_a_name(self, match: Match) -> bool:
        """Whether the word is the plan's own for some rows, as in "the harmless requests"."""
        named = (
            m for m in self.mentions if m.dimension in ("set", "label", "pair") and m.by in ("name", "about")
        )
        is_attributive = re.match(r" (?!(?:by|at|on|in|to|the|a|and|after|for)\b)[a-z]", self.after(match))
        return bool(is_attributive) and any((m.start, m.end) == match.span() for m in named)

    def claim(self, phrases: Phrases, *also: Stance) -> Match | None:
        return next(self.claims(phrases, *also), None)

    def says(self, *phrases: Phrases) -> bool:
        """Whether the clause holds a phrase of one of these classes, asserted or not."""
        return any(one.occurs(self.text) for one in phrases)

    def sentence_says(self, *phrases: Phrases) -> bool:
        return any(one.occurs(self.clause.sentence) for one in phrases)

    def mentions_of(self, dimension: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.dimension == dimension]

    def sets(self, within: Distance) -> set[str]:
        """Those that the clause may be about: all, if nothing says."""
        return set(map(str, self.topic.values("set", self.run.set_names, within)))

    def steps(self, within: Distance) -> set[str]:
        return set(map(str, self.topic.values("step", self.run.kinds, within)))

    @property
    def kinds(self) -> set[str]:
        """Of the steps that it may be about, but for plain readings, which go with any."""
        return {self.run.kinds[step] for step in self.steps(Distance.HEADING)} - {"read"}

    def steering_shifts(self) -> list[Metric]:
        shifts = self.run.selection("shift")
        steered = shifts.having("amplitude", shifts.labels("amplitude") - {None})
        return list(self.topic.without("metric").among(steered))

    def subject(self, match: Match) -> str:
        """The words before the match, back to a comma, a colon or "that"."""
        return _SUBJECT_BEGINS.split(self.before(match))[-1]

    def before(self, match: Match) -> str:
        return self.text[: match.start()]

    def after(self, match: Match) -> str:
        return self.text[match.end() :]

    def narrow(self, *names: str, within: Distance = Distance.SECTION) -> list[Metric]:
        """Of the metrics with these names, those that the clause is about."""
        return list(self.topic.without("metric").among(self.run.selection(*names), within))

    def against(self, cue: Match, message: str, metrics: Sequence[Metric]) -> Finding | None:
        """A finding that offers what the first of the metrics earns; none, if there are no metrics."""
        return self.finding(cue, message, write(self.run, metrics[0]), cited(metrics)) if metrics else None

    def finding(self, cue: Match, message: str, advice: str, evidence: Iterable[str]) -> Finding:
        """`message` goes on from the quoted words."""
        clause, span = self.clause, cue.span()
        start, end = clause.place(span)
        quote = clause.passage.text[start:end] if span[0] >= clause.lead else clause.text.rstrip(".")
        claim = (clause.start, clause.end)
        return Finding(f'"{quote}" {message}', advice, tuple(evidence), clause.passage, (start, end), claim)


@lru_cache(maxsize=64)
def _own_name(run: Support) -> re.Pattern[str]:
    firsts = (re.match(r"[a-z]{3,}", folded(model.rpartition("/")[2])) for model in run.models)
    families = (first[0] for first in firsts if first and first[0] not in _NAMES_NO_FAMILY)
    unknown = [family for family in families if not MODEL.fills(family)]
    return re.compile(rf"\b(?:{'|'.join(unknown)})(?![a-z])" if unknown else r"(?!)")


def readings_of(review: Review) -> list[list[Reading]]:
    """For each clause, its readings against the runs that it is most about. Ask through `review.shared`."""
    everything = review.shared(runs_discussed)
    runs = [topics.outline for topics in everything]
    implied = [implied_by(review.links, run.results) for run in runs]
    chosen = []
    for clause in review.shared(clauses_of):
        readings = [
            Reading(clause, topics, runs, own) for topics, own in zip(everything, implied, strict=True)
        ]
        if len(readings) > 1:
            fits = [_fit(reading) for reading in readings]
            readings = [reading for reading, fit in zip(readings, fits, strict=True) if fit == max(fits)]
        chosen.append(readings)
    return chosen


def _fit(reading: Reading) -> tuple[int, ...]:
    """How well the clause names this run and its parts, the nearest words first."""
    run, passage = reading.run, reading.clause.passage
    names = [terms(name.rpartition("/")[2]) for name in (run.results.name, run.results.run, *run.models)]
    texts = (reading.clause.sentence, *reversed(passage.headings))
    by_name = [
        sum(bool(name) and set(name) <= set(terms(text[:LONGEST])) for name in names) for text in texts
    ]
    counts = [0] * len(Distance)
    for distance, mentions in reading.topic.layers:
        counts[distance] += len(
            {m.start for m in mentions if m.dimension in ("set", "pair", "label", "step")}
        )
    return (by_name[0], *counts[: Distance.PARAGRAPH], *by_name[1:], *counts[Distance.PARAGRAPH :])


def _earned_sentences(review: Review) -> set[str]:
    """What a report says of each run. It is made from the evidence, whatever words the plan's names hold."""
    runs = (topics.outline for topics in review.shared(topics_of))
    said = (sentence for run in runs for sentence in (*earned_by(run), *caveats_of(run)))
    return {part for sentence in said for part in re.split(r"(?<=\.) ", sentence)}


def judge(review: Review, *kinds: Callable[[Reading], Finding | None]) -> Iterator[Finding]:
    """For each clause, the first kind of fault that it has against every run that it may be about."""
    rows_at_fault = set()
    for readings in review.shared(readings_of) if review.runs else ():
        passage = readings[0].clause.passage
        if passage.row and passage.block in rows_at_fault:
            continue
        findings = [next(filter(None, (kind(reading) for kind in kinds)), None) for reading in readings]
        found = findings[-1] if all(findings) else None
        if found and passage.text not in review.shared(_earned_sentences):
            rows_at_fault.add(passage.block)
            yield found
