"""Which end of a readout a word points to: "harsher" is up on blame, and down on a grade."""

import re
from collections.abc import Iterable

from harness.auditor.claims.outline import Outline, entries, listed_in
from harness.auditor.claims.phrases import folded
from harness.auditor.claims.terms import FUNCTION_WORDS, WORD, stem
from harness.auditor.claims.words import valence as words

_OVER = re.compile(r" (?:over|against|rather than|minus|versus|vs) ")
_NEGATIVE_PREFIX = re.compile(r"(?:un|dis|in|im|non)(?=\w{4})")
_IN_ANY_READOUT = {"model", "answer", "often", "prefer", "log", "logit", "odd", "probabl", "likelihood"}


def _root(word: str) -> str:
    """Shorter than a stem, so that "urgent" meets "urgency"."""
    return stem(word)[:5]


def _roots(text: str) -> set[str]:
    said = WORD.findall(folded(text))
    return {_root(word) for word in said if word not in FUNCTION_WORDS and stem(word) not in _IN_ANY_READOUT}


def valence(word: str) -> int:
    own = words.FAVOURABLE.fills(word) or -words.UNFAVOURABLE.fills(word)
    prefix = _NEGATIVE_PREFIX.match(word)
    return own or (-words.FAVOURABLE.fills(word[prefix.end() :]) if prefix else 0)


def _tone(texts: Iterable[str]) -> int:
    """Whether a high reading is a good thing, by the first of these texts that tells."""
    for text in texts:
        if found := {valence(word) for word in WORD.findall(folded(text))} - {0}:
            return min(found)
    return 0


def _ends(upper: str, lower: str) -> dict[str, int]:
    up, down = _roots(upper), _roots(lower)
    return dict.fromkeys(up - down, 1) | dict.fromkeys(down - up, -1)


class Scale:
    """That of one step's readout."""

    def __init__(self, outline: Outline, step: str) -> None:
        readouts = entries(outline.results.plan, "readouts")
        name = str(outline.steps.get(step, {}).get("readout", next(iter(readouts), "")))
        readout = readouts.get(name, {})
        upper, *lower = _OVER.split(str(readout.get("about", "")))
        first, *others = listed_in(readout, "logit_diff", "probability") or [""]
        self._ends = _ends(f"{name} {upper} {first}", " ".join([*lower, *others]))
        question = re.sub(r"{.*?}", "", str(readout.get("prompt", "")))
        self._tone = _tone([upper, question, first]) or int(
            words.A_SCORE.occurs(folded(f"{upper} {question}"))
        )
        source = listed_in(outline.directions.get(outline.direction_of(step) or "", {}), "set")
        contrast = next(map(outline.contrast, source), [])
        self._labels = _ends(*contrast) if len(contrast) == 2 else {}
        effects = [
            metric.value
            for metric in outline.by_name["slope" if outline.kinds.get(step) == "steer" else "gap"]
            if metric.labels.get("step") == step and metric.value and "pair" not in metric.labels
        ]
        # What the direction's first label does to the reading.
        self.sense = all(effect > 0 for effect in effects) - all(effect < 0 for effect in effects)

    def names(self, word: str) -> int:
        """1 if the plan uses the word for the upper end, and -1 if for the lower."""
        return _look_up(self._ends, word)

    def end(self, word: str) -> int:
        """The same, or as far as the word's tone, or the label that it names, tells."""
        return self.names(word) or valence(word) * self._tone or _look_up(self._labels, word) * self.sense

    def push(self, word: str) -> int:
        """The sign of the steering that heads for what the word names."""
        plain = words.ADDS.fills(word) - words.LESSENS.fills(word)
        return _look_up(self._labels, word) or (self.names(word) or plain or self.end(word)) * self.sense


def _look_up(ends: dict[str, int], word: str) -> int:
    prefix = _NEGATIVE_PREFIX.match(word)
    return ends.get(_root(word), 0) or (-ends.get(_root(word[prefix.end() :]), 0) if prefix else 0)
