"""Gathers the evidence at the given paths: runs, and anyone's logs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.auditor.evidence import Evidence
from harness.auditor.logs.formats import READERS, is_results
from harness.auditor.logs.repeats import over_repeats
from harness.errors import InputError, Problem, listed
from harness.results import read_results

MOST_FILES = 20_000
MOST_VALUES = 5_000_000
# Beside hidden folders: a study's ledger and store, and code that is not the author's.
_NEVER_EVIDENCE = {"_ledger", "_store", "__pycache__", "node_modules", "site-packages"}


def read_evidence(paths: Sequence[Path]) -> Evidence:
    """A file that cannot be read is noted and passed over, unless no other can be read."""
    evidence, runs = Evidence(), {}
    for path, name in _files(paths, evidence).values():
        try:
            if is_results(path):
                runs[path] = read_results(path)
            else:
                evidence.logged += READERS[path.suffix.lower()](path, name, evidence.unread)
            evidence.files += 1
        except InputError as error:
            evidence.unread.append(error.problems[0])
        if len(evidence.logged) > MOST_VALUES:
            message = f"with this file the logs pass the limit of {MOST_VALUES:,} values"
            raise InputError(Problem(str(path), message, "name only the logs that the write-up is about"))
    if not evidence.files:
        raise InputError(*evidence.unread)
    judged = {run.name for run in runs.values() if run.mode != "exploratory"}
    for path, run in runs.items():
        is_superseded = (
            run.mode == "exploratory" and run.name in judged and {path, path.parent}.isdisjoint(paths)
        )
        (evidence.pilots if is_superseded else evidence.runs).append(run)
    evidence.logged += over_repeats(evidence.logged)
    return evidence


def _files(paths: Sequence[Path], evidence: Evidence) -> dict[str, tuple[Path, str]]:
    """Each file once, with the name that labels its values: its path below the folder that was given."""
    found: dict[str, tuple[Path, str]] = {}
    formats = f"name a run, a folder, or a file that ends in {listed(READERS, most=10)}"
    for given in paths:
        if not os.path.exists(given):
            raise InputError(Problem(str(given), "there is no such file or folder", "check the path"))
        if given.is_dir():
            files = [(path, path.relative_to(given)) for path in _walk(given, evidence)]
        else:
            files = [(given, Path(given.name))] if given.suffix.lower() in READERS else []
        if not files:
            evidence.unread.append(Problem(str(given), "no log of a known format is here", formats))
        clashes = sum(other.name == given.name for other in paths) > 1
        for path, name in files:
            prefix = given.parent if clashes else Path()
            prefix = prefix / given.name if given.is_dir() and len(paths) > 1 else prefix
            found.setdefault(os.path.realpath(path), (path, (prefix / name).with_suffix("").as_posix()))
    return found


def _walk(root: Path, evidence: Evidence) -> Iterator[Path]:
    def note(error: OSError) -> None:
        evidence.unread.append(
            Problem(error.filename, f"cannot list the folder: {error.strerror}", "check it")
        )

    count = 0
    for folder, folders, names in os.walk(root, onerror=note):
        folders[:] = sorted(name for name in folders if name not in _NEVER_EVIDENCE and name[0] != ".")
        if "results.json" in names and is_results(Path(folder, "results.json")):
            folders[:], names = [], ["results.json"]
        logs = [Path(folder, name) for name in sorted(names) if Path(name).suffix.lower() in READERS]
        count += len(logs)
        if count > MOST_FILES:
            message = f"the folder holds more than {MOST_FILES:,} logs, which is the limit"
            raise InputError(Problem(str(root), message, "name only the logs that the write-up is about"))
        yield from (log for log in logs if log.name[0] != ".")
