"""What a run's evidence earns: which results count, which controls were beaten, how far a verb may go."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from harness.auditor.claims.outline import Outline, entries, has_floor, listed_in
from harness.auditor.claims.selection import Selection
from harness.auditor.claims.terms import terms
from harness.results import Criterion, Label, Metric, Verdict, value

ABSOLUTE = 0.95  # "removes", "intact"
NEARLY = 0.8  # "almost all"
MOST = 0.5
ALPHA = 0.05
EDITS = ("ablate", "steer", "patch")  # the kinds of step
SWEPT = ("model.id", "seed")


class Support(Outline):
    def select(self, *names: str, **labels: Label) -> list[Metric]:
        """The defined metrics of these names that carry all these labels."""
        return list(self.selection(*names, **labels))

    def whole(self, *names: str, **labels: Label) -> list[Metric]:
        """As `select`, without the values of single pairs."""
        return list(self.selection(*names, **labels).having("pair", [None]))

    def selection(self, *names: str, **labels: Label) -> Selection[Metric]:
        """As `select`, to be narrowed further. It is the same one each time."""
        key = names, frozenset(labels.items())
        if key not in self._selections:
            found = (metric for name in names for metric in self.by_name.get(name, ()))
            self._selections[key] = Selection(
                m for m in found if m.value is not None and labels.items() <= m.labels.items()
            )
        return self._selections[key]

    @cached_property
    def _selections(self) -> dict[object, Selection[Metric]]:
        return {}

    def beside(self, metric: Metric, name: str, *dropped: str) -> Metric | None:
        """The metric of another name with the same labels, less any that are dropped."""
        labels = frozenset(item for item in metric.labels.items() if item[0] not in dropped)
        if name not in self._by_labels:
            self._by_labels[name] = {frozenset(other.labels.items()): other for other in self.select(name)}
        return self._by_labels[name].get(labels)

    @cached_property
    def _by_labels(self) -> dict[str, dict[frozenset[tuple[str, Label]], Metric]]:
        return {}

    @property
    def is_pilot(self) -> bool:
        return self.results.mode == "exploratory"

    @cached_property
    def failed_gates(self) -> list[str]:
        return [name for name in self.not_passed if name in self.results.gates]

    @property
    def is_void(self) -> bool:
        return bool(self.failed_gates) or self.results.verdict == "void"

    @property
    def did_not_reproduce(self) -> bool:
        rerun = self.results.rerun
        return rerun is not None and (not rerun.reproduced or rerun.first_verdict != rerun.own_verdict)

    def verdict(self, name: str) -> Verdict:
        """A criterion written after its holdout's results were shown is at best inconclusive."""
        judgment = self.judgments[name]
        return "inconclusive" if judgment.late and judgment.verdict == "pass" else judgment.verdict

    @cached_property
    def not_passed(self) -> list[str]:
        return [
            name for name in self.judgments if self.verdict(name) != "pass" and not self._awaits_holdout(name)
        ]

    def _awaits_holdout(self, name: str) -> bool:
        """A pilot never runs holdout rows, so a test of them is void there through no fault."""
        sets = self.sets_judged(self.criteria[name]) if name in self.criteria else []
        is_on_holdout = any(self.sets.get(used, {}).get("holdout") for used in sets)
        return self.is_pilot and is_on_holdout and self.verdict(name) == "void"

    @cached_property
    def missed(self) -> dict[str, Criterion]:
        """What the plan says of those that did not pass."""
        return {name: self.criteria[name] for name in self.not_passed if name in self.criteria}

    def decides(self, name: str) -> bool:
        return name not in self.criteria or self.criteria[name].decides

    @cached_property
    def amended(self) -> bool:
        """Whether the plan changed after results were shown."""
        return self.results.mode == "amended" or any(a.after_results for a in self.results.amendments)

    def changed_late(self, name: str) -> bool:
        """Whether this criterion, or its step, was written or changed after results were shown."""
        criterion = self.criteria.get(name)
        step, sets = (criterion.labels.get("step"), self.sets_judged(criterion)) if criterion else (None, [])
        parts = (f"criteria.{name}.", f"gates.{name}.", f"steps.{step}.", *(f"sets.{used}." for used in sets))
        changed = (path for a in self.results.amendments if a.after_results for path in a.changed)
        return self.judgments[name].late or any(f"{path}.".startswith(parts) for path in changed)

    def judging(self, metric: Metric) -> list[str]:
        """The gates and criteria that judge this value."""
        return [name for name, criterion in self.criteria.items() if _judges(criterion, metric)]

    def judged_by(self, name: str) -> list[Metric]:
        criterion = self.criteria.get(name)
        return [m for m in self.select(criterion.metric) if _judges(criterion, m)] if criterion else []

    def stands(self, metric: Metric) -> bool:
        """Whether no gate, and no criterion on this very value, counts against it."""
        for name in self.judging(metric):
            if self._awaits_holdout(name):
                continue
            judgment = self.judgments[name]
            cases = [] if judgment.late else judgment.cases
            own = [case.verdict for case in cases if case.labels.items() <= metric.labels.items()]
            if any(verdict != "pass" for verdict in own or [self.verdict(name)]):
                return False
        return not self.is_void

    def is_significant(self, p: Metric) -> bool:
        return value(p) <= ALPHA and self.stands(p)

    def beats_random(self, step: str, *, unseen: bool = False) -> bool:
        """Whether the step's edit beat random directions on some set, in every model and seed of a sweep."""
        for twin in self.same_edit(step):
            for name in self.sets_of(twin):
                tests = self.whole("random_p", step=twin, set=name)
                if tests and all(map(self.is_significant, tests)) and not (unseen and self.is_seen(name)):
                    return True
        return False

    def same_edit(self, step: str) -> list[str]:
        """The steps that make this one's edit, itself too. They share their controls."""

        def edit(name: str) -> list[object]:
            entry = self.steps.get(name, {})
            layer = entry.get("layer")
            if isinstance(layer, dict) and "pooling" not in layer:  # in a sweep, each job chooses its own
                layer = layer.get("same_as", name)
            resolved = self.layer_of(name)
            how = (
                entry.get("kind"),
                entry.get("direction"),
                entry.get("tokens", "all"),
                entry.get("onward", False),
            )
            return [*how, layer if resolved is None else resolved]

        return [
            name for name in self.kinds if name == step or (name in self.steps and edit(name) == edit(step))
        ]

    def layer_of(self, step: str, swept: Iterable[tuple[str, Label]] = ()) -> int | None:
        chosen = {value(metric) for metric in self.select("chosen_layer", step=step, **dict(swept))}
        planned = self.steps.get(step, {}).get("layer")
        if isinstance(planned, dict) and not chosen:
            labels = {"step": planned.get("same_as", ""), **dict(swept)}
            pooling = {"pooling": planned["pooling"]} if "pooling" in planned else {}
            chosen = {
                value(metric) for metric in self.select("chosen_layer", "best_layer", **labels, **pooling)
            }
        return int(chosen.pop()) if len(chosen) == 1 else planned if isinstance(planned, int) else None

    def edits_of(self, direction: str, kind: str) -> list[str]:
        return [step for step in self.steps_of(kind) if self.direction_of(step) == direction]

    def edit_passes(self, step: str) -> bool:
        """On unseen rows the edit beat random directions, and met the plan's lines for its own effect."""
        names = ("removed_gap", "sign_coherent", "slope", "shift")
        effects = [metric for twin in self.same_edit(step) for metric in self.select(*names, step=twin)]
        unseen = [metric for metric in effects if not self.is_seen(str(metric.labels.get("set")))]
        judged = [metric for metric in unseen if self.judging(metric)]
        return self.beats_random(step, unseen=True) and all(map(self.stands, judged))

    @property
    def can_confirm(self) -> bool:
        return not (self.is_pilot or self.is_void or self.did_not_reproduce)

    @cached_property
    def carriers(self) -> list[str]:
        """The directions whose removal and addition both passed on unseen rows."""
        directions = dict.fromkeys(filter(None, map(self.direction_of, self.steps_of("ablate"))))
        return [
            direction
            for direction in directions
            if self.can_confirm
            and all(
                any(map(self.edit_passes, self.edits_of(direction, kind))) for kind in ("ablate", "steer")
            )
        ]

    @cached_property
    def carrying_layers(self) -> list[Metric]:
        """`recovered` wherever patching moved most of the gap both ways, on unseen rows."""
        return [
            forward
            for forward in self.whole("recovered")
            if self.can_confirm
            and not self.is_seen(str(forward.labels.get("set")))
            and (reverse := self.beside(forward, "recovered_reverse"))
            and all(value(metric) > MOST and self.stands(metric) for metric in (forward, reverse))
        ]

    @cached_property
    def passed_interventions(self) -> list[str]:
        """The author's own scripts that intervene, and whose criteria all passed on unseen rows."""
        scripts = [s for s in self.steps_of("script") if self.steps[s].get("evidence") == "intervention"]
        return [
            step
            for step in scripts
            if self.can_confirm
            and {self.verdict(name) for name in self.criteria_of(step)} == {"pass"}
            and not (self.sets_of(step) and all(map(self.is_seen, self.sets_of(step))))
        ]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every term of the plan, and of the metrics' names and labels."""
        labels = [str(label) for values in self.label_values.values() for label in values]
        return frozenset(terms(" ".join([str(self.results.plan), *self.by_name, *labels])))

    @cached_property
    def subject(self) -> frozenset[str]:
        """The terms by which the plan speaks of the effect that it studies."""
        readouts = (
            f"{name} {entry.get('about', '')}"
            for name, entry in entries(self.results.plan, "readouts").items()
        )
        labels = (label for name in self.set_names for label in self.contrast(name)[:1])
        parts = [str(self.results.plan.get("title", "")), *self.directions, *readouts, *labels]
        return frozenset(terms(" ".join(parts))) - {"model", "direct"}

    @cached_property
    def rivals(self) -> frozenset[str]:
        """The edits that are there to do nothing: all that the plan asks of them is a small effect."""
        edits = self.steps_of("ablate", "steer")
        lines = {step: [self.criteria[name] for name in self.criteria_of(step)] for step in edits}
        bounded = {
            s for s in edits if lines[s] and all(_bounds_an_effect(criterion) for criterion in lines[s])
        }
        return frozenset(bounded if len(set(map(self.direction_of, edits))) > 1 else ())

    def criteria_of(self, step: str) -> list[str]:
        return [name for name, criterion in self.criteria.items() if criterion.labels.get("step") == step]

    def source_of(self, direction: str) -> str | None:
        return next(iter(listed_in(self.directions.get(direction, {}), "set")), None)


def set_of(metric: Metric) -> str:
    return str(metric.labels.get("set", ""))


def dose_of(metric: Metric) -> float:
    """The amplitude's size. Another tool's results may give none, or a word for one."""
    amplitude = metric.labels.get("amplitude")
    return abs(amplitude) if isinstance(amplitude, int | float) else 0


def excludes_zero(metric: Metric) -> bool:
    return metric.interval is not None and not metric.interval[0] <= 0 <= metric.interval[1]


def cited(metrics: Iterable[Metric], most: int = 4) -> list[str]:
    """Metrics as a finding shows them."""
    distinct = {id(metric): metric for metric in islice(metrics, most + 1)}
    return [f"{metric} = {value(metric):.4g}" for metric in islice(distinct.values(), most)]


def _bounds_an_effect(criterion: Criterion) -> bool:
    return criterion.metric in ("removed_gap", "slope", "shift") and not has_floor(criterion)


def _judges(criterion: Criterion, metric: Metric) -> bool:
    if criterion.metric != metric.metric or ("pair" in metric.labels) != ("pair" in criterion.labels):
        return False
    return all(wanted in ("each", metric.labels.get(name)) for name, wanted in criterion.labels.items())
