"""Reads what kind of claim a clause makes, in whatever words.

It is one logistic regression for each kind. It knows nothing of the run: whether a claim is earned is for the
rules to judge. `benchmarks/audit/train.py` writes the weights.
"""

import json
import math
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from harness.auditor.claims.clause import Clause
from harness.auditor.claims.features import features

CONFIDENT = 0.4  # set on write-ups whose writers were left out of the fit
BIAS = ""  # the feature that every clause has


@cache
def _weights() -> dict[str, dict[str, float]]:
    """Feature → kind → weight."""
    return json.loads(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))


@lru_cache(maxsize=1 << 15)
def chances(clause: Clause) -> dict[str, float]:
    """For each kind of claim, the chance that the clause makes one."""
    weights, scores = _weights(), defaultdict[str, float](float)
    for name, size in sorted((features(clause) | {BIAS: 1.0}).items()):  # sorted, so that sums round alike
        for kind, weight in weights.get(name, {}).items():
            scores[kind] += weight * size
    return {kind: (1 + math.tanh(score / 2)) / 2 for kind, score in scores.items()}


def reads_as(clause: Clause, kind: str) -> bool:
    return chances(clause).get(kind, 0) >= CONFIDENT
