"""oneDNN's float32 matrix products.

PyTorch sends float32 products to MKL, which runs at under half of oneDNN's rate on AMD processors.
"""

import torch
from torch import Tensor

USUAL_ROWS = 256  # what oneDNN expects of a product when it chooses an order for the weights


def available() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def reordered(weight: Tensor) -> Tensor:
    """A copy of [outputs, inputs] in the order that oneDNN reads fastest."""
    return torch.ops.mkldnn._reorder_linear_weight(weight, USUAL_ROWS)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None, *, gelu: bool = False) -> Tensor:
    activation, variety = ("gelu", "tanh") if gelu else ("none", "")
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, activation, [], variety)
