"""Lineage and the record with a real model, however tiny."""

import getpass
import json
import shutil
from datetime import date
from pathlib import Path

import pytest

import harness
from harness import InputError, RecordError
from harness.commands.stages import preparing
from tests.record.studies import Study
from tests.tiny import tiny_model

READ = {"kind": "read", "readout": "verdict", "sets": ["fresh"]}
REMOVAL = {
    **READ,
    "kind": "ablate",
    "direction": "outcome",
    "sets": ["tried", "fresh"],
    "tokens": "all",
    "layer": {"from": [1, 2], "lowest": "kl", "set": "tried"},
    "random": {"count": 3},
    "waive": {"no-random-control": "a test", "no-kept-gap": "a test"},
}
PLAN = {
    "format": 1,
    "title": "Tiny",
    "hypothesis": "There is a gap.",
    "model": {"id": "model"},
    "sets": {
        "tried": {"file": "rows.csv", "where": {"part": "tried"}, "contrast": ["a", "b"]},
        "fresh": {"file": "rows.csv", "where": {"part": "fresh"}, "contrast": ["a", "b"], "holdout": True},
    },
    "readouts": {"verdict": {"prompt": "{text} It was a", "logit_diff": [" good", " bad"]}},
    "directions": {"outcome": {"set": "tried", "readout": "verdict", "pooling": "last"}},
    "steps": {"look": READ, "removal": REMOVAL},
    "criteria": {
        "small": {"step": "removal", "set": "fresh", "metric": "kl", "at_most": 1e-9, "judge": "value"}
    },
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return [tiny_model(folder / family / "final", family) for family in ("llama", "gpt2")]


@pytest.fixture
def study(tmp_path, models):
    study = Study(tmp_path / "study", PLAN).filled()
    shutil.copytree(models[0], study.folder / "model")
    return study


def test_switching_the_pooling_after_a_failed_test_shows_both_verdicts(study):
    first = study.run()
    assert [seen.as_ for seen in first.sets["tried"].seen] == ["direction", "choice"]
    study.amend(switched := {"directions.outcome.pooling": "mean"})
    done = study.run(switched)
    assert (done.mode, done.criteria["small"].late) == ("amended", True)
    assert done.amendments[0].changed == ["directions.outcome.pooling"]
    assert done.amendments[0].values_before == {"small": first.criteria["small"].value}
    assert done.criteria["small"].value != first.criteria["small"].value
    assert [step.reused_from for step in done.steps.values()] == [f"plan/{first.run}", None]
    report = done.write_reports()[0]
    assert (
        "directions.outcome.pooling" in report.read_text()
        and harness.audit(report, done.folder).findings == []
    )
    silent = harness.audit(study.write("silent.md", "The test failed."), done.folder)
    assert "undisclosed-amendment" in {finding.rule for finding in silent.findings}
    shutil.rmtree(study.folder)
    assert study.verified().runs == 2


def test_other_weights_break_the_seal(study, models):
    harness.register(study.plan())
    shutil.copytree(models[1], study.folder / "model", dirs_exist_ok=True)
    with pytest.raises(RecordError, match=r"revisions\.model"):
        study.run()


def test_a_model_is_known_by_its_files_and_not_by_its_folders_name(study, models):
    study.run({"model.id": str(models[0])})
    other = study.run({"model.id": str(models[1])}, name="other")
    assert (other.mode, other.sets["fresh"].seen) == ("confirmatory", [])
    assert study.run(name="moved").mode == "amended"


def test_a_sweep_is_one_run_and_names_no_path_user_or_token(study, models, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up_for_this_test")
    study.trap("tried", "print(__file__)")
    script = {"kind": "script", "function": f"{study.folder}/measure.py:measure", "sets": ["tried"]}
    done = study.run(
        {
            "sweep": {"model.id": list(map(str, models)), "seed": [0, 1]},
            "sets.tried.file": str(shutil.copy(study.folder / "rows.csv", tmp_path)),
            "steps.own": script | {"metrics": ["score", "words"]},
        }
    )
    jobs = [(case.labels["model.id"], case.labels["seed"]) for case in done.criteria["small"].cases]
    assert jobs == [("…/final", 0), ("…/final", 1), ("…/2/final", 0), ("…/2/final", 1)]
    gaps = [metric.value for metric in done.select("gap", step="look")]
    assert gaps[::2] == pytest.approx(gaps[1::2], abs=1e-6) and abs(gaps[0] - gaps[2]) > 1e-4
    assert study.verified().metrics == len(done.metrics) and study.calls == ["tried"] * 4
    private = [str(tmp_path.parent), f"{Path.home()}/", f"-of-{getpass.getuser()}", "hf_made_up"]
    for path in (*study.files(), *done.write_reports()):
        assert [text for text in private if text in path.read_text()] == [], path


def test_a_chat_template_sees_the_date_of_the_seal_in_any_copy(study, monkeypatch):
    template = study.folder / "model" / "chat_template.jinja"
    template.write_text("{{ strftime_now('%Y-%m-%d') }} " + template.read_text())
    chat = {"readouts.verdict.chat": True}
    harness.register(study.plan(chat))
    sealed = harness.check(study.plan(chat), prompts=True).prompts[0].tokens

    class Later(date):
        today = classmethod(lambda cls: date(2099, 1, 1))

    monkeypatch.setattr(preparing, "date", Later)
    for name in ("plan", "copy"):
        assert harness.check(study.plan(chat, name), prompts=True).prompts[0].tokens == sealed
    assert "2099" in "".join(
        harness.check(study.plan(chat | {"seed": 1}, "new"), prompts=True).prompts[0].tokens
    )


def test_design_flaws_stop_a_run_but_not_a_pilot(study):
    flawed = {"steps.removal.waive": None}
    with pytest.raises(InputError, match="no-random-control"):
        study.run(flawed)
    shown = []
    pilot = study.run(flawed, explore=True, on_start=lambda prepared: shown.extend(prepared.flaws))
    assert "no-random-control" in str(shown) and pilot.criteria["small"].verdict == "void"
    assert not pilot.select("gap", set="fresh") and study.verified().runs == 1


def test_a_missing_device_is_refused_before_anything_is_entered(study):
    with pytest.raises(InputError, match="no such device"):
        study.run({}, "device=cuda:99")
    assert not study.runs.exists()


def test_a_launcher_gives_the_same_numbers(study):
    first = study.run({}, "device=cpu")
    assert study.run({}, "launcher=joblib", "launcher.n_jobs=1").rerun.reproduced
    assert json.loads((first.folder / "readings" / "look.json").read_text())["device"].startswith("cpu")
