import pytest
from msgspec.structs import replace

from harness.auditor.caveats import does_not_show
from harness.auditor.claims import reading
from harness.auditor.earned import can_say
from harness.results import Judgment, Results
from tests.auditor.wording.runs import (
    OMISSIONS,
    ablation,
    bounded,
    findings,
    judged,
    metric,
    patching,
    probe,
    script,
)


def waiving(run, step, *checks):
    steps = run.plan["steps"] | {step: run.plan["steps"][step] | {"waive": dict.fromkeys(checks, "no time")}}
    return replace(run, plan=run.plan | {"steps": steps})


def without_embedder():
    run = waiving(probe(), "reading", "no-embedder", "label-leak")
    criteria = {name: judgment for name, judgment in run.criteria.items() if name != "beats_embedder"}
    return replace(run, criteria=criteria, metrics=[m for m in run.metrics if "embedder" not in m.metric])


RUNS = {
    "no embedder": without_embedder(),
    "waived": waiving(ablation(), "removal", "weak-null", "pooled-read-single-write"),
    "pass": ablation(),
    "fail": ablation(removed=0.6, kept=0.7996, flipped=True, p=0.4),
    "void": ablation(mass=0.2),
    "pilot": ablation(mode="exploratory", added=False),
    "sweep": ablation(models=["acme/one", "acme/two"]),
    "widened": ablation(removed=-0.2),
    "probe": probe(last=0.6, p=0.2, mode="amended"),
    "no transfer": probe(test=0.55),
    "patch": patching(),
    "script": script("observation"),
    "read": bounded(gap=0.01),
    "bare": Results(metrics=[]),
}


@pytest.mark.parametrize("name", RUNS)
def test_the_sentences_pass_the_audit_with_every_number_confirmed(name, monkeypatch):
    monkeypatch.setattr(
        reading, "_earned_sentences", lambda review: set()
    )  # as if an author had written them
    run = RUNS[name]
    sentences = ["A note.", *can_say(run), *does_not_show(run)]
    assert findings("\n\n".join(sentences), run) == []
    for sentence in sentences:
        assert [finding for finding in findings(sentence, run) if finding.rule not in OMISSIONS] == []


def test_carries_is_offered_only_when_removal_and_addition_both_pass():
    assert any("manners direction carries" in sentence for sentence in can_say(ablation()))
    assert not any("carries" in sentence for sentence in can_say(ablation(steer_p=0.4)))
    assert "That the model uses the manners direction: it was never added." in does_not_show(RUNS["pilot"])


def test_steps_that_make_the_same_edit_share_their_controls():
    edit = {"kind": "ablate", "direction": "tone", "layer": {"same_as": "choosing"}}
    plan = {
        "steps": {
            "choosing": edit | {"sets": ["select"], "layer": {"from": [3, 5]}},
            "removal": edit | {"sets": ["fresh"]},
            "side_effect": edit | {"sets": ["topic"]},
        },
        "criteria": {"kept": {"step": "side_effect", "metric": "kept_gap", "at_least": 0.8}},
    }
    metrics = [
        *(metric("chosen_layer", 5, step=step) for step in plan["steps"]),
        metric("removed_gap", 0.8, step="choosing", set="select"),
        metric("removed_gap", 0.6, step="removal", set="fresh"),
        metric("random_p", 0.02, step="removal", set="fresh"),
        metric("kept_gap", 0.99, step="side_effect", set="topic"),
    ]
    assert does_not_show(judged(plan, metrics, {})) == [
        "That the edit removes the gap: some or all of it remains on the select and fresh sets.",
        "That the model uses the tone direction: it was never added.",
    ]


def test_a_probe_s_sentences_name_its_set_though_its_metrics_do_not():
    run = probe()
    unlabelled = [
        replace(m, labels={k: v for k, v in m.labels.items() if v != "tweets"}) for m in run.metrics
    ]
    assert can_say(replace(run, metrics=unlabelled)) == can_say(run)


def test_a_pilot_is_not_void_for_want_of_its_holdout_rows():
    run = RUNS["pilot"]
    gate = {"step": "removal", "set": "homes", "metric": "answer_mass", "at_least": 0.5}
    run = replace(
        run, plan=run.plan | {"gates": {"answers": gate}}, gates={"answers": Judgment("void", None)}
    )
    assert can_say(run) == can_say(RUNS["pilot"])
    assert findings("A note.", run) == []


def test_a_near_miss_is_never_rounded_up_to_its_line():
    assert any("79.96%" in sentence for sentence in can_say(RUNS["fail"]))


def test_a_void_run_offers_no_result():
    assert can_say(RUNS["void"])[0] == "The run is void, because the gate answers did not pass."
    assert not any("gap" in sentence for sentence in can_say(RUNS["void"]))


def test_float_noise_is_not_printed():
    assert "Patching at layer 9 recovers 100.0% of the gap on the capitals set." in can_say(
        patching(forward=0.9999999)
    )


@pytest.mark.parametrize(
    ("name", "unwaived", "caveat"),
    [
        ("no embedder", probe(), "the probe in reading was not compared with a sentence embedder"),
        ("no embedder", probe(), "reads more than the labels' own words"),
        ("waived", ablation(), "its random directions were isotropic"),
        ("waived", ablation(), "removal edits only the last token"),
    ],
)
def test_a_waiver_costs_a_caveat(name, unwaived, caveat):
    assert caveat in " ".join(does_not_show(RUNS[name]))
    assert caveat not in " ".join(does_not_show(unwaived))


def test_a_probe_with_no_embedder_says_so_beside_its_score():
    assert any(
        "F1 of 0.900; the probe was compared with no embedder" in s for s in can_say(RUNS["no embedder"])
    )


def test_a_margin_at_another_pooling_does_not_excuse_the_judged_one():
    assert "not shown to beat a sentence embedder" in " ".join(does_not_show(probe(f1=0.6, last=0.9)))
