"""Runs a piece of work on the model, here or on NDIF, quietly and without gradients."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import cloudpickle
import nnsight
import torch
from transformers.utils import logging

Result = TypeVar("Result")


def call(model: Any, remote: bool | Literal["local"], work: Callable[..., Result], *arguments: Any) -> Result:
    with quietly():
        if not remote:
            return _without_gradients(work, *arguments)
        with _sent_along(), model.session(remote=remote):
            results = nnsight.save([_without_gradients(work, *arguments)])
        return results[0]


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


def _without_gradients(work: Callable[..., Result], *arguments: Any) -> Result:
    with torch.inference_mode():
        return work(*arguments)
