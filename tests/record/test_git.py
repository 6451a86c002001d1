import pytest

import harness
from harness import RecordError
from tests.record.studies import LINE, STRICT, Study


def cloned(study, *options):
    study.write("../.gitignore", "calls.txt\n")
    study.git("init", "-b", "main")
    study.commit()
    study.git("clone", *options, ".", "../clone")
    return Study(study.root.parent / "clone")


def merge(study, clone):
    for side in (study, clone):
        side.commit()
    study.git("pull", "--no-rebase", "--no-edit", clone.root, "main")


def test_a_checkout_that_changes_line_endings_verifies_and_runs(study):
    study.run()
    clone = cloned(study)
    for path in [*clone.files(), *clone.folder.iterdir()]:
        path.unlink()
    clone.git("-c", "core.autocrlf=true", "checkout", ".")
    assert all(b"\r\n" in path.read_bytes() for path in (clone.runs / "_ledger").iterdir())
    assert clone.verified().runs == 1
    assert clone.run().rerun.reproduced and clone.verified().runs == 2


def test_two_clones_merge_and_the_earlier_run_is_the_verdict(study):
    clone = cloned(study)
    first = clone.run()
    study.run(explore=True)
    study.run()
    study.run({"criteria.high.metric": "words"}, name="other")
    merge(study, clone)
    assert study.verified().runs == 4
    assert study.run().rerun.of == f"plan/{first.run}" and study.verified().runs == 5


def test_a_run_from_another_clone_that_lost_the_pass_is_reported(study):
    clone = cloned(study)
    study.run()
    clone.luck(-0.3)
    later = clone.run()
    merge(study, clone)
    assert later.rerun is None and later.run in harness.report(study=study.root)[0].read_text()


def test_two_amendments_of_one_seal_do_not_run_until_amended_again(study):
    study.run(STRICT)
    clone = cloned(study)
    for side, line in ((study, 0.6), (clone, 0.7)):
        side.amend({LINE: line}, reason=f"To {line}")
        side.run({LINE: line})
    clone.plan(STRICT)  # the plan's own file would conflict, as any file does that both sides edit
    merge(study, clone)
    study.verified()
    with pytest.raises(RecordError, match="in 2 ways"):
        study.run({LINE: 0.6})
    study.amend({LINE: 0.6}, reason="Settled")
    assert [a.reason for a in study.run({LINE: 0.6}).amendments] == ["To 0.6", "To 0.7", "Settled"]
    study.verified()


def test_a_fresh_seal_from_another_clone_does_not_hide_an_amendment(study):
    clone = cloned(study)
    study.run(STRICT)
    study.amend()
    harness.register(clone.plan())
    merge(study, clone)
    done = study.run()
    assert (done.mode, done.verdict) == ("amended", "inconclusive")


def test_the_record_does_not_make_a_checkout_dirty(study):
    study.plan()
    clone = cloned(study)
    clone.run()
    commit = clone.git("rev-parse", "HEAD").strip()
    assert f'"commit": "{commit}",\n  "dirty": false' in (clone.run().folder / "attempt.json").read_text()
    assert '"dirty": true' in (clone.run({"title": "New"}).folder / "attempt.json").read_text()
    assert ".staging" not in clone.git("status", "--porcelain", "--untracked-files=all")
