"""Odd plans that the schema allows: `check` refuses one clearly, or it runs to the end and verifies.

Set HARNESS_TEST_PLANS to try more of them.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, event, given, settings
from hypothesis import strategies as st
from safetensors.numpy import save_file

import harness
from harness.plan.definitions import WAIVABLE
from harness.steps import step_kinds
from tests.steps.studies import LOGIT_DIFF, pairs, problems, run, unpaired, write_plan
from tests.tiny import WIDTH

ROWS = {
    "build": pairs(6, start=10),
    "pairs": pairs(5),
    "pair": pairs(1, start=5),
    "loose": [row | {"group": f"g{at // 3}"} for at, row in enumerate(unpaired(pairs(4, start=6))[1:])],
    "twins": [row | {"text": "Yes"} for row in pairs(1, name="twin")],
    "bare": [{"text": "a"}],
    "held": pairs(2, start=20),
}
SAMPLE = {"count": 2, "max_tokens": 2, "pattern": "([a-z])", "values": {"a": 1, "s": 0}}
READOUTS = {
    "difference": LOGIT_DIFF,
    "share": {"probability": [" good", " bad", " {text}"]},
    "scale": {"chat": True, "scale": [-1, 1]},
    "unread": {"sample": SAMPLE},
    "greedy": {"sample": SAMPLE | {"temperature": 0, "otherwise": 0}},
}


def plan_from(random):
    """Mostly choices that can work, so that a fair share of the plans run."""

    def pick(*usual, odd=()):
        return random.choice(odd if odd and random.random() < 0.06 else usual)

    def sets(*more):
        return random.sample(["pairs", "pair", "loose", "twins", "held", *more], pick(1, 1, 2))

    def layer(own, metric):
        choice = {"from": [0, 2], pick("highest", "lowest"): pick(metric, odd=["kl", "flipped", "gap"])}
        choice |= {"set": own[0], "subject_to": pick([], [{"metric": metric, "set": own[-1], "above": 0}])}
        taken = [{"same_as": name} for name in steps]
        return pick(0, 1, 4, choice, choice, *taken, odd=[5, *(t | {"pooling": "mean"} for t in taken)])

    def step(kind):
        own = sets(*["bare"] * (kind in ("read", "ablate", "steer")))
        reading = {"readout": pick(*READOUTS), "sets": own}
        rivals = {"count": pick(0, 1, 3), "draw": pick("shuffled", "covariance", "isotropic")}
        edit = reading | {"direction": "d", "tokens": pick("all", "last"), "random": rivals}
        match kind:
            case "read":
                return reading
            case "patch":
                where = {"layers": pick("all", [0], *({"same_as": name} for name in steps))}
                return (
                    reading
                    | where
                    | {"readout": pick("difference", "scale"), "tokens": pick("last", "each", 1, odd=[-9])}
                )
            case "ablate":
                return edit | {
                    "layer": layer(own, "removed_gap"),
                    "onward": pick(True, False),
                    "min_gap": pick(0, 99),
                }
            case "steer":
                sizes = {
                    "amplitudes": pick([1], [0.5, 3], odd=[[1e-300], [1e300]]),
                    "unit": pick("sd", "difference", "raw"),
                }
                return edit | sizes | {"layer": layer(own, "slope")}
            case "paraphrase":
                source = pick({"column": "text"}, {"prompt": "{text}", "max_tokens": 1}, odd=[{}])
                return {"direction": "d", "sets": own, "layer": layer(own, "projection_shift"), **source}
        return {
            "set": pick("build", odd=list(ROWS)),
            "folds": 2,
            "shuffles": pick(0, 2),
            "layers": [1],
            "pooling": "last",
        }

    def criterion():
        name = pick(*steps)
        metric, measure = pick(*step_kinds()[steps[name]["kind"]].measures.items())
        labels = {label: "each" for label in measure.labels if label != "position"}
        odd = [
            {"need": 2},
            {"pair": "each"},
            {"pair": "p0"},
            {"set": "held"},
            {"minus": {"step": pick(*steps)}},
        ]
        extra = pick({}, {}, {"abs": True}, {"skip_undefined": True}, {"judge": "value"}, odd=odd)
        return {
            "step": name,
            "metric": metric,
            **labels,
            **pick({"above": 0.6}, {"between": [0.6, 0.9]}),
            **extra,
        }

    steps = {}
    for at in range(pick(1, 2, 3)):
        kind = pick("read", "patch", "ablate", "ablate", "steer", "steer", "paraphrase", "probe")
        steps[f"s{at}"] = {"kind": kind, **step(kind), "waive": dict.fromkeys(WAIVABLE, "a test")}
    direction = {
        "set": pick("build", "build", "pair", "twins", odd=["bare", "held"]),
        "pooling": pick("last", "mean", 0),
    }
    reading = {own["readout"]: name for name, own in steps.items() if "readout" in own}
    ungated = {
        readout: {
            "step": name,
            "set": "each",
            "metric": "readable" if "sample" in READOUTS[readout] else "answer_mass",
            "at_least": 0,
        }
        for readout, name in reading.items()
    }
    return {
        "settings": {"dtype": pick("float32", "float32", "bfloat16")},
        "sets": {"held": {"holdout": True}, "bare": {"contrast": None}},
        "readouts": READOUTS,
        "directions": {
            "d": direction | pick({}, {"layer": 0}, {"readout": "share"}, {"file": "u.safetensors"})
        },
        "steps": steps,
        "gates": pick(ungated, ungated, odd=[{}, {"gate": criterion()}]),
        "criteria": {"c": criterion()},
        **pick({}, odd=[{"sweep": {"seed": [0, 1]}}]),
    }


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("HARNESS_TEST_PLANS", 30)),
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.randoms(use_true_random=True), st.booleans())
def test_a_plan_is_refused_or_runs_and_verifies(tiny, random, explore):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_file({"u": np.ones(WIDTH)}, folder / "u.safetensors")
        plan = write_plan(folder, tiny, ROWS, **plan_from(random))
        refused = problems(plan)
        try:
            run(plan, explore=explore)
        except harness.InputError:
            event("refused")
            assert refused
        else:
            event("ran")
            assert explore or not refused
            assert harness.verify(folder).problems == []
