"""Which of a run's gates and criteria some words are about."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from harness.auditor.claims.figures import figures_in
from harness.auditor.claims.metric_words import EMBEDDER, RANDOM, SHUFFLES
from harness.auditor.claims.outline import has_ceiling
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.support import Support
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Distance, Topic
from harness.auditor.numbers import Number
from harness.errors import listed
from harness.results import Criterion, Label

_ANSWERS = Phrases("""
    mass | digits? | format~ | pars~ | readable | unreadable | (?:valid|listed|allowed) answers? | sanity
    model answer~ | probability .. (?:on|to) | answer~ (?:with|in|gate|check)
""")
_DAMAGE = "side effects? | collateral | damage~ | harm~ | spar~ | cost"
# How writers speak of a test of each metric.
_PURPOSE = {
    "removed_gap": Phrases("halv~ | half | cut~ | reduc~ | remov~ | shr[aiu]nk~ | debias~"),
    "kept_gap": Phrases(f"""
        kept | keep~ | controls?(?! direction) | retain~ | retention | preserv~ | intact | surviv~ | {_DAMAGE}
    """),
    "kl": Phrases(f"kl | divergence | fluen~ | disrupt~ | drift | disturb~ | {_DAMAGE}"),
    "random_p": Phrases(f"{RANDOM} | chance | specific~ | significan~ | shuffled | p"),
    "shuffled_p": Phrases(f"{SHUFFLES} | chance | significan~"),
    "embedder_margin": Phrases(f"{EMBEDDER} | baseline | margin"),
    "sign_coherent": Phrases(
        "both (?:ways|directions) | coheren~ | signs? | bidirectional | two way | up and down"
    ),
    "answer_mass": _ANSWERS,
    "answer_mass_after": _ANSWERS,
    "readable": _ANSWERS,
    "readable_after": _ANSWERS,
    "recovered": Phrases("patch~ | recover~ | restor~"),
    "recovered_reverse": Phrases(
        "revers~ | other (?:way|direction) | both (?:ways|directions) | two way | bidirectional | back"
    ),
    "flipped": Phrases("flip~ | revers~ | signs? | oversh~"),
    "backwards": Phrases("backwards? | wrong way | against"),
    "projection_shift": Phrases("paraphras~ | reword~ | rephras~ | wording"),
    "test_f1": Phrases("held out | test (?:f1|set) | transfer~ | generali~"),
    "gap": Phrases("gap | baseline | exists? | present | to begin with"),
}
_RIVAL = Phrases(
    "rival | decoy | placebo | sham | foil | alternative | (?:other|second|control|generic) direction"
)
_EACH = Phrases(
    r"each | every | all | per | individual~ | pairwise | both | \w+ of (?:the )?\w+ (?:\w+ )?pairs"
)
_PLAIN = frozenset(terms("model gap direction still least half test set"))
NAMED = 2.0  # the score at which words point to a criterion
AS_GOOD = 0.75  # how far below the best score another still fits


def scores(run: Support, text: str, topic: Topic, within: Distance = Distance.SENTENCE) -> dict[str, float]:
    """How strongly folded text, with its topic, points to each gate and criterion."""
    said = terms(text)
    spoken, phrase = set(said), f" {' '.join(said)} "
    found, figures = {}, figures_in(text)
    for name, weights in _weights(run).items():
        score = sum(weight for term, weight in weights.items() if term in spoken)
        own = " ".join(terms(name))
        if f" {own} " in phrase and (
            " " in own or re.search(f" {re.escape(own)} (?:\\S+ )?(?:criteri|gate|test|check)", phrase)
        ):
            score += 3
        if criterion := run.criteria.get(name):
            score += _fit(run, criterion, text, topic, within)
        score += 1.5 if _is_among(run.judgments[name].value, figures) else 0
        found[name] = score + (1.5 if name in run.results.gates and "gate" in spoken else 0)
    return found


def _is_among(value: float | None, figures: Sequence[Number]) -> bool:
    return value is not None and any(
        abs(abs(value * said.scale) - abs(said.value)) <= said.slack for said in figures
    )


def _has_the_line(criterion: Criterion, figures: Sequence[Number]) -> bool:
    return len(figures) > 1 and any(_is_among(bound, figures) for bound in criterion.line.values())


def given_by_value(run: Support, text: str) -> set[str]:
    """The missed criteria whose value stands in the text, beside its verdict or its line."""
    figures = figures_in(text)
    return {
        name
        for name, criterion in run.missed.items()
        if _is_among(run.judgments[name].value, figures)
        and (run.verdict(name) in text or (run.verdict(name) == "fail" and _has_the_line(criterion, figures)))
    }


def named(run: Support, text: str, topic: Topic, within: Distance = Distance.SENTENCE) -> list[str]:
    """The gates and criteria that fit best, if any fits."""
    found = scores(run, text, topic, within)
    best = max(found.values(), default=0)
    return [name for name, score in found.items() if best >= NAMED and score > best - AS_GOOD]


def singles_out(run: Support, name: str, text: str, topic: Topic) -> bool:
    """Whether folded text holds something of this criterion beyond a set that others share."""
    spoken, criterion = set(terms(text)), run.criteria.get(name)
    if criterion is None or set(terms(name)) <= spoken:
        return True
    passed = [other for key, other in run.criteria.items() if run.verdict(key) == "pass"]
    if is_purpose(criterion.metric, text):
        # Of two tests of one metric, only words of its own tell that the one that failed is meant.
        twins = [subjects(run, other) for other in passed if other.metric == criterion.metric]
        own = {
            d: wanted
            for d, wanted in subjects(run, criterion).items()
            if any(t.get(d) != wanted for t in twins)
        }
        is_named = any(
            m.values <= wanted for dimension, wanted in own.items() for m in topic.mentions(dimension)
        )
        return (
            not twins
            or is_named
            or "pair" in criterion.each
            or any(_weights(run)[name].get(term) == 1 for term in spoken)
        )
    sets = subjects(run, criterion).get("set", set())
    is_alone = len(sets) == 1 and not any(subjects(run, other).get("set") == sets for other in passed)
    has_own_step = all(other.labels.get("step") != criterion.labels.get("step") for other in passed)
    return (
        is_alone
        or has_own_step
        or sum(weight for term, weight in _weights(run)[name].items() if term in spoken) >= 2
    )


def is_purpose(metric: str, text: str) -> bool:
    return _PURPOSE[metric].occurs(text) if metric in _PURPOSE else set(terms(metric)) <= set(terms(text))


def _fit(run: Support, criterion: Criterion, text: str, topic: Topic, within: Distance) -> float:
    score = 1.5 if is_purpose(criterion.metric, text) else 0.0
    if criterion.metric in ("removed_gap", "slope") and has_ceiling(criterion):
        score = 2.0 if _RIVAL.occurs(text) else 0.0
    if "pair" in criterion.each:
        score += 2 if _EACH.occurs(text) else 1 if topic.mentions("pair", within) else -0.5
    for dimension, wanted in subjects(run, criterion).items():
        among = set(run.label_values[dimension]) | wanted
        meant = topic.values(dimension, among, within)
        if meant != among:
            score += (1.5 if len(meant) == 1 else 0.5) if meant & wanted else -2
    return score


def subjects(run: Support, criterion: Criterion) -> dict[str, set[Label]]:
    """The labels that a criterion is limited to, with the set that its step leaves no choice of."""
    labels = {name: {label} for name, label in criterion.labels.items() if label != "each"}
    if "set" not in criterion.labels and (sets := run.sets_of(str(criterion.labels.get("step")))):
        labels["set"] = set(sets)
    return labels


@lru_cache(maxsize=64)
def _weights(run: Support) -> dict[str, dict[str, float]]:
    """Each criterion's own words, weighted by how few others share them."""
    abouts = {name: run.criteria[name].about or "" for name in run.criteria}
    words = {name: set(terms(f"{name} {abouts.get(name, '')}")) - _PLAIN for name in run.judgments}
    shared_by = Counter(term for own in words.values() for term in own)
    return {name: {term: 1 / shared_by[term] for term in own} for name, own in words.items()}


