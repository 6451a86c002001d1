"""Draws a token from the whole distribution: no top-k, no top-p, none of the model's generation settings.

One draw against the running total of a whole vocabulary would let rounding change about one token in a
hundred, since the tail's tokens are narrower than the total's error. So the vocabulary is a shallow tree, and
each level has a draw of its own.
"""

import numpy as np
import torch
from torch import Tensor

from harness.prompts.prompt import Ids

BRANCHES, LEVELS = 16, 6
OVERFLOWED = -2  # in place of a token, where the logits are not finite


def uniforms(seed: int, ids: Ids, index: int, tokens: int) -> np.ndarray:
    """[tokens, LEVELS]. They come from NumPy, so variant, batch and device cannot change them."""
    # Above zero, which would pick the first branch even if it had no probability.
    return 1 - np.random.default_rng([seed % 2**64, index, len(ids), *ids]).random((tokens, LEVELS))


def choose(logits: Tensor, draws: np.ndarray, temperature: float) -> np.ndarray:
    """One token for each row of `logits`, given its draws, [rows, LEVELS]."""
    highest = logits.amax(-1, keepdim=True)
    if temperature == 0:
        tokens = logits.argmax(-1)
    else:
        odds = (logits - highest).div_(temperature).exp_().nan_to_num_(1)  # NaN would lead out of the tree
        tokens = _descend(odds, torch.as_tensor(draws, dtype=odds.dtype, device=odds.device))
    return tokens.where(highest[:, 0].isfinite(), OVERFLOWED).cpu().numpy()


def _descend(odds: Tensor, draws: Tensor) -> Tensor:
    first: Tensor | int = 0
    if odds.shape[1] > BRANCHES:
        if missing := -odds.shape[1] % BRANCHES:
            odds = torch.nn.functional.pad(odds, (0, missing))
        groups = odds.unflatten(1, (-1, BRANCHES))
        group = _descend(groups.sum(-1), draws[:, 1:])
        odds, first = groups[torch.arange(len(group), device=group.device), group], group * BRANCHES
    totals = odds.cumsum(-1)
    return first + torch.searchsorted(totals, draws[:, :1] * totals[:, -1:])[:, 0]
