"""Faster kernels for the same float32 arithmetic on a CPU.

PyTorch sends float32 matrix products to MKL, which runs at under half of oneDNN's rate on AMD processors.
A kernel stands in for the `forward` of one exact class, and only for the length of a pass. The model's
weights and modules stay as they were loaded.
"""

import ctypes
import platform
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear
from torch.nn.functional import silu
from transformers.activations import NewGELUActivation, SiLUActivation
from transformers.pytorch_utils import Conv1D

GLIBC_OPTIONS = {-1: 512 << 20, -3: 32 << 20}  # M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, in bytes
REORDERED_BYTES = 2 << 30  # a larger model is not worth a second copy of its weights
USUAL_ROWS = 256  # what oneDNN expects of a product when it chooses an order for the weights
# These families have the same code for each of these parts.
LLAMA_LIKE = re.compile("(?:Llama|Mistral|Qwen2|Qwen3)(MLP|RMSNorm|RotaryEmbedding)")

Swap = tuple[
    dict[str, Any], str, Callable[..., Any]
]  # a namespace, a name in it, and what stands in for that


class Kernels:
    def __init__(self, model: Any = None) -> None:
        """For a float32 model on the CPU. Without one, or without oneDNN for x86, nothing is swapped."""
        suits = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability()[:3] == "AVX"
        self.swaps = list(_swaps(model)) if model is not None and suits else []

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """A module that is swapped is hidden from nnsight, which reaches it through its `forward`."""
        usual = [(namespace, name, namespace[name]) for namespace, name, _ in self.swaps]
        try:
            _put(self.swaps)
            yield
        finally:
            _put(usual)


def keep_freed_memory() -> None:
    """glibc gives large tensors back to the system, and getting the pages again takes much of a pass."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in GLIBC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, size)


def reordered(weight: Tensor) -> Tensor:
    """A copy of [outputs, inputs] in the order that oneDNN reads fastest."""
    return torch.ops.mkldnn._reorder_linear_weight(weight, USUAL_ROWS)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None, *, gelu: bool = False) -> Tensor:
    activation, variety = ("gelu", "tanh") if gelu else ("none", "")
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, activation, [], variety)


def _put(swaps: list[Swap]) -> None:
    for namespace, name, function in swaps:
        namespace[name] = function


def _swaps(model: Any) -> Iterator[Swap]:
    small = sum(weight.nbytes for weight in model.parameters()) <= REORDERED_BYTES
    for module in model.modules():
        kind, kernel = type(module), None
        found = LLAMA_LIKE.fullmatch(kind.__name__)
        part = found and found[1]
        if kind in (Linear, Conv1D):
            weight = module.weight.detach() if kind is Linear else module.weight.detach().T
            kernel = partial(linear, weight=reordered(weight) if small else weight, bias=module.bias)
        elif kind.__name__ == "GPT2MLP" and type(module.act) is NewGELUActivation:
            kernel = partial(_gelu_mlp, module)
        elif part == "MLP" and type(module.act_fn) is SiLUActivation:
            kernel = partial(_gated_mlp, module)
        elif part == "RMSNorm":
            kernel = partial(_rms_norm, module)
        elif part == "RotaryEmbedding":
            yield vars(sys.modules[kind.__module__]), "apply_rotary_pos_emb", _rotary
        if kernel:
            yield vars(module), "forward", kernel


def _gelu_mlp(mlp: Any, hidden: Tensor) -> Tensor:
    return mlp.c_proj(mlp.c_fc(hidden, gelu=True))


def _gated_mlp(mlp: Any, hidden: Tensor) -> Tensor:
    return mlp.down_proj(silu(mlp.gate_proj(hidden), inplace=True).mul_(mlp.up_proj(hidden)))


def _rms_norm(norm: Any, hidden: Tensor) -> Tensor:
    squares = torch.linalg.vector_norm(hidden, dim=-1, keepdim=True).square_()
    return (hidden * squares.div_(hidden.shape[-1]).add_(norm.variance_epsilon).rsqrt_()).mul_(norm.weight)


def _rotary(query: Tensor, key: Tensor, cos: Tensor, sin: Tensor) -> tuple[Tensor, Tensor]:
    first_sin, second_sin = sin[:, None].chunk(2, dim=-1)

    def rotated(heads: Tensor) -> Tensor:
        result = heads * cos[:, None]
        (first, second), (first_result, second_result) = heads.chunk(2, dim=-1), result.chunk(2, dim=-1)
        first_result.addcmul_(second, first_sin, value=-1)
        second_result.addcmul_(first, second_sin)
        return result

    return rotated(query), rotated(key)
