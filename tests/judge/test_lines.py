import pytest
from msgspec.structs import replace

from harness.judge.lines import NOISY, judge_line
from harness.results import Criterion, Metric


def metric(value, interval=None, name="m", n=None, noise=None, step="s", **labels):
    reason = "it is undefined" if value is None else None
    return Metric(name, {"step": step, **labels}, value, n, interval, reason, noise=noise)


def judged(metrics, sweep=None, **criterion):
    return judge_line(Criterion.parse({"step": "s", "metric": "m", **criterion}), metrics, sweep)


def by_pair(*values, name="m"):
    return [
        metric(9, name=name),
        *(metric(value, name=name, pair=f"p{at}") for at, value in enumerate(values)),
    ]


@pytest.mark.parametrize(
    ("line", "passing", "failing"),
    [
        ({"at_least": 0.8}, [0.8, 5], [0.7996, 0.8 - 1e-16, -0.9]),
        ({"at_most": 0.05}, [1 / 20, 5 / 100], [0.05000001]),
        ({"above": 0}, [1e-300], [0, -0.0]),
        ({"below": 2}, [1], [2]),
        ({"between": [-1, 1]}, [-1, 0, 1], [-1.001, 1.001]),
        ({"above": 0, "at_most": 1}, [1], [0, 2]),
        ({"at_least": 2, "abs": True}, [-2, 3], [-1.9, 0]),
    ],
)
def test_a_value_is_compared_unrounded(line, passing, failing):
    assert {judged([metric(value)], **line).verdict for value in passing} == {"pass"}
    assert {judged([metric(value)], **line).verdict for value in failing} == {"fail"}


@pytest.mark.parametrize(
    ("line", "interval", "verdict"),
    [
        ({"at_least": 0.5}, (0.5, 0.9), "pass"),
        ({"above": 0.5}, (0.5, 0.9), "inconclusive"),
        ({"at_least": 0.5}, (0.1, 0.5), "inconclusive"),
        ({"above": 0.5}, (0.1, 0.5), "fail"),
        ({"between": [0, 1]}, (-1, 2), "inconclusive"),
        ({"above": 0, "below": 1}, (0, 1), "inconclusive"),
        ({"between": [0, 1]}, (1.1, 2), "fail"),
        ({"at_least": 1, "at_most": 0}, (-1, 2), "fail"),
        ({"at_least": 1, "abs": True}, (-3, 2), "inconclusive"),
        ({"at_least": 1, "abs": True}, (-3, -1), "pass"),
        ({"at_most": 1, "abs": True}, (-1, 0.5), "pass"),
        ({"at_most": 1, "abs": True}, (-1.5, 0.5), "inconclusive"),
    ],
)
def test_all_of_an_interval_must_meet_the_line_or_none_of_it(line, interval, verdict):
    assert judged([metric(sum(interval) / 2, interval)], **line).verdict == verdict


def test_a_verdict_on_the_point_alone_says_so():
    on_value = judged([metric(0.6, (0.1, 1.1), n=7)], at_least=0.5, judge="value")
    assert (on_value.verdict, on_value.reason) == ("pass", "on these 7 groups only")
    assert judged([metric(0.6, n=3)], at_least=0.5).reason == "on these 3 groups only"
    assert judged([metric(0.6, (0.5, 0.7), n=7)], at_least=0.5).reason is None
    for name in ("random_p", "answer_mass"):
        assert judged([metric(0.6, name=name, n=3)], metric=name, at_least=0.5).reason is None


@pytest.mark.parametrize(
    "metrics",
    [
        [],
        [metric(None)],
        [metric(1, step="other")],
        [metric(1, split="a"), metric(1, split="b")],
        [metric(1, k=1), metric(0, k=1.0)],
    ],
)
def test_a_missing_undefined_or_ambiguous_value_is_void(metrics):
    for skip in (False, True):
        judgment = judged(metrics, at_least=0, skip_undefined=skip)
        assert (judgment.verdict, judgment.value) == ("void", None) and judgment.reason


def test_labels_pick_a_value_and_one_with_a_single_value_may_be_left_out():
    metrics = [metric(1, set="a"), metric(2, set="a", pair="7"), metric(3, name="k", size=10, flag=True)]
    assert judged(metrics, above=0).value == 1
    assert judged(metrics, above=0, pair="7").value == 2
    assert judged(metrics, above=0, pair="7.0").verdict == "void"
    assert judged(metrics, above=0, metric="k", size="10", flag="true").value == 3


