"""How much work goes into one pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from harness.engine.layout import shared_length
from harness.engine.limits import length_of
from harness.engine.network import Network
from harness.prompts.prompt import Ids, Prompt

HOST_MEMORY_GB = 2.0
# Longer passes are no faster: a CPU's activations leave its cache, and a GPU is already busy.
MOST_TOKENS = {"cuda": 16384, "mps": 4096, "cpu": 1536}
LANE_SAMPLES = 64  # with fewer in a pass, writing waits for the weights, and two lanes read them twice


@dataclass(frozen=True)
class Budget:
    tokens: int  # in one pass
    cached: int  # tokens whose keys and values are held while sampling
    whole: int  # tokens whose logits over the whole vocabulary are held at once
    lanes: int  # passes that run side by side, each with such a budget


def plan_budget(
    network: Network, dtype: torch.dtype, longest: int, written: int, memory_gb: float | None, halvings: int
) -> Budget:
    """For sequences up to the `longest`, of which the model writes `written` tokens."""
    width, heads, size = network.width, network.heads, dtype.itemsize
    keys = 2 * network.key_width  # with the values
    stored = size * len(network.blocks) * (keys + width)
    in_block = size * (24 * width + 8 * keys) + 4 * longest * (8 + 2 * heads)
    memory = _free_bytes(network) if memory_gb is None else memory_gb * 1e9
    cached = size * len(network.blocks) * keys
    least = max(longest * (stored + in_block), LANE_SAMPLES * written * cached)  # that a lane must hold
    lanes = network.lanes.most if least <= memory / network.lanes.most / 3 and not halvings else 1
    most = MOST_TOKENS.get(network.device.type, MOST_TOKENS["cpu"])

    def fitting(bytes_each: int, at_most: int) -> int:
        return max(1, int(min(memory / lanes / 3 / bytes_each, at_most)) >> halvings)

    return Budget(
        tokens=fitting(stored + in_block, most),
        cached=fitting(cached, 16 * most),
        whole=fitting(5 * 4 * network.vocabulary, most // 4),
        lanes=lanes,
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


def groups(prompts: Sequence[Prompt], packed: bool, budget: Budget) -> list[slice]:
    """Stretches of prompts in packing order, each a trunk of about the budget."""
    return _trees(prompts, budget) if packed else _batches(prompts, budget)


def _batches(prompts: Sequence[Prompt], budget: Budget) -> list[slice]:
    """Every row is padded to the length of its batch's longest."""
    starts, rows, longest = [0], 0, 0
    for index, prompt in enumerate(prompts):
        own = len(_continuations(prompt)) + (prompt.source is not None)
        rows, longest, members = rows + own, max(longest, length_of(prompt)), index - starts[-1]
        if members and (members == budget.whole or rows * longest > budget.tokens):
            starts.append(index)
            rows, longest = own, length_of(prompt)
    return list(map(slice, starts, [*starts[1:], len(prompts)]))


def _trees(prompts: Sequence[Prompt], budget: Budget) -> list[slice]:
    """What a tree shares with the one before comes on top, or a long beginning alone would fill each."""
    new, shared = np.zeros(len(prompts)), np.zeros(len(prompts) + 1)
    previous: list[Ids] = []
    for index, prompt in enumerate(prompts):
        new[index] = sum(map(len, _continuations(prompt)))
        for text in _texts(prompt):
            alike = max((shared_length(text, earlier) for earlier in previous), default=0)
            new[index] += len(text) - alike
            shared[index] += alike
            previous = [*previous[-2:], text]
    costs = np.maximum(new / budget.tokens, 1 / budget.whole)
    # A cut between partners would compute their common story twice, so the first pays for both.
    second = np.flatnonzero(np.diff(np.sign(np.diff(shared))) == -2) + 1
    second = second[costs[second] <= 0.25]
    costs[second - 1] += costs[second]
    costs[second] = 0
    return chunks(costs, budget.lanes)


def _continuations(prompt: Prompt) -> set[Ids]:
    return {answer[:-1] for answer in prompt.answers} or {()}


def _texts(prompt: Prompt) -> tuple[Ids, ...]:
    return (prompt.ids,) if prompt.source is None else (prompt.ids, prompt.source)


def chunks(costs: np.ndarray, lanes: int) -> list[slice]:
    """Consecutive stretches of about equal cost, none far above 1. What costs nothing starts none.

    Several are made a multiple of the `lanes`, so that none is left idle.
    """
    paid = np.flatnonzero(costs)
    if not len(paid):
        return []
    totals = np.cumsum(costs[paid])
    count = lanes * np.ceil(totals[-1] / lanes) if totals[-1] > 1 else 1
    middles = (totals - costs[paid] / 2) / totals[-1]
    cuts = paid[np.flatnonzero(np.diff(np.floor(middles * count))) + 1].tolist()
    return list(map(slice, [0, *cuts], [*cuts, len(costs)]))


def out_of_memory(error: Exception) -> bool:
    """Only CUDA has an exception of its own for it."""
    said = isinstance(error, RuntimeError) and (
        "out of memory" in str(error) or "allocate memory" in str(error)
    )
    return said or isinstance(error, torch.OutOfMemoryError | MemoryError)
