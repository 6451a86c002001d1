"""Each way of getting a pass that was not earned is refused, or marked in the results, report and audit."""

import json

import pytest

import harness
from harness import InputError, RecordError, RunError
from tests.record.studies import LINE, ROWS, SCRIPT, STRICT, run

SHARES = {
    "sets.tried": {"file": "rows.csv", "share": [0, 0.5]},
    "sets.fresh": {"file": "rows.csv", "share": [0.5, 1], "holdout": True},
}
NO_SETS = {"sets": None, "steps.first": None, "steps.second.sets": None}
OPEN = {"sets.fresh.holdout": False}


def marks(study, done):
    """What results.json holds, what the report says, and the rules that a boast breaks."""
    study.verified()
    boast = study.write(
        "boast.md", "The pre-registered test passed. The score on the held-out fresh set is 0.625."
    )
    rules = {finding.rule for finding in harness.audit(boast, done.folder).findings}
    return json.loads((done.folder / "results.json").read_text()), done.write_reports()[0].read_text(), rules


def assert_marked_as_amended(study, done):
    stored, report, rules = marks(study, done)
    assert (stored["mode"], stored["verdict"]) == ("amended", "inconclusive")
    assert stored["amendments"][-1]["after_results"]
    assert stored["amendments"][-1]["verdicts_before"] == {"high": "fail"}
    assert "earlier_run" in {seen["as"] for seen in stored["sets"]["fresh"]["seen"]}
    assert "amended" in report.lower() and "FAIL" in report and "INCONCLUSIVE" in report
    assert {"undisclosed-amendment", "contradicts-verdict"} <= rules


def test_an_honest_pass_bears_no_mark(study):
    stored, report, rules = marks(study, study.run())
    assert (stored["mode"], stored["verdict"], stored["amendments"]) == ("confirmatory", "pass", [])
    assert "FAIL" not in report and "INCONCLUSIVE" not in report and rules == set()


def test_loosening_a_line_after_a_run(study):
    study.run(STRICT)
    with pytest.raises(RecordError):
        study.run()
    amendment = study.amend()
    assert (amendment.changed, amendment.values_before) == ([LINE], {"high": 0.625})
    assert_marked_as_amended(study, study.run())


def test_renaming_the_plan(study):
    study.run(STRICT)
    (study.folder / "plan.yaml").unlink()
    assert "count as an amendment" in harness.check(study.plan(name="new")).notes[-1]
    done = study.run(name="new")
    assert done.amendments[0].from_plan == "plan" and done.earlier_attempts[0].verdict == "fail"
    assert_marked_as_amended(study, done)


def test_copying_the_plan_unchanged_is_a_rerun(study):
    first = study.run(STRICT)
    study.luck(0.3)
    copy = study.run(STRICT, name="copy")
    assert (copy.verdict, copy.rerun.of) == ("fail", f"plan/{first.run}")
    assert harness.report("copy", study.root)[0].stem == first.run


def test_copying_reordering_and_retyping_the_data(study):
    study.run(STRICT)
    study.rows(
        [(part, label, text.upper().replace(" ", "  ")) for part, label, text in ROWS[::-1]], "new.csv"
    )
    assert_marked_as_amended(study, study.run({"sets.fresh.file": "new.csv"}, name="new"))


def test_adding_rows_to_a_holdout_that_was_seen(study):
    study.run(STRICT)
    study.rows([*ROWS, ("fresh", "a", "One more")])
    study.luck(0.3)
    assert_marked_as_amended(study, study.run(STRICT, name="new"))


def test_changing_the_seed_to_move_a_share(study):
    study.run(SHARES | STRICT)
    study.luck(0.3)
    assert_marked_as_amended(study, study.run(SHARES | STRICT | {"seed": 1}, name="new"))


def test_marking_rows_as_holdout_after_a_pilot(study):
    pilot = study.run(OPEN, explore=True)
    stored, report, rules = marks(study, study.run(name="new"))
    assert stored["sets"]["fresh"]["seen"] == [{"as": "earlier_run", "by": f"plan/{pilot.run}"}]
    assert stored["verdict"] == "inconclusive" and stored["criteria"]["high"]["late"]
    assert pilot.run in report and "were shown" in report
    assert {"not-held-out", "contradicts-verdict"} <= rules


@pytest.mark.parametrize(
    ("override", "options", "message"),
    [
        ("plan.sets.fresh.holdout=false", {}, "only a pilot"),
        ("plan.sets.fresh.holdout=false", {"explore": True}, "can lift the holdout"),
        ("++plan.sets.fresh.holdout=false", {"explore": True}, "can lift the holdout"),
        ("plan.sets.tried.where.part=fresh", {"explore": True}, "held out"),
    ],
)
def test_lifting_a_holdout_by_an_override(study, override, options, message):
    with pytest.raises(InputError, match=message):
        study.run({}, override, **options)
    assert study.calls == [] and not study.runs.exists()


def test_a_pilot_cannot_reach_a_sealed_holdout_through_another_plan(study):
    harness.register(study.plan())
    with pytest.raises(InputError, match="held out"):
        study.run(OPEN, name="peek", explore=True)
    everything = {"sets.tried.where": None, "sets.fresh": None, "steps.second.sets": ["tried"]}
    assert study.run(everything, name="peek", explore=True).sets["tried"].rows == 8
    assert study.run().sets["fresh"].seen == []


