"""Which stored runs a report or an audit is about."""

import os
from collections.abc import Sequence
from pathlib import Path

from harness.errors import InputError, Problem, suggest
from harness.record.history import Attempt
from harness.record.run_folder import RESULTS
from harness.record.storage import Runs, load_checked
from harness.record.study import Study, find_study


def _checked_paths(study: Study, *attempts: Attempt) -> list[Path]:
    hashes = {study.results_path(attempt): attempt.files.get(RESULTS, "") for attempt in attempts}
    for path, hash in hashes.items():
        load_checked(path, hash)
    return list(hashes)


def runs_behind(write_ups: Sequence[Path], start: Path) -> list[Path]:
    """A report is named for its own run. Any other write-up rests on each plan's deciding run."""
    study = Study(find_study(start))
    by_id = {entry.run: attempt for attempt, entry in study.history.finished}
    own = [by_id[path.stem] for path in write_ups if path.stem in by_id]
    deciding = study.history.deciding().values() if len(own) < len(write_ups) else ()
    return _checked_paths(study, *deciding, *own)


def study_of_run(path: Path) -> Path | None:
    """The study whose record holds this file or folder, if any does."""
    root = find_study(path)
    runs = Runs(root / "runs")
    return root if runs.ledger.is_dir() and path.resolve().is_relative_to(runs.folder.resolve()) else None


def _named_results(path: Path) -> list[Path]:
    """A file of any origin will do, but one that lies in a record must be the one on record."""
    if root := study_of_run(path):
        study = Study(root)
        attempt = study.history.attempts.get("/".join(path.resolve().parts[-3:-1]))
        if attempt and attempt.finished:
            _checked_paths(study, attempt)
    return [path]


def _names(run: str | Path) -> list[str]:
    """A plan's file names its runs even when it is gone."""
    path = Path(run)
    if path.suffix.lower() in (".yaml", ".yml"):
        return [path.stem]
    return [path.as_posix(), *([path.name] if os.path.isdir(path) else [])]


def find_runs(run: str | Path | None, start: Path) -> list[Path]:
    """`run` is a `results.json`, its folder, a run's id, a plan or a study. By default, the deciding runs."""
    given = Path(run or start)
    for path in (given, given / RESULTS) if run else ():
        if path.suffix == ".json" and os.path.isfile(path):
            return _named_results(path)
    study = Study(find_study(given if os.path.exists(given) else start))
    history = study.history
    deciding = history.deciding()
    if not deciding:
        help = "start one with `harness run PLAN`"
        raise InputError(Problem(str(run or study.root), "there is no finished run here", help))
    named = deciding | {name: a for a, entry in history.finished for name in (entry.run, a.path)}
    for name in _names(run) if run else ():
        if name in named:
            return _checked_paths(study, named[name])
    if not run or given.resolve() == study.root.resolve():
        return _checked_paths(study, *deciding.values())
    raise InputError(Problem(str(run), "there is no such finished run", suggest(run, named)))
