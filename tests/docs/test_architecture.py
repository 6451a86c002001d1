import json

import numpy as np
import pytest
from transformers import AutoTokenizer

import harness
from harness.steps import step_kinds
from harness.steps.base import KINDS
from tests.docs.pages import ROOT, blocks
from tests.reference import Reference
from tests.tiny import tiny_model

TEXTS = ["a good day", "a bad day", "no day at all"]


@pytest.fixture
def documented_step():
    (source,) = (block.content for block in blocks(ROOT / "docs/architecture.md") if block.title)
    exec(source, {})
    step_kinds.cache_clear()
    yield
    del KINDS["norm"]
    step_kinds.cache_clear()


def test_the_step_in_the_docs_is_all_that_a_new_kind_needs(documented_step, tmp_path):
    model = tiny_model(tmp_path / "model")
    (tmp_path / "rows.json").write_text(json.dumps([{"text": text} for text in TEXTS]))
    plan = {
        "format": 1,
        "model": {"id": "model"},
        "sets": {"days": {"file": "rows.json"}},
        "steps": {"size": {"kind": "norm", "sets": ["days"], "layer": 2}},
        "criteria": {"alive": {"step": "size", "metric": "norm", "above": 0.001}},
    }
    (tmp_path / "plan.yaml").write_text(json.dumps(plan))

    run = harness.run(tmp_path / "plan.yaml")

    reference = Reference(model)
    pooled = [
        reference.pooled(AutoTokenizer.from_pretrained(model).encode(text), 2, "last") for text in TEXTS
    ]
    assert run.criteria["alive"].value == pytest.approx(np.linalg.norm(pooled, axis=-1).mean(), abs=1e-4)
    assert harness.verify(tmp_path).ok
    assert harness.audit(run.write_reports()[0], run.folder).exit_status == 0
