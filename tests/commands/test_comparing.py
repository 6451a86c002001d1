import pytest

from harness.commands.stages.comparing import differences
from harness.results import Metric, Results


@pytest.mark.parametrize(
    ("metric", "later", "reread", "differs"),
    [
        ("layer_f1", 0.804, True, False),
        ("layer_f1", 0.82, True, True),
        ("layer_f1", 0.804, False, True),
        ("kept_gap", 0.804, True, True),
    ],
)
def test_only_a_probe_read_again_may_differ_by_a_borderline_row(metric, later, reread, differs):
    first, second = (Results(metrics=[Metric(metric, {"step": "a"}, value, n=270)]) for value in (0.8, later))
    assert bool(list(differences(first, second, 1e-3, reread=reread))) == differs
