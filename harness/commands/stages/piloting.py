"""What a pilot may work on: no row that is, or ever was, held out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.commands.stages.preparing import Prepared, prepare
from harness.data.rows import RowSet
from harness.data.sets import read_sets
from harness.errors import InputError, Problem, counted
from harness.plan.model import Plan
from harness.plan.reading import read_plan
from harness.plan.sweep import combinations
from harness.record.lineage import sealed_holdout
from harness.record.seal import holdouts
from harness.record.study import Study, find_study
from harness.stats.draws import generator
from harness.steps import step_schemas


def _holdout_keys(plan: Plan) -> set[str]:
    jobs = [read_sets(job)[0] for _, job in combinations(plan)] if holdouts(plan.data) else []
    return {key for sets in jobs for name in holdouts(plan.data) if name in sets for key in sets[name].keys}


def _fewer(row_set: RowSet, most: int, seed: int) -> set[str]:
    """Whole groups, drawn by the seed with the labels taking turns, and at least one group of each label."""
    labels = defaultdict(list)
    for row in row_set.rows:
        labels[row.group].append(row.label)
    groups = list(labels)
    generator(seed, "pilot", [row.key for row in row_set.rows]).shuffle(groups)
    turns: Counter[frozenset[str | None]] = Counter()
    turn = {}
    for group in groups:
        turn[group] = turns[frozenset(labels[group])]
        turns[frozenset(labels[group])] += 1
    kept, size = set(), 0
    for group in sorted(groups, key=turn.__getitem__):
        if turn[group] == 0 or size + len(labels[group]) <= most:
            kept.add(group)
            size += len(labels[group])
    return kept


def _only(row_set: RowSet, groups: set[str]) -> RowSet:
    return RowSet(row_set.name, tuple(row for row in row_set.rows if row.group in groups), row_set.contrast)


def _held_keys(path: Path, overrides: Sequence[str]) -> frozenset[str]:
    """The rows that a seal holds out, or the plan as it is written, or as it is overridden."""
    written = read_plan(path, step_schemas())
    overridden = read_plan(path, step_schemas(), overrides) if overrides else written
    for name in holdouts(written.data):
        if name in overridden.data["sets"] and name not in holdouts(overridden.data):
            place, message = (
                written.place("sets", name, "holdout"),
                f"no override can lift the holdout of {name!r}",
            )
            raise InputError(Problem(place, message, "pilot on the other sets"))
    study = Study(find_study(path))
    held = sealed_holdout(study.history.seals.values(), study.store) | _holdout_keys(written)
    return held | _holdout_keys(overridden) if overrides else held


def prepare_pilot(path: Path, overrides: Sequence[str], rows: int | None) -> Prepared:
    held, notes = _held_keys(path, overrides), []

    def narrow(plan: Plan, sets: dict[str, RowSet]) -> dict[str, RowSet]:
        narrowed = {}
        for name in (name for name in sets if name not in holdouts(plan.data)):
            whole = sets[name]
            free = _only(whole, set(whole.groups) - {row.group for row in whole.rows if row.key in held})
            if not free.rows or not {row.label for row in free.rows} >= set(whole.contrast or ()):
                message = f"the rows of {name!r} are held out, by this plan or by a seal of this study"
                help = "pilot on other rows, or mark this set `holdout: true`"
                raise InputError(Problem(plan.place("sets", name), message, help))
            if lost := len(whole.rows) - len(free.rows):
                notes.append(f"The pilot leaves out {counted(lost, 'holdout row')} of {name}.")
            narrowed[name] = _only(free, _fewer(free, rows, plan.data["seed"])) if rows else free
        return narrowed

    prepared = prepare(path, overrides, narrow)
    return replace(prepared, notes=[*prepared.notes, *dict.fromkeys(notes)])
