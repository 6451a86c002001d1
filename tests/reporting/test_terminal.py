import io
import re
import subprocess
import sys

import pytest
from msgspec.structs import replace
from rich.console import Console

from harness.reporting import terminal
from harness.results import Judgment, Metric, Results
from tests.reporting.odd_runs import odd_run
from tests.reporting.runs import RUNS


def printed(*renderables, **options):
    console = Console(file=io.StringIO(), **{"width": 80, "color_system": None} | options)
    for renderable in renderables:
        console.print(renderable)
    return console.file.getvalue()


def in_words(*renderables):
    return " ".join(printed(*renderables).split())


def everything(results):
    return terminal.pass_lines(results.plan), terminal.verdicts(results), terminal.findings(results)


def test_a_criterion_takes_one_line_of_eighty_columns():
    lines = [" ".join(line.split()) for line in printed(terminal.verdicts(RUNS["fail"])).splitlines()]
    assert "PASS leak_shrinks 0.650 [0.567, 0.733] at least 0.5" in lines
    assert "FAIL judgment_kept 0.7996 at least 0.8" in lines
    assert "Verdict: FAIL (confirmatory)" in lines


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("fail", "the line is met in 4 of 5 cases"),
        ("fail", "waives the check weak-null: 3 pairs gave"),
        ("fail", "choice: has rows that chose the layer in removal; had results shown earlier in"),
        ("void", "The gate model_answers did not pass"),
        ("pilot", "Verdict: none (exploratory)"),
        ("amended", "beats_embedder FAIL -0.037 PASS 0.072"),
        ("amended", "outside the run's verdict"),
        ("rerun", "Verdict: FAIL (confirmatory) A rerun cannot improve"),
        ("rerun", "did not reproduce"),
        ("sampling", "the value is undefined"),
    ],
)
def test_verdicts_carry_what_qualifies_them(name, phrase):
    assert phrase in in_words(terminal.verdicts(RUNS[name]))


def test_a_value_near_its_line_prints_alike_among_the_results():
    assert "kept_gap set: choice 0.7996" in in_words(terminal.findings(RUNS["fail"]))


def test_a_bare_judgment_takes_the_interval_of_its_metric():
    run = RUNS["pass"]
    bare = replace(run, criteria={"judgment_kept": Judgment("pass", 0.921)})
    assert "0.921 [0.869, 0.973]" in in_words(terminal.verdicts(bare))


def test_a_scaled_line_is_short_and_still_shows_the_verdict():
    scaled = Judgment("fail", 0.0167, line={"at_most": 0.05 / 3})
    text = in_words(terminal.verdicts(replace(RUNS["pass"], criteria={"beats_random": scaled})))
    assert "FAIL beats_random 0.017 at most 0.01667" in text


def test_a_gate_on_a_pilots_holdout_is_not_blamed():
    pilot = replace(RUNS["pilot"], gates={"model_answers": Judgment("void", None)})
    assert "did not pass" not in in_words(terminal.verdicts(pilot))


def test_of_a_grid_only_the_judged_cell_is_listed():
    run = RUNS["sweep"]
    cell = {"step": "grid", "metric": "recovered", "layer": 9, "position": 14, "above": 0.5}
    text = printed(
        terminal.findings(replace(run, plan=run.plan | {"criteria": {"prefers": cell}})), width=200
    )
    assert text.count("recovered") == text.count("layer: 9, position: 14") == 2


def test_thousands_of_metrics_take_one_screen():
    many = Results(metrics=[Metric("loss", {"step": "own", "epoch": epoch}, 0.5) for epoch in range(5000)])
    text = printed(terminal.findings(many))
    assert len(text.splitlines()) < 30
    assert "hold the rest" in text


@pytest.mark.parametrize("name", RUNS)
def test_nothing_is_cut_short_and_any_encoding_can_print_it(name):
    assert printed(*everything(RUNS[name]), width=50).isascii()


def test_no_line_ends_in_padding():
    assert " \n" not in printed(*everything(RUNS["amended"]))


def test_markup_and_escapes_stay_text():
    text = printed(*everything(odd_run()), width=2000)
    assert "[red]x[/red]" in text
    assert "\\x1b[31m\\r" in text
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", text)


def test_a_bar_shows_its_task_as_text_and_its_share_done():
    console = Console(file=io.StringIO(), width=80)
    with terminal.progress_bars(console) as start:
        start("[bold]step\x1b")(0.4)
    assert re.search(r"\[bold\]step\\x1b.* 40%", console.file.getvalue())


def test_the_terminal_loads_nothing_that_only_reports_need():
    code = "import sys, harness.reporting.terminal; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"matplotlib", "jinja2", "numpy", "harness.auditor"} & set(loaded.split())
