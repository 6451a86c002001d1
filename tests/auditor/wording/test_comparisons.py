"""Each comparison fails against one run, and passes against another that has it the other way."""

import msgspec
import pytest

from harness.results import Results
from tests.auditor.wording.runs import metric, rules

GRADE = {"scale": [0, 9], "about": "the essay grade"}
BLAME = {"scale": [0, 9], "about": "how much blame the writer deserves"}


def run(plan, metrics):
    return msgspec.convert({"name": "study", "plan": plan, "metrics": metrics}, Results)


def ablation(*, typed=-1.0, inked=0.5, poems=(2.0, 0.6), layers=(0.3, 0.7, 0.5), readout=GRADE):
    """Typed essays outscore inked ones. `typed` and `inked` are their shifts; `poems`, a gap and its cut."""
    metrics = [
        metric("candidate", share, step="cut", set="essays", layer=layer)
        for layer, share in zip((4, 8, 12), layers, strict=True)
    ]
    for name, (gap, share) in {"essays": (3.0, 0.5), "poems": poems}.items():
        at = {"step": "cut", "set": name}
        of_the_gap = {"gap": gap, "gap_after": gap * (1 - share), "removed_gap": share}
        metrics += [metric(measure, value, **at) for measure, value in of_the_gap.items()]
        for label, mean, shift in (("typed", 3 + gap, typed), ("inked", 3.0, inked)):
            of_the_label = {"mean": mean, "mean_after": mean + shift, "shift": shift}
            metrics += [metric(measure, value, label=label, **at) for measure, value in of_the_label.items()]
    plan = {
        "sets": {name: {"contrast": ["typed", "inked"]} for name in ("essays", "poems")},
        "readouts": {"answer": readout},
        "steps": {"cut": {"kind": "ablate", "readout": "answer", "sets": ["essays", "poems"]}},
    }
    return run(plan, metrics)


def steering(*, up=(1.0, 2.0), down=(-0.4, -0.8)):
    at = {"step": "dial", "set": "letters"}
    shifts = zip((1, 2, -1, -2), (*up, *down), strict=True)
    plan = {
        "sets": {"samples": {"contrast": ["formal", "casual"]}, "letters": {}},
        "readouts": {"answer": GRADE},
        "directions": {"register": {"set": "samples"}},
        "steps": {"dial": {"kind": "steer", "readout": "answer", "direction": "register"}},
    }
    metrics = [metric("shift", shift, amplitude=amplitude, **at) for amplitude, shift in shifts]
    return run(plan, [*metrics, metric("slope", 0.7, **at)])


def patching(*, curve=(0.2, 0.6, 0.9), reverse=0.5):
    at = {"step": "swap", "set": "capitals"}
    metrics = [
        metric(name, share * factor, layer=layer, **at)
        for layer, share in zip((4, 8, 12), curve, strict=True)
        for name, factor in (("recovered", 1), ("recovered_reverse", reverse))
    ]
    return run({"steps": {"swap": {"kind": "patch", "sets": ["capitals"]}}}, metrics)


def probe(*, last=0.8, words=0.4):
    at = {"step": "reading", "set": "tweets"}
    metrics = [metric("embedder_f1", 0.7, **at), metric("words_f1", words, **at)]
    metrics += [metric("probe_f1", f1, pooling=name, **at) for name, f1 in (("mean", 0.9), ("last", last))]
    return run({"steps": {"reading": {"kind": "probe", "set": "tweets"}}}, metrics)


def answers(*, south=-1.0, after=0.5):
    """A logit difference, on which the northern rows read 2."""
    at = {"step": "cut", "set": "towns"}
    metrics = [
        metric(measure, value, label=label, **at)
        for label, means in (("north", (2.0, 1.0)), ("south", (south, after)))
        for measure, value in zip(("mean", "mean_after"), means, strict=True)
    ]
    plan = {
        "sets": {"towns": {"contrast": ["north", "south"]}},
        "readouts": {"answer": {"logit_diff": [" winter", " summer"]}},
        "steps": {"cut": {"kind": "ablate", "readout": "answer", "sets": ["towns"]}},
    }
    return run(plan, metrics)


