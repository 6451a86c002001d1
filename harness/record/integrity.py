"""Every file under `runs/` against the hashes that the ledger holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.errors import Problem, RecordError
from harness.files import digest
from harness.record.history import Attempt, History
from harness.record.run_folder import ATTEMPT, RESULTS
from harness.record.seal import read_snapshot
from harness.record.storage import BYSTANDERS, STAGING, load, load_checked
from harness.record.study import Study


@contextmanager
def noted(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except RecordError as error:
        problems += error.problems


def _present(study: Study) -> list[Path]:
    paths = sorted(study.runs.folder.rglob("*"), key=lambda path: path.parts)  # paths compare slowly
    files = (path for path in paths if path.is_symlink() or not path.is_dir())
    staging = study.runs.folder / STAGING
    return [path for path in files if path.name not in BYSTANDERS and not path.is_relative_to(staging)]


def _check_store(study: Study, problems: list[Problem]) -> set[Path]:
    seals, copies = {entry.seal for entry in study.ledger.entries.values()}, set()
    for seal in sorted(seals):
        with noted(problems):
            copies |= read_snapshot(study.store, seal).stored
    for name in sorted(copies):
        with noted(problems):
            study.store.get(name)
    known = set(map(study.store.path, seals | copies))
    # Copies are stored before the entry that names them, so a kill can leave some. No run can rest on those.
    for path in set(study.runs.store.glob("*.*")) - known:
        with noted(problems):
            known |= {path} if digest(load(path)) == path.stem else set()
    return known


def _check_attempt(study: Study, attempt: Attempt, problems: list[Problem]) -> set[Path]:
    folder = study.folder(attempt)
    hashes = {file: hash for file, hash in attempt.files.items() if ".." not in file.split("/")}
    unhashed = [] if attempt.finished else [file for file in folder.readings_files() if file not in hashes]
    # An attempt is entered before its folder is made, so one that was killed may have none.
    if hashes or unhashed or (folder.path / ATTEMPT).exists():
        hashes[ATTEMPT] = attempt.started.attempt
    for file, hash in hashes.items():
        with noted(problems):
            load_checked(folder.path / file.lstrip("/"), hash)
    for file in unhashed:
        with noted(problems):
            folder.readings(file)
    unentered = [RESULTS] if study.has_unentered_results(attempt) else []  # recomputed like any others
    return {folder.path / file for file in (*hashes, *unhashed, *unentered)}


def file_problems(study: Study, history: History) -> list[Problem]:
    problems = list(study.ledger.problems)
    known = _check_store(study, problems) | set(map(study.ledger.path, study.ledger.entries))
    for attempt in history.attempts.values():
        known |= _check_attempt(study, attempt, problems)
    help = "move it out of runs/, or restore the entries that name it"
    inserted = (path for path in _present(study) if path not in known)
    return problems + [Problem(str(path), "inserted: the ledger does not name it", help) for path in inserted]
