from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from harness.data.rows import Row, RowSet
from harness.engine import Copy
from harness.judge.lines import judge_line
from harness.results import Criterion
from harness.steps.partners import partners_in
from tests.steps.by_hand import UNDEFINED, Model, assert_metrics, by_pair, estimate, key, mean, point
from tests.steps.studies import LOGIT_DIFF, one, pairs, pilot, readings, unpaired, write_plan
from tests.tiny import LAYERS

ROWS = {
    "paired": pairs(6),
    "short": pairs(2, start=2),
    "uneven": [row | {"text": row["text"] + " Yes." * (at % 2)} for at, row in enumerate(pairs(2))],
    "loose": unpaired(pairs(6))[1:],
    "alike": [
        row | {"text": f"{'!' * (at // 2)}The film is {'good' if at % 2 else 'bad'}"}
        for at, row in enumerate(pairs(6))
    ],
    "same": [row | {"text": "The film is"} for row in pairs(1)],
}
STEPS = {
    "last": {"sets": ["paired", "uneven"]},
    "grid": {"sets": ["short"], "tokens": "each", "layers": [3, 1]},
    "from_end": {"sets": ["uneven"], "tokens": -2, "layers": [2]},
    "from_start": {"sets": ["uneven"], "tokens": 9, "layers": [0, 1]},
    "loose": {"sets": ["loose"], "layers": [2, 4]},
    "same": {"sets": ["same"], "layers": [2]},
    "alike": {"sets": ["alike"]},
}


@pytest.fixture(scope="module")
def results(folder, tiny):
    steps = {name: {"kind": "patch", "readout": "r", **step} for name, step in STEPS.items()}
    return pilot(write_plan(folder, tiny, ROWS, readouts={"r": LOGIT_DIFF}, steps=steps))


def logit_diff(model, row, *edits, source=None):
    first, second = model.log_probs(model.prompt(row, source=source), edits)
    return first - second


def by_hand(model, couples, layers, position, **labels):
    """The metrics of one position."""
    expected, entered = {}, []
    plain = [[logit_diff(model, row) for row in couple] for couple in couples]
    for layer in layers:
        copy = Copy(layer, position)
        cases = [
            {
                "text": str(at),
                "gap": first - second,
                "patched": (patched := logit_diff(model, b, copy, source=a)),
                "shift": patched - second,
                "back": first - logit_diff(model, a, copy, source=b),
            }
            for at, ((a, b), (first, second)) in enumerate(zip(couples, plain, strict=True))
        ]
        statistics = {
            "recovered": lambda own: mean(own, "shift") / mean(own, "gap"),
            "recovered_reverse": lambda own: mean(own, "back") / mean(own, "gap"),
            "patched": lambda own: mean(own, "patched"),
            "shift": lambda own: mean(own, "shift"),
        }
        expected |= {key(name, layer=layer, **labels): estimate(f, cases) for name, f in statistics.items()}
        entered += [layer] if statistics["recovered"](cases) >= 0.5 else []
    return expected | {key("entry_layer", **labels): point(min(entered), cases) if entered else UNDEFINED}


def unedited(model, couples, name):
    cases = [
        {"text": str(at), "a": a["value"], "b": b["value"], "mass": min(a["mass"], b["mass"])}
        for at, (a, b) in enumerate(map(model.read, couples))
    ]
    return {
        key("mean", set=name, label="a"): estimate(lambda own: mean(own, "a"), cases),
        key("mean", set=name, label="b"): estimate(lambda own: mean(own, "b"), cases),
        key("gap", set=name): estimate(lambda own: mean(own, "a") - mean(own, "b"), cases),
        key("answer_mass", set=name): point(min(case["mass"] for case in cases), cases),
    }


@pytest.mark.parametrize("step", ["last", "from_end", "from_start"])
def test_one_position_equals_plain_hooks(results, hooks, step):
    layers, position, expected = (
        STEPS[step].get("layers", range(LAYERS + 1)),
        STEPS[step].get("tokens", -1),
        {},
    )
    for name in STEPS[step]["sets"]:
        couples = list(by_pair(ROWS[name]).values())
        expected |= unedited(hooks, couples, name) | by_hand(hooks, couples, layers, position, set=name)
    assert_metrics(results, step, expected)


def test_the_last_layer_recovers_everything_and_layer_0_nothing(results):
    ends = [one(results, "recovered", "last", set="paired", layer=layer).value for layer in (0, LAYERS)]
    assert ends == pytest.approx([0, 1], abs=1e-4)


def test_each_position_is_read_from_the_pairs_that_have_it(results, hooks):
    couples = list(by_pair(ROWS["short"]).values())
    lengths = [len(hooks.prompt(first).ids) for first, _ in couples]
    expected = unedited(hooks, couples, "short")
    assert len(set(lengths)) == 2
    for position in range(max(lengths)):
        long = [couple for couple, length in zip(couples, lengths, strict=True) if position < length]
        expected |= {
            key(name, **dict(labels), position=position): value
            for (name, *labels), value in by_hand(hooks, long, [1, 3], position, set="short").items()
        }
    assert_metrics(results, "grid", expected)


