"""The ledger: one file an entry, named by its own hash, each naming the newest entries before it."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from harness.errors import Problem, RecordError
from harness.files import digest
from harness.record.storage import Digest, Name, Runs, damaged, decode, load
from harness.results import Amendment, Verdict, readable_json


class Base(Struct, frozen=True, kw_only=True, tag_field="kind", tag=str.lower):
    format: Literal[1] = 1
    time: Annotated[datetime, Meta(tz=True)] = datetime.min.replace(tzinfo=UTC)
    parents: list[Name] = []
    name: Name  # of the plan
    seal: Digest  # of a pilot, the hash of what it ran, which nothing seals


class Line(Struct, frozen=True):
    """A criterion, as lineage needs it."""

    fingerprint: Digest  # of the criterion and of everything that its value depends on
    metric: str
    rows: list[Digest]  # the stored sets that it rests on
    script: list[Digest]  # if it has no rows: its function, known by the file's content and by its name


class Sealed(Base, frozen=True, kw_only=True):
    date: str  # what chat templates see as today
    models: list[str]  # ids and revisions: a model is the same if either is
    criteria: dict[str, Line]
    holdout: list[Digest]
    follows: list[Name] = []  # the entries that it amends or copies
    amendment: Amendment | None = None


class Started(Base, frozen=True, kw_only=True):
    run: Name
    sealed_by: Name | None  # None in a pilot
    attempt: Digest  # of attempt.json


class Shown(Struct, frozen=True):
    """The stored sets that one job worked on."""

    models: list[str]
    rows: list[Digest]


class Finished(Base, frozen=True, kw_only=True):
    run: Name
    mode: str
    verdict: Verdict | None
    reproduced: bool | None
    verdicts: dict[str, Verdict]
    values: dict[str, float | None]
    shown: list[Shown]
    files: dict[str, Digest]


class Stopped(Base, frozen=True, kw_only=True):
    run: Name
    reason: str
    files: dict[str, Digest]


LedgerEntry = Sealed | Started | Finished | Stopped


def _label(entry: LedgerEntry) -> str:
    return f"{entry.time:%Y%m%dT%H%M%S}-{type(entry).__name__.lower()}"


def _read_entry(path: Path) -> LedgerEntry:
    content = load(path)
    ending = f"-{digest(content)}.json"
    if not path.name.endswith(ending):
        raise damaged(path, "edited or inserted: its name is not its hash")
    entry = decode(content, LedgerEntry, path)
    if path.name != _label(entry) + ending:
        raise damaged(path, "inserted or renamed: its name is not the one that it was given")
    return entry


def _seals_named(entry: LedgerEntry) -> list[str]:
    if isinstance(entry, Started) and entry.sealed_by:
        return [entry.sealed_by]
    return entry.follows if isinstance(entry, Sealed) else []


class Ledger:
    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.problems: list[Problem] = []
        # An entry is always later than its parents, so time orders the ledger, also after a merge.
        ordered = sorted(self._read().items(), key=lambda item: (item[1].time, item[0]))
        self.entries: dict[str, LedgerEntry] = dict(ordered)
        for id, entry in self.entries.items():
            if not all(isinstance(self.entries.get(seal), Sealed | None) for seal in _seals_named(entry)):
                self.problems += damaged(
                    self.path(id), "inserted: what it names as its seal is none"
                ).problems

    def _read(self) -> dict[str, LedgerEntry]:
        """Named entries are read even if unlisted: a listing can miss one that another run just made."""
        pending = sorted(path.stem for path in self.runs.ledger.glob("[!.]*.json"))
        found, met = {}, set(pending)
        while pending:
            id = pending.pop()
            try:
                found[id] = entry = _read_entry(self.path(id))
            except RecordError as error:
                self.problems += error.problems
                continue
            named = {*entry.parents, *_seals_named(entry)}
            pending += sorted(named - met)
            met |= named
        return found

    def path(self, id: str) -> Path:
        return self.runs.ledger / f"{id}.json"

    def append(self, entry: LedgerEntry) -> str:
        """The caller holds the ledger's lock."""
        named = {parent for earlier in self.entries.values() for parent in earlier.parents}
        heads = [id for id in self.entries if id not in named]
        time = max([datetime.now(UTC), *(self.entries[id].time + timedelta(microseconds=1) for id in heads)])
        entry = replace(entry, time=time, parents=heads)
        content = readable_json(entry)
        id = f"{_label(entry)}-{digest(content)}"
        self.runs.write(self.path(id), content)
        self.entries[id] = entry
        return id

    def known_to(self, entry: LedgerEntry) -> dict[str, LedgerEntry]:
        """The entries that this one knew of. After a merge, that is not all the earlier ones."""
        known = set(entry.parents)
        for earlier in reversed(self.entries):
            if earlier in known:
                known.update(self.entries[earlier].parents)
        return {id: earlier for id, earlier in self.entries.items() if id in known}
