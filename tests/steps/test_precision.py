"""Half precision, and readings that overflow."""

import shutil

import pytest
from safetensors.torch import load_file, save_file

import harness
from harness.judge.lines import NOISY, judge_line
from harness.results import Criterion
from tests.steps.studies import ANY_EDIT, LOGIT_DIFF, one, pairs, pilot, run, unpaired, write_plan

ROWS = {"build": pairs(4, start=6), "s": pairs(6)}
EDIT = {
    "readout": "r",
    "direction": "d",
    "layer": 2,
    "sets": ["s"],
    "random": {"count": 3},
    "waive": ANY_EDIT,
}
STEPS = {
    "read": {"kind": "read", "readout": "r", "sets": ["s"]},
    "scale": {"kind": "read", "readout": "scale", "sets": ["s"]},
    "patch": {"kind": "patch", "readout": "r", "sets": ["s"]},
    "ablate": {"kind": "ablate", **EDIT},
    "steer": {"kind": "steer", "amplitudes": [1, 2], **EDIT},
}
VOWEL = {
    "count": 8,
    "max_tokens": 12,
    "pattern": r"([a-z])\W*$",
    "values": dict.fromkeys("aeiou", 1),
    "otherwise": 0,
}
PLAN = {
    "readouts": {
        "r": LOGIT_DIFF,
        "written": {"prompt": "{text} Answer:", "sample": VOWEL},
        "scale": {"prompt": "{text} Answer:", "scale": [0, 4]},
    },
    "directions": {"d": {"set": "build"}},
    "gates": {"any": {"step": "scale", "metric": "answer_mass", "at_least": 0}},
    "steps": STEPS,
}


def with_weights(tiny, folder, change):
    shutil.copytree(tiny, folder)
    weights = load_file(folder / "model.safetensors")
    save_file({name: change(name, weight) for name, weight in weights.items()}, folder / "model.safetensors")
    return folder


@pytest.fixture(scope="module")
def rounded(tiny, tmp_path_factory):
    """Its weights lose nothing as they load in bfloat16."""
    return with_weights(
        tiny, tmp_path_factory.mktemp("rounded") / "model", lambda name, w: w.bfloat16().float()
    )


@pytest.fixture(scope="module")
def half(folder, tiny):
    return pilot(write_plan(folder, tiny, ROWS, settings={"dtype": "bfloat16"}, **PLAN))


def test_the_noise_covers_the_distance_to_float32(half, rounded, tmp_path):
    exact = {str(metric): metric for metric in pilot(write_plan(tmp_path, rounded, ROWS, **PLAN)).metrics}
    assert not any(metric.noise for metric in exact.values())
    compared = [
        m for m in half.metrics if None not in (m.value, exact[str(m)].value) and m.metric != "norm_share"
    ]
    outside = [str(m) for m in compared if abs(m.value - exact[str(m)].value) > (m.noise or 0)]
    assert len(compared) > 200 and outside == []


@pytest.mark.parametrize(
    ("step", "metric", "labels"),
    [
        ("read", "gap", {}),
        ("read", "gap", {"pair": "p3"}),
        ("read", "mean", {"label": "b"}),
        ("scale", "answer_mass", {}),
        ("patch", "patched", {"layer": 2}),
        ("ablate", "kl", {}),
        ("ablate", "gap_after", {}),
        ("steer", "shift", {"amplitude": -1}),
        ("steer", "slope", {}),
    ],
)
def test_a_line_next_to_the_value_is_inconclusive_and_a_far_one_is_not(half, step, metric, labels):
    value = one(half, metric, step, set="s", **labels).value

    def judged(offset):
        entry = {"step": step, "metric": metric, **labels, "at_least": value + offset, "judge": "value"}
        return judge_line(Criterion.parse(entry), half.metrics)

    assert {judged(offset * abs(value)).reason for offset in (-1e-3, 1e-3)} == {NOISY}
    assert [judged(offset).verdict for offset in (-2, 2)] == ["pass", "fail"]


@pytest.mark.parametrize(
    "step",
    [
        {"kind": "ablate", **EDIT, "readout": "written"},
        {"kind": "probe", "set": "many", "shuffles": 3},
        {
            "kind": "paraphrase",
            "direction": "d",
            "layer": 2,
            "sets": ["s"],
            "prompt": "{text}",
            "max_tokens": 9,
        },
    ],
    ids=lambda step: step["kind"],
)
def test_written_answers_and_activations_pass_no_line_that_float32_misses(rounded, tmp_path, step):
    plan = PLAN | {"steps": {"step": step}, "gates": {}}
    rows, runs = ROWS | {"many": unpaired(pairs(30, start=10))}, []
    for dtype in ("bfloat16", "float32"):
        (tmp_path / dtype).mkdir()
        runs.append(pilot(write_plan(tmp_path / dtype, rounded, rows, settings={"dtype": dtype}, **plan)))
    exact, between = {str(metric): metric.value for metric in runs[1].metrics}, []
    for metric in (m for m in runs[0].metrics if m.value is not None and exact[str(m)] is not None):
        if abs(distance := metric.value - exact[str(metric)]) > 1e-3:
            line = {"above" if distance > 0 else "below": metric.value - distance / 2, "judge": "value"}
            between.append(Criterion.parse({"metric": metric.metric, **metric.labels, **line}))
    assert {judge_line(line, runs[0].metrics).reason for line in between} == {NOISY}
    assert harness.verify(tmp_path / "bfloat16").ok


def test_a_half_precision_run_verifies(half, folder):
    assert harness.verify(folder).ok


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "keys", [{}, {"layer": {"from": [1, 2], "highest": "slope", "set": "s"}}, {"readout": "written"}]
)
def test_an_edit_that_overflows_voids_the_run_and_stops_it(tmp_path, tiny, keys):
    steps = {
        "steer": STEPS["steer"] | {"amplitudes": [1e6], "unit": "raw", **keys},
        "read": STEPS["read"],
    }
    criteria = {"c": {"step": "steer", "metric": "slope", "above": 0}}
    plan = PLAN | {"steps": steps, "gates": {}, "criteria": criteria, "settings": {"dtype": "float16"}}
    results = run(write_plan(tmp_path, tiny, ROWS, **plan))
    assert (results.verdict, list(results.steps)) == ("void", ["steer"])
    assert results.gates["finite_readings"].value == one(results, "non_finite", "steer").value > 0
    assert one(results, "sign_coherent", "steer", set="s").value is None
    assert harness.verify(tmp_path).ok and results.write_reports()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "step",
    [
        *(STEPS[name] for name in ("read", "patch", "ablate")),
        STEPS["read"] | {"readout": "written"},
        {"kind": "paraphrase", "column": "text"},
        {"kind": "paraphrase", "prompt": "{text}"},
    ],
    ids=lambda step: step["kind"],
)
def test_a_model_that_overflows_gives_no_number(tmp_path, tiny, step):
    model = with_weights(tiny, tmp_path / "model", lambda name, w: w * 1e4 if "layers.1.mlp" in name else w)
    step = {"direction": "d", "layer": 3, "sets": ["s"], **step} if step["kind"] == "paraphrase" else step
    plan = PLAN | {"steps": {"step": step}, "gates": {}, "settings": {"dtype": "float16"}}
    results = pilot(write_plan(tmp_path, model, ROWS, **plan))
    assert results.gates["finite_readings"].verdict == "fail"
    assert {m.metric for m in results.metrics if m.value is not None} <= {
        "non_finite",
        "unchanged",
        "readable",
    }
