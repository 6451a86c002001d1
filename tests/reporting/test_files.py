import csv
import io
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import matplotlib
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from harness.errors import InputError
from harness.reporting import content, notebook
from harness.reporting.markdown import markdown
from harness.reporting.spreadsheet import spreadsheet
from harness.reporting.writing import write_reports
from harness.results import Judgment, LaterRun, Metric, Results, StepSummary
from tests.reporting.odd_runs import MARKUP
from tests.reporting.runs import RUNS, ablation


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def plot_texts(written, name, plot):
    paths = written(name)[".md"].parent.glob(f"*-plots/{plot}.svg")
    return [text.text for path in paths for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_the_sections_come_in_the_order_that_a_sceptic_reads(written):
    text = written("amended")[".md"].read_text("utf-8")
    assert text.index("Verdict: **PASS**") < text.index("depends on the pooling") < text.index("## Criteria")
    assert re.findall("^## (.*)", text, re.MULTILINE) == [
        *("Criteria", "Amendments", "Earlier attempts"),
        *("What you can say", "What this does not show", "Results", "Record"),
    ]
    assert "| `beats_embedder` | **FAIL** | -0.037 | **PASS** | 0.072 |" in text


def test_margins_of_one_sign_need_no_notice():
    run = RUNS["amended"]
    raised = [replace(m, value=abs(m.value)) if m.metric == "embedder_margin" else m for m in run.metrics]
    assert "depends on the pooling" not in notebook.html(replace(run, metrics=raised))


def markdown_of(results):
    return markdown(content.report(results), "plots")


def test_a_title_is_in_quotation_marks_only_if_the_run_does_not_earn_it():
    def title(run):
        return markdown_of(replace(run, plan=run.plan | {"title": "The edit removes the gap"})).splitlines()[
            0
        ]

    assert title(ablation(left=[0.01] * 5)) == "# The edit removes the gap"
    assert title(RUNS["pass"]) == "# “The edit removes the gap”"


def test_a_later_run_that_disagrees_is_named_under_the_verdict():
    later = [LaterRun("widths/second", "fail", {"learns": "fail"})]
    text = markdown_of(replace(RUNS["script"], not_reproduced_by=later))
    notice = "The later run `widths/second` did not reproduce this one. Its verdict: **FAIL**."
    assert text.index(notice) < text.index("## Criteria")
    assert "as they were registered" not in text


def test_a_doubtful_value_is_tabled_with_its_doubt_and_is_not_offered_as_a_claim():
    sure, doubtful = (
        markdown_of(Results(metrics=[Metric("projection_shift", {"step": "a"}, 0.25, doubt=doubt)]))
        for doubt in (None, "the gap may be noise")
    )
    assert "by 25.0% of the gap" in sure
    assert "25.0%" not in doubtful
    assert "- Doubtful `projection_shift`: the gap may be noise." in doubtful


def test_single_words_share_a_line():
    step = StepSummary(texts={"Telling words": ["superb", "dull"]})
    assert "Telling words: `superb`, `dull`" in markdown_of(Results(steps={"a": step}, metrics=[]))


@pytest.mark.parametrize(("low", "plotted"), [(0.1, "recovered"), (-0.1, "shift")])
def test_shares_of_a_gap_are_plotted_only_if_the_gap_is_there(low, plotted):
    curves = [Metric(name, {"layer": layer}, 0.5) for name in ("recovered", "shift") for layer in (1, 2)]
    page = notebook.html(Results(metrics=[Metric("gap", {}, 0.3, interval=(low, 0.7)), *curves]))
    assert re.findall(">(recovered|shift)</text>", page) == [plotted]


def test_a_void_run_leads_with_its_gates(written):
    assert re.findall("^## (.*)", written("void")[".md"].read_text("utf-8"), re.MULTILINE)[0] == "Gates"


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_a_near_miss_never_prints_as_its_line(written, suffix):
    text = re.sub("<svg.*?</svg>", "", written("fail")[suffix].read_text("utf-8"), flags=re.DOTALL)
    assert "0.7996" in text
    assert "0.80" not in text


def test_a_value_before_an_amendment_keeps_its_side_of_the_earlier_line():
    run = RUNS["amended"]
    changes = {"criteria.beats_embedder.above": (0.08, 0)}
    loosened = replace(run.amendments[0], values_before={"beats_embedder": 0.07996}, changes=changes)
    assert ">0.07996<" in notebook.html(replace(run, amendments=[loosened]))


def test_yes_or_no_samples_read_as_counts(written):
    assert "| `roofer` | 8 of 10 | 2 of 10 | 4 of 10 | 1 of 10 |" in written("sampling")[".md"].read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("name", "plot", "texts"),
    [
        ("fail", "criteria", {"judgment_kept", "0.7996  FAIL", "0.8"}),
        ("void", "gates", {"0.183  FAIL"}),
        ("pass", "entry.fresh.patching", {"recovered", "recovered_reverse"}),
        ("fail", "removal.fresh.pairs", {"cook", "after, flipped"}),
        ("pass", "removal.fresh.removed_gap.random", {"random directions (99)", "real direction"}),
        ("amended", "reading.train.probe", {"pooling: last", "pooling: mean", "embedder", "shuffled labels"}),
        ("amended", "writing.test.steering", {"random directions (range)"}),
        ("sweep", "grid.*gpt2.names.recovered.map*", {"3", "9", "10", "14"}),
        ("odd", "*", {"$\\frac{$<b>名前"}),
    ],
)
def test_each_plot_is_saved_with_its_text_as_text(written, name, plot, texts):
    assert texts <= set(plot_texts(written, name, plot))


