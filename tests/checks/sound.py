"""A plan that passes every check, and a way to change it."""

from tests.record import studies
from tests.steps.studies import LOGIT_DIFF, pairs, unpaired, write_plan

ROWS = {
    "build": pairs(8, start=10),
    "pick": pairs(2),
    "control": pairs(1, start=2),
    "fresh": pairs(3, start=3),
    "loose": unpaired(pairs(2, start=6)),
    "bare": [{"text": "The film is"}],
}
EDIT = {"readout": "r", "direction": "d"}
PLAN = {
    "sets": {"fresh": {"holdout": True}, "bare": {"contrast": None}},
    "readouts": {"r": LOGIT_DIFF},
    "directions": {"d": {"set": "build"}},
    "steps": {
        "look": {"kind": "read", "readout": "r", "sets": ["pick", "loose", "bare"]},
        "entry": {"kind": "patch", "readout": "r", "sets": ["pick"]},
        "cut": {
            "kind": "ablate",
            **EDIT,
            "sets": ["pick", "control", "fresh"],
            "layer": {"from": [1, 2], "highest": "removed_gap", "set": "pick"},
        },
        "push": {
            "kind": "steer",
            **EDIT,
            "sets": ["fresh"],
            "layer": {"same_as": "cut"},
            "amplitudes": [1, 2],
        },
    },
    "criteria": {
        "gone": {"step": "cut", "set": "fresh", "metric": "removed_gap", "at_least": 0.5},
        "kept": {"step": "cut", "set": "control", "metric": "kept_gap", "at_least": 0.8},
        "rare": {"step": "cut", "set": "fresh", "metric": "random_p", "at_most": 0.05},
        "moves": {"step": "push", "metric": "slope", "above": 0},
        "steers": {"step": "push", "metric": "random_p", "at_most": 0.05},
    },
}


def changed(folder, model, changes):
    """`changes` go by dotted path, with "rows" for the sets' rows. None removes a key."""
    plan = studies.changed(PLAN | {"rows": ROWS}, changes)
    return write_plan(folder, model, plan.pop("rows"), **plan)