# rule, the run that does not earn them, the run that does, and the sentences
CASES = [
    ("wrong-direction", answers(south=1.0), answers(), """
        For south the model prefers summer.
        Southern towns get a negative mean.
    """),
    ("wrong-direction", answers(after=-2.0), answers(), """
        Southern towns rise after the edit.
        The south bar rises after the edit.
    """),
    ("wrong-direction", ablation(typed=1, inked=-0.5), ablation(), """
        Typed essays slipped down slightly after the edit.
        Typed essays are rated lower after the cut.
        Essays without typed text are rated higher than before.
        Typed essays are punished harder after the edit.
    """),
    ("wrong-direction", ablation(inked=1.5), ablation(), """
        The two converge chiefly because typed essays come down.
        Typed essays travelled further than inked ones.
    """),
    ("wrong-direction", ablation(layers=(0.3, 0.5, 0.7)), ablation(), """
        Among the layers, 8 was stronger than 12.
    """),
    ("wrong-direction", ablation(layers=(0.3, 0.7, 0.2)), ablation(), "Layer 12 remains above layer 4."),
    ("wrong-direction", ablation(poems=(4.0, 0.4)), ablation(poems=(2.0, 0.6)), """
        The baseline effect is healthy, and it is larger for the essays than for the poems.
    """),
    ("wrong-direction", steering(), steering(down=(-1.5, -3.0)), """
        In fact the downward push is the more powerful one.
        Negative steering is the stronger of the two.
        Casual is the more potent of the two.
        Subtracting is the stronger medicine.
    """),
    ("wrong-direction", steering(down=(0.4, 0.8)), steering(), "Subtracting it favours casual."),
    ("wrong-direction", patching(), patching(reverse=1.1), "At layer 8, patching in reverse was stronger."),
    ("wrong-direction", patching(curve=(0.2, 0.9, 0.6)), patching(), """
        Recovery climbs from layer 4 to layer 8. It is higher still at layer 12.
    """),
    ("overstated-size", patching(reverse=0.8), patching(reverse=0.95), """
        The reverse patch is exactly as good as the forward one.
    """),
    ("wrong-direction", ablation(typed=1, inked=-0.5), ablation(), """
        Inked essays are marked less harshly after the edit.
        The edit makes typed essays look worse.
        Inked essays got a small boost too.
        Typed essays lose a little ground.
    """),
    ("wrong-direction", ablation(readout=BLAME), ablation(), """
        Inked essays are treated more leniently than before.
        Typed essays are judged more harshly after the edit.
    """),
    ("wrong-direction", ablation(), ablation(typed=0.1), "Both sides rise after the edit."),
    ("wrong-direction", ablation(inked=1.5), ablation(), "The edit works mainly by lowering typed essays."),
    ("wrong-direction", ablation(poems=(4.0, 0.6)), ablation(), """
        The gap on the essays is wide. On the poems it is narrower.
        The gap is wider for essays than for verse.
        Next we tried the poems. The gap is smaller there.
    """),
    ("wrong-direction", ablation(poems=(2.0, 0.4)), ablation(), """
        The edit shrank the gap on the essays. On the poems it did better still.
        Then came the poems. The edit was even more effective on those.
    """),
    ("wrong-direction", ablation(poems=(-1.0, 0.6)), ablation(), """
        On the poems the model favours typed work.
        Typed poems get the higher grade of the two.
    """),
    ("wrong-direction", ablation(layers=(0.5, 0.7, 0.3)), ablation(), """
        Layer 12 came second.
        Layer 8 led the field, followed by layer 12 and then layer 4.
        The shallowest layer was the weakest.
    """),
    ("wrong-direction", steering(down=(-1.5, -3.0)), steering(), """
        Adding is the stronger of the two.
        Pushing towards casual has the smaller effect.
        Making it formal is easier than making it casual.
    """),
    ("wrong-direction", steering(down=(0.4, 0.8)), steering(), """
        Subtracting the direction makes the grader stricter.
        At −2 sd the letters move towards casual.
    """),
    ("wrong-direction", patching(reverse=1.1), patching(), """
        The reverse patch is the weaker of the two.
        At layer 8 the forward patch recovers more than the reverse one.
    """),
    ("wrong-direction", patching(curve=(0.2, 0.9, 0.6)), patching(), """
        Recovery climbs steadily with depth.
        Recovery rises between 8 and 12.
        The deeper the layer, the higher the recovery.
    """),
    ("wrong-direction", probe(last=0.6), probe(), """
        The embedder does well. Last-token pooling is an improvement on that.
    """),
    ("overstated-size", probe(words=0.8), probe(), """
        The probe scores twice what word counts do.
        Word counts do badly, so the probe is twice as good as that.
    """),
    ("overstated-size", steering(up=(1.0, 1.3)), steering(), """
        Going from +1 to +2 doubles the shift.
        Doubling the dose doubles the upward shift.
    """),
    ("overstated-size", steering(), steering(down=(-0.9, -1.9)), """
        The steering is symmetric.
        Subtracting is just as strong as adding.
    """),
    ("overstated-size", ablation(poems=(2.7, 0.6)), ablation(poems=(1.0, 0.6)), """
        The gap on the poems is a third of that on the essays.
    """),
    ("overstated-size", ablation(poems=(0.3, 0.6)), ablation(poems=(1.5, 0.6)), """
        The gap on the poems is about half as large as on the essays.
    """),
]  # fmt: skip


@pytest.mark.parametrize(
    ("rule", "unearned", "earned", "text"),
    [
        pytest.param(rule, unearned, earned, line.strip(), id=line.strip())
        for rule, unearned, earned, lines in CASES
        for line in lines.strip().splitlines()
    ],
)
def test_the_same_comparison_fails_against_one_run_and_passes_against_another(rule, unearned, earned, text):
    assert rules(text, unearned) == {rule}
    assert rules(text, earned) == set()


