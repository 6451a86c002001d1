"""Small studies on disk. Their plans hold only scripts, so running one takes no model."""

import copy
import json
import subprocess
import sys

from typer.testing import CliRunner

import harness
from harness.cli import app
from harness.commands.run import run_plans
from harness.errors import HarnessError

# `luck.txt` is not sealed: it stands for whatever makes two runs differ. `calls.txt` lists the steps done.
SCRIPT = """
import os
from pathlib import Path

HERE = Path(__file__).parent


def measure(experiment):
    for name, rows in experiment.sets.items() or [("none", [])]:
        if (HERE / f"trap-{name}.py").exists():
            exec(compile((HERE / f"trap-{name}.py").read_text(), "trap", "exec"))
        luck = float((HERE / "luck.txt").read_text()) if (HERE / "luck.txt").exists() else 0
        experiment.log("score", 0.625 + luck, set=name)
        experiment.log("words", sum(len(row.text.split()) for row in rows), set=name)
        with open(HERE / "calls.txt", "a") as calls:
            print(name, file=calls)
"""
ROWS = [("tried" if n < 8 else "fresh", "ab"[n % 2], f"José's story {n}{' again' * n}") for n in range(16)]
PLAN = {
    "format": 1,
    "title": "Scores",
    "hypothesis": "The score is high.",
    "sets": {
        "tried": {"file": "rows.csv", "where": {"part": "tried"}},
        "fresh": {"file": "rows.csv", "where": {"part": "fresh"}, "holdout": True},
    },
    "steps": {
        name: {
            "kind": "script",
            "function": "measure.py:measure",
            "sets": [rows],
            "metrics": ["score", "words"],
        }
        for name, rows in (("first", "tried"), ("second", "fresh"))
    },
    "criteria": {"high": {"step": "second", "metric": "score", "at_least": 0.5}},
}
LINE = "criteria.high.at_least"
STRICT = {LINE: 0.8}  # the script's score fails it


def changed(plan, changes):
    """`changes` maps dotted paths to values, and None removes a key."""
    plan = copy.deepcopy(plan)
    for path, value in changes.items():
        *parents, key = path.split(".")
        entry = plan
        for parent in parents:
            entry = entry.setdefault(parent, {})
        if value is None:
            entry.pop(key, None)
        else:
            entry[key] = copy.deepcopy(value)
    return plan


class Study:
    def __init__(self, root, base=PLAN):
        self.root, self.base = root, base
        self.folder, self.runs = root / "preregistrations", root / "runs"

    def filled(self):
        self.write("measure.py", SCRIPT)
        self.rows(ROWS)
        return self

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def rows(self, rows, name="rows.csv"):
        return self.write(name, "\n".join(map(",".join, [("part", "label", "text"), *rows])) + "\n")

    def plan(self, changes=(), name="plan"):
        return self.write(f"{name}.yaml", json.dumps(changed(self.base, dict(changes)), indent=1))

    def conf(self, text, name="config.yaml"):
        return self.write(f"../conf/{name}", text)

    def luck(self, value):
        self.write("luck.txt", str(value))

    def trap(self, rows, code):
        """Code for the script to run when it comes to that set."""
        return self.write(f"trap-{rows}.py", code)

    @property
    def calls(self):
        path = self.folder / "calls.txt"
        return path.read_text().split() if path.exists() else []

    def run(self, changes=(), *overrides, name="plan", **options):
        return run(self.plan(changes, name), *overrides, **options)

    def amend(self, changes=(), name="plan", reason="It seemed right"):
        return harness.amend(self.plan(changes, name), reason).amendment

    def events(self):
        return [event.kind for event in harness.log(self.root).events]

    def verified(self):
        found = harness.verify(self.root)
        assert found.problems == [] and found.ok
        return found

    def files(self):
        paths = (path for path in self.runs.rglob("*") if ".staging" not in path.parts)
        return sorted(path for path in paths if path.is_file())

    def git(self, *arguments):
        settings = ("user.name=A", "user.email=a@example.org", "commit.gpgsign=false", "core.autocrlf=false")
        command = ["git", *(part for setting in settings for part in ("-c", setting)), *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Record")


def run(plan, *overrides, **options):
    """As `harness.run`, without the time that reports take."""
    (ended,) = run_plans([plan], overrides, **options)
    if isinstance(ended, HarnessError):
        raise ended
    return ended


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), prog_name="harness", catch_exceptions=False)


def process(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", "harness", *map(str, arguments)], **pipes, **options)
