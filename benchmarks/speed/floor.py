"""The floor: the matrix products that cannot be avoided, over the machine's measured rate.

It is counted from the calls. Norms, activations and attention's softmax are free here.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from benchmarks.speed.calls import Call, CaptureCall, ScoreCall
from harness.engine import Copy
from harness.engine.layout import lay_trunk, shared_length
from harness.engine.products import linear, reordered
from harness.prompts.prompt import Prompt

RATE_ROWS, RATE_REPEATS = 1024, 20


@dataclass(frozen=True)
class Costs:
    """Floating-point operations for one token."""

    blocks: int
    block: int
    keys: int  # the share of a block that yields keys and values
    attention: int  # in one block, for each token that is attended to
    head: int
    rate: float  # a second

    @classmethod
    def of(cls, network: Any) -> "Costs":
        weights = [weight for weight in network.blocks[0].parameters() if weight.ndim == 2]
        block = 2 * sum(weight.numel() for weight in weights)
        keys = 4 * network.width * network.key_width
        attention, head = 4 * network.heads * network.head_size, 2 * network.width * network.vocabulary
        rate = _best_rate(max(weights, key=torch.numel))
        return cls(len(network.blocks), block, keys, attention, head, rate)

    def of_block(self, positions: Sequence[int]) -> int:
        """For tokens at these positions. No prompt here is longer than a sliding window."""
        return len(positions) * self.block + (sum(positions) + len(positions)) * self.attention

    def from_layer(self, layer: int, positions: Sequence[int], reads: Sequence[int]) -> int:
        """In the last block, a token that is not read needs only its keys and values."""
        if layer == self.blocks:
            return 0
        last = self.of_block(reads) + (len(positions) - len(reads)) * self.keys
        return (self.blocks - 1 - layer) * self.of_block(positions) + last


def _best_rate(weight: torch.Tensor) -> float:
    """The best of many products with a block's largest matrix, by the faster of the kernels at hand."""
    weight = weight.detach()
    inputs = torch.randn(RATE_ROWS * (16 if weight.is_cuda else 1), weight.shape[1]).to(weight)
    products = [(torch.nn.functional.linear, weight)]
    if weight.is_cpu:
        products += [(linear, weight), (linear, reordered(weight))]
    seconds = []
    for product, matrix in products * RATE_REPEATS:
        start = time.perf_counter()
        product(inputs, matrix)[0, 0].item()
        seconds.append(time.perf_counter() - start)
    return 2 * len(inputs) * weight.numel() / min(seconds)


def floor_seconds(calls: Sequence[Call], costs: Costs) -> float:
    return sum(_operations(call, costs) for call in calls) / costs.rate


def _operations(call: Call, costs: Costs) -> int:
    tree, lasts = _tree(call.prompts), [len(prompt.ids) - 1 for prompt in call.prompts]
    if isinstance(call, CaptureCall):
        return max(call.layers) * costs.of_block(tree)
    total = costs.from_layer(0, tree, lasts)
    for (edit,) in filter(None, call.variants):
        if isinstance(edit, Copy):
            total += sum(_copied(edit, prompt, costs) for prompt in call.prompts)
        else:
            total += costs.from_layer(edit.layer, tree if edit.tokens == "all" else lasts, lasts)
    if isinstance(call, ScoreCall):
        return total + len(call.whole) * len(call.prompts) * costs.head
    written = [
        len(prompt.ids) + step
        for by_prompt in call.result
        for prompt, answers in zip(call.prompts, by_prompt, strict=True)
        for answer in answers
        for step in range(len(answer or ()))
    ]
    return total + costs.blocks * costs.of_block(written) + len(written) * costs.head


def _copied(edit: Copy, prompt: Prompt, costs: Costs) -> int:
    positions = range(edit.position % len(prompt.ids), len(prompt.ids))
    changes = positions[0] >= shared_length(prompt.ids, prompt.source or ())
    return costs.from_layer(edit.layer, positions, positions[-1:]) if changes else 0


def _tree(prompts: Sequence[Prompt]) -> list[int]:
    """The positions of the tokens, with a shared beginning counted once."""
    return lay_trunk([prompt.ids for prompt in prompts], packed=True).positions.tolist()
