import json
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import harness
from harness import InputError, RecordError, RunError
from harness.files import digest
from harness.record.ledger import Finished
from harness.record.study import Study as Record
from tests.record.studies import STRICT, Study
from tests.steps.counting import lines_of


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A pilot, an attempt that broke off, a failure, an amendment, its run, and a last seal."""
    study = Study(tmp_path_factory.mktemp("original")).filled()
    study.run(explore=True)
    trap = study.trap("fresh", "1 / 0")
    with pytest.raises(RunError):
        study.run(STRICT)
    trap.unlink()
    study.run(STRICT)
    study.amend()
    study.run()
    harness.register(study.plan(name="copy"))
    return study


@pytest.fixture
def study(original, tmp_path):
    return Study(shutil.copytree(original.root, tmp_path / "study"))


def named(study):
    found = harness.verify(study.root)
    assert found.exit_status == (3 if found.problems else 0)
    return {Path(problem.place) for problem in found.problems}


def test_it_recomputes_every_finished_run_and_says_what_it_cannot_see(study):
    found = study.verified()
    assert (found.runs, found.metrics, len(found.unfinished)) == (3, 10, 1)
    assert "newest entries" in " ".join(found.limits)


@pytest.mark.parametrize("edit", [lambda b: b.replace(b"1", b"2", 1) + b" ", lambda b: b[:-9], lambda b: b""])
def test_it_names_any_edited_file(study, edit):
    for path in study.files():
        content = path.read_bytes()
        path.write_bytes(edit(content))
        assert path in named(study)
        path.write_bytes(content)


def test_it_names_any_missing_file_but_the_newest_entry(study):
    newest = Record(study.root).ledger.path(list(Record(study.root).ledger.entries)[-1])
    for path in study.files():
        content = path.read_bytes()
        path.unlink()
        assert named(study) == set() if path == newest else path in named(study)
        path.write_bytes(content)


def test_it_names_a_copy_of_any_file_inserted_into_any_folder(study):
    files = study.files()
    kinds = {path.name if len(path.name) < 20 else path.parent.name: path for path in files}
    for folder in {study.runs, study.runs / "plan" / "new", *(path.parent for path in files)}:
        folder.mkdir(exist_ok=True)
        targets = {folder / name: path for path in kinds.values() for name in (path.name, "x.json", ".x")}
        inserted = {target for target in targets if not target.exists()}
        for target in inserted:
            shutil.copy(targets[target], target)
        assert named(study) == inserted
        for target in inserted:
            target.unlink()


def test_it_names_a_link_and_does_not_follow_it(study, tmp_path):
    (link := study.runs / "plan" / "link").symlink_to(tmp_path)
    assert named(study) == {link}


def test_what_file_managers_leave_is_no_problem(study):
    for folder in {path.parent for path in study.files()}:
        for name in (".DS_Store", "Thumbs.db"):
            (folder / name).write_bytes(b"\0")
    study.run()
    study.verified()


def forge(study, file, edit):
    """Edits a file of the last run, and enters its new hash as a careful forger would."""
    record = Record(study.root)
    *_, (id, entry), (newest, _) = record.ledger.entries.items()
    assert isinstance(entry, Finished)
    for gone in (id, newest):
        record.ledger.path(gone).unlink()
    folder = record.folder(record.history.attempts[f"plan/{entry.run}"])
    entry = edit(folder, entry) or entry
    Record(study.root).ledger.append(
        replace(entry, files=entry.files | {file: digest((folder.path / file).read_bytes())})
    )
    return folder.path / "results.json"


@pytest.mark.parametrize(
    "edit",
    [
        lambda results: results["metrics"][0].update(value=0.626),
        lambda results: results["metrics"][0].update(interval=[0.6, 0.7]),
        lambda results: results["metrics"][0].update(random=[0.1]),
        lambda results: results["metrics"].pop(),
        lambda results: results["metrics"].insert(0, results["metrics"][0] | {"value": 1}),
        lambda results: results["criteria"]["high"].update(verdict="pass"),
        lambda results: results["criteria"]["high"].update(value=0.9),
        lambda results: results["criteria"]["high"].update(late=False),
        lambda results: results["plan"]["criteria"]["high"].update(at_least=0.6),
        lambda results: results["sets"]["fresh"].update(seen=[]),
        lambda results: results["sets"]["fresh"].update(rows=80),
        lambda results: results.update(verdict="pass"),
        lambda results: results.update(mode="confirmatory"),
        lambda results: results.update(amendments=[]),
        lambda results: results.update(earlier_attempts=[]),
    ],
)
def test_results_with_a_mended_hash_still_differ_from_their_readings(study, edit):
    def rewrite(folder, entry):
        results = json.loads((folder.path / "results.json").read_text())
        edit(results)
        (folder.path / "results.json").write_text(json.dumps(results))

    path = forge(study, "results.json", rewrite)
    (problem,) = harness.verify(study.root).problems
    assert problem.place == str(path) and "differs from what its readings give" in problem.message


def test_readings_with_mended_hashes_are_scored_again(study):
    def rewrite(folder, entry):
        folder.keep(file, replace(folder.readings(file), readings=msgspec.Raw(b'{"logged": 7}')))

    path = forge(study, file := "readings/first.json", rewrite)
    assert named(study) == {path}


@pytest.mark.parametrize("change", [{}, {"verdict": "pass"}, {"shown": []}])
def test_a_ledger_entry_must_tell_of_its_results(study, change):
    path = forge(study, "results.json", lambda folder, entry: replace(entry, **change))
    assert named(study) == ({path} if change else set())


def test_nothing_is_added_to_a_damaged_record(study):
    for path in (min((study.runs / "_ledger").iterdir()), next((study.runs / "_store").glob("*.py"))):
        content, before = path.read_bytes(), study.files()
        path.write_bytes(content + b" ")
        with pytest.raises(RecordError, match=path.name):
            study.run()
        assert study.files() == before
        path.write_bytes(content)


def test_an_entry_that_a_listing_misses_while_others_write_is_not_lost(study, monkeypatch):
    entries, glob = Record(study.root).ledger.entries, Path.glob
    monkeypatch.setattr(Path, "glob", lambda *args: (p for p in glob(*args) if "-started-" not in p.name))
    ledger = Record(study.root).ledger
    assert ledger.problems == [] and list(ledger.entries) == list(entries)


def test_a_folder_without_a_record_does_not_pass(tmp_path):
    with pytest.raises(InputError, match="no record"):
        harness.verify(tmp_path)
    with pytest.raises(InputError, match="no such file or folder"):
        harness.verify(tmp_path / "mistyped")


def test_a_late_pilot_and_rerun_add_no_more_work_than_early_ones(tmp_path):
    study, added = Study(tmp_path).filled(), []

    def one_more():
        study.run(explore=True)
        study.run()

    for rounds in (11, 10):  # a run lists its last twenty attempts, so the work levels off after ten rounds
        for _ in range(rounds):
            one_more()
        study.verified()  # the first call also imports modules and fills caches
        before = lines_of(study.verified)
        one_more()
        added.append(lines_of(study.verified) - before)
    assert 0 < added[1] <= 1.01 * added[0]


REPOSITORY = Path(__file__).parents[2]


@pytest.mark.skipif(not (REPOSITORY / "runs").is_dir(), reason="this checkout holds no runs")
def test_the_record_of_this_repository_verifies():
    found = harness.verify(REPOSITORY)
    assert found.problems == [] and found.runs > 0
