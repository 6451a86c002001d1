"""How much work goes into one pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from harness.engine.layout import shared_length
from harness.engine.network import Network
from harness.prompts.prompt import Ids, Prompt

HOST_MEMORY_GB = 1.0
# Longer passes are no faster: a CPU's activations leave its cache, and a GPU is already busy.
MOST_TOKENS = {"cuda": 16384, "mps": 4096, "cpu": 1024}


@dataclass(frozen=True)
class Budget:
    tokens: int  # in one pass
    cached: int  # tokens whose keys and values are held while sampling
    whole: int  # tokens whose logits over the whole vocabulary are held at once


def plan_budget(
    network: Network, dtype: torch.dtype, longest: int, memory_gb: float | None, halvings: int
) -> Budget:
    width, heads, size = network.width, network.heads, dtype.itemsize
    keys = 2 * network.key_heads * network.head_size  # with the values
    stored = size * len(network.blocks) * (keys + width)
    in_block = size * (24 * width + 8 * keys) + 4 * longest * (8 + 2 * heads)
    memory = _free_bytes(network) if memory_gb is None else memory_gb * 1e9
    most = MOST_TOKENS.get(network.device.type, MOST_TOKENS["cpu"])

    def fitting(bytes_each: int, at_most: int) -> int:
        return max(1, int(min(memory / 3 / bytes_each, at_most)) >> halvings)

    return Budget(
        tokens=fitting(stored + in_block, most),
        cached=fitting(size * len(network.blocks) * keys, 16 * most),
        whole=fitting(5 * 4 * network.vocabulary, most // 4),
    )


def _free_bytes(network: Network) -> float:
    gpus = [device for device in network.model.devices if device.type == "cuda"]
    if not gpus:
        return HOST_MEMORY_GB * 1e9
    return 0.8 * min(
        torch.cuda.mem_get_info(gpu)[0] + torch.cuda.memory_reserved(gpu) - torch.cuda.memory_allocated(gpu)
        for gpu in gpus
    )


def in_packing_order(prompts: Iterable[Prompt], packed: bool) -> list[Prompt]:
    """Neighbours share their beginnings if packed, and else their lengths."""

    def place(prompt: Prompt) -> tuple[object, ...]:
        texts = sorted(_texts(prompt))
        return 0 if packed else max(map(len, texts)), texts, prompt.ids, prompt.answers

    return sorted(prompts, key=place)


def first_group(prompts: Sequence[Prompt], packed: bool, budget: Budget) -> Sequence[Prompt]:
    """As many of the first prompts as make a trunk within about the budget, and at least one."""
    prompts, size = prompts[: budget.whole], 0
    previous: list[Ids] = []
    for count, prompt in enumerate(prompts):
        continuations = {answer[:-1] for answer in prompt.answers} or {()}
        new = sum(map(len, continuations))
        for text in _texts(prompt):
            shared = max((shared_length(text, earlier) for earlier in previous), default=0)
            new += len(text) - shared if packed else len(text) * len(continuations)
            previous = [*previous[-1:], text]
        size += new
        # A prompt that is mostly there already is worth some overrun.
        if count and size > budget.tokens * (1.25 if 2 * new < len(prompt.ids) else 1):
            return prompts[:count]
    return prompts


def _texts(prompt: Prompt) -> tuple[Ids, ...]:
    return (prompt.ids,) if prompt.source is None else (prompt.ids, prompt.source)


def chunks(costs: np.ndarray, limit: float) -> Iterator[slice]:
    """Consecutive stretches of about equal cost, none far above `limit`. What costs nothing starts none."""
    totals = np.cumsum(costs)
    if len(totals):
        share = totals[-1] / np.ceil(totals[-1] / limit)
        cuts = np.flatnonzero(np.diff((totals - 0.5) // share)) + 1
        yield from map(slice, [0, *cuts], [*cuts, len(costs)])


def out_of_memory(error: Exception) -> bool:
    """Only CUDA has an exception of its own for it."""
    said = isinstance(error, RuntimeError) and (
        "out of memory" in str(error) or "allocate memory" in str(error)
    )
    return said or isinstance(error, torch.OutOfMemoryError | MemoryError)
