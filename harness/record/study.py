"""A study and its record, open for reading or for writing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from harness.errors import InputError, Problem, RecordError
from harness.record.history import Attempt, History
from harness.record.ledger import Finished, Ledger, Shown
from harness.record.run_folder import ATTEMPT, RESULTS, RunFolder
from harness.record.seal import read_snapshot
from harness.record.storage import Runs, damaged, decode, load, load_checked
from harness.record.store import Store
from harness.results import Results


def find_study(start: Path) -> Path:
    """The nearest folder that holds a ledger or `preregistrations/`, else `start`'s own."""
    if not os.path.exists(start):
        raise InputError(Problem(str(start), "there is no such file or folder", "check the path"))
    folder = Path(os.path.abspath(start if start.is_dir() else start.parent))
    marked = (
        up
        for up in (folder, *folder.parents)
        if os.path.isdir(Runs(up / "runs").ledger) or os.path.isdir(up / "preregistrations")
    )
    root = next(marked, folder)
    return root if start.is_absolute() else Path(os.path.relpath(root))


class Study:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.runs = Runs(root / "runs")
        self.store = Store(self.runs)
        self.ledger = Ledger(self.runs)

    @property
    def history(self) -> History:
        if self.ledger.problems:
            raise RecordError(*self.ledger.problems)
        return History(self.ledger.entries)

    def folder(self, attempt: Attempt) -> RunFolder:
        return RunFolder(self.runs, attempt.path)

    def results_path(self, attempt: Attempt) -> Path:
        return self.folder(attempt).path / RESULTS

    def has_unentered_results(self, attempt: Attempt) -> bool:
        """Whether it was killed between storing its results and entering them."""
        return not (attempt.finished or attempt.stopped) and self.results_path(attempt).exists()

    def results(self, attempt: Attempt) -> Results:
        path = self.results_path(attempt)
        content = load_checked(path, attempt.files.get(RESULTS, "")) if attempt.finished else load(path)
        results: Results = decode(content, Results, path)
        if f"{results.name}/{results.run}" != attempt.path:
            raise damaged(path, "inserted: these are the results of another run")
        return results

    def with_later_runs(self, runs: Iterable[Results]) -> Iterator[Results]:
        """A first run stays the verdict, but whoever reads it must learn that it was not reproduced."""
        history = History(self.ledger.entries)
        for results in runs:
            attempt = history.attempts.get(f"{results.name}/{results.run}")
            yield replace(results, not_reproduced_by=history.not_reproducing(attempt)) if attempt else results

    def is_running(self, attempt: Attempt) -> bool:
        if attempt.finished or attempt.stopped:
            return False
        try:
            with self.runs.lock(attempt.started.run).acquire(blocking=False):
                return False
        except TimeoutError:
            return True

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Holds the ledger's lock, so that what is decided from the history still holds as it is entered."""
        with self.runs.lock("ledger"):
            self.ledger = Ledger(self.runs)
            attempts = self.history.attempts
            for file in self.runs.folder.glob(f"[!._]*/*/{ATTEMPT}"):
                if "/".join(file.parts[-3:-1]) not in attempts:
                    raise damaged(file.parent, "the ledger has no entry for this run")
            # Results that were stored may have been read, so they count.
            for attempt in filter(self.has_unentered_results, attempts.values()):
                self.enter_results(attempt)
            yield

    def enter_results(self, attempt: Attempt) -> None:
        self.ledger.append(replace(self.summary(attempt), files=self.folder(attempt).hashes()))

    def summary(self, attempt: Attempt) -> Finished:
        """What the ledger keeps of an attempt's results, so that lineage need not open them."""
        from harness.steps import steps_of  # slow to import, and readers of the record need none of it

        started, results = attempt.started, self.results(attempt)
        snapshot = read_snapshot(self.store, started.seal)
        steps = steps_of(snapshot.plan, {}).values()
        used = {name for step in steps if step.name in results.steps for name in step.uses}
        judged = results.gates | results.criteria
        return Finished(
            name=started.name,
            seal=started.seal,
            run=started.run,
            mode=results.mode,
            verdict=results.verdict,
            reproduced=results.rerun.reproduced if results.rerun else None,
            verdicts={name: judgment.verdict for name, judgment in judged.items()},
            values={name: judgment.value for name, judgment in judged.items()},
            shown=[
                Shown(job.models, sorted({job.sets[name] for name in used if name in job.sets}))
                for job in snapshot.jobs
            ],
            files={},
        )
