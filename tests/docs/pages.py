"""Doing what a page of the docs says: its titled blocks are files, and its commands are run."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from typer.testing import CliRunner

from harness.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
WIDE = {"COLUMNS": "200"}

# How each command starts that is only checked to exist, and why.
NOT_RUN = {
    "make ": "it installs the project, and runs these tests or a benchmark",
    "python -m benchmarks.": "a benchmark",
    "python benchmarks/": "a benchmark",
    "harness --install-completion": "it edits the shell's start-up file",
    "harness run preregistrations/outcome-leak.yaml launcher=cluster": "it needs Slurm",
}
_COMMAND = re.compile(r"(harness|make|python) \S")


class Block(NamedTuple):
    language: str  # empty for an indented block
    title: str | None
    content: str


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    for token in _tokens(page):
        if token.type in ("fence", "code_block"):
            title = re.search(r'title="(.+)"', token.info)
            yield Block(token.info.partition(" ")[0], title and title[1], token.content)


def inline_tokens(page):
    return [token for block in _tokens(page) for token in block.children or ()]


def inline_code(page):
    return [token.content for token in inline_tokens(page) if token.type == "code_inline"]


def commands(block):
    """Each command, with the lines that the page shows it printing."""
    if block.language == "console":
        for part in re.split(r"^\$ ", block.content, flags=re.MULTILINE)[1:]:
            command, *shown = part.splitlines()
            yield command, shown
    elif not block.language:
        yield from (
            (line.partition("  #")[0].strip(), []) for line in _only_commands(block.content.split("\n"))
        )


def inline_commands(page):
    return _only_commands(inline_code(page))


def _only_commands(texts):
    return list(filter(_COMMAND.match, texts))


def can_run(command):
    return not command.startswith(tuple(NOT_RUN))


def shell(command, folder, programs=Path(sys.executable).parent):
    environment = os.environ | WIDE | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout + done.stderr


def execute(command, folder):
    """harness runs in this process, which has loaded torch already."""
    program, *arguments = shlex.split(command)
    if program != "harness":
        return shell(command, folder)
    with chdir(folder):
        result = CliRunner(env=WIDE).invoke(app, arguments, prog_name="harness", catch_exceptions=False)
    return result.exit_code, result.output


def follow(page, folder):
    """Goes through the page's blocks. Yields each command or piece of Python, its status and its output."""
    for block in blocks(page):
        if block.title:
            (folder / block.title).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.title).write_text(block.content, "utf-8")
        elif block.language == "python":
            with chdir(folder), redirect_stdout(StringIO()) as printed:
                exec(block.content, {})
            yield block.content, 0, printed.getvalue()
        for command, shown in commands(block):
            if command.startswith("cd "):
                folder /= command.removeprefix("cd ")
            elif can_run(command):
                status, printed = execute(command, folder)
                assert_shown(shown, printed)
                yield command, status, printed


def assert_shown(shown, printed):
    squeezed = " ".join(printed.split())
    for line in shown:
        assert " ".join(line.split()) in squeezed, printed