def test_unpaired_rows_are_paired_by_the_seed_and_the_spare_one_is_named(results, hooks):
    rows = {hooks.prompt(row).ids: row for row in ROWS["loose"]}
    used = [rows[tuple(ids)] for ids in readings(results, "loose")["sets"][0][0]["ids"]]
    assert [row["label"] for row in used] == ["a", "b"] * 5
    assert len({row["text"] for row in used}) == 10
    couples = list(zip(used[::2], used[1::2], strict=True))
    expected = unedited(hooks, couples, "loose") | by_hand(hooks, couples, [2, 4], -1, set="loose")
    assert_metrics(results, "loose", expected)
    assert results.steps["loose"].notes == ["Rows of loose that had no partner were left out: 1."]


def test_nothing_is_recovered_of_a_gap_that_is_not_there(results):
    recovered = one(results, "recovered", "same", set="same", layer=2)
    assert (recovered.value, recovered.reason) == (None, "there is no unedited gap")
    assert one(results, "entry_layer", "same", set="same").value is None


@pytest.mark.parametrize(
    "line",
    [
        {"metric": "recovered", "layer": 3, "above": -1e6},
        {"metric": "recovered_reverse", "layer": 3, "above": -1e6, "judge": "value"},
        {"metric": "entry_layer", "at_least": 1},
    ],
)
def test_no_ratio_passes_on_a_gap_that_may_be_noise(results, line):
    def verdict(step, name):
        return judge_line(Criterion.parse({"step": step, "set": name, **line}), results.metrics).verdict

    (low, high), sure = (
        one(results, "gap", "last", set="paired").interval,
        one(results, "gap", "alike", set="alike").interval,
    )
    assert low < 0 < high and sure[0] * sure[1] > 0
    assert (verdict("last", "paired"), verdict("alike", "alike")) == ("inconclusive", "pass")


def test_the_last_layer_still_checks_the_patch_on_such_a_gap(results):
    line = {"step": "last", "set": "paired", "metric": "recovered", "layer": LAYERS, "between": [0.99, 1.01]}
    assert judge_line(Criterion.parse(line), results.metrics).verdict == "pass"


def row_set(groups):
    rows = [(label, f"g{at}") for at, labels in enumerate(groups) for label in labels]
    blank = Row({"text": ""}, None, None, "", "")
    own = (replace(blank, label=label, group=group, key=str(at)) for at, (label, group) in enumerate(rows))
    return RowSet("rows", tuple(own), ("a", "b"))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.text("ab", min_size=1, max_size=5), max_size=12), st.integers(0, 9))
def test_partners_use_a_row_once_and_never_split_a_group_between_units(groups, seed):
    own = row_set([*groups, "a", "b"])
    partners = partners_in(own, seed)
    assert {(own.rows[p.first].label, own.rows[p.second].label) for p in partners} == {("a", "b")}
    assert max(Counter(row for p in partners for row in p[:2]).values()) == 1
    placed = {(own.rows[row].group, p.unit) for p in partners for row in p[:2]}
    assert len(placed) == len(dict(placed))
    assert 2 * len(partners) >= min(Counter(row.label for row in own.rows).values())


def test_groups_of_unequal_sizes_are_not_chained_into_one_unit():
    assert len({p.unit for p in partners_in(row_set(["a" * 7] * 6 + ["b" * 6] * 7), 0)}) >= 3
    assert len({p.unit for p in partners_in(row_set(["aaa"] * 6 + ["b"] * 18), 0)}) == 6
    assert partners_in(row_set("ab" * 9), 0) != partners_in(row_set("ab" * 9), 1)


def test_gpt2_moves_the_name_to_the_last_token_in_its_later_blocks(tmp_path):
    gpt2 = "openai-community/gpt2"
    story = "After {} and {} finished the hike, {} handed the map to"
    rows = [
        {"pair": to, "label": label, "text": story.format(to, by, giver), "to": f" {to}", "by": f" {by}"}
        for to, by in [("Sarah", "Peter"), ("David", "Emma")]
        for label, giver in (("a", by), ("b", to))
    ]
    steps = {"patch": {"kind": "patch", "readout": "name", "sets": ["names"], "layers": [4, 11]}}
    readouts = {"name": {"logit_diff": ["{to}", "{by}"]}}
    results = pilot(write_plan(tmp_path, gpt2, {"names": rows}, readouts=readouts, steps=steps))
    model = Model(gpt2)
    model.prompt = lambda row, source=None: Model.prompt(model, row, (row["to"], row["by"]), "{text}", source)
    expected = by_hand(model, list(by_pair(rows).values()), [4, 11], -1, set="names")
    assert_metrics(results, "patch", expected, only=True)
    early, late = (metric.value for metric in results.select("recovered"))
    assert abs(early) < 0.1 and late > 0.9
