from functools import partial
from itertools import product

import numpy as np
import pytest
from safetensors.numpy import save_file

import harness
from harness.engine import Remove
from tests.steps.by_hand import (
    UNDEFINED,
    assert_metrics,
    by_pair,
    estimate,
    gap,
    key,
    mean,
    of,
    point,
    read_metrics,
    with_pairs,
)
from tests.steps.studies import LOGIT_DIFF, one, pairs, pilot, unpaired, write_plan
from tests.tiny import WIDTH

BUILD = pairs(3, start=7)
ROWS = {
    "build": BUILD,
    "paired": pairs(6),
    "two": pairs(2),
    "alike": [
        row | {"text": f"{'!' * (at // 2)}The film is {'good' if at % 2 else 'bad'}"}
        for at, row in enumerate(pairs(6))
    ],
    "loose": unpaired(pairs(2)),
    "bare": [{"text": row["text"]} for row in pairs(3)],
}
FROM_FILE = np.linspace(-1, 2, WIDTH)
# Each direction, then how it is built by hand at the step's layer.
DIRECTIONS = {
    "last": ({}, lambda model, layer: model.direction(BUILD, layer)),
    "mean": ({"pooling": "mean"}, lambda model, layer: model.direction(BUILD, layer, pooling="mean")),
    "before": ({"pooling": -2}, lambda model, layer: model.direction(BUILD, layer, pooling=-2)),
    "own": ({"layer": 3}, lambda model, layer: model.direction(BUILD, 3)),
    "framed": (
        {"readout": "r"},
        lambda model, layer: model.direction(BUILD, layer, template="{text} Answer:"),
    ),
    "file": ({"file": "u.safetensors"}, lambda model, layer: FROM_FILE / np.linalg.norm(FROM_FILE)),
}
STEPS = {
    "all": {"sets": ["paired", "alike", "loose", "bare"]},
    "at_last": {"tokens": "last"},
    "onward": {"onward": True, "layer": 1},
    "last_onward": {"onward": True, "tokens": "last"},
    "embedding": {"direction": "mean", "layer": 0},
    "final": {"layer": 4},
    "floor": {"sets": ["paired", "two"], "min_gap": 0.3},
    **{name: {"direction": name} for name in DIRECTIONS if name != "last"},
}
SPECS = {name: {"direction": "last", "layer": 2, "sets": ["two"], **step} for name, step in STEPS.items()}


@pytest.fixture(scope="module")
def results(folder, tiny):
    save_file({"u": FROM_FILE}, folder / "u.safetensors")
    steps = {name: {"random": {"count": 0}, **spec} for name, spec in SPECS.items()}
    steps["rivals"] = SPECS["at_last"] | {"random": {"count": 19}}
    steps["nowhere"] = SPECS["at_last"] | {"layer": 0, "random": {"count": 3}}
    plan = write_plan(
        folder,
        tiny,
        ROWS,
        sets={"bare": {"contrast": None}},
        readouts={"r": LOGIT_DIFF},
        directions={name: {"set": "build", **entry} for name, (entry, _) in DIRECTIONS.items()},
        steps={name: {"kind": "ablate", "readout": "r", **step} for name, step in steps.items()},
    )
    return pilot(plan)


def ablated(model, rows, edit):
    return [b | {"after": a} for b, a in zip(model.read(rows), model.read(rows, edit), strict=True)]


def after(rows):
    return [row["after"] for row in rows]


def removed(rows):
    gaps = [(gap(own), gap(after(own))) for own in by_pair(rows).values() or [rows]]
    return 1 - sum(abs(left) for _, left in gaps) / sum(abs(whole) for whole, _ in gaps)


