import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from harness.errors import InputError
from harness.plan.yaml_reader import DEPTH_LIMIT, parse_yaml, read_yaml


def root(text):
    return parse_yaml(text, "f.yaml").documents[0]


def refusal(text):
    with pytest.raises(InputError) as caught:
        root(text)
    return str(caught.value)


@pytest.mark.parametrize(
    "scalar",
    ["1", "-007", "0x1F", "0o17", "1.50", "8e-1", ".5", "-.inf", "no", "True", "~", "'1'", "!!str 1"],
)
def test_scalars_are_typed_as_yaml_1_2_types_them(scalar):
    text = f"key: {scalar}"
    assert repr(root(text).value) == repr(YAML(typ="safe", pure=True).load(text))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=20), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(JSON)
def test_json_reads_as_json(value):
    assert root(json.dumps(value)).value == value


def test_source_text_and_places_are_kept():
    items = root("# note\r\nrows:\r\n  - 695e0514\r\n  - 0.80\r\n").content["rows"].content
    assert [(node.content, node.line, node.column) for node in items] == [("695e0514", 3, 5), ("0.80", 4, 5)]


def test_own_keys_beat_merged_ones_and_earlier_merges_beat_later():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}"
    assert root(text).value["c"] == {"x": 3, "y": 1, "z": 2}


def test_a_tag_is_not_acted_on(tmp_path):
    made = tmp_path / "made"
    assert root(f"!!python/object/apply:os.mkdir ['{made}']").value == [str(made)]
    assert not made.exists()


@pytest.mark.parametrize("shape", ["[{0}, {0}, {0}, {0}]", "{{<<: [{0}, {0}], a: {0}, b: {0}}}"])
def test_an_alias_bomb_is_refused(shape):
    levels = [f"l{at + 1}: &l{at + 1} " + shape.format(f"*l{at}") for at in range(30)]
    assert "aliases expand past the limit" in refusal("\n".join(["l0: &l0 {x: x}", *levels]))


def test_nesting_is_limited_through_aliases_too():
    assert root("[" * DEPTH_LIMIT + "]" * DEPTH_LIMIT).content
    assert "nest past the limit" in refusal("[" * 100_000)
    chain = [f"l{at + 1}: &l{at + 1} [*l{at}]" for at in range(DEPTH_LIMIT)]
    assert "nest past the limit" in refusal("\n".join(["l0: &l0 x", *chain]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a:\n\tb: 1", "f.yaml:2:1: YAML does not allow a tab"),
        ("a: 1\nb: \x00", "f.yaml:2: YAML does not allow the character U+0000"),
        ("a: &a [*a]", "no finished anchor &a"),
        ('a: "(\\d)"', "single quotes"),
        ('a: "\\ud800"', "backslash escapes"),
        ("a: {text} is", "quote text that starts with {"),
        ("a: [1\nb: 2", "starts on line 1"),
        ("{[a]: 1}", "cannot be a key"),
        ("a: 1\nb:\xa02\nc: 3", "line 2 has a no-break space"),
        ("<<: 1", "merges mappings only"),
    ],
)
def test_bad_yaml_names_its_cause(text, words):
    assert words in refusal(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a: 1\n'a': 2", "2:1: duplicate key 'a'"),
        ("a: 1\n---\nb: 2", "3:1: a second YAML"),
        ("a" * 99, "limit"),
    ],
)
def test_a_file_is_one_small_document_without_duplicates(tmp_path, text, words):
    (tmp_path / "f.yaml").write_text(text)
    with pytest.raises(InputError, match=words):
        read_yaml(tmp_path / "f.yaml", 50)
