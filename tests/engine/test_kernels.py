"""The CPU's fast kernels: checked against the model without them, and gone outside a pass."""

import pytest
import torch
from transformers.pytorch_utils import Conv1D

from harness.engine import kernels, products, self_check
from tests.engine.cases import FIRST, PROMPTS, VARIANTS, assert_close, engine_for, expected_log_probs
from tests.reference import Reference
from tests.tiny import tiny_model

pytestmark = pytest.mark.skipif(not products.available(), reason="no oneDNN for x86")


def assert_equals_plain_hooks(engine, reference):
    found = engine.score(PROMPTS, VARIANTS[:3], whole=range(3)).log_probs
    assert_close(found, expected_log_probs(reference, PROMPTS, VARIANTS[:3]))
    assert engine.packed


def test_every_family_keeps_its_kernels(models_of, family):
    assert models_of(family)[0].network.kernels.enabled


@pytest.mark.parametrize(
    ("family", "name", "wrong"),
    [
        ("llama", "_rms_norm", lambda norm, hidden: torch.rms_norm(hidden, hidden.shape[-1:])),
        ("qwen2", "_gated_mlp", lambda mlp, hidden: mlp.down_proj(mlp.up_proj(hidden))),
        ("mistral", "_rotated", lambda heads, cos, sin: heads),
        ("qwen3", "_rotated", lambda heads: heads),
        (
            "gpt2",
            "_gpt2_attention",
            lambda attention, thirds, hidden, **_: attention.c_proj(thirds[2](hidden)),
        ),
        ("gpt2", "_gelu_mlp", lambda mlp, hidden: mlp.c_proj(mlp.c_fc(hidden).relu())),
    ],
)
def test_a_kernel_that_is_not_the_model_s_own_arithmetic_is_dropped(
    models_of, folder_of, monkeypatch, family, name, wrong
):
    reference = models_of(family)[1]
    monkeypatch.setattr(kernels, name, wrong)
    engine = engine_for(folder_of(family))
    assert not engine.network.kernels.enabled
    assert_equals_plain_hooks(engine, reference)


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_a_large_model_s_weights_are_not_copied(models_of, folder_of, monkeypatch, family):
    reference = models_of(family)[1]
    monkeypatch.setattr(kernels, "REORDERED_BYTES", 0)
    monkeypatch.delattr(kernels, "reordered")
    engine = engine_for(folder_of(family))
    assert engine.network.kernels.enabled
    assert_equals_plain_hooks(engine, reference)


def test_a_script_reaches_inside_every_module_even_in_inference_mode(folder_of, models_of):
    engine, reference = engine_for(folder_of("llama")), models_of("llama")[1]
    engine.score(PROMPTS, VARIANTS)
    mlp = engine.model.model.layers[1].mlp
    with torch.inference_mode(), engine.model.trace(torch.tensor([FIRST])):
        gate, activated = mlp.gate_proj.output.save(), mlp.act_fn.output.save()
    assert_close(activated, torch.nn.functional.silu(gate))
    for found, loaded in zip(engine.model.parameters(), reference.model.parameters(), strict=True):
        assert torch.equal(found, loaded) and found.stride() == loaded.stride()


def test_a_window_that_llama_ignores_is_ignored(tmp_path):
    engine = engine_for(tiny_model(tmp_path, "llama", sliding_window=4))
    assert_equals_plain_hooks(engine, Reference(tmp_path))
    assert engine.network.kernels.enabled


def test_running_out_of_memory_as_the_model_loads_does_not_cost_it_its_kernels(folder_of, monkeypatch):
    own, errors = self_check._own_log_probs, [MemoryError()]

    def fail_once(*given):
        if errors:
            raise errors.pop()
        return own(*given)

    monkeypatch.setattr(self_check, "_own_log_probs", fail_once)
    assert engine_for(folder_of("llama")).network.kernels.enabled


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_each_weight_is_copied_once_for_all_lanes(folder_of, monkeypatch, family):
    copied = []
    monkeypatch.setattr(kernels, "reordered", lambda weight: copied.append(weight.numel()) or weight)
    layers = engine_for(folder_of(family)).model._module.modules()
    assert sum(copied) == sum(one.weight.numel() for one in layers if type(one) in (torch.nn.Linear, Conv1D))
