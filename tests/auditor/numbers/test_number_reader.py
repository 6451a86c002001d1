import math
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.auditor.documents import parse_document
from harness.auditor.linking.matching import Printed
from harness.auditor.linking.sites import sites_in
from harness.auditor.numbers import read_numbers

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "value", "step", "unit"),
    [
        ("0.84", 0.84, 0.01, ""),
        (".84", 0.84, 0.01, ""),
        ("0,84", 0.84, 0.01, ""),
        ("−0.84", -0.84, 0.01, ""),
        ("–0.84", -0.84, 0.01, ""),
        ("84.5 %", 84.5, 0.1, "percent"),
        ("84 per cent", 84, 1, "percent"),
        ("seventy-five percent", 75, 1, "percent"),
        ("14 percentage points", 14, 1, "points"),
        ("3.2pp", 3.2, 0.1, "points"),
        ("2.5×", 2.5, 0.1, "times"),
        ("1,234,567.5", 1234567.5, 0.1, ""),
        ("1.234,5", 1234.5, 0.1, ""),
        ("12\u202f000", 12000, 1, ""),
        ("1.2e-07", 1.2e-7, 1e-8, ""),
        ("6.8 × 10^-7", 6.8e-7, 1e-8, ""),
        ("6.8×10⁻⁷", 6.8e-7, 1e-8, ""),
        ("two thirds", 2 / 3, 0.01, ""),
    ],
)
def test_a_number_is_read_in_any_usual_form(text, value, step, unit):
    (number,) = read_numbers(f"It was {text}, we found.")
    assert (number.text, number.value, number.step, number.unit) == (text, pytest.approx(value), step, unit)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("0.97 [0.96, 0.98]", [(0.97, ""), (0.96, "low"), (0.98, "high")]),
        ("0.2 (95% CI −0.1 to 0.5)", [(0.2, ""), (95, ""), (-0.1, "low"), (0.5, "high")]),
        ("[0.1,0.2]", [(0.1, "low"), (0.2, "high")]),
        ("0.84 ± 0.02", [(0.84, ""), (0.02, "spread")]),
        ("0.70 → 0.44", [(0.7, "from"), (0.44, "to")]),
        ("fell from 0.70 to 0.44", [(0.7, "from"), (0.44, "to")]),
        ("ranged from 0.44 to 0.70", [(0.44, "least"), (0.7, "most")]),
        ("38-49%", [(38, "least"), (49, "most")]),
        ("4,6,8", [(4, ""), (6, ""), (8, "")]),
    ],
)
def test_numbers_that_belong_together_know_their_parts(text, parts):
    assert [(number.value, number.part) for number in read_numbers(text)] == parts


@pytest.mark.parametrize(
    ("text", "value"), [("it scores minus 3.3", -3.3), ("7 minus 3.3", 3.3), ("7, plus or minus 3.3", 3.3)]
)
def test_the_word_minus_is_a_sign_only_where_it_cannot_subtract(text, value):
    assert read_numbers(text)[-1].value == value


@pytest.mark.parametrize("text", ["4 of 10", "4/10", "4 out of 10", "four of the ten", "four rows in ten"])
def test_a_count_of_a_total_is_one_number(text):
    assert [(number.value, number.out_of) for number in read_numbers(text)] == [(4, 10)]


@pytest.mark.parametrize(
    ("words", "relation"),
    [
        ("about", "about"),
        ("just over", "about"),
        ("more than", "above"),
        ("no more than", "below"),
        ("p <", "below"),
    ],
)
def test_a_number_knows_whether_it_is_a_bound(words, relation):
    assert read_numbers(f"{words} 0.5")[0].relation == relation


@pytest.mark.parametrize(
    "text",
    [
        "We ran Qwen2.5-1.5B-Instruct, GPT-2 and Llama 3.1 on an A100.",
        "See Section 4.2, Table 3 and https://example.org/0.5.",
        "Layers 12, 16 and 20 were patched with seed 7.",
        "It took 3.5 hours on 2024-01-05, with version 1.2.3.",
        "We used α = 0.5, a temperature of 0.7 and `--top-p 0.95`.",
        "Grades run on a scale from 0 to 9, and chance is 50%.",
        "## 4.1 Office letters",
        "```\naccuracy 0.93\n```",
    ],
)
def test_names_places_and_settings_are_not_results(text):
    passages = parse_document(text, Path("notes.md")).passages
    assert [site.number.text for passage in passages for site in sites_in(passage)] == []


@seeded
@given(
    st.decimals(-1000, 1000, places=5), st.integers(1, 4), st.sampled_from([ROUND_HALF_UP, ROUND_HALF_DOWN])
)
def test_a_number_stands_for_what_rounds_to_it_and_nothing_else(value, places, tie):
    step = Decimal(1).scaleb(-places)
    rounded = value.quantize(step, tie)
    printed = Printed(read_numbers(f"x = {rounded:+}")[0])
    assert printed.equals(float(value))
    assert not printed.equals(float(rounded + step * Decimal("0.51")))


@seeded
@given(
    st.lists(
        st.sampled_from([*"0123456789.,-−+e%/^ ×[]()±⁻⁷٣½", "of", "10", "one", "half", "999999", "e999"])
    )
)
def test_any_text_gives_numbers_that_stand_where_they_say(pieces):
    text = "".join(pieces)
    reached = 0
    for number in read_numbers(text):
        assert reached <= number.start < number.end
        assert number.text == text[number.start : number.end]
        assert not math.isinf(number.value)
        reached = number.end
