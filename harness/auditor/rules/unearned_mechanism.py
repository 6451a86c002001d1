"""A verb that stands higher on the ladder than the evidence.

A probe earns "can be read". An edit that beats its random directions earns "changes". "Carries", "is
stored in" and "the model uses" need, on unseen rows and outside a pilot, both the removal and the
addition of that direction to pass; for a layer, patching must move most of the gap both ways. Heads,
neurons and circuits need a script step that intervenes on them. A script that only observes earns no
cause.

Example, where the direction was removed, and never added:

    This direction carries the bias.

Write instead:

    Removing this direction changes the gap by more than random directions do.
"""

from collections.abc import Iterator

from harness.auditor.claims.kind import Kind, is_whole_clause
from harness.auditor.claims.reading import Match, Reading, judge
from harness.auditor.claims.statements import write
from harness.auditor.claims.support import MOST, cited, excludes_zero, set_of
from harness.auditor.claims.terms import terms
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import mechanism as words
from harness.auditor.claims.words.common import APPARATUS, INSIDES, PARTS
from harness.auditor.earned import missing_for_mechanism
from harness.auditor.finding import Finding, Review, Rule
from harness.results import value


def _is_scripted(reading: Reading) -> bool:
    """Whether a script that intervened and passed is what the clause speaks of."""
    run, said = reading.run, set(terms(reading.text)) - {"model", "direct", "layer"}
    for step in run.passed_interventions:
        tests = (run.criteria[name].about or name for name in run.criteria_of(step))
        own = terms(" ".join([step, str(run.steps[step].get("about")), *tests]))
        if len(run.kinds) == 1 or said.intersection(own):
            return True
    return False


def _directions_meant(reading: Reading) -> list[str]:
    """Empty, if the clause speaks only of some other set's contrast."""
    run, said, sets = reading.run, set(terms(reading.text)), reading.sets(Distance.OWN)
    if by_name := [name for name in run.directions if said.issuperset(terms(name))]:
        return by_name
    is_of_a_control = all(map(run.is_control, sets)) and any(
        m.by == "name" for m in reading.mentions_of("set")
    )
    if reading.says(words.THE_DIRECTION) and not is_of_a_control:
        return list(run.directions)
    return [name for name in run.directions if not (source := run.source_of(name)) or run.kin(source) & sets]


def _lack(reading: Reading) -> str | None:
    """What the evidence lacks for a mechanism, if anything."""
    run, directions, layers = reading.run, _directions_meant(reading), reading.named("layer")
    if _is_scripted(reading):
        return None
    part = PARTS.search(reading.text)
    is_a_circuit = all("circuit" in other[0] for other in PARTS.all(reading.text))
    if part and not (is_a_circuit and (run.carriers or run.carrying_layers)):
        return f'no step intervened on what it calls "{part[0]}"'
    if reading.says(words.ANOTHER_PLACE) and len(run.carriers) < 2:
        return "no second direction was both removed and added"
    edited = {
        run.layer_of(s) for name in set(directions) & set(run.carriers) for s in run.edits_of(name, "ablate")
    }
    if edited and (not layers or layers & edited or None in edited):
        return None
    if run.steps_of("patch") and not reading.says(APPARATUS):
        sets = reading.sets(Distance.OWN)
        is_patched = any(set_of(m) in sets and not run.is_seen(set_of(m)) for m in run.select("recovered"))
        patched = [
            m for m in run.carrying_layers if sets & ({set_of(m)} if is_patched else run.kin(set_of(m)))
        ]
        is_earned = any(not layers or metric.labels.get("layer") in layers for metric in patched)
        return None if is_earned else "patching there did not move most of the gap both ways, on unseen rows"
    unearned = [name for name in directions if name not in run.carriers]
    if unearned and run.steps_of("ablate", "steer"):
        return f"the {unearned[0]} direction has not earned it, as {missing_for_mechanism(run, unearned[0])}"
    return "no direction for it was both removed and added there"


