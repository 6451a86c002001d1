"""`harness audit`: checks the numbers and wording of write-ups against runs or any logs."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from harness.auditor.documents import read_document
from harness.auditor.logs import read_evidence
from harness.auditor.outcome import Audit
from harness.auditor.reviewing import review_all
from harness.errors import InputError, Problem
from harness.results import Results

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


@contextmanager
def _uncollected() -> Iterator[None]:
    """Every logged value lives until the audit ends, so to look among them for garbage only takes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # Together these move all to the oldest generation, which spares two looks through the values.
            gc.freeze()
            gc.unfreeze()
            gc.enable()


@_uncollected()
def audit(write_ups: Paths, against: Paths = ()) -> Audit:
    """With nothing to check `against`, takes the deciding runs of the study that holds the first write-up."""
    paths = _listed(write_ups)
    if not paths:
        raise InputError(
            Problem("audit", "no write-up was given", "name one, as in `harness audit report.md`")
        )
    documents = []
    problems: list[Problem] = []
    for path in paths:
        try:
            documents.append(read_document(path))
        except InputError as error:
            problems.extend(error.problems)
    if problems:
        raise InputError(*problems)
    sources = _listed(against) or _study_runs(paths)
    evidence = read_evidence(sources)
    if evidence.runs:
        evidence.runs = _with_later_runs(evidence.runs, sources)
    return review_all(documents, evidence)


def _listed(paths: Paths) -> list[Path]:
    return list(dict.fromkeys(map(Path, [paths] if isinstance(paths, str | PathLike) else paths)))


def _study_runs(write_ups: list[Path]) -> list[Path]:
    from harness.record.finding import runs_behind

    if runs := runs_behind(write_ups, write_ups[0].parent) or runs_behind(write_ups, Path()):
        return runs
    advice = "run a plan first, or name a run or logs with --against PATH"
    raise InputError(Problem(str(write_ups[0]), "there is no finished run to check this against", advice))


def _with_later_runs(runs: list[Results], sources: list[Path]) -> list[Results]:
    from harness.record.study import Study, find_study

    for study in map(Study, dict.fromkeys(map(find_study, sources))):
        runs = list(study.with_later_runs(runs))
    return runs