def ablate_metrics(rows, min_gap, **labels):
    expected = read_metrics(rows, **labels) | read_metrics(after(rows), "_after", **labels)
    expected[key("kl", **labels)] = estimate(lambda own: mean(after(own), "kl"), rows, low=0)
    for label in {row.get("label") for row in rows}:
        shift = estimate(lambda own: mean(after(own)) - mean(own), of(label, rows))
        expected[key("shift", label=label, **labels)] = shift
    if "label" in rows[0]:
        whole, _, interval = estimate(gap, rows)
        there = abs(whole) >= min_gap and not (interval and interval[0] <= 0 <= interval[1])
        kept = estimate(lambda own: gap(after(own)) / gap(own), rows)
        expected[key("kept_gap", **labels)] = kept if there else UNDEFINED
        expected[key("removed_gap", **labels)] = estimate(removed, rows, high=1) if there else UNDEFINED
    if gaps := [(gap(own), gap(after(own))) for own in by_pair(rows).values()]:
        effects = [(whole, left) for whole, left in gaps if abs(whole) >= min_gap]
        expected[key("flipped", **labels)] = point(sum(whole * left < 0 for whole, left in effects), rows)
        expected[key("no_effect", **labels)] = point(len(gaps) - len(effects), rows)
    return expected


@pytest.mark.parametrize("step", STEPS)
def test_every_metric_equals_its_definition(results, hooks, step):
    spec, expected = SPECS[step], {}
    vector = DIRECTIONS[spec["direction"]][1](hooks, spec["layer"])
    edit = Remove(spec["layer"], vector, spec.get("tokens", "all"), spec.get("onward", False))
    for name in spec["sets"]:
        metrics_of = partial(ablate_metrics, min_gap=spec.get("min_gap", 0))
        expected |= with_pairs(metrics_of, ablated(hooks, ROWS[name], edit), set=name)
    # At layer 0 the edit makes these partners equal, and rounding alone would rank them.
    is_tied = step == "embedding"
    if is_tied:
        expected = {name: value for name, value in expected.items() if name[0] != "auc_after"}
        expected["flipped", ("set", "two")] = (0, ..., None)
    assert_metrics(results, step, expected, only=is_tied)


def test_those_cases_include_each_kind_of_gap(results):
    assert one(results, "removed_gap", "all", set="alike").interval
    assert "interval includes zero" in one(results, "kept_gap", "all", set="paired").reason
    assert 0 < one(results, "no_effect", "floor", set="paired").value < 6
    assert any(metric.value for metric in results.select("flipped"))


def test_shuffled_directions_swap_labels_within_pairs_and_ties_count_against(results, hooks):
    possible = []  # the real labels first; swapping every pair gives the same line
    for swaps in product([0], [0, 1], [0, 1]):
        labels = ["ab"[(at + swaps[at // 2]) % 2] for at in range(6)]
        vector = hooks.direction(
            [row | {"label": label} for row, label in zip(BUILD, labels, strict=True)], 2
        )
        possible.append(ablated(hooks, ROWS["two"], Remove(2, vector, "last")))
    values = np.array(list(map(removed, possible)))
    drawn = np.array(one(results, "removed_gap", "rivals", set="two").random)
    which = abs(drawn[:, None] - values).argmin(axis=1)
    assert drawn == pytest.approx(values[which], abs=1e-4)
    assert (len(drawn), set(which)) == (19, {0, 1, 2, 3})

    def controls(rows, **labels):
        own = [[row for row in rival if labels.get("pair") in (None, row["pair"])] for rival in possible]
        p = (1 + sum(removed(own[at]) >= removed(own[0]) for at in which)) / 20
        worst = max(abs(gap(after(rival)) - gap(rival)) / abs(gap(rival)) for rival in own)
        return {key("random_p", **labels): point(p, rows), key("random_worst", **labels): point(worst, rows)}

    assert_metrics(results, "rivals", with_pairs(controls, ROWS["two"], set="two"), only=True)


def test_where_the_labels_do_not_differ_there_is_no_direction(results):
    """Every build row ends in a full stop, which is all that layer 0 holds."""
    assert one(results, "gap", "nowhere", set="two").value is not None
    for name in ("kept_gap", "kl", "random_p", "flipped"):
        assert "do not differ" in one(results, name, "nowhere", set="two").reason


def test_the_run_verifies(results, folder):
    assert harness.verify(folder).ok
