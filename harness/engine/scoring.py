"""The answers' log probabilities for one group of prompts, under every variant."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from harness.engine import Add, Progress, Scores
from harness.engine.budget import Budget, chunks
from harness.engine.edits import Edits
from harness.engine.network import Network, Pass
from harness.engine.trunk import Trunk
from harness.prompts.prompt import Prompt


def score_group(
    network: Network,
    prompts: Sequence[Prompt],
    packed: bool,
    budget: Budget,
    progress: Progress,
    *,
    edits: Edits,
    whole: np.ndarray,
    answers: int,
    wanted: np.ndarray | bool = True,
) -> Scores:
    """`whole` marks the variants that need the whole vocabulary, and `wanted` the jobs that are run."""
    adds = {
        index: added[0]
        for index in np.flatnonzero(whole).tolist()
        if (added := [edit for edit in edits.variants[index] if isinstance(edit, Add)])
    }
    trunk = Trunk(network, prompts, edits, packed, {add.layer for add in adds.values()})
    reader = _Reader(trunk, prompts, answers, budget.whole)
    shape = len(whole), len(prompts)
    # What edits nothing keeps the unedited numbers.
    any_whole = np.broadcast_to(wanted, shape)[whole].sum(axis=0) > 0
    unedited, _ = reader.read(trunk.unedited, np.arange(len(prompts)), any_whole)
    log_probs, kl = unedited.expand(*shape, -1).clone(), unedited.new_zeros(shape)

    jobs = trunk.jobs((trunk.starts >= 0) & wanted)
    costs = trunk.costs(jobs)
    depths = len(network.blocks) + 1 - packed * edits.first_layers[jobs.variants]

    def run(chunk: slice, _: Progress) -> None:
        part = jobs[chunk]
        place = network.tensor(part.variants), network.tensor(part.prompts)
        log_probs[place], kl[place] = reader.read(trunk.branch(part), part.prompts, whole[part.variants])

    # Where depths differ, each of several lanes gets a deep pass and a shallow one.
    uneven = budget.lanes > 1 and len(set(depths)) > 1
    passes = chunks(costs / budget.tokens, budget.lanes * (2 if uneven else 1))
    network.lanes.each(
        run, passes, [costs[chunk] @ depths[chunk] for chunk in passes], budget.lanes, progress
    )

    norms = np.full(shape, np.nan)
    for index, add in adds.items():
        norms[index] = _residual_norms(trunk, add)
    divergence = np.where(whole[:, None], kl.cpu().double().numpy(), np.nan)
    return Scores(log_probs.cpu().double().numpy(), divergence, norms)


def _residual_norms(trunk: Trunk, add: Add) -> list[float]:
    """For each prompt, the mean over the tokens that are edited. Position 0 would dwarf the rest."""
    paths = [trunk.layout.paths[prompt * trunk.ways, :length] for prompt, length in enumerate(trunk.lengths)]
    edited = [path[1:] if add.tokens == "all" and len(path) > 1 else path[-1:] for path in paths]
    slots = np.unique(np.concatenate(edited))
    norms = trunk.residuals(add.layer, slots).float().norm(dim=-1).cpu().numpy()
    return [norms[np.searchsorted(slots, path)].mean() for path in edited]


class _Reader:
    """Applies the head to a pass, over the whole vocabulary only where a number depends on it."""

    def __init__(self, trunk: Trunk, prompts: Sequence[Prompt], answers: int, most_rows: int) -> None:
        self.trunk, self.network, self.most_rows = trunk, trunk.network, most_rows
        longest = max((len(answer) for prompt in prompts for answer in prompt.answers), default=1)
        self.tokens = np.full((len(prompts), answers, longest), -1)
        self.ways = np.zeros((len(prompts), answers), dtype=int)
        for index, prompt in enumerate(prompts):
            for place, answer in enumerate(prompt.answers):
                self.tokens[index, place, : len(answer)] = answer
                self.ways[index, place] = trunk.beginnings[index].index(answer[:-1])
        self.unedited = torch.empty(0)  # [prompts, vocabulary], once the trunk has been read

    def read(self, done: Pass, prompts: np.ndarray, whole: np.ndarray) -> tuple[Tensor, Tensor]:
        """Log probabilities [jobs, answers] and KL [jobs], given each job's prompt."""
        network, tensor, tokens = self.network, self.network.tensor, self.tokens[prompts]
        rows, lasts = np.arange(len(prompts)) * self.trunk.ways, self.trunk.lengths[prompts] - 1
        paths, first_slot = done.layout.paths, done.layout.first_slot
        firsts = paths[rows, lasts] - first_slot
        terms = torch.zeros(tokens.shape, device=network.device)
        kl = torch.zeros(len(prompts), device=network.device)
        # All answers start from one distribution, so its normaliser is the constant that may be left out.
        if tokens[~whole].size:
            final = done.final[tensor(firsts[~whole])]
            terms[tensor(np.flatnonzero(~whole)), :, 0] = self._logits_of(final, tokens[~whole, :, 0])

        job, answer, step = np.nonzero(
            (tokens >= 0) & (whole[:, None, None] | (np.arange(tokens.shape[2]) > 0))
        )
        ways = self.ways[prompts[job], answer] * (step > 0)
        reads = paths[rows[job] + ways, lasts[job] + step] - first_slot
        needed = np.union1d(reads, firsts[whole])
        for start in range(0, len(needed), self.most_rows):
            batch = needed[start : start + self.most_rows]
            log_probs = network.logits(done.final[tensor(batch)]).log_softmax(-1)
            inside = np.isin(reads, batch)
            place, row = (job[inside], answer[inside], step[inside]), np.searchsorted(batch, reads[inside])
            terms[tuple(map(tensor, place))] = log_probs[tensor(row), tensor(tokens[place])]
            jobs = np.flatnonzero(whole & np.isin(firsts, batch))
            next_token = log_probs[tensor(np.searchsorted(batch, firsts[jobs]))]
            if done is self.trunk.unedited:
                self._keep(prompts[jobs], next_token)
            elif len(jobs):
                kl[tensor(jobs)] = self._divergence(prompts[jobs], next_token)
        return terms.sum(-1).masked_fill(tensor(tokens[..., 0] < 0), torch.nan), kl

    def _logits_of(self, final: Tensor, tokens: np.ndarray) -> Tensor:
        """[rows, answers], from a head that has only these tokens."""
        columns, column = np.unique(tokens.clip(min=0), return_inverse=True)
        logits = self.network.logits(final, self.network.tensor(columns))
        return logits.gather(1, self.network.tensor(column.reshape(tokens.shape)))

    def _keep(self, prompts: np.ndarray, unedited: Tensor) -> None:
        if not len(self.unedited):
            self.unedited = unedited.new_empty(len(self.tokens), unedited.shape[1])
        self.unedited[self.network.tensor(prompts)] = unedited

    def _divergence(self, prompts: np.ndarray, after: Tensor) -> Tensor:
        before = self.unedited[self.network.tensor(prompts)]
        return (before - after).mul_(before.exp_()).sum(-1).clamp(min=0)
