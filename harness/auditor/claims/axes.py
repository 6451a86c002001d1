"""A run's values laid out so that any two which a write-up may compare differ only in their labels.

`recovered_reverse` becomes `recovered{way: reverse}`, `embedder_f1` becomes `f1{reader: embedder}`, and
`gap_after` becomes `gap{when: after}`. Then "reverse beats forward", "the embedder wins" and "the gap grew"
are one kind of claim, along different axes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.metric_words import (
    EMBEDDER,
    POOLING_WORDS,
    RANDOM,
    SHUFFLES,
    STEP_WORDS,
    WORD_COUNTS,
)
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.support import Support
from harness.auditor.claims.terms import WORD
from harness.auditor.claims.words.common import EDIT
from harness.auditor.claims.words.measure import GAP_LEFT
from harness.results import Label, Labels, Metric

# Where a clause names several, the first is the likeliest to be what it compares.
AXES = (
    *("source", "reader", "way", "sign", "dose", "pooling", "layer", "position", "pair", "label"),
    *("model.id", "seed", "step", "set", "when"),
)
USUAL: dict[str, Label] = {"source": "real", "reader": "probe", "way": "forward", "when": "before"}
_PLACES: dict[str, tuple[str, Labels]] = {
    "probe_f1": ("f1", {"reader": "probe"}),
    "test_f1": ("f1", {"reader": "probe"}),
    "embedder_f1": ("f1", {"reader": "embedder"}),
    "words_f1": ("f1", {"reader": "words"}),
    "shuffled_f1": ("f1", {"reader": "shuffled"}),
    "recovered": ("recovered", {"way": "forward"}),
    "recovered_reverse": ("recovered", {"way": "reverse"}),
    "removed_gap": ("removed_gap", {"source": "real"}),
    "random_worst": ("removed_gap", {"source": "random"}),
    "random_shift": ("push", {"source": "random"}),
    **{
        name + ending: (name, {"when": when})
        for name in ("mean", "gap", "auc", "answer_mass", "readable")
        for ending, when in (("", "before"), ("_after", "after"))
    },
}
_OUT = "(?:out|removed|gone|ablated|erased|deleted|on|applied|in place)"
AFTER = Phrases(rf"""
    (?:after|post|under|with|following) (?:the |our |this )?(?:\w+ )?(?:{EDIT}|deletion|ablating|removing)
    after the (?:change|cut) | (?:once|with|after) (?:the|it|that|we) .. {_OUT} | afterwards?
    edited | ablated
""")
_WORDS: dict[tuple[str, Label], Phrases] = {
    ("source", "random"): RANDOM,
    ("reader", "words"): WORD_COUNTS,
    ("reader", "embedder"): EMBEDDER,
    ("reader", "shuffled"): SHUFFLES,
    ("reader", "probe"): Phrases(f"""
        {STEP_WORDS["probe"]}(?<!classifier) | activations? | residual stream | {POOLING_WORDS["last"]}
        {POOLING_WORDS["mean"]}
    """),
    ("way", "forward"): Phrases("forwards?"),
    ("way", "reverse"): Phrases("revers~ | backwards? | (?:the other|opposite) (?:way|direction)"),
    ("when", "before"): Phrases(f"""
        (?<!one )before~ | baseline | un(?:edited|steered|patched|touched) | initial~ | original~ | began
        start(?:ed|ing) | to (?:begin|start) with | raw | usual | normal~ | used to
        without (?:the |any )?{EDIT} | without it | (?<=than )(?:it|they) (?:was|were|did)
    """),
    ("when", "after"): Phrases(f"{AFTER} | {GAP_LEFT}"),
}
_OURS, _THE_RIVAL = Phrases("ours | (?<=than )mine | the (?:real|main) one"), Phrases("the rival")
# "Hotels without a banner" are those of the other label.
_LACKING = Phrases("(?:without|lacking|with no)(?: an?| any| the)? | (?:had|were|was) not(?: been)?")
SHORTEST_ROOT = 4  # letters
_ENDING = Phrases("ern(?:er)? | al | ly | ish | ness | ful | ous | ic")
_OWN_ROWS = Phrases(r"""
    cross validat~ | cv | in (?:sample|domain|distribution) | (?:was|were) (?:trained|fit~) on | its own \w+
    at home
