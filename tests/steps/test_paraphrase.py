import re

import pytest

from tests.steps.by_hand import assert_metrics, estimate, gap, key, mean
from tests.steps.studies import one, pairs, pilot, readings, write_plan

BUILD = pairs(3, start=7)
ROWS = [row | {"again": row["text"] if at < 2 else f"So {row['text']}"} for at, row in enumerate(pairs(5))]
FRAME = "Story: {text}"


@pytest.fixture(scope="module")
def results(folder, tiny):
    shared = {"kind": "paraphrase", "direction": "d", "sets": ["s"], "layer": 2}
    steps = {
        "given": shared | {"column": "Again"},
        "written": shared | {"prompt": "{text} Again:", "max_tokens": 6},
        "copied": shared | {"column": "text"},
        "nowhere": shared | {"column": "again", "direction": "last", "layer": 0},
    }
    plan = write_plan(
        folder,
        tiny,
        {"build": BUILD, "s": ROWS},
        sets={"s": {"mask": {"X": ["so", "the"]}}},
        readouts={"frame": {"prompt": FRAME}},
        directions={"d": {"set": "build", "readout": "frame", "pooling": "mean"}, "last": {"set": "build"}},
        steps=steps,
    )
    return pilot(plan)


def masked(text):
    return re.sub(r"(?i)\b(so|the)\b", "X", text)


def by_hand(model, rewordings):
    framing = {"pooling": "mean", "template": FRAME}
    before, after = (
        model.pool([{"text": masked(text)} for text in texts], 2, **framing)
        @ model.direction(BUILD, 2, **framing)
        for texts in ([row["text"] for row in ROWS], rewordings)
    )
    rows = [row | {"value": b, "moved": abs(a - b)} for row, b, a in zip(ROWS, before, after, strict=True)]
    return {
        key("projection_shift", set="s"): estimate(
            lambda own: mean(own, "moved") / abs(gap(own)), rows, low=0
        )
    }


def test_given_rewordings_are_masked_framed_and_projected(results, hooks):
    expected = by_hand(hooks, [row["again"] for row in ROWS]) | {key("unchanged", set="s"): (2, 5, None)}
    assert_metrics(results, "given", expected)


def test_the_model_writes_rewordings_greedily(results, hooks):
    prompts = [hooks.prompt({"text": masked(row["text"])}, (), "{text} Again:") for row in ROWS]
    written = [hooks.tokenizer.decode(hooks.write(prompt, (), 6, stop=[1])).strip() for prompt in prompts]
    assert sorted(readings(results, "written")["rewordings"]) == sorted(map(masked, written))
    assert_metrics(results, "written", by_hand(hooks, written), only=True)


def test_no_gap_in_projection_is_no_success(results):
    assert "no gap" in one(results, "projection_shift", "nowhere", set="s").reason


def test_texts_that_were_not_reworded_can_pass_no_line(results):
    shift = one(results, "projection_shift", "copied", set="s")
    assert (shift.value, shift.doubt) == (0, "every rewording is the text again")