def shown(run: Support, name: str) -> str:
    """A verdict as a finding shows it."""
    judgment, criterion = run.judgments[name], run.criteria.get(name)
    line = judgment.line or (criterion.line if criterion else {})
    measure = criterion.metric if criterion else "value"
    parts = [] if judgment.value is None else [f"{measure} {judgment.value:.4g}"]
    parts += [f"line: {comparison.replace('_', ' ')} {bound:g}" for comparison, bound in line.items()]
    parts += ["written after its rows' results were shown"] if judgment.late else []
    return f"{name}: {run.verdict(name)}" + (f" ({'; '.join(parts)})" if parts else "")


def late_changes(run: Support) -> list[str]:
    """What changed after results were shown, as a finding shows it."""
    found = []
    for amendment in (a for a in run.results.amendments if a.after_results or a.from_plan):
        origin = f" from the plan {amendment.from_plan}" if amendment.from_plan else ""
        found.append(f"changed{origin}: {listed(amendment.changed)}")
        before = {
            name: verdict for name, verdict in amendment.verdicts_before.items() if name in run.judgments
        }
        found += [f"{n}: {v} before, {run.verdict(n)} now" for n, v in before.items() if v != run.verdict(n)]
    found += [shown(run, name) for name, judgment in run.judgments.items() if judgment.late]
    return found[:6] or (["mode: amended"] if run.amended else [])
