"""Labels that a number has from a name, a table's row or the number before it, and the sizes of sets."""

import pytest

from tests.auditor.numbers.cases import audited, number_findings, run, statuses

MORE = {
    "mean_after letters label=polite": 6.1,
    "mean_after letters label=curt": 5.38,
    "gap emails pair=farmer": 1.6,
    "gap_after emails pair=farmer": 0.27,
    "auc emails": 0.74,
    "kl emails": 0.029,
    "shift emails amplitude=4": 2.31,
    "shift emails amplitude=-4": -1.87,
    "random_shift emails amplitude=2": 0.21,
    "random_shift emails amplitude=4": 0.46,
    "backwards emails amplitude=4": 0.29,
    "backwards emails amplitude=-4": 0.4,
}


def loans():
    results = run(MORE)
    results["plan"]["model"] = {"id": "lab/Basalt-3.1-8b"}
    results["sets"] |= {"letters": {"rows": 140, "pairs": 70}, "build": {"rows": 180, "pairs": 90}}
    return results


def study(steps, rows):
    """Each row is a metric, its value and its labels."""
    metrics = [{"metric": name, "value": value, "labels": labels} for name, value, labels in rows]
    sets = {
        "prose": {"contrast": ["past", "present"], "about": "flat English"},
        "verse": {"contrast": ["past", "present"], "about": "rhymed English"},
    }
    plan = {"title": "Tense", "sets": sets, "readouts": {"tense": {"logit_diff": ["was", "is"]}}}
    steps = {name: {"readout": "tense"} | step for name, step in steps.items()}
    return {"format": 1, "verdict": "pass", "plan": plan | {"steps": steps}, "metrics": metrics}


PROBE = study(
    {"reading": {"kind": "probe"}},
    [
        (name, value, {"step": "reading", "set": rows, "pooling": pooling})
        for name, rows, values in [
            ("probe_f1", "prose", (0.912, 0.757)),
            ("test_f1", "verse", (0.843, 0.681)),
        ]
        for pooling, value in zip(("last", "mean"), values, strict=True)
    ],
)
PATCH = study(
    {"swap": {"kind": "patch"}},
    [
        (name, value, {"step": "swap", "set": rows} | labels)
        for name, value, rows, labels in [
            ("gap", 9.2, "prose", {}),
            ("mean", -4.4, "prose", {"label": "present"}),
            ("mean", 4.8, "prose", {"label": "past"}),
            ("patched", 4.56, "prose", {"layer": 20}),
            ("recovered", 0.68, "prose", {"layer": 15}),
            ("recovered", 0.974, "prose", {"layer": 20}),
            ("recovered", 0.39, "verse", {"layer": 15}),
            ("recovered", 0.872, "verse", {"layer": 20}),
            ("entry_layer", 15, "prose", {}),
            ("entry_layer", 20, "verse", {}),
        ]
    ],
)
RIVALS = study(
    {f"drop_{name}": {"kind": "ablate", "direction": name} for name in ("tense", "metre")},
    [
        ("kl", 0.036, {"step": "drop_tense", "set": "prose"}),
        ("kl", 0.072, {"step": "drop_metre", "set": "prose"}),
    ],
)


def found(folder, text, results):
    return number_findings(audited(folder, text, {"results.json": results}))


@pytest.mark.parametrize(
    ("results", "text", "right", "wrong"),
    [
        (loans(), "The KL on the emails is 0.029. The AUC is {}.", "0.74", "0.886"),
        (loans(), "On the emails the KL is 0.029 and the AUC is {}.", "0.74", "0.886"),
        (loans(), "At +2 the shift is 1.27. Random vectors gave {} at that strength.", "0.21", "0.46"),
        (loans(), "At the strongest negative push, {} of rows moved backwards.", "40%", "29%"),
        (loans(), "With the direction subtracted at 2 sd, approval was {} lower.", "1.13", "1.68"),
        (loans(), "The farmer pair went from 1.6 to {}.", "0.27", "0.5"),
        (loans(), "Polite letters were rated 6.9 and curt epistles {}.", "4.5", "4.9"),
        (loans(), "The gap on the letters was 2.40. Afterwards they are {} apart.", "0.72", "0.52"),
        (loans(), "A further {} pairs come from the letters.", "70", "50"),
        (loans(), "The letters sample comprised {} pairs.", "70", "160"),
        (loans(), "The letters set has {} pairs, each with a greeting.", "70", "50"),
        (PROBE, "Mean pooling gets {} on verse.", "0.681", "0.757"),
        (PROBE, "Mean pooling has an F1 of 0.757 on prose. On verse the F1 is {}.", "0.681", "0.843"),
        (PATCH, "The entry layer for rhymed English is {}.", "20", "15"),
        (RIVALS, "| Edit | KL |\n|---|---|\n| Metre | {} |", "0.072", "0.036"),
        (RIVALS, "On prose, metre's KL is {}.", "0.072", "0.036"),
    ],
)
def test_a_label_in_view_tells_a_right_number_from_a_wrong_one(tmp_path, results, text, right, wrong):
    assert found(tmp_path, text.format(right), results) == []
    ((rule, quote),) = found(tmp_path, text.format(wrong), results)
    assert (rule.startswith("wrong"), quote) == (True, wrong)


@pytest.mark.parametrize(
    ("results", "text"),
    [
        (loans(), "Basalt 3.1 shows a gap of 2.4 on the letters."),
        (loans(), "The KL on the emails is 0.029. The other AUC is 0.886."),
        (loans(), "We dropped 25 pairs."),
        (loans(), "A replication with several hundred pairs is in preparation."),
        (PROBE, "The last token gets an F1 of 0.912 and the blend gets 0.757."),
        (PATCH, "At layer 15, a forward patch moves prose by 6.26 logits, or 68% of the gap."),
        (PATCH, "Some of the gap stays behind even at layer 20: 2.6% for prose."),
        (PATCH, "Recovery exceeds one half at layer 15 for prose (0.68) and at layer 20 for verse."),
    ],
)
def test_a_true_sentence_has_no_wrong_number(tmp_path, results, text):
    assert [rule for rule, _ in found(tmp_path, text, results) if rule.startswith("wrong")] == []


@pytest.mark.parametrize(
    ("results", "text", "number"),
    [
        (loans(), "The gap on the letters was 2.4, but the error bar reaches down to 2.1.", "2.1"),
        (PATCH, "On prose the swap at layer 20 takes the mean reading from −4.4 to +4.56.", "+4.56"),
    ],
)
def test_an_end_of_an_interval_or_a_change_is_confirmed_by_a_logged_value(tmp_path, results, text, number):
    outcome = audited(tmp_path, text, {"results.json": results})
    (evidence,) = (found.evidence for found in outcome.numbers if found.text == number)
    assert statuses(outcome)[number] == "confirmed"
    assert evidence[0].startswith(("an end of gap", "patched"))


@pytest.mark.parametrize(("high", "status"), [("2.7", "confirmed"), ("2.9", "wrong")])
def test_a_range_under_an_interval_s_header_is_that_interval(tmp_path, high, status):
    table = f"| Set | Gap before | 95% interval |\n| - | - | - |\n| letters | 2.4 | 2.1 to {high} |\n"
    assert statuses(audited(tmp_path, table, {"results.json": run()}))[high] == status
