import json
import shutil
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
import torch
from scipy.stats import chisquare

from harness.engine import Add, Copy, Sampling
from harness.engine.choosing import OVERFLOWED, choose, uniforms
from harness.prompts.prompt import Prompt
from tests.engine.cases import FIRST, PROMPTS, SECOND, SHORT, VARIANTS, engine_for
from tests.tiny import WIDTH

STOP = frozenset(range(40))  # about one token in nine, so answers end at different lengths
SAMPLING = Sampling(count=3, max_tokens=10, temperature=0.8, seed=7, stop=STOP)


def drawn_plainly(reference, prompt, variant, index):
    draws = uniforms(SAMPLING.seed, prompt.ids, index, SAMPLING.max_tokens)

    def draw(log_probs, step):
        return choose(torch.tensor(log_probs[None]), draws[None, step], SAMPLING.temperature)[0]

    return reference.write(prompt, variant, SAMPLING.max_tokens, STOP, draw)


def test_samples_equal_plain_hooks_given_the_same_draws(models_of, either_layout):
    engine, reference = models_of(either_layout)
    variants = [*VARIANTS[:3], VARIANTS[6]]
    written = engine.sample(PROMPTS, variants, SAMPLING)
    assert len({len(answer) for row in written[0] for answer in row}) > 2
    assert written == [
        [[drawn_plainly(reference, prompt, variant, index) for index in range(3)] for prompt in PROMPTS]
        for variant in variants
    ]


def test_samples_do_not_depend_on_batching_or_order(models_of, folder_of, either_layout):
    together = models_of(either_layout)[0].sample(PROMPTS, VARIANTS[:3], SAMPLING)
    apart = engine_for(folder_of(either_layout), memory_gb=1e-9).sample(
        PROMPTS[::-1], VARIANTS[2::-1], SAMPLING
    )
    assert [rows[::-1] for rows in apart[::-1]] == together


def test_draws_differ_by_seed_prompt_and_index():
    draws = [uniforms(*key, 1)[0, 0] for key in [(0, (5,), 0), (1, (5,), 0), (0, (5, 0), 0), (0, (5,), 1)]]
    assert len(set(draws)) == len(draws)


def test_tokens_are_drawn_at_their_probability():
    logits = torch.tensor(np.random.default_rng(0).normal(size=300) / 2).index_fill(
        0, torch.tensor(0), -np.inf
    )
    counts = np.bincount(choose(logits.expand(30_000, -1), uniforms(0, (), 0, 30_000), 0.7), minlength=300)
    assert counts[0] == 0
    assert chisquare(counts[1:], 30_000 * (logits[1:] / 0.7).softmax(0).numpy()).pvalue > 0.001


def test_rounding_seldom_changes_a_token_of_a_large_vocabulary():
    random = np.random.default_rng(0)
    logits = torch.tensor(3 * random.normal(size=50_000), dtype=torch.float32)
    rounded = logits + torch.tensor(1e-4 * random.normal(size=50_000), dtype=torch.float32)
    draws = uniforms(0, (), 0, 400)
    assert (choose(logits.expand(400, -1), draws, 1) != choose(rounded.expand(400, -1), draws, 1)).sum() <= 1


def test_the_model_s_generation_settings_cut_no_tail(models_of, folder_of, tmp_path):
    folder = shutil.copytree(folder_of("llama"), tmp_path / "model")
    (folder / "generation_config.json").write_text(json.dumps({"do_sample": True, "top_k": 50, "top_p": 0.5}))
    written = engine_for(folder).sample([Prompt(SHORT)], [()], Sampling(2000, 1, 1.0, 0, frozenset()))[0][0]
    chances = np.exp(models_of("llama")[1].next_token(Prompt(SHORT))[0])
    tail = np.argsort(chances)[:-50]
    assert np.isin(written, tail).mean() == pytest.approx(chances[tail].sum(), abs=0.04)


@pytest.mark.parametrize("temperature", [0, 1])
def test_logits_that_overflow_write_no_answer(models_of, either_layout, temperature):
    engine, sampling = models_of(either_layout)[0], replace(SAMPLING, temperature=temperature)
    overflow = (Add(1, np.full(WIDTH, np.inf), "last"),)
    unedited, edited = engine.sample(PROMPTS, [(), overflow], sampling)
    (usual,) = engine.sample(PROMPTS, [()], sampling)
    assert edited == [[None] * sampling.count] * len(PROMPTS)
    for found, alone in zip(chain(*unedited), chain(*usual), strict=True):
        assert found in (alone, None), "an overflow may take a neighbour with it, but never alter one"


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_one_logit_that_overflows_gives_no_token_for_its_row_alone(bad):
    logits = torch.zeros(2, 300)
    logits[0, 7], logits[1, 9] = bad, 100
    assert choose(logits, uniforms(0, (), 0, 2), 1).tolist() == [OVERFLOWED, 9]


def test_a_copy_from_a_shared_beginning_changes_no_answer(models_of, either_layout):
    variants = [(), *((Copy(layer, 0),) for layer in range(3))]
    greedy = Sampling(1, 6, 0, 0, frozenset())
    written = models_of(either_layout)[0].sample([Prompt(FIRST, (), SECOND)], variants, greedy)
    assert written == written[:1] * len(variants)
