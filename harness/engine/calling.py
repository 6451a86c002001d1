"""Runs a piece of work on the model, here or on NDIF, quietly and without gradients."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import cloudpickle
import nnsight
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers.utils import logging

Result = TypeVar("Result")

# Not cuDNN, which builds a plan for every new shape.
ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def call(model: Any, remote: bool | Literal["local"], work: Callable[..., Result], *arguments: Any) -> Result:
    if not remote:
        return _inferred(work, *arguments)
    with quietly(), _sent_along(), model.session(remote=remote):
        results = nnsight.save([_inferred(work, *arguments)])
    return results[0]


@contextmanager
def for_inference() -> Iterator[None]:
    with quietly(), torch.inference_mode(), sdpa_kernel(ATTENTION_KERNELS):
        yield


@contextmanager
def quietly() -> Iterator[None]:
    """Keeps the libraries' advice and progress bars off the terminal."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.CRITICAL)
    with warnings.catch_warnings(action="ignore"):
        logging.disable_progress_bar()
        try:
            yield
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()


@contextmanager
def _sent_along() -> Iterator[None]:
    """The server has no copy of this package. Left registered, it would break a later launcher's pickling."""
    package = sys.modules["harness"]
    nnsight.register(package)
    try:
        yield
    finally:
        cloudpickle.unregister_pickle_by_value(package)


def _inferred(work: Callable[..., Result], *arguments: Any) -> Result:
    with for_inference():
        return work(*arguments)
