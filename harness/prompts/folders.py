"""The files that make up a model, and the hash that stands for a local model's revision."""

import hashlib
import json
import time
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from harness.files import MEGABYTE, digest, write_whole

SETTINGS_FILES = (
    *("*config*.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.tiktoken", "tekken.json"),
    *("chat_template.jinja", "chat_template.json", "modules.json"),
)
WEIGHT_FILES = ("*.safetensors", "pytorch_model*.bin", "*.index.json")
REMEMBERED_SIZE = 16 * MEGABYTE
# File times are coarse, so a file written this recently could change again and keep its times.
SETTLED_SECONDS = 3


def model_files(folder: Path) -> list[Path]:
    """Not notes, checkpoints or optimiser state. An embedder's modules lie in folders like `1_Pooling`."""
    paths = [*folder.glob("*"), *folder.glob("[0-9]*_*/*")]
    patterns = SETTINGS_FILES + WEIGHT_FILES
    named = (path for path in paths if any(fnmatch(path.name, pattern) for pattern in patterns))
    return [path for path in named if path.is_file() and not path.name.startswith(".")]


def folder_digest(folder: Path) -> str:
    digests = sorted((path.relative_to(folder).as_posix(), _digest_of(path)) for path in model_files(folder))
    return digest(json.dumps(digests).encode())


def _digest_of(path: Path) -> str:
    if path.suffix in (".json", ".txt", ".jinja", ".tiktoken"):
        return digest(path.read_bytes())
    status = path.stat()
    settled = time.time() - max(status.st_mtime, status.st_ctime) > SETTLED_SECONDS
    if status.st_size < REMEMBERED_SIZE or not settled:
        return _file_digest(path)

    from huggingface_hub.constants import HF_ASSETS_CACHE

    # As in git's index: any write moves the change time, which no program can set back.
    stamp = f"{status.st_dev} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    memo = Path(HF_ASSETS_CACHE, "harness", digest(bytes(path.resolve())))
    with suppress(OSError, ValueError):
        if (remembered := memo.read_text("ascii")).startswith(stamp):
            return remembered.removeprefix(stamp)
    found = _file_digest(path)
    with suppress(OSError):
        write_whole(memo, (stamp + found).encode())
    return found


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
