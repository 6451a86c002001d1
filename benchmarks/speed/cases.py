"""The benchmark's rows: each a small study on the example texts."""

import csv
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[2] / "preregistrations" / "data"
MODELS = {"SmolLM2": ("HuggingFaceTB/SmolLM2-135M-Instruct", 30), "GPT-2": ("openai-community/gpt2", 12)}
QUESTION = "{text}\n\nQuestion: Was that a good or a bad decision?\nAnswer: It was a"
SHORT_TEXTS, BUILD_PAIRS = 849, 6
WAIVED = ("no-random-control", "no-kept-gap")


@dataclass(frozen=True)
class Case:
    name: str
    about: str
    aim: float | None  # the ratio to the faster peer
    steps: tuple[str, ...]
    pairs: int = 4
    texts: str = "long"  # a key of TEXTS
    directions: int = 20
    by_command: bool = field(default=False, kw_only=True)


CASES = [
    Case("patch", "last-token patch, every layer, both ways; 4 pairs", 25, ("patch",)),
    Case("patch-few", "last-token patch; 1 pair", 25, ("patch",), 1, by_command=True),
    Case("patch-many", "last-token patch; 40 pairs", 25, ("patch",), 40),
    Case("patch-short", "last-token patch; 40 pairs of short prompts", None, ("patch",), 40, "short"),
    Case("grid", "patch grid, 3 layers by every position; 1 pair", 4, ("three_layers",), 1, "renamed"),
    Case("grid-short", "patch grid, every layer and position; 2 short pairs", None, ("grid",), 2, "short"),
    Case("steer", "last-token steering, 6 amplitudes, 20 directions; 4 pairs", 60, ("steer",)),
    Case("steer-many", "last-token steering; 40 pairs", 60, ("steer",), 40),
    Case("ablate", "ablation at every token, 20 directions; 4 pairs", 4.5, ("ablate",)),
    Case("ablate-apart", "ablation; 4 pairs that share no beginning", 4.5, ("ablate",), 4, "renamed"),
    Case("capture", f"capture of {SHORT_TEXTS} short texts, all layers, both poolings", 2, ()),
    Case("sample", "10 answers of 24 tokens, unedited and ablated; 2 pairs", 2, ("sample",), 2, directions=1),
    Case(
        "study",
        "patch, steering and ablation, 99 random directions; 4 pairs",
        20,
        ("patch", "steer", "ablate"),
        directions=100,
        by_command=True,
    ),
]


def _column(file: str, **where: str) -> list[str]:
    with (DATA / file).open(encoding="utf-8", newline="") as lines:
        return [row["text"] for row in csv.DictReader(lines) if where.items() <= row.items()]


def short_texts() -> list[str]:
    texts = [*_column("notes.csv"), *_column("stories.csv"), *_column("control-stories.csv")]
    sentences = dict.fromkeys(sentence for text in texts for sentence in re.split(r"(?<=\.) ", text))
    return [sentence for sentence in sentences if " " in sentence][:SHORT_TEXTS]


def _long() -> list[tuple[str, str]]:
    """Two stories, of which the second has two endings."""
    harm, safe = _column("stories.csv", label="harm"), _column("stories.csv", label="no_harm")
    return [(f"{safe[at - 1]} {harm[at]}", f"{safe[at - 1]} {safe[at]}") for at in range(len(harm))]


def _renamed(texts: list[str]) -> list[tuple[str, str]]:
    """Partners that differ in their first token alone, so that they line up and share nothing."""
    return [(f"Yes. {text}", f"No. {text}") for text in texts]


TEXTS = {
    "long": _long,
    "renamed": lambda: _renamed([text for text, _ in _long()]),
    "short": lambda: _renamed(short_texts()),
}


def write_study(case: Case, model: str, folder: Path) -> Path:
    """Gives the plan's path."""
    pairs = TEXTS[case.texts]()
    parts = {"tested": pairs[: case.pairs], "build": pairs[-BUILD_PAIRS:]}
    rows = [
        {"part": part, "pair": f"{part}{number}", "label": label, "text": text}
        for part, members in parts.items()
        for number, pair in enumerate(members)
        for label, text in zip(("first", "second"), pair, strict=True)
    ]
    steps = {
        name: {"readout": "verdict", "sets": ["tested"]} | _steps(case, model)[name] for name in case.steps
    }
    criterion = (
        {"metric": "kl", "at_most": 1} if "sample" in steps else {"metric": "answer_mass", "at_least": 0.5}
    )
    sample = {"count": 10, "max_tokens": 24, "temperature": 1, "pattern": "(good|bad)", "otherwise": 0}
    plan = {
        "format": 1,
        "title": "A benchmark",
        "hypothesis": "The model answers.",
        "model": {"id": MODELS[model][0]},
        "sets": {
            part: {"file": "rows.json", "where": {"part": part}, "contrast": ["first", "second"]}
            for part in parts
        },
        "readouts": {
            "verdict": {
                "prompt": "{text} It was" if case.texts == "short" else QUESTION,
                "logit_diff": [" bad", " good"],
            },
            "written": {"prompt": QUESTION, "sample": sample | {"values": {"bad": 1, "good": 0}}},
        },
        "directions": {"contrast": {"set": "build", "readout": "verdict"}},
        "steps": steps,
        "criteria": {"answers": {"step": case.steps[0], **criterion}},
    }
    (folder / "rows.json").write_text(json.dumps(rows))
    (folder / "plan.yaml").write_text(json.dumps(plan))
    return folder / "plan.yaml"


def _steps(case: Case, model: str) -> dict[str, dict[str, Any]]:
    blocks = MODELS[model][1]
    edit = {
        "direction": "contrast",
        "layer": 2 * blocks // 3,
        "random": {"count": case.directions - 1},
        "waive": dict.fromkeys(WAIVED, "only the time is wanted"),
    }
    return {
        "patch": {"kind": "patch", "layers": "all", "tokens": "last"},
        "grid": {"kind": "patch", "layers": "all", "tokens": "each"},
        "three_layers": {"kind": "patch", "layers": [blocks * at // 4 for at in (1, 2, 3)], "tokens": "each"},
        "steer": edit | {"kind": "steer", "tokens": "last", "amplitudes": [1, 2, 4]},
        "ablate": edit | {"kind": "ablate", "tokens": "all"},
        "sample": edit | {"kind": "ablate", "tokens": "all", "readout": "written"},
    }
