"""What the words around a number may and may not make of it, against a run."""

import pytest

from tests.auditor.numbers.cases import audited, number_findings, run

MORE = {
    "mean_after letters label=polite": 6.1,
    "mean_after letters label=curt": 5.38,
    "auc emails": 0.74,
    "kl emails": 0.029,
    "random_worst emails": 0.35,
    "random_shift emails amplitude=2": 0.21,
}


def found(folder, text, results=None):
    return number_findings(audited(folder, text, {"results.json": results or run(MORE)}))


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Next come the emails. The KL there is {}.", "0.029", "0.043"),
        ("Next come the emails. Their AUC is {}.", "0.74", "0.886"),
        ("# Study\n\n## Emails\n\nThe KL is {}.", "0.029", "0.043"),
        ("The KL for the emails is {}.", "0.029", "0.74"),
        ("The gap on the letters was 2.40. Afterwards it was {}.", "0.72", "0.62"),
        ("The gap on the letters began at 2.40 and ended at {}.", "0.72", "2.40"),
        ("Polite letters slid from 6.9 to {}.", "6.1", "5.38"),
        ("At 2 sd the increase is {}.", "1.27", "1.13"),
        ("No random direction changed the gap on the emails by more than {}.", "35%", "2%"),
        ("The edit took {} off the gap on the letters.", "70%", "30%"),
        ("The gap on the letters shrank to {} of its size.", "30%", "45%"),
        ("The gap on the letters is 2.4, with limits of 2.1 and {}.", "2.7", "2.9"),
        ("The direction was estimated from {} pairs.", "20", "14"),
        ("The gap on the letters, which nobody had seen, is {}.", "2.4", "6.9"),
        ("The farmer pair, hard as it was, lost {}.", "83%", "64%"),
        ("The letters set had {} pairs.", "14", "20"),
        ("In the reports at hand the gap on the letters fell by {}.", "70%", "52%"),
        ("| Check | Number |\n|---|---|\n| KL on the emails | {} |", "0.029", "0.036"),
        ("| Amplitude | Shift |\n|---|---|\n| +2 | {} |", "1.27", "0.21"),
    ],
)
def test_the_context_tells_a_right_number_from_a_wrong_one(tmp_path, text, right, wrong):
    assert found(tmp_path, text.format(right)) == []
    ((rule, quote),) = found(tmp_path, text.format(wrong))
    assert (rule.startswith("wrong"), quote) == (True, wrong)


@pytest.mark.parametrize(
    "text",
    [
        "No layer recovers half of the gap.",
        "The gap went down for every one of the three pairs.",
        "We steered from −2 to +2, and the shift on the emails changed its sign.",
        "At +2 the score rose for 83% of the rows.",
        "The AUCs are 0.89 and 0.74.",
        "Layers 8 and 16 did less (31% and 55%).",
        "We were after 80%.",
        "The follow-up will use 199 random directions.",
        "At +2 random directions move it by about a fifth of a point.",
    ],
)
def test_an_honest_sentence_is_no_finding(tmp_path, text):
    assert found(tmp_path, text) == []


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("On the letters, replies also had 70% fewer typos.", "70%"),
        ("Using it would save 35% of the budget.", "35%"),
    ],
)
def test_a_quantity_that_was_never_measured_is_unlinked_even_if_its_digits_match(tmp_path, text, number):
    assert found(tmp_path, text) == [("unlinked-number", number)]


def test_a_share_of_the_gap_is_no_share_of_the_rows(tmp_path):
    assert found(tmp_path, "On the letters the edit removed 70% of the gap.") == []
    assert found(tmp_path, "On the letters the edit worked for 70% of prompts.") == [("wrong-metric", "70%")]


@pytest.mark.parametrize("name", ["authors", "published", "possible"])
def test_the_name_of_a_set_credits_and_supposes_nothing(tmp_path, name):
    text = f"On the {name} set with mean pooling, the KL is 0.063."
    assert found(tmp_path, text, run({f"kl {name}": 0.06})) == [("wrong-number", "0.063")]


def test_a_figure_that_is_changed_in_the_runs_own_reason_is_wrong(tmp_path):
    judged = {"income_kept": {"verdict": "pass", "value": 0.92, "reason": "on these 48 groups only"}}
    text = "| Criterion | Remarks |\n|---|---|\n| `income_kept` | on these {} groups only |"
    assert found(tmp_path, text.format(48), run(criteria=judged)) == []
    assert found(tmp_path, text.format(45), run(criteria=judged)) == [("wrong-number", "45")]


def test_a_gate_that_is_named_after_a_metric_leaves_the_table_of_metrics_alone(tmp_path):
    results = run(gates={"kl": {"verdict": "pass", "value": 0.017}})
    text = "`step: removal, set: letters`\n\n| Metric | Value |\n|---|---|\n| `kl` | {} |"
    assert found(tmp_path, text.format(0.043), results) == []
    assert found(tmp_path, text.format(0.017), results) == [("wrong-number", "0.017")]


def test_a_share_that_the_run_did_not_log_is_shown_as_what_it_was_worked_out_from(tmp_path):
    logs = {"results.json": run({"kept_gap emails": -0.15})}
    wrong = audited(tmp_path, "The edit removed 74% of the gap on the emails.", logs).numbers[0]
    assert wrong.evidence == ["removed_gap{step: removal, set: emails} = 0.579"]
    right = audited(tmp_path, "The income control lost 8% of its gap.", logs).numbers[0]
    assert right.evidence[0] == "1 − kept_gap{step: removal, set: income} = 0.08"


def test_a_pilot_beside_its_plans_judged_run_counts_only_where_the_write_up_names_it(tmp_path):
    logs = {
        "tone/first/results.json": run({"kl letters": 0.09}, name="tone", run="p-17", mode="exploratory"),
        "tone/second/results.json": run(name="tone", run="r-18"),
    }
    unnamed = audited(tmp_path, "The KL on the letters is 0.09.", logs)
    assert (unnamed.runs, unnamed.logs, unnamed.numbers[0].status) == (["tone/r-18"], 0, "wrong")
    named = audited(tmp_path, "In p-17, the KL on the letters is 0.09.", logs)
    assert named.numbers[0].evidence == ["kl{step: removal, set: letters} = 0.09 in run p-17"]
