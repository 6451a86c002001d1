"""How a request is cut into passes."""

import numpy as np
import pytest

from harness.engine.budget import Budget, chunks, groups, in_packing_order
from harness.engine.layout import lay_trunk
from harness.prompts.prompt import Prompt
from tests.engine.cases import text


@pytest.mark.parametrize("seed", range(20))
def test_chunks_cover_everything_and_none_is_far_too_large(seed):
    random = np.random.default_rng(seed)
    costs = random.random(random.integers(1, 60)) ** 3 * random.choice([0.1, 1, 3])
    costs[1:] *= random.random(len(costs) - 1) < 0.7
    parts = chunks(costs, lanes=2)
    assert [part.start for part in parts] == [0, *(part.stop for part in parts[:-1])]
    assert parts[-1].stop == len(costs)
    assert all(costs[part.start] > 0 and costs[part].sum() <= 1 + costs.max() for part in parts)


def trunk_sizes(texts, tokens, packed=True):
    prompts = in_packing_order(map(Prompt, texts), packed)
    parts = [prompts[part] for part in groups(prompts, packed, Budget(tokens, 1, 256, lanes=2))]
    assert [prompt for part in parts for prompt in part] == prompts
    return [len(lay_trunk([prompt.ids for prompt in part], packed).ids) for part in parts]


def twenty_pairs(stem):
    """Each is 170 tokens beyond a common stem."""
    return [text(0, stem) + text(story, 110) + text(end, 30) for story in range(1, 21) for end in (50, 51)]


@pytest.mark.parametrize("tokens", [500, 777, 1000, 1536])
def test_groups_keep_partners_together_and_give_each_lane_as_many(tokens):
    sizes = trunk_sizes(twenty_pairs(0), tokens)
    assert sum(sizes) > 0.99 * 20 * 170 and sum(sizes) <= 20 * 170
    assert len(sizes) % 2 == 0 and max(sizes) <= tokens + 170


def test_a_beginning_longer_than_a_pass_is_not_computed_for_every_prompt():
    sizes = trunk_sizes(twenty_pairs(2000), 1000)
    assert len(sizes) <= 6 and max(sizes) <= 2000 + 1000 + 170


def test_plain_batches_count_their_padding():
    texts = [*(text(seed, 8) for seed in range(120)), text(0, 500)]
    assert trunk_sizes(texts, 1536, packed=False) == [960, 500]
