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
from harness.engine.lanes import Lanes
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


@pytest.mark.parametrize("family", ["llama", "gpt2", "gemma2", "bloom"])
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


@pytest.mark.parametrize(("max_tokens", "lanes"), [(2, {0, 1}), (60, {0})])
def test_answers_too_long_for_half_the_memory_take_one_lane(folder_of, before_each_pass, max_tokens, lanes):
    engine, used = engine_for(folder_of("llama"), memory_gb=0.008), set()
    sampling = Sampling(1, max_tokens, 0, 0, frozenset())
    engine.sample(MANY, [()], sampling)  # the self-check comes first
    before_each_pass(used.add)
    engine.sample(MANY, [()], sampling)
    assert used == lanes


def test_out_of_memory_in_one_lane_leaves_the_other_s_model_as_it_was(
    models_of, folder_of, before_each_pass, monkeypatch, either_layout
):
    engine, inside, failed = engine_for(folder_of(either_layout)), threading.Event(), threading.Event()
    engine.score(MANY, [()])  # the self-check comes first
    usual, as_output = engine.network.config._attn_implementation, Network._as_output

    def linger_in_the_head(network, hidden):
        if network.lanes.current == 0 and not inside.is_set():
            inside.set()
            failed.wait(PATIENCE)
            time.sleep(0.1)
        return as_output(network, hidden)

    def fail_once(lane):
        if lane == 1 and not failed.is_set():
            inside.wait(PATIENCE)
            failed.set()
            raise MemoryError

    monkeypatch.setattr(Network, "_as_output", linger_in_the_head)
    before_each_pass(fail_once)
    found = engine.score(MANY, VARIANTS[:3], whole=range(3)).log_probs
    assert failed.is_set() and engine.network.config._attn_implementation == usual
    assert_close(found, expected_log_probs(models_of(either_layout)[1], MANY, VARIANTS[:3]))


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


@pytest.fixture
def heeding_ctrl_c():
    """A shell starts a background job with the signal ignored."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, usual)


@pytest.mark.usefixtures("heeding_ctrl_c")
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
            time.sleep(0.001)
            lanes.stop_if_failed()
        outlasted.append(task)

    with pytest.raises(error):
        lanes.each(work, [0, 1], [1, 1], 2, ignore_progress)
    assert not outlasted
    assert (threading.active_count(), warnings.filters, torch.backends.cuda.cudnn_sdp_enabled()) == before
