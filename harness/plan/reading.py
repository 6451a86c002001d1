"""Reads a plan, and finds every problem that needs neither its data nor its model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from harness.errors import InputError, Problem
from harness.files import MEGABYTE, read_data
from harness.plan import walking
from harness.plan.definitions import Schema
from harness.plan.faults import Fault
from harness.plan.model import Plan
from harness.plan.names import name_faults
from harness.plan.overrides import overridden
from harness.plan.paths import require_plan
from harness.plan.pruning import blank_out, leave_out
from harness.plan.references import reference_faults
from harness.plan.rules import rule_faults
from harness.plan.schema import DEFAULT_DTYPE, plan_schema
from harness.plan.shaping import Shaper
from harness.plan.validation import schema_faults
from harness.plan.yaml_reader import only_document, parse_yaml

SIZE_LIMIT = MEGABYTE
MOST_PROBLEMS = 200


def read_plan(path: Path, step_schemas: Mapping[str, Schema], overrides: Sequence[str] = ()) -> Plan:
    """Raises `InputError` only for a file that cannot be read as a plan at all. See `Plan.problems`."""
    require_plan(path)
    parsed = parse_yaml(read_data(path, SIZE_LIMIT), str(path))
    root = only_document(parsed, str(path))
    if not isinstance(root.content, dict):
        fact = "the file is empty" if root.is_null else "the file does not hold a mapping of keys"
        raise InputError(Problem(str(path), f"this is not a plan: {fact}", "start one with `harness init`"))
    root, override_places, override_problems = overridden(root, overrides)

    schema = plan_schema(step_schemas)
    shaper = Shaper(schema)
    data = shaper.data(root, schema)
    plan = Plan(path, data, shaper.places, overridden=override_places)

    faults = _gathered(plan, chain(shaper.faults, schema_faults(data, schema)))
    blank_out(data, faults)
    _take_model_from_sweep(data)
    faults = _gathered(
        plan, chain(faults, name_faults(plan.name, data), rule_faults(data), reference_faults(data))
    )
    left_out = leave_out(data, faults)
    _settle(data)

    problems = (*parsed.duplicates[:MOST_PROBLEMS], *override_problems, *_problems(plan, faults))
    return replace(plan, problems=problems, left_out=left_out)


def _gathered(plan: Plan, faults: Iterable[Fault]) -> list[Fault]:
    found = list(islice(faults, MOST_PROBLEMS + 1))
    if len(found) > MOST_PROBLEMS:
        stop = Problem(str(plan.path), "there are too many problems to list", "mend those above first")
        raise InputError(*_problems(plan, found), stop)
    return found


def _problems(plan: Plan, faults: list[Fault]) -> list[Problem]:
    """In the order of the file, and one for each key: an unknown key's value is of no interest."""
    unknown = {fault.keys: fault for fault in faults if fault.meant}
    distinct = dict.fromkeys(unknown.get(fault.keys, fault) for fault in faults)
    ordered = sorted(distinct, key=lambda fault: plan.places.get(plan.typed_part(fault.keys), (0, 0)))
    return [Problem(plan.place(*fault.keys), fault.message, fault.help) for fault in ordered]


def _take_model_from_sweep(data: dict[str, Any]) -> None:
    if ids := (data.get("sweep") or {}).get("model.id"):
        model = data.setdefault("model", {"dtype": DEFAULT_DTYPE})
        if model is not None:
            model.setdefault("id", ids[0])


def _settle(data: dict[str, Any]) -> None:
    """Gives one form to what can be typed in two, and fills the default that depends on another entry."""
    for _, entry in walking.entries(data, "sets"):
        entry["columns"] = {part: column for part, column in entry["columns"].items() if column != part}
        for key in ("where", "mask"):
            entry[key] = {
                name: value if isinstance(value, list) else [value] for name, value in entry[key].items()
            }
    for _, step in walking.steps(data):
        if "random" in step:
            from_file = "file" in data["directions"].get(step.get("direction"), ())
            step["random"].setdefault("draw", "covariance" if from_file else "shuffled")
