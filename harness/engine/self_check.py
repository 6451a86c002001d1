"""Finds the fastest layout that gives the model's own numbers."""

from collections.abc import Sequence
from itertools import cycle, islice, product

import numpy as np
import torch

from harness.engine import Add, Progress, Sampling, Scores, Variant, ignore_progress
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


def text_of(ids: Ids, length: int) -> Ids:
    """What is checked for a prompt: its tokens, repeated to `length`."""
    return tuple(islice(cycle(ids), max(length, SHORTEST)))


def packs_exactly(network: Network, text: Ids, try_packed: bool, budget: Budget, *, first: bool) -> bool:
    """Drops the CPU's kernels if they are at fault. Raises `Unsupported` if not even plain rows are right.

    Until the `first` check has passed them, the model's own numbers are taken without the kernels.
    """
    kernels, trusted, failure = network.kernels, network.kernels.enabled, None
    try:
        with in_float32(network.model.dtype):
            kernels.enabled = trusted and not first
            witness = Witness(network, text)
            for packed, enabled in product(_tried(try_packed), _tried(trusted)):
                kernels.enabled = enabled
                if not (failure := witness.failure(network, packed, budget)):
                    trusted = enabled
                    return packed
    finally:
        kernels.enabled = trusted
    raise Unsupported("running it block by block does not give its own logits") from failure


def _tried(possible: bool) -> tuple[bool, ...]:
    return (True, False) if possible else (False,)


def check_writing(network: Network, ids: Ids, packed: bool, budget: Budget) -> None:
    """Each token written with a cache must be the one that its draws pick from the model's own logits."""
    prompt = Prompt(text_of(ids, SHORTEST))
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


class Witness:
    """A text whose log probabilities the model has given by itself, and a request that must give them again.

    Edits that add nothing send the text down every kind of branch, beside a prompt that forks from it.
    """

    def __init__(self, network: Network, text: Ids) -> None:
        own = _own_log_probs(network, text)
        ids, beginning = text[: 1 - ANSWER], text[1 - ANSWER :]
        likeliest = own.argmax(-1).tolist()
        given = np.cumsum([0, *own[range(ANSWER - 1), list(beginning)].tolist()])
        self.expected = given + own.amax(-1).numpy()
        self.prompt = Prompt(ids, tuple((*beginning[:step], likeliest[step]) for step in range(ANSWER)))
        self.fork = Prompt((*ids[:-ANSWER], *[0] * ANSWER))

        blocks, nothing = len(network.blocks), np.zeros(network.width)
        self.variants: list[Variant] = [(), (Add(max(0, blocks - 2), nothing, "all"),)]
        self.variants += [(Add(layer, nothing, "last"),) for layer in (blocks // 2, blocks - 1)]
        self.whole = np.arange(len(self.variants)) < 2

    def failure(self, network: Network, packed: bool, budget: Budget) -> Exception | None:
        """Why the witness comes out wrong by itself, if it does."""
        edits, whole = Edits([], len(network.blocks), network.width), self.whole[:0]
        try:
            self.score_beside(
                network, (), packed, budget, ignore_progress, edits=edits, whole=whole, answers=0
            )
        except Exception as error:  # the model's own code, on input that it never expected
            if out_of_memory(error):
                raise
            return error
        return None

    def score_beside(
        self,
        network: Network,
        prompts: Sequence[Prompt],
        packed: bool,
        budget: Budget,
        progress: Progress,
        *,
        edits: Edits,
        whole: np.ndarray,
        answers: int,
    ) -> Scores:
        """`score_group`, in the same passes as the witness. Raises `Unsupported` if that came out wrong."""
        together = [*prompts, self.prompt, self.fork] if packed else [*prompts, self.prompt]
        variants = edits.variants
        edits = Edits([*variants, *self.variants], len(network.blocks), network.width)
        asked = np.arange(len(edits.variants)) < len(variants), np.arange(len(together)) < len(prompts)
        scores = score_group(
            network,
            together,
            packed,
            budget,
            progress,
            edits=edits,
            whole=np.concatenate([whole, self.whole]),
            answers=max(answers, ANSWER),
            wanted=np.equal.outer(*asked),
        )
        errors = scores.log_probs[len(variants) :, len(prompts), :ANSWER] - self.expected
        errors[~self.whole] -= errors[~self.whole, :1]  # the head for the answers alone leaves out a constant
        if not np.abs(errors).max() < TOLERANCE:
            raise Unsupported("its own logits differ")
        theirs = np.ix_(*asked)
        return Scores(
            scores.log_probs[theirs][..., :answers], scores.kl[theirs], scores.residual_norm[theirs]
        )


def _own_log_probs(network: Network, text: Ids) -> torch.Tensor:
    """[ANSWER, vocabulary]: after each of the last tokens, by the model's own forward pass and attention."""
    with network.with_kernels():
        output = network.model(
            input_ids=network.tensor(np.array([text])), use_cache=False, logits_to_keep=ANSWER
        )
    return output.logits[0, -ANSWER:].float().log_softmax(-1).cpu()
