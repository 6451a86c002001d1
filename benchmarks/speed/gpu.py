"""The engine against batched nnsight on a CUDA device, on random weights shaped like two larger models.

Run it with `python -m benchmarks.speed.gpu`. Each side is run once to warm up, and then timed.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer, models
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from benchmarks.speed.calls import Call, Recorder
from benchmarks.speed.floor import Costs, floor_seconds
from benchmarks.speed.peers import Nnsight
from benchmarks.speed.replay import replay
from benchmarks.speed.table import header, line
from harness.engine import Add, Copy, Remove, Settings, Variant
from harness.engine.calling import quietly
from harness.engine.loading import load_engine
from harness.prompts.prompt import ModelFiles, Prompt

SHAPES: dict[str, dict[str, Any]] = {
    "Gemma-2-2B": {"model_type": "gemma2"},  # its sizes are the family's defaults
    "Qwen2.5-3B": {
        "model_type": "qwen2",
        "hidden_size": 2048,
        "intermediate_size": 11008,
        "num_hidden_layers": 36,
        "num_attention_heads": 16,
        "num_key_value_heads": 2,
        "tie_word_embeddings": True,
    },
}
SHARED_TOKENS, OWN_TOKENS = 120, 40
BATCH_TOKENS, TIMED_TOKENS, REPEATS = 32768, 200_000, 5


def save_random_model(shape: dict[str, Any], folder: str) -> None:
    torch.manual_seed(0)
    with torch.device("cuda"):
        model = AutoModelForCausalLM.from_config(AutoConfig.for_model(**shape), dtype=torch.bfloat16)
    model.save_pretrained(folder)
    tokenizer = Tokenizer(models.BPE({"<end>": 0}, []))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>").save_pretrained(folder)


def pairs(count: int, shared: int = SHARED_TOKENS) -> list[Prompt]:
    random, prompts = np.random.default_rng(0), []
    for _ in range(count):
        first, second = random.integers(10, 50_000, (2, SHARED_TOKENS + OWN_TOKENS)).tolist()
        one, other = tuple(first), tuple(first[:shared] + second[shared:])
        prompts += [Prompt(one, ((5,), (6,)), other), Prompt(other, ((5,), (6,)), one)]
    return prompts


def works(blocks: int, width: int) -> Iterator[tuple[str, float, list[Prompt], Sequence[Variant], int]]:
    """A name, the ratio aimed at, prompts, edits, and how many of them are read over the whole vocabulary."""
    layer, vectors = round(2 * blocks / 3), np.random.default_rng(1).normal(size=(600, width))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    steering = [(Add(layer, 20 * vector, "last"),) for vector in vectors]
    ablation = [(Remove(layer, vector, "all"),) for vector in vectors[:100]]
    sweep = [(Copy(at, -1),) for at in range(blocks + 1)]
    for rows, prompts in (("4 pairs", pairs(4)), ("8 unrelated rows", pairs(4, shared=0))):
        yield f"last-token steering, 600 vectors, {rows}", 70, prompts, steering, 6
        yield f"ablation at every token, 100 directions, {rows}", 3.5, prompts, ablation, 1
    yield "last-token patch, every layer, both ways, 40 pairs", 15, pairs(40), sweep, 0


def measure(name: str, folder: str, dtype: str) -> Iterator[str]:
    engine: Any = load_engine(ModelFiles(folder, "", local=True), dtype, Settings(device="cuda"))
    peer = Nnsight(
        folder, "cuda", dtype, attn_implementation=engine.model.attn_implementation, use_kernels=False
    )
    costs = Costs.of(engine.network)
    for work, aim, prompts, edits, whole in works(costs.blocks, engine.network.width):
        calls: list[Call] = []
        times = []
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            Recorder(engine, calls).score(prompts, [(), *edits], whole=range(1 + whole))
            times.append(time.perf_counter() - start)
        ours, calls = median(times[1:]), calls[-1:]
        replay(peer, calls, BATCH_TOKENS, 1)
        theirs = replay(peer, calls, BATCH_TOKENS, TIMED_TOKENS)
        yield line(
            name,
            work,
            *(f"{seconds:.3f}" for seconds in (times[0], ours, floor_seconds(calls, costs))),
            f"{theirs.seconds:.2f} ({theirs.share:.0%})",
            f"{theirs.seconds / ours:.1f}×",
            f"{aim}×",
            f"{theirs.error:.1e}",
            f"{engine.rounding_noise(prompts):.1e}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dtype", default="bfloat16", choices=["bfloat16", "float16", "float32"])
    dtype = parser.parse_args().dtype
    if not torch.cuda.is_available():
        parser.error("this machine has no CUDA device")
    print(f"{torch.cuda.get_device_name()}, {dtype}, torch {torch.__version__}")
    times = "First call, s", "harness, s", "Floor, s", "nnsight, s (share run)"
    print(header("Shape", "Work", *times, "Ratio", "Aim", "Largest difference", "Rounding noise"))
    for name, shape in SHAPES.items():
        with TemporaryDirectory() as folder, quietly():
            save_random_model(shape, folder)
            for row in measure(name, folder, dtype):
                print(row, flush=True)


if __name__ == "__main__":
    main()
