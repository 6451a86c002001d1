import json
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from ruamel.yaml import YAML

from harness.errors import InputError
from tests.auditor.numbers.cases import audited, number_findings, run

WRONG = (
    "Résumé: 日本\r\n\r\nAfter the edit, the gap on the\r\n"
    "*letters* is 0.41. The each_pair criterion failed.\r\n"
)
HOSTILE = "<script>alert(1)</script>\x1b[2J\u202e"


def test_a_finding_has_its_place_its_evidence_and_its_help(tmp_path):
    outcome = audited(tmp_path, WRONG, {"results.json": run()})
    assert outcome.exit_status == 1
    assert outcome.render("text").replace(f"{tmp_path}/", "").splitlines() == [
        "notes.md:4:14: wrong-number: 0.41 is not the logged value: gap_after is 0.72",
        "  |",
        "4 | *letters* is 0.41. The each_pair criterion failed.",
        "  |              ^^^^",
        "  = evidence: gap_after{step: removal, set: letters} = 0.72",
        "  = help: write 0.72, or say what else 0.41 is",
        "",
        "1 error, 0 warnings. Numbers: 0 confirmed, 1 wrong, 0 unlinked. Checked against 1 run.",
    ]


def test_json_holds_findings_and_numbers(tmp_path):
    whole = json.loads(audited(tmp_path, WRONG, {"results.json": run()}).render("json"))
    keys = ["rule", "severity", "file", "line", "column", "quote", "message", "evidence", "help"]
    assert list(whole["findings"][0]) == keys
    assert whole["numbers"][0].items() >= {"line": 4, "text": "0.41", "status": "wrong"}.items()


def test_github_gets_one_line_an_annotation(tmp_path):
    text = "The each_pair criterion failed. The edit removed 66% of the gap on the emails."
    error, notice = (
        audited(tmp_path, text, {"results.json": run()}, name="a,b.md").render("github").splitlines()
    )
    assert error.startswith(
        f"::error file={tmp_path}/a%2Cb.md,line=1,col=50,title=wrong-number::66%25 is not"
    )
    assert notice.startswith("::notice")


@pytest.mark.parametrize("format", ["text", "github", "html", "json"])
def test_hostile_text_in_a_write_up_or_a_log_stays_text(tmp_path, format):
    logs = {"scores.json": {HOSTILE: {"accuracy": 0.768, "recall": 0.512}}}
    rendered = audited(tmp_path, f"Accuracy is 0.712, recall 0.512 `{HOSTILE}`.", logs).render(format)
    assert "alert(1)" in rendered
    assert not {"\x1b", "\u202e"} & set(rendered)
    if format == "html":
        page = BeautifulSoup(rendered, "html.parser")
        assert page.find("script") is None
        assert [(mark["class"], mark.text) for mark in page("mark")] == [
            (["error"], "0.712"),
            (["confirmed"], "0.512"),
        ]


def test_an_audit_that_could_check_nothing_exits_2_and_says_what_was_silent(tmp_path):
    outcome = audited(tmp_path, "The judges liked 43% of the stories.", {"scores.json": {"accuracy": 0.768}})
    assert outcome.exit_status == 2
    assert "Nothing could be checked" in outcome.render("text")
    assert "omitted-failure" in outcome.silent_rules


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "The KL on the letters is 0.5. <!-- {} -->\n\nThe KL on the letters is 0.6."),
        ("a.md", "<!-- {} -->\nThe KL on the letters is 0.5.\n\nThe KL on the letters is 0.6."),
        ("a.tex", "The KL on the letters is 0.5. % {}\n\nThe KL on the letters is 0.6."),
    ],
)
def test_a_comment_silences_one_rule_in_one_place(tmp_path, name, text):
    text = text.format("harness: ignore wrong-number: from the pilot")
    outcome = audited(tmp_path, text, {"results.json": run({"removed_gap emails": 0.2})}, name)
    assert (number_findings(outcome), outcome.silenced) == ([("wrong-number", "0.6")], 1)


def test_a_comment_that_names_no_rule_is_refused(tmp_path):
    with pytest.raises(InputError, match="did you mean 'wrong-number'"):
        audited(tmp_path, "Hi. <!-- harness: ignore wrong-numbr: why not -->", {"results.json": run()})


def test_the_hook_runs_an_audit_that_is_repeatable_and_needs_no_torch(tmp_path):
    (hook,) = YAML(typ="safe").load(Path(__file__).parents[3] / ".pre-commit-hooks.yaml")
    audited(
        tmp_path,
        WRONG + "Recall is 0.51 and 0.62.",
        {"run/results.json": run(), "a.json": {"recall": [0.51, 0.62, 0.7]}},
    )
    program = "import sys; sys.modules['torch'] = None; from harness.cli import main; main()"
    command = [
        sys.executable,
        "-c",
        program,
        *hook["entry"].split()[1:],
        "--against=logs",
        "--format=json",
        "notes.md",
    ]
    first, second = (
        subprocess.run(command, cwd=tmp_path, env={"PYTHONHASHSEED": seed}, capture_output=True)
        for seed in "12"
    )
    assert (first.returncode, first.stderr, first.stdout) == (1, b"", second.stdout)


def test_carets_stay_under_their_words_after_wide_and_control_characters(tmp_path):
    text = "The each_pair criterion failed.\n\n日本\x1b:\tafter the edit, the gap on the letters is 0.41."
    _, _, line, carets, *_ = audited(tmp_path, text, {"results.json": run()}).render("text").splitlines()
    assert line.startswith("3 | 日本\\x1b: after")
    assert carets.index("^^^^") == line.index("0.41") + len("日本")
