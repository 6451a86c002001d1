import random
from collections import Counter

import pytest

from harness.data import sets as sets_module
from harness.data.sets import read_sets
from harness.plan.templates import fill
from tests.data.studies import as_csv, complaints, plan_of, read, rows_of

PAIRS = [("pair", "label", "text"), *((pair, label, f"{pair} {label}") for pair in "xyz" for label in "ab")]
NOTES = [("label", "text"), *(("a" if at < 60 else "b", f"note {at}") for at in range(100))]
SIDES = {"match": {"answer": " {good}"}, "other": {"answer": " {bad}"}}
ANSWERED = {"prefill": "{answer}"}


def partition(rows):
    return sorted(sorted(r.text for r in rows if r.group == group) for group in {row.group for row in rows})


def test_where_and_contrast_select_rows_whatever_their_case(tmp_path):
    table = [*PAIRS, ("x", "c", "dropped")]
    row_set, _ = read(tmp_path, table, where={"Pair": ["X", "y"]}, contrast=["B", "a"])
    texts = {pair: [row_set.rows[at].text for at in both] for pair, both in row_set.pairs.items()}
    assert texts == {"x": ["x b", "x a"], "y": ["y b", "y a"]}
    assert {row.label for row in row_set.rows} == {"B", "a"}


def test_without_a_contrast_spellings_of_a_label_are_one(tmp_path):
    rows = rows_of(tmp_path, [("label", "text"), ("Cat", "1"), (" CAT ", "2"), ("1", "3"), ("1.0", "4")])
    assert Counter(row.label for row in rows) == {"cat": 2, "1": 1, "1.0": 1}


def test_a_contrast_may_tell_labels_apart_by_case(tmp_path):
    rows = rows_of(tmp_path, [("label", "text"), ("A", "1"), ("a", "2")], contrast=["A", "a"])
    assert {row.text: row.label for row in rows} == {"1": "A", "2": "a"}


@pytest.mark.parametrize(
    ("table", "entry", "said"),
    [
        (PAIRS, {"contrast": ["a", "bb"]}, "has the label 'bb'"),
        (PAIRS, {"where": {"pair": ["x", "yy"]}}, "has 'yy' in the column 'pair'\n  help: did you mean 'y'"),
        (PAIRS, {"where": {"pair": "x", "text": "y a"}}, "meets all"),
        (PAIRS, {"where": {"piar": "x"}}, "did you mean 'pair'"),
        (PAIRS, {"columns": {"group": "lable"}}, "did you mean 'label'"),
        (PAIRS, {"readout": {"chat": True, "system": "{role}"}}, "column 'role'"),
        ([("text", "Why?"), ("a", "b")], {"readout": {"prefill": "{why?}"}}, "{why?} would stay as it is"),
        ([("a", "b (en)"), ("a", "b")], {"columns": {"text": "{a} {b (en)}"}}, "rename the column"),
        (PAIRS, {"contrast": ["a", "b"], "readout": {"prompt": "${text} is"}}, "uses no column"),
        (PAIRS, {"share": [0, 0.0001]}, "holds no row"),
        (PAIRS[:-1], {"contrast": ["a", "b"]}, "rows.csv:6: pair 'z' is broken"),
        ([*PAIRS, ("z", "b", "again")], {"contrast": ["a", "b"]}, "2 of label 'b'"),
        ([*PAIRS, ("", "a", "alone")], {}, "rows.csv:8: this row has no pair"),
        ([*PAIRS, ("w", "", "what")], {"contrast": ["a", "b"]}, "rows.csv:8: the label"),
        (PAIRS, {"columns": {"group": "label"}}, "split over the groups"),
        ([("text",), ("a",)], {"contrast": ["a", "b"]}, "column 'label'"),
        ([("text", "good"), ("a", "b")], {"sides": SIDES}, "column 'bad'"),
        (
            [("text", "x"), ("a", "")],
            {"readout": {"probability": ["{x}", "b"]}},
            "rows.csv:2: the column 'x'",
        ),
    ],
)
def test_a_faulty_set_is_explained(tmp_path, table, entry, said):
    assert said in complaints(tmp_path, table, **entry)


