import json
import statistics

import pytest

from harness.auditor.logs import read_evidence
from harness.commands.audit import audit
from harness.errors import InputError
from tests.auditor.numbers.cases import audited, run, statuses

SCORES = {
    "oak-small": {"val_acc": 0.712, "val_f1": 0.655, "ppl": 14.2},
    "oak-large": {"val_acc": 0.834, "val_f1": 0.791, "ppl": 9.8},
    "elm": {"val_acc": 0.768, "val_f1": 0.702, "ppl": 11.6},
    "fir": {"val_acc": 0.641, "val_f1": 0.587, "ppl": 17.3},
}
RECORDS = [{"model": model, **scores} for model, scores in SCORES.items()]
CSV = "model,val_acc,val_f1,ppl\n" + "".join(",".join(map(str, r.values())) + "\n" for r in RECORDS)
LOGS = {
    "nested JSON": {"scores.json": SCORES},
    "JSON records": {"scores.json": RECORDS},
    "JSON Lines": {"scores.jsonl": "\n".join(map(json.dumps, RECORDS))},
    "a file a model": {f"{model}/scores.json": scores for model, scores in SCORES.items()},
    "CSV": {"scores.csv": CSV},
    "TSV": {"scores.tsv": CSV.replace(",", "\t")},
    "a spreadsheet's CSV": {"scores.csv": "\ufeffScores\r\n\r\n" + CSV.replace(",", ";").replace(".", ",")},
    "YAML": {"scores.yaml": "".join(f"{model}: {json.dumps(scores)}\n" for model, scores in SCORES.items())},
}
TABLE = """| System | Hits | Balanced |
|---|---|---|
| The small one | 71.2 | 0.655 |
| The large one | {} | 0.791 |
| Third | 76.8 | 0.702 |
| Fourth | 64.1 | 0.587 |
"""


@pytest.mark.parametrize("logs", LOGS.values(), ids=LOGS)
def test_any_layout_of_the_same_log_gives_the_same_audit(tmp_path, logs):
    text = (
        "Elm reaches a validation accuracy of 76.8%.\n\nThe perplexity of Fir is 16.1.\n\n"
        "Oak-large has an F1 of 0.702.\n\nThe judges liked 43% of the stories."
    )
    expected = {"76.8%": "confirmed", "16.1": "wrong", "0.702": "wrong", "43%": "unlinked"}
    assert statuses(audited(tmp_path, text, logs)) == expected


@pytest.mark.parametrize(
    ("cell", "rule"), [("83.4", None), ("88.9", "wrong-number"), ("76.8", "wrong-metric")]
)
def test_a_table_is_mapped_from_the_cells_that_agree(tmp_path, cell, rule):
    outcome = audited(tmp_path, TABLE.format(cell), {"scores.csv": CSV})
    assert [(finding.rule, finding.line) for finding in outcome.findings] == ([(rule, 4)] if rule else [])
    assert outcome.counts["confirmed"] == 8 - bool(rule)


def test_a_row_that_was_never_logged_is_unlinked_and_not_wrong(tmp_path):
    outcome = audited(tmp_path, TABLE.format("83.4") + "| Pine | 79.9 | 0.733 |\n", {"scores.csv": CSV})
    assert [number.status for number in outcome.numbers if number.line == 7] == ["unlinked", "unlinked"]


@pytest.mark.parametrize(
    "text",
    [
        "In accuracy, Elm beats Fir by 12.7 points.",
        "The perplexity of Fir is 1.49 times that of Elm.",
        "The mean accuracy is 0.739.",
        "Elm has an accuracy of 76.8%, so it gets 23.2% wrong.",
    ],
)
def test_numbers_worked_out_from_logged_ones_are_confirmed(tmp_path, text):
    assert set(statuses(audited(tmp_path, text, {"scores.csv": CSV})).values()) == {"confirmed"}


def test_a_mean_and_spread_over_seeds_are_confirmed(tmp_path):
    accuracies = [0.71, 0.752, 0.78]
    logs = {f"elm_seed{seed}.json": {"accuracy": value} for seed, value in enumerate(accuracies)}
    mean, spread = f"{statistics.mean(accuracies):.3f}", f"{statistics.stdev(accuracies):.3f}"
    outcome = audited(tmp_path, f"Elm has an accuracy of {mean} ± {spread}.", logs)
    assert statuses(outcome) == {mean: "confirmed", spread: "confirmed"}


