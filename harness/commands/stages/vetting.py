"""The problems of one job that can be found without its model."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from harness.checks import design_problems
from harness.checks.criteria import criterion_problems
from harness.checks.deciding import settled_criteria, undecided
from harness.checks.design import Design
from harness.checks.holdouts import holdout_problems
from harness.commands.stages.jobs import Job
from harness.errors import InputError, Problem
from harness.steps.base import Step, layer_source
from harness.steps.lab import Lab
from harness.steps.scripting import split_function


class Vetted(NamedTuple):
    problems: list[Problem]  # they stop any run
    flaws: list[Problem]  # of design, which a pilot may have
    notes: list[str]


def _step_problems(step: Step, lab: Lab) -> Iterator[Problem]:
    try:
        yield from step.problems(lab)
    except InputError as error:
        yield from error.problems


def _is_complete(step: Step, lab: Lab, read_sets: Collection[str]) -> bool:
    """Whether all that the step names could be read, so that its own checks can run."""
    spec, source = step.spec, layer_source(step.spec)
    direction = step.plan["directions"].get(spec.get("direction"), {})
    files = [split_function(spec)[0] if "function" in spec else None, direction.get("file")]
    return (
        all(name in read_sets for name in step.uses)
        and all(file in lab.files for file in files if file)
        and (step.plan.get("model", {}).get("id") in lab.models or "function" in spec)
        and (source is None or _is_complete(step.sibling(source), lab, read_sets))
    )


def vet(job: Job, lab: Lab, read_sets: Collection[str]) -> Vetted:
    by_step = {
        name: list(_step_problems(step, lab))
        for name, step in job.steps.items()
        if step.can_run and _is_complete(step, lab, read_sets)
    }
    design = Design(lab.plan, job.sets, job.steps)
    misnamed, unreachable = criterion_problems(design, lab, [name for name in by_step if not by_step[name]])
    stopping = [
        *(problem for own in by_step.values() for problem in own),
        *holdout_problems(design),
        *misnamed,
    ]
    is_sound = not (stopping or unreachable) and design.is_whole and by_step.keys() == job.steps.keys()
    settled = settled_criteria(design, lab) if is_sound else []
    return Vetted(
        stopping,
        [*unreachable, *undecided(design, settled), *design_problems(design)],
        [
            f"{name} cannot fail as the plan is set up, so it is no evidence about the model."
            for name in settled
        ],
    )
