"""Pins a model or an embedder to a revision, and fetches its small files. Weights are left to the engine."""

import os
import re
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError, Problem
from harness.prompts.folders import SETTINGS_FILES, folder_digest, model_files
from harness.prompts.prompt import ModelFiles

TIMEOUT_SECONDS = 10
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_DIGEST = re.compile(r"[0-9a-f]{64}")


def pin(id: str, revision: str | None, base: Path, place: str) -> ModelFiles:
    """`id` is a folder, relative to `base`, or else a name on the hub."""
    if os.path.isdir(_folder(id, base)) or not _HUB_NAME.fullmatch(id):
        files = _pin_folder(id, base, place)
        if revision not in (None, files.revision):
            message = f"{id} is a folder, so it has no revision {revision!r}"
            raise InputError(Problem(place, message, "remove `revision`: the seal covers the folder's files"))
        return files
    return _pin_on_hub(id, revision, place)


def sealed(id: str, revision: str, base: Path, place: str) -> ModelFiles:
    """For a revision from the record. A folder is hashed again, and the caller compares."""
    return _pin_folder(id, base, place) if _DIGEST.fullmatch(revision) else _pin_on_hub(id, revision, place)


def settings_folder(files: ModelFiles) -> Path:
    """Where the configuration and the tokenizer lie."""
    return Path(files.location) if files.local else _snapshot(files.location, files.revision, files.location)


def _folder(id: str, base: Path) -> Path:
    return base / os.path.expanduser(id) if id.isprintable() else base / id


def _pin_folder(id: str, base: Path, place: str) -> ModelFiles:
    folder = _folder(id, base)
    if not os.path.isdir(folder):
        advice = "give a folder, relative to the plan, or a name on the hub such as openai-community/gpt2"
        raise InputError(Problem(place, f"there is no model folder {id!r}", advice))
    try:
        if not model_files(folder):
            advice = "name the folder that `save_pretrained` wrote"
            raise InputError(Problem(place, f"the folder {id!r} holds no model", advice))
        return ModelFiles(str(folder.resolve()), folder_digest(folder), local=True)
    except OSError as error:
        raise InputError(Problem(place, f"cannot read the model: {error}", "check its files")) from error


def _pin_on_hub(name: str, revision: str | None, place: str) -> ModelFiles:
    return ModelFiles(name, _snapshot(name, revision, place).name, local=False)


def _snapshot(name: str, revision: str | None, place: str) -> Path:
    """The cache is asked first, so a model that is already here needs no network and keeps its commit."""
    import huggingface_hub as hub

    try:
        config = hub.try_to_load_from_cache(name, "config.json", revision=revision)
    except (OSError, ValueError) as error:
        raise InputError(Problem(place, *_explained(error, name, revision))) from error
    cached = Path(config).parent if isinstance(config, str) else None
    if cached and _is_complete(name, cached.name):
        return cached
    try:
        return _download(name, cached.name if cached else revision)
    except Exception as error:  # the HTTP client's errors share no base with the hub's
        if cached and len(model_files(cached)) > 1:
            return cached
        raise InputError(Problem(place, *_explained(error, name, revision))) from error


def _is_complete(name: str, commit: str) -> bool:
    """Whether the cached listing of the commit shows that no small file is missing."""
    import huggingface_hub as hub

    try:
        hub.get_cached_repo_tree(name, revision=commit)
        hub.snapshot_download(
            name, revision=commit, allow_patterns=list(SETTINGS_FILES), local_files_only=True
        )
    except (hub.errors.CachedRepoTreeNotFoundError, OSError):
        return False
    return True


def _download(name: str, revision: str | None) -> Path:
    import huggingface_hub as hub

    # Listing a repository has no timeout and succeeds on a gated one, so one file is asked for first.
    with suppress(hub.errors.EntryNotFoundError):
        hub.get_hf_file_metadata(
            hub.hf_hub_url(name, "config.json", revision=revision), timeout=TIMEOUT_SECONDS
        )
    with hub.utils.disable_progress_bars():
        return Path(hub.snapshot_download(name, revision=revision, allow_patterns=list(SETTINGS_FILES)))


def _explained(error: Exception, name: str, revision: str | None) -> tuple[str, str]:
    from huggingface_hub import errors

    status = getattr(getattr(error, "response", None), "status_code", None)
    log_in = "log in with `hf auth login`"
    if isinstance(error, errors.GatedRepoError):
        return (
            f"the model {name!r} is gated",
            f"accept its terms at https://huggingface.co/{name}, and {log_in}",
        )
    if isinstance(error, errors.RevisionNotFoundError):
        return (
            f"{name!r} has no revision {revision!r}",
            "give a commit, tag or branch of it, or remove `revision`",
        )
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError) or status == 404:
        at = f" at the revision {revision!r}" if revision else ""
        message = f"there is no model {name!r} on the hub{at}, and no such folder beside the plan"
        return message, f"check the spelling; for a private model, {log_in}"
    if status in (401, 403):
        message = f"the hub refused the model {name!r} ({status}): it is gated, private or unknown"
        return message, f"check the spelling; if it is gated, accept its terms on the hub, and {log_in}"
    message = (
        f"the model {name!r} is not in the cache, and cannot be fetched: {error or type(error).__name__}"
    )
    return message, "check the connection and HF_HUB_OFFLINE, or name a local folder"
