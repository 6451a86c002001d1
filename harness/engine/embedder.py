"""A sentence embedder with its own pooling. None of its own code is run."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch

from harness.engine import Progress, ignore_progress
from harness.engine.calling import quietly
from harness.engine.loading import choose_device, first_line, pinned
from harness.errors import InputError, Problem
from harness.prompts.prompt import ModelFiles

TEXTS_A_CALL = 512


class Embedder:
    def __init__(self, files: ModelFiles, device: str) -> None:
        self._latest: dict[tuple[str, ...], np.ndarray] = {}  # several probes often read the same texts
        with quietly():
            from sentence_transformers import SentenceTransformer

            try:
                self._model = SentenceTransformer(
                    files.location,
                    device=choose_device(device),
                    model_kwargs={"use_safetensors": True, "use_kernels": False, "dtype": torch.float32},
                    **pinned(files),
                )
                self._embed(["a", "a longer text"])  # a model that cannot pad fails here, not mid-run
            except InputError:
                raise
            except Exception as error:  # the loaders of its modules share no base error
                help = "name a sentence-transformers model with .safetensors weights and no code of its own"
                problem = Problem(
                    files.location, f"the embedder could not be loaded: {first_line(error)}", help
                )
                raise InputError(problem) from error

    def embed(self, texts: Sequence[str], progress: Progress = ignore_progress) -> np.ndarray:
        """[texts, width]."""
        if tuple(texts) in self._latest:
            progress(1)
            return self._latest[tuple(texts)]
        parts = []
        with quietly():
            for at in range(0, len(texts), TEXTS_A_CALL):
                parts.append(self._embed(texts[at : at + TEXTS_A_CALL]))
                progress(min(1, (at + TEXTS_A_CALL) / len(texts)))
        self._latest = {tuple(texts): np.concatenate(parts)}
        return self._latest[tuple(texts)]

    def cuts(self, texts: Sequence[str]) -> list[int]:
        """The indices of the texts whose end it does not read."""
        model = self._model
        if not callable(model.tokenizer) or not model.max_seq_length:  # static embeddings read it all
            return []
        prompt = model.prompts.get(model.default_prompt_name or "") or ""
        with quietly():
            encoded = model.tokenizer([prompt + text for text in texts], truncation=False)["input_ids"]
        return [at for at, ids in enumerate(encoded) if len(ids) > model.max_seq_length]

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        return np.asarray(self._model.encode(list(texts), show_progress_bar=False), dtype=np.float32)


@lru_cache(maxsize=1)
def load_embedder(files: ModelFiles, device: str) -> Embedder:
    """The probes of a study mostly share one."""
    return Embedder(files, device)
