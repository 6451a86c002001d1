"""Markdown tables of a plan's keys, made from the schema so that the docs cannot drift from it."""

import json
import re
from collections.abc import Callable, Collection

from harness.plan.definitions import Schema
from harness.plan.shapes import in_words, resolved

_BLOCK = re.compile(r"(<!-- keys: (?P<name>\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def key_table(mapping: Schema, root: Schema, without: Collection[str] = ()) -> str:
    """`mapping` is any piece of the schema that has `properties`, a step's fragment included."""
    mapping = resolved(mapping, root)
    lines = ["| Key | Takes | Default | Meaning |", "| --- | --- | --- | --- |"]
    for key, declared in mapping["properties"].items():
        if key not in without:
            schema = resolved(declared, root)
            default = "required" if key in mapping.get("required", ()) else _default(schema)
            cells = (f"`{key}`", in_words(schema, root), default, schema["description"])
            lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def _default(schema: Schema) -> str:
    value = schema.get("default")
    if value in (None, "", [], {}):
        return ""
    return f"`{value if isinstance(value, str) and value.isidentifier() else json.dumps(value)}`"


def with_tables(page: str, table: Callable[[str], str]) -> str:
    """The page with `table(NAME)` between each `<!-- keys: NAME -->` and the next `<!-- end -->`."""
    return _BLOCK.sub(lambda block: block[1] + table(block["name"]) + block[3], page)
