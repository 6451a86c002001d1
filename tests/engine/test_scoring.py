"""Identities that hold whatever the weights, and independence from how the work is batched."""

import gc

import numpy as np
import pytest
import torch

from harness.engine import Add, Copy, Remove
from harness.engine.attention import Tiling
from harness.engine.layout import lay_trunk
from harness.engine.network import Pass
from harness.prompts.prompt import Prompt
from tests.engine.cases import (
    ANSWERS,
    FIRST,
    PROMPTS,
    SECOND,
    STORY,
    VARIANTS,
    assert_close,
    differences,
    engine_for,
    expected_log_probs,
    text,
    unit,
)
from tests.tiny import LAYERS, WIDTH

EVERY_LAYER = range(LAYERS + 1)


def scored(engine, prompts, variants):
    return engine.score(prompts, variants, whole=range(len(variants))).log_probs


@pytest.mark.parametrize("family", ["gpt2", "mistral", "bloom"])
def test_batching_and_order_change_nothing(models_of, folder_of, family):
    engine, _ = models_of(family)
    together = scored(engine, PROMPTS, VARIANTS)
    assert_close(scored(engine, PROMPTS[::-1], VARIANTS[::-1])[::-1, ::-1], together)
    assert_close(np.hstack([scored(engine, [prompt], VARIANTS) for prompt in PROMPTS]), together)
    cramped = engine_for(folder_of(family), memory_gb=1e-9)
    assert_close(scored(cramped, PROMPTS, VARIANTS), together)
    assert cramped.packed == engine.packed


def test_the_same_prompt_twice_gives_identical_numbers(models_of, either_layout):
    found = scored(models_of(either_layout)[0], [*PROMPTS, PROMPTS[0]], VARIANTS)
    assert np.array_equal(found[:, 0], found[:, -1])


def test_a_patch_from_the_prompt_itself_changes_nothing(models_of, either_layout):
    variants = [(), *((Copy(layer, at),) for layer in EVERY_LAYER for at in (0, 5, -1))]
    scores = models_of(either_layout)[0].score([Prompt(FIRST, ANSWERS, FIRST)], variants, whole=[0, 1])
    assert (scores.log_probs == scores.log_probs[0]).all()
    assert (scores.kl[:2] == 0).all()


def test_a_patch_at_the_last_layer_gives_the_source_s_reading(models_of, either_layout):
    answers = (10,), (11,)
    pair = [Prompt(FIRST, answers, SECOND), Prompt(SECOND, answers, FIRST)]
    unedited, patched = scored(models_of(either_layout)[0], pair, [(), (Copy(LAYERS, -1),)])
    assert np.abs(unedited[0] - unedited[1]).min() > 0.01
    assert_close(patched, unedited[::-1])


def test_a_patch_grid_equals_plain_hooks(models_of):
    engine, reference = models_of("gemma3_text")
    first, second = STORY[:6] + text(1, 6), STORY[:6] + text(2, 6)
    pair = [Prompt(first, ANSWERS[:2], second), Prompt(second, ANSWERS[:2], first)]
    grid = [(Copy(layer, position),) for position in range(len(first)) for layer in EVERY_LAYER]
    assert_close(scored(engine, pair, grid), expected_log_probs(reference, pair, grid))


def test_a_branch_whose_tokens_join_at_different_layers_equals_plain_hooks(models_of):
    engine, reference = models_of("llama")
    variants = [(Copy(LAYERS - 1, 0),), (Copy(LAYERS, -1),)]
    for length in range(8, 8 + 2 * engine.network.kernels.row_step):
        prompts = [Prompt(text(1, length), ((10, 11, 12),), text(2, length))]
        assert_close(scored(engine, prompts, variants), expected_log_probs(reference, prompts, variants))


@pytest.mark.parametrize("seed", range(12))
def test_random_trees_under_random_edits_equal_plain_hooks(models_of, folder_of, seed):
    """Two tokens make the texts, so that prompts often fork from each other or begin one another."""
    random = np.random.default_rng(seed)

    def ids(longest):
        return tuple(random.integers(4, 6, random.integers(1, longest + 1)).tolist())

    def edit():
        layer, tokens = int(random.choice(EVERY_LAYER)), str(random.choice(["all", "last"]))
        direction = unit(random.integers(100))
        kinds = Add(layer, direction, tokens), Remove(layer, direction, tokens, onward=random.random() < 0.5)
        return (*kinds, Copy(layer, int(random.integers(-1, 1))))[random.integers(3)]

    family = ("gemma2", "gpt2", "bloom")[seed % 3]
    stems = [ids(100), (), ()]
    prompts = [Prompt(stems[at % 3] + ids(4), (ids(3), ids(3)), stems[at % 2] + ids(4)) for at in range(6)]
    variants = [tuple(edit() for _ in range(random.integers(3))) for _ in range(6)]
    engine = engine_for(folder_of(family), memory_gb=(None, 0.003)[seed % 2])
    found = engine.score(prompts, variants, whole=[1, 4]).log_probs
    expected = expected_log_probs(models_of(family)[1], prompts, variants)
    assert_close(found[[1, 4]], expected[[1, 4]])
    assert_close(differences(found), differences(expected))


