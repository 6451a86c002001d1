"""The mentions in a text that bear on a number, beyond those that `Topics` finds for any claim."""

import re
from collections.abc import Iterator
from dataclasses import replace

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases, folded
from harness.auditor.claims.topic import Topics
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.facts import AFTER, COUNTED
from harness.results import Label

KEPT_OR_REMOVED = frozenset({"kept_gap", "removed_gap"})
PROBE_SCORES = frozenset({"probe_f1", "layer_f1", "test_f1", "probe_accuracy"})
_LOOSE = COUNTED - {"flipped", "no_effect", "leaks"} | {"gap", "mean", "shift", "candidate"}

_THE_EDIT = (
    r"(?= (?:the |any |our |my )?(?:edit|ablat|remov|interven|project|fix|steer|patch|cut|we |i |it |that))"
)
_ALONE = r"(?! (?:an?|the|each|every|some|one|\w+ing) )"
_STAGES = {
    "before": Phrases(f"""
        before(?:{_THE_EDIT}|{_ALONE}) | beforehand | unedited | unablated | baseline | originally | initial~
        at first | started | (?:starts?|starting|beg[ai]ns?) (?:out )?(?:at|from)
        pre (?:edit|ablation) | without{_THE_EDIT} | to (?:begin|start) with
    """),
    "after": Phrases(f"""
        after(?:{_THE_EDIT}|{_ALONE}) | afterwards? | edited | ablated | post (?:edit|ablation)
        under (?:the )?(?:edit|ablation) | with the (?:edit|direction (?:removed|gone))
        (?:residual|remaining|leftover) (?:gap|difference|bias|effect|disparity) | once .. removed
        (?:ends?|ended|finish~|lands?|landed) (?:up )?at | with the \\w+ (?:applied|in place)
    """),
}
# These name a metric only beside a share: "fell by 61%".
_SHARES = {
    "removed_gap": Phrases("""
        f[ae]ll~ | drop~ | shr[aiu]nk~ | smaller | narrow~ | gone | (?:went|go|goes) away | disappear~
        vanish~ | down | los(?:e|es|ing|s) | halv~ | reduc~ | remov~ | cut~ | eras~ | eliminat~ | wip~
        strip~ | shed~ | (?:tak~|took|knock~|shav~) (?:out|away|off) | decreas~ | (?<=% )off
    """),
    "kept_gap": Phrases("""
        remain~ | residu~ | left | leav~ | still there | intact | stay~(?! out) | persist~ | h[eo]ld~ on
        of (?:its|the|their) (?:original|former|size)
    """),
}
_ACCURACY = Phrases("""
    (?:correct(?:ly)?|right)(?! way| direction| sign) | of the time | precision | recall
    (?:classif|identif)(?:y|ies|ied|ying)
""")
_SET_ASIDE = re.compile(
    r"(?: (?:it|them|these))? (?:aside|back|apart|out of|separate|in reserve|for (?:the|later))\b"
)
_DOSE = "(?:\\w+ )?(?:settings?|push(?:es)?|doses?|amplitudes?|nudges?|strengths?|steering)"
_DOSES = {
    max: Phrases(f"(?:strongest|largest|highest|biggest|top|maximum|full|larger|higher|stronger) {_DOSE}"),
    min: Phrases(f"(?:weakest|smallest|lowest|gentlest|mildest|smaller|lower|weaker) {_DOSE}"),
}
_WITHOUT = ("without ", "without a ", "without the ", "no ", "not ", "non-")
_ONE_UNIT = Phrases("a single (?:sd|standard deviation|unit)")
_AUCS = Phrases("aucs | aurocs")
_WAYS = {"recovered": Phrases("forwards?(?! pass)"), "recovered_reverse": Phrases("reverse")}
_PROBE = Phrases("probes? | classifiers? | probing")
_READ_BY_TOPICS = ("layer", "position", "seed", "amplitude")


