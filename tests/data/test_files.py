import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import InputError
from harness.files import read_text, write_whole

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "file.txt"


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS)
def test_valid_utf8_is_never_misread(path, text):
    for encoding in ("utf-8", "utf-8-sig"):
        path.write_bytes(text.encode(encoding))
        assert read_text(path, 10**6) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    "text",
    ["é", "José", "„Gruß“ aus SÃO PAULO", "“naïve” – £5…\r\n", '<?xml encoding="koi8-r"?>ü', "~{a+b-\x1b"],
)
def test_encodings_come_out_right(path, text, encoding):
    mark = "\ufeff" if encoding.endswith("e") else ""
    path.write_bytes((mark + text).encode(encoding))
    assert read_text(path, 1000) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text".encode("utf-16-le"), "byte order mark"),
        (b"a\x81\x8d\xff", "Windows-1252"),
        ("café\n".encode() + "café\n".encode("cp1252"), "mixes them"),
        ("It’s\n".encode() + "It’s\n".encode("cp1252"), "mixes them"),
        ("хороший фильм".encode("cp1251"), "not UTF-8"),
        (b"x" * 101, "limit"),
        (b"\xef\xbb\xbfcaf\xe9", "not UTF-8"),
    ],
)
def test_what_is_not_text_is_refused_with_the_cause(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text(path, 100)


def test_a_folder_and_a_missing_file_are_named(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match=path.name):
            read_text(path, 100)


def test_a_write_replaces_the_file_and_leaves_no_draft(tmp_path):
    for content in (b"one", b"two"):
        write_whole(tmp_path / "new" / "file", content)
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == [b"two"]
