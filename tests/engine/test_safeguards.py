"""The self-check, half precision, running out of memory, and requests that the model cannot take."""

import numpy as np
import pytest
import torch

from harness.engine import Add, Copy, Sampling, attention, self_check
from harness.engine.layout import lay_branches
from harness.engine.network import Network
from harness.errors import InputError, RunError
from harness.prompts.prompt import Prompt
from tests.engine.cases import (
    ANSWERS,
    FIRST,
    PROMPTS,
    SHORT,
    VARIANTS,
    assert_close,
    engine_for,
    expected_log_probs,
    text,
    unit,
)
from tests.reference import Reference
from tests.tiny import CONTEXT, LAYERS, WIDTH, tiny_model

GREEDY = Sampling(1, 8, 0, 0, frozenset())


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_lost_window_is_caught_once_a_prompt_outgrows_it(tmp_path, monkeypatch, dtype):
    mask = attention.Tiles.mask
    monkeypatch.setattr(attention.Tiles, "mask", lambda self, window, *others: mask(self, None, *others))
    engine = engine_for(tiny_model(tmp_path, "mistral", sliding_window=30), dtype)
    engine.score([Prompt(text(0, 25), ANSWERS)], [()])
    assert engine.packed

    longer = [Prompt(text(0, 35), ANSWERS)]
    found = engine.score(longer, [()], whole=[0]).log_probs
    assert not engine.packed
    assert_close(
        found, expected_log_probs(Reference(tmp_path), longer, [()]), 1e-4 if dtype == "float32" else 0.3
    )


@pytest.mark.parametrize("memory_gb", [None, 1e-9], ids=["beside the request", "by itself"])
def test_a_fault_in_the_branches_of_long_prompts_is_caught(models_of, folder_of, monkeypatch, memory_gb):
    def misplaced(*given):
        layout, origins = lay_branches(*given)
        layout.own_positions[layout.own_positions > self_check.SHORTEST] -= 1
        return layout, origins

    engine = engine_for(folder_of("llama"), memory_gb=memory_gb)
    monkeypatch.setattr("harness.engine.trunk.lay_branches", misplaced)
    found = engine.score(PROMPTS, [()], whole=[0]).log_probs
    assert not engine.packed
    assert_close(found, expected_log_probs(models_of("llama")[1], PROMPTS, [()]))


def test_the_self_check_adds_one_plain_pass_to_a_small_request(folder_of):
    engine, passes = engine_for(folder_of("llama")), []
    first_block = engine.network.blocks[0].mlp._module
    first_block.register_forward_pre_hook(lambda _, given: passes.append(given[0].shape[1]))
    for _ in range(2):
        engine.score([Prompt(FIRST, ((10,),))], [(), (Add(2, unit(0), "last"),)])
    assert passes == [len(FIRST), len(FIRST) + self_check.ANSWER, len(FIRST)]


def test_sharing_a_pass_with_the_self_check_changes_no_number(folder_of):
    engine, prompts = engine_for(folder_of("gemma2")), [*PROMPTS, PROMPTS[0]]
    shared, alone = (engine.score(prompts, VARIANTS, whole=[0, 2, 3]) for _ in range(2))
    for name, numbers in vars(alone).items():
        assert_close(getattr(shared, name), numbers)


@pytest.mark.parametrize("family", ["bloom", "mamba", "qwen3_5_text"])
def test_the_self_check_alone_finds_what_cannot_be_packed(folder_of, monkeypatch, family):
    monkeypatch.setattr(self_check, "may_pack", lambda network: True)
    engine = engine_for(folder_of(family))
    engine.score(PROMPTS, [()])
    assert not engine.packed


def test_a_model_that_works_between_its_blocks_is_refused(folder_of):
    engine = engine_for(folder_of("llama"))
    inner = engine.model.model._module
    inner.layers = torch.nn.ModuleList([*inner.layers, inner.layers[0]])
    inner.config.num_hidden_layers += 1
    with pytest.raises(InputError, match="does not give its own logits"):
        engine.score(PROMPTS, [()])


def test_a_lost_cache_is_caught_before_any_answer_is_written(folder_of, monkeypatch):
    run = Network.run
    monkeypatch.setattr(Network, "run", lambda self, pass_: pass_.cache.clear() or run(self, pass_))
    with pytest.raises(InputError, match="token by token"):
        engine_for(folder_of("bloom")).sample(PROMPTS, [()], GREEDY)


def test_an_edit_that_never_fires_is_an_error(folder_of, monkeypatch):
    monkeypatch.setattr("harness.engine.runner.check_request", lambda *given, **options: None)
    with pytest.raises(InputError, match="never applied"):
        engine_for(folder_of("bloom")).score(PROMPTS, [(Add(LAYERS + 1, unit(0), "all"),)])


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_rounding_noise_is_the_distance_from_float32(folder_of, tmp_path, either_layout, dtype):
    Reference(folder_of(either_layout), dtype).model.save_pretrained(tmp_path)
    exact = expected_log_probs(Reference(tmp_path), PROMPTS, [()])
    engine = engine_for(folder_of(either_layout), dtype)
    error = np.abs(engine.score(PROMPTS, [()], whole=[0]).log_probs - exact).max()
    assert engine.packed == (either_layout == "gemma2")
    assert error > 5e-4
    assert engine.rounding_noise(PROMPTS) == pytest.approx(error, rel=0.5)
    assert engine.rounding_noise([Prompt(FIRST)]) > 0


