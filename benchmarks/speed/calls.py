"""What a study asked of the engine and what it got, so that a peer can be given exactly the same work."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.engine import Engine, Pooling, Sampling, Scores, Variant
from harness.prompts.prompt import Ids, Prompt


@dataclass
class ScoreCall:
    prompts: Sequence[Prompt]
    variants: Sequence[Variant]
    whole: Collection[int]
    result: Scores


@dataclass
class CaptureCall:
    prompts: Sequence[Prompt]
    layers: Sequence[int]
    poolings: Sequence[Pooling]
    result: np.ndarray


@dataclass
class SampleCall:
    prompts: Sequence[Prompt]
    variants: Sequence[Variant]
    sampling: Sampling
    result: list[list[list[Ids | None]]]


Call = ScoreCall | CaptureCall | SampleCall


class Recorder:
    """An engine that keeps its calls."""

    def __init__(self, engine: Engine, calls: list[Call]) -> None:
        self.engine, self.calls = engine, calls

    def __getattr__(self, name: str) -> Any:
        return getattr(self.engine, name)

    def score(self, prompts: Any, variants: Any, *, whole: Collection[int] = (), **options: Any) -> Scores:
        result = self.engine.score(prompts, variants, whole=whole, **options)
        self.calls.append(ScoreCall(prompts, variants, whole, result))
        return result

    def capture(self, prompts: Any, layers: Any, poolings: Any, **options: Any) -> np.ndarray:
        result = self.engine.capture(prompts, layers, poolings, **options)
        self.calls.append(CaptureCall(prompts, layers, poolings, result))
        return result

    def sample(self, prompts: Any, variants: Any, sampling: Sampling, **options: Any) -> Any:
        result = self.engine.sample(prompts, variants, sampling, **options)
        self.calls.append(SampleCall(prompts, variants, sampling, result))
        return result
