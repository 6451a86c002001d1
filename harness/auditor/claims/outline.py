"""The parts of a run and their roles, read once from its plan, which other tools may have left out."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import msgspec

from harness.results import Criterion, Judgment, Label, Metric, Results, SetSummary


def entries(parent: Mapping[str, Any], key: str) -> dict[str, dict[str, Any]]:
    """The named entries under a key of the plan."""
    section = parent.get(key)
    named = section.items() if isinstance(section, dict) else ()
    return {name: entry for name, entry in named if isinstance(entry, dict)}


def listed_in(entry: Mapping[str, Any], *keys: str) -> list[str]:
    """The names under these keys, each of which holds one name or a list."""
    found = [entry[key] for key in keys if entry.get(key) is not None]
    return [str(name) for names in found for name in (names if isinstance(names, list) else [names])]


_KIND_BY_METRIC = {
    "gap_after": "ablate",
    "removed_gap": "ablate",
    "kept_gap": "ablate",
    "slope": "steer",
    "sign_coherent": "steer",
    "recovered": "patch",
    "probe_f1": "probe",
    "projection_shift": "paraphrase",
}


class Outline:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.sets = entries(results.plan, "sets")
        self.steps = entries(results.plan, "steps")
        self.directions = entries(results.plan, "directions")
        self.judgments: dict[str, Judgment] = results.gates | results.criteria
        self.criteria: dict[str, Criterion] = {
            name: criterion for name in self.judgments if (criterion := results.criterion(name))
        }
        self.by_name: dict[str, list[Metric]] = defaultdict(list)
        self.label_values: dict[str, dict[Label, None]] = defaultdict(dict)  # in the order logged
        self._sets_of: dict[str, dict[str, None]] = defaultdict(dict)
        for metric in map(self._with_its_set, results.metrics):
            self.by_name[metric.metric].append(metric)
            for dimension, value in metric.labels.items():
                self.label_values[dimension][value] = None
            if "set" in metric.labels:
                self._sets_of[str(metric.labels.get("step"))][str(metric.labels["set"])] = None
        self.set_names = list(dict.fromkeys([*self.sets, *results.sets, *map(str, self.label_values["set"])]))
        self.kinds = {name: str(step["kind"]) for name, step in self.steps.items() if "kind" in step}
        for name, kind in _KIND_BY_METRIC.items():
            for metric in self.by_name[name]:
                self.kinds.setdefault(str(metric.labels.get("step")), kind)

    def _with_its_set(self, metric: Metric) -> Metric:
        """A probe's scores carry no `set`, though write-ups tell probes apart by it."""
        own = self.steps.get(str(metric.labels.get("step")), {}).get("set")
        if "set" in metric.labels or not isinstance(own, str):
            return metric
        return msgspec.structs.replace(metric, labels=metric.labels | {"set": own})

    @property
    def models(self) -> list[str]:
        """The ids of the models that ran."""
        swept = [str(model) for model in self.label_values["model.id"]]
        model = self.results.plan.get("model")
        return swept or listed_in(model if isinstance(model, dict) else {"id": model}, "id")

    def summary(self, name: str) -> SetSummary:
        return self.results.sets.get(name, SetSummary())

    def steps_of(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def sets_of(self, step: str) -> list[str]:
        planned = listed_in(self.steps.get(step, {}), "set", "sets", "test")
        return list(dict.fromkeys([*planned, *self._sets_of[step]]))

    def sets_judged(self, criterion: Criterion) -> list[str]:
        """A criterion that names no set is about those of its step."""
        named = criterion.labels.get("set", "each")
        return self.sets_of(str(criterion.labels.get("step"))) if named == "each" else [str(named)]

    def direction_of(self, step: str) -> str | None:
        return next(iter(listed_in(self.steps.get(step, {}), "direction")), None)

    def contrast(self, name: str) -> list[str]:
        return listed_in(self.sets.get(name, {}), "contrast") or list(self.summary(name).labels)

    def kin(self, name: str) -> frozenset[str]:
        """The sets that compare the same labels as this one."""
        labels = set(self.contrast(name))
        return frozenset([name, *(n for n in self.set_names if labels and set(self.contrast(n)) == labels)])

    def is_seen(self, name: str) -> bool:
        return bool(self.summary(name).seen)

    def is_control(self, name: str) -> bool:
        """Whether an edit is meant to leave this set alone."""
        return name in self._controls

    @cached_property
    def _controls(self) -> frozenset[str]:
        return frozenset(filter(self._is_to_be_spared, self.set_names))

    def _is_to_be_spared(self, name: str) -> bool:
        on_it = [criterion for criterion in self.criteria.values() if self.sets_judged(criterion) == [name]]
        if any(_asks_for_removal(criterion) for criterion in on_it):
            return False
        if any(criterion.metric == "kept_gap" for criterion in on_it):
            return True
        built = [built for entry in self.directions.values() for built in listed_in(entry, "set")]
        edited = any(name in self.sets_of(step) for step in self.steps_of("ablate"))
        return edited and bool(built) and not any(name in self.kin(source) for source in built)

    def sets_in_role(self, role: str) -> frozenset[str]:
        """The sets that are "unseen" or a "control", or that made a "choice" or a "direction"."""
        if role == "control":
            return self._controls
        if role == "unseen":
            marked = [name for name, entry in self.sets.items() if entry.get("holdout")]
            unseen = [name for name in self.set_names if not self.is_seen(name) and not self.is_control(name)]
            return frozenset(marked or unseen)
        return frozenset(n for n in self.set_names if any(s.as_ == role for s in self.summary(n).seen))


def has_floor(criterion: Criterion) -> bool:
    return "at_least" in criterion.line or "above" in criterion.line


def has_ceiling(criterion: Criterion) -> bool:
    return "at_most" in criterion.line or "below" in criterion.line


def _asks_for_removal(criterion: Criterion) -> bool:
    if criterion.metric == "removed_gap":
        return has_floor(criterion)
    return criterion.metric == "random_p" or (criterion.metric == "kept_gap" and not has_floor(criterion))
