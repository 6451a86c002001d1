"""A study that has every file, set and step that the docs' examples take for granted."""

import json
import shutil
from itertools import product

from tests.data.studies import as_csv
from tests.docs.pages import ROOT
from tests.tiny import tiny_model

MODELS = ("HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2", "distilbert/distilgpt2")
SETS = ("train", "choosing", "control", "fresh")
PAIRS_A_SET = 8
_EDIT = {"kind": "ablate", "readout": "blame", "sets": list(SETS[1:]), "layer": 2, "random": {"count": 0}}
_WAIVED = {"no-random-control": "a test", "no-kept-gap": "a test"}
PLAN = {
    "format": 1,
    "model": {"id": MODELS[0]},
    "sets": {
        name: {"file": "reviews.csv", "where": {"part": name}, "contrast": ["positive", "negative"]}
        for name in SETS
    },
    "readouts": {"blame": {"prompt": "{text} It was", "logit_diff": ["{good}", "{bad}"]}},
    "directions": {"outcome": {"set": "train"}, "other": {"set": "train", "layer": 1}},
    "steps": {
        "leak": {"kind": "read", "readout": "blame", "sets": ["choosing"]},
        "removal": _EDIT | {"direction": "outcome", "waive": _WAIVED},
        "rival": _EDIT | {"direction": "other", "waive": _WAIVED},
    },
    "criteria": {"measured": {"step": "leak", "metric": "gap", "abs": True, "above": 0.001}},
}


def stand_in_model(folder):
    """As deep as SmolLM2, whose layers the docs name, and with GPT-2's names for its modules."""
    return tiny_model(folder, "gpt2", n_layer=30, n_positions=1024)


def _reviews():
    yield "part", "pair", "label", "verdict", "text", "title", "body", "author", "language", "good", "bad"
    # Any model finds the answer of many tokens unlikely, so there is a gap, and gates on it pass.
    sides = [("positive", "good", " yes", " xqz"), ("negative", "bad", " xqz", " yes")]
    for part, at, (label, word, *answers) in product(SETS, range(PAIRS_A_SET), sides):
        pair = f"{part} {at}"
        text = f"The film {pair} is {word}"
        yield part, pair, label, label, text, "The film", text, pair, "en", *answers


def write_study(folder, model):
    for name in ("preregistrations", "runs", "conf", "docs"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "data").mkdir()
    stories = (ROOT / "preregistrations/data/stories.csv").read_text("utf-8").splitlines(keepends=True)
    (folder / "data/stories.csv").write_text("".join(stories[: 1 + 2 * PAIRS_A_SET]), "utf-8")
    # A folder beside a plan wins over the hub's model of the same name.
    for plans, name in product((folder, folder / "my-study/preregistrations"), MODELS):
        (plans / name).parent.mkdir(parents=True, exist_ok=True)
        (plans / name).symlink_to(model)
    (folder / "reviews.csv").write_text(as_csv(_reviews()))
    (folder / "plan.yaml").write_text(json.dumps(PLAN))
    (folder / "logs").mkdir()
    (folder / "logs/results.csv").write_text("model,accuracy\nelm,0.91\noak,0.84\n")
    for write_up in ("paper.tex", "notes.md"):
        (folder / write_up).write_text("The accuracy of elm is 0.91.\n")
    return folder
