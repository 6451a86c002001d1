"""The learned reader can be fitted, and the weights that ship are for the kinds that the rules judge."""

import json
from pathlib import Path

from benchmarks.audit import examples, train
from harness.auditor.claims import learned
from harness.auditor.claims.words.cues import ADMISSIONS, CUES

SUBJECTS = ("The gap", "The bias", "The effect", "The leak", "The skew", "The penalty")


def sentences(folder, kind, verb, subjects=SUBJECTS):
    path = folder / f"{kind}.txt"
    path.write_text("".join(f"{subject} was {verb} today.\n" for subject in subjects), encoding="utf-8")
    return list(examples.of_sentences(path))


def test_a_kind_of_claim_is_learned_from_its_sentences(tmp_path):
    # Made-up verbs, so that no known phrase can stand in for the fit.
    verbs = {
        kind: f"{letter * 3}orked" for kind, letter in zip(CUES, "bcdfghjklmnpqrstvwxyzaeiou", strict=False)
    }
    verbs["none"] = "measured"
    weights = train.fit([one for kind, verb in verbs.items() for one in sentences(tmp_path, kind, verb)])

    def score(verb):
        (held_back,) = sentences(tmp_path, "none", verb, ["The preference"])
        features = held_back.features | {learned.BIAS: 1}
        return sum(weights.get(name, {}).get("gone", 0) * size for name, size in features.items())

    assert score(verbs["gone"]) > 0 > max(score(verbs["none"]), score(verbs["mechanism"]))


def test_the_weights_hold_a_bias_for_exactly_the_kinds_that_have_cues():
    weights = json.loads(Path(learned.__file__).with_name("weights.json").read_text(encoding="utf-8"))
    assert weights[learned.BIAS].keys() == CUES.keys()


def test_every_kind_but_the_admissions_has_a_judge():
    assert examples.KINDS.keys() == CUES.keys() - ADMISSIONS