def test_damage_and_norms_are_given_only_for_whole_variants(models_of, either_layout):
    engine, reference = models_of(either_layout)
    prompts = [Prompt(FIRST), Prompt(SECOND)]
    variants = [(Add(2, unit(0), "all"),), (Add(LAYERS, unit(1), "last"),), (), (Add(2, unit(2), "all"),)]
    scores = engine.score(prompts, variants, whole=[0, 1, 2])
    norms = [np.linalg.norm(reference.activations(prompt.ids), axis=-1) for prompt in prompts]

    assert scores.log_probs.shape == (4, 2, 0)
    assert_close(scores.kl[:3], [[reference.kl(prompt, each) for prompt in prompts] for each in variants[:3]])
    assert_close(scores.residual_norm[:2].T, [[norm[2, 1:].mean(), norm[LAYERS, -1]] for norm in norms])
    assert np.isnan(scores.kl[3]).all() and np.isnan(scores.residual_norm[2:]).all()


def test_a_direction_of_zeros_changes_nothing(models_of):
    zeros = np.zeros(WIDTH, dtype=np.float32)
    found = scored(models_of("llama")[0], PROMPTS, [(), (Remove(1, zeros, "all"),), (Add(1, zeros, "last"),)])
    assert_close(found[1:], [found[0]] * 2)


def test_no_prompts_give_no_numbers(models_of):
    engine, _ = models_of("llama")
    assert engine.score([], [()]).log_probs.shape == (1, 0, 0)
    assert engine.capture([], [1], ["last"]).shape == (1, 1, 0, WIDTH)


def test_progress_rises_to_one(folder_of):
    shares = []
    engine_for(folder_of("llama"), memory_gb=1e-9).score(PROMPTS, VARIANTS, progress=shares.append)
    assert len(shares) > len(PROMPTS) and shares == sorted(shares) and shares[-1] == 1


def test_shared_work_is_done_once(folder_of):
    engine = engine_for(folder_of("llama"))
    pair = [Prompt(FIRST, ((10,),)), Prompt(SECOND, ((10,),))]
    engine.score(pair, [()])  # the self-check comes first
    tokens = dict.fromkeys(range(LAYERS), 0)
    for block in tokens:
        engine.model.model.layers[block].mlp._module.register_forward_pre_hook(
            lambda _, given, block=block: tokens.update({block: tokens[block] + given[0].shape[1]})
        )
    steering = [(Add(1, unit(seed), "last"),) for seed in range(8)]  # as many tokens as join together
    engine.score(pair, [(), *steering, (Remove(2, unit(0), "all"),)])

    tree, leaves = len(FIRST) + len(SECOND) - len(STORY), 2 * len(steering)
    assert tokens == {0: tree, 1: tree + leaves, 2: 2 * tree + leaves, 3: 2 + 2 + leaves}


def test_long_texts_that_share_nothing_share_no_tile():
    layout = lay_trunk([text(seed, 150 + seed) for seed in range(5)], packed=True)
    for tiles in Tiling(layout, np.arange(len(layout.ids)), WIDTH, torch.as_tensor).batches:
        rows = layout.rows[tiles.queries]
        assert (rows == rows[:, :1]).all()


def test_a_pass_is_freed_without_the_garbage_collector(models_of):
    engine, _ = models_of("llama")

    def passes():
        return sum(type(kept) is Pass for kept in gc.get_objects())

    gc.disable()
    try:
        before = passes()
        engine.score(PROMPTS, VARIANTS)
        assert passes() == before
    finally:
        gc.enable()


@pytest.mark.parametrize("stem", [0, 400])
def test_attention_grows_with_a_token_s_context_and_not_with_the_pass(stem):
    layout = lay_trunk([text(0, stem) + text(seed, 10) for seed in range(1, 400)], packed=True)
    tiling = Tiling(layout, np.arange(len(layout.ids)), WIDTH, torch.as_tensor)
    pairs = sum(tiles.distance.numel() for tiles in tiling.batches)
    assert pairs < 8 * (layout.positions + 1).sum() < len(layout.ids) ** 2
