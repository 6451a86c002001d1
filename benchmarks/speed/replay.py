"""Gives a peer the engine's calls, in batches, and compares its numbers with the engine's.

A peer's time grows with the tokens that it runs, whatever the edit. So of a long call it runs evenly spaced
batches, and its time is scaled by tokens.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import Tensor

from benchmarks.speed.calls import Call, CaptureCall, SampleCall, ScoreCall
from benchmarks.speed.peers import Hooks, Peer
from harness.engine import Add, Copy, Edit, Variant
from harness.engine.choosing import choose, uniforms
from harness.prompts.prompt import Ids, Prompt

CAPTURE_ROWS, SAMPLE_ROWS = 32, 40


@dataclass
class Timing:
    seconds: float = 0  # for all the work
    timed_seconds: float = 0  # for the part that was run
    error: float = 0  # the largest difference of a reading, or of an activation as a share of its norm
    answers: int = 0
    other_answers: int = 0  # that are not the engine's, token for token

    @property
    def share(self) -> float:
        return self.timed_seconds / self.seconds


@dataclass
class Batch:
    tokens: int
    run: Callable[[], Any]  # timed
    compare: Callable[[Any, Timing], None]
    prepare: Callable[[], None] = lambda: None  # not timed


def replay(peer: Peer, calls: Sequence[Call], batch_tokens: int, timed_tokens: float) -> Timing:
    """Runs about `timed_tokens` of each call."""
    timing = Timing()
    with torch.inference_mode():
        for call in calls:
            if isinstance(call, ScoreCall):
                batches = _score_batches(peer, call, batch_tokens) if call.prompts[0].answers else []
            else:
                batches = (
                    _capture_batches(peer, call)
                    if isinstance(call, CaptureCall)
                    else _sample_batches(peer, call)
                )
            if batches:
                _time(batches, timed_tokens, timing)
    return timing


def _time(batches: Sequence[Batch], timed_tokens: float, timing: Timing) -> None:
    tokens = sum(batch.tokens for batch in batches)
    count = int(np.clip(len(batches) * timed_tokens / tokens, 1, len(batches)))
    chosen = [batches[int((index + 0.5) * len(batches) / count)] for index in range(count)]
    seconds = 0.0
    for batch in chosen:
        batch.prepare()
        start = time.perf_counter()
        result = batch.run()
        seconds += time.perf_counter() - start
        batch.compare(result, timing)
    timing.timed_seconds += seconds
    timing.seconds += seconds * tokens / sum(batch.tokens for batch in chosen)


def _inputs(peer: Peer, texts: Sequence[Ids], use_cache: bool = False) -> dict[str, Any]:
    longest = max(map(len, texts))
    ids, mask = np.zeros((2, len(texts), longest), dtype=int)
    for row, text in enumerate(texts):
        ids[row, -len(text) :], mask[row, -len(text) :] = text, 1
    arrays = {"input_ids": ids, "attention_mask": mask, "position_ids": (mask.cumsum(1) - 1).clip(min=0)}
    return {name: torch.tensor(array, device=peer.device) for name, array in arrays.items()} | {
        "use_cache": use_cache
    }


def _hooks(peer: Peer, jobs: Sequence[tuple[Prompt, Variant]], sources: Mapping[Any, Tensor]) -> Hooks:
    """Each job has at most one edit, and a call's edits are all of one kind."""
    by_layer = defaultdict(list)
    for row, (prompt, variant) in enumerate(jobs):
        for edit in variant:
            by_layer[edit.layer].append((row, prompt, edit))

    def hook_for(layer: int, edits: list[tuple[int, Prompt, Any]]) -> Callable[[Tensor], None]:
        rows, first = torch.tensor([row for row, _, _ in edits], device=peer.device), edits[0][2]
        if isinstance(first, Copy):
            values = torch.stack([sources[p.source, layer][e.position] for _, p, e in edits])
            from_end = torch.tensor([e.position % len(p.ids) - len(p.ids) for _, p, e in edits])
            return lambda hidden: hidden.__setitem__((rows, from_end.to(peer.device)), values)
        vectors = np.stack([e.vector if isinstance(e, Add) else e.direction for _, _, e in edits])
        return partial(
            _edit, first, rows, torch.tensor(vectors[:, None], dtype=torch.float32, device=peer.device)
        )

    return {layer: hook_for(layer, edits) for layer, edits in by_layer.items()}


def _edit(edit: Edit, rows: Tensor, vectors: Tensor, hidden: Tensor) -> None:
    tokens = slice(None) if getattr(edit, "tokens", None) == "all" else slice(-1, None)
    before = hidden[rows, tokens].float()
    change = vectors if isinstance(edit, Add) else -(before @ vectors.mT) * vectors
    hidden[rows, tokens] = (before + change).to(hidden.dtype)


