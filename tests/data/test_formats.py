"""However a file was saved, it gives the same rows or a message naming the cause."""

import io
import json
import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from harness.data import sources
from harness.data.tables import read_table
from tests.data.studies import as_csv, complaints, read, rows_of

HEADER = ["pair", "label", "text", "answer", "dose"]
ROWS = [
    ["1", "no", 'José said "stop", twice.\n\nIt’s fine; really.', " Mary", "0.5"],
    ["1", "True", "A café, a bar, a {shop}", " John", "1.250"],
    ["1.0", "no", "=1+1", "x", "2"],
    ["1.0", "True", "Nothing else.", " 7", "-3.75"],
]
TABLE = [HEADER, *ROWS]
CLEAN = as_csv(TABLE)
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SET = {"contrast": ["True", "no"], "readout": {"prompt": "{text} {dose}", "logit_diff": ["{answer}", "b"]}}
SHOUTED = [[f" {name.upper()} " for name in HEADER], *([f"{p} ", f" {x.upper()} ", *r] for p, x, *r in ROWS)]


def as_parquet(objects):
    file = io.BytesIO()
    parquet.write_table(pa.Table.from_pylist(objects) if isinstance(objects, list) else objects, file)
    return file.getvalue()


SAVED = {
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "utf16.txt": as_csv(TABLE, delimiter="\t").encode("utf-16"),
    "windows.CSV": CLEAN.encode("cp1252"),
    "decomposed.csv": unicodedata.normalize("NFD", CLEAN),
    "tabs.tsv": as_csv(TABLE, delimiter="\t"),
    "commas.tsv": CLEAN,
    "german.csv": "sep=;\n" + as_csv([[*row[:4], row[4].replace(".", ",")] for row in TABLE], delimiter=";"),
    "shouted.csv": as_csv(SHOUTED),
    "gaps.csv": as_csv([[], [""] * 5, HEADER, [], *ROWS[:2], [" "] * 5, *ROWS[2:], []]),
    "title.csv": "Stories, second draft\n\n" + CLEAN,
    "wide-title.csv": as_csv([["Stories", "", "", "", ""], ["a", "b", "c", "d", "e"], *TABLE]),
    "empty-columns.csv": as_csv([["", *row, "", ""] for row in TABLE]),
    "index.csv": as_csv([[at or "", *row] for at, row in enumerate(TABLE)]),
    "reordered.csv": as_csv([row[::-1] for row in (HEADER, *ROWS[::-1])]),
    "joined.csv": as_csv([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "list.json": json.dumps(OBJECTS, indent=2).replace('"1.250"', "1.250").replace('"1.0"', "1.0"),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, OBJECTS)).replace('"True"', "true"),
    "lines.json": "\n".join(json.dumps({**row, "unused": [{}]}) for row in OBJECTS),
    "rows.yaml": json.dumps(OBJECTS).replace('"no"', "no").replace('"True"', "True").replace('"1.0"', "1.0"),
    "rows.parquet": as_parquet([{**row, "unused": [1.5]} for row in OBJECTS]),
}


def test_cells_are_text_as_typed(tmp_path):
    rows = rows_of(tmp_path, CLEAN, **SET)
    found = [[row.pair, row.label, row.text, row.cells["answer"], row.cells["dose"]] for row in rows]
    assert sorted(found) == sorted(ROWS)