@pytest.mark.parametrize(
    ("values", "keys", "verdict", "value"),
    [
        ([0.9, 0.6, 0.7], {}, "pass", 0.6),
        ([0.9, 0.4, 0.2], {}, "fail", 0.2),
        ([0.9, None], {}, "void", None),
        ([0.2, None], {}, "fail", 0.2),
        ([0.9, None], {"skip_undefined": True}, "pass", 0.9),
        ([None, None], {"skip_undefined": True}, "void", None),
        ([], {}, "void", None),
        ([0.9, 0.1, 0.6], {"need": 2}, "pass", 0.6),
        ([0.9, 0.1, 0.4], {"need": 2}, "fail", 0.4),
        ([0.9, None, 0.4], {"need": 2}, "void", None),
        ([0.9, None], {"need": 2, "skip_undefined": True}, "void", None),
    ],
)
def test_each_holds_for_every_value_or_for_as_many_as_are_needed(values, keys, verdict, value):
    judgment = judged(by_pair(*values), pair="each", at_least=0.5, **keys)
    assert (judgment.verdict, judgment.value) == (verdict, value)


def test_what_was_skipped_is_named():
    judgment = judged(by_pair(1, None), pair="each", at_least=0, skip_undefined=True)
    assert (judgment.skipped, len(judgment.cases)) == ([{"step": "s", "pair": "p1"}], 1)


@pytest.mark.parametrize(("best", "verdict"), [(1 / 80, "pass"), (0.013, "fail")])
def test_need_scales_a_line_on_a_p_value(best, verdict):
    metrics = by_pair(0.04, best, 0.9, 0.9, name="random_p")
    judgment = judged(metrics, metric="random_p", pair="each", need=1, at_most=0.05)
    assert (judgment.verdict, judgment.line) == (verdict, {"at_most": 0.0125})


def test_minus_inherits_the_labels_that_the_other_metric_has():
    metrics = [
        *by_pair(5, 3),
        *by_pair(1, 2.5, name="k"),
        metric(2, name="whole"),
        metric(7, step="t", pair="p1"),
    ]
    values = [
        [case.value for case in judged(metrics, pair="each", above=0, minus=minus).cases]
        for minus in ({"metric": "k"}, {"metric": "whole"}, {"pair": "p0"}, {"step": "t"})
    ]
    assert values == [[4, 0.5], [3, 1], [0, -2], [None, -4]]
    assert judged(metrics, pair="p1", above=3, minus={"step": "t"}, abs=True).verdict == "pass"


def test_a_differences_interval_holds_however_its_sides_are_correlated():
    metrics = [metric(5, (4, 6)), metric(3, (1, 4.5), name="k")]
    judgment = judged(metrics, above=0, minus={"metric": "k"})
    assert (judgment.verdict, judgment.value, judgment.interval) == ("inconclusive", 2, (-0.5, 5))


@pytest.mark.parametrize(
    ("value", "interval", "verdict"),
    [
        (0.55, None, None),
        (0.45, None, None),
        (0.7, (0.55, 0.9), None),
        (0.61, None, "pass"),
        (0.3, None, "fail"),
    ],
)
def test_a_verdict_inside_the_noise_is_inconclusive(value, interval, verdict):
    judgment = judged([metric(value, interval, noise=0.1)], at_least=0.5)
    assert (judgment.verdict, judgment.reason) == (verdict or "inconclusive", None if verdict else NOISY)


def test_noise_does_not_shut_a_gate_that_was_switched_off():
    metrics = [metric(0.01, name="answer_mass", noise=0.1)]
    assert judged(metrics, metric="answer_mass", at_least=0).verdict == "pass"


@pytest.mark.parametrize(
    "keys", [{}, {"judge": "value"}, {"abs": True}, {"metric": "k", "minus": {"metric": "m"}}]
)
def test_no_line_passes_on_a_value_in_doubt_but_it_can_fail(keys):
    metrics = [replace(metric(1, (0.9, 1.1)), doubt="its gap may be noise"), metric(2, name="k")]
    judgment = judged(metrics, at_least=0.5, **keys)
    assert (judgment.verdict, judgment.reason) == ("inconclusive", "its gap may be noise")
    assert judged(metrics, at_least=5, **keys).verdict == "fail"


def test_a_job_that_gave_nothing_counts_against_each():
    sweep, metrics = {"seed": [0, 1, 2]}, [metric(1, seed=0), metric(1, seed=2)]
    assert judged(metrics, sweep, seed="each", above=0).verdict == "void"
    assert judged(metrics, sweep, seed="each", above=0, need=2).verdict == "pass"
