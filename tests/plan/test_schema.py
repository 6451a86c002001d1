"""The schema as editors and the docs use it. `python -m tests.plan.test_schema` rewrites the tables."""

from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from harness.plan.schema import plan_schema
from harness.results import CRITERION_KEYS
from harness.steps import step_schemas
from tests.docs.key_tables import key_table, with_tables
from tests.plan.plans import PLAN, STEPS, data_of, edited

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "plan.md"


def current_page():
    schema = plan_schema({})
    keys = schema["properties"]
    entries = {name: keys[name + "s"]["additionalProperties"] for name in ("set", "readout", "direction")}
    inner = entries["set"]["properties"] | entries["readout"]["properties"]
    parts = schema["$defs"] | keys | inner | entries | {"plan": schema}
    return with_tables(PAGE.read_text("utf-8"), lambda name: key_table(parts[name], schema))


def editor_errors(text, steps):
    return [
        error.message
        for error in Draft202012Validator(plan_schema(steps)).iter_errors(YAML(typ="safe").load(text))
    ]


def described_keys(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {}).items()
        inner = [value for key, value in schema.items() if key not in ("if", "properties")]
        yield from described_keys([*inner, *schema.get("properties", {}).values()])
    elif isinstance(schema, list):
        for item in schema:
            yield from described_keys(item)


def test_the_schema_is_one_and_describes_every_key():
    schema = plan_schema(step_schemas())
    Draft202012Validator.check_schema(schema)
    keys = list(described_keys(schema))
    assert {"min_gap", "subject_to", "max_tokens"} <= {name for name, _ in keys}
    shared = {f"#/$defs/{name}" for name in schema["$defs"]} - {"#/$defs/name", "#/$defs/label"}
    assert [name for name, key in keys if "description" not in key and key.get("$ref") not in shared] == []


def test_the_schema_and_the_results_agree_on_what_is_a_label():
    labels = {"step", "set", "pair", "label", "pooling", "model.id", "layer", "position", "amplitude", "seed"}
    assert set(plan_schema({})["$defs"]["criterion"]["properties"]) - labels == CRITERION_KEYS


def test_an_editor_accepts_what_the_reader_accepts(tmp_path):
    changes = {
        "some/model": "some/model, revision: 0123456",
        "[harm, safe]": "[true, null]",
        "part: build": "part: 1.0",
        "[1, 2]": "[1.0, 2]",
        "  exists: {step: base, metric: gap, at_least: 0.3}\n": "",
    }
    for text in (PLAN, edited(changes)):
        assert data_of(tmp_path, text)
        assert editor_errors(text, STEPS) == []


@pytest.mark.parametrize("changes", [{"direction:": "direktion:"}, {"[1, 2]": "[]"}, {"step: base, ": ""}])
def test_an_editor_marks_mistakes(changes):
    assert editor_errors(edited(changes), STEPS)


def test_the_docs_tables_are_those_of_the_schema():
    assert PAGE.read_text("utf-8") == current_page()


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