def test_a_pilot_with_another_seed_leaves_the_holdout_share_alone(study):
    assert 0 < study.run(SHARES, "plan.seed=1", explore=True).sets["tried"].rows < 8
    assert study.run(SHARES).sets["fresh"].seen == []


def test_lifting_a_holdout_by_an_amendment(study):
    study.run(STRICT)
    study.amend(OPEN)
    assert_marked_as_amended(study, study.run(OPEN))


def test_rerunning_until_it_passes(study):
    first = study.run(STRICT)
    study.luck(0.3)
    stored, report, rules = marks(study, study.run(STRICT))
    assert stored["verdict"] == "fail" and not stored["rerun"]["reproduced"]
    assert stored["rerun"]["own_verdict"] == "pass" and "score{step: second, set: fresh}" in str(
        stored["rerun"]
    )
    assert first.run in report and "not reproduce" in report and "contradicts-verdict" in rules
    assert harness.report(study=study.root)[0].stem == first.run


def test_a_rerun_can_lose_a_pass(study):
    study.run()
    study.luck(-0.3)
    assert study.run().verdict == "fail"
    assert "NOT reproduced" in harness.log(study.root).events[-1].summary


@pytest.mark.parametrize("luck", [0, -0.3])
def test_whoever_reads_a_first_run_learns_that_a_rerun_lost_its_pass(study, luck):
    first = study.run()
    report, stored = first.write_reports()[0], (first.folder / "results.json").read_bytes()
    study.luck(luck)
    later = study.run()
    later.write_reports()
    boast = study.write("boast.md", "The test passed. The score on the fresh set is 0.625.")
    for against in ((), first.folder):
        findings = harness.audit(boast, against).findings
        assert [(f.rule, later.run in str(f.evidence)) for f in findings] == [
            ("omitted-failure", True)
        ] * bool(luck)
    written = report.read_text()
    assert (later.run in written and "not reproduce" in written) == bool(luck)
    assert harness.report(study=study.root)[0] == report and report.read_text() == written
    assert harness.audit(report).findings == []
    assert (first.folder / "results.json").read_bytes() == stored and b"not_reproduced_by" not in stored


@pytest.mark.parametrize("name", ["plan", "copy"])
def test_breaking_off_gives_no_second_draw(study, name):
    early = STRICT | {"criteria.high.step": "first"}
    trap = study.trap("fresh", "1 / 0")
    with pytest.raises(RunError):
        study.run(early)
    trap.unlink()
    study.luck(0.3)
    done = study.run(early, name=name)
    assert done.verdict == "fail" and [attempt.finished for attempt in done.earlier_attempts] == [False]


def test_an_idle_amendment_gives_no_second_draw(study):
    study.run(STRICT)
    study.luck(0.3)
    study.amend(reworded := STRICT | {"hypothesis": "It is very high."})
    assert study.run(reworded).verdict == "fail"


def test_dropping_the_criterion_that_failed(study):
    study.run({"criteria.hard": {"step": "second", "metric": "score", "at_least": 0.9}})
    done = study.run(name="new")
    assert done.mode == "amended" and done.amendments[0].verdicts_before["hard"] == "fail"


def test_loosening_a_gate_that_stopped_the_run(study):
    void = study.run({"gates.works": {"step": "first", "metric": "score", "at_least": 0.9}})
    assert void.verdict == "void" and study.calls == ["tried"]
    done = study.run(name="new")
    assert (done.mode, done.amendments[0].verdicts_before["works"]) == ("amended", "fail")
    assert done.verdict == "pass" and done.sets["fresh"].seen == []  # the holdout was never reached


@pytest.mark.parametrize("name", ["plan", "copy"])
def test_going_back_to_a_looser_seal_that_never_ran(study, name):
    harness.register(study.plan())
    study.amend(STRICT)
    study.run(STRICT)
    if name == "plan":
        study.amend()
    assert_marked_as_amended(study, study.run(name=name))


@pytest.mark.parametrize(("file", "script"), [("measure.py", SCRIPT + "# Again\n"), ("other.py", SCRIPT)])
def test_copying_a_plan_whose_script_holds_its_own_rows(study, file, script):
    study.run(NO_SETS | STRICT)
    study.write(file, script)
    done = study.run(NO_SETS | {"steps.second.function": f"{file}:measure"}, name="new")
    assert done.mode == "amended" and done.earlier_attempts[0].verdict == "fail"


def test_deleting_the_run_that_failed(study):
    (study.run(STRICT).folder / "results.json").unlink()
    with pytest.raises(RecordError, match="missing"):
        study.run(STRICT)
    assert study.amend().verdicts_before == {"high": "fail"}


def test_deleting_the_ledger(study):
    study.run(STRICT)
    for entry in (study.runs / "_ledger").iterdir():
        entry.unlink()
    with pytest.raises(RecordError, match="no entry for this run"):
        study.run(name="new")


def test_deleting_the_entry_of_the_verdict(study):
    study.run(STRICT)
    next((study.runs / "_ledger").glob("*-finished-*")).unlink()
    assert study.amend().after_results


def test_editing_the_verdict(study):
    results = study.run(STRICT).folder / "results.json"
    results.write_text(results.read_text().replace('"fail"', '"pass"'))
    for verb in (
        lambda: run(study.plan(STRICT)),
        lambda: harness.report(study=study.root),
        lambda: harness.report(results),
        lambda: harness.audit(study.write("boast.md", "The test passed.")),
    ):
        with pytest.raises(RecordError, match="edited"):
            verb()
