"""Where the tokens of a pass lie, and which earlier tokens each one follows.

A *row* is one sequence of tokens. Every token that is computed has a *slot*, and a row is a path of slots.
Packed rows share the slots of what they have in common. Plain rows share nothing and are padded on the right,
where no real token can see the padding.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.prompts.prompt import Ids


@dataclass(frozen=True)
class Layout:
    packed: bool
    paths: np.ndarray  # [rows, longest]: the slot at each position, and -1 past the row's end
    positions: np.ndarray  # [slots]: those of earlier passes, and then this pass's tokens
    ids: np.ndarray  # [tokens]
    rows: np.ndarray  # [tokens]: a row that runs through the token
    lineages: np.ndarray  # [tokens]: neighbours of one lineage follow much the same slots

    @property
    def first_slot(self) -> int:
        return len(self.positions) - len(self.ids)

    @property
    def own_positions(self) -> np.ndarray:
        return self.positions[self.first_slot :]


def shared_length(first: Ids, second: Ids) -> int:
    unlike = (place for place, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(unlike, min(len(first), len(second)))


def lay_trunk(sequences: Sequence[Ids], packed: bool) -> Layout:
    """One row a sequence, in the order given."""
    longest = max(map(len, sequences))
    paths = np.full((len(sequences), longest), -1)
    order = sorted(range(len(sequences)), key=sequences.__getitem__) if packed else range(len(sequences))
    ids: list[int] = []
    rows: list[int] = []
    positions: list[int] = []
    previous = None
    for row in order:
        sequence, shared = sequences[row], 0
        if not packed:
            sequence += sequence[-1:] * (longest - len(sequence))
        elif previous is not None:
            shared = shared_length(sequences[previous], sequence)
            paths[row, :shared] = paths[previous, :shared]
        new = len(sequence) - shared
        paths[row, shared : len(sequence)] = np.arange(len(ids), len(ids) + new)
        ids += sequence[shared:]
        rows += [row] * new
        positions += range(shared, len(sequence))
        previous = row
    return Layout(packed, paths, np.array(positions), np.array(ids), np.array(rows), np.zeros(len(ids)))


def lay_branches(
    trunk: Layout, paths: np.ndarray, starts: np.ndarray, owners: np.ndarray, lineages: np.ndarray
) -> tuple[Layout, np.ndarray]:
    """Copies of some of the trunk's `paths`, each with slots of its own from its start on.

    Rows with one owner share what they shared in the trunk, and tokens lie in the order of their owners.
    Also gives the trunk's slot that each token is a copy of.
    """
    paths, slots = paths.copy(), len(trunk.positions)
    row, position = np.nonzero((np.arange(paths.shape[1]) >= starts[:, None]) & (paths >= 0))
    origins = paths[row, position]
    _, first, token = np.unique(owners[row] * slots + origins, return_index=True, return_inverse=True)
    paths[row, position] = slots + token
    row, origins = row[first], origins[first]
    positions = np.concatenate([trunk.positions, position[first]])
    return Layout(trunk.packed, paths, positions, trunk.ids[origins], row, lineages[row]), origins


def lay_next(
    before: Layout, rows: np.ndarray, ids: np.ndarray, positions: np.ndarray, lineages: np.ndarray
) -> Layout:
    """Each of the earlier layout's `rows`, followed by one more token."""
    paths = np.pad(before.paths[rows], ((0, 0), (0, 1)), constant_values=-1)
    row = np.arange(len(rows))
    paths[row, positions] = len(before.positions) + row
    return Layout(before.packed, paths, np.concatenate([before.positions, positions]), ids, row, lineages)
