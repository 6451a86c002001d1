"""YAML nodes to plain data. The schema decides what is text, and gives the defaults."""

import re
from copy import deepcopy
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from harness.plan.definitions import Schema
from harness.plan.faults import Fault, dotted
from harness.plan.model import Keys
from harness.plan.shapes import form_of_mapping, forms, has_type_of, resolved, takes_text, types
from harness.plan.templates import PROMPT_KEYS
from harness.plan.yaml_reader import CUT, STANDARD_TAG, Node

LARGEST_INTEGER = 2**53 - 1  # the largest that every JSON reader holds exactly
_CURLY_QUOTED = re.compile(r"[“”„‘’].*[“”‘’]", re.DOTALL)
_PROSE = ("title", "hypothesis", "about")
_PLAIN_TAGS = {
    None,
    "!",
    *(STANDARD_TAG + name for name in ("str", "int", "float", "bool", "null", "map", "seq")),
}


@dataclass
class Shaper:
    root: Schema
    places: dict[Keys, tuple[int, int]] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    def data(self, node: Node, schema: Schema, keys: Keys = ()) -> Any:
        """What does not fit the schema is passed on, for validation to explain."""
        self.places[keys] = (node.line, node.column)
        if node.tag not in _PLAIN_TAGS:
            tag = str(node.tag).replace(STANDARD_TAG, "!!")
            advice = "remove it, or quote text that starts with !"
            self.faults.append(Fault(keys, f"{dotted(keys)} has the tag {tag}, and plans take none", advice))
        options = forms(schema, self.root)
        if isinstance(node.content, dict):
            kind = node.content["kind"].content if "kind" in node.content else None
            return self._mapping(node.content, form_of_mapping(node.content, kind, options) or {}, keys)
        if isinstance(node.content, list):
            items: Schema = next((form["items"] for form in options if "items" in form), {})
            return [self.data(item, items, (*keys, at)) for at, item in enumerate(node.content)]
        return self._scalar(node, options, keys)

    def _mapping(self, nodes: dict[str, Node], form: Schema, keys: Keys) -> dict[str, Any]:
        known, other = form.get("properties", {}), form.get("additionalProperties") or {}
        data = {key: self.data(node, known.get(key, other), (*keys, key)) for key, node in nodes.items()}
        return self._with_defaults(data, form)

    def _with_defaults(self, data: dict[str, Any], form: Schema) -> dict[str, Any]:
        for key, declared in form.get("properties", {}).items():
            schema = resolved(declared, self.root)
            if key not in data and "default" in schema:
                default = data[key] = deepcopy(schema["default"])
                if isinstance(default, dict):
                    self._with_defaults(
                        default, form_of_mapping(default, None, forms(schema, self.root)) or {}
                    )
        return data

    def _scalar(self, node: Node, options: list[Schema], keys: Keys) -> Any:
        if not any(options):  # under an unknown key, which is fault enough
            return node.content
        value = node.value
        if type(value) is float and value.is_integer() and abs(value) <= LARGEST_INTEGER:
            value = int(value)
        as_text = [form for form in options if takes_text(form)]
        if value is None:
            if any(types(form) == ["object", "null"] for form in options):
                return {}
            if node.content and any("null" in types(form) for form in as_text):
                return node.content
            advice = "give it one or remove it; quote text that starts with #"
            if isinstance(keys[-1], str) and keys[-1].isdecimal():  # between braces, 0,05 is 0 and a key 05
                advice = "if the comma before it is a decimal comma, write a point"
            return self._refuse(keys, "has no value", advice)
        if as_text and not any(has_type_of(value, form) for form in options if not takes_text(form)):
            # A word processor's quotes would become part of a prompt or an answer, unnoticed.
            if not node.quoted and _CURLY_QUOTED.fullmatch(str(node.content)) and keys[-1] not in _PROSE:
                advice = "use straight quotes; to keep the curly ones, put straight ones around them"
                return self._refuse(keys, "is in curly quotes, which YAML reads as part of the text", advice)
            if node.cut and keys[-1] in PROMPT_KEYS:
                return self._refuse(keys, *CUT)
            return node.content
        if type(value) is float and not isfinite(value):
            return self._refuse(keys, "is not a finite number", "give a finite one")
        if type(value) is int and abs(value) > LARGEST_INTEGER:
            return self._refuse(keys, "is too large", "keep whole numbers below 2^53")
        return value

    def _refuse(self, keys: Keys, fact: str, advice: str) -> None:
        self.faults.append(Fault(keys, f"{dotted(keys)} {fact}", advice))
