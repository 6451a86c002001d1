"""Copies of what was sealed (plans, rows, scripts, directions), each in a file named by its hash."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from harness.data.rows import Row, RowSet
from harness.files import digest
from harness.record.storage import Runs, decode, load_checked


class StoredRows(Struct):
    format: Literal[1]
    contrast: tuple[str, str] | None
    rows: tuple[Row, ...]


def rows_content(row_set: RowSet) -> bytes:
    """Only what is sealed, in one spelling."""
    sealed = [
        {key: getattr(row, key) for key in ("cells", "label", "pair", "group", "key")} for row in row_set.rows
    ]
    return msgspec.json.encode({"format": 1, "contrast": row_set.contrast, "rows": sealed}, order="sorted")


class Store:
    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self._keys: dict[str, frozenset[str]] = {}

    def path(self, name: str) -> Path:
        """`name` is a hash. That of a script or a direction has its suffix."""
        return self.runs.store / (name if "." in name else f"{name}.json")

    def put(self, name: str, content: bytes) -> None:
        if self.path(name).exists():
            self.get(name)  # nothing may be sealed or run on a copy that was edited
        else:
            self.runs.write(self.path(name), content)

    def get(self, name: str) -> bytes:
        return load_checked(self.path(name), name.partition(".")[0])

    def rows(self, name: str, hash: str) -> RowSet:
        stored = decode(self.get(hash), StoredRows, self.path(hash))
        return RowSet(name, stored.rows, stored.contrast)

    def learn(self, row_set: RowSet) -> str:
        """Makes a set that is not stored yet known to `keys`, and gives its hash."""
        hash = digest(rows_content(row_set))
        self._keys[hash] = row_set.keys
        return hash

    def keys(self, *hashes: str) -> frozenset[str]:
        """The rows of these sets."""
        for hash in set(hashes) - self._keys.keys():
            self._keys[hash] = self.rows("", hash).keys
        return frozenset().union(*(self._keys[hash] for hash in set(hashes)))