class RunWords:
    def __init__(self, topics: Topics) -> None:
        self._topics = topics
        self._amplitudes = [a for a in topics.outline.label_values["amplitude"] if not isinstance(a, str)]
        self._numbered = {
            name: values
            for name, values in topics.outline.label_values.items()
            if name not in _READ_BY_TOPICS and any(not isinstance(value, str) for value in values)
        }
        self._model = re.sub(r"[-_ ]", "", str(topics.outline.results.plan.get("model", "")).lower())
        self._has_probe = bool(topics.outline.steps_of("probe"))
        self._has_edit = bool(topics.outline.steps_of("ablate", "steer"))
        self._found: dict[tuple[str, bool, bool], tuple[Mention, ...]] = {}

    def mentions(self, text: str, is_whole: bool = False, is_share: bool = False) -> tuple[Mention, ...]:
        """Some words name a metric only beside a whole number, and others only beside a share."""
        if (text, is_whole, is_share) not in self._found:
            self._found[text, is_whole, is_share] = tuple(self._mentions(text, is_whole, is_share))
        return self._found[text, is_whole, is_share]

    def is_amplitude(self, site: Site) -> bool:
        """As in "at −0.5", "from +1 to +2" and "up to ±4". Only a result is padded with zeros."""
        number = site.number
        if number.unit or number.value not in self._amplitudes or re.search(r"\.\d*0$", number.text):
            return False
        if number.part == "spread":
            return number.head is None or number.head.part == "spread"
        return number.signed and (site.earlier.endswith(" at ") or (number.whole and not site.passage.row))

    def is_version(self, site: Site) -> bool:
        """As in "Granite 3.1", where the plan's model is called so."""
        name = "".join(site.earlier.split()[-1:])
        return len(name) > 2 and name.isalpha() and name + site.number.text in self._model

    def _mentions(self, text: str, is_whole: bool, is_share: bool) -> Iterator[Mention]:
        found = self._topics.mentions(text)
        names = {m.start for m in found if m.dimension == "set" and m.by == "name"}
        for mention in found:
            if mention.dimension == "metric":
                yield from self._as_metric(mention, text, is_whole, is_share)
            elif mention.dimension == "label" and text.endswith(_WITHOUT, 0, mention.start):
                yield replace(mention, values=self._with_opposites(mention.values))
            # A set that is called `validation` is that set, whatever it was used for.
            elif not (mention.dimension == "set" and mention.by == "role" and mention.start in names):
                yield mention
        # "After plural subjects" names a label, and no stage.
        labels = {m.start - 1 for m in found if m.dimension == "label" and m.by == "name"}
        for mention in self._of_numbers_alone(text, is_share):
            if not (text[mention.start : mention.end].lower() in _STAGES and mention.end in labels):
                yield mention

    def _as_metric(self, mention: Mention, text: str, is_whole: bool, is_share: bool) -> Iterator[Mention]:
        words, values = folded(text[mention.start : mention.end]), mention.values
        is_set_aside = "kept_gap" in values and _SET_ASIDE.match(text, mention.end)
        # Without a probe, a "margin" is whatever the writer reads off the model.
        if is_set_aside or "," in words or (values == {"embedder_margin"} and not self._has_probe):
            return
        if values == {"shuffled_f1"} and self._has_edit and not self._has_probe:
            yield replace(mention, values=frozenset(["random_shift", "random_worst"]))
        elif words == "probe f1":
            yield replace(mention, values=values | {"test_f1"})
        elif values & KEPT_OR_REMOVED and not is_share and " " not in words:
            yield replace(mention, by="role")  # "lost 0.87" is no share of the gap
        elif is_whole or not values <= COUNTED:
            yield replace(mention, values=frozenset(str(name).removesuffix(AFTER) for name in values))

    def _with_opposites(self, labels: frozenset[Label]) -> frozenset[Label]:
        """The rows "without a name" may have either label, whichever of them holds the word."""
        contrasts = map(self._topics.outline.contrast, self._topics.outline.set_names)
        return labels.union(*(contrast for contrast in contrasts if labels & set(contrast)))

    def _of_numbers_alone(self, text: str, is_share: bool) -> Iterator[Mention]:
        plain = folded(text)
        yield from (Mention("metric", PROBE_SCORES, *found.span(), "role") for found in _PROBE.all(plain))
        yield from (Mention("metric", frozenset(["auc"]), *found.span()) for found in _AUCS.all(plain))
        for found in _ACCURACY.all(plain) if is_share or "correct" in plain else ():
            yield Mention("metric", frozenset(["probe_accuracy"]), *found.span(), "role")
        ways = [(metric, found) for metric, phrases in _WAYS.items() for found in phrases.all(plain)]
        if self._topics.outline.steps_of("patch"):
            # Where both ways are named, either may be the number's.
            named = frozenset(metric for metric, _ in ways)
            yield from (Mention("metric", named, *found.span()) for _, found in ways)
        for stage, phrases in _STAGES.items():
            yield from (Mention("stage", frozenset([stage]), *found.span()) for found in phrases.all(plain))
        for metric, phrases in _SHARES.items() if is_share else ():
            for found in phrases.all(plain):
                yield Mention("metric", frozenset([metric]), *found.span(), "role")
        sizes = {abs(amplitude) for amplitude in self._amplitudes}
        doses = [(extreme(sizes), phrases) for extreme, phrases in _DOSES.items()] if sizes else []
        for size, phrases in [*doses, (1, _ONE_UNIT)]:
            if amplitudes := frozenset(value for value in self._amplitudes if abs(value) == size):
                yield from (Mention("amplitude", amplitudes, *found.span()) for found in phrases.all(plain))
        for name, values in self._numbered.items():
            for found in re.finditer(rf"\b{re.escape(folded(name))}(?: of| ?=|:)? ?(-?\d+(?:\.\d+)?)", plain):
                if float(found[1]) in values:
                    yield Mention(name, frozenset([float(found[1])]), *found.span())


def is_vague(mention: Mention) -> bool:
    """Whether the words fit so many things that any other mention outranks them."""
    if mention.dimension == "metric":
        return mention.by == "role" or mention.values <= _LOOSE
    return mention.by in ("about", "count") or mention.dimension == "step"
