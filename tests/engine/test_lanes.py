"""Passes side by side: the same numbers whichever lane is quicker, and a clean stop."""

import gc
import signal
import threading
import time
import warnings

import numpy as np
import pytest
import torch

from harness.engine import Add, Copy, Remove, Sampling, ignore_progress
from harness.engine.budget import Budget, chunks, groups, in_packing_order
from harness.engine.lanes import Lanes
from harness.engine.layout import lay_trunk
from harness.engine.network import Network, Pass
from harness.errors import RunError
from harness.prompts.prompt import Prompt
from tests.engine.cases import ANSWERS, VARIANTS, assert_close, engine_for, expected_log_probs, text, unit

PAIRS = [(text(seed, 20) + text(50 + seed, 5), text(seed, 20) + text(90 + seed, 3)) for seed in range(6)]
MANY = [Prompt(pair[side], ANSWERS, pair[1 - side]) for pair in PAIRS for side in range(2)]
PATIENCE = 20  # seconds that one lane waits for another, before the test fails


@pytest.fixture(autouse=True)
def two_threads():
    usual = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    assert torch.get_num_threads() == 2
    torch.set_num_threads(usual)


@pytest.fixture(autouse=True)
def small_passes(monkeypatch):
    monkeypatch.setattr("harness.engine.budget.MOST_TOKENS", {"cpu": 80})


@pytest.fixture
def before_each_pass(monkeypatch):
    run = Network.run

    def install(action):
        monkeypatch.setattr(
            Network, "run", lambda self, pass_: action(self.lanes.current) or run(self, pass_)
        )

    return install


@pytest.mark.parametrize("family", ["llama", "gpt2", "gemma2", "bloom", "mamba"])
def test_both_lanes_equal_plain_hooks(models_of, folder_of, before_each_pass, family):
    engine, reference, used = engine_for(folder_of(family)), models_of(family)[1], set()
    before_each_pass(used.add)
    found = engine.score(MANY, VARIANTS, whole=range(len(VARIANTS))).log_probs
    assert used == {0, 1}
    assert_close(found, expected_log_probs(reference, MANY, VARIANTS))
    pooled = engine.capture(MANY, [2], ["mean"])[0, 0]
    assert_close(pooled, [reference.pooled(prompt.ids, 2, "mean") for prompt in MANY])
    written = engine.sample(MANY, VARIANTS[:3], Sampling(1, 4, 0, 0, frozenset()))
    assert written == [[[reference.write(prompt, each, 4)] for prompt in MANY] for each in VARIANTS[:3]]


@pytest.mark.parametrize("prompts", [MANY, MANY[:2]], ids=["many groups", "one group"])
def test_which_lane_is_slower_changes_no_bit(folder_of, before_each_pass, prompts):
    engine, found = engine_for(folder_of("llama")), []
    engine.score(prompts, [()])  # the self-check comes first
    for slow in range(2):
        before_each_pass(lambda lane, slow=slow: time.sleep(0.02 * (lane == slow)))
        found.append(engine.score(prompts, VARIANTS).log_probs)
    assert np.array_equal(*found)


def test_the_self_check_s_group_keeps_missing_answers_missing(models_of, folder_of):
    prompts = [Prompt(text(0, 78), ((10,),)), Prompt(text(1, 70), ((10,), (11,)))]
    found = engine_for(folder_of("llama")).score(prompts, [()], whole=[0]).log_probs[0]
    assert np.isnan(found[0, 1])
    assert_close(found[1], models_of("llama")[1].log_probs(prompts[1], ()))


def test_a_finished_group_is_freed_while_others_wait(folder_of, before_each_pass):
    engine, alive = engine_for(folder_of("llama")), []
    prompts = [Prompt(text(seed, 70), ((10,),)) for seed in range(8)]
    gc.collect()
    gc.freeze()  # which leaves only new objects to look through
    try:
        before_each_pass(lambda _: alive.append(sum(type(kept) is Pass for kept in gc.get_objects())))
        engine.score(prompts, [(Remove(1, unit(seed), "all"),) for seed in range(2)])
    finally:
        gc.unfreeze()
    assert max(alive) <= 4, "a trunk and a branch in each lane"


