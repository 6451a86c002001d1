"""From a plan's file to its jobs and its seal, with every problem that can be found without the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from harness.commands.stages.inputs import Pinner, portable, read_files
from harness.commands.stages.jobs import Job
from harness.commands.stages.slips import likely_slips
from harness.commands.stages.vetting import vet
from harness.data.rows import RowSet
from harness.data.sets import read_sets
from harness.errors import InputError, Problem, RecordError
from harness.files import digest
from harness.judge.answer_gates import answer_gates
from harness.plan.model import Plan
from harness.plan.reading import read_plan
from harness.plan.sweep import combinations
from harness.record.lineage import Lineage
from harness.record.seal import JobInputs, Snapshot, read_snapshot, sealed_plan
from harness.record.sealing import Sealer
from harness.record.store import rows_content
from harness.record.study import Study, find_study
from harness.steps import step_schemas, steps_of
from harness.steps.lab import Lab

# Takes from a job's sets the rows that a pilot may not use.
Narrowing = Callable[[Plan, dict[str, RowSet]], dict[str, RowSet]]


@dataclass(frozen=True)
class Prepared:
    study: Study
    plan: Plan
    labs: list[tuple[Job, Lab]]
    files: dict[str, tuple[str, bytes]]  # as the plan names it → its name in the store, and its content
    date: str
    flaws: list[Problem]  # of design, which only a pilot may have
    notes: Sequence[str] = ()

    @cached_property
    def snapshot(self) -> Snapshot:
        jobs = [
            JobInputs(
                job.labels,
                job.plan.get("model", {}).get("id"),
                {id: files.revision for id, files in lab.models.items()},
                {name: self.study.store.learn(row_set) for name, row_set in job.sets.items()},
            )
            for job, lab in self.labs
        ]
        files = {file: name for file, (name, _) in self.files.items()}
        return Snapshot(1, sealed_plan(self.plan.data), list(self.plan.data["steps"]), jobs, files)

    def lineage(self) -> Lineage:
        return Lineage(self.study.history, self.study.store, self.snapshot, self.labs[0][0].steps)

    def sealer(self) -> Sealer:
        return Sealer(self.study, self.plan.path, self.lineage(), self.date)

    def register(self) -> str:
        """The ledger's entry that seals it, made now if there is none. Needs `study.writing`."""
        sealer = self.sealer()
        if mismatch := sealer.mismatch():
            raise RecordError(mismatch)
        if not sealer.heads:
            self.store_copies()
        return sealer.register()

    def store_copies(self) -> None:
        rows = [rows_content(row_set) for job, _ in self.labs for row_set in job.sets.values()]
        contents = [*rows, self.snapshot.content]
        for name, content in (*self.files.values(), *((digest(content), content) for content in contents)):
            self.study.store.put(name, content)


def _prepared(study: Study, plan: Plan, pinner: Pinner, today: str, narrow: Narrowing | None) -> Prepared:
    files, unread = read_files(plan)
    problems, sets, models = [*plan.problems, *unread], [], []
    for _, job_plan in combinations(plan):
        (own_sets, unread), (own_models, unpinned) = read_sets(job_plan), pinner.pin_all(job_plan)
        problems += [*unread, *unpinned]
        sets.append(own_sets)
        models.append(own_models)

    plan, renamed = portable(plan, [id for pinned in models for id in pinned], study.root)
    gates = plan.data["gates"] | answer_gates(plan.data, steps_of(plan.data, {}))
    plan = replace(plan, data=plan.data | {"gates": gates})
    files = {renamed(file): stored for file, stored in files.items()}
    contents = {file: content for file, (_, content) in files.items()}

    labs, flaws, notes = [], [], []
    for (labels, job_plan), own_sets, own_models in zip(combinations(plan), sets, models, strict=True):
        job = Job(labels, job_plan.data, narrow(job_plan, own_sets) if narrow and not problems else own_sets)
        lab = Lab(job_plan, {renamed(id): model for id, model in own_models.items()}, today, contents)
        vetted = vet(job, lab, own_sets)
        problems += vetted.problems
        flaws += vetted.flaws
        notes += vetted.notes
        labs.append((job, lab))
    if refused := problems if narrow else problems + flaws:
        raise InputError(*refused)
    notes = list(dict.fromkeys(notes + likely_slips(plan.data, sets[0])))
    return Prepared(study, plan, labs, files, today, list(dict.fromkeys(flaws)), notes)


def prepare(path: Path, overrides: Sequence[str] = (), narrow: Narrowing | None = None) -> Prepared:
    """With `narrow` it is a pilot."""
    plan = read_plan(path, step_schemas(), overrides)
    study = Study(find_study(path))
    history = study.history
    head = next((history.seals[id] for id in reversed(history.heads(plan.name))), None)
    pinner = Pinner(read_snapshot(study.store, head.seal) if head else None)
    prepared = _prepared(study, plan, pinner, head.date if head else date.today().isoformat(), narrow)
    # A copy of a sealed plan must give a chat template the same date, or it would not be the same plan.
    original = None if head or narrow else prepared.sealer().original()
    if original and history.seals[original].date != prepared.date:
        return _prepared(study, plan, pinner, history.seals[original].date, None)
    return prepared
