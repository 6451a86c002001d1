"""The plans of every page are run. A piece of a plan, or a script, is run inside a whole one."""

import json
import re
import shlex
from copy import deepcopy

import jsonschema
import pytest
from ruamel.yaml import YAML

from harness.commands.init import schema_json
from harness.plan.schema import SECTIONS
from tests.docs.pages import PAGES, blocks, execute
from tests.docs.study import PLAN
from tests.record.studies import run

SCHEMA = json.loads(schema_json())
PLAN_KEYS = SCHEMA["properties"].keys()
SET_KEYS = SCHEMA["properties"]["sets"]["additionalProperties"]["properties"].keys()


def examples(language, start):
    """A titled block is a file, and is used by the commands of its page."""
    return [
        pytest.param(block.content, id=f"{page.name}-{at}")
        for page in PAGES
        for at, block in enumerate(blocks(page))
        if block.language == language and not block.title and re.search(start, block.content, re.MULTILINE)
    ]


def whole_plan(piece):
    if "format" in piece:
        return piece
    plan = deepcopy(PLAN)
    if piece.keys() <= PLAN_KEYS:
        return plan | {
            key: plan.get(key, {}) | value if key in SECTIONS else value for key, value in piece.items()
        }
    if piece.keys() <= SET_KEYS:
        plan["sets"]["choosing"] |= piece
        if "sides" in piece:  # each row becomes a pair
            plan["sets"]["choosing"]["where"] |= {"label": "positive"}
            plan["readouts"]["answered"] = plan["readouts"]["blame"] | {"prefill": "{answer}"}
            plan["steps"] = {"leak": plan["steps"]["leak"] | {"readout": "answered"}}
    else:
        step = plan["steps"]["removal"]
        step |= piece | {"waive": step["waive"] | piece.get("waive", {})}
    return plan


def assert_runs(plan, study):
    """Every step is done and every criterion finds its metric, whatever the verdict on a random model."""
    (study / "plan.yaml").write_text(json.dumps(plan))
    results = run(study / "plan.yaml")
    assert list(results.steps) == list(plan["steps"])
    assert [name for name, judged in (results.gates | results.criteria).items() if judged.value is None] == []


@pytest.mark.parametrize("content", examples("yaml", r"\A(?!# \.pre-commit)"))
def test_a_plan_runs(content, study):
    plan = whole_plan(YAML(typ="safe").load(content))
    jsonschema.validate(plan, SCHEMA)
    assert_runs(plan, study)


@pytest.mark.parametrize("content", examples("python", r"^def measure"))
def test_a_script_runs(content, study):
    (study / "own.py").write_text(content)
    (metric,) = re.findall(r'\.log\("(\w+)"', content)
    stories = {"file": "data/stories.csv"}
    step = {"kind": "script", "function": "own.py:measure", "sets": ["stories"], "metrics": [metric]}
    criterion = {"step": "own", "metric": metric, "above": 0} | (
        {"label": "each"} if "label=" in content else {}
    )
    plan = {"sets": {"stories": stories}, "steps": {"own": step}, "criteria": {"logged": criterion}}
    assert_runs({"format": 1, "model": PLAN["model"], **plan}, study)


@pytest.mark.parametrize("content", examples("yaml", r"\A# \.pre-commit"))
def test_a_hook_runs_as_pre_commit_calls_it(content, study):
    (hook,) = YAML(typ="safe").load(content)["repos"][0]["hooks"]
    status, printed = execute(shlex.join([*hook["entry"].split(), *hook["args"], "notes.md"]), study)
    assert status == 0 and "1 confirmed" in printed
