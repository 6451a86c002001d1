"""The `Engine`: checks a request, cuts it into groups that fit in memory, and runs them here or remotely."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch

from harness.engine import Pooling, Progress, Sampling, Scores, Settings, Variant, ignore_progress, self_check
from harness.engine.budget import Budget, first_group, in_packing_order, out_of_memory, plan_budget
from harness.engine.calling import Result, call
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

GroupWork = Callable[[Network, Sequence[Prompt], bool, Budget, Progress], Result]


def unsupported(name: str, reason: Unsupported) -> InputError:
    help = "use a decoder-only language model; docs/engine.md lists the tested families"
    return InputError(Problem(name, f"the engine cannot run this model: {reason}", help))


class Runner:
    def __init__(self, network: Network, name: str, settings: Settings) -> None:
        self.network, self.name, self.settings = network, name, settings
        self._call: Callable[..., Any] = partial(call, network.model, settings.remote)
        # A remote model is shared, and its attention is not ours to replace.
        self.packed = not settings.remote and self_check.may_pack(network)
        self._checked = 0  # the length of the longest sequence that the self-check has seen
        self._writing_checked: bool | None = None  # in the packed layout, or the plain one
        self._dtype = self.model.dtype  # of the arithmetic
        self._halvings = 0
        self._noise: dict[tuple[Prompt, ...], float] = {}
        if not settings.remote:  # so that a model that cannot be run is refused as it loads
            self._call(self_check.check_kernels, network)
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
            if checked := self._score_with_check(prompts, variants, marked, progress):
                return checked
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

    def _score_with_check(
        self, prompts: Sequence[Prompt], variants: Sequence[Variant], whole: np.ndarray, progress: Progress
    ) -> Scores | None:
        """A request of one group shares its trunk with the self-check. None leaves each to run by itself."""
        ids, length = _longest(prompts)
        due = self_check.is_due(self.network, self._checked, length)
        if not (due and self.packed) or self.model.dtype in HALF:  # the check runs in float32
            return None
        group, budget = in_packing_order(set(prompts), packed=True), self._budget(length)
        if first_group(group, True, budget) != group:
            return None

        def beside() -> Scores | None:
            witness = self_check.Witness(self.network, self_check.text_of(ids, length))
            return witness.score_beside(group, variants, whole, True, budget, progress)

        with suppress(Exception):  # run by themselves, the two meet it again, and know what to do about it
            if found := self._call(beside):
                self._checked = length
                progress(1)
                members = [group.index(prompt) for prompt in prompts]
                return Scores(*(numbers[:, members] for numbers in vars(found).values()))
        return None

    def _edits(self, variants: Sequence[Variant]) -> Edits:
        return Edits(variants, len(self.network.blocks), self.network.width)

    def _groups(
        self, work: GroupWork[Result], prompts: Sequence[Prompt], progress: Progress, written: int = 0
    ) -> Iterator[tuple[list[int], list[int], Result]]:
        """For each group: places in `prompts`, the group's member at each place, and the group's result."""
        ids, length = _longest(prompts, written)
        self._check(ids, length, writes=written > 0)
        if self._dtype != self.model.dtype:
            work = partial(_widened, work)
        places: dict[Prompt, list[int]] = {}
        for place, prompt in enumerate(prompts):
            places.setdefault(prompt, []).append(place)
        ordered, done = in_packing_order(places, self.packed), 0

        def next_group(budget: Budget) -> tuple[Sequence[Prompt], Result]:
            alone = written and not self.packed  # the model's own cache takes no padding
            group = ordered[done : done + 1] if alone else first_group(ordered[done:], self.packed, budget)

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
            text = self_check.text_of(ids, length)
            packing = partial(self._call, self_check.packs_exactly, self.network, text, self.packed)
            self.packed, self._checked = self._fitting(length, packing), length
        if writes and self._writing_checked != self.packed:
            self._fitting(
                length, partial(self._call, self_check.check_writing, self.network, ids, self.packed)
            )
            self._writing_checked = self.packed

    def _budget(self, length: int) -> Budget:
        return plan_budget(self.network, self._dtype, length, self.settings.memory_gb, self._halvings)

    def _fitting(self, length: int, attempt: Callable[[Budget], Result]) -> Result:
        """Halves the budget, for the rest of the run, until the attempt fits in memory."""
        while True:
            budget = self._budget(length)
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


def _longest(prompts: Sequence[Prompt], written: int = 0) -> tuple[Ids, int]:
    """The prompt that needs the longest sequence, and that sequence's length."""
    longest = max(prompts, key=length_of)
    return longest.ids, length_of(longest, written)


def _widened(work: GroupWork[Result], network: Network, *arguments: Any) -> Result:
    with in_float32(network.model.dtype):
        return work(network, *arguments)


def _named(device: torch.device) -> str:
    return f"{device} ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else str(device)
