"""The floor: the products with weight matrices that cannot be avoided, over the machine's measured rate.

It is counted from the calls. Attention between tokens, norms and activations are free here.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import torch

from benchmarks.speed.calls import Call, CaptureCall, SampleCall, ScoreCall
from harness.engine import Copy, Variant
from harness.engine.kernels import linear
from harness.engine.layout import shared_length
from harness.prompts.prompt import Ids, Prompt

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
        config, width = network.config, network.width
        weights = [weight for weight in network.blocks[0].parameters() if weight.ndim == 2]
        heads = getattr(config, "num_key_value_heads", config.num_attention_heads)
        head_size = getattr(config, "head_dim", width // config.num_attention_heads)
        block = 2 * sum(weight.numel() for weight in weights)
        keys, head = 4 * width * heads * head_size, 2 * width * network.vocabulary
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
    seconds = []
    for product in [torch.nn.functional.linear, *([] if weight.is_cuda else [linear])] * RATE_REPEATS:
        start = time.perf_counter()
        product(inputs, weight)[0, 0].item()
        seconds.append(time.perf_counter() - start)
    return 2 * len(inputs) * weight.numel() / min(seconds)


def floor_seconds(calls: Sequence[Call], costs: Costs) -> float:
    return sum(_operations(call, costs) for call in calls) / costs.rate


def _operations(call: Call, costs: Costs) -> int:
    if isinstance(call, CaptureCall):
        return _tree(prompt.ids for prompt in call.prompts) * max(call.layers) * costs.block
    total = costs.from_layer(0, _tree(prompt.ids for prompt in call.prompts), len(call.prompts))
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
    tokens = _tree(prompt.ids for prompt in prompts) if edit.tokens == "all" else len(prompts)
    return costs.from_layer(edit.layer, tokens, len(prompts))


def _tree(texts: Iterable[Ids]) -> int:
    """Tokens, with a shared beginning counted once."""
    return sum(len(text) - shared_length(before, text) for before, text in pairwise([(), *sorted(texts)]))
