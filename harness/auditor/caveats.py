"""What a reader might take from a run though it was not shown, by the same logic that the rules use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from harness.auditor.claims.statements import beats_embedder
from harness.auditor.claims.support import ABSOLUTE, Support, set_of, value
from harness.auditor.earned import (
    and_joined,
    as_sentences,
    at_judged_poolings,
    missing_for_mechanism,
    seen_because,
    why_void,
)
from harness.results import Results

_HARMS = ("kept_gap", "kl", "flipped", "backwards", "leaks", "answer_mass_after", "readable_after")

# The waivers whose cost no result shows. The other checks' absence is noticed from the results themselves.
_WAIVED = {
    "weak-null": "that any effect in {} would beat directions built from shuffled labels: "
    "its random directions were isotropic, which noise often beats",
    "label-leak": "that the probe in {} reads more than the labels' own words: that check was waived",
    "pooled-read-single-write": "what an edit at every token would do: "
    "{} edits only the last token, with a direction pooled over all of them",
}


def does_not_show(results: Results) -> list[str]:
    """Each sentence gives its reason."""
    return caveats_of(Support(results))


def caveats_of(run: Support) -> list[str]:
    if run.is_void:
        absence = "that there is no effect: a void run is no proof of absence"
        return as_sentences([f"whether the hypothesis is true or false: {why_void(run)}", absence])
    parts = (_about_the_record, _about_criteria, _about_size, _about_mechanism, _about_waivers, _about_reach)
    return as_sentences(sentence for part in parts for sentence in part(run))


def _about_the_record(run: Support) -> Iterator[str]:
    if run.is_pilot:
        yield "whether the hypothesis holds: a pilot is not a registered test"
    if run.amended:
        yield "whether the plan as first registered would pass: it was amended after results were shown"
    if run.results.not_reproduced_by:
        yield "whether the result is stable: a later run did not reproduce it"
    elif run.did_not_reproduce:
        yield "whether the result is stable: this rerun did not reproduce the first run"


def _about_criteria(run: Support) -> Iterator[str]:
    failed = [name for name in run.not_passed if run.verdict(name) == "fail"]
    # A failed bound on damage or flips found something; the rest looked for an effect and came up short.
    if sought := [
        name for name in failed if name not in run.criteria or run.criteria[name].metric not in _HARMS
    ]:
        because = f"{and_joined(sought)} failed, and a failed test is no proof of absence"
        yield f"that there is no effect: {because}"
    for verdict in ("inconclusive", "void"):
        if undecided := [name for name in run.not_passed if run.verdict(name) == verdict]:
            holds = "holds, either way: it is" if len(undecided) == 1 else "hold, either way: they are"
            yield f"whether {and_joined(undecided)} {holds} {verdict}"


def _about_size(run: Support) -> Iterator[str]:
    for steps in _edits(run, "ablate"):
        sets = {name: run.is_control(name) for step in steps for name in run.sets_of(step)}
        left = [name for name in sets if not sets[name] and _is_short(run, "removed_gap", steps, name)]
        harmed = [name for name in sets if sets[name] and _is_short(run, "kept_gap", steps, name)]
        if left:
            yield f"that the edit removes the gap: some or all of it remains on {_the_sets(left)}"
        if harmed:
            yield f"that the edit has no side effects: some of the gap is lost on {_the_sets(harmed)}"
        if not any(sets.values()):
            measured = (
                "beyond its KL on the edited sets" if run.select("kl", step=steps[0]) else "of any kind"
            )
            yield f"whether the edit has side effects {measured}: it was tried on no control set"


def _edits(run: Support, *kinds: str) -> list[tuple[str, ...]]:
    """The steps of each edit, but for rivals, which are there to do nothing."""
    return list(dict.fromkeys(tuple(run.same_edit(s)) for s in run.steps_of(*kinds) if s not in run.rivals))


def _is_short(run: Support, metric: str, steps: Iterable[str], name: str) -> bool:
    return any(value(share) < ABSOLUTE for step in steps for share in run.whole(metric, step=step, set=name))


def _the_sets(names: list[str]) -> str:
    return f"the {and_joined(names)} set{'s' * (len(names) > 1)}"


def _about_mechanism(run: Support) -> Iterator[str]:
    edits = run.steps_of("ablate", "steer")
    for direction in dict.fromkeys(filter(None, map(run.direction_of, edits))):
        if direction not in run.carriers:
            yield f"that the model uses the {direction} direction: {missing_for_mechanism(run, direction)}"
    for steps in _edits(run, "ablate", "steer"):
        if not run.beats_random(steps[0]):
            was_tested = any(run.select("random_p", step=step) for step in steps)
            reason = "it did not beat" if was_tested else "it was not compared with"
            yield f"that any effect in {steps[-1]} is specific to its direction: {reason} random directions"
    yield from _about_embedders(run)
    if run.steps_of("probe") and not edits:
        yield "that the model uses what the probe reads: a probe changes nothing in the model"
    if run.steps_of("patch"):
        yield "whether particular heads or neurons matter: patching copies a layer's whole residual stream"
    for step in run.steps_of("script"):
        if run.steps[step].get("evidence") != "intervention":
            yield f"that anything measured by the step {step} is a cause: it only observes"


def _about_embedders(run: Support) -> Iterator[str]:
    shortfalls: dict[str, list[str]] = defaultdict(list)
    for step in run.steps_of("probe"):
        margins = at_judged_poolings(run, step, "embedder_margin")
        if not margins:
            shortfalls["not compared with"].append(step)
        elif not all(beats_embedder(run, margin) for margin in margins):
            shortfalls["not shown to beat"].append(step)
    for shortfall, steps in shortfalls.items():
        probes = f"probes in {and_joined(steps)} were" if len(steps) > 1 else f"probe in {steps[0]} was"
        because = f"the {probes} {shortfall} a sentence embedder"
        yield f"that the activations hold more than the text does: {because}"


def _about_waivers(run: Support) -> Iterator[str]:
    for step, entry in run.steps.items():
        waived = entry.get("waive")
        yield from (
            cost.format(step)
            for check, cost in _WAIVED.items()
            if isinstance(waived, dict) and check in waived
        )


def _about_reach(run: Support) -> Iterator[str]:
    # A probe's folds keep its own score honest.
    steps = (step for step, kind in run.kinds.items() if kind != "probe")
    tests = (
        run.criteria[name] for step in steps for name in run.criteria_of(step) if name in run.results.criteria
    )
    judged = {name for criterion in tests for name in run.sets_judged(criterion)}
    for name in run.set_names:
        if name in judged and run.is_seen(name):
            because = f"rows of that set {seen_because(run, name)}"
            yield f"that the result on the {name} set would hold on new rows: {because}"
    flips = dict.fromkeys(set_of(metric) for metric in run.whole("flipped") if value(metric))
    if flipped := [name for name in flips if not run.is_control(name)]:
        yield f"that the edit works on every pair: not all pairs of {_the_sets(flipped)} kept their sign"
    if models := run.models:
        verb = "was" if len(models) == 1 else "were"
        because = f"only {and_joined(models)} {verb} run"
        yield f"whether other models, prompts or kinds of text behave alike: {because}"
