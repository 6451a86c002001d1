"""Finds where text names a run's steps, sets, pairs, labels, layers and metrics."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.metric_words import POOLING_WORDS, ROLE_WORDS, ROWS, STEP_WORDS, metric_mentions
from harness.auditor.claims.outline import Outline, entries, listed_in
from harness.auditor.claims.phrases import Phrases, Span, folded
from harness.auditor.claims.settings import Settings
from harness.auditor.claims.terms import COUNT, COUNTS, FUNCTION_WORDS, count, stem, stems, terms
from harness.results import Label

# Words of the trade, which stand in any `about` phrase and single out nothing.
_TRADE = frozenset(
    terms("""
        model gap direction layer set pair row data control test used use built build chose choose chosen kept
        held new fresh unseen effect bias result run step probe first second kind different difference tell
        make give get given whether label item example prompt text case never seen later earlier selection
        pick rate share select holdout main reading read mean pooling token random answer score change check
        edit
    """)
)
# A set or step may be called by an everyday word, which names it only in the right company.
_EVERYDAY = _TRADE | frozenset(
    terms("choice train base clean final target eval reserve rest entry writing all pilot")
)
_FILLERS = FUNCTION_WORDS - COUNTS.keys()
_AS_NAME = Phrases(f"{ROWS} | gaps? | f1 | auc | figures? | scores? | step | controls? | results? | numbers?")
_BEFORE_NAME = Phrases("on | for | to | than | vs | versus | from")
_NOT_A_LABEL = Phrases(
    "amplitudes? | doses? | steering | directions? | vectors? | features? | signs? | margin"
)
_COUNTED = Phrases(rf"(?<![\d.,])(?<!layer )(?<!block )({COUNT})(?= (?!times)[a-z])")


class Names:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._exact: dict[tuple[str, ...], dict[str, set[Label]]] = defaultdict(lambda: defaultdict(set))
        self._hints: dict[str, dict[str, set[Label]]] = defaultdict(lambda: defaultdict(set))
        self._word_pairs: dict[tuple[str, str], set[Label]] = defaultdict(set)  # from the sets' `about`
        self._roles = {role: outline.sets_in_role(role) for role in ROLE_WORDS}
        self._sizes: dict[int, set[Label]] = defaultdict(set)
        self._learn_labels()
        self._learn_sets()
        self._learn_steps()
        self._settings = Settings(outline)
        self._longest = max(map(len, self._exact), default=1)

    def _name(self, dimension: str, value: Label, name: str) -> None:
        words = folded(name).split()
        if len(words) > 1 or (words and words[0] not in FUNCTION_WORDS):
            self._exact[tuple(stem for stem, _, _ in stems(folded(name)))][dimension].add(value)

    def _hint(self, dimension: str, values: Iterable[Label], text: object) -> None:
        for term in set(terms(str(text or ""))) - _TRADE:
            if not term.isdigit() and term not in COUNTS:
                self._hints[term][dimension].update(values)

    def _learn_labels(self) -> None:
        for name, metrics in self._outline.by_name.items():
            if metrics and (
                "_" in name or self._outline.kinds.get(str(metrics[0].labels.get("step"))) == "script"
            ):
                self._name("metric", name, name)
        for dimension, values in self._outline.label_values.items():
            for value in values:
                if isinstance(value, str) and dimension not in ("step", "set", "pooling"):
                    self._name(dimension, value, PurePosixPath(value).name)
                    self._hint(dimension, [value], PurePosixPath(value).name)
        for name in self._outline.set_names:
            about = self._outline.summary(name).about
            for pair, phrase in about.items() if isinstance(about, dict) else ():
                self._hint("pair", [pair], phrase)

    def _learn_sets(self) -> None:
        outline = self._outline
        general = set(terms(" ".join([str(outline.results.plan.get("title", "")), *outline.directions])))
        # Every set's rows go into these prompts, so their words tell none apart.
        readouts = entries(outline.results.plan, "readouts").values()
        framing = set(terms(" ".join(re.sub(r"{.*?}", "", str(r.get("prompt", ""))) for r in readouts)))
        for name in outline.set_names:
            entry, summary = outline.sets.get(name, {}), outline.summary(name)
            self._name("set", name, name)
            self._hint("set", [name], name)
            about = entry.get("about") or (summary.about if isinstance(summary.about, str) else "")
            for term in (
                set(terms(ROWS.blank(folded(str(about)))))
                - _TRADE
                - COUNTS.keys()
                - (framing if len(readouts) == 1 else set())
            ):
                # The study's own subject is as true of every set with these labels as of this one.
                self._hints[term]["set"].update(outline.kin(name) if term in general else [name])
            for pair in pairwise(terms(str(about))):
                if not general & set(pair) and not _TRADE.issuperset(pair):
                    self._word_pairs[pair].add(name)
            for first, second in pairwise(word for word, _, _ in stems(folded(str(about)))):
                if first in COUNTS:  # "one swap", against another set's "three swaps"
                    self._word_pairs[first, second].add(name)
            where = entry.get("where")
            self._hint("set", [name], " ".join(listed_in(where, *where)) if isinstance(where, dict) else "")
            self._hint("set", [name], PurePosixPath(str(entry.get("file", ""))).stem)
            for label in outline.contrast(name):
                self._name("label", label, label)
                self._hint("set", [name], label)
            for size in {summary.rows, summary.pairs, summary.groups}:
                if size and size > 3:
                    self._sizes[size].add(name)
        for name, direction in outline.directions.items():
            for source in listed_in(direction, "set"):
                self._hint("set", outline.kin(source), name)

    def _learn_steps(self) -> None:
        outline = self._outline
        for name in outline.kinds:
            self._name("step", name, name)
            alike = outline.steps_of(outline.kinds[name])
            if len(alike) > 1 or outline.kinds[name] == "script":
                entry = outline.steps.get(name, {})
                words = [name, *listed_in(entry, "about", "direction")]
                source = listed_in(outline.directions.get(outline.direction_of(name) or "", {}), "set")
                words += source if len(outline.directions) > 1 else []
                if len({str(outline.steps.get(step, {}).get("readout")) for step in alike}) > 1:
                    readout = entries(outline.results.plan, "readouts").get(str(entry.get("readout")), {})
                    words += listed_in(entry, "readout") + listed_in(readout, "about")
                for term in set(terms(" ".join(words))) - _TRADE:
                    self._hints[term]["step"].add(name)

    def find(self, text: str) -> list[Mention]:
        """The mentions in folded text, in reading order."""
        found = [*self._named(text), *self._by_phrase(text), *self._settings.find(text)]
        sets = [mention for mention in found if mention.dimension == "set"]
        single = [mention for mention in sets if len(mention.values) == 1]
        overruled = {m for m in sets if self._is_a_noun(m, text, single) or _is_a_claim(m, single)}
        overruled |= _inside_another([mention for mention in found if mention.dimension == "label"])
        overruled |= _by_one_word([mention for mention in found if mention.dimension == "pair"], text)
        return sorted(dict.fromkeys(m for m in found if m not in overruled), key=lambda m: (m.start, -m.end))

    def _is_a_noun(self, mention: Mention, text: str, single: Iterable[Mention]) -> bool:
        """In "the development commands", `commands` is not the set of that name."""
        described = self._hints.get(stem(text[mention.start : mention.end]), {}).get("set", set())
        others = described - mention.values if mention.by == "name" else set()
        return any(before.end + 1 == mention.start and before.values <= others for before in single)

    def _named(self, text: str) -> Iterator[Mention]:
        words = list(stems(text))
        for first, second in pairwise(word for word in words if text[word[1] : word[2]] not in _FILLERS):
            if sets := self._word_pairs.get((first[0], second[0])):
                yield Mention("set", frozenset(sets), first[1], second[2], "about")
        for first, second in pairwise(words):  # a name may be two words run together: `nearmiss`
            joined = stem(text[first[1] : first[2]] + text[second[1] : second[2]])
            for dimension, values in self._exact.get((joined,), {}).items():
                yield Mention(dimension, frozenset(values), first[1], second[2])
        reached: dict[str, int] = defaultdict(int)  # a longer name hides the names inside it
        for index, (term, start, end) in enumerate(words):
            hints = self._hints.get(term, {})
            for length in range(min(self._longest, len(words) - index), 0, -1):
                key, stop = (
                    tuple(word[0] for word in words[index : index + length]),
                    words[index + length - 1][2],
                )
                for dimension, values in self._exact.get(key, {}).items():
                    if stop > reached[dimension] and _is_name(dimension, key, text, (start, stop)):
                        reached[dimension] = stop
                        wider = hints.get(dimension, set()) if length == 1 else set()
                        shared = {value for value in wider if term in terms(str(value))}
                        whole = dimension != "set" or not shared - values
                        yield Mention(dimension, frozenset(values if whole else values | shared), start, stop)
            for dimension, values in hints.items():
                if (
                    end > reached[dimension]
                    and term not in _EVERYDAY
                    and text[start:end] not in FUNCTION_WORDS
                ):
                    yield Mention(dimension, frozenset(values), start, end, "about")

    def _by_phrase(self, text: str) -> Iterator[Mention]:
        for metrics, span in metric_mentions(text):
            yield Mention("metric", frozenset(metrics), *span, "about")
        for kind, phrases in STEP_WORDS.items():
            if steps := frozenset(self._outline.steps_of(kind)):
                yield from (Mention("step", steps, *match.span(), "role") for match in phrases.all(text))
        for role, sets in self._roles.items():
            for match in ROLE_WORDS[role].all(text) if sets else ():
                yield Mention("set", frozenset(sets), *match.span(), "role")
        for pooling, phrases in POOLING_WORDS.items() if self._outline.label_values["pooling"] else ():
            yield from (
                Mention("pooling", frozenset([pooling]), *match.span()) for match in phrases.all(text)
            )
        for match in _COUNTED.all(text):
            if sized := self._sizes.get(count(match[1])):
                yield Mention("set", frozenset(sized), *match.span(), "count")


def _inside_another(labels: Sequence[Mention]) -> set[Mention]:
    """In "nut free", "nut" is not the label `nuts`."""
    ordered = sorted(labels, key=lambda mention: (mention.start, -mention.end))
    return {inner for outer, inner in pairwise(ordered) if inner.end <= outer.end and inner != outer}


def _by_one_word(pairs: Sequence[Mention], text: str) -> set[Mention]:
    """A pair's `about` is a line of a story, so one word of it names nothing: a word of its name does."""
    words = {(pair, stem(text[mention.start : mention.end])) for mention in pairs for pair in mention.values}
    counts = Counter(pair for pair, _ in words)
    named = {pair for pair, word in words if counts[pair] > 1 or word in terms(str(pair))}
    return {mention for mention in pairs if mention.by == "about" and named.isdisjoint(mention.values)}


def _is_a_claim(mention: Mention, single: Iterable[Mention]) -> bool:
    """In "the unseen textbook sentences", the name says which rows, and "unseen" is a claim about them."""
    following = (after for after in single if after.start == mention.end + 1)
    return mention.by == "role" and any(after.values.isdisjoint(mention.values) for after in following)


def _is_name(dimension: str, key: tuple[str, ...], text: str, span: Span) -> bool:
    before, after = text[max(span[0] - 20, 0) : span[0]], text[span[1] : span[1] + 30]
    if dimension == "label":
        return not _NOT_A_LABEL.opens(after)
    if dimension not in ("set", "step", "pair") or len(key) > 1 or key[0] not in _EVERYDAY:
        return True
    stands_alone = not before.strip() and not re.match(r" [a-z]", after)
    return stands_alone or _AS_NAME.opens(after) or _BEFORE_NAME.closes(before)
