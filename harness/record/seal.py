"""What a seal covers, and how two seals differ."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

from harness.plan.model import Entry
from harness.record.storage import Digest, StoredName, canonical, decode, fingerprint
from harness.record.store import Store
from harness.results import Labels

SECTIONS = ("sets", "readouts", "directions", "steps", "gates", "criteria")
ELSEWHERE = "…/"  # in the record, it stands for the folders of a path outside the study


def sealed_plan(plan: Entry) -> dict[str, Any]:
    """Without the words that only describe it, and without where its rows happen to lie."""
    sealed = {key: value for key, value in plan.items() if key not in ("title", "about")}
    for section in SECTIONS:
        unsealed = ("about", "file") if section == "sets" else ("about",)
        sealed[section] = {name: without(entry, *unsealed) for name, entry in plan[section].items()}
    return sealed | ({"model": without(plan["model"], "about")} if "model" in plan else {})


def without(entry: Entry, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in keys}


def holdouts(plan: Entry) -> list[str]:
    return [name for name, entry in plan["sets"].items() if entry["holdout"]]


class JobInputs(Struct, frozen=True):
    labels: Labels
    model: str | None
    revisions: dict[str, str]  # of the model and the embedders
    sets: dict[str, Digest]

    @property
    def models(self) -> list[str]:
        """The names by which lineage knows its model. Jobs with no model share one."""
        if self.model is None:
            return [""]
        # Two models elsewhere may well lie in folders of one name, such as `final`.
        named = [] if self.model.startswith(ELSEWHERE) else [self.model.casefold()]
        return [*named, self.revisions[self.model]]


class Snapshot(Struct, frozen=True):
    """The seal is the SHA-256 of this, as RFC 8785 JSON."""

    format: Literal[1]
    plan: dict[str, Any]
    order: list[str]  # of the steps, since canonical JSON sorts keys
    jobs: list[JobInputs]
    files: dict[str, StoredName]

    @property
    def seal(self) -> str:
        return fingerprint(self)

    @property
    def content(self) -> bytes:
        return canonical(self)

    @property
    def models(self) -> set[str]:
        return {name for job in self.jobs for name in job.models}

    def rows(self, names: Iterable[str]) -> list[str]:
        """The stored copies of these sets, in every job. A pilot has none of a holdout."""
        return sorted({job.sets[name] for name in names for job in self.jobs if name in job.sets})

    @property
    def holdout(self) -> list[str]:
        return self.rows(holdouts(self.plan))

    @property
    def stored(self) -> set[str]:
        return {*self.files.values(), *(hash for job in self.jobs for hash in job.sets.values())}


def read_snapshot(store: Store, seal: str) -> Snapshot:
    return decode(store.get(seal), Snapshot, store.path(seal))


def _differing(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, tuple[Any, Any]]]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in after | before:
            yield from _differing(before.get(key), after.get(key), f"{path}.{key}" if path else key)
    elif canonical(before) != canonical(after):
        yield path, (before, after)


def _comparable(snapshot: Snapshot) -> dict[str, Any]:
    """The plan, with short hashes of its rows, files and revisions beside the keys that name them."""
    jobs = snapshot.jobs
    sets = {
        name: entry | {"rows": " ".join(dict.fromkeys(job.sets[name][:12] for job in jobs))}
        for name, entry in snapshot.plan["sets"].items()
    }
    return snapshot.plan | {
        "sets": sets,
        "files": {file: name[:12] for file, name in snapshot.files.items()},
        "revisions": {id: revision[:12] for job in jobs for id, revision in job.revisions.items()},
    }


def changes(before: Snapshot, after: Snapshot) -> dict[str, tuple[Any, Any]]:
    found = dict(_differing(_comparable(before), _comparable(after)))
    orders = [
        [name for name in one.order if name in other.order]
        for one, other in ((before, after), (after, before))
    ]
    return found | ({"order of steps": (orders[0], orders[1])} if orders[0] != orders[1] else {})
