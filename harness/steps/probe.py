"""The `probe` step: can a linear classifier read the label from activations better than from the text?"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from harness.data.leaks import Leak, leaks
from harness.data.rows import Row
from harness.data.usage import prompt_columns
from harness.engine import Pooling
from harness.errors import InputError, Problem, counted, listed
from harness.plan.model import Entry
from harness.plan.templates import PLAIN_READOUT
from harness.results import Criterion, Interval, Label, Labels, Metric
from harness.stats.draws import codes, generator
from harness.steps.base import NON_FINITE, Measure, Passes, Readings, Scored, Step
from harness.steps.lab import Lab
from harness.steps.layers import layer_problems, listed_layers, logged_layer
from harness.steps.probing.declaration import MEASURES, NEEDS, SCHEMA
from harness.steps.probing.design import Design
from harness.steps.probing.f1 import f1_estimate, fold_f1
from harness.steps.probing.folds import UnevenFolds
from harness.steps.probing.scores import Scorer, peak
from harness.steps.probing.task import Task
from harness.steps.probing.telling_words import telling_words
from harness.steps.sheet import Sheet

ROWS_SHOWN = 10
EXCERPT_LENGTH = 80


class Probe(Step):
    kind = "probe"
    schema = SCHEMA
    measures = MEASURES | NON_FINITE

    @cached_property
    def task(self) -> Task:
        return Task(self.sets[self.spec["set"]])

    @property
    def rows(self) -> Sequence[Row]:
        return self.task.row_set.rows

    @property
    def poolings(self) -> list[Pooling]:
        pooling = self.spec["pooling"]
        return pooling if isinstance(pooling, list) else [pooling]

    @property
    def test_names(self) -> list[str]:
        return [name for name in self.spec["test"] if name in self.sets]

    @property
    def set_names(self) -> list[str]:
        return [self.spec["set"], *self.test_names] if self.spec["set"] in self.sets else []

    @property
    def chooses_on(self) -> list[str]:
        return [self.spec["set"]] if self.spec["test"] or self.layer_is_taken else []

    @property
    def given(self) -> Mapping[str, Measure]:
        return {name: m for name, m in MEASURES.items() if name not in NEEDS or self.spec.get(NEEDS[name])}

    @cached_property
    def _columns(self) -> list[str]:
        """What the model reads of a row. Baselines get the same, or the probe would win by seeing more."""
        readout = self.plan["readouts"].get(self.spec.get("readout"), {})
        return prompt_columns({**PLAIN_READOUT, **readout}) or ["text"]

    @cached_property
    def texts(self) -> list[str]:
        return ["\n".join(row.cells[column] for column in self._columns) for row in self.rows]

    def leaks(self) -> list[Leak]:
        return leaks(self.task.row_set, self.plan["sets"][self.spec["set"]], self._columns)

    def label_values(self, lab: Lab) -> dict[str, Sequence[Label]]:
        layers = listed_layers(self.spec["layers"], lab)
        return {"set": self.test_names, "pooling": list(map(str, self.poolings)), "layer": layers}

    def range_of(self, criterion: Criterion) -> Interval:
        folds = self.spec["folds"]
        if criterion.metric == "shuffled_p" and self.set_names and not any(self.task.flaws(folds)):
            return self.task.least_p(folds, self.spec["shuffles"]), 1.0
        return super().range_of(criterion)

    def settled_range(self, metric: str, labels: Labels, lab: Lab) -> Interval:
        layers = listed_layers(self.spec["layers"], lab)
        return (
            (layers[0], layers[-1]) if metric == "best_layer" else super().settled_range(metric, labels, lab)
        )

    def layer_refusal(self, reference: Entry) -> str | None:
        if len(self._poolings_named(reference)) == 1:
            return None
        return f"it has a best layer for each of {listed(self.poolings)}; name one as `pooling`"

    def layer_for(self, reference: Entry, earlier: Sequence[Metric]) -> int | None:
        (pooling,) = self._poolings_named(reference)
        return logged_layer([m for m in earlier if m.labels.get("pooling") == pooling], "best_layer")

    def _poolings_named(self, reference: Entry) -> list[str]:
        return [str(pooling) for pooling in self.poolings if reference.get("pooling", pooling) == pooling]

    def problems(self, lab: Lab) -> Iterator[Problem]:
        if not self.set_names:
            return
        for flaw in self.task.flaws(self.spec["folds"]):
            yield self.problem(lab, "set", *flaw)
        for name in self.test_names:
            for flaw in self.task.test_flaws(
                self.sets[name], same_file=lab.plan.share_a_file(name, self.spec["set"])
            ):
                yield self.problem(lab, "test", *flaw)
        yield from layer_problems(listed_layers(self.spec["layers"], lab), lab, "steps", self.name, "layers")
        for name, pooling in product(self.set_names, self.poolings):
            if short := lab.pooling_flaw(self.spec.get("readout"), self.sets[name].rows, pooling):
                yield self.problem(lab, "pooling", *short)

    def work(self, lab: Lab) -> str:
        layers = counted(len(listed_layers(self.spec["layers"], lab)), "layer")
        poolings, shuffles = counted(len(self.poolings), "pooling"), counted(self.spec["shuffles"], "shuffle")
        rows, folds = counted(len(self.rows), "row"), self.spec["folds"]
        return f"probes {rows} at {layers}, with {poolings}, {folds} folds and {shuffles}"

    def collect(self, lab: Lab, earlier: Sequence[Metric]) -> Readings:
        from harness.steps.probing.fits import fit_layers, fit_words

        design, layers = self._design(lab), listed_layers(self.spec["layers"], lab)
        readings = {"layers": layers, "folds": design.folds, **self._embedder_readings(lab, design)}
        prompts = {
            name: lab.prompts(self.spec.get("readout"), self.sets[name].rows) for name in self.set_names
        }
        readings["ids"] = {name: [prompt.ids for prompt in own] for name, own in prompts.items()}
        activations = {name: lab.activations(own, layers, self.poolings) for name, own in prompts.items()}
        if count := sum(int((~np.isfinite(own).all(axis=(0, 1, 3))).sum()) for own in activations.values()):
            return readings | {"non_finite": count}
        readings |= fit_layers(activations[self.spec["set"]], design, lab.progress("probes"))
        curves = fold_f1(design.actual, readings["predicted"], design.folds, design.classes).mean(axis=-1)
        tests = {name: self._tested(activations, name, peak(curves.T), design) for name in self.test_names}
        return readings | {"words": fit_words(self.texts, design), "tests": tests}

    def _design(self, lab: Lab) -> Design:
        rng = generator(self.plan["seed"], "probe", [row.key for row in self.rows])
        folds, shuffles = self.spec["folds"], self.spec["shuffles"]
        try:
            return Design.draw(self.task.classes, self.task.groups, rng, folds=folds, shuffles=shuffles)
        except UnevenFolds as error:
            message = (
                f"the groups of {self.spec['set']!r} do not make {folds} folds that each hold every label"
            )
            fix = "lower `folds`, or add groups of the rarest label"
            raise InputError(self.problem(lab, "folds", message, fix)) from error

    def _embedder_readings(self, lab: Lab, design: Design) -> Readings:
        from harness.steps.probing.fits import held_out_predictions

        if not self.spec.get("embedder"):
            return {}
        with lab.loading():
            from harness.engine.embedder import load_embedder

            embedder = load_embedder(lab.models[self.spec["embedder"]], lab.settings.device)
        vectors = embedder.embed(self.texts, lab.progress("embedder"))
        if not np.isfinite(vectors).all():
            raise InputError(
                self.problem(lab, "embedder", "the embedder gave NaN or infinity", "use another")
            )
        predicted = held_out_predictions(vectors[None], design.labellings[:1], design)[0, 0]
        return {"embedder": predicted, "embedder_cut": embedder.cuts(self.texts)}

    def _tested(
        self, activations: Mapping[str, np.ndarray], name: str, best: np.ndarray, design: Design
    ) -> np.ndarray:
        """[poolings, test rows]: the predictions of a probe fitted on the whole set at its best layer."""
        from harness.steps.probing.fits import predict

        at_best = [activations[own][np.arange(len(best)), best] for own in (self.spec["set"], name)]
        features = np.concatenate(at_best, axis=1)
        train = np.arange(features.shape[1]) < len(self.rows)
        return predict(features, train, np.resize(design.actual, (1, len(train))), design.classes)[:, 0]

    def score(self, readings: Readings, passes: Passes) -> Scored:
        sheet, found = Sheet(self.measures), self.leaks()
        sheet.point("leaks", len(found))
        if "non_finite" in readings:
            sheet.note_overflow(readings["non_finite"])
            return Scored(sheet.metrics, ["Some activations overflowed, so no probe was fitted."])
        scorer = Scorer(readings, self.task.classes, self.task.groups)
        for at, pooling in enumerate(self.poolings):
            scorer.write_pooling(sheet.at(pooling=str(pooling)), at)
            for name, predicted in readings["tests"].items():
                rows = self.sets[name].rows
                actual, groups = self.task.classes_of(rows), codes(self.sets[name].groups)
                estimate = f1_estimate(actual, np.array(predicted[at]), 0 * groups, groups, scorer.classes)
                sheet.at(pooling=str(pooling), set=name).estimate("test_f1", estimate)
        scorer.write_baseline(sheet, "words")
        if "embedder" in readings:
            scorer.write_baseline(sheet, "embedder")
            sheet.point("embedder_cut", len(readings["embedder_cut"]))
        return Scored(sheet.metrics, *self._for_the_author(found, readings.get("embedder_cut", [])))

    def _for_the_author(self, found: list[Leak], cut: list[int]) -> tuple[list[str], dict[str, list[str]]]:
        notes, words = [], telling_words(self.rows, self.texts)
        texts = {f"Words that predict the label {label} almost alone": words[label] for label in words}
        if found:
            texts["Words that survived masking"] = sorted({leak.word for leak in found})[:ROWS_SHOWN]
        if cut:
            notes.append(
                f"The embedder cut {len(cut)} of the texts short, while the model read them whole, which "
                "favours the probe. Use shorter texts, or an embedder with a longer limit."
            )
            starts = [self.texts[at][:EXCERPT_LENGTH] + "…" for at in cut[:ROWS_SHOWN]]
            texts["Texts that the embedder cut"] = starts
        return notes, texts
