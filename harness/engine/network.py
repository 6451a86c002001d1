"""The model under nnsight: one traced pass through its blocks, and its head."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from nnsight.util import apply
from torch import Tensor
from torch.nn.functional import linear
from transformers import Cache

from harness.engine.attention import IMPLEMENTATION, BlockAttention, KeyCache, KeysStored, Tiling
from harness.engine.edits import Changes
from harness.engine.kernels import Kernels
from harness.engine.lanes import Lanes
from harness.engine.layout import Layout


class Unsupported(Exception):
    """The model is not built in the way that a pass assumes."""


class _Finished(Exception):
    """Ends a pass. `tracer.stop()` would leave its tensors in a reference cycle, holding memory."""


@dataclass
class Pass:
    layout: Layout
    reads: np.ndarray | None = None  # tokens whose last layer is needed; None stops after the last observer
    observers: Mapping[int, Callable[[Tensor], Tensor]] = field(default_factory=dict)  # by layer
    changes: Changes = field(default_factory=dict)
    joins: np.ndarray | None = None  # [tokens], ascending: the layer at which each token joins the pass
    start: Tensor | None = None  # [tokens, width]: its residual there
    # What earlier passes left: a `KeyCache` if packed, else the model's own cache by its argument's name.
    cache: dict[Any, Any] = field(default_factory=dict)
    extends_cache: bool = False
    cached_from: int = 0  # the first block that a later pass needs
    # Filled as the pass runs.
    observed: dict[int, Tensor] = field(default_factory=dict)
    final: Tensor = field(init=False)  # [tokens, width]; right at the reads
    fired: int = 0


class _Parts:
    """One nnsight model. It traces one pass at a time, so each lane has its own."""

    def __init__(self, model: Any) -> None:
        self.model, self.config = model, model.config.get_text_config()
        self.embedding = _envoy_of(model, model.get_input_embeddings())
        self.head = _envoy_of(model, model.get_output_embeddings())
        decoder = _envoy_of(model, model.get_decoder())  # a model that also sees has other blocks
        stacks = decoder.modules(lambda envoy: isinstance(envoy._module, torch.nn.ModuleList))
        stacks = [stack for stack in stacks if len(stack) == self.config.num_hidden_layers]
        if not stacks:
            raise Unsupported("it has no list of blocks")
        self.blocks = list(max(stacks, key=lambda stack: sum(p.numel() for p in stack.parameters())))


class Network:
    def __init__(self, models: Sequence[Any], kernels: Kernels) -> None:
        """`models` share their weights, and there is one for each lane."""
        self.kernels, self.lanes = kernels, Lanes(len(models))
        self._by_lane = list(map(_Parts, models))
        self.width: int = self.config.hidden_size
        self.heads: int = getattr(self.config, "num_attention_heads", 1)
        key_heads: int = getattr(self.config, "num_key_value_heads", None) or self.heads
        self.head_size: int = getattr(self.config, "head_dim", None) or self.width // self.heads
        self.key_width = key_heads * self.head_size
        self.vocabulary: int = self._parts.embedding.num_embeddings
        self._extras: tuple[None, ...] | None = None  # what follows the residual, if a block returns a tuple

    @property
    def _parts(self) -> _Parts:
        return self._by_lane[self.lanes.current]

    @property
    def model(self) -> Any:
        return self._parts.model

    @property
    def config(self) -> Any:
        return self._parts.config

    @property
    def blocks(self) -> list[Any]:
        return self._parts.blocks

    @property
    def device(self) -> torch.device:
        """Where the input goes. It is asked anew each time, as on a server the answer differs."""
        device = self._parts.embedding.weight.device
        return torch.device("cpu") if device.type == "meta" else device

    def tensor(self, array: np.ndarray) -> Tensor:
        tensor, device = torch.as_tensor(array), self.device
        if device.type != "cuda":
            return tensor.to(device)
        # An ordinary copy waits for the GPU, and the next pass could not be laid out while this one runs.
        return tensor.pin_memory().to(device, non_blocking=True)

    def with_kernels(self) -> AbstractContextManager[None]:
        return self.kernels.in_use(self.lanes.current)

    def run(self, pass_: Pass) -> Pass:
        layout = pass_.layout
        own_cache = pass_.extends_cache and not layout.packed
        ids = self.tensor(layout.ids).view(1 if layout.packed else len(layout.paths), -1)
        inputs: dict[Any, Any] = pass_.cache if own_cache else {}
        if layout.packed:
            inputs = {"position_ids": self.tensor(layout.own_positions)[None]}
        with (
            suppress(_Finished),
            self.with_kernels(),
            self._attention(layout.packed),
            self.model.trace(input_ids=ids, use_cache=own_cache, **self._as_given, **inputs) as tracer,
        ):
            self._walk(pass_)
            if own_cache:
                pass_.cache = {name: kept for name, kept in tracer.result.items() if isinstance(kept, Cache)}
            else:
                raise _Finished
        if pass_.fired != sum(map(len, pass_.changes.values())):
            raise Unsupported("an edit was never applied")
        return pass_

    def logits(self, final: Tensor, columns: Tensor | None = None) -> Tensor:
        """The model's own logits, float32 [tokens, columns or vocabulary], for residuals at the last layer.

        The model runs with every block skipped, so whatever it does around its head is done.
        """
        ids = torch.zeros(len(final), 1, dtype=torch.long, device=self.device)
        head = self._parts.head
        weight = head.weight
        narrow = columns is not None and weight.is_floating_point() and not weight.is_meta
        found: list[Tensor] = []
        with (
            nullcontext() if narrow else self.with_kernels(),  # which would hide the head from nnsight
            self._attention(packed=True),  # which builds no mask, and so does not wait for the GPU
            self.model.trace(input_ids=ids, use_cache=False, **self._as_given) as tracer,
        ):
            for block in self.blocks:
                block.skip(self._as_output(final[:, None]))
            if narrow and columns is not None:
                rows = columns.to(weight.device)
                bias = None if head.bias is None else head.bias[rows]
                head.skip(linear(head.input.to(weight.device), weight[rows], bias))
            found.append(tracer.result.logits)
        logits = found[0][:, 0].to(self.device).float()
        return logits if narrow or columns is None else logits[:, columns]

    @property
    def _as_given(self) -> dict[str, Tensor]:
        """Beside such a tensor, nnsight leaves the inputs alone. The mask that it adds would hide a cache."""
        return {"logits_to_keep": torch.zeros(1, dtype=torch.long, device=self.device)}

    def _as_output(self, hidden: Tensor) -> Any:
        return hidden if self._extras is None else (hidden, *self._extras)

    @contextmanager
    def _attention(self, packed: bool) -> Iterator[None]:
        """Only for the length of a pass, so that scripts get the model as its makers meant it."""
        usual = self.config._attn_implementation
        self.config._attn_implementation = IMPLEMENTATION if packed else usual
        try:
            yield
        finally:
            self.config._attn_implementation = usual

    def _walk(self, pass_: Pass) -> None:
        """Runs inside the trace, in step with the model."""
        tokens = len(pass_.layout.ids)
        top = max(pass_.observers) if pass_.reads is None else len(self.blocks)
        tiling = self._tiling(pass_, np.arange(tokens)) if pass_.layout.packed and top else None
        hidden = self.blocks[0].input.flatten(0, 1).clone() if pass_.start is None else pass_.start
        for layer in range(top + 1):
            if layer:
                hidden = self._block(pass_, layer - 1, hidden, tiling)
            for change in pass_.changes.get(layer, ()):
                change(hidden)
                pass_.fired += 1
            if layer in pass_.observers:
                pass_.observed[layer] = pass_.observers[layer](hidden).to(self.device)
        pass_.final = hidden.to(self.device)

    def _block(self, pass_: Pass, index: int, hidden: Tensor, tiling: Tiling | None) -> Tensor:
        self.lanes.stop_if_failed()
        block = self.blocks[index]
        given = block.input
        if tiling is None:
            block.input = hidden.view(given.shape).to(given.device)
            return self._residual(block.output, given.shape)
        joined = (
            len(hidden) if pass_.joins is None else int(np.searchsorted(pass_.joins, index, side="right"))
        )
        if not joined:
            block.skip(self._as_output(given))
            return hidden
        inputs = block.inputs

        def inputs_for(chosen: slice | Tensor, attention: BlockAttention) -> Any:
            def narrowed(tensor: Tensor) -> Tensor:
                if tensor is given:
                    return hidden[None, _beside(hidden, chosen)].to(given.device)
                return tensor[:, _beside(tensor, chosen)] if tensor.shape[:2] == (1, len(hidden)) else tensor

            args, kwargs = apply(inputs, narrowed, Tensor)
            return args, kwargs | {"tree": attention}

        cache: KeyCache = pass_.cache
        attention = BlockAttention(tiling, cache.get(index), pass_.layout.first_slot)
        chosen: slice | Tensor = slice(joined)
        if index + 1 == len(self.blocks) and pass_.reads is not None:
            reads = np.unique(pass_.reads[pass_.reads < joined])
            if 2 * len(reads) < joined:  # the other tokens are needed here only as keys and values
                attention.tiling = None
                args, kwargs = inputs_for(chosen, attention)
                with suppress(KeysStored):
                    block(*args, **kwargs)
                attention = BlockAttention(self._tiling(pass_, reads), attention.stored, None)
                chosen, joined = self.tensor(reads), len(reads)
        block.inputs = inputs_for(chosen, attention)
        output = self._residual(block.output, (1, joined, self.width))
        if attention.calls != 1 or attention.stored is None:
            raise Unsupported("a block does not attend exactly once")
        if pass_.extends_cache and index >= pass_.cached_from:
            cache[index] = attention.stored
        if joined == len(hidden):
            return output
        hidden[_beside(hidden, chosen)] = output.to(hidden.device)
        return hidden

    def _tiling(self, pass_: Pass, tokens: np.ndarray) -> Tiling:
        return Tiling(pass_.layout, tokens, self.key_width, self.tensor)

    def _residual(self, output: Any, shape: tuple[int, ...]) -> Tensor:
        if isinstance(output, tuple | list):
            output, self._extras = output[0], (None,) * (len(output) - 1)
        if output.shape != shape:
            raise Unsupported(f"a block returns the shape {tuple(output.shape)}, not {tuple(shape)}")
        return output.flatten(0, 1)


def _beside(tensor: Tensor, index: slice | Tensor) -> slice | Tensor:
    return index if isinstance(index, slice) else index.to(tensor.device)


def _envoy_of(model: Any, module: torch.nn.Module | None) -> Any:
    for envoy in model.modules(lambda envoy: envoy._module is module):
        return envoy
    raise Unsupported("it lacks an embedding, a decoder or a head")
