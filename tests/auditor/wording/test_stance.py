"""Words that are not asserted, or that only look like a claim, are no finding even against a poor run."""

import pytest

from tests.auditor.wording.runs import ablation, findings, rules

POOR = ablation(removed=0.6, kept=0.7, flipped=True, p=0.4, added=False)


@pytest.mark.parametrize(
    "text",
    [
        "The edit does not remove the bias.",
        "The gap is reduced but not eliminated.",
        "We have not shown that this direction carries the bias, or that it is specific.",
        "This direction may carry the bias.",
        "The results suggest that the bias is stored in layer 12.",
        "If the edit removed the bias, the direction would be specific.",
        "Does the edit remove the bias?",
        'My first title was "One direction eliminates politeness".',
        "It is tempting to say that the bias is gone.",
        "Prior work reports that language models store such biases in one direction.",
        "One direction carries refusal (Arditi et al., 2024).",
        "We predicted that the edit would eliminate the gap.",
        "Hypothesis: one direction carries the bias.",
        "Our goal was to eliminate the bias.",
        "Next we will test whether it works on every pair.",
        "Complete removal was not achieved.",
        "Specificity: not shown.",
        "One direction eliminates the bias. That was the hope, at least.",
        "We cannot claim:\n\n- The edit removes the bias.\n- The effect is specific.",
        "### What this does not show\n\nThe direction carries the bias.",
        "| Claim | Status |\n| - | - |\n| The bias is eliminated | Not shown |",
        "The criterion `gap_eliminated` is ours.",
        "We remove the direction at every token.",
        "The edit removes 60% of the gap.",
        "Every request appears twice.",
        "The layer was chosen on the car loans and then applied to held-out mortgages.",
        "The activations are stored in float32.",
        "The model uses a chat template.",
        "Steering along this direction changes the rating.",
        "Politeness is readable from the model's internal state.",
        "We copied the model's internal state from one request into the other.",
        "The edited model is not immune to politeness.",
        "The edit removes part of the bias.",
        "The model's weights are left unchanged.",
        "A rerun, with the layer fixed beforehand, is needed.",
        "We found no evidence of a bias.",
        "The car loans are anything but held out.",
        "The run confirms nothing.",
        "| pair | removed_gap |\n| - | - |\n| barge | undefined |",
        "Is the bias gone? It is not.",
        "The gap between polite and rude requests falls after the edit.",
        "That voids the criterion on beating random directions.",
        "Language models are trained on web text.",
        "| Metric | Value |\n| - | - |\n| `removed_gap` | undefined |",
        "| Criterion | Verdict before |\n| - | - |\n| income_kept | pass |",
        "| Set | Use |\n| - | - |\n| cars | shown earlier in a pilot; declared as holdout |",
    ],
)
def test_what_is_not_claimed_passes(text):
    assert rules(text, POOR) == set()


@pytest.mark.parametrize(
    "text",
    [
        "The edit not only shrinks the bias but eliminates it.",
        "As we predicted, the edit removes the bias.",
        "Unlike prior work, our edit removes the bias.",
        "It may be crude, but the edit removes the bias.",
        "Although we could not test other layers, the edit removes the bias.",
        "The edit, which may be crude, removes the bias.",
        "There is no doubt that the edit removes the bias.",
        "> **In short:** the edit removes the bias.",
    ],
)
def test_a_hedge_or_negator_elsewhere_in_the_sentence_excuses_nothing(text):
    assert rules(text, POOR) == {"overstated-size"}


def test_a_finding_points_at_its_words_and_offers_wording_that_passes():
    found = [f for f in findings("# Note\n\n## The fix removes the bias\n", POOR) if f.line]
    assert [(f.rule, f.line, f.column, f.quote) for f in found] == [("overstated-size", 3, 12, "removes")]
    assert found[0].evidence[0] == "removed_gap{step: removal, set: homes} = 0.6"
    assert rules(found[0].help.removeprefix("write ").strip('"'), POOR) == set()
