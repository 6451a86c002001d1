"""`harness init`: start a study from an example."""

from os import PathLike
from pathlib import Path

from msgspec import Struct

from harness.commands.stages.inputs import named_files
from harness.errors import InputError, Problem, suggest
from harness.files import write_whole
from harness.plan.model import Plan
from harness.plan.reading import read_plan
from harness.plan.schema import plan_schema
from harness.results import readable_json
from harness.steps import step_schemas

DEFAULT_EXAMPLE = "outcome-leak"
SCHEMA = Path("preregistrations/plan.schema.json")
CONFIG = Path("conf/config.yaml")

_PACKAGE = Path(__file__).parents[1]
# The repository is the example study. A wheel carries a copy of it inside the package.
EXAMPLE_STUDY = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent


class Initialised(Struct, frozen=True):
    plan: Path
    files: list[Path]
    examples: dict[str, str]  # each one's title


def examples() -> dict[str, Plan]:
    paths = sorted((EXAMPLE_STUDY / "preregistrations").glob("*.yaml"))
    return {path.stem: read_plan(path, step_schemas()) for path in paths}


def schema_json() -> bytes:
    return readable_json(plan_schema(step_schemas()))


def init(folder: str | PathLike[str] = ".", example: str = DEFAULT_EXAMPLE) -> Initialised:
    """Copies the example's plan and data. It overwrites nothing of the author's."""
    offered, root = examples(), Path(folder)
    if example not in offered:
        raise InputError(Problem("--example", f"there is no example {example!r}", suggest(example, offered)))
    plan = offered[example]
    files = [entry["file"] for entry in plan.data["sets"].values()] + [
        file for file, _, _ in named_files(plan)
    ]
    sources = [plan.path, *map(plan.resolve, dict.fromkeys(files))]
    contents = {root / source.relative_to(EXAMPLE_STUDY): source.read_bytes() for source in sources}
    try:
        if taken := [path for path in contents if path.exists() and path.read_bytes() != contents[path]]:
            help = "move it, or name another folder"
            raise InputError(*(Problem(str(path), "this file exists, and differs", help) for path in taken))
        contents[root / SCHEMA] = schema_json()
        if not (root / CONFIG).exists():
            contents[root / CONFIG] = (EXAMPLE_STUDY / CONFIG).read_bytes()
        for path, content in contents.items():
            write_whole(path, content)
    except OSError as error:
        message = f"cannot write here: {error.strerror}"
        raise InputError(Problem(str(root), message, "name another folder")) from error
    titles = {name: other.data["title"] for name, other in offered.items()}
    return Initialised(next(iter(contents)), list(contents), titles)
