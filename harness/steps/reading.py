"""What the steps that apply a readout to sets share: their prompts, and the metrics of `read`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from harness.data.rows import RowSet
from harness.errors import Problem
from harness.files import MEGABYTE
from harness.plan.definitions import ref
from harness.plan.model import Entry
from harness.plan.rules import NUMBER_KEYS
from harness.prompts.prompt import Prompt
from harness.results import Interval, Labels
from harness.steps.base import NON_FINITE, SHARE, Measure, Readings, Step, raised_by
from harness.steps.contrast import Contrast, SampledPair, first_or_not
from harness.steps.lab import Lab
from harness.steps.readout import Observed, Readout
from harness.steps.sheet import Sheet

SETS_KEY = ref("set_names", "The sets that it gives results on.")
READING_KEYS = {"readout": ref("name", "The readout that makes each row a number."), "sets": SETS_KEY}

BY_SET = ("set",)
COVERAGE = {
    "answer_mass": Measure(
        "the least probability that a row gave the listed answers together", BY_SET, SHARE
    ),
    "readable": Measure("the least share of a row's samples that could be read", BY_SET, SHARE),
}
MEAN_AND_GAP = {
    "mean": Measure("the mean reading", ("set", "label")),
    "gap": Measure("the first label's mean minus the second's", BY_SET, needs="contrast"),
}
_AUC = "the chance that a first label's reading or sample exceeds a second's, ties counting half"
READ_MEASURES = {**MEAN_AND_GAP, "auc": Measure(_AUC, BY_SET, SHARE, needs="contrast"), **COVERAGE}
SHOWN_ANSWERS = 3
MOST_STORED = 400  # megabytes, well within what the record reads back

# Takes a block of readings, and for each of its rows 1 or, for the second label, −1.
Change = Callable[[Readings, np.ndarray], Readings]


def by_pair(measures: Mapping[str, Measure]) -> dict[str, Measure]:
    return {name: replace(measure, by_pair=True) for name, measure in measures.items()}


def edited(measures: Mapping[str, Measure]) -> dict[str, Measure]:
    return {
        f"{name}_after": replace(measure, about=f"`{name}`, edited") for name, measure in measures.items()
    }


class ReadingStep(Step):
    @cached_property
    def readout(self) -> Readout:
        return Readout(self.plan["readouts"][self.spec["readout"]])

    @property
    def given(self) -> Mapping[str, Measure]:
        low, high = self.readout.range
        ranges = dict.fromkeys(("mean", "mean_after", "patched"), (low, high))
        ranges |= dict.fromkeys(("gap", "gap_after", "shift"), (low - high, high - low))
        absent = (*(COVERAGE.keys() - {self.readout.coverage}), *NON_FINITE)
        return {
            name: replace(measure, range=ranges.get(name, measure.range))
            for name, measure in self.measures.items()
            if not name.startswith(absent)
        }

    def settled_range(self, metric: str, labels: Labels, lab: Lab) -> Interval:
        if metric.startswith("readable") and "otherwise" in self.readout.entry["sample"]:
            return 1, 1
        return super().settled_range(metric, labels, lab)

    def prompts(self, lab: Lab) -> list[Prompt]:
        return lab.prompts(self.spec["readout"], self.set_rows)

    def problems(self, lab: Lab) -> Iterator[Problem]:
        if self.readout.kind is None:
            message = f"the readout {self.spec['readout']!r} makes no number"
            yield self.problem(lab, "readout", message, f"give it one of {', '.join(NUMBER_KEYS)}")
        if unreadable := raised_by(lambda: self.prompts(lab)):
            yield from unreadable
        elif (size := self._stored_bytes(lab) // MEGABYTE) > MOST_STORED:
            message = f"its readings would take about {size:,} MB, and the limit is {MOST_STORED}"
            yield self.problem(lab, "sets", message, "split it into steps with fewer sets, layers or edits")

    def variants_ahead(self, lab: Lab) -> int:
        """At most how many edits a row is read under."""
        return 0

    def _stored_bytes(self, lab: Lab) -> int:
        readings = len(self.prompts(lab)) * (1 + self.variants_ahead(lab))
        return readings * self.readout.stored_bytes(self.plan["model"]["dtype"])

    def by_set(self, observed: Observed) -> Iterator[tuple[RowSet, Observed]]:
        return ((row_set, observed[rows]) for row_set, rows in self.set_slices())

    def with_blocks(self, readings: Readings, change: Change) -> Readings:
        """The readings, with each block that `Readout.collect` gave changed."""
        sets = [self.sets[name] for name in self.set_names]
        first = [first_or_not(own) if own.contrast else np.ones(len(own.rows), dtype=bool) for own in sets]
        return change(readings, np.where(np.concatenate(first), 1, -1))

    def write_readings(self, sheet: Sheet, contrast: Contrast, variant: int = 0, suffix: str = "") -> None:
        for label, (mean,) in contrast.means(variant):
            if isinstance(contrast, SampledPair) and self.readout.is_yes_or_no:
                sheet.at(label=label).share(f"mean{suffix}", mean[0], len(mean) - 1)
            else:
                sheet.at(label=label).estimate(f"mean{suffix}", mean)
        if contrast.sides:
            sheet.estimate(f"gap{suffix}", contrast.gaps(variant)[0])
            sheet.estimate(f"auc{suffix}", contrast.auc(variant))
        sheet.point(self.readout.coverage + suffix, contrast.observed.coverage[variant].min(), contrast.n)

    def example_answers(self, raw: Entry, captions: Mapping[int, str]) -> dict[str, list[str]]:
        """The first answer to each of the first few rows, under the variants that have a caption."""
        if "answers" not in raw:
            return {}
        return {
            text: [row[0] or "" for row in raw["answers"][at][:SHOWN_ANSWERS]]
            for at, text in captions.items()
        }
