"""What the learned reader sees of a clause: its words, their classes, its cues and its stance."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from harness.auditor.claims.clause import Clause
from harness.auditor.claims.metric_words import RANDOM
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import WORD, stem
from harness.auditor.claims.words import common, removal, verdict
from harness.auditor.claims.words.cues import CUES

NEGATORS = frozenset({"no", "not", "t", "never", "cannot", "nothing", "none", "nor", "neither", "without"})
NEGATION_REACH = 5  # words
PADDING = 60  # features: without it, each word of a two-word heading would weigh as much as a sentence
OF_THE_WHOLE = 0.25  # the value of a feature that describes the whole clause, and is not shared out

# `weights.json` is fitted to what these classes, and those of `CUES`, match: a change needs a new fit.
CLASSES = {
    "EDIT": common.EDIT,
    "EFFECT": common.EFFECT,
    "APPARATUS": common.APPARATUS,
    "INSIDES": common.INSIDES,
    "PARTS": common.PARTS,
    "MODEL": common.MODEL,
    "ALMOST": common.ALMOST,
    "MOSTLY": common.MOSTLY,
    "WHOLLY": common.WHOLLY,
    "PORTION": common.PORTION,
    "EVERY": common.EVERY,
    "AFTER": common.AFTER_EDIT,
    "CRITERION": common.CRITERION,
    "SHORTFALL": common.SHORTFALL,
    "FIGURE": common.FIGURE,
    "RANDOM": RANDOM,
    "RESTORES": removal.RESTORES,
    "KEEPS": removal.KEEPS,
    "ALL": verdict.ALL,
}
_CUE_NAMES: dict[Phrases, str] = {
    phrases: f"{kind.upper()}{index}" for kind, cues in CUES.items() for index, phrases in enumerate(cues)
}


def features(clause: Clause) -> dict[str, float]:
    text = clause.own_words
    words = list(WORD.finditer(text))
    if not words:
        return {}
    stems = ["#" if word[0][0].isdigit() else stem(word[0]) for word in words]
    classes = sorted(
        (*match.span(), name) for name, phrases in CLASSES.items() for match in phrases.all(text)
    )
    cues = {name: match for phrases, name in _CUE_NAMES.items() if (match := phrases.search(text))}
    shared = {
        *_of_words([word[0] for word in words], stems),
        *_of_classes(classes, [word.start() for word in words], stems),
        *(f"{cue}&{other}" for cue in cues for other in (*cues, *(name for _, _, name in classes))),
    }
    whole = [
        *(f"{name}:{clause.stance(match.span()).name}" for name, match in cues.items()),
        f"middle:{clause.stance(words[len(words) // 2].span()).name}",
        f"end:{clause.stance(words[-1].span()).name}",
        f"in:{clause.passage.kind}",
        f"words:{min(len(words), 5)}",
    ]
    around = {stem(word) for word in WORD.findall(clause.sentence) if not word[0].isdigit()} - {*stems}
    return (
        dict.fromkeys(shared, 1 / math.sqrt(len(shared) + PADDING))
        | dict.fromkeys(whole, OF_THE_WHOLE)
        | dict.fromkeys((f"~{word}" for word in around), 0.5 / math.sqrt(len(around) + 5))
    )


def _of_words(words: Sequence[str], stems: Sequence[str]) -> Iterator[str]:
    """Each word's stem, form, first letters and ending, and pairs of stems; marked if a negator is near."""
    padded = ["^", "^", *stems]
    for index, (word, name) in enumerate(zip(words, stems, strict=True)):
        forms = [name, f"{padded[index + 1]} {name}", f"{padded[index]} * {name}"]
        if name != "#":
            forms.append(f"={word}")
            if len(word) > 5:
                forms.append(f"{word[:4]}-")
            if len(name) < len(word):
                forms += [f"-{word[-2:]}", f"{padded[index + 1]} -{word[-2:]}"]
        is_negated = not NEGATORS.isdisjoint(words[max(index - NEGATION_REACH, 0) : index])
        yield from (f"!{form}" if is_negated else form for form in forms)


def _of_classes(
    classes: Sequence[tuple[int, int, str]], starts: Sequence[int], stems: Sequence[str]
) -> Iterator[str]:
    """Each class of words, with the next three classes, and the two stems on either side."""
    for index, (start, end, name) in enumerate(classes):
        first, after = bisect_left(starts, start), bisect_right(starts, end - 1)
        yield name
        yield from (f"{name}>{later}" for _, _, later in classes[index + 1 : index + 4])
        yield from (f"{earlier} {name}" for earlier in stems[max(first - 2, 0) : first])
        yield from (f"{name} {later}" for later in stems[after : after + 2])
