"""How the record's files are hashed, written and read."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import rfc8785

from harness.errors import Problem, RecordError
from harness.files import MEGABYTE, digest, write_whole

if TYPE_CHECKING:
    from filelock import BaseFileLock

SIZE_LIMIT = 512 * MEGABYTE
STAGING = ".staging"
RESTORE = "restore it from git or a backup; `harness verify` lists all that differs"
# What git, and the file managers of macOS and Windows, leave in folders.
BYSTANDERS = {".gitignore", ".gitattributes", ".gitkeep", ".DS_Store", "Thumbs.db", "desktop.ini"}

Digest = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
StoredName = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}(\.py|\.safetensors)?\Z")]
# A name in the record becomes part of a path, so a stranger's ledger may not hold any other.
Name = Annotated[str, msgspec.Meta(pattern=r"^[^./\\:\x00][^/\\\x00]*\Z")]


def canonical(data: object) -> bytes:
    """RFC 8785 writes a huge float as an integer, which it would refuse to take back as one."""
    return rfc8785.dumps(json.loads(msgspec.json.encode(data), parse_int=float))


def fingerprint(data: object) -> str:
    return digest(canonical(data))


def damaged(path: Path, fact: str) -> RecordError:
    return RecordError(Problem(str(path), fact, RESTORE))


def load(path: Path) -> bytes:
    try:
        if path.is_file() and path.stat().st_size <= SIZE_LIMIT:
            return path.read_bytes()
    except OSError as error:
        raise damaged(path, f"cannot be read: {error.strerror}") from error
    raise damaged(path, "edited: harness wrote no such file" if path.exists() else "missing from the record")


def load_checked(path: Path, expected: str) -> bytes:
    content = load(path)
    if digest(content) != expected:
        raise damaged(path, "edited: it no longer has the hash on record")
    return content


def decode(content: bytes, kind: Any, path: Path) -> Any:
    try:
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        help = f"if a newer harness wrote it, upgrade; else {RESTORE}"
        raise RecordError(Problem(str(path), f"not in format 1: {error}", help)) from error


@dataclass(frozen=True)
class Runs:
    """The `runs/` folder of a study."""

    folder: Path

    @property
    def ledger(self) -> Path:
        return self.folder / "_ledger"

    @property
    def store(self) -> Path:
        return self.folder / "_store"

    @property
    def staging(self) -> Path:
        """For locks and for files still being written. It is no part of the record."""
        staging = self.folder / STAGING
        if not (staging / ".gitignore").exists():
            write_whole(staging / ".gitignore", b"*\n")
        return staging

    def write(self, path: Path, content: bytes) -> None:
        write_whole(path, content, self.staging)

    def lock(self, name: str) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.staging / f"{name}.lock")