def test_problems_come_all_at_once(tmp_path):
    message = complaints(tmp_path, [*PAIRS[:-1], ("w", "a", "")], contrast=["a", "b"])
    assert all(words in message for words in ("'z' is broken", "'w' is broken", "is empty"))


def test_cells_hold_only_the_columns_that_the_plan_uses_and_the_file_is_read_once(tmp_path, monkeypatch):
    (tmp_path / "rows.csv").write_text("text,who,frame,again,spare,about\nAnn ran,Ann,b,ann jogged,d,a run\n")
    calls, read_source = [], sets_module.read_source
    monkeypatch.setattr(sets_module, "read_source", lambda *args: calls.append(args) or read_source(*args))
    names = ("read", "build", "reword", "test", "script", "idle")
    plan = plan_of(
        tmp_path,
        sets={name: {"file": "rows.csv", "mask": {"X": ["Ann"]}} for name in names},
        readouts={"ask": {"prompt": "{text}", "logit_diff": ["{Who}", "b"]}, "frame": {"prefill": "{frame}"}},
        directions={"u": {"set": "build", "readout": "frame"}},
        steps={
            "cut": {"kind": "read", "readout": "ask", "sets": ["read"]},
            "again": {
                "kind": "paraphrase",
                "direction": "u",
                "sets": ["reword"],
                "column": "Again",
                "layer": 1,
            },
            "probe": {"kind": "probe", "readout": "frame", "set": "build", "test": ["test"]},
            "own": {"kind": "script", "sets": ["script"], "function": "a.py:b", "metrics": ["m"]},
        },
    )
    sets, problems = read_sets(plan)
    assert (problems, len(calls)) == ([], 1)
    assert {name: " ".join(sets[name].rows[0].cells) for name in names} == {
        "read": "text who",
        **dict.fromkeys(("build", "test"), "text frame"),
        "reword": "text again frame",
        "script": "text again frame spare who",
        "idle": "text",
    }
    assert sets["reword"].rows[0].cells == {"text": "X ran", "again": "X jogged", "frame": "b"}
    assert sets["idle"].rows[0].about == "a run"


def test_a_set_needs_no_text_column_if_no_template_uses_it(tmp_path):
    (row,) = rows_of(tmp_path, "q,ctx,id\nWhy?,It rained.,1\n", readout={"prompt": "{ctx} {q}"})
    assert row.cells == {"text": "It rained.\nWhy?", "ctx": "It rained.", "q": "Why?"}


@pytest.mark.parametrize(("header", "typed"), [("पाठ", "पाठ"), ("ข้อความ", "ข้อความ"), ("Café", "cafe\u0301")])
def test_a_template_names_a_column_in_any_script(tmp_path, header, typed):
    (row,) = rows_of(tmp_path, [(header, "id"), ("a", "1")], columns={"text": f"{{{typed}}}!"})
    assert row.text == "a!"


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ('{"say": "{text}"} {a, b} ${text}', '{"say": "x"} {a, b} ${text}'),
        ('{{"a": {{"b": 1}}}} {{{text}}}', '{"a": {"b": 1}} {x}'),
        ('{"a": 1}} { Text }', '{"a": 1} x'),
    ],
)
def test_braces_around_what_is_no_column_stay_text(template, filled):
    assert fill(template, {"text": "x"}) == filled


def test_a_key_knows_a_copied_row(tmp_path):
    (original,) = rows_of(tmp_path, [("text", "label"), ("Ann’s dog ran, fast.", "a")])
    copy = [("body", "label"), ("ANN'S  dog\nran , fast .", "b")]
    (copied,) = rows_of(tmp_path, copy, columns={"text": "{label}: {body}!"}, mask={"X": ["Ann"]})
    (other,) = rows_of(tmp_path, [("text",), ("Ann’s dog ran, last.",)])
    assert original.key == copied.key != other.key
    assert copied.text == "b: X'S  dog\nran , fast .!"


