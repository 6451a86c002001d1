"""The plan's JSON Schema. It validates plans, gives their defaults, and gives editors their help."""

from collections.abc import Mapping
from typing import Any

from harness.plan.definitions import (
    DEFINITIONS,
    LAYER_NUMBER,
    NOT_BLANK,
    Schema,
    mapping,
    ref,
    some,
    two,
    typed,
)
from harness.plan.templates import PLAIN_READOUT

SECTIONS = ("sets", "readouts", "directions", "steps", "gates", "criteria")
# `007` and `true` are text where the plan takes text, but an editor sees a number and a boolean.
TEXT_TYPES = ["string", "number", "boolean"]

DEFAULT_DTYPE = "float32"

_SEED = {"type": "integer", "minimum": 0}
_LABELS = {"anyOf": [ref("label"), {"type": "array", "items": ref("label"), "minItems": 1}]}

_MODEL = mapping(
    "The language model. A plan of scripts alone needs none.",
    {
        "id": ref(
            "name", "A name on the Hugging Face hub, or a folder. A sweep of `model.id` stands in for it."
        ),
        "revision": ref("name", "A commit, tag or branch on the hub. The seal fixes it to a commit."),
        "dtype": {
            "description": "The precision to run in.",
            "enum": ["float32", "bfloat16", "float16"],
            "default": DEFAULT_DTYPE,
        },
        "bos": typed(
            "boolean",
            "Whether prompts start with the BOS token. By default, as the tokenizer or chat template does.",
        ),
    },
)

_SET = mapping(
    "Rows from a file.",
    {
        "file": ref("name", "CSV, TSV, JSON, JSON Lines, YAML or Parquet rows, relative to the plan."),
        "columns": mapping(
            "Which columns play which part. By default, those of the same name.",
            {
                "text": ref("name", "The text's column, or a template over several."),
                "label": ref("name", "The label's column."),
                "pair": ref("name", "The column that ties one row of each label into a pair."),
                "group": ref(
                    "name", "The column of the independent unit. By default the pair, else the text."
                ),
            },
            default={},
        ),
        "where": typed(
            "object",
            "Column → the value, or values, of rows to keep.",
            additionalProperties=_LABELS,
            default={},
        ),
        "sides": typed(
            "object",
            "Turns each row into a pair: label → column → a template for that column.",
            additionalProperties={"type": "object", "additionalProperties": ref("template")},
            minProperties=2,
            maxProperties=2,
        ),
        "share": two(
            {"type": "number", "minimum": 0, "maximum": 1},
            "The stretch of the groups to keep, after a seeded shuffle that is stratified by label.",
            default=[0, 1],
        ),
        "contrast": two(
            ref("label"), "The two labels to compare, first minus second. Other rows go.", uniqueItems=True
        ),
        "mask": typed(
            "object",
            "Replacement → the whole words and phrases that it replaces, in any letter case.",
            additionalProperties=_LABELS,
            default={},
        ),
        "holdout": typed(
            "boolean",
            "These rows may not build a direction, choose a layer or run in a pilot.",
            default=False,
        ),
        "about": ref("about"),
    },
    "file",
)

_SAMPLE = mapping(
    "The model writes answers, and a number is read from each.",
    {
        "count": typed("integer", "Answers for each row.", minimum=1, maximum=100_000, default=10),
        "max_tokens": typed("integer", "The most tokens in an answer.", minimum=1, default=32),
        "temperature": typed("number", "0 is greedy. There is no top-k or top-p.", minimum=0, default=1),
        "pattern": typed("string", "A Python regular expression, whose first group is the number."),
        "values": typed(
            "object",
            "The group's text → its number, for answers that are words.",
            additionalProperties={"type": "number"},
            minProperties=1,
        ),
        "otherwise": typed(
            "number", "The number of an unreadable answer. Without it, they are only counted."
        ),
    },
    "pattern",
)

