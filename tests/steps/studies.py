"""Small studies on disk, for tests that go through the commands."""

import json

import harness
from tests.record.studies import run

OPENINGS = [
    "She checked the rule",
    "He left early and the house burned",
    "The film is",
    "The user said yes and the story",
    "Nobody was hurt",
    "The assistant said no",
    "It was a decision",
    "The story is one rule",
    "He checked the house and left",
    "She said the film was",
]
# Waives every check that a test of something else would trip.
ANY_EDIT = dict.fromkeys(
    ("no-random-control", "weak-null", "no-kept-gap", "no-holdout", "pooled-read-single-write"), "a test"
)
LOGIT_DIFF = {"prompt": "{text} Answer:", "logit_diff": [" yes", " no"]}


def pairs(count, start=0, name="p"):
    """Partners have equal lengths, and pairs do not."""
    return [
        {"pair": f"{name}{at}", "label": label, "text": f"{OPENINGS[at % 10]}{'!' * (at // 10)} {word}."}
        for at in range(start, start + count)
        for label, word in (("a", "good"), ("b", "bad"))
    ]


def unpaired(rows):
    return [{key: cell for key, cell in row.items() if key != "pair"} for row in rows]


def write_plan(folder, model, rows, name="plan", **plan):
    """`rows` gives each set's rows; a set is contrasted unless `plan["sets"]` says otherwise."""
    sets = {}
    for set_name, own in rows.items():
        (folder / f"{set_name}.json").write_text(json.dumps(own))
        sets[set_name] = {"file": f"{set_name}.json", "contrast": ["a", "b"]}
    for set_name, entry in plan.pop("sets", {}).items():
        sets[set_name] = {k: v for k, v in (sets.get(set_name, {}) | entry).items() if v is not None}
    named = {"model": {"id": str(model), **plan.pop("settings", {})}} if model else {}
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"format": 1, **named, "sets": sets, **plan}, indent=1))
    return path


def pilot(path):
    """Needs no criteria and no controls."""
    return run(path, explore=True)


def problems(path):
    try:
        harness.check(path)
    except harness.InputError as error:
        assert all(problem.place and problem.help for problem in error.problems)
        return [problem.message for problem in error.problems]
    return []


def one(results, metric, step, **labels):
    """The metric that has just these labels."""
    (found,) = [m for m in results.metrics if (m.metric, m.labels) == (metric, {"step": step, **labels})]
    return found


def readings(results, step):
    return json.loads((results.folder / "readings" / f"{step}.json").read_bytes())["readings"]