""")


class Placed(Metric, frozen=True, kw_only=True):
    """Its `metric` is the measure that it shares with the values that it may be compared to."""

    logged: Metric


@lru_cache(maxsize=64)
def laid_out(run: Support) -> Mapping[str, list[Placed]]:
    """The run's defined values, by measure."""
    table: dict[str, list[Placed]] = defaultdict(list)
    for metric in run.select(*run.by_name):
        for placed in _placed(metric):
            table[placed.metric].append(placed)
    return dict(table)


@lru_cache(maxsize=64)
def axes_of(run: Support) -> Mapping[str, set[Label]]:
    """The labels along each axis."""
    axes: dict[str, set[Label]] = defaultdict(set)
    for placed in chain.from_iterable(laid_out(run).values()):
        for axis, label in placed.labels.items():
            axes[axis].add(label)
    return dict(axes)


def _placed(metric: Metric) -> Iterator[Placed]:
    measure, added = _PLACES.get(metric.metric, (metric.metric, {}))
    labels = metric.labels | added
    if isinstance(amplitude := labels.pop("amplitude", None), int | float):
        labels |= {"sign": 1 if amplitude > 0 else -1, "dose": abs(amplitude)}
        if measure == "shift":
            yield Placed("steered", labels | {"when": "after"}, metric.value, logged=metric)
            yield Placed("steered", labels | {"when": "before"}, 0, logged=Metric("no shift", {}, 0))
            measure, labels = "push", labels | {"source": "real"}
    yield Placed(measure, labels, metric.value, logged=metric)


def _with_derived_labels(run: Support, text: str, mentions: list[Mention]) -> list[Mention]:
    """Where no label is named outright, "southern" names `south`, and "accidents" `accidental`."""
    if any(mention.dimension == "label" for mention in mentions):
        return mentions
    labels = [label for label in axes_of(run).get("label", ()) if str(label).isalpha()]
    derived = []
    for word in WORD.finditer(text):
        if akin := frozenset(label for label in labels if _is_derived(word[0], str(label))):
            derived.append(Mention("label", akin, *word.span(), "about"))
    return mentions + derived


def _is_derived(word: str, label: str) -> bool:
    root, longer = sorted((word.removesuffix("s"), label), key=len)
    return len(root) >= SHORTEST_ROOT and longer.startswith(root) and _ENDING.fills(longer[len(root) :])


def along_axes(run: Support, text: str, mentions: Iterable[Mention]) -> list[Mention]:
    """The mentions of folded text, with those of the axes that only the layout has."""
    found = [
        Mention(axis, frozenset([label]), *match.span())
        for (axis, label), phrases in _WORDS.items()
        for match in phrases.all(text)
    ]
    if probed := frozenset(metric.labels.get("set", "") for metric in run.select("probe_f1")):
        found += [Mention("set", probed, *match.span(), "role") for match in _OWN_ROWS.all(text)]
    for words, steps in (
        ((_OURS, run.kinds.keys() - run.rivals), (_THE_RIVAL, run.rivals)) if run.rivals else ()
    ):
        found += [Mention("step", frozenset(steps), *match.span(), "about") for match in words.all(text)]
    for mention in _with_derived_labels(run, text, list(mentions)):
        if mention.dimension == "amplitude":
            amplitudes = list(map(float, mention.values))
            signs, doses = {1 if a > 0 else -1 for a in amplitudes}, set(map(abs, amplitudes))
            found += [
                Mention(axis, frozenset(labels), mention.start, mention.end, mention.by)
                for axis, labels in (("sign", signs), ("dose", doses))
                if len(labels) == 1 and (axis == "sign" or mention.by != "role")
            ]
        elif mention.dimension == "label" and _LACKING.closes(text[: mention.start]):
            contrasts = (set(run.contrast(name)) for name in run.set_names)
            others = {label for both in contrasts if both & mention.values for label in both} - mention.values
            found.append(replace(mention, values=frozenset(others)))
        elif mention.dimension != "metric":
            found.append(mention)
    return found