def _score_batches(peer: Peer, call: ScoreCall, batch_tokens: int) -> list[Batch]:
    """Prompts of like length go together, so there is next to no padding."""
    by_length = sorted(range(len(call.prompts)), key=lambda index: len(call.prompts[index].ids))
    places = list(product(by_length, range(len(call.variants))))
    copied = {edit.layer for variant in call.variants for edit in variant if isinstance(edit, Copy)}
    sources: dict[tuple[Ids, int], Tensor] = {}

    def keep(source: Ids, layer: int, hidden: Tensor) -> None:
        sources[source, layer] = hidden[0].clone()

    def batch(part: list[tuple[int, int]]) -> Batch:
        jobs = [(call.prompts[prompt], call.variants[variant]) for prompt, variant in part]

        def prepare() -> None:
            """The unedited runs, which are timed, would yield the sources."""
            sources.clear()
            for source in {prompt.source for prompt, _ in jobs if prompt.source and copied}:
                peer.read(_inputs(peer, [source]), {layer: partial(keep, source, layer) for layer in copied})

        def run() -> np.ndarray:
            logits, _ = peer.forward(_inputs(peer, [p.ids for p, _ in jobs]), _hooks(peer, jobs, sources))
            answers = torch.tensor([[token for (token,) in p.answers] for p, _ in jobs], device=peer.device)
            return logits.gather(1, answers).float().cpu().numpy()

        def compare(logits: np.ndarray, timing: Timing) -> None:
            offsets = logits - np.array([call.result.log_probs[variant, prompt] for prompt, variant in part])
            timing.error = float(np.max([timing.error, *np.ptp(offsets, axis=1)]))

        return Batch(sum(len(prompt.ids) for prompt, _ in jobs), run, compare, prepare)

    rows = max(1, batch_tokens // max(len(prompt.ids) for prompt in call.prompts))
    return [batch(places[start : start + rows]) for start in range(0, len(places), rows)]


def _capture_batches(peer: Peer, call: CaptureCall) -> list[Batch]:
    """Padded batches, in the order given."""

    def batch(rows: slice) -> Batch:
        texts = [prompt.ids for prompt in call.prompts[rows]]

        def run() -> np.ndarray:
            inputs, pooled = _inputs(peer, texts), {}
            weights = (inputs["position_ids"] > 0).float()[:, None]
            weights /= weights.sum(-1, keepdim=True)

            def pool(layer: int, hidden: Tensor) -> None:
                pooled["last", layer], pooled["mean", layer] = hidden[:, -1].clone(), (weights @ hidden)[:, 0]

            peer.read(inputs, {layer: partial(pool, layer) for layer in call.layers})
            return np.array([[pooled[how, layer].numpy() for layer in call.layers] for how in call.poolings])

        def compare(pooled: np.ndarray, timing: Timing) -> None:
            errors = np.linalg.norm(pooled - call.result[:, :, rows], axis=-1) / np.linalg.norm(
                pooled, axis=-1
            )
            timing.error = float(np.max([timing.error, errors.max()]))

        return Batch(len(texts) * max(map(len, texts)), run, compare)

    return [batch(slice(start, start + CAPTURE_ROWS)) for start in range(0, len(call.prompts), CAPTURE_ROWS)]


def _sample_batches(peer: Peer, call: SampleCall) -> list[Batch]:
    """The usual loop with a cache, given the engine's draws so that the answers can be compared."""
    sampling = call.sampling
    places = list(product(range(len(call.prompts)), range(len(call.variants)), range(sampling.count)))

    def batch(part: list[tuple[int, int, int]]) -> Batch:
        jobs = [(call.prompts[prompt], call.variants[variant]) for prompt, variant, _ in part]

        def run() -> np.ndarray:
            inputs, hooks = _inputs(peer, [p.ids for p, _ in jobs], use_cache=True), _hooks(peer, jobs, {})
            draws = np.array(
                [uniforms(sampling.seed, call.prompts[p].ids, i, sampling.max_tokens) for p, _, i in part]
            )
            written = np.zeros((len(part), 0), dtype=int)
            while (
                written.shape[1] < sampling.max_tokens
                and not np.isin(written, list(sampling.stop)).any(1).all()
            ):
                logits, inputs["cache"] = peer.forward(inputs, hooks)
                written = np.c_[written, choose(logits, draws[:, written.shape[1]], sampling.temperature)]
                inputs["input_ids"] = torch.tensor(written[:, -1:])
                inputs["position_ids"] = inputs["position_ids"][:, -1:] + 1
                inputs["attention_mask"] = torch.nn.functional.pad(inputs["attention_mask"], (0, 1), value=1)
            return written

        def compare(written: np.ndarray, timing: Timing) -> None:
            for tokens, (prompt, variant, index) in zip(written, part, strict=True):
                answer = tokens[~np.isin(tokens, list(sampling.stop)).cumsum().astype(bool)]
                timing.answers += 1
                timing.other_answers += tuple(answer) != call.result[variant][prompt][index]

        return Batch(sum(len(prompt.ids) + sampling.max_tokens for prompt, _ in jobs), run, compare)

    return [batch(places[start : start + SAMPLE_ROWS]) for start in range(0, len(places), SAMPLE_ROWS)]