def test_prompts_too_long_for_half_the_memory_take_one_lane(folder_of, before_each_pass):
    engine, used = engine_for(folder_of("llama"), memory_gb=1e-4), set()
    before_each_pass(used.add)
    engine.score(MANY, [(), (Copy(1, -1),), (Add(1, unit(0), "all"),)])
    assert used == {0}


def test_out_of_memory_in_one_lane_loses_no_group(folder_of, before_each_pass):
    engine = engine_for(folder_of("llama"))
    expected = engine.score(MANY, VARIANTS).log_probs
    passes = iter(range(10**6))

    def fail_once(lane):
        if next(passes) == 12:
            raise MemoryError

    before_each_pass(fail_once)
    assert_close(engine.score(MANY, VARIANTS).log_probs, expected)
    assert next(passes) > 12


def test_an_idle_lane_helps_with_the_last_task():
    lanes, both = Lanes(2), threading.Barrier(2, timeout=PATIENCE)

    def outer(parts, progress):
        lanes.each(lambda *_: both.wait(), range(parts), [1] * parts, 2, progress)

    shares = []
    lanes.each(outer, [0, 2], [1, 1], 2, shares.append)
    assert shares == sorted(shares) and shares[-1] == 1


def interrupt():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


def fail():
    raise RunError


@pytest.mark.parametrize(("trouble", "error"), [(fail, RunError), (interrupt, KeyboardInterrupt)])
def test_trouble_stops_every_lane_and_leaves_nothing_changed(trouble, error):
    lanes, both, outlasted = Lanes(2), threading.Barrier(2, timeout=PATIENCE), []
    before = threading.active_count(), warnings.filters[:], torch.backends.cuda.cudnn_sdp_enabled()

    def work(task, _):
        both.wait()
        if task:
            time.sleep(0.05)  # for the caller to be waiting
            trouble()
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            time.sleep(0.001 * (1 + lanes.current))
        outlasted.append(task)

    with pytest.raises(error):
        lanes.each(work, [0, 1], [1, 1], 2, ignore_progress)
    assert not outlasted and lanes.current == 0
    assert (threading.active_count(), warnings.filters, torch.backends.cuda.cudnn_sdp_enabled()) == before


@pytest.mark.parametrize("seed", range(20))
def test_chunks_cover_everything_and_none_is_far_too_large(seed):
    random = np.random.default_rng(seed)
    costs = random.random(random.integers(1, 60)) ** 3 * random.choice([0.1, 1, 3])
    costs[1:] *= random.random(len(costs) - 1) < 0.7
    parts = chunks(costs, lanes=2)
    assert [part.start for part in parts] == [0, *(part.stop for part in parts[:-1])]
    assert parts[-1].stop == len(costs)
    assert all(costs[part.start] > 0 and costs[part].sum() <= 1 + costs.max() for part in parts)


def grouped(stem, tokens):
    """Twenty pairs after a common stem, and how many tokens their groups compute."""
    pairs = [text(0, stem) + text(story, 110) for story in range(1, 21)]
    prompts = in_packing_order([Prompt(story + text(end, 30)) for story in pairs for end in (50, 51)], True)
    parts = [prompts[part] for part in groups(prompts, True, Budget(tokens, 1, 256, lanes=2))]
    return [len(lay_trunk([prompt.ids for prompt in part], packed=True).ids) for part in parts]


@pytest.mark.parametrize("tokens", [500, 777, 1000, 1536])
def test_groups_keep_partners_together_and_give_each_lane_as_many(tokens):
    sizes = grouped(0, tokens)
    assert sum(sizes) > 0.99 * 20 * 170 and sum(sizes) <= 20 * 170
    assert len(sizes) % 2 == 0 and max(sizes) <= tokens + 170


def test_a_beginning_longer_than_a_pass_is_not_computed_for_every_prompt():
    sizes = grouped(2000, 1000)
    assert len(sizes) <= 6 and max(sizes) <= 2000 + 1000 + 170
