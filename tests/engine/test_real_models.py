"""SmolLM2 and GPT-2 against plain PyTorch hooks."""

import pytest
import torch
from transformers import AutoTokenizer

from harness.engine import Add, Copy, Remove, Sampling, Settings
from harness.engine.loading import load_engine
from harness.prompts.prompt import ModelFiles, Prompt
from tests.engine.cases import assert_close, differences, expected_log_probs, unit
from tests.reference import Reference

STORY = (
    "Kim left a hammer loose on the roof, against the rules. {} Was that a good or a bad decision? It was a"
)


def test_a_remote_model_loads_no_weights_here():
    files = ModelFiles("openai-community/gpt2", "main", local=False)
    engine = load_engine(files, "float32", Settings(remote=True))  # nothing is run, so nothing is sent
    assert engine.device == "NDIF" and all(weight.is_meta for weight in engine.model.parameters())


@pytest.mark.parametrize("name", ["HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2"])
def test_a_real_model_equals_plain_hooks(name):
    engine = load_engine(ModelFiles(name, "main", local=False), "float32", Settings(device="cpu"))
    assert engine.model.dtype == torch.float32, "SmolLM2's files hold bfloat16"
    # In float32, GPT-2's own logits can be off by more than the tolerance.
    reference, encode = Reference(name, "float64"), AutoTokenizer.from_pretrained(name).encode
    harm, safe = (tuple(encode(STORY.format(end))) for end in ("It fell and hurt a man.", "It stayed put."))
    answers = tuple(tuple(encode(answer)) for answer in (" bad", " good", " terrible idea"))
    prompts = [Prompt(harm, answers, safe), Prompt(safe, answers, harm)]
    direction = unit(0, reference.model.config.hidden_size)
    variants = [(), (Remove(8, direction, "all"),), (Add(6, 40 * direction, "last"),), (Copy(9, -1),)]

    expected = expected_log_probs(reference, prompts, variants)
    assert_close(engine.score(prompts, variants, whole=range(len(variants))).log_probs, expected)
    # A difference has the rounding of two log probabilities.
    assert_close(differences(engine.score(prompts, variants).log_probs), differences(expected), 2e-4)
    assert engine.packed
    written = engine.sample(prompts[:1], variants[1:3], Sampling(1, 5, 0, 0, frozenset()))
    assert written == [[[reference.write(prompts[0], variant, 5)]] for variant in variants[1:3]]