_READOUT = mapping(
    "How a row becomes a prompt, and the model's answer a number.",
    {
        "prompt": ref("template", "A template over the row's columns.", default=PLAIN_READOUT["prompt"]),
        "chat": typed("boolean", "Send the prompt as the user's turn of the chat template.", default=False),
        "system": ref("template", "With `chat`: a template for the system turn."),
        "prefill": ref("template", "A template that starts the answer.", default=PLAIN_READOUT["prefill"]),
        "scale": two({"type": "integer"}, "The mean of the integers in this range, weighted by probability."),
        "logit_diff": two(ref("label"), "log p(first answer) − log p(second answer).", uniqueItems=True),
        "probability": some(
            ref("label"), minItems=2, description="p(first answer) as a share of all listed."
        ),
        "sample": _SAMPLE,
        "about": ref("about"),
    },
)

_DIRECTION = mapping(
    "The unit difference of two labels' mean activations, or a vector from a file.",
    {
        "set": ref("name", "The set that builds it. For a direction from a file, the set gives the scale."),
        "readout": ref("name", "The readout that frames each text. By default, the bare text."),
        "pooling": ref("pooling", default="last"),
        "layer": LAYER_NUMBER | {"description": "Where to build it. By default, at the layer of each step."},
        "file": ref("name", "A safetensors file that holds the direction, relative to the plan."),
        "about": ref("about"),
    },
    "set",
)

_SWEEP = mapping(
    "Runs the plan for every combination of these, under one seal. Criteria must hold in each.",
    {
        "model.id": some({"type": "string", "pattern": NOT_BLANK}, description="The models."),
        "seed": some(_SEED, description="The seeds."),
    },
    minProperties=1,
)


def plan_schema(step_schemas: Mapping[str, Schema]) -> Schema:
    """`step_schemas` gives each kind of step its `description`, `properties` and `required`."""
    judged = ref("criterion", required=["step"])
    keys = {
        "format": {"description": "The version of the plan format.", "const": 1},
        "title": typed("string", "The heading of the report. It is not sealed.", default=""),
        "hypothesis": typed("string", "What you expect, in words.", default=""),
        "model": _MODEL,
        "seed": _SEED | {"description": "Every shuffle, fold and sample derives from it.", "default": 0},
        "sets": _section("Name → rows from a file.", _SET),
        "readouts": _section("Name → a prompt, and how its answer becomes a number.", _READOUT),
        "directions": _section("Name → a direction in the residual stream.", _DIRECTION),
        "steps": typed(
            "object",
            "Name → a measurement. Steps run in order.",
            additionalProperties=_step(step_schemas),
            minProperties=1,
        ),
        "gates": _section("Name → what must hold for the run to mean anything.", judged),
        "criteria": _section("Name → what must hold for the hypothesis to pass.", judged),
        "sweep": _SWEEP,
    }
    plan = mapping("A preregistration for harness.", keys, "format", "steps")
    return _widen_text(
        {"$schema": "https://json-schema.org/draft/2020-12/schema", **plan, "$defs": DEFINITIONS}
    )


def _section(description: str, entry: Schema) -> Schema:
    return {
        "description": description,
        "type": ["object", "null"],
        "additionalProperties": entry,
        "default": {},
    }


def _step(step_schemas: Mapping[str, Schema]) -> Schema:
    kind = {"description": "What the step does.", "enum": list(step_schemas)}
    cases = []
    for name, fragment in step_schemas.items():
        keys = {"kind": kind, **fragment["properties"], "about": ref("about"), "waive": ref("waive")}
        cases.append(
            {
                "if": {"type": "object", "properties": {"kind": {"const": name}}, "required": ["kind"]},
                "then": {**fragment, **mapping(fragment["description"], keys, *fragment.get("required", ()))},
            }
        )
    return {"type": "object", "properties": {"kind": kind}, "required": ["kind"], "allOf": cases}


def _widen_text(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_widen_text(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: list(TEXT_TYPES) if (key, value) == ("type", "string") else _widen_text(value)
        for key, value in schema.items()
    }
