"""The model, behind an interface of NumPy arrays and token ids. Importing this module loads no torch.

A *variant* is a tuple of edits, and `()` is the unedited model. Layer L is the residual stream after block L,
before the final norm; layer 0 is what enters the first block.
"""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from harness.prompts.prompt import Ids, Prompt

# Read once, as torch loads. By default its threads spin so long for each other that a run is twenty times
# slower as soon as another program wants a core.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")

Tokens = Literal["all", "last"]  # "last" is the prompt's last token and any after it
# "mean" leaves out position 0, and a negative position counts from the end.
Pooling = Literal["last", "mean"] | int
Progress = Callable[[float], None]  # told the share of one call's work that is done


@dataclass(frozen=True, eq=False)
class Add:
    layer: int
    vector: np.ndarray
    tokens: Tokens


@dataclass(frozen=True, eq=False)
class Remove:
    layer: int
    direction: np.ndarray  # of unit length
    tokens: Tokens
    onward: bool = False


@dataclass(frozen=True)
class Copy:
    """Takes the unedited activation of the prompt's `source`. A negative position counts from each end."""

    layer: int
    position: int


Edit = Add | Remove | Copy
Variant = tuple[Edit, ...]


@dataclass(frozen=True)
class Scores:
    # [variants, prompts, answers]. Outside `whole`, a prompt's answers may all be off by one constant.
    log_probs: np.ndarray
    # [variants, prompts]: KL(unedited ‖ variant) of the next token. NaN outside `whole`.
    kl: np.ndarray
    # [variants, prompts]: the mean norm of the unedited residual at the prompt's tokens that an `Add` edits,
    # without position 0. NaN outside `whole`, and without an `Add`.
    residual_norm: np.ndarray


@dataclass(frozen=True)
class Sampling:
    count: int
    max_tokens: int
    temperature: float  # 0 is greedy
    seed: int  # a sample's draws derive from this, its prompt's ids and its index alone
    stop: frozenset[int]


@dataclass(frozen=True)
class Settings:
    """How to run. None of it may change a result beyond rounding."""

    device: str = "auto"  # auto, cpu, cuda, cuda:1 or mps
    memory_gb: float | None = None  # for activations, on top of the weights; budget.py has the default
    device_map: str | dict[str, Any] | None = None
    remote: bool | Literal["local"] = False


def ignore_progress(share: float) -> None:
    """The default `Progress`."""


class Engine(Protocol):
    @property
    def model(self) -> Any:
        """The nnsight model, for scripts."""

    @property
    def device(self) -> str:
        """What it runs on, in words, for the record."""

    def score(
        self,
        prompts: Sequence[Prompt],
        variants: Sequence[Variant],
        *,
        whole: Collection[int] = (),
        progress: Progress = ignore_progress,
    ) -> Scores:
        """Every prompt under every variant. `whole` indexes the variants that need the whole vocabulary."""

    def capture(
        self,
        prompts: Sequence[Prompt],
        layers: Sequence[int],
        poolings: Sequence[Pooling],
        *,
        progress: Progress = ignore_progress,
    ) -> np.ndarray:
        """Pooled activations, float32 [poolings, layers, prompts, width]."""

    def sample(
        self,
        prompts: Sequence[Prompt],
        variants: Sequence[Variant],
        sampling: Sampling,
        *,
        progress: Progress = ignore_progress,
    ) -> list[list[list[Ids | None]]]:
        """What the model writes, without the stop token: [variants][prompts][count]. None if it overflows."""

    def in_float32(self) -> AbstractContextManager[None]:
        """Inside it, a half-precision model computes in float32 on the same weights."""

    def rounding_noise(self, prompts: Sequence[Prompt]) -> float:
        """How far half precision moves an answer's log probability on such prompts. 0 in float32."""
