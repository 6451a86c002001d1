"""What steps work with: the tokenizer, the pinned models and, once it is asked for, the engine."""

import gc
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from harness.data.rows import Row
from harness.engine import Engine, Pooling, Progress, Sampling, Settings, Variant, ignore_progress
from harness.errors import listed
from harness.plan.model import Entry, Plan
from harness.plan.templates import PLAIN_READOUT
from harness.prompts.prompt import ModelFiles, ModelShape, Prompt
from harness.prompts.prompter import Prompter

Answers = list[list[list[str | None]]]  # [variants][prompts][count]; None where the logits overflowed


def has_position(prompt: Prompt, position: int) -> bool:
    return -len(prompt.ids) <= position < len(prompt.ids)


@dataclass
class Lab:
    plan: Plan
    models: Mapping[str, ModelFiles]  # the model and the embedders, by their ids in the plan
    date: str  # what a chat template sees as today
    files: Mapping[str, bytes] = field(default_factory=dict)  # scripts and directions, as sealed
    settings: Settings = field(default_factory=Settings)
    progress: Callable[[str], Progress] = lambda task: ignore_progress  # starts a bar
    # The one model in memory. Jobs that run one after another share it.
    loaded: dict[tuple[ModelFiles, str], Engine] = field(default_factory=dict)
    loading_seconds: float = 0.0
    _widened: bool = False
    _samples: dict[str, Answers] = field(default_factory=dict)
    _prompts: dict[tuple[object, ...], Prompt] = field(default_factory=dict)
    _activations: dict[tuple[object, ...], dict[tuple[int, Pooling], np.ndarray]] = field(
        default_factory=dict
    )

    @property
    def model_files(self) -> ModelFiles:
        return self.models[self.plan.data["model"]["id"]]

    @cached_property
    def prompter(self) -> Prompter:
        return Prompter(self.model_files, bos=self.plan.data["model"].get("bos"), date=self.date)

    @property
    def shape(self) -> ModelShape:
        return self.prompter.shape

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Keeps the time that a model takes to load out of a step's seconds."""
        started = time.perf_counter()
        yield
        self.loading_seconds += time.perf_counter() - started

    @property
    def engine(self) -> Engine:
        key = (self.model_files, self.plan.data["model"]["dtype"])
        if key not in self.loaded:
            with self.loading():
                from harness.engine.loading import load_engine

                self.unload()
                self.loaded[key] = load_engine(*key, self.settings)
        return self.loaded[key]

    def unload(self) -> None:
        if self.loaded:
            self.loaded.clear()
            gc.collect()  # a wrapped model refers to itself, and two may not fit in memory

    @contextmanager
    def in_float32(self) -> Iterator[None]:
        """Works on the same weights without the rounding of half precision, and keeps that work apart."""
        self._widened = True
        try:
            with self.engine.in_float32():
                yield
        finally:
            self._widened = False

    @property
    def device(self) -> str | None:
        return next((engine.device for engine in self.loaded.values()), None)

    def forget(self) -> None:
        """Frees what a finished job captured and wrote."""
        self._activations.clear()
        self._samples.clear()

    def prompts(self, readout: str | None, rows: Sequence[Row]) -> list[Prompt]:
        keys = [(readout, *row.cells.items()) for row in rows]
        if missing := {key: row for key, row in zip(keys, rows, strict=True) if key not in self._prompts}:
            entry = self.plan.data["readouts"][readout] if readout else PLAIN_READOUT
            place = self.plan.place("readouts", readout) if readout else self.plan.place("model")
            encoded = self.prompter.encode(entry, list(missing.values()), place)
            self._prompts.update(zip(missing, encoded, strict=True))
        return [self._prompts[key] for key in keys]

    def pooling_flaw(
        self, readout: str | None, rows: Sequence[Row], pooling: Pooling
    ) -> tuple[str, str] | None:
        """The fact and the way out, if some prompts are too short to be pooled so."""
        position = pooling if isinstance(pooling, int) else {"last": -1, "mean": 1}[pooling]
        prompted = zip(rows, self.prompts(readout, rows), strict=True)
        if short := [row.place for row, prompt in prompted if not has_position(prompt, position)]:
            help = "use `last`, lengthen the texts, or start them with a readout's prompt or `bos: true`"
            return f"prompts have too few tokens for pooling {pooling}: {listed(short, most=3)}", help
        return None

    def activations(
        self, prompts: Sequence[Prompt], layers: Sequence[int], poolings: Sequence[Pooling]
    ) -> np.ndarray:
        """[poolings, layers, prompts, width]. What an earlier step captured is not captured again."""
        held = self._activations.setdefault((self._widened, *(prompt.ids for prompt in prompts)), {})
        if missing := sorted({at for at in layers for pooling in poolings if (at, pooling) not in held}):
            captured = self.engine.capture(prompts, missing, poolings, progress=self.progress("activations"))
            for pooling, by_layer in zip(poolings, captured, strict=True):
                held.update({(at, pooling): rows for at, rows in zip(missing, by_layer, strict=True)})
        return np.array([[held[at, pooling] for at in layers] for pooling in poolings])

    def write(self, prompts: Sequence[Prompt], variants: Sequence[Variant], sample: Entry) -> Answers:
        """The model's own answers. Two readouts of one prompt share them."""
        import joblib

        sampling = Sampling(
            sample["count"],
            sample["max_tokens"],
            sample["temperature"],
            self.plan.data["seed"],
            self.prompter.stop,
        )
        key = joblib.hash(([prompt.ids for prompt in prompts], variants, sampling, self._widened))
        if key not in self._samples:
            written = self.engine.sample(prompts, variants, sampling, progress=self.progress("writing"))
            self._samples[key] = [
                [[None if ids is None else self.prompter.decode(ids) for ids in row] for row in rows]
                for rows in written
            ]
        return self._samples[key]
