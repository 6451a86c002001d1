"""Small plans around data files, for tests of sets."""

import csv
import io
import json

from msgspec.structs import replace

from harness.data.sets import read_sets
from harness.plan.reading import read_plan
from harness.steps import step_schemas


def plan_of(folder, **keys):
    (folder / "plan.yaml").write_text(json.dumps({"format": 1, "model": {"id": "unused"}, **keys}))
    plan = read_plan(folder / "plan.yaml", step_schemas())
    assert plan.problems == ()
    return plan


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def read(folder, content, name="rows.csv", readout=None, seed=0, **entry):
    """The one set of a plan that reads it with `readout`, and the problems."""
    content = as_csv(content) if isinstance(content, list) else content
    if content is not None:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    plan = plan_of(
        folder,
        seed=seed,
        sets={"s": {"file": name, **entry}},
        readouts={"r": readout or {}},
        steps={"look": {"kind": "read", "readout": "r", "sets": ["s"]}},
    )
    sets, problems = read_sets(plan)
    assert bool(sets) != bool(problems)
    return sets.get("s"), problems


def rows_of(*args, **kwargs):
    """The rows as they are sealed."""
    row_set, problems = read(*args, **kwargs)
    assert not problems
    return [replace(row, place="") for row in row_set.rows]


def complaints(*args, **kwargs):
    return "\n".join(map(str, read(*args, **kwargs)[1]))