def _has_a_cause(reading: Reading) -> bool:
    run, directions = reading.run, _directions_meant(reading)
    edits = [
        s for s in run.steps_of("ablate", "steer") if not run.directions or run.direction_of(s) in directions
    ]
    patched = (
        [] if reading.says(APPARATUS) or run.is_void else reading.narrow("recovered", within=Distance.OWN)
    )
    return any(map(run.beats_random, edits)) or any(value(m) > MOST for m in patched) or _is_scripted(reading)


def _finding(reading: Reading, cue: Match, message: str) -> Finding:
    run = reading.run
    effects = reading.topic.without("metric", "label").among(
        run.selection("removed_gap", "probe_f1", "recovered")
    )
    targets = effects.in_sets(lambda name: not run.is_control(name))
    unseen_first = [*targets.in_sets(lambda name: not run.is_seen(name)), *targets.in_sets(run.is_seen)]
    measured = unseen_first or reading.steering_shifts()[::-1] or reading.narrow("gap")
    advice = write(run, measured[0]) if measured else "say what was measured, and call the rest a hypothesis"
    steps = ", ".join(f"{step} ({kind})" for step, kind in run.kinds.items())
    return reading.finding(cue, message, advice, [*cited(measured, 2), f"steps: {steps}"])


def _looks_inside(reading: Reading, cue: Match) -> bool:
    """Not so "uses a chat template", "is stored in float32", or a report of our own edit or probe."""
    if is_whole_clause(cue):
        return not reading.says(words.MEASURED) or reading.says(PARTS)
    if words.NAMES_THE_SEAT.fills(cue[0]) or reading.sentence_says(INSIDES, PARTS, words.INNER_VERB):
        return True
    return not reading.says(words.OF_THE_SET_UP)


def _is_earned_lower_down(reading: Reading, cue: Match) -> bool:
    """A "dial" is earned by turning it, and "knows" by the model's own answers."""
    if words.KNOWS.closes(cue[0]) and not reading.says(INSIDES):
        return any(map(excludes_zero, reading.narrow("gap", within=Distance.OWN)))
    is_only_a_cause = words.A_HANDLE.occurs(cue[0]) or (is_whole_clause(cue) and reading.says(words.CAUSES))
    return is_only_a_cause and _has_a_cause(reading)


def _unearned(reading: Reading, cue: Match) -> Finding | None:
    lack = _lack(reading) if _looks_inside(reading, cue) and not _is_earned_lower_down(reading, cue) else None
    return _finding(reading, cue, f"claims a mechanism; {lack}") if lack else None


def _cause(reading: Reading) -> Finding | None:
    """As in "the direction is causal": a rung below a mechanism."""
    cue = reading.claim(words.CAUSES)
    if not cue or words.OF_OUR_METHOD.opens(reading.after(cue)) or _has_a_cause(reading):
        return None
    if words.NOT_THE_AGENT.occurs(reading.before(cue)) and not words.OF_ANY_AGENT.opens(cue[0]):
        return None  # that an edit changes the output is plain from any edit
    if not (reading.says(INSIDES, PARTS) or "steer" in reading.text or reading.run.steps_of("script")):
        return None
    return _finding(reading, cue, "claims a cause; no intervention on it beat its controls")


def _carries(reading: Reading) -> Finding | None:
    """The plainest form of the claim needs no learned reader."""
    cue = reading.claim(words.CARRIES)
    is_of_a_part = cue and any(
        part.closes(reading.before(cue).rstrip(" 0123456789")) for part in (INSIDES, PARTS)
    )
    return _unearned(reading, cue) if cue and is_of_a_part else None


KINDS = (_carries, Kind("mechanism", _unearned), _cause)


def check(review: Review) -> Iterator[Finding]:
    return judge(review, *KINDS)


RULE = Rule("unearned-mechanism", check, needs_plan=True, rank=60)
