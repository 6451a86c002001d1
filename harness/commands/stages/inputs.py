"""What a plan names besides its rows: scripts, directions and models, and their names in the record."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from harness.errors import InputError, Problem
from harness.files import MEGABYTE, digest, read_bytes
from harness.plan.model import Keys, Plan
from harness.plan.paths import require_file
from harness.prompts import hub
from harness.prompts.prompt import ModelFiles
from harness.record.seal import ELSEWHERE, Snapshot
from harness.steps.scripting import split_function

FILE_LIMIT = 16 * MEGABYTE


def named_files(plan: Plan) -> Iterator[tuple[str, str, Keys]]:
    for name, spec in plan.data["steps"].items():
        if "function" in spec:
            yield split_function(spec)[0], ".py", ("steps", name, "function")
    for name, entry in plan.data["directions"].items():
        if "file" in entry:
            yield entry["file"], ".safetensors", ("directions", name, "file")


def read_files(plan: Plan) -> tuple[dict[str, tuple[str, bytes]], list[Problem]]:
    """Each script and direction, with its name in the store."""
    files = {}
    problems: list[Problem] = []
    for file, suffix, keys in named_files(plan):
        try:
            require_file(plan, file, *keys)
            content = read_bytes(plan.resolve(file), FILE_LIMIT)
            files[file] = (digest(content) + suffix, content)
        except InputError as error:
            place = plan.place(*keys)
            problems += [
                p if p.place == place else Problem(place, f"{file}: {p.message}", p.help)
                for p in error.problems
            ]
    return files, problems


@dataclass
class Pinner:
    """A model that is already sealed keeps its sealed revision, unless the plan now asks for another."""

    sealed: Snapshot | None
    _pinned: dict[tuple[str, str | None], ModelFiles] = field(default_factory=dict)

    def pin_all(self, plan: Plan) -> tuple[dict[str, ModelFiles], list[Problem]]:
        model, steps = plan.data.get("model"), plan.data["steps"]
        wanted: dict[Keys, tuple[str, str | None]] = {
            **({("model", "id"): (model["id"], model.get("revision"))} if model else {}),
            **{("steps", n, "embedder"): (s["embedder"], None) for n, s in steps.items() if "embedder" in s},
        }
        models = {}
        problems: list[Problem] = []
        for keys, (id, revision) in wanted.items():
            try:
                if (id, revision) not in self._pinned:
                    self._pinned[id, revision] = self._pin(id, revision, plan, keys)
                models[id] = self._pinned[id, revision]
            except InputError as error:
                problems += error.problems
        return models, problems

    def _pin(self, id: str, revision: str | None, plan: Plan, keys: Keys) -> ModelFiles:
        base, place = plan.path.parent, plan.place(*keys)
        if self.sealed and (
            keys[0] != "model" or self.sealed.plan.get("model", {}).get("revision") == revision
        ):
            for job in self.sealed.jobs:
                if id in job.revisions:
                    return hub.sealed(id, job.revisions[id], base, place)
        return hub.pin(id, revision, base, place)


def _portable_names(paths: Iterable[str], base: Path, root: Path) -> dict[str, str]:
    """A path in the study becomes relative to the plan. Of any other, only the last part is kept."""
    names: dict[str, str] = {}
    for path in dict.fromkeys(paths):
        whole = Path(os.path.expanduser(path))
        if whole.is_absolute() and whole.is_relative_to(os.path.abspath(root)):
            names[path] = Path(os.path.relpath(whole, base)).as_posix()
        elif whole.is_absolute():
            spellings = (f"{ELSEWHERE}{number}/{whole.name}" for number in count(2))
            free = (name for name in chain([ELSEWHERE + whole.name], spellings) if name not in names.values())
            names[path] = next(free)
    return names


def portable(plan: Plan, models: Iterable[str], root: Path) -> tuple[Plan, Callable[[str], str]]:
    """The plan without absolute paths, since a record names no user or machine, and how it renames one."""
    rows = [entry["file"] for entry in plan.data["sets"].values()]
    # Rows come last: where they lie is not sealed, so it may not affect the names of what is.
    names = _portable_names(
        [*models, *(file for file, _, _ in named_files(plan)), *rows], plan.path.parent, root
    )

    def renamed(text: str) -> str:
        file, colon, function = text.rpartition(":")
        return names.get(text) or (names[file] + colon + function if file in names else text)

    def throughout(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: throughout(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(throughout, value))
        return renamed(value) if isinstance(value, str) else value

    return replace(plan, data=throughout(plan.data)), renamed
