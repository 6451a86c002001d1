import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness.display.numbers import interval, number, percentage
from harness.reporting.words import pass_line
from harness.results import COMPARISONS, Criterion

FLOATS = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("value", "lines", "text"),
    [
        (0.7996, [], "0.800"),
        (0.7996, [0.8], "0.7996"),
        (0.80004, [0.8], "0.80004"),
        (0.8, [0.8], "0.800"),
        (0.0625, [0.0625], "0.0625"),
        (0.1 + 0.2, [0.3], "0.30000000000000004"),
        (-0.00004, [], "-4.0e-05"),
        (0.00432, [], "0.0043"),
        (-0.0, [], "0"),
        (23.0, [], "23"),
        (1234.5678, [], "1234.57"),
        (None, [], "undefined"),
    ],
)
def test_a_value_prints_with_the_digits_that_its_verdict_needs(value, lines, text):
    assert number(value, lines) == text


def test_both_ends_of_an_interval_keep_their_side():
    assert interval((0.79999, 1.00002), iter([0.8, 1])) == "[0.79999, 1.00002]"


def test_a_narrow_interval_is_not_a_point():
    assert interval((0.9808, 0.9812)) == "[0.9808, 0.9812]"
    assert interval((0.99998, 1.00001)) == "[0.99998, 1.00001]"


@pytest.mark.parametrize(
    ("share", "lines", "text"),
    [(0.65, [], "65.0%"), (0.7996, [0.8], "79.96%"), (0.9999999, [0.9], "100.0%"), (1, [], "100%")],
)
def test_a_percentage_has_the_digits_of_its_share(share, lines, text):
    assert percentage(share, lines) == text


@settings(derandomize=True, max_examples=300, deadline=None)
@given(FLOATS, st.floats(-1e-3, 1e-3), FLOATS)
@example(math.nextafter(0.8, 0), 2e-16, 0.8)
def test_a_printed_value_compares_with_any_line_as_the_value_does(value, offset, far):
    lines = [value * (1 + offset), far]
    printed = float(number(value, lines))
    assert all(compare(printed, at) == compare(value, at) for compare in COMPARISONS.values() for at in lines)


@pytest.mark.parametrize(
    ("entry", "sentence"),
    [
        ({"set": "fresh", "at_least": 0.8}, "gap in step a on set fresh is at least 0.8"),
        ({"pair": "each", "between": [1, 2.5]}, "gap in step a is between 1 and 2.5 for each pair"),
        (
            {"set": "each", "need": 2, "above": 0},
            "gap in step a is above 0 for at least 2 of the values of set",
        ),
        (
            {"abs": True, "minus": {"step": "b"}, "below": 0.123456789},
            "the magnitude of gap in step a, minus gap in step b, is below 0.123456789",
        ),
        (
            {"at_most": 1, "judge": "value", "needs": ["x"], "decides": False},
            "gap in step a is at most 1; judged on the value alone; void unless x passed; "
            "outside the run's verdict",
        ),
    ],
)
def test_a_pass_line_says_all_that_the_criterion_does(entry, sentence):
    assert pass_line(Criterion.parse({"step": "a", "metric": "gap"} | entry)) == sentence
