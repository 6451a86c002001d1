"""Every number that a write-up may quote from a run: its metrics, and those of its plan and its verdicts."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from harness.auditor.claims.outline import Outline, entries, listed_in
from harness.auditor.claims.terms import terms
from harness.auditor.evidence import LARGEST, Fact, measured
from harness.auditor.numbers import read_numbers
from harness.results import Criterion, Label

AFTER = "_after"
READINGS = {"mean", "gap", "shift", "patched", "random_shift", "slope"}  # in the readout's own units
COUNTED = frozenset({"flipped", "no_effect", "leaks", "chosen_layer", "best_layer", "entry_layer"})
STAGED = {"mean", "gap", "auc", "answer_mass", "readable"}  # each has a twin that ends in AFTER


class RunFacts:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        readouts = entries(outline.results.plan, "readouts")
        self._unbounded = {  # the steps whose readings are not shares
            name
            for name, step in outline.steps.items()
            if readouts.get(str(step.get("readout")), {}).keys() & {"scale", "logit_diff"}
        }
        logged = measured(outline.results)
        self.measured = logged + list(_shares_of_gap(logged))
        self.undefined = [
            Fact(m.metric, m.labels, math.nan, n=m.n) for m in outline.results.metrics if m.value is None
        ]
        self.judged = list(self._judged())
        values = {(fact.metric, fact.value) for fact in logged} if self.judged else set()
        # With `abs` or `minus`, the value that was judged is no metric's own.
        self.judged_only = [fact for fact in self.judged if (fact.metric, fact.value) not in values]
        self.plan_terms = set(terms(str(outline.results.plan)))
        self.lines = list(self._lines())
        self.is_amended = bool(outline.results.amendments)
        self.sources: set[Label] = {
            name for entry in outline.directions.values() for name in listed_in(entry, "set")
        }
        self.earlier = list(self._earlier())
        self.sizes = list(self._sizes())
        self.settings = list(_numbers_in(outline.results.plan, "plan")) + list(self._timings())
        self.tallies = list(self._tallies(logged))
        self.layers: dict[Label, Label] = {
            name: step["layer"] for name, step in outline.steps.items() if isinstance(step.get("layer"), int)
        } | {
            m.labels.get("step", ""): int(m.value)
            for m in outline.by_name["chosen_layer"]
            if m.value is not None
        }

    def facets(self, fact: Fact) -> dict[str, Label]:
        """Its labels as writers see them: `gap_after` is the gap, "after", at its step's layer."""
        step = fact.labels.get("step", "")
        metric = fact.metric.removesuffix(AFTER)
        facets: dict[str, Label] = {"layer": self.layers[step]} if step in self.layers else {}
        if metric == "candidate":
            choice = self._outline.steps.get(str(step), {}).get("layer")
            metric = (
                str(choice.get("highest") or choice.get("lowest") or metric)
                if isinstance(choice, dict)
                else metric
            )
        is_reading = metric in READINGS and step in self._unbounded
        facets["form"] = "reading" if is_reading else "count" if metric in COUNTED else "share"
        if metric in STAGED:
            facets["stage"] = "after" if fact.metric.endswith(AFTER) else "before"
        return facets | fact.labels | {"metric": metric}

    def features(self, fact: Fact) -> list[Hashable]:
        """A label that it lacks is a feature too, with the value None."""
        whole = [
            (name, None) for name in ("pair", "layer", "pooling", "amplitude") if name not in fact.labels
        ]
        return [*self.facets(fact).items(), *whole]

    def _of(self, name: str, criterion: Criterion | None, value: float, **labels: Label) -> Fact:
        named = {
            key: label for key, label in (criterion.labels if criterion else {}).items() if label != "each"
        }
        return Fact(criterion.metric if criterion else name, {**named, "criterion": name, **labels}, value)

    def _judged(self) -> Iterator[Fact]:
        for name, judgment in self._outline.judgments.items():
            if judgment.value is not None:
                fact = self._of(name, self._outline.criteria.get(name), judgment.value, **judgment.labels)
                # Other tools store no interval with a verdict: it is then that of the metric judged.
                sources = (
                    m
                    for m in self._outline.by_name[fact.metric]
                    if m.value == fact.value
                    and all(fact.labels.get(name, label) == label for name, label in m.labels.items())
                )
                source = next((m for m in sources if m.interval), judgment)
                fact.interval, fact.n = judgment.interval or source.interval, judgment.n
                yield fact

    def _lines(self) -> Iterator[Fact]:
        for name, criterion in self._outline.criteria.items():
            scaled = self._outline.judgments[name].line or {}
            for comparison, bound in dict.fromkeys([*scaled.items(), *criterion.line.items()]):
                yield self._of(name, criterion, bound, line=comparison)

    def _earlier(self) -> Iterator[Fact]:
        for number, amendment in enumerate(self._outline.results.amendments, 1):
            for name, value in amendment.values_before.items():
                if value is not None:
                    criterion = self._outline.criteria.get(name)
                    fact = self._of(name, criterion, value, before_amendment=number)
                    changed = {path.rpartition(".")[2] for path in amendment.changed}
                    fact.labels = {key: label for key, label in fact.labels.items() if key not in changed}
                    yield fact
            for quoted in read_numbers(amendment.reason[:1000]):
                if math.isfinite(quoted.value):
                    yield Fact(f"the reason for amendment {number}", {}, quoted.value / quoted.scale)
            for path, (before, _) in amendment.changes.items():
                yield from _numbers_in(before, f"{path} before amendment {number}")

    def _sizes(self) -> Iterator[Fact]:
        for name, summary in self._outline.results.sets.items():
            counts = {"rows": summary.rows, "pairs": summary.pairs, "groups": summary.groups}
            yield from (
                Fact(unit, {"set": name}, count) for unit, count in counts.items() if count is not None
            )
            by_label = summary.labels if isinstance(summary.labels, dict) else {}
            yield from (
                Fact("rows", {"set": name, "label": label}, count) for label, count in by_label.items()
            )

    def _timings(self) -> Iterator[Fact]:
        steps = self._outline.results.steps
        yield from (
            Fact("seconds", {"step": name}, step.seconds) for name, step in steps.items() if step.seconds
        )

    def _tallies(self, logged: list[Fact]) -> Iterator[Fact]:
        """Counts, each out of its `n`."""
        outline, results = self._outline, self._outline.results
        deciding = [
            j for name, j in results.criteria.items() if getattr(outline.criteria.get(name), "decides", True)
        ]
        groups = [
            ("criteria", [judgment.verdict for judgment in results.criteria.values()]),
            ("criteria", [judgment.verdict for judgment in deciding]),
            ("gates", [judgment.verdict for judgment in results.gates.values()]),
            ("criteria and gates", [judgment.verdict for judgment in outline.judgments.values()]),
        ]
        for amendment in results.amendments:  # a write-up also tells how the first attempt went
            before = amendment.verdicts_before
            groups.append(("criteria", [before.get(name, j.verdict) for name, j in results.criteria.items()]))
        for kind, group in groups:
            if verdicts := Counter(group):
                for verdict in ("pass", "fail", "inconclusive", "void"):
                    yield Fact(kind, {"verdict": verdict}, verdicts[verdict], n=verdicts.total())
        for name, judgment in outline.judgments.items():
            met = [case.verdict == "pass" for case in judgment.cases] or self._cases(name)
            if len(met) > 1:
                yield Fact("cases", {"criterion": name, "verdict": "pass"}, sum(met), n=len(met))
        for fact in logged:
            summary = outline.summary(str(fact.labels.get("set")))
            if fact.metric in ("flipped", "no_effect") and "pair" not in fact.labels:
                yield Fact(fact.metric, fact.labels, fact.value, n=summary.pairs or fact.n)
            elif fact.metric in ("backwards", "probe_accuracy") and summary.rows:
                yield Fact(fact.metric, fact.labels, round(fact.value * summary.rows), n=summary.rows)

    def _cases(self, name: str) -> list[bool]:
        """Other tools store no cases, so each value is held to the line again."""
        criterion = self._outline.criteria.get(name)
        if criterion is None or not criterion.each or criterion.minus:
            return []
        fixed = {key: value for key, value in criterion.labels.items() if value != "each"}
        cases = [m for m in self._outline.by_name[criterion.metric] if fixed.items() <= m.labels.items()]
        values = [m.value for m in cases if ("pair" in m.labels) == ("pair" in criterion.labels)]
        return [
            value is not None and criterion.meets(abs(value) if criterion.abs else value) for value in values
        ]


