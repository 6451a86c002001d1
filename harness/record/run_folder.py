"""One attempt's folder: how it was run, each step's readings and, once it has finished, its results."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from harness.files import digest
from harness.record.storage import Runs, damaged, decode, load

ATTEMPT, RESULTS = "attempt.json", "results.json"


class AttemptFile(Struct, frozen=True):
    format: Literal[1]
    plan: dict[str, Any]
    config: dict[str, Any]
    versions: dict[str, str]
    git: dict[str, Any] | None


class StoredReadings(Struct, frozen=True):
    """It holds its own place and hash, because an attempt that is killed enters neither in the ledger."""

    format: Literal[1]
    identity: str  # of the step, and all that its readings depend on
    seconds: float
    device: str | None
    readings: Raw
    reused_from: str | None = None
    place: str = ""  # within `runs/`
    hash: str = ""

    @property
    def data(self) -> dict[str, Any]:
        return msgspec.json.decode(self.readings)

    def content_at(self, place: str) -> bytes:
        placed = replace(self, place=place, hash="")
        return msgspec.json.encode(replace(placed, hash=digest(msgspec.json.encode(placed))))


def encode_readings(readings: dict[str, Any]) -> Raw:
    return Raw(msgspec.json.encode(readings, enc_hook=lambda array: array.tolist()))


def readings_file(job: int | None, step: str) -> str:
    """`job` is None without a sweep."""
    return f"readings/{step}.json" if job is None else f"readings/job-{job}/{step}.json"


@dataclass(frozen=True)
class RunFolder:
    """Its files are named relative to it, as the ledger names them."""

    runs: Runs
    name: str  # "plan/run"

    @property
    def path(self) -> Path:
        return self.runs.folder / self.name

    def readings_files(self) -> list[str]:
        paths = (self.path / "readings").rglob("[!.]*.json")
        return sorted(path.relative_to(self.path).as_posix() for path in paths)

    def readings(self, file: str) -> StoredReadings:
        content, place = load(self.path / file), f"{self.name}/{file}"
        stored: StoredReadings = decode(content, StoredReadings, self.path / file)
        if stored.place != place:
            raise damaged(self.path / file, "inserted: it was written for another run or step")
        if content != stored.content_at(place):
            raise damaged(self.path / file, "edited: it no longer has the hash that it holds")
        return stored

    def keep(self, file: str, stored: StoredReadings) -> None:
        self.runs.write(self.path / file, stored.content_at(f"{self.name}/{file}"))

    def hashes(self) -> dict[str, str]:
        files = [file for file in (ATTEMPT, *self.readings_files(), RESULTS) if (self.path / file).exists()]
        return {file: digest(load(self.path / file)) for file in files}
