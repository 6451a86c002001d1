"""The floor: the products with weight matrices that cannot be avoided, over the machine's measured rate.

It is counted from the calls. Attention between tokens, norms and activations are free here.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from benchmarks.speed.calls import Call, CaptureCall, SampleCall, ScoreCall
from harness.engine import Copy, Variant
from harness.engine.kernels import linear, reordered
from harness.engine.layout import lay_trunk, shared_length
from harness.prompts.prompt import Prompt

RATE_ROWS, RATE_REPEATS = 1024, 20


@dataclass(frozen=True)
class Costs:
    """Floating-point operations for one token."""

    blocks: int
    block: int
    keys: int  # the share of a block that yields keys and values
    head: int
    rate: float  # a second

    @classmethod
    def of(cls, network: Any) -> "Costs":
        weights = [weight for weight in network.blocks[0].parameters() if weight.ndim == 2]
        block = 2 * sum(weight.numel() for weight in weights)
        keys = 4 * network.width * network.key_heads * network.head_size
        head = 2 * network.width * network.vocabulary
        return cls(len(network.blocks), block, keys, head, _best_rate(max(weights, key=torch.numel)))

    def from_layer(self, layer: int, tokens: int, reads: int) -> int:
        """In the last block, a token that is not read needs only its keys and values."""
        if layer == self.blocks:
            return 0
        return (tokens * (self.blocks - 1 - layer) + reads) * self.block + (tokens - reads) * self.keys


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
    if isinstance(call, CaptureCall):
        return _tree(call.prompts) * max(call.layers) * costs.block
    total = costs.from_layer(0, _tree(call.prompts), len(call.prompts))
    total += sum(_edited(variant, call.prompts, costs) for variant in call.variants if variant)
    if isinstance(call, ScoreCall):
        total += len(call.whole) * len(call.prompts) * costs.head
    if isinstance(call, SampleCall):
        written = sum(len(answer or ()) for rows in call.result for answers in rows for answer in answers)
        total += written * (costs.blocks * costs.block + costs.head)
    return total


def _edited(variant: Variant, prompts: Sequence[Prompt], costs: Costs) -> int:
    (edit,) = variant
    if isinstance(edit, Copy):
        starts = [(prompt, edit.position % len(prompt.ids)) for prompt in prompts]
        changed = [len(p.ids) - start for p, start in starts if start >= shared_length(p.ids, p.source or ())]
        return costs.from_layer(edit.layer, sum(changed), len(changed))
    tokens = _tree(prompts) if edit.tokens == "all" else len(prompts)
    return costs.from_layer(edit.layer, tokens, len(prompts))


def _tree(prompts: Sequence[Prompt]) -> int:
    """Tokens, with a shared beginning counted once."""
    return len(lay_trunk([prompt.ids for prompt in prompts], packed=True).ids)
