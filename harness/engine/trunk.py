"""A group of prompts run once without edits, and the branches that variants grow from it.

A *job* is one prompt under one variant. Its branch holds the tokens from the first that is edited, and joins
the pass at the first layer that is edited. All before and below is the trunk's.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from harness.engine.edits import Changes, Edits
from harness.engine.layout import lay_branches, lay_trunk, shared_length
from harness.engine.network import Network, Pass
from harness.prompts.prompt import Prompt


@dataclass(frozen=True)
class Jobs:
    variants: np.ndarray
    prompts: np.ndarray

    def __getitem__(self, chosen: slice | np.ndarray) -> "Jobs":
        return Jobs(self.variants[chosen], self.prompts[chosen])

    def __len__(self) -> int:
        return len(self.prompts)


class Trunk:
    """Each prompt has `ways` rows, one for each way in which its answers begin. The sources' rows follow."""

    def __init__(
        self,
        network: Network,
        prompts: Sequence[Prompt],
        edits: Edits,
        packed: bool,
        layers: Collection[int] = (),
        *,
        to_continue: bool = False,
    ) -> None:
        """`layers` are those whose residuals the caller needs, beyond what the edits do."""
        self.network, self.edits, self.packed, self._to_continue = network, edits, packed, to_continue
        self.beginnings = [sorted({answer[:-1] for answer in prompt.answers} or {()}) for prompt in prompts]
        self.ways = max(map(len, self.beginnings))
        sources = [prompt.source or prompt.ids for prompt in prompts]
        sequences = [
            prompt.ids + beginnings[way % len(beginnings)]
            for prompt, beginnings in zip(prompts, self.beginnings, strict=True)
            for way in range(self.ways)
        ]
        self.layout = lay_trunk(sequences + sources if edits.copy_layers else sequences, packed)
        self._longest = max(map(len, sequences))  # without the padding that a longer source adds
        self.lengths = np.array([len(prompt.ids) for prompt in prompts])
        self._source_lengths = np.array([len(source) for source in sources])
        alike = np.array([shared_length(p.ids, source) for p, source in zip(prompts, sources, strict=True)])
        self.starts = edits.starts(self.lengths, alike, self._source_lengths)

        edited = (self.starts >= 0).any(axis=1)
        observed = {*layers, *edits.copy_layers, *(edits.first_layers[edited].tolist() if packed else ())}
        # A plain branch is a whole row, and so applies even a copy that changes nothing.
        self._kept = self._needed_by(self.starts) if packed else np.arange(len(self.layout.ids))
        slots = network.tensor(self._kept)
        reads = self._reads(self.layout.paths, np.arange(len(prompts)))
        at_the_top = edits.last_layers == len(network.blocks)
        self.unedited = network.run(
            Pass(
                self.layout,
                reads=np.union1d(reads, self._needed_by(self.starts[at_the_top])),
                observers=dict.fromkeys(
                    observed, lambda hidden: hidden.index_select(0, slots.to(hidden.device))
                ),
                extends_cache=packed,
                cached_from=0 if to_continue else edits.first_layers.min(),
            )
        )

    def residuals(self, layer: int, slots: np.ndarray) -> Tensor:
        """Unedited, [slots, width]."""
        places = np.searchsorted(self._kept, slots)
        assert np.array_equal(self._kept[places], slots), "a residual was not kept"
        return self.unedited.observed[layer].index_select(0, self.network.tensor(places))

    def jobs(self, chosen: np.ndarray) -> Jobs:
        """Those marked in `chosen`, [variants, prompts], in the order in which they join a pass."""
        order = np.argsort(self.edits.first_layers, kind="stable")
        variants, prompts = np.nonzero(chosen[order])
        return Jobs(order[variants], prompts)

    def costs(self, jobs: Jobs) -> np.ndarray:
        """The tokens of each job's branch. Jobs that share a branch put them all on the first."""
        if not self.packed:
            return np.full(len(jobs), self.ways * self._longest)
        answers = np.array([sum(map(len, beginnings)) for beginnings in self.beginnings])
        own = (self.lengths + answers)[jobs.prompts] - self._starts(jobs)
        first = np.diff(jobs.variants, prepend=-1) != 0
        return np.where(self._shared(jobs), first * len(self.layout.ids), own)

    def lineages(self, jobs: Jobs) -> np.ndarray:
        """A prompt's branches follow its part of the trunk, but an edit at every token leaves it all."""
        return np.where(self._shared(jobs), len(self.lengths) + jobs.variants, jobs.prompts)

    def branch(self, jobs: Jobs, room: int = 0) -> Pass:
        """Runs the jobs. Row `job * ways + way` of the result's layout is that job's.

        If they are to be continued, the cache gets `room` for so many more tokens.
        """
        job = np.repeat(np.arange(len(jobs)), self.ways)
        rows = (jobs.prompts[:, None] * self.ways + np.arange(self.ways)).ravel()
        paths = self.layout.paths[rows, : self._longest]
        if self.packed:
            joined_to_last = self._shared(jobs) & (np.diff(jobs.variants, prepend=-1) == 0)
            starts, owners = self._starts(jobs)[job], np.cumsum(~joined_to_last)[job]
        else:
            starts, owners = np.zeros_like(job), np.arange(len(job))
        layout, origins = lay_branches(self.layout, paths, starts, owners, self.lineages(jobs)[job])
        tokens = jobs[job[layout.rows]]
        branches = Pass(
            layout,
            reads=self._reads(layout.paths, jobs.prompts) - layout.first_slot,
            changes=self.changes(tokens, layout.own_positions),
            cache=dict(self.unedited.cache),
            extends_cache=self._to_continue,
        )
        if not self.packed:
            return self.network.run(branches)

        # A token that joins early is computed as in the trunk until its edit.
        step = self.network.kernels.row_step
        together = np.arange(len(tokens)) // step * step
        joins = branches.joins = self.edits.first_layers[tokens.variants[together]]
        layers, firsts = np.unique(joins, return_index=True)
        branches.start = torch.cat(list(map(self.residuals, layers.tolist(), np.split(origins, firsts[1:]))))
        self.network.run(branches)
        if self._to_continue:
            copied = self.network.tensor(origins)
            for block, (keys, values) in branches.cache.items():
                absent = copied[len(keys) - layout.first_slot :].to(keys.device)
                branches.cache[block] = _completed(keys, absent, room), _completed(values, absent, room)
        return branches

    def changes(self, tokens: Jobs, positions: np.ndarray) -> Changes:
        """The edits of a pass, given the job and the position of each of its tokens."""

        def of_sources(layer: int, chosen: np.ndarray, at: np.ndarray) -> Tensor:
            prompts = tokens.prompts[chosen]
            rows = len(self.lengths) * self.ways + prompts
            return self.residuals(layer, self.layout.paths[rows, at % self._source_lengths[prompts]])

        lengths = self.lengths[tokens.prompts]
        return self.edits.changes(tokens.variants, positions, lengths, of_sources, self.network.tensor)

    def _needed_by(self, starts: np.ndarray) -> np.ndarray:
        """The slots at which these variants' branches may start, or from which they may copy."""
        own = np.vstack([starts % self.lengths, self.lengths - 1]).min(axis=0)
        in_source = own + np.minimum(0, self._source_lengths - self.lengths)
        paths = self.layout.paths
        firsts = np.concatenate([np.repeat(own, self.ways), in_source])[: len(paths), None]
        return np.unique(paths[(np.arange(paths.shape[1]) >= firsts) & (paths >= 0)])

    def _starts(self, jobs: Jobs) -> np.ndarray:
        """A job that edits nothing still gets its last token, to continue from."""
        return self.starts[jobs.variants, jobs.prompts] % self.lengths[jobs.prompts]

    def _shared(self, jobs: Jobs) -> np.ndarray:
        return self.edits.everywhere[jobs.variants] & (self.starts[jobs.variants, jobs.prompts] >= 0)

    def _reads(self, paths: np.ndarray, prompts: np.ndarray) -> np.ndarray:
        """The slots from each prompt's last token on."""
        lasts = np.repeat(self.lengths[prompts], self.ways) - 1
        paths = paths[: len(lasts)]
        return paths[(np.arange(paths.shape[1]) >= lasts[:, None]) & (paths >= 0)]


def _completed(stored: Tensor, absent: Tensor, room: int) -> Tensor:
    """Later tokens also attend below a branch's layer, where it equals these slots of the trunk."""
    filled = len(stored) + len(absent)
    cache = stored.new_empty(filled + room, *stored.shape[1:])
    cache[: len(stored)], cache[len(stored) : filled] = stored, stored[absent]
    return cache