def test_sides_make_pairs_whose_names_survive_reordering(tmp_path):
    table = [("text", "good", "bad"), ("q", "1", "2"), ("q", "3", "4"), ("r", "5", "6")]
    entry = {"sides": SIDES, "contrast": ["match", "other"], "readout": ANSWERED}
    row_set, _ = read(tmp_path, table, **entry)
    answers = {tuple(row_set.rows[at].cells["answer"] for at in both) for both in row_set.pairs.values()}
    assert answers == {(" 1", " 2"), (" 3", " 4"), (" 5", " 6")}
    assert partition(row_set.rows) == [["q"] * 4, ["r"] * 2]
    assert rows_of(tmp_path, table, **entry) == rows_of(tmp_path, [table[0], *table[:0:-1]], **entry)


def test_sides_keep_stated_pairs_and_groups(tmp_path):
    table = [("pair", "group", "text", "good", "bad"), ("p", "g", "q", "1", "2"), ("r", "h", "q", "3", "4")]
    rows = rows_of(tmp_path, table, sides=SIDES, readout=ANSWERED)
    assert {(row.pair, row.group) for row in rows} == {("p", "g"), ("r", "h")}


def test_groups_with_the_same_text_are_one(tmp_path):
    table = [
        ("group", "text"),
        ("1", "a"),
        ("1", "b"),
        ("2", "B"),
        ("2", "c"),
        ("g", "d"),
        ("G", "e"),
        ("3", "f"),
    ]
    assert partition(rows_of(tmp_path, table)) == [["B", "a", "b", "c"], ["d", "e"], ["f"]]


def test_texts_that_masking_makes_the_same_are_one_group(tmp_path):
    rows = rows_of(tmp_path, "text\nAnn ran\nBo ran\nBo sat\n", mask={"X": ["Ann", "Bo"]})
    assert partition(rows) == [["X ran", "X ran"], ["X sat"]]


def test_renaming_and_reordering_change_neither_order_nor_share(tmp_path):
    renamed = [
        ("zyx"["xyz".index(pair)], {"a": "z", "b": "c"}[label], text) for pair, label, text in PAIRS[1:]
    ]
    notes = [({"a": "z", "b": "c"}[label], text) for label, text in NOTES[1:]]
    for table, other in ((PAIRS, renamed), (NOTES, notes)):
        random.Random(0).shuffle(other)
        texts = [
            [row.text for row in rows_of(tmp_path, t, share=[0, 0.7])] for t in (table, [table[0], *other])
        ]
        assert texts[0] == texts[1]


@pytest.mark.parametrize("seed", range(3))
def test_stretches_are_stratified_and_part_the_rows(tmp_path, seed):
    parts = [rows_of(tmp_path, NOTES, seed=seed, share=share) for share in ([0, 0.7], [0.7, 0.8], [0.8, 1])]
    assert [Counter(row.label for row in part) for part in parts] == [
        {"a": 42, "b": 28},
        {"a": 6, "b": 4},
        {"a": 12, "b": 8},
    ]
    assert len({row.text for part in parts for row in part}) == 100


def test_a_share_moves_with_the_seed_and_not_with_mask_or_template(tmp_path):
    def keys(**entry):
        return {row.key for row in rows_of(tmp_path, NOTES, share=[0, 0.5], **entry)}

    assert keys() == keys(mask={"N": ["1", "2", "3"]}, columns={"text": "Read: {text}"}) != keys(seed=1)


def test_a_share_splits_no_group(tmp_path):
    table = as_csv([("group", "label", "text"), *((at % 20, "ab"[at % 3 > 0], at) for at in range(90))])
    first, second = (rows_of(tmp_path, table, share=share) for share in ([0, 0.5], [0.5, 1]))
    assert len(first) + len(second) == 90
    assert {int(row.text) % 20 for row in first}.isdisjoint(int(row.text) % 20 for row in second)


def test_a_pair_typed_in_two_cases_is_one_but_two_whole_pairs_stay_two(tmp_path):
    retyped = [*PAIRS[:-1], ("Z", "b", "z b")]
    assert rows_of(tmp_path, retyped, contrast=["a", "b"]) == rows_of(tmp_path, PAIRS, contrast=["a", "b"])
    row_set, _ = read(tmp_path, [*PAIRS, ("Z", "a", "1"), ("Z", "b", "2")], contrast=["a", "b"])
    assert sorted(row_set.pairs) == ["Z", "x", "y", "z"]