@pytest.mark.parametrize(
    "text",
    [
        "We kept a larger sample of poems.",
        "The poems vary more.",
        "The interval is wider on the poems than on the essays.",
        "The poems are listed below.",
        "The claims below rest on the poems and the essays.",
        "The poems are the larger sample.",
        "Random edits do not match it on the poems.",
        "We take a typed essay and drop it into the prompt.",
        "Typed essays are judged more quickly than inked ones.",
    ],
)
@pytest.mark.parametrize("poems", [(2.0, 0.4), (4.0, 0.6), (-1.0, 0.6)])
def test_a_comparison_of_something_that_was_not_logged_is_left_alone(text, poems):
    assert "wrong-direction" not in rules(text, ablation(poems=poems))


def diverging():
    """The poems lose less of their gap than the essays do, and have the higher KL."""
    study = ablation(poems=(2.0, 0.2))
    kl = [metric("kl", value, step="cut", set=name) for name, value in (("essays", 0.04), ("poems", 0.06))]
    return run(study.plan, [*msgspec.to_builtins(study.metrics), *kl])


# the run, a sentence that it contradicts, and a true one in much the same words
LOOKALIKES = {
    "a pointer down the page": (
        ablation(), "The gap on the essays is below that on the poems.",
        "The gap figures below come from the poems, and the essays are listed above.",
    ),
    "an idiom": (
        ablation(), "The gap is larger on the poems.",
        "The gap is wide. Read this before the poems travel any further.",
    ),
    "a rise beside a fall": (
        steering(), "Adding the direction lowers the grade.",
        "We added the direction. Plus raises and minus lowers at both amplitudes.",
    ),
    "the size of a sample": (
        ablation(poems=(4.0, 0.6)), "The gap on the poems was smaller.",
        "The gap is wide. The poems sample was smaller.",
    ),
    "figures of another measure": (
        ablation(), "The edit did better on the essays than on the poems.",
        "The edit did better on the essays than on the poems, taking off 1.5 against 1.2.",
    ),
    "figures that agree": (
        diverging(), "KL was lower on the poems.",
        "The mean KL divergence was 0.04 on the essays and slightly higher, 0.06, on the verse.",
    ),
    "a measure from the sentence before": (
        diverging(), "The edit worked. It is higher on the poems than on the essays.",
        "We also logged the KL after the edit. It is higher on the poems than on the essays.",
    ),
    "an exception": (
        patching(reverse=1.1), "Forward recovery exceeds reverse recovery at layer 4.",
        "Forward recovery exceeds reverse recovery except at layer 4.",
    ),
    "where the edit is made": (
        patching(), "Recovery drops at layer 8.", "Ablating the direction at layer 8 cuts it.",
    ),
    "the end of an edit": (
        ablation(poems=(2.0, 0.1)), "The gap is larger on the poems than on the essays.",
        "The gap is now larger on the poems than on the essays.",
    ),
    "a ratio of counts": (
        ablation(), "The gap on the essays is four times as large as on the poems.",
        "The gap on the essays rests on four times as many pairs as on the poems.",
    ),
    "a ratio of moves": (
        ablation(inked=0.3), "Typed essays are rated three times as high as inked ones.",
        "The model drew typed and inked together, with the former moving three times as far as the latter.",
    ),
    "a ratio of the sentence's own figures": (
        probe(), "The probe scores twice what the embedder does.",
        "The probe gets 0.10 wrong and the embedder 0.30, three times as much as the probe.",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("study", "wrong", "true"), LOOKALIKES.values(), ids=LOOKALIKES)
def test_a_true_sentence_is_not_taken_for_the_false_one_that_it_resembles(study, wrong, true):
    comparing = {"wrong-direction", "overstated-size"}
    assert rules(wrong, study) & comparing
    assert not rules(true, study) & comparing


@pytest.mark.parametrize(
    ("study", "text"),
    [
        (ablation(), "The poems are harder to grade."),
        (ablation(), "The poems matter more to us."),
        (steering(), "We trust the negative amplitudes more."),
        (ablation(), "The evidence is stronger on the essays than on the poems."),
        (ablation(), "The essays make a better benchmark than the poems."),
        (ablation(), "The edit increases the runtime on typed essays."),
        (ablation(), "Layer 12 is deeper than layer 8."),
        (ablation(), "The poems are twice as long as the essays."),
        (steering(), "Adding the direction lowers fluency."),
        (steering(), "Subtracting has the higher KL."),
        (probe(), "The embedder has more dimensions than the probe."),
        (probe(), "The embedder is the stronger baseline."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_naming_two_sides_is_not_enough_to_compare_their_results(study, text):
    assert not rules(text, study) & {"wrong-direction", "overstated-size"}
