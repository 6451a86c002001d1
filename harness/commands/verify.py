"""`harness verify`: check the record, and recompute every metric and verdict from the stored readings."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.commands.stages.comparing import discrepancies
from harness.commands.stages.concluding import conclude
from harness.commands.stages.jobs import Job
from harness.errors import InputError, Problem, RecordError, listed
from harness.plan.model import Plan
from harness.plan.sweep import combinations
from harness.record.history import Attempt, History, as_known
from harness.record.integrity import file_problems, noted
from harness.record.ledger import Finished
from harness.record.lineage import Lineage
from harness.record.run_folder import ATTEMPT, AttemptFile
from harness.record.seal import read_snapshot, sealed_plan
from harness.record.storage import canonical, damaged, decode, load_checked
from harness.record.study import Study, find_study
from harness.results import Results

RECOMPUTED_WITHIN = 1e-9
LIMITS = [
    "It cannot show that nothing was run elsewhere first.",
    "It cannot see the loss of the newest entries, or a record that was rebuilt whole. "
    "Only an outside anchor, such as a pushed commit, rules those out.",
]


class Verified(Struct, frozen=True):
    ok: bool
    entries: int
    runs: int  # that were recomputed
    metrics: int
    unfinished: list[str]
    problems: list[Problem]
    limits: list[str]

    @property
    def exit_status(self) -> int:
        return 0 if self.ok else RecordError.exit_status


def _recomputed(study: Study, attempt: Attempt, known: History) -> Results:
    folder, snapshot = study.folder(attempt), read_snapshot(study.store, attempt.started.seal)
    path = folder.path / ATTEMPT
    plan = decode(load_checked(path, attempt.started.attempt), AttemptFile, path).plan
    if canonical(sealed_plan(plan)) != canonical(snapshot.plan) or list(plan["steps"]) != snapshot.order:
        raise damaged(path, "its plan is not the sealed one")
    jobs = []
    for (labels, own), inputs in zip(combinations(Plan(path, plan)), snapshot.jobs, strict=True):
        sets = {
            name: study.store.rows(name, inputs.sets[name]) for name in plan["sets"] if name in inputs.sets
        }
        jobs.append(Job(labels, own.data, sets))
    outcomes = [job.replay(folder, number if job.labels else None) for number, job in enumerate(jobs)]
    lineage = Lineage(known, study.store, snapshot, jobs[0].steps)
    return conclude(attempt, plan, jobs[0], outcomes, lineage, study.results)


def _verify_run(study: Study, attempt: Attempt, known: History) -> int:
    """`known` is the history as the run saw it. Gives the number of its metrics."""
    path, stored = study.results_path(attempt), study.results(attempt)
    try:
        wrong = list(discrepancies(stored, _recomputed(study, attempt, known), RECOMPUTED_WITHIN))
    except RecordError:
        raise
    except Exception as error:  # a forged record can hold anything
        raise damaged(path, f"it cannot be recomputed: {error!r}") from error
    if wrong:
        raise damaged(path, f"it differs from what its readings give: {listed(dict.fromkeys(wrong))}")
    if (entry := attempt.finished) and replace(
        study.summary(attempt), time=entry.time, parents=entry.parents, files=entry.files
    ) != entry:
        raise damaged(path, "the ledger's entry for this run tells of other results")
    return len(stored.metrics)


def _with_results(study: Study, history: History) -> Iterator[tuple[Attempt, History]]:
    """Each attempt that has results, and the history as it saw it."""
    for entry, known in as_known(study.ledger):
        attempt = history.attempts.get(f"{entry.name}/{entry.run}") if isinstance(entry, Finished) else None
        if attempt and attempt.finished is entry:
            yield attempt, known
    for attempt in filter(study.has_unentered_results, history.attempts.values()):
        yield attempt, history


def verify(study: str | PathLike[str] = ".") -> Verified:
    """It loads no model, and runs none of the study's code."""
    opened = Study(find_study(Path(study)))
    if not opened.runs.folder.is_dir():
        help = "name a study's folder, which holds runs/"
        raise InputError(Problem(str(study), "there is no record here", help))
    ledger, history = opened.ledger, History(opened.ledger.entries)
    problems, counts = file_problems(opened, history), []
    # What a run knew of the study cannot be told from a damaged ledger.
    for attempt, known in _with_results(opened, history) if not ledger.problems else ():
        with noted(problems):
            counts.append(_verify_run(opened, attempt, known))
    by_file: dict[str, Problem] = {}
    for problem in problems:
        by_file.setdefault(problem.place, problem)
    return Verified(
        ok=not problems,
        entries=len(ledger.entries),
        runs=len(counts),
        metrics=sum(counts),
        unfinished=[path for path, attempt in history.attempts.items() if not attempt.finished],
        problems=list(by_file.values()),
        limits=LIMITS,
    )
