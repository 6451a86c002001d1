"""The `paraphrase` step: does a text keep its place along a direction when it is reworded?"""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from harness.data.masking import mask
from harness.data.rows import Row, RowSet
from harness.data.usage import prompt_columns
from harness.errors import Problem, counted, listed
from harness.plan.definitions import ref, typed
from harness.plan.templates import PLAIN_READOUT, column_name
from harness.prompts.prompt import Prompt
from harness.results import Metric
from harness.stats import jackknife
from harness.stats.draws import codes
from harness.steps.base import NON_FINITE, POSITIVE, Measure, Readings, Scored, raised_by, step_schema
from harness.steps.choosing import CHOICE_MEASURES, LAYER_KEY, LayeredStep
from harness.steps.contrast import absent_gap, first_or_not, unsure_gap
from harness.steps.directions import DIRECTION_KEY, Direction
from harness.steps.lab import Lab
from harness.steps.reading import BY_SET, SETS_KEY, SHOWN_ANSWERS
from harness.steps.sheet import Sheet

_KEYS = {
    "direction": DIRECTION_KEY,
    "sets": SETS_KEY,
    "layer": LAYER_KEY,
    "column": typed("string", "The column that holds each row's rewording."),
    "prompt": ref(
        "template",
        "Instead of `column`: asks the model for the rewording. It writes greedily, "
        "and its first paragraph is masked and used.",
    ),
    "chat": typed("boolean", "`prompt` is the user's turn.", default=False),
    "max_tokens": typed("integer", "The most that the model writes for `prompt`.", minimum=1, default=64),
}
_MEASURES = {
    "projection_shift": Measure(
        "the mean |change of projection| over the set's gap in projection", BY_SET, POSITIVE
    ),
    "unchanged": Measure("how many rewordings are the text again", BY_SET, POSITIVE),
}


class Paraphrase(LayeredStep):
    kind = "paraphrase"
    schema = step_schema(
        "Projects texts and their rewordings on a direction.", _KEYS, "direction", "sets", "layer"
    )
    measures = _MEASURES | CHOICE_MEASURES | NON_FINITE

    @property
    def _sample(self) -> dict[str, int]:
        return {"count": 1, "max_tokens": self.spec["max_tokens"], "temperature": 0}

    def _requests(self, lab: Lab) -> list[Prompt]:
        readout = {"prompt": self.spec["prompt"], "chat": self.spec["chat"], "sample": self._sample}
        return lab.prompter.encode(readout, self.set_rows, lab.plan.place("steps", self.name, "prompt"))

    def _rewordings(self, lab: Lab) -> list[str | None]:
        """None where the model overflowed as it wrote."""
        if "column" in self.spec:
            return [row.cells[column_name(self.spec["column"])] for row in self.set_rows]
        (written,) = lab.write(self._requests(lab), [()], self._sample)
        masks = [self.plan["sets"][name]["mask"] for name in self.set_names for _ in self.sets[name].rows]
        return [
            answer and mask(answer.strip().partition("\n\n")[0].strip(), own)
            for (answer,), own in zip(written, masks, strict=True)
        ]

    def _reworded(self, texts: Sequence[str | None]) -> list[Row]:
        """A row with no rewording stands in for itself; `score` leaves its set undefined."""
        return [
            replace(row, cells=row.cells | {"text": text or row.text})
            for row, text in zip(self.set_rows, texts, strict=True)
        ]

    def problems(self, lab: Lab) -> Iterator[Problem]:
        yield from super().problems(lab)
        direction, rows = Direction(self), self.set_rows
        for name in self.set_names:
            if self.sets[name].contrast is None:
                message = f"the set {name!r} has no gap to scale by"
                yield self.problem(lab, "sets", message, "give it a `contrast`")
        if "text" not in prompt_columns(
            self.plan["readouts"].get(direction.entry.get("readout"), PLAIN_READOUT)
        ):
            message = "the direction's readout has no `{text}`, so a rewording would change nothing"
            yield self.problem(lab, "direction", message, "put `{text}` in that readout's prompt")
        if ("column" in self.spec) == ("prompt" in self.spec):
            yield self.problem(lab, "kind", "the rewordings need one source", "give `column` or `prompt`")
        elif "prompt" in self.spec:
            yield from raised_by(lambda: self._requests(lab))
        else:
            texts = self._rewordings(lab)
            if empty := [
                row.place for row, text in zip(rows, texts, strict=True) if not (text or "").strip()
            ]:
                yield self.problem(lab, "column", f"no rewording at {listed(empty)}", "fill those cells in")
            rows += self._reworded(texts)
        yield from direction.problems(lab, rows)

    def work(self, lab: Lab) -> str:
        return f"projects {counted(len(self.set_rows), 'row')} and their rewordings"

    def collect(self, lab: Lab, earlier: Sequence[Metric]) -> Readings:
        if not (layers := self.layers(earlier)):
            return {"layers": []}
        direction, texts = Direction(self), self._rewordings(lab)
        pooled = direction.pooled(lab, self.set_rows + self._reworded(texts), layers)
        projections = np.einsum("lrw,lw->lr", pooled, direction.vectors(lab, layers))
        return {"layers": layers, "rewordings": texts, "projections": projections.reshape(len(layers), 2, -1)}

    def score_layers(self, readings: Readings) -> Iterator[Scored]:
        texts, projections = readings["rewordings"], np.array(readings["projections"], dtype=float)
        shown = zip(self.set_rows, texts[:SHOWN_ANSWERS], strict=False)
        examples = [f"{row.text}\n\n→ {text or ''}" for row, text in shown]
        for at_layer in projections:
            sheet = Sheet(self.given)
            for row_set, rows in self.set_slices():
                self._score_set(sheet.at(set=row_set.name), row_set, at_layer[:, rows], texts[rows])
            sheet.note_overflow(int((~np.isfinite(projections)).sum()) + texts.count(None))
            yield Scored(sheet.metrics, texts={"First rows, each above its rewording": examples})

    def _score_set(self, sheet: Sheet, row_set: RowSet, projections: np.ndarray, texts: list[str]) -> None:
        (before, after), groups = projections, codes(row_set.groups)
        gap = jackknife.gap(before, first_or_not(row_set), groups)
        unchanged = sum(text == row.text for text, row in zip(texts, row_set.rows, strict=True))
        sheet.point("unchanged", unchanged, len(gap) - 1)
        if not all(texts):
            sheet = sheet.unless("the model wrote nothing for a row")
        if unchanged == len(texts):
            copied = "the model only copied the texts" if "prompt" in self.spec else None
            sheet = sheet.unless(copied).doubting("every rewording is the text again")
        if absent_gap(gap):
            sheet = sheet.unless("the set has no gap along the direction")
        shift = jackknife.ratio(jackknife.mean(abs(after - before), groups), abs(gap))
        sheet.doubting(unsure_gap(gap)).estimate("projection_shift", shift)
