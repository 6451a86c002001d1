"""The commands and Python calls of every page are run, whether they stand in a block or in a sentence."""

import re
from importlib.util import find_spec

import pytest
from typer.main import get_command

import harness
from harness.cli import app
from harness.commands.stages.configuring import configured
from tests.docs.pages import (
    NOT_RUN,
    PAGES,
    ROOT,
    blocks,
    can_run,
    commands,
    execute,
    follow,
    inline_code,
    inline_commands,
)

PLAN = "preregistrations/script.yaml"
PLACEHOLDERS = {
    "PLAN": PLAN,
    "DIR": ".",
    "NAME": "script",
    "RUN": "runs/script",
    "KEY=VALUE": "device=cpu",
    "TEXT": "Reworded",
    "WRITEUP": "notes.md",
    "PATH": "logs",
}
IN_BLOCKS = {page: [command for block in blocks(page) for command, _ in commands(block)] for page in PAGES}
IN_SENTENCES = sorted({command for page in PAGES for command in inline_commands(page)})
EVERY_COMMAND = sorted({*IN_SENTENCES, *(command for own in IN_BLOCKS.values() for command in own)})
CALLS = sorted({code for page in PAGES for code in inline_code(page) if re.match(r"harness\.\w+\(", code)})


def has_work(page):
    own = [*filter(can_run, IN_BLOCKS[page]), *(b for b in blocks(page) if b.language == "python")]
    return bool(own) and page.name != "tutorial.md"  # which has a test of its own


def assert_worked(command, status, printed):
    """Status 1 is a verdict other than a pass, or a finding of the audit."""
    assert status == 0 or (status == 1 and command.split()[1] in ("run", "audit")), f"{command}\n{printed}"


@pytest.mark.parametrize("page", list(filter(has_work, PAGES)), ids=lambda page: page.name)
def test_a_pages_blocks_run_and_print_what_it_shows(page, study):
    for outcome in follow(page, study):
        assert_worked(*outcome)


@pytest.mark.parametrize("command", list(filter(can_run, IN_SENTENCES)))
def test_a_command_in_a_sentence_runs(command, study):
    words = [PLACEHOLDERS.get(word, word) for word in re.sub(r"[][…]", "", command).split()]
    verb = get_command(app).commands.get(words[1])
    if len(words) == 2 and verb and any(parameter.required for parameter in verb.params):
        words.append("--help")  # the sentence only names the verb
    if words[1] == "amend":
        (study / PLAN).write_text((study / PLAN).read_text().replace("on average", "as a rule"))
    status, printed = execute(" ".join(words), study)
    assert status == 0, printed


@pytest.mark.parametrize("call", CALLS)
def test_a_call_in_a_sentence_runs(call, study, monkeypatch):
    monkeypatch.chdir(study)
    names = {"harness": harness, "plan": PLAN, "write_up": next(ROOT.glob("reports/script/*.md"))}
    assert eval(call.replace("…", "plan"), names).exit_status == 0


@pytest.mark.parametrize("command", [command for command in EVERY_COMMAND if not can_run(command)])
def test_what_cannot_run_here_exists(command):
    program, first, *rest = command.split()
    if program == "make":
        assert f"\n{first}:" in (ROOT / "Makefile").read_text()
    elif program == "python":
        assert find_spec(rest[0]) if first == "-m" else (ROOT / first).is_file()
    else:
        root = get_command(app)
        assert first in [*root.commands, *(name for parameter in root.params for name in parameter.opts)]


def test_nothing_is_excused_that_no_page_holds():
    assert [start for start in NOT_RUN if not any(c.startswith(start) for c in EVERY_COMMAND)] == []


def test_the_settings_for_slurm_compose(tmp_path):
    page = ROOT / "docs/clusters.md"
    (own,) = (block for block in blocks(page) if "launcher/cluster" in (block.title or ""))
    (tmp_path / own.title).parent.mkdir(parents=True)
    (tmp_path / own.title).write_text(own.content)
    (usual,) = (code.split() for code in inline_code(page) if "launcher.partition" in code)
    for overrides in (["launcher=cluster"], ["launcher=submitit_slurm", *usual]):
        with configured(tmp_path, overrides) as configuration:
            launcher = configuration.composed.hydra.launcher
            assert configuration.uses("SlurmLauncher")
            assert (launcher.partition, launcher.gpus_per_node, launcher.timeout_min) == ("gpu", 1, 120)
