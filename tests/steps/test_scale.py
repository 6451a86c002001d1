"""Scoring and judging do work in proportion to their input. Lines of Python are counted, not seconds."""

import pytest
from msgspec.structs import replace

from benchmarks.simulated import Model, measure
from harness.judge.lines import judge_line
from harness.results import Criterion
from harness.stats.draws import generator
from tests.steps.counting import lines_of

RANDOM = {"layer": 1, "random": {"count": 9, "draw": "shuffled"}}
STEPS = [
    {"kind": "read"},
    {"kind": "ablate", **RANDOM},
    {"kind": "steer", "amplitudes": [1], "unit": "sd", **RANDOM},
    {"kind": "patch", "layers": "all", "tokens": "each"},
]
EACH_PAIR = Criterion.parse(
    {"step": "s", "metric": "gap", "pair": "each", "minus": {"metric": "auc"}, "above": 0}
)


def lines_run(step, pairs, paired):
    model = Model(generator(0))
    sets = {name: model.rows(name, ["ab"] * pairs, 2, paired=paired) for name in ("build", "test")}

    def work():
        metrics = measure(model, sets, step | {"sets": ["test"]})
        judge_line(EACH_PAIR, [replace(m, labels=m.labels | {"step": "s"}) for m in metrics])

    return lines_of(work)


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("step", STEPS, ids=lambda step: step["kind"])
def test_eight_times_the_rows_is_at_most_eight_times_the_work(step, paired):
    lines_run(step, 5, paired)  # imports
    assert lines_run(step, 160, paired) <= 8 * lines_run(step, 20, paired)
