"""What the model writes for one group of prompts, with each variant's edits applied at every new token."""

from collections.abc import Sequence

import numpy as np

from harness.engine import Progress, Sampling
from harness.engine.budget import Budget, chunks
from harness.engine.choosing import OVERFLOWED, choose, uniforms
from harness.engine.edits import Edits
from harness.engine.layout import lay_next
from harness.engine.network import Network, Pass
from harness.engine.trunk import Jobs, Trunk
from harness.prompts.prompt import Ids, Prompt

ENDED = -1


def answer_in(written: np.ndarray) -> Ids | None:
    return None if OVERFLOWED in written else tuple(written[written != ENDED].tolist())


def sample_group(
    network: Network,
    prompts: Sequence[Prompt],
    packed: bool,
    budget: Budget,
    progress: Progress,
    *,
    edits: Edits,
    sampling: Sampling,
) -> np.ndarray:
    """[variants, prompts, count, max_tokens], filled with `ENDED` after an answer's end.

    Plain rows cannot be padded here, so a group that is not packed is one prompt.
    """
    count, most = sampling.count, sampling.max_tokens
    trunk = Trunk(network, prompts, edits, packed, edits.first_layers.tolist(), to_continue=True)
    draws = np.array(
        [[uniforms(sampling.seed, p.ids, index, most) for index in range(count)] for p in prompts]
    )
    written = np.full((len(edits.variants), len(prompts), count, most), ENDED)

    jobs = trunk.jobs(np.ones(written.shape[:2], dtype=bool))
    job, index = np.divmod(np.arange(len(jobs) * count), count)
    prompt_costs = trunk.costs(jobs)[job] * ((index == 0) | (not packed))
    shares = np.maximum(prompt_costs / budget.tokens, (prompt_costs + most) / budget.cached)
    shares = np.maximum(shares, 1 / budget.whole)

    def run(chunk: slice, _: Progress) -> None:
        samples = jobs[job[chunk]]
        # Packed samples of one job continue one branch.
        branched, rows = np.unique(job[chunk], return_inverse=True) if packed else (job[chunk], None)
        last = trunk.branch(jobs[branched], room=len(samples) * (most - 1))
        rows = np.arange(len(samples)) if rows is None else rows
        written[samples.variants, samples.prompts, index[chunk]] = _write(
            trunk, last, rows, samples, draws[samples.prompts, index[chunk]], sampling
        )

    batches = chunks(shares, budget.lanes)
    network.lanes.each(run, batches, [shares[chunk].sum() for chunk in batches], budget.lanes, progress)
    return written


def _write(
    trunk: Trunk, last: Pass, rows: np.ndarray, samples: Jobs, draws: np.ndarray, sampling: Sampling
) -> np.ndarray:
    """[samples, max_tokens]. Each sample continues its row of the last pass."""
    network = trunk.network
    written = np.full(draws.shape[:2], ENDED)
    running, ended = np.arange(len(samples)), np.zeros(len(samples), dtype=bool)
    for step in range(sampling.max_tokens):
        positions = trunk.lengths[samples.prompts[running]] + step
        tokens = last.layout.paths[rows, positions - 1] - last.layout.first_slot
        logits = network.logits(last.final[network.tensor(tokens)])
        ids = choose(logits, draws[running, step], sampling.temperature)
        ended[running] |= np.isin(ids, list(sampling.stop))
        written[running, step] = np.where(ended[running], ENDED, ids)
        ended[running] |= ids == OVERFLOWED
        if ended.all() or step + 1 == sampling.max_tokens:
            break
        if trunk.packed:  # the model's own cache keeps all its rows
            going = ~ended[running]
            running, rows, ids, positions = running[going], rows[going], ids[going], positions[going]
        layout = lay_next(last.layout, rows, ids.clip(min=0), positions, trunk.lineages(samples[running]))
        rows = layout.rows
        changes = trunk.changes(samples[running], positions)
        last = network.run(Pass(layout, reads=rows, changes=changes, cache=last.cache, extends_cache=True))
    return written
