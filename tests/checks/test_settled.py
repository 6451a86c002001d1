"""Lines that a plan's own settings and tokens settle: fair beside a real test, and refused alone."""

from itertools import product

import pytest

import harness
from harness.engine import Copy
from harness.prompts.prompt import Prompt
from harness.steps.settled import settled_patches
from tests.checks.sound import changed
from tests.reference import Reference
from tests.steps.studies import problems, run
from tests.tiny import LAYERS

OPEN = {"step": "entry", "metric": "recovered", "layer": 3, "above": -1e6}
LAST = OPEN | {"layer": LAYERS, "above": 0.9}
ENTRY = {"step": "entry", "metric": "entry_layer"}
GRID = {"steps.entry.tokens": "each"}
NO_EDITS = {"steps.cut": None, "steps.push": None}
UNCONTROLLED = {
    "steps.push": None,
    "steps.cut.waive": {"no-random-control": "a test", "no-kept-gap": "a test"},
}
GUESSED = {"readouts.q": {"sample": {"pattern": "(.)", "otherwise": 0}}, "steps.look.readout": "q"}


def plan_of(folder, tiny, changes, **criteria):
    return changed(
        folder, tiny, (changes if "steps.push" in changes else NO_EDITS | changes) | {"criteria": criteria}
    )


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({}, LAST),
        ({}, LAST | {"metric": "recovered_reverse", "judge": "value"}),
        ({}, LAST | {"above": 1}),
        ({}, LAST | {"layer": "each", "need": 1}),
        ({}, LAST | {"minus": {"layer": 0}}),
        ({}, {"step": "entry", "metric": "shift", "layer": 0, "abs": True, "below": 0.1}),
        ({}, ENTRY | {"at_most": LAYERS}),
        ({}, ENTRY | {"at_least": 1}),
        ({"steps.entry.layers": [LAYERS]}, {"step": "entry", "metric": "recovered", "above": 0.9}),
        ({"steps.entry.tokens": -1}, LAST),
        ({"sweep.seed": [0, 1]}, LAST | {"seed": "each", "need": 2}),
        (GRID, OPEN | {"position": 1, "layer": "each", "below": 0.1}),
        (GUESSED, {"step": "look", "set": "pick", "metric": "readable", "at_least": 0.9}),
        (UNCONTROLLED, {"step": "cut", "set": "fresh", "metric": "no_effect", "at_most": 0}),
        (GUESSED, {"step": "look", "pair": "each", "need": 2, "metric": "readable", "at_least": 0.9}),
        (UNCONTROLLED, {"step": "cut", "metric": "chosen_layer", "between": [1, 2]}),
    ],
)
def test_a_pass_may_not_rest_on_a_settled_line_alone(tmp_path, tiny, changes, line):
    beside = {"step": "look", "set": "pick", "metric": "gap", "above": 0}
    (message,) = problems(plan_of(tmp_path, tiny, changes, sure=line, other=beside | {"decides": False}))
    assert "can never fail" in message and "settle sure" in message
    (note,) = harness.check(plan_of(tmp_path, tiny, changes, sure=line, other=beside)).notes
    assert note.startswith("sure cannot fail")


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({}, OPEN),
        ({}, LAST | {"layer": "each", "need": 2}),
        ({}, LAST | {"minus": {"layer": 2}}),
        ({}, LAST | {"metric": "shift"}),
        ({}, ENTRY | {"at_most": LAYERS - 1}),
        ({"readouts.r.logit_diff": [" not at all", " no"]}, LAST),
        ({"readouts.r.logit_diff": [" {text}", " no"]}, LAST),
    ],
)
def test_a_line_that_the_model_could_miss_decides(tmp_path, tiny, changes, line):
    assert harness.check(plan_of(tmp_path, tiny, changes, c=line)).notes == []


def test_a_settled_line_passes_as_a_gate_and_beside_a_real_one(tmp_path, tiny):
    results = run(plan_of(tmp_path, tiny, {"gates.works": LAST}, sure=LAST, real=OPEN))
    assert results.verdict == "pass"


@pytest.mark.parametrize(("layer", "verdict"), [(LAYERS, "inconclusive"), (2, "pass")])
def test_nor_does_a_pass_rest_on_a_last_layer_that_was_taken(tmp_path, tiny, layer, verdict):
    taken = {"kind": "patch", "readout": "r", "sets": ["pick"], "layers": {"same_as": "cut"}}
    changes = UNCONTROLLED | {"steps.cut.layer": layer, "steps.cut.random.count": 0, "steps.taken": taken}
    line = {"step": "taken", "metric": "recovered", "above": -1e6}
    assert run(plan_of(tmp_path, tiny, changes, c=line)).verdict == verdict


@pytest.mark.parametrize("answers", [((7,), (8,)), ((7, 9), (8,))])
@pytest.mark.parametrize("other", [(0, 30, 41, 50), (0, 30, 41, 51), (0, 30, 40, 51), (0, 31, 32, 41, 50)])
def test_just_the_settled_patches_recover_all_or_nothing_under_plain_hooks(tiny, answers, other):
    model, ids = Reference(tiny), (0, 30, 40, 50)

    def reading(own, source=None, *edits):
        first, second = model.log_probs(Prompt(own, answers, source), edits)
        return first - second

    for position, layer in product((1, -2, -1), range(LAYERS + 1)):
        recovered = (reading(other, ids, Copy(layer, position)) - reading(other)) / (
            reading(ids) - reading(other)
        )
        settled = settled_patches([(Prompt(ids, answers), Prompt(other, answers))], position, [layer], LAYERS)
        assert list(settled.values()) == [value for value in (0, 1) if abs(recovered - value) < 1e-4]