def test_pairs_that_keep_their_sign_show_no_flip(written):
    texts = plot_texts(written, "pass", "removal.fresh.pairs")
    assert [text for text in texts if text.startswith("after")] == ["after"]


@pytest.mark.parametrize("name", ["fail", "sweep", "odd"])
def test_the_markdown_shows_every_saved_plot_and_the_html_holds_them(written, name):
    files = written(name)
    links = re.findall(r"^!\[.*?\]\((\S+)\)$", files[".md"].read_text("utf-8"), re.MULTILINE)
    assert {files[".md"].parent / unquote(link) for link in links} == set(files[".md"].parent.rglob("*.svg"))
    assert files[".html"].read_text("utf-8").count("<svg") == len(links)


def test_markup_stays_text_in_the_markdown(written):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    source = written("odd")[".md"].read_text("utf-8")
    tokens = parser.parse(source)
    spans = [child for token in tokens for child in token.children or ()]
    assert tokens[1].children[0].content == MARKUP
    assert not {"html_inline", "link_open", "s_open"} & {span.type for span in spans}
    assert all("-plots/" in span.attrs["src"] for span in spans if span.type == "image")
    assert {span.content for span in spans if span.type == "code_inline"} >= {MARKUP}
    assert any(f"```\n# {MARKUP}\n````" in token.content for token in tokens if token.type == "fence")
    assert "\x1b" not in source


def test_the_same_run_gives_the_same_bytes_whatever_the_users_plot_settings(tmp_path):
    write_reports(RUNS["sweep"], tmp_path / "a")
    with matplotlib.rc_context(
        {"text.usetex": True, "font.size": 30, "axes.grid": True, "svg.image_inline": False}
    ):
        write_reports(RUNS["sweep"], tmp_path / "b")
        assert matplotlib.rcParams["font.size"] == 30
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_names_stay_inside_the_folder_and_apart(tmp_path):
    names = ["../up", "..", ".", "", str(tmp_path / "absolute"), "a/b", "a\\b", "a-b", "nul\0", "é" * 300]
    for name in names:
        write_reports(Results(name=name, run=name, metrics=[]), tmp_path / "reports")
    files = contents(tmp_path)
    assert len(files) == 3 * len(names)
    assert all(path.parts[0] == "reports" and len(path.parts) == 3 for path in files)


def test_a_link_does_not_lead_the_report_out_of_the_folder(tmp_path):
    for folder in ("reports", "elsewhere"):
        (tmp_path / folder).mkdir()
    (tmp_path / "reports/widths").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="link"):
        write_reports(RUNS["script"], tmp_path / "reports")
    assert not contents(tmp_path / "elsewhere")


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "reports").write_text("a file")
    with pytest.raises(InputError, match=r"reports.*cannot write the report"):
        write_reports(RUNS["script"], tmp_path / "reports")


@pytest.mark.parametrize(
    "results",
    [
        Results(metrics=[Metric("loss", {}, 0.125)]),
        Results(verdict="pass", criteria={"low": Judgment("pass", 0.125)}, metrics=[]),
        Results(metrics=[Metric("recovered", {"layer": layer}, 0.125) for layer in (1, 2, "last")]),
        Results(plan={"title": 7, "steps": {"a": {}}}, metrics=[Metric("loss", {"step": 1}, 0.125)]),
    ],
)
def test_the_least_that_another_tool_may_write_is_enough(tmp_path, results):
    text, html, _ = write_reports(results, tmp_path)
    assert "0.125" in text.read_text("utf-8")
    assert "0.125" in html.read_text("utf-8")


def test_a_long_table_is_left_to_the_csv(tmp_path):
    metrics = [Metric("loss", {"step": "own", "epoch": epoch}, 1 / (epoch + 1)) for epoch in range(2000)]
    text, _, table = write_reports(Results(metrics=metrics), tmp_path)
    assert len(text.read_text("utf-8").splitlines()) < 50
    assert [float(row["value"]) for row in csv.DictReader(io.StringIO(table.read_text()))] == [
        m.value for m in metrics
    ]


def test_formulas_in_the_csv_are_text_and_negative_numbers_are_numbers():
    labels = {"=key": "=1+1", "value": " @x", "amplitude": -4, "label": "-1", "pair": "-1+1", "set": "a;=1"}
    metric = Metric("+gap", labels, -0.25, 5, (-0.5, -1e-9))
    (row,) = csv.DictReader(io.StringIO(spreadsheet(Results(metrics=[metric]))))
    assert row == {
        "metric": "'+gap",
        "'=key": "'=1+1",
        "label.value": "' @x",
        "amplitude": "-4",
        "label": "-1",
        "pair": "'-1+1",
        "set": "a;=1",
        "value": "-0.25",
        "low": "-0.5",
        "high": "-1e-09",
        "n": "5",
        "reason": "",
    }
