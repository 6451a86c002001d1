"""Variants as arrays, so that a pass applies every edit of one kind and layer in one operation."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from torch import Tensor

from harness.engine import Add, Copy, Edit, Remove, Variant

Change = Callable[[Tensor], None]  # edits a pass's residual stream, [tokens, width], in place
Changes = dict[int, list[Change]]  # by layer


class Edits:
    def __init__(self, variants: Sequence[Variant], blocks: int, width: int) -> None:
        shape = len(variants), max([1, *map(len, variants)])
        self.variants = variants
        layers = [[edit.layer for edit in variant] or [blocks] for variant in variants]
        self.first_layers, self.last_layers = (
            np.array(list(map(min, layers))),
            np.array(list(map(max, layers))),
        )
        self.copy_layers = {edit.layer for variant in variants for edit in variant if isinstance(edit, Copy)}
        # Such a variant does the same to a shared beginning, whichever prompt it begins.
        self.everywhere = np.array([all(_everywhere(edit) for edit in variant) for variant in variants])
        self._positions = np.zeros(shape, dtype=int)  # of the first token edited; negative from the end
        self._copies = np.zeros(shape, dtype=bool)
        self._used = np.zeros(shape, dtype=bool)
        # Edits that are applied together, by their place in the variant, their type and their layers.
        self._kinds: dict[tuple[int, type, range], np.ndarray] = defaultdict(
            partial(np.zeros, shape[0], bool)
        )
        vectors = np.zeros((*shape, width), dtype=np.float32)
        for index, variant in enumerate(variants):
            for place, edit in enumerate(variant):
                last = blocks if isinstance(edit, Remove) and edit.onward else edit.layer
                self._kinds[place, type(edit), range(edit.layer, max(last, edit.layer) + 1)][index] = True
                self._used[index, place] = True
                if isinstance(edit, Copy):
                    self._positions[index, place], self._copies[index, place] = edit.position, True
                else:
                    self._positions[index, place] = 0 if edit.tokens == "all" else -1
                    vectors[index, place] = edit.vector if isinstance(edit, Add) else edit.direction
        self._vectors = vectors

    def starts(self, lengths: np.ndarray, alike: np.ndarray, source_lengths: np.ndarray) -> np.ndarray:
        """[variants, prompts]: the first position that is edited, or -1 if the variant changes nothing.

        A copy changes nothing within the first `alike` tokens, which a prompt has in common with its source.
        """
        own = _resolved(self._positions[..., None], lengths)
        theirs = _resolved(self._positions[..., None], source_lengths)
        idle = ~self._used[..., None] | (self._copies[..., None] & (own == theirs) & (own < alike))
        first = np.where(self._used[..., None], own, lengths).min(axis=1)
        return np.where(idle.all(axis=1), -1, first)

    def changes(
        self,
        variants: np.ndarray,
        positions: np.ndarray,
        lengths: np.ndarray,
        of_sources: Callable[[int, np.ndarray, np.ndarray], Tensor],
        on_device: Callable[[np.ndarray], Tensor],
    ) -> Changes:
        """For a pass, given each token's variant, position and prompt length.

        `of_sources(layer, tokens, positions)` gives what those tokens copy.
        """
        changes: Changes = defaultdict(list)
        for (place, kind, layers), members in sorted(self._kinds.items(), key=lambda item: item[0][0]):
            tokens = np.flatnonzero(members[variants])
            if not len(tokens):
                continue
            asked = self._positions[variants[tokens], place]
            past = positions[tokens] - _resolved(asked, lengths[tokens])
            hit = past == 0 if kind is Copy else past >= 0
            tokens = tokens[hit]
            if not len(tokens):
                continue
            if kind is Copy:
                values = of_sources(layers[0], tokens, asked[hit])
            else:
                used, which = np.unique(variants[tokens], return_inverse=True)
                values = on_device(self._vectors[used, place])[on_device(which)]
            change = partial(_apply, kind, on_device(tokens), values)
            for layer in layers:
                changes[layer].append(change)
        return changes


def _everywhere(edit: Edit) -> bool:
    return not isinstance(edit, Copy) and edit.tokens == "all"


def _resolved(positions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.where(positions < 0, positions + lengths, positions)


def _apply(kind: type, tokens: Tensor, values: Tensor, hidden: Tensor) -> None:
    tokens, values = tokens.to(hidden.device), values.to(hidden.device)
    if kind is not Copy:
        before = hidden.index_select(0, tokens).float()
        amount = 1 if kind is Add else -(before * values).sum(-1, keepdim=True)
        values = before + amount * values
    hidden.index_copy_(0, tokens, values.to(hidden.dtype))
