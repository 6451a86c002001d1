"""Finds the fastest layout that gives the model's own numbers."""

from itertools import cycle, islice

import numpy as np
import torch

from harness.engine import Add, Sampling, Variant, ignore_progress
from harness.engine.budget import Budget, out_of_memory
from harness.engine.choosing import choose, uniforms
from harness.engine.edits import Edits
from harness.engine.network import Network, Unsupported
from harness.engine.precision import in_float32
from harness.engine.sampling import sample_group
from harness.engine.scoring import score_group
from harness.prompts.prompt import Ids, Prompt

SHORTEST, ANSWER = 16, 4  # tokens
SAMPLE = tuple(range(10, 10 + SHORTEST))
TOLERANCE = 1e-3  # of a log probability; float32 rounding stays below 1e-4


def may_pack(network: Network) -> bool:
    """Recurrent and chunked layers see their neighbours in the pass, whatever the mask says."""
    kinds = set(getattr(network.config, "layer_types", None) or ())
    return kinds <= {"full_attention", "sliding_attention"} and network.model._supports_attention_backend


def is_due(network: Network, checked: int, length: int) -> bool:
    """Whether a sequence of this length could go wrong where one of the `checked` length did not."""
    window = getattr(network.config, "sliding_window", None) or length
    return length > checked and (length > window or length > 2 * checked)


def packs_exactly(network: Network, ids: Ids, length: int, try_packed: bool, budget: Budget) -> bool:
    """Checks on `ids`, repeated to `length`. Raises `Unsupported` if not even plain rows are right."""
    text = tuple(islice(cycle(ids), max(length, SHORTEST)))
    with in_float32(network.model.dtype):
        own = _own_log_probs(network, text)
        failure = None
        for packed in (True, False) if try_packed else (False,):
            try:
                if _error(network, text, own, packed, budget) < TOLERANCE:
                    return packed
            except Exception as error:  # the model's own code, on input that it never expected
                if out_of_memory(error):
                    raise
                failure = error
    raise Unsupported("running it block by block does not give its own logits") from failure


def check_writing(network: Network, ids: Ids, packed: bool, budget: Budget) -> None:
    """Each token written with a cache must be the one that its draws pick from the model's own logits."""
    prompt = Prompt(tuple(islice(cycle(ids), SHORTEST)))
    edits = Edits([()], len(network.blocks), network.width)
    for seed in range(2):  # rounding tips a draw now and then, but not twice
        sampling = Sampling(count=1, max_tokens=ANSWER, temperature=1, seed=seed, stop=frozenset())
        with in_float32(network.model.dtype):
            written = sample_group(
                network, [prompt], packed, budget, ignore_progress, edits=edits, sampling=sampling
            ).ravel()
            own = _own_log_probs(network, (*prompt.ids, *written[:-1].clip(min=0)))
        if np.array_equal(written, choose(own, uniforms(seed, prompt.ids, 0, ANSWER), temperature=1)):
            return
    raise Unsupported("writing token by token does not give its own logits")


def _own_log_probs(network: Network, text: Ids) -> torch.Tensor:
    """[ANSWER, vocabulary]: after each of the last tokens, from a pass that the engine has no part in."""
    output = network.model(input_ids=network.tensor(np.array([text])), use_cache=False, logits_to_keep=ANSWER)
    return output.logits[0, -ANSWER:].float().log_softmax(-1).cpu()


def _error(network: Network, text: Ids, own: torch.Tensor, packed: bool, budget: Budget) -> float:
    """Edits that add nothing send the text down every kind of branch, beside a prompt that forks from it."""
    ids, beginning = text[: 1 - ANSWER], text[1 - ANSWER :]
    likeliest = own.argmax(-1).tolist()
    answers = tuple((*beginning[:step], likeliest[step]) for step in range(ANSWER))
    given = np.cumsum([0, *own[range(ANSWER - 1), list(beginning)].tolist()])
    expected = given + own.amax(-1).numpy()

    blocks, nothing = len(network.blocks), np.zeros(network.width)
    variants: list[Variant] = [(), (Add(max(0, blocks - 2), nothing, "all"),)]
    variants += [(Add(layer, nothing, "last"),) for layer in (blocks // 2, blocks - 1)]
    fork = Prompt((*ids[:-ANSWER], *[0] * ANSWER), answers)
    scores = score_group(
        network,
        [Prompt(ids, answers), fork] if packed else [Prompt(ids, answers)],
        packed,
        budget,
        ignore_progress,
        edits=Edits(variants, blocks, network.width),
        whole=np.arange(len(variants)) < 2,
        answers=ANSWER,
    )
    errors = scores.log_probs[:, 0] - expected
    errors[2:] -= errors[2:, :1]  # the head for the answers alone leaves out a constant
    return float(np.abs(errors).max())
