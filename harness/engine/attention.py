"""Attention over a packed layout, as one of transformers' attention functions.

One mask over the whole pass would cost the square of its length. So the queries are cut into *tiles* of
neighbours, each tile gathers only the slots that its tokens follow, and tiles of like size run as one batch.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from math import log
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from harness.engine.layout import Layout

IMPLEMENTATION = "harness_tree"

KeyCache = dict[int, tuple[Tensor, Tensor]]  # by block: keys and values, [slots, heads, size]


@dataclass(frozen=True)
class TileSizes:
    gathering: int  # what gathering a key costs, in queries that attend to it
    spread: float  # the ratio of sizes within one batch of tiles
    alignment: int  # the keys of a batch are padded to a multiple of this
    batch: int  # the most numbers in the keys of one batch


# A batch's keys and values stay in a core's own cache.
CPU_TILES = TileSizes(gathering=16, spread=1.2, alignment=4, batch=160_000)
# A GPU waits on launches rather than on arithmetic. Its fused kernels copy a mask that is not aligned.
GPU_TILES = TileSizes(gathering=96, spread=5.0, alignment=16, batch=sys.maxsize)
FEW_KEYS = 32  # tiles that differ by less are of like size


class KeysStored(Exception):
    """Leaves a block as soon as its keys and values are known."""


@dataclass
class Tiles:
    queries: Tensor  # [tiles, queries]: tokens of this pass, ascending, which is the order that they join in
    keys: Tensor  # [tiles, keys]: slots
    distance: Tensor  # [tiles, queries, keys]: how far back the key lies; negative if the query cannot see it
    earliest: np.ndarray  # [queries]: the lowest token in each column of `queries`, ascending
    _masks: dict[tuple[Any, ...], Tensor] = field(default_factory=dict)

    def mask(self, window: int | None, repeats: int, like: Tensor) -> Tensor:
        """Additive, [tiles, 1, queries * repeats, keys]."""
        key = (window, repeats, like.device)
        if key not in self._masks:
            unseen = self.distance < 0 if window is None else (self.distance < 0) | (self.distance >= window)
            mask = like.new_zeros(unseen.shape).masked_fill_(unseen.to(like.device), -torch.inf)
            self._masks[key] = mask.repeat_interleave(repeats, dim=1)[:, None]
        return self._masks[key]


class Tiling:
    """The tiles for some of a layout's tokens. `key_width` is the size of one token's keys."""

    def __init__(
        self, layout: Layout, tokens: np.ndarray, key_width: int, on_device: Callable[[np.ndarray], Tensor]
    ) -> None:
        rows, positions = layout.rows[tokens], layout.own_positions[tokens]
        paths, slot_positions, row_of, position_of = (
            on_device(array.astype(np.int32)) for array in (layout.paths, layout.positions, rows, positions)
        )
        sizes = CPU_TILES if paths.is_cpu else GPU_TILES
        size = _tile_size(len(tokens), len(layout.positions), positions.mean() + 1, sizes.gathering)
        by_size = defaultdict(list)
        for tile in _cut(layout.lineages[tokens], positions, size):
            marks = np.zeros(len(layout.positions) + 1, dtype=bool)  # the last takes the paths' padding
            marks[layout.paths[list(set(rows[tile].tolist())), : positions[tile].max() + 1]] = True
            seen = np.flatnonzero(marks[:-1])
            by_size[int(log(len(seen) + FEW_KEYS, sizes.spread))].append((tile, seen))
        batches = []
        for tiles in by_size.values():
            step = max(1, sizes.batch // (key_width * len(tiles[0][1])))
            batches += [tiles[start : start + step] for start in range(0, len(tiles), step)]

        self.batches: list[Tiles] = []
        for tiles in batches:
            most = max(len(seen) for _, seen in tiles)
            padded = np.full((len(tiles), most + -most % sizes.alignment), -1)
            for index, (_, seen) in enumerate(tiles):
                padded[index, : len(seen)] = seen
            members = np.array([tile for tile, _ in tiles])
            queries, keys = on_device(members), on_device(padded)
            key_at = slot_positions[keys.clamp(min=0)][:, None]
            follows = paths[row_of[queries][..., None], key_at] == keys[:, None]
            distance = torch.where(follows, position_of[queries][..., None] - key_at, -1)
            self.batches.append(Tiles(queries, keys.clamp(min=0), distance, members.min(axis=0)))
        self._slots = len(layout.positions)
        self._counts, self._size = [len(tiles) for tiles in batches], size
        asked = np.concatenate([tile for tiles in batches for tile, _ in tiles])
        self.places = on_device(np.unique(asked, return_index=True)[1])  # of each token, among the queries

    def attend(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scale: float | None,
        window: int | None,
        cap: float | None,
    ) -> Tensor:
        """All [tokens or slots, heads, size], without the tokens that have yet to join the pass."""
        tokens, heads, size = query.shape
        groups = key.shape[1]
        repeats, partly = heads // groups, len(key) < self._slots
        # The heads that share a key become further queries, which spares repeating the keys.
        query = query.unflatten(1, (groups, repeats))
        outputs = query.new_empty(sum(self._counts), self._size, groups, repeats, value.shape[2])
        for tiles, tile_outputs in zip(self.batches, outputs.split(self._counts), strict=True):
            queries, keys, joined = tiles.queries, tiles.keys, int(np.searchsorted(tiles.earliest, tokens))
            if not joined:
                continue
            if partly:  # an index past the end has yet to join, and no token that has joined can see it
                queries, keys = queries[:, :joined].clamp(max=tokens - 1), keys.clamp(max=len(key) - 1)
            q = _gather(query, queries).transpose(1, 2).flatten(2, 3)
            k, v = _gather(key, keys).transpose(1, 2), _gather(value, keys).transpose(1, 2)
            mask = tiles.mask(window, repeats, q)[:, :, : joined * repeats]
            if cap is None:
                output = scaled_dot_product_attention(q, k, v, mask, scale=scale)
            else:  # no fused kernel has the soft cap
                scores = (q @ k.mT).mul_((scale or size**-0.5) / cap).tanh_()
                output = torch.add(mask, scores, alpha=cap).softmax(-1) @ v
            tile_outputs[:, :joined] = output.unflatten(2, (joined, repeats)).transpose(1, 2)
        return _gather(outputs.flatten(0, 1), self.places[:tokens]).flatten(1, 2)


def _cut(lineages: np.ndarray, positions: np.ndarray, size: int) -> np.ndarray:
    """[tiles, size]: ascending indices of tokens. A tile that falls short repeats its last.

    A tile ends where one long text gives way to the start of another, or it would have the keys of both.
    """
    order = np.argsort(lineages, kind="stable")
    before, after = positions[order[:-1]], positions[order[1:]]
    stretches = np.split(order, np.flatnonzero(before > 2 * (after + size)) + 1)
    padded = [np.pad(stretch, (0, -len(stretch) % size), mode="edge") for stretch in stretches]
    return np.sort(np.concatenate(padded).reshape(-1, size))


def _tile_size(tokens: int, slots: int, context: float, gathering: int) -> int:
    """Large tiles gather a shared context less often, and small ones have fewer keys to mask.

    A tile has about `context + size * own` keys, at `size + gathering` each. This size costs a token least.
    """
    own = max(slots - context, tokens) / tokens
    tiles = np.ceil(tokens / np.sqrt(context * gathering / own))
    return int(np.ceil(tokens / tiles))


def _gather(rows: Tensor, index: Tensor) -> Tensor:
    return rows.index_select(0, index.to(rows.device).flatten()).unflatten(0, index.shape)


@dataclass
class BlockAttention:
    """What one call of one block attends to. With no `tiling`, the call only yields its keys and values."""

    tiling: Tiling | None
    # Of earlier slots, perhaps with room for more; after the call, of the call's tokens too.
    stored: tuple[Tensor, Tensor] | None
    first_slot: int | None  # of the call's tokens; None if they are stored already
    calls: int = 0

    def store(self, key: Tensor, value: Tensor) -> None:
        """Both [tokens, heads, size]."""
        self.calls += 1
        if self.stored is None:
            self.stored = key, value
        elif self.first_slot == len(self.stored[0]):
            self.stored = torch.cat([self.stored[0], key]), torch.cat([self.stored[1], value])
        elif self.first_slot is not None:
            slots = slice(self.first_slot, self.first_slot + len(key))
            self.stored[0][slots], self.stored[1][slots] = key, value
        if self.tiling is None:
            raise KeysStored

    def attend(self, query: Tensor, scale: float | None, window: int | None, cap: float | None) -> Tensor:
        assert self.tiling and self.stored
        return self.tiling.attend(query, *self.stored, scale, window, cap)


def tree_attention(
    module: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    tree: BlockAttention,
    scaling: float | None = None,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    query, key, value = (heads[0].transpose(0, 1).contiguous() for heads in (query, key, value))
    tree.store(key, value)
    return tree.attend(query, scaling, sliding_window, softcap)[None], None


AttentionInterface.register(IMPLEMENTATION, tree_attention)
