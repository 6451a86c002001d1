"""The `Engine`: checks a request, checks itself, and gathers the groups' results."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch

from harness.engine import Pooling, Progress, Sampling, Scores, Settings, Variant, ignore_progress, self_check
from harness.engine.capturing import capture_group
from harness.engine.edits import Edits
from harness.engine.limits import check_request, length_of
from harness.engine.network import Network
from harness.engine.precision import HALF
from harness.engine.sampling import ENDED, answer_in, sample_group
from harness.engine.scheduler import Keep, Scheduler
from harness.engine.scoring import score_group
from harness.prompts.prompt import Ids, Prompt

NOISE_PROMPTS = 8


class Runner:
    def __init__(self, network: Network, name: str, settings: Settings) -> None:
        self.network, self.name = network, name
        self._scheduler = Scheduler(network, name, settings)
        # A remote model is shared, and its attention is not ours to replace.
        self.packed = not settings.remote and self_check.may_pack(network)
        self._checked = 0  # the length of the longest sequence that the self-check has seen
        self._writing_checked: bool | None = None  # in the packed layout, or the plain one
        self._noise: dict[tuple[Prompt, ...], float] = {}
        if not settings.remote:  # so that a model that cannot be run is refused as it loads
            self._choose_layout(self_check.SAMPLE, first=True)

    @property
    def model(self) -> Any:
        return self.network.model

    @property
    def device(self) -> str:
        return self._scheduler.device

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
            asked: dict[str, Any] = {"edits": self._edits(variants), "whole": marked, "answers": answers}

            def keep(places: list[int], members: list[int], found: Scores) -> None:
                for name, numbers in vars(found).items():
                    getattr(scores, name)[:, places] = numbers[:, members]

            if not self._scored_with_check(prompts, asked, keep, progress):
                self._check(prompts)
                self._scheduler.run(partial(score_group, **asked), prompts, self.packed, keep, progress)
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

            def keep(places: list[int], members: list[int], found: np.ndarray) -> None:
                pooled[:, :, places] = found[:, :, members]

            self._check(prompts)
            self._scheduler.run(work, prompts, self.packed, keep, progress)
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

            def keep(places: list[int], members: list[int], found: np.ndarray) -> None:
                written[:, places] = found[:, members]

            self._check(prompts, sampling.max_tokens)
            self._scheduler.run(work, prompts, self.packed, keep, progress, sampling.max_tokens)
        return [[list(map(answer_in, samples)) for samples in row] for row in written]

    @contextmanager
    def in_float32(self) -> Iterator[None]:
        usual, self._scheduler.dtype = self._scheduler.dtype, torch.float32
        try:
            yield
        finally:
            self._scheduler.dtype = usual

    def rounding_noise(self, prompts: Sequence[Prompt]) -> float:
        """The largest difference from the same weights run in float32, on prompts of every length."""
        if self._scheduler.dtype not in HALF or not prompts:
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

    def _scored_with_check(
        self, prompts: Sequence[Prompt], asked: dict[str, Any], keep: Keep[Scores], progress: Progress
    ) -> bool:
        """The longest prompt shares its trunk with the self-check. False leaves each to run by itself."""
        longest = max(prompts, key=length_of)
        length = length_of(longest)
        due = self_check.is_due(self.network, self._checked, length)
        if not (due and self.packed) or self.model.dtype in HALF:  # the check runs in float32
            return False

        def beside(network: Network, group: Sequence[Prompt], *how: Any) -> Scores:
            if longest not in group:
                return score_group(network, group, *how, **asked)
            scores = witness.score_beside(network, group, *how, **asked)
            self._checked = length
            return scores

        try:
            text = self_check.text_of(longest.ids, length)
            witness = self._scheduler.call(self_check.Witness, self.network, text)
            self._scheduler.run(beside, prompts, True, keep, progress)
        except Exception:
            if self._checked == length:
                raise
            return False  # run by themselves, the two meet it again, and know what to do about it
        return True

    def _edits(self, variants: Sequence[Variant]) -> Edits:
        return Edits(variants, len(self.network.blocks), self.network.width)

    def _check(self, prompts: Sequence[Prompt], written: int = 0) -> None:
        longest = max(prompts, key=length_of)
        length = length_of(longest, written)
        if self_check.is_due(self.network, self._checked, length):
            self._choose_layout(self_check.text_of(longest.ids, length))
            self._checked = length
        if written and self._writing_checked != self.packed:
            self._run_check(self_check.check_writing, longest.ids, length)
            self._writing_checked = self.packed

    def _choose_layout(self, text: Ids, *, first: bool = False) -> None:
        self.packed = self._run_check(partial(self_check.packs_exactly, first=first), text, len(text))

    def _run_check(self, check: Callable[..., Any], ids: Ids, length: int) -> Any:
        return self._scheduler.fitting(
            length, partial(self._scheduler.call, check, self.network, ids, self.packed)
        )
