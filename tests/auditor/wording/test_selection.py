import random

import pytest

from harness.auditor.claims.selection import Selection
from harness.results import Metric

LABELS = {"set": ["cars", "homes", "boats"], "layer": [0, 1, 2], "pair": ["barge", "loft"]}


@pytest.mark.parametrize("seed", range(5))
def test_a_selection_narrows_as_a_plain_filter_does_whatever_it_was_asked_before(seed):
    draw = random.Random(seed)
    metrics = [
        Metric("gap", {name: draw.choice(own) for name, own in LABELS.items() if draw.random() < 0.7}, row)
        for row in range(60)
    ]
    everything = Selection(metrics)
    for _ in range(200):
        selection, expected = everything, metrics
        for dimension in draw.choices(list(LABELS), k=3):
            labels = draw.sample([*LABELS[dimension], None, "unlogged"], 3)
            selection = selection.having(dimension, labels)
            expected = [m for m in expected if m.labels.get(dimension) in labels]
            assert list(selection) == expected
        assert list(selection.whole_sets()) == ([m for m in expected if "pair" not in m.labels] or expected)
