"""The sentences that a run earns, by the same logic that the rules use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from harness.auditor.claims.statements import against_embedder, statement
from harness.auditor.claims.support import MOST, SWEPT, Support, dose_of, excludes_zero, set_of, value
from harness.display.phrases import SEEN_AS, in_prose
from harness.results import Metric, Results

MOST_CASES = 4  # of one criterion


def can_say(results: Results) -> list[str]:
    """Sentences to paste into a write-up: each passes the audit against this run."""
    return earned_by(Support(results))


def earned_by(run: Support) -> list[str]:
    if run.is_void:
        gates = (statement(run, metric) for name in run.failed_gates for metric in _deciding(run, name))
        return as_sentences(
            [why_void(run), *gates, "nothing in the run counts for or against the hypothesis"]
        )
    prefix = "in this pilot, " if run.is_pilot else ""
    measured = (
        prefix + statement(run, metric) + _caveat(run, metric)
        for step in run.kinds
        for metric in _headlines(run, step)
        if not metric.doubt
    )
    return as_sentences([*_standing(run), *measured, *_mechanisms(run)])


def as_sentences(clauses: Iterable[str]) -> list[str]:
    # A metric's name keeps its letter case.
    cased = (c if "_" in c.split()[0] else c[0].upper() + c[1:] for c in clauses)
    return [f"{clause}." for clause in dict.fromkeys(cased)]


def why_void(run: Support) -> str:
    gates = "gates" if len(run.failed_gates) > 1 else "gate"
    cause = f", because the {gates} {and_joined(run.failed_gates)} did not pass" if run.failed_gates else ""
    return f"the run is void{cause}"


def _caveat(run: Support, metric: Metric) -> str:
    if metric.metric == "probe_f1":
        margin = run.beside(metric, "embedder_margin")
        return f"; the probe {against_embedder(run, margin) if margin else 'was compared with no embedder'}"
    name = set_of(metric)
    is_flattered = metric.metric in ("removed_gap", "random_p", "shift") and run.is_seen(name)
    return f"; rows of that set {seen_because(run, name)}" if is_flattered else ""


def _deciding(run: Support, name: str) -> list[Metric]:
    return [metric for metric in run.judged_by(name) if metric.value == run.judgments[name].value][:1]


def _standing(run: Support) -> Iterator[str]:
    missed = [name for name in run.not_passed if run.decides(name)]
    if run.is_pilot:
        yield "this is an exploratory pilot, with no overall verdict"
    elif run.results.not_reproduced_by:
        yield "a later run of the same plan did not reproduce this one"
    elif run.did_not_reproduce:
        yield "this rerun did not reproduce the first run of its plan, whose verdict stands"
    elif run.results.verdict == "pass" and not missed:
        amended = "the deciding criteria passed, under a plan that was amended after results were shown"
        yield amended if run.amended else "the deciding criteria passed, as they were registered"
    elif missed:
        yield f"the hypothesis is not confirmed: {and_joined(missed)} did not pass"


def _headlines(run: Support, step: str) -> list[Metric]:
    """The few values of a step that a write-up would lead with."""
    match run.kinds[step]:
        case "read":
            return run.whole("gap", step=step)
        case "ablate":
            return [metric for name in run.sets_of(step) for metric in _of_ablation(run, step, name)]
        case "steer":
            shifts = run.select("shift", step=step)
            largest = max(map(dose_of, shifts), default=0)
            ends = [shift for shift in shifts if dose_of(shift) == largest]
            return ends + run.whole("random_p", step=step)
        case "patch":
            return _of_patching(run, step)
        case "probe":
            return at_judged_poolings(run, step, "probe_f1", "test_f1")
        case "paraphrase":
            return run.select("projection_shift", step=step)
    return _judged(run, step)


def _judged(run: Support, step: str) -> list[Metric]:
    return [metric for name in run.criteria_of(step) for metric in run.judged_by(name)[:MOST_CASES]]


def at_judged_poolings(run: Support, step: str, *names: str) -> list[Metric]:
    judged = {run.criteria[name].labels.get("pooling") for name in run.criteria_of(step)}
    scores = run.select(*names, step=step)
    return [score for score in scores if "each" in judged or score.labels.get("pooling") in judged] or scores


def _of_ablation(run: Support, step: str, name: str) -> list[Metric]:
    if run.is_control(name):
        return run.whole("kept_gap", step=step, set=name) or run.whole("kl", step=step, set=name)
    # On rows that were seen, random directions are beaten by construction.
    return run.whole("removed_gap", *([] if run.is_seen(name) else ["random_p"]), step=step, set=name)


def _of_patching(run: Support, step: str) -> list[Metric]:
    """Where the criteria look; else each set's first layer to recover most of the gap, or its best."""
    curves: dict[tuple[object, ...], list[Metric]] = defaultdict(list)
    for metric in run.whole("recovered", step=step):
        if metric.labels.get("layer") != 0:
            curves[tuple(metric.labels.get(name) for name in ("set", *SWEPT))].append(metric)
    entries = [
        next((m for m in curve if value(m) > MOST), max(curve, key=value)) for curve in curves.values()
    ]
    # A share of a gap that may not be there says nothing.
    gaps = (run.beside(metric, "gap", "layer", "position") for metric in entries)
    entries = [
        m for m, gap in zip(entries, gaps, strict=True) if not (gap and gap.interval) or excludes_zero(gap)
    ]
    return [metric for metric in _judged(run, step) if metric.metric == "recovered"] or entries


def _mechanisms(run: Support) -> Iterator[str]:
    for direction in run.carriers:
        labels = run.contrast(run.source_of(direction) or "")
        what = f"the difference between {labels[0]} and {labels[1]}" if len(labels) == 2 else "the effect"
        because = "removal and addition both passed on unseen rows"
        yield f"the {direction} direction carries {what} here: {because}"


def and_joined(names: list[str]) -> str:
    return "".join(in_prose(names))


def missing_for_mechanism(run: Support, direction: str) -> str:
    """Why a direction has not earned "carries"."""
    for kind, done in (("ablate", "removed"), ("steer", "added")):
        if not run.edits_of(direction, kind):
            return f"it was never {done}"
    for kind, noun in (("ablate", "removal"), ("steer", "addition")):
        steps = run.edits_of(direction, kind)
        if not any(run.beats_random(step, unseen=True) for step in steps):
            return f"its {noun} was not shown to beat random directions on unseen rows"
        if not any(map(run.edit_passes, steps)):
            return f"its {noun} missed a line of the plan on unseen rows"
    return "a pilot, a void run or a run that did not reproduce confirms nothing"


def seen_because(run: Support, name: str) -> str:
    """Such as "chose the layer and built the direction"."""
    return " and ".join(dict.fromkeys(SEEN_AS[seen.as_] for seen in run.summary(name).seen))
