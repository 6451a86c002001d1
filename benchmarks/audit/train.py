"""Fits the auditor's learned reader to `training/`: `python -m benchmarks.audit.train`.

All that is in `training/` is model-written and model-labelled, and its runs are invented.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.audit.examples import Example, of_experiments, of_sentences
from harness.auditor.claims import learned
from harness.auditor.claims.words.cues import CUES

STRENGTH = 20  # scikit-learn's C
CLAIM_WEIGHT = 2  # of a claim, against a clause that makes none
FEWEST_CLAUSES = 3  # that a feature must occur in
SMALLEST_WEIGHT = 0.7  # that is kept
SMOOTHING = 0.3  # added to each feature's count and to its scale, so that neither is zero


def fit(examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    """Feature → kind → weight."""
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(example.features for example in examples).tocsc()
    common = np.flatnonzero(np.diff(matrix.indptr) >= FEWEST_CLAUSES)
    matrix, names = sparse.csr_array(matrix[:, common]), vectorizer.get_feature_names_out()[common]
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)  # liblinear takes 32 bits
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for kind in CUES:
        slopes, bias = _fit_kind(kind, examples, matrix)
        weights[learned.BIAS][kind] = round(bias, 2)
        for index in np.flatnonzero(abs(slopes) >= SMALLEST_WEIGHT):
            weights[names[index]][kind] = round(slopes[index], 1)
    return weights


def _fit_kind(kind: str, examples: Sequence[Example], matrix: sparse.csr_array) -> tuple[np.ndarray, float]:
    """First on the lines of one clause; then on each line's likeliest clause."""
    lines = defaultdict(list)
    for index, example in enumerate(examples):
        if example.makes == kind:
            lines[example.line].append(index)
    others = [index for index, example in enumerate(examples) if kind in example.does_not_make]
    weights = np.array([example.weight for example in examples])
    slopes, _ = _regression(matrix, weights, [own[0] for own in lines.values() if len(own) == 1], others)
    scores = matrix @ slopes
    return _regression(matrix, weights, [max(own, key=scores.__getitem__) for own in lines.values()], others)


def _regression(
    matrix: sparse.csr_array, weights: np.ndarray, claims: list[int], others: list[int]
) -> tuple[np.ndarray, float]:
    """Each feature is scaled by how well it tells the two apart alone, so rare cues are not shrunk away."""
    rates = [
        ((matrix[rows] > 0).sum(axis=0) / len(rows)) + SMOOTHING / len(claims) for rows in (claims, others)
    ]
    scale = np.sqrt(abs(np.log(rates[0] / rates[0].sum() / rates[1] * rates[1].sum())) + SMOOTHING)
    rows, is_claim = claims + others, np.arange(len(claims) + len(others)) < len(claims)
    scaled = matrix[rows]
    scaled.data *= scale[scaled.indices]
    model = LogisticRegression(C=STRENGTH, solver="liblinear", dual=True, tol=0.1, random_state=0)
    model.fit(scaled, is_claim, sample_weight=weights[rows] * np.where(is_claim, CLAIM_WEIGHT, 1))
    return model.coef_[0] * scale, float(model.intercept_[0])


def write(weights: dict[str, dict[str, float]]) -> None:
    text = json.dumps(weights, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    Path(learned.__file__).with_name("weights.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    training = Path(__file__).with_name("training")
    found = [example for path in sorted(training.glob("sentences/*.txt")) for example in of_sentences(path)]
    found += [
        example for path in sorted(training.glob("write-ups/*.jsonl")) for example in of_experiments(path)
    ]
    write(fit(found))