def _shares_of_gap(logged: list[Fact]) -> Iterator[Fact]:
    """What was kept, removed and moved, where a run logs only what they follow from."""
    by_labels: dict[frozenset[tuple[str, Label]], dict[str, Fact]] = defaultdict(dict)
    for fact in logged:
        if fact.metric.removesuffix(AFTER) in ("gap", "mean", "kept_gap", "removed_gap", "shift"):
            by_labels[frozenset(fact.labels.items())][fact.metric] = fact
    for group in by_labels.values():
        labels, run = next((fact.labels, fact.run) for fact in group.values())
        value = {name: fact.value for name, fact in group.items()}
        worked = []
        if "mean" in value and "mean_after" in value and "shift" not in value:
            worked.append(("shift", "mean_after − mean", value["mean_after"] - value["mean"]))
        if "kept_gap" in value:
            worked.append(("removed_gap", "1 − kept_gap", 1 - value["kept_gap"]))
        elif value.get("gap") and "gap_after" in value:
            kept = value["gap_after"] / value["gap"]
            worked += [
                ("kept_gap", "gap_after / gap", kept),
                ("removed_gap", "1 − gap_after / gap", 1 - kept),
            ]
        if "removed_gap" in value:
            worked.append(("kept_gap", "1 − removed_gap", 1 - value["removed_gap"]))
        for metric, formula, result in worked:
            if abs(result - value.get(metric, math.inf)) > 1e-4:
                yield Fact(metric, labels, result, run=run, kind="summary", formula=formula)


def _numbers_in(entry: Any, path: str, depth: int = 0) -> Iterator[Fact]:
    if isinstance(entry, int | float) and not isinstance(entry, bool):
        if abs(entry) < LARGEST:
            yield Fact(path, {}, entry)
    elif isinstance(entry, dict) and depth < 8:
        for key, value in entry.items():
            if key not in ("criteria", "gates", "format"):
                yield from _numbers_in(value, f"{path}.{key}", depth + 1)
    elif isinstance(entry, list) and depth < 8:
        yield Fact(f"the length of {path}", {}, len(entry))
        for item in entry:
            yield from _numbers_in(item, path, depth + 1)
