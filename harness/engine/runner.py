"""The `Engine`: checks a request, cuts it into groups that fit in memory, and runs them here or remotely."""

import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import cloudpickle
import nnsight
import numpy as np
import torch
from transformers.utils import logging

from harness.engine import Pooling, Progress, Sampling, Scores, Settings, Variant, ignore_progress, self_check
from harness.engine.budget import Budget, first_group, in_packing_order, out_of_memory, plan_budget
from harness.engine.capturing import capture_group
from harness.engine.edits import Edits
from harness.engine.limits import check_request, length_of
from harness.engine.network import Network, Unsupported
from harness.engine.precision import HALF, in_float32
from harness.engine.sampling import ENDED, answer_in, sample_group
from harness.engine.scoring import score_group
from harness.errors import InputError, Problem, RunError
from harness.prompts.prompt import Ids, Prompt

NOISE_PROMPTS = 8

Result = TypeVar("Result")
GroupWork = Callable[[Network, Sequence[Prompt], bool, Budget, Progress], Result]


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


def unsupported(name: str, reason: Unsupported) -> InputError:
    help = "use a decoder-only language model; docs/engine.md lists the tested families"
    return InputError(Problem(name, f"the engine cannot run this model: {reason}", help))


class Runner:
    def __init__(self, network: Network, name: str, settings: Settings) -> None:
        self.network, self.name, self.settings = network, name, settings
        # A remote model is shared, and its attention is not ours to replace.
        self.packed = not settings.remote and self_check.may_pack(network)
        self._checked = 0  # the length of the longest sequence that the self-check has seen
        self._writing_checked: bool | None = None  # in the packed layout, or the plain one
        self._dtype = self.model.dtype  # of the arithmetic
        self._halvings = 0
        self._noise: dict[tuple[Prompt, ...], float] = {}
        if not settings.remote:  # so that a model that cannot be run is refused as it loads
            self._check(self_check.SAMPLE, len(self_check.SAMPLE), writes=False)
            self._checked = 0

    @property
    def model(self) -> Any:
        return self.network.model

    @property
    def device(self) -> str:
        if self.settings.remote is True:
            return "NDIF"
        devices = sorted({"offloaded" if on.type == "meta" else _named(on) for on in self.model.devices})
        return ", ".join(devices)

    def score(
        self,
        prompts: Sequence[Prompt],
        variants: Sequence[Variant],
        *,
        whole: Collection[int] = (),
        progress: Progress = ignore_progress,
    ) -> Scores:
        shape = len(variants), len(prompts)
        answers = max((len(prompt.answers) for prompt in prompts), default=0)
        scores = Scores(np.empty((*shape, answers)), np.empty(shape), np.empty(shape))
        if prompts and variants:
            check_request(self.network, self.name, prompts, variants=variants)
            marked = np.isin(np.arange(len(variants)), list(whole))
            work = partial(score_group, edits=self._edits(variants), whole=marked, answers=answers)
            for places, members, found in self._groups(work, prompts, progress):
                for name, numbers in vars(found).items():
                    getattr(scores, name)[:, places] = numbers[:, members]
        return scores

    def capture(
        self,
        prompts: Sequence[Prompt],
        layers: Sequence[int],
        poolings: Sequence[Pooling],
        *,
        progress: Progress = ignore_progress,
    ) -> np.ndarray:
        pooled = np.empty((len(poolings), len(layers), len(prompts), self.network.width), dtype=np.float32)
        if pooled.size:
            prompts = [Prompt(prompt.ids) for prompt in prompts]
            check_request(self.network, self.name, prompts, layers=layers, poolings=poolings)
            work = partial(capture_group, layers=layers, poolings=poolings)
            for places, members, found in self._groups(work, prompts, progress):
                pooled[:, :, places] = found[:, :, members]
        return pooled

    def sample(
        self,
        prompts: Sequence[Prompt],
        variants: Sequence[Variant],
        sampling: Sampling,
        *,
        progress: Progress = ignore_progress,
    ) -> list[list[list[Ids | None]]]:
        written = np.full((len(variants), len(prompts), sampling.count, sampling.max_tokens), ENDED)
        if written.size:
            prompts = [replace(prompt, answers=()) for prompt in prompts]
            check_request(self.network, self.name, prompts, variants=variants, written=sampling.max_tokens)
            distinct = sampling if sampling.temperature else replace(sampling, count=1)
            work = partial(sample_group, edits=self._edits(variants), sampling=distinct)
            for places, members, found in self._groups(work, prompts, progress, sampling.max_tokens):
                written[:, places] = found[:, members]
        return [[list(map(answer_in, samples)) for samples in row] for row in written]

    @contextmanager
    def in_float32(self) -> Iterator[None]:
        usual, self._dtype = self._dtype, torch.float32
        try:
            yield
        finally:
            self._dtype = usual

    def rounding_noise(self, prompts: Sequence[Prompt]) -> float:
        """The largest difference from the same weights run in float32, on prompts of every length."""
        if self._dtype not in HALF or not prompts:
            return 0.0
        distinct = {replace(prompt, source=None) for prompt in prompts}
        by_length = sorted(distinct, key=lambda prompt: (len(prompt.ids), prompt.ids, prompt.answers))
        chosen = tuple(by_length[:: -max(1, len(by_length) // NOISE_PROMPTS)])
        if chosen not in self._noise:
            self._noise[chosen] = self._measure_noise(chosen)
        return self._noise[chosen]

    def _measure_noise(self, prompts: Sequence[Prompt]) -> float:
        if not all(prompt.answers for prompt in prompts):
            likeliest = self.sample(prompts, [()], Sampling(1, 1, 0, 0, frozenset()))[0]
            prompts = [Prompt(p.ids, (ids or (0,),)) for p, (ids,) in zip(prompts, likeliest, strict=True)]
        half = self.score(prompts, [()], whole=[0])
        with self.in_float32():
            full = self.score(prompts, [()], whole=[0])
        return float(np.abs(half.log_probs - full.log_probs).max())

    def _edits(self, variants: Sequence[Variant]) -> Edits:
        return Edits(variants, len(self.network.blocks), self.network.width)

    def _groups(
        self, work: GroupWork[Result], prompts: Sequence[Prompt], progress: Progress, written: int = 0
    ) -> Iterator[tuple[list[int], list[int], Result]]:
        """For each group: places in `prompts`, the group's member at each place, and the group's result."""
        longest = max(prompts, key=length_of)
        length = length_of(longest, written)
        self._check(longest.ids, length, writes=written > 0)
        if self._dtype != self.model.dtype:
            work = partial(_widened, work)
        places: dict[Prompt, list[int]] = {}
        for place, prompt in enumerate(prompts):
            places.setdefault(prompt, []).append(place)
        ordered, done = in_packing_order(places, self.packed), 0

        def next_group(budget: Budget) -> tuple[Sequence[Prompt], Result]:
            most = 1 if written and not self.packed else budget.whole
            group = first_group(ordered[done : done + most], self.packed, budget.tokens)

            def within(share: float) -> None:
                progress((done + share * len(group)) / len(ordered))

            told = ignore_progress if self.settings.remote else within
            return group, self._call(work, self.network, group, self.packed, budget, told)

        while done < len(ordered):
            group, result = self._fitting(length, next_group)
            members = [member for member, prompt in enumerate(group) for _ in places[prompt]]
            yield [place for prompt in group for place in places[prompt]], members, result
            done += len(group)
            progress(done / len(ordered))

    def _check(self, ids: Ids, length: int, *, writes: bool) -> None:
        if self_check.is_due(self.network, self._checked, length):
            packing = partial(self._call, self_check.packs_exactly, self.network, ids, length, self.packed)
            self.packed, self._checked = self._fitting(length, packing), length
        if writes and self._writing_checked != self.packed:
            self._fitting(
                length, partial(self._call, self_check.check_writing, self.network, ids, self.packed)
            )
            self._writing_checked = self.packed

    def _fitting(self, length: int, attempt: Callable[[Budget], Result]) -> Result:
        """Halves the budget, for the rest of the run, until the attempt fits in memory."""
        while True:
            budget = plan_budget(self.network, self._dtype, length, self.settings.memory_gb, self._halvings)
            try:
                return attempt(budget)
            except Unsupported as reason:
                raise unsupported(self.name, reason) from reason
            except (RuntimeError, MemoryError) as error:
                if not out_of_memory(error):
                    raise
                if budget.tokens == 1:
                    self._halvings = 0
                    message = f"{self.device} ran out of memory on a single prompt of {length} tokens"
                    help = "free some memory, shorten the prompts, or spread the model with device_map=auto"
                    raise RunError(Problem(self.name, message, help)) from error
            self._halvings += 1

    def _call(self, work: Callable[..., Result], *arguments: Any) -> Result:
        with quietly():
            if not self.settings.remote:
                return _without_gradients(work, *arguments)
            with _sent_along(), self.model.session(remote=self.settings.remote):
                results = nnsight.save([_without_gradients(work, *arguments)])
            return results[0]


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


def _widened(work: GroupWork[Result], network: Network, *arguments: Any) -> Result:
    with in_float32(network.model.dtype):
        return work(network, *arguments)


def _named(device: torch.device) -> str:
    return f"{device} ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else str(device)
