"""Every gate and criterion must name a metric that its step gives, and be able to go either way."""

from collections.abc import Collection, Iterator, Sequence
from math import inf

from harness.checks.design import Design
from harness.checks.naming import Misnamed, Refusal, Unreachable, count_values, own_labels
from harness.errors import Problem
from harness.judge.lines import corrected, is_p_value, span_verdict
from harness.judge.selection import magnitudes
from harness.judge.verdicts import parsed
from harness.plan.model import Keys
from harness.results import Criterion, Interval, Labels
from harness.steps.base import Step, sets_judged
from harness.steps.choosing import LayeredStep
from harness.steps.lab import Lab

Side = tuple[Step, str, Labels]


def sides_of(criterion: Criterion, design: Design) -> Iterator[Side]:
    for at, (metric, labels) in enumerate(criterion.sides):
        step = design.steps[str(labels["step"])]
        inherited = labels.keys() - (criterion.minus or {}).keys() if at else ()
        if any(value == "each" and key not in criterion.each for key, value in labels.items()):
            raise Misnamed("minus", "`minus` must come to one value", "put `each` on the criterion itself")
        yield step, metric, own_labels(step, metric, labels, inherited)


def judged_range(criterion: Criterion, ranges: Sequence[Interval]) -> Interval:
    """The range of what it judges, after `minus` and `abs`, from those of its sides."""
    low, high = ranges[0]
    for other_low, other_high in ranges[1:]:
        is_itself = criterion.sides[0] == criterion.sides[1]
        low, high = (0, 0) if is_itself else (low - other_high, high - other_low)
    return magnitudes(low, high) if criterion.abs else (low, high)


def _check_reach(criterion: Criterion, sides: list[Side], lab: Lab, *, must_discriminate: bool) -> None:
    count, *_ = (count_values(*side, lab) for side in sides)
    if criterion.need and criterion.need > (count or inf):
        fact = f"it needs {criterion.need} values, and has {count}"
        raise Unreachable("need", fact, "lower `need`, or give a label as `each`")
    ranges = [sides[0][0].range_of(criterion), *(step.given[metric].range for step, metric, _ in sides[1:])]
    (low, high), criterion = judged_range(criterion, ranges), corrected(criterion, count or 1)
    verdict = span_verdict(criterion, low, high)
    if verdict == "fail" or (verdict == "pass" and must_discriminate):
        line = " and ".join(f"{kind} {bound:g}" for kind, bound in criterion.line.items())
        fact = (
            f"it can never {'pass' if verdict == 'fail' else 'fail'}: "
            f"here {criterion.metric} lies from {low:.3g} to {high:.3g}, and the line is {line}"
        )
        more = ", or use more random directions, shuffles or groups" if is_p_value(criterion.metric) else ""
        raise Unreachable(next(iter(criterion.line)), fact, f"move the line{more}")


def _placed(design: Design) -> Iterator[tuple[Keys, Criterion]]:
    for section in ("gates", "criteria"):
        yield from (((section, name), line) for name, line in parsed(design.plan.data, section).items())
    for step in design.steps.values():
        if isinstance(step, LayeredStep):
            for at, condition in enumerate(step.conditions):
                if not isinstance(step.choice["subject_to"][at], str):
                    yield ("steps", step.name, "layer", "subject_to", at), condition


def criterion_problems(
    design: Design, lab: Lab, sound: Collection[str]
) -> tuple[list[Problem], list[Problem]]:
    """The misnamed, then the unreachable. Values are checked on `sound` steps, which have no problem."""
    misnamed: list[Problem] = []
    unreachable: list[Problem] = []
    absent = design.plan.data["sets"].keys() - design.sets.keys()
    for keys, criterion in _placed(design):
        sides = []
        try:
            sides = list(sides_of(criterion, design))
            if all(step.name in sound and labels.get("set") not in absent for step, _, labels in sides):
                # A gate that always passes is how an author switches an automatic one off.
                _check_reach(criterion, sides, lab, must_discriminate=keys[0] == "criteria")
        except Refusal as refusal:
            key, fact, help = refusal.args
            problem = Problem(design.plan.place(*keys, key), f"{keys[1]}: {fact}", help)
            # What a pilot's sets lack, the holdout that it leaves out may have.
            excused = bool(sides) and not absent.isdisjoint(sets_judged(criterion, design.steps))
            (unreachable if excused or isinstance(refusal, Unreachable) else misnamed).append(problem)
    return misnamed, unreachable
