"""Faster kernels for the same float32 arithmetic on a CPU.

A kernel stands in for the `forward` of one exact class, and only for the length of a pass. The model's
weights and modules stay as they were loaded.
"""

import ctypes
import platform
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear
from torch.nn.functional import silu
from transformers.activations import NewGELUActivation, SiLUActivation
from transformers.pytorch_utils import Conv1D

from harness.engine.attention import BlockAttention
from harness.engine.products import available, linear, reordered

# M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, in bytes, and M_ARENA_MAX, so that lanes reuse each other's memory.
GLIBC_OPTIONS = {-1: 512 << 20, -3: 32 << 20, -8: 1}
REORDERED_BYTES = 2 << 30  # a larger model is not worth a second copy of its weights
# These families have the same code for each of these parts.
LLAMA_LIKE = re.compile("(?:Llama|Mistral|Qwen2|Qwen3)(MLP|RMSNorm|Attention)")

Kernel = Callable[..., Any]
Swap = tuple[torch.nn.Module, Kernel]


class Kernels:
    def __init__(self, *models: Any) -> None:
        """For float32 models on the CPU that share their weights. Without oneDNN, nothing is swapped."""
        products = cache(_products)
        self.swaps = [list(_swaps(model, products)) for model in models if available()]  # by model
        self.enabled = bool(self.swaps)

    @property
    def row_step(self) -> int:
        """oneDNN compiles a kernel for each number of rows, so a pass grows by this many at a time."""
        return 16 if self.enabled else 1

    @contextmanager
    def in_use(self, model: int) -> Iterator[None]:
        """A module that is swapped is hidden from nnsight, which reaches it through its `forward`."""
        swaps = self.swaps[model] if self.enabled else []
        usual = [(module, module.forward) for module, _ in swaps]
        try:
            _put(swaps)
            yield
        finally:
            _put(usual)


def keep_freed_memory() -> None:
    """glibc gives large tensors back to the system, and getting the pages again takes much of a pass."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in GLIBC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, size)


def _put(swaps: list[Swap]) -> None:
    for module, kernel in swaps:
        vars(module)["forward"] = kernel


def _products(
    weight: Tensor, bias: Tensor | None, transposed: bool, copied: bool, parts: int
) -> list[Kernel]:
    """A linear layer, as one product for each of the equal parts of its output."""
    weights = (weight.T if transposed else weight).detach().chunk(parts)
    biases = [None] * parts if bias is None else bias.detach().chunk(parts)
    return [
        partial(linear, weight=reordered(weight) if copied else weight, bias=bias)
        for weight, bias in zip(weights, biases, strict=True)
    ]


def _swaps(model: Any, products: Callable[..., list[Kernel]]) -> Iterator[Swap]:
    small = sum(weight.nbytes for weight in model.parameters()) <= REORDERED_BYTES

    def products_of(layer: Any, parts: int) -> list[Kernel]:
        return products(layer.weight, layer.bias, type(layer) is Conv1D, small, parts)

    for name, module in model.named_modules():
        kind = type(module)
        found = LLAMA_LIKE.fullmatch(kind.__name__)
        part = found and found[1]
        if kind is Conv1D and name.endswith(".c_attn"):  # which shares its copies with `_gpt2_attention`
            yield module, partial(_joined, products_of(module, 3))
        elif kind in (Linear, Conv1D):
            yield module, products_of(module, 1)[0]
        elif kind.__name__ == "GPT2MLP" and type(module.act) is NewGELUActivation:
            yield module, partial(_gelu_mlp, module)
        elif kind.__name__ == "GPT2Attention":
            kernel = partial(_gpt2_attention, module, products_of(module.c_attn, 3))
            yield module, partial(_if_packed, module, kernel)
        elif part == "MLP" and type(module.act_fn) is SiLUActivation:
            yield module, partial(_gated_mlp, module)
        elif part == "RMSNorm":
            yield module, partial(_rms_norm, module)
        elif part == "Attention":
            yield module, partial(_if_packed, module, partial(_rotary_attention, module))


def _joined(products: list[Kernel], hidden: Tensor) -> Tensor:
    return torch.cat([product(hidden) for product in products], dim=-1)


def _gelu_mlp(mlp: Any, hidden: Tensor) -> Tensor:
    return mlp.c_proj(mlp.c_fc(hidden, gelu=True))


def _gated_mlp(mlp: Any, hidden: Tensor) -> Tensor:
    return mlp.down_proj(silu(mlp.gate_proj(hidden), inplace=True).mul_(mlp.up_proj(hidden)))


def _rms_norm(norm: Any, hidden: Tensor) -> Tensor:
    squares = torch.linalg.vector_norm(hidden, dim=-1, keepdim=True).square_()
    return (hidden * squares.div_(hidden.shape[-1]).add_(norm.variance_epsilon).rsqrt_()).mul_(norm.weight)


def _if_packed(attention: Any, kernel: Kernel, hidden_states: Tensor, **inputs: Any) -> Any:
    """A plain pass keeps the model's own attention, which the self-check compares with this one."""
    if "tree" not in inputs:
        return type(attention).forward(attention, hidden_states, **inputs)
    return kernel(hidden_states[0], **inputs)[None], None


def _gpt2_attention(
    attention: Any, thirds: list[Kernel], hidden: Tensor, tree: BlockAttention, **_: Any
) -> Tensor:
    """Apart, the three products need no copy, and the last block can stop after two."""
    queries, keys, values = thirds
    heads = len(hidden), -1, attention.head_dim
    tree.store(keys(hidden).view(heads), values(hidden).view(heads))
    attended = tree.attend(queries(hidden).view(heads), attention.scaling, window=None, cap=None)
    return attention.c_proj(attended.flatten(1))


def _rotary_attention(
    attention: Any, hidden: Tensor, tree: BlockAttention, position_embeddings: tuple[Tensor, Tensor], **_: Any
) -> Tensor:
    heads = len(hidden), -1, attention.head_dim
    cos, sin = (angles[0, :, None] for angles in position_embeddings)

    def encoded(projected: Tensor, norm: Kernel | None) -> Tensor:
        return _rotated(norm(projected.view(heads)) if norm else projected.view(heads), cos, sin)

    key = encoded(attention.k_proj(hidden), getattr(attention, "k_norm", None))
    tree.store(key, attention.v_proj(hidden).view(heads))
    query = encoded(attention.q_proj(hidden), getattr(attention, "q_norm", None))
    has_window = attention.config if type(attention).__name__ == "MistralAttention" else attention
    window = getattr(has_window, "sliding_window", None)
    return attention.o_proj(tree.attend(query, attention.scaling, window, cap=None).flatten(1))


def _rotated(heads: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    result = heads * cos
    (first, second), (first_result, second_result) = heads.chunk(2, dim=-1), result.chunk(2, dim=-1)
    first_sin, second_sin = sin.chunk(2, dim=-1)
    first_result.addcmul_(second, first_sin, value=-1)
    second_result.addcmul_(first, second_sin)
    return result
