"""The `read` step: what the unedited model says."""

from collections.abc import Sequence

from harness.errors import counted
from harness.results import Metric
from harness.steps.base import NON_FINITE, Passes, Readings, Scored, step_schema
from harness.steps.contrast import set_and_pairs
from harness.steps.lab import Lab
from harness.steps.reading import READ_MEASURES, READING_KEYS, ReadingStep, by_pair
from harness.steps.sheet import Sheet


class Read(ReadingStep):
    kind = "read"
    schema = step_schema("Applies a readout to sets, with no edit.", READING_KEYS, "readout", "sets")
    measures = by_pair(READ_MEASURES) | NON_FINITE

    def work(self, lab: Lab) -> str:
        return f"reads {counted(len(self.prompts(lab)), 'row')}"

    def collect(self, lab: Lab, earlier: Sequence[Metric]) -> Readings:
        return self.readout.collect(lab, self.prompts(lab), [()], whole=1)

    def score(self, readings: Readings, passes: Passes) -> Scored:
        sheet, observed = Sheet(self.given), self.readout.observed(readings)
        for row_set, rows in self.by_set(observed):
            for contrast, own in set_and_pairs(row_set, rows, sheet):
                self.write_readings(own, contrast)
        sheet.note_overflow(self.readout.non_finite(readings))
        return Scored(sheet.metrics, texts=self.example_answers(readings, {0: "First answers"}))