def test_a_log_with_one_record_an_example_gives_counts_and_rates(tmp_path):
    lines = "\n".join(json.dumps({"id": index, "refused": index % 8 < 3}) for index in range(40))
    outcome = audited(tmp_path, "Of 40 prompts, 37.5% were refused.", {"answers.jsonl": lines})
    assert statuses(outcome) == {"40": "confirmed", "37.5%": "confirmed"}


def test_logs_that_cannot_be_read_are_counted_and_the_rest_is_audited(tmp_path):
    logs = {
        "scores.csv": CSV,
        "cut.json": '{"a": 1',
        "deep.json": "[" * 100_000,
        "bomb.yaml": "a: &a [1, 1]\n"
        + "".join(f"k{n}: &{'a' * (n + 2)} [{('*' + 'a' * (n + 1) + ',') * 9}]\n" for n in range(12)),
        "partly.jsonl": '{"loss": NaN, "huge": 1e999}\noops\n{"long": ' + "9" * 5000 + "}",
    }
    (tmp_path / "logs").mkdir()
    with (tmp_path / "logs" / "huge.json").open("wb") as sparse:
        sparse.truncate(2**31)
    outcome = audited(tmp_path, "Elm reaches an accuracy of 0.768.", logs)
    assert (statuses(outcome), outcome.logs, len(outcome.unread)) == ({"0.768": "confirmed"}, 2, 5)
    assert "the limit is 64 MB" in outcome.render("text")


def test_with_no_readable_evidence_the_audit_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"cut\.json:1:8: this is not JSON"):
        audited(tmp_path, "It is 0.5.", {"cut.json": '{"a": 1'})
    with pytest.raises(InputError, match="no such file or folder"):
        audit(tmp_path / "notes.md", tmp_path / "absent")


def test_a_run_is_read_through_its_results_alone_and_the_record_is_no_evidence(tmp_path):
    files = {
        "plan/1/results.json": run(),
        "plan/1/readings/rows.json": {"gap": 9.9},
        "_ledger/1.json": {"gap": 9.9},
        "_store/1.csv": "gap\n9.9\n",
        "other/results.json": {"metrics": {"accuracy": 0.5}},
    }
    audited(tmp_path, "", files)
    evidence = read_evidence([tmp_path / "logs"])
    assert (len(evidence.runs), [fact.value for fact in evidence.logged]) == (1, [0.5])


@pytest.mark.parametrize(("cell", "status"), [("0.066", "confirmed"), ("0.076", "wrong")])
def test_a_column_worked_out_from_others_is_held_to_its_formula(tmp_path, cell, status):
    rows = [
        "Oak-small | 0.712 | 0.655 | 0.057",
        "Oak-large | 0.834 | 0.791 | 0.043",
        "Fir | 0.641 | 0.587 | 0.054",
    ]
    text = "\n".join(["Model | Accuracy | F1 | Slack", "-|-|-|-", *rows, f"Elm | 0.768 | 0.702 | {cell}"])
    assert statuses(audited(tmp_path, text, {"scores.csv": CSV}))[cell] == status


def test_parallel_lists_are_labelled_by_the_list_of_settings(tmp_path):
    logs = {"sweep.json": {"layers": [4, 8, 12], "results": {"accuracy": [0.612, 0.745, 0.803]}}}
    text = "Accuracy is 0.745 at layer 8.\n\nAccuracy is 0.612 at layer 12."
    assert statuses(audited(tmp_path, text, logs)) == {"0.745": "confirmed", "0.612": "wrong"}


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("The overall error rate is {}.", "0.143", "0.178"),
        ("Evaluation used {} tokens.", "48,200", "96,400"),
        ("Of 200 prompts, 47 ({}) were refused.", "23.5%", "25.1%"),
    ],
)
def test_a_number_is_held_to_the_key_or_the_counts_that_its_words_name(tmp_path, text, right, wrong):
    log = {
        "overall_error_rate": 0.143,
        "evaluation_tokens": 48200,
        "fitting_tokens": 96400,
        "by_length": {"error_rate_long": 0.178, "error_rate_short": 0.121},
    }
    assert statuses(audited(tmp_path, text.format(right), {"summary.json": log}))[right] == "confirmed"
    assert statuses(audited(tmp_path, text.format(wrong), {"summary.json": log}))[wrong] == "wrong"
