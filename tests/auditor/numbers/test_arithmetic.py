"""Honest numbers that a run does not log: worked out, or taken from the plan in the writer's own words."""

import pytest

from tests.auditor.numbers.cases import audited, run, statuses

MORE = {
    "mean emails label=polite": 5.9,
    "mean emails label=curt": 4.0,
    "gap emails pair=farmer": 2.3,
    "gap emails pair=dentist": 1.4,
    "gap emails pair=plumber": 2.0,
    "gap_after emails pair=farmer": -0.39,
    "gap_after emails pair=dentist": 0.5,
    "gap_after emails pair=plumber": 1.48,
    "recovered letters layer=8": 0.23,
    "recovered letters layer=12": 0.81,
    "recovered_reverse letters layer=8": 0.11,
    "recovered_reverse letters layer=12": 0.47,
}


def status(folder, text, number, **more):
    outcome = audited(folder, text.format(number), {"results.json": run(MORE, **more)})
    return statuses(outcome).get(number)


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("At +2 the mean on the emails climbs to {}.", "6.22", "6.62"),
        ("At +2, {} emails avoided moving the wrong way.", "5 of 6", "3 of 6"),
        ("The income control kept 92% of its gap, above my guide of {}.", "80%", "60%"),
        ("The income control lost 8% of its gap, where I had allowed {}.", "20%", "35%"),
        ("The gap on the letters is 2.4, give or take {}.", "0.3", "0.6"),
    ],
)
def test_a_number_that_its_words_explain_is_checked(tmp_path, text, right, wrong):
    assert status(tmp_path, text, right) == "confirmed"
    assert status(tmp_path, text, wrong) == "wrong"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("On the emails the absolute gaps after the edit total {}.", "2.37"),
        ("The KL was {} higher for the letters than elsewhere.", "0.026"),
        ("For the gap on the letters, plausible values go up to {}.", "2.7"),
        ("In logits, the patch at layer 12 recovers a movement of {} on the letters.", "1.94"),
        ("The reverse patch leaves much unexplained: on the letters, recovery misses {}.", "53%"),
        ("Averaged over both ways, recovery at layer 12 is {}.", "64%"),
        ("The emails are {} of our rows, and lost less.", "6.5%"),
        ("The dentist pair lost 64%, shedding {}.", "0.90 points"),
        ("Forward and reverse recovery were 23% and 11% at layer 8, and {} and 47% at layer 12.", "81%"),
    ],
)
def test_arithmetic_that_is_not_spelled_out_is_not_called_wrong(tmp_path, text, number):
    assert status(tmp_path, text, number) in ("confirmed", "unlinked")


def test_a_number_right_after_its_metric_is_checked_whatever_else_its_sentence_does(tmp_path):
    assert status(tmp_path, "In absolute terms, the KL is {} on the letters.", "0.05") == "wrong"


def test_a_number_far_from_a_metric_that_it_does_not_name_is_unlinked(tmp_path):
    assert status(tmp_path, "On the letters we got {}.", "37.5") == "unlinked"
    assert status(tmp_path, "On the letters the gap is {}.", "37.5") == "wrong"


def test_a_list_holds_its_later_numbers_to_the_metric_of_the_first(tmp_path):
    text = "The share removed was 0.31 at layer 8 and {} at layer 16."
    assert status(tmp_path, text, "0.55") == "confirmed"
    assert status(tmp_path, text, "0.15") == "wrong"


def test_a_threshold_that_is_first_reached_is_a_bound(tmp_path):
    assert status(tmp_path, "Recovery first reaches {} at layer 12.", "60%") == "confirmed"


def test_after_a_label_is_not_after_the_edit(tmp_path):
    logs = {"results.json": run({"mean_after letters label=curt": 5.38})}
    text = "The mean on the letters was 6.9 after polite openings and 4.5 after curt ones."
    assert statuses(audited(tmp_path, text, logs)) == {"6.9": "confirmed", "4.5": "confirmed"}


def test_verdicts_from_before_an_amendment_may_be_counted(tmp_path):
    text, count = "The first attempt failed {} criteria.", "two of its two"
    amendment = {"after_results": True, "verdicts_before": {"income_kept": "fail"}}
    assert status(tmp_path, text, count, amendments=[amendment]) == "confirmed"
    assert status(tmp_path, text, count) == "wrong"
