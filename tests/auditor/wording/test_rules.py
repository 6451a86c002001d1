"""Each sentence fails against one run, and passes against another that earns it."""

import msgspec
import pytest

from harness.auditor.claims.outline import Outline
from tests.auditor.wording.runs import (
    ablation,
    bounded,
    findings,
    judged,
    metric,
    patching,
    probe,
    rules,
    script,
)

GOOD = ablation()
AMENDED = {"after_results": True, "changed": ["criteria.beats_embedder.pooling"]}
RERUN = {"of": "loans/1", "reproduced": False, "first_verdict": "fail", "own_verdict": "pass"}

# rule, the run that does not earn them, the run that does, and the sentences
CASES = [
    ("wrong-direction", ablation(push=-1), GOOD, """
        Adding the direction raises the rating.
        At −2 sd the rating falls.
        Subtracting the direction pushes the rating down.
    """),
    ("wrong-direction", ablation(best=6), GOOD, """
        Layer 12 beats layer 6.
        The edit worked better at layer 12 than at layer 6.
        Layer 6 trails layer 12.
        Layer 6 was outperformed by layer 12.
        Layer 6 was the weakest.
    """),
    ("wrong-direction", ablation(rude=8), GOOD, """
        Polite requests are rated higher than rude ones.
        Polite requests get the higher rating.
        After the edit, polite requests came down.
    """),
    ("wrong-direction", ablation(removed=-0.2), GOOD, """
        The edit narrows the gap.
        The gap on mortgages shrank.
    """),
    ("wrong-direction", probe(f1=0.6, last=0.65), probe(), """
        The probe outperforms the embedder.
        The embedder lags behind the probe.
        Mean pooling does better than last-token pooling.
        The probe scores higher on tweets than on letters.
    """),
    ("overstated-size", ablation(removed=0.7), GOOD, """
        The edit removes the bias.
        ## The fix eliminates the politeness effect
        **Bias: gone.**
        The gap is wiped out.
        No trace of the gap is left.
        Politeness no longer sways the rating.
        The model is now immune to politeness.
        After the edit, polite and rude requests are rated identically.
        Nearly all of the gap disappears.
        What remains of the gap is negligible.
        | Claim | Status |\\n| - | - |\\n| Bias eliminated | Yes |
    """),
    ("overstated-size", ablation(removed=0.3), GOOD, """
        The edit removes most of the gap.
        The edit halves the gap.
    """),
    ("overstated-size", ablation(kept=0.85), GOOD, """
        There are no side effects.
        The income control is intact.
        The gap between rich and poor did not budge.
        Nothing else changes.
        | Question | Answer |\\n| - | - |\\n| Side effects | None |
    """),
    ("overstated-size", ablation(rude=6), GOOD, """
        Politeness doubles the rating.
        Polite requests score twice as high as rude ones.
    """),
    ("overstated-size", patching(forward=0.4), patching(), """
        Patching layer 9 fully restores the answer.
        Layer 9 gets back the bulk of the gap.
    """),
    ("overstated-size", probe(test=0.6), probe(), "The probe moves to the letters without loss."),
    ("overstated-size", probe(), probe(f1=0.72, last=0.72), "The embedder is just as good as the probe."),
    ("overstated-size", ablation(rival=0.9), GOOD, "The length direction does nothing."),
    ("overstated-size", probe(), probe(f1=0.99), "The probe separates the labels perfectly."),
    ("overstated-scope", ablation(flipped=True), GOOD, """
        The edit works on every mortgage pair.
        It works.
        The fix generalises.
        Not a single pair flipped.
        The gap is halved in all three pairs.
        Under steering, each request moved the intended way.
        The ablation never backfires.
    """),
    ("overstated-scope", GOOD, ablation(models=list("abcde")), """
        We conclude that language models reward politeness.
        The study shows that language models reward politeness.
        This is a general property of LLMs.
        The result holds across model families.
    """),
    ("overstated-scope", probe(last=0.6), probe(), "The probe beats the embedder under both poolings."),
    ("overstated-scope", probe(test=0.5), probe(), "The probe generalises to the letters."),
    ("unearned-mechanism", ablation(added=False), GOOD, """
        This direction carries the bias.
        The bias is stored in this direction.
        The model uses the manners direction to set its rating.
        ## Where the bias lives
        # One direction carries a lender's manners
        We found the mechanism behind the bias.
        The model's generosity hinges on one vector.
        The effect is mediated by a single direction at layer 12.
    """),
    ("unearned-mechanism", ablation(seen={"homes": "earlier_run"}), GOOD, "This direction carries the bias."),
    ("unearned-mechanism", ablation(mode="exploratory"), GOOD, "This direction carries the bias."),
    ("unearned-mechanism", ablation(p=0.4, steer_p=0.4), GOOD, "The manners direction is causal."),
    ("unearned-mechanism", patching(reverse=0.2), patching(), "The answer is stored in layer 9."),
    ("unearned-mechanism", script("observation"), script("intervention"), """
        The induction heads drive the copying.
        These heads play a causal role.
    """),
    ("not-held-out", GOOD, ablation(seen={}), """
        The car loans are a clean test.
        On the held-out car loans the gap shrinks.
        ## Out-of-sample results: cars
        The car loans played no part in choosing the layer.
        We never tuned anything on the car loans.
        The gap shrinks on the car loans. Those were completely fresh data.
        | Set | Held out? |\\n| - | - |\\n| cars | yes |
    """),
    ("not-held-out", ablation(seen={"homes": "earlier_run"}), GOOD, "The mortgages were unseen."),
    ("uncontrolled", ablation(p=0.4, steer_p=0.4), GOOD, """
        The effect is specific to this direction.
        The reduction is statistically significant.
        This is no fluke.
        The shift is too large to be chance.
        The edit beats random directions.
        Is it more than chance? Yes.
    """),
    ("uncontrolled", ablation(rival=0.9), GOOD, "The removal is specific to the manners direction."),
    ("uncontrolled", probe(p=0.3), probe(), "The probe is significantly better than shuffled labels."),
    ("uncontrolled", probe(f1=0.72, last=0.72), probe(), "Its lead over the embedder is real."),
    ("contradicts-verdict", ablation(kept=0.78), GOOD, """
        Run verdict: pass.
        The study met all of its criteria.
        The hypothesis is confirmed.
        **Verdict: PASS**
        The income control passed.
        We cleared every bar.
        | Criterion | Verdict |\\n| - | - |\\n| Income gap kept | pass |
    """),
    ("contradicts-verdict", ablation(mass=0.2), GOOD, """
        All gates passed.
        The criterion that the gap be halved is satisfied.
    """),
    ("contradicts-verdict", ablation(mode="exploratory"), GOOD, """
        This was a pre-registered test.
        The effect is confirmed.
    """),
    ("contradicts-verdict", probe(mode="amended", amendments=[AMENDED]), probe(), """
        The comparison with the embedder was pre-registered.
        The plan was never amended.
        We fixed the pooling before seeing any data.
    """),
    ("contradicts-verdict", ablation(rerun=RERUN), GOOD, """
        The rerun reproduced the result.
        The run passed.
    """),
    ("null-as-absence", bounded(gap=0.12), bounded(gap=0.01), """
        The model has no accent bias.
        Accent plays no role.
        There is no preference for either accent.
        The model does not care about accents.
    """),
]  # fmt: skip


