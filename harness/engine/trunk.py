"""A group of prompts run once without edits, and the branches that variants grow from it.

A *job* is one prompt under one variant. Its branch holds the tokens from the first that is edited, and joins
the pass at the first layer that is edited. All before and below is the trunk's.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import torch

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
    ) -> None:
        """`layers` are those whose residuals the caller needs, beyond what the edits do."""
        self.network, self.edits, self.packed = network, edits, packed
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
        kept = {*layers, *edits.copy_layers, *(edits.first_layers[edited].tolist() if packed else ())}
        self.unedited = network.run(
            Pass(
                self.layout,
                reads=self._reads(self.layout.paths, np.arange(len(prompts))),
                observers=dict.fromkeys(kept, torch.clone),
                extends_cache=packed,
            )
        )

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

    def branch(self, jobs: Jobs, *, to_continue: bool = False) -> Pass:
        """Runs the jobs. Row `job * ways + way` of the result's layout is that job's."""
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
            extends_cache=to_continue,
        )
        if not self.packed:
            return self.network.run(branches)

        joins = branches.joins = self.edits.first_layers[tokens.variants]
        copied = self.network.tensor(origins)
        layers, counts = np.unique(joins, return_counts=True)
        residuals = self.unedited.observed
        parts = zip(layers.tolist(), copied.split(counts.tolist()), strict=True)
        branches.start = torch.cat([residuals[layer].index_select(0, part) for layer, part in parts])
        self.network.run(branches)
        if to_continue:  # later tokens also attend below a branch's layer, where it equals the trunk
            for block, (keys, values) in branches.cache.items():
                absent = copied[len(keys) - layout.first_slot :].to(keys.device)
                branches.cache[block] = torch.cat([keys, keys[absent]]), torch.cat([values, values[absent]])
        return branches

    def changes(self, tokens: Jobs, positions: np.ndarray) -> Changes:
        """The edits of a pass, given the job and the position of each of its tokens."""

        def source_slots(chosen: np.ndarray, at: np.ndarray) -> np.ndarray:
            prompts = tokens.prompts[chosen]
            rows = len(self.lengths) * self.ways + prompts
            return self.layout.paths[rows, at % self._source_lengths[prompts]]

        lengths = self.lengths[tokens.prompts]
        return self.edits.changes(
            tokens.variants, positions, lengths, source_slots, self.unedited.observed, self.network.tensor
        )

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