@pytest.mark.parametrize("remote", [False, "local"])
def test_half_precision_weights_can_compute_in_float32(folder_of, tmp_path, either_layout, remote):
    Reference(folder_of(either_layout), "bfloat16").model.save_pretrained(tmp_path)
    reference, variants = Reference(tmp_path), VARIANTS[:3]
    engine = engine_for(folder_of(either_layout), "bfloat16", remote=remote)
    with engine.in_float32():
        scores = engine.score(PROMPTS, variants, whole=range(3))
        pooled = engine.capture(PROMPTS[:1], [3], ["mean"])
        written = engine.sample(PROMPTS[:1], variants, GREEDY)
    # Gemma's embedding scale was rounded to half precision as it loaded, and the reference's was not.
    assert_close(scores.log_probs, expected_log_probs(reference, PROMPTS, variants), 2e-3)
    assert_close(pooled[0, 0, 0], reference.pooled(FIRST, 3, "mean"), 2e-3)
    assert written == [[[reference.write(PROMPTS[0], each, GREEDY.max_tokens)]] for each in variants]
    assert np.abs(engine.capture(PROMPTS[:1], [3], ["mean"]) - pooled).max() > 1e-2


def test_float32_has_no_rounding_noise(models_of):
    assert models_of("llama")[0].rounding_noise(PROMPTS) == 0


def test_an_overflow_is_not_finite(folder_of):
    too_large = (Add(1, np.full(WIDTH, 1e6), "all"),)
    found = engine_for(folder_of("llama"), "float16").score(PROMPTS, [(), too_large]).log_probs
    assert np.isfinite(found[0]).all() and np.isnan(found[1]).all()


def with_memory_for(engine, tokens, error):
    """Fails from inside the model, as a full device does. Gives the sizes that failed."""
    failed = []

    def allocate(module, given):
        if given[0].shape[:2].numel() > tokens:
            failed.append(given[0].shape)
            raise error

    engine.network.blocks[2].mlp._module.register_forward_pre_hook(allocate)
    return failed


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError("CUDA"), RuntimeError("MPS backend out of memory"), MemoryError()]
)
def test_out_of_memory_shrinks_the_pass_and_goes_on(models_of, folder_of, either_layout, error):
    engine, roomy = engine_for(folder_of(either_layout)), models_of(either_layout)[0]
    failed = with_memory_for(engine, 110, error)
    assert_close(engine.score(PROMPTS, VARIANTS).log_probs, roomy.score(PROMPTS, VARIANTS).log_probs)
    assert failed


def test_out_of_memory_on_one_prompt_says_what_to_do(folder_of):
    engine = engine_for(folder_of("llama"))
    with_memory_for(engine, 0, torch.OutOfMemoryError("CUDA"))
    with pytest.raises(RunError, match=r"(?s)ran out of memory.*device_map"):
        engine.score(PROMPTS, VARIANTS)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda e: e.score([Prompt(SHORT), Prompt(text(0, CONTEXT + 1))], [()]), "prompt 2 needs 513 tokens"),
        (lambda e: e.sample([Prompt(text(0, CONTEXT - 3))], [()], GREEDY), "the model takes 512"),
        (lambda e: e.score([Prompt(())], [()]), "no tokens"),
        (lambda e: e.score([Prompt((9999,))], [()]), "token 9999"),
        (lambda e: e.score(PROMPTS, [(Copy(LAYERS + 1, -1),)]), "no layer 5"),
        (lambda e: e.score(PROMPTS, [(Copy(1, len(SHORT)),)]), "no position 5"),
        (lambda e: e.score([Prompt(SHORT)], [(Copy(1, -1),)]), "no source"),
        (lambda e: e.score(PROMPTS, [(Add(1, np.ones(1), "all"),)]), "width"),
        (lambda e: e.capture(PROMPTS, [-1], ["last"]), "no layer -1"),
        (lambda e: e.capture(PROMPTS, [1], [-6]), "no position -6"),
        (lambda e: e.capture([Prompt((5,))], [1], ["mean"]), "one token"),
    ],
)
def test_an_impossible_request_is_refused(models_of, request_, message):
    with pytest.raises(InputError, match=message):
        request_(models_of("gpt2")[0])


def test_a_prompt_that_fills_the_context_runs(models_of):
    engine, reference = models_of("gpt2")
    full = [Prompt(text(0, CONTEXT), ((5,),))]
    assert_close(engine.score(full, [()], whole=[0]).log_probs, expected_log_probs(reference, full, [()]))
    assert engine.packed


def test_positions_whose_encoding_would_depend_on_the_batch_are_refused(tmp_path):
    factors = {"short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
    rotary = {"rope_type": "longrope", "rope_theta": 1e4, "original_max_position_embeddings": 32, **factors}
    engine = engine_for(
        tiny_model(tmp_path, "phi3", rope_parameters=rotary, original_max_position_embeddings=32)
    )
    expected = expected_log_probs(Reference(tmp_path), PROMPTS, [()])
    assert_close(engine.score(PROMPTS, [()], whole=[0]).log_probs, expected)
    with pytest.raises(InputError, match="the model takes 32"):
        engine.score([Prompt(text(0, 33))], [()])