@pytest.mark.parametrize("name", SAVED)
def test_a_file_saved_another_way_gives_the_same_rows(tmp_path, name):
    assert rows_of(tmp_path, SAVED[name], name, **SET) == rows_of(tmp_path, CLEAN, **SET)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("one.csv", "text\nwell, then; yes\nno, not so\n", {"well, then; yes", "no, not so"}),
        ("plain.tsv", 'id\ttext\n1\t"Stop" he said\n2\t"Go\n', {'"Stop" he said', '"Go'}),
        ("spaced.csv", 'id, text\n1, "a, b"\n2, c\n', {"a, b", "c"}),
        ("half-spaced.csv", 'id, text\n1,"a,b"\n2, c\n', {"a,b", "c"}),
        ("own-space.csv", "id,text\n1, a\n2, b\n", {" a", " b"}),
        ("list.csv", 'id,text\n1,"1,2"\n', {"1,2"}),
        ("grouped.csv", "id;text\n1;1.200,5\n2;-1\xa0200,25\n3;1,234\n", {"1200.5", "-1200.25", "1.234"}),
        ("points.csv", "id;text\n1;1.200\n2;0.5\n", {"1.200", "0.5"}),
        ("long.csv", "text\n" + "a" * 200_000, {"a" * 200_000}),
        ("notes.yaml", "- text: a # note\n- text: 'b #1' #note\n- text: c#1\n", {"a", "b #1", "c#1"}),
        ("separator.jsonl", '{"text": "a\u2028b"}', {"a\u2028b"}),
        ("floats.parquet", as_parquet(pa.table({"text": pa.array([0.1, 1], pa.float32())})), {"0.1", "1.0"}),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_odd_but_clear_files_are_read(tmp_path, name, content, texts):
    assert {row.text for row in rows_of(tmp_path, content, name)} == texts


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (
            "a.csv",
            'id,text\n1,"two\nlines"\n2,one, two\n3\n',
            ["a.csv:4: this row has 3", "a.csv:5: this row has 1"],
        ),
        ("a.csv", "text,Text \na,b\n", ["a.csv:1", "twice"]),
        ("a.csv", 'id,text\n1,a\n2,"open\n3,b\n', ["a.csv:3", "not closed"]),
        ("a.csv", "id,txet\n1,a\n", ["column 'text'", "did you mean 'txet'"]),
        ("a.csv", "id,text\n1, \n2,b\n3,\n", ["a.csv:2: the text", "a.csv:4: the text"]),
        ("a.csv", "id;text\n1;1,234\n", ["a.csv:2", "decimals or thousands"]),
        ("a.csv", "id;text\n1;0,5\n2;1.234\n", ["a.csv:3", "decimals or thousands"]),
        *((name, "```\ntext\na\n```\n", ["code fence"]) for name in ("a.csv", "a.json", "a.yaml")),
        ("a.csv", "text\n" + "a" * 1_000_001, ["more than 1,000,000 characters"]),
        ("a.csv", "\n\n", ["empty"]),
        ("a.csv", "id,text\n", ["no rows"]),
        ("a.csv", None, ["there is no file"]),
        ("a.xlsx", "PK", ["known format"]),
        ("a.json", '[{"text": "a"},\n{"text": }]', ["a.json:2:10", "not valid JSON"]),
        ("a.json", '[{"text": "a"}', ["not valid JSON"]),
        ("a.json", '{"rows": [{"text": "a"}]}', ["not a list of rows"]),
        ("a.json", '["a"]', ["does not map"]),
        ("a.jsonl", '{"text": "a", "text": "b"}', ["twice"]),
        (
            "a.jsonl",
            '{"text": "a"}\n{"txt": "b"}\n{"text": ["c"]}',
            [":2: the column 'text' is missing", ":3:"],
        ),
        ("a.jsonl", '{"text": "\\ud83d"}', ["surrogate"]),
        ("a.json", '[{"a": ' + "[" * 60 + "]" * 60 + "}]", ["nest past the limit"]),
        ("a.json", "[" * 10**5, ["nest past the limit"]),
        ("a.yaml", "- text: a\n- {text: null, id: 1}\n", ["a.yaml:2: the text"]),
        ("a.yaml", "- text: a # note\n- text: We are #1\n", ["a.yaml:2: the column 'text' is cut short"]),
        ("a.yaml", "- We are #1\n", ["does not map"]),
        ("a.parquet", "text\na\n", ["not a readable Parquet"]),
        ("a.parquet", as_parquet([{"text": "a" * 10**6}] * 40), ["unpack to more than 32 MB"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_file_gets_its_place_and_cause(tmp_path, name, content, said):
    message = complaints(tmp_path, content, name)
    assert [words for words in said if words not in message] == [], message


def test_an_answer_after_a_spaced_separator_is_not_guessed(tmp_path):
    message = complaints(tmp_path, "text, answer\nhi, Mary\n", readout={"logit_diff": ["{answer}", "b"]})
    assert "'Mary' or ' Mary'" in message


@pytest.mark.parametrize("row", ["1,\n", "1,a,b\n"])
def test_problems_are_capped(tmp_path, row):
    assert len(read(tmp_path, "id,text\n" + row * 5000)[1]) == 20


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text\n" + "a\n" * 4), ("a.jsonl", '{"text": 1}\n' * 4)]
)
def test_rows_past_the_limit_are_refused(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(sources, "MOST_ROWS", 3)
    assert "more than 3 rows" in complaints(tmp_path, content, name)


@pytest.mark.parametrize("title", ["", "Results\n", "Results;;\n\n", "Run 4, final\n"])
def test_a_header_is_found_with_no_names_to_look_for(tmp_path, title):
    (tmp_path / "log.csv").write_text(title + "model;f1;loss\na;0,5;1,25\nb;0,75;2\n")
    table = read_table(tmp_path / "log.csv", 1000)
    assert (table.header, table.rows[0].cells) == (["model", "f1", "loss"], ["a", "0,5", "1,25"])
    assert table.rows[0].line == title.count("\n") + 2


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


PIECES = [
    *',;\t"\r\n{}[]:- \\é\ufeff\x85',
    "text",
    "label",
    "pair",
    '"text"',
    "\\ud800",
    "1,5",
    "null",
    "&a",
    "*a",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.sampled_from(sorted(SAVED)), st.data())
def test_no_damaged_file_ends_in_a_traceback(folder, name, data):
    content = SAVED[name] if isinstance(SAVED[name], bytes) else SAVED[name].encode()
    start, end = sorted(data.draw(st.integers(0, len(content))) for _ in range(2))
    junk = data.draw(st.binary(max_size=4) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode))
    damaged = data.draw(st.sampled_from([junk, content[:start] + junk + content[end:]]))
    row_set, problems = read(folder, damaged, name, mask={"X": ["Jose"]}, **SET)
    assert row_set or all(problem.place and problem.help and str(problem).encode() for problem in problems)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=1), st.sampled_from(",;\t"))
def test_any_written_table_is_read_back(folder, cells, separator):
    texts = [f"a{cell}".replace("\r", "") for cell in cells]
    table = as_csv([("id", "text"), *enumerate(texts)], delimiter=separator)
    assert sorted(row.text for row in rows_of(folder, table)) == sorted(texts)