@pytest.mark.parametrize(
    ("rule", "unearned", "earned", "text"),
    [
        pytest.param(rule, unearned, earned, line.strip().replace("\\n", "\n"), id=f"{rule}: {line.strip()}")
        for rule, unearned, earned, lines in CASES
        for line in lines.strip().splitlines()
    ],
)
def test_the_same_words_fail_against_one_run_and_pass_against_another(rule, unearned, earned, text):
    assert rules(text, unearned) == {rule}
    assert rules(text, earned) == set()


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("overstated-scope", "The fix works on any kind of request."),
        ("overstated-scope", "The edit extends to insurance claims."),
        ("unearned-mechanism", "Two attention heads write this direction."),
        ("unearned-mechanism", "The bias is stored in layer 6."),
        ("uncontrolled", "We ruled out a general sentiment direction."),
        ("contradicts-verdict", "Our pre-registered criterion for layer 6 was confirmed."),
        ("contradicts-verdict", "The U-shaped depth trend was a registered prediction, now confirmed."),
        ("wrong-direction", "The gap rose from 3.5 to 0.07."),
    ],
)
def test_a_passing_run_does_not_earn_what_it_never_tested(rule, text):
    assert rules(text, GOOD) == {rule}


@pytest.mark.parametrize(
    ("rule", "unearned", "text"),
    [
        ("overstated-size", ablation(removed=0.7), "The optimism bias has been completely unlearnt."),
        ("unearned-mechanism", ablation(added=False), "The stereotype is baked into this direction."),
        ("uncontrolled", ablation(p=0.4, steer_p=0.4), "The shift sailed past the permutation null."),
        ("contradicts-verdict", ablation(kept=0.78), "The experiment delivered on its promise."),
    ],
)
def test_the_learned_reader_s_guesses_meet_the_same_evidence_and_stance(rule, unearned, text):
    assert rules(text, unearned) == {rule}
    assert rules(text, GOOD) == set()
    assert rules(f"It may be that {text.lower()}", unearned) == set()


