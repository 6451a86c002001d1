"""The `ablate` step: project one direction out, and see what is left of each gap."""

from dataclasses import replace
from math import inf, isfinite

import numpy as np

from harness.data.rows import RowSet
from harness.engine import Edit, Remove
from harness.plan.definitions import typed
from harness.results import Criterion, Interval, Labels
from harness.stats.draws import permutation_p
from harness.stats.jackknife import ratio
from harness.steps.base import NON_FINITE, POSITIVE, Measure, step_schema
from harness.steps.choosing import CHOICE_MEASURES
from harness.steps.contrast import Contrast, Pair, absent_gap, set_and_pairs, unsure_gap
from harness.steps.editing import EDIT_KEYS, EDIT_REQUIRED, KL, RANDOM_P, EditingStep, Trial
from harness.steps.lab import Lab
from harness.steps.reading import BY_SET, READ_MEASURES, by_pair, edited
from harness.steps.readout import Observed
from harness.steps.sheet import NO_READING, Sheet

# What rounding leaves of a gap that is wholly removed has no sign.
NONE_LEFT, NONE_LEFT_SHARE = 2e-6, 1e-4

_KEYS = {
    **EDIT_KEYS,
    "onward": typed("boolean", "Also remove u at every later layer.", default=False),
    "min_gap": typed(
        "number", "A smaller gap is no effect, and its ratios are undefined.", minimum=0, default=0
    ),
}
_MEASURES = {
    **READ_MEASURES,
    **edited(READ_MEASURES),
    "shift": Measure("`mean_after` − `mean`: which side moved", ("set", "label")),
    "kept_gap": Measure("`gap_after` / `gap`, signed", BY_SET, needs="contrast"),
    "removed_gap": Measure(
        "1 − Σ|`gap_after`| / Σ|`gap`| over pairs, or on the set's gap without them",
        BY_SET,
        (-inf, 1.0),
        needs="contrast",
    ),
    "flipped": Measure(
        "how many pairs changed sign, of those with an effect", BY_SET, POSITIVE, needs="pairs"
    ),
    "no_effect": Measure("how many pairs had |`gap`| below `min_gap`", BY_SET, POSITIVE, needs="pairs"),
    "kl": KL,
    "random_worst": Measure(
        "the largest |change of `gap`| / |`gap`| under a random direction", BY_SET, POSITIVE, needs="contrast"
    ),
    "random_p": replace(RANDOM_P, about=f"{RANDOM_P.about}, on `removed_gap`", needs="contrast"),
}


class Ablate(EditingStep):
    kind = "ablate"
    signed = False
    schema = step_schema("Removes a direction u from the residual stream: h − (h·u)u.", _KEYS, *EDIT_REQUIRED)
    measures = by_pair(_MEASURES) | CHOICE_MEASURES | NON_FINITE

    @property
    def doses(self) -> int:
        return 1

    def edits(self, layer: int, vector: np.ndarray) -> list[Edit]:
        return [Remove(layer, vector, self.spec["tokens"], self.spec["onward"])]

    def range_of(self, criterion: Criterion) -> Interval:
        if criterion.metric not in ("flipped", "no_effect"):
            return super().range_of(criterion)
        named = [name for name in self.set_names if criterion.labels.get("set", "each") in (name, "each")]
        return 0, 1 if "pair" in criterion.labels else max(len(self.sets[name].pairs) for name in named)

    def settled_range(self, metric: str, labels: Labels, lab: Lab) -> Interval:
        if metric == "no_effect" and not self.spec["min_gap"]:
            return 0, 0
        return super().settled_range(metric, labels, lab)

    def score_set(self, sheet: Sheet, row_set: RowSet, observed: Observed, trial: Trial) -> None:
        (real,) = trial.real
        for contrast, own in set_and_pairs(row_set, observed, sheet):
            self.write_readings(own, contrast)
            self.write_readings(own, contrast, real, "_after")
            for label, (before, after) in contrast.means(0, real):
                own.at(label=label).estimate("shift", after - before)
            own.estimate("kl", contrast.kl(real))
            if contrast.sides:
                self._write_ratios(own, contrast, trial)
            if len(contrast.pairs):
                self._write_counts(own, contrast, real)

    def _missing_gap(self, gap: np.ndarray, contrast: Contrast) -> str | None:
        """Why nothing may be divided by this gap."""
        if not isfinite(gap[0]):
            return NO_READING
        if abs(gap[0]) < self.spec["min_gap"]:
            return "the unedited gap is below min_gap"
        return absent_gap(gap) or (None if isinstance(contrast, Pair) else unsure_gap(gap))

    def _write_ratios(self, sheet: Sheet, contrast: Contrast, trial: Trial) -> None:
        gap, gap_after = contrast.gaps(0, *trial.real)
        size, size_after = contrast.gap_sizes(0, *trial.real)
        sheet, removed = sheet.unless(self._missing_gap(gap, contrast)), 1 - ratio(size_after, size)
        sheet.estimate("kept_gap", ratio(gap_after, gap))
        if not self.random_count:
            sheet.estimate("removed_gap", removed)
            return
        rivals = contrast.pair_gaps(trial.random[..., 0])  # [layers, count, pairs]
        null = trial.null(1 - ratio(abs(rivals).sum(axis=-1), size[0]), removed[0])
        worst = abs(rivals[trial.here].mean(axis=-1) - gap[0]).max()
        sheet.estimate("removed_gap", removed, None if isinstance(contrast, Pair) else null)
        sheet.point("random_worst", float(ratio(worst, abs(gap[0]))), contrast.n)
        sheet.point("random_p", permutation_p(removed[0], null), contrast.n)

    def _write_counts(self, sheet: Sheet, contrast: Contrast, real: int) -> None:
        before, after = gaps = contrast.pair_gaps(np.array([0, real]))
        is_left = abs(after) > np.maximum(NONE_LEFT, NONE_LEFT_SHARE * abs(before))
        effect, signs_differ = abs(before) >= self.spec["min_gap"], is_left & (before * after < 0)
        sheet.unless_unread(gaps).point("flipped", (effect & signs_differ).sum(), contrast.n)
        sheet.unless_unread(before).point("no_effect", (~effect).sum(), contrast.n)