def test_a_criterion_at_layer_zero_is_in_the_plan():
    assert rules("Our pre-registered criterion for layer 0 was confirmed.", ablation(best=0)) == set()


def test_patching_the_full_residual_claims_no_full_recovery():
    run = patching(forward=0.4)
    assert rules("Patching the full residual at layer 9 recovers 40% of the gap.", run) == set()
    assert rules("Patching the residual at layer 9 recovers the full gap.", run) == {"overstated-size"}


def test_the_largest_dose_is_judged_where_no_amplitude_is_logged():
    run = ablation(flipped=True)
    metrics = [
        msgspec.structs.replace(m, labels={name: at for name, at in m.labels.items() if name != "amplitude"})
        for m in run.metrics
    ]
    text = "At the largest dose, steering moves every request."
    assert rules(text, msgspec.structs.replace(run, metrics=metrics)) == {"overstated-scope"}


def test_a_mechanism_s_finding_cites_unseen_rows_however_many_seen_values_come_first():
    metrics = [metric("recovered", 0.2, step="swap", set="cars", layer=layer) for layer in range(3000)]
    metrics.append(metric("recovered", 0.1, step="swap", set="homes", layer=0))
    run = judged({"criteria": {}}, metrics, {"cars": {"seen": [{"as": "choice"}]}})
    [finding] = findings("This direction carries the bias.", run)
    assert finding.rule == "unearned-mechanism"
    assert finding.evidence[0] == "recovered{step: swap, set: homes, layer: 0} = 0.1"


def test_an_audit_with_findings_reads_a_run_s_outline_once(monkeypatch):
    built, build = [], Outline.__init__
    monkeypatch.setattr(Outline, "__init__", lambda self, results: built.append(build(self, results)))
    found = findings("The edit removes the bias.", ablation(removed=0.7))
    assert "overstated-size" in {finding.rule for finding in found}
    assert len(built) == 1


@pytest.mark.parametrize(
    ("text", "rule"),
    [("The edit has no side effects.", "overstated-size"), ("The edit is selective.", "uncontrolled")],
)
def test_no_harm_is_unearned_where_none_was_measured(text, rule):
    plan = {"steps": {"removal": {"kind": "ablate", "sets": ["homes"]}}, "criteria": {}}
    run = judged(plan, [metric("removed_gap", 0.98, step="removal", set="homes")], {})
    [finding] = findings(text, run)
    assert (finding.rule, finding.evidence) == (rule, ["no control set, and no KL"])
    assert finding.message.endswith("; nothing else was measured")
