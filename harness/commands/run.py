"""`harness run`: seal, do the steps, judge, store, and only then show."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import overload

from msgspec.structs import asdict
from rich.console import Console

from harness.commands.stages.attempting import OpenAttempt, attempting
from harness.commands.stages.configuring import Configuration, configured
from harness.commands.stages.jobs import Outcome
from harness.commands.stages.piloting import prepare_pilot
from harness.commands.stages.preparing import Prepared, prepare
from harness.commands.stages.working import broke_off
from harness.errors import HarnessError, InputError, Problem, RecordError, RunError
from harness.results import Results

PlanPath = str | PathLike[str]


class Run(Results, frozen=True, kw_only=True):
    """A finished run: what its `results.json` holds, and where it lies."""

    study: Path

    @property
    def folder(self) -> Path:
        return self.study / "runs" / self.name / self.run

    @property
    def exit_status(self) -> int:
        return 0 if self.verdict in ("pass", None) else 1

    @property
    def _results(self) -> Results:
        """Without the study's path, which no report may hold."""
        return Results(**{key: getattr(self, key) for key in Results.__struct_fields__})

    def write_reports(self) -> list[Path]:
        """After a rerun that differs, the first run's reports are written again too, and say so."""
        from harness.commands.report import report
        from harness.reporting.writing import write_reports

        try:
            if self.rerun and not self.rerun.reproduced:
                report(self.study / "runs" / self.rerun.of, self.study)
            return write_reports(self._results, self.study / "reports")
        except InputError as error:  # the input was good, and the verdicts are stored
            raise RunError(*error.problems) from error

    def _repr_html_(self) -> str:
        from harness.reporting.notebook import html

        return html(self._results)

    def __repr__(self) -> str:
        return f"<Run {self.name}/{self.run}: {self.verdict or 'pilot'}, {len(self.metrics)} metrics>"


def _together(errors: Sequence[HarnessError]) -> HarnessError:
    worst = max(errors, key=lambda error: error.exit_status)
    return type(worst)(*(problem for error in errors for problem in error.problems))


def _usage_problems(
    plans: Sequence[PlanPath], changes: Sequence[str], explore: bool, rows: int | None
) -> Iterator[Problem]:
    if not plans:
        yield Problem("run", "no plan was given", "name one, such as preregistrations/my-plan.yaml")
    if not explore:
        for place in (*changes, *([] if rows is None else ["--rows"])):
            yield Problem(place, "only a pilot may differ from its plan", "add --explore, or edit the plan")
    if rows is not None and rows < 1:
        yield Problem("--rows", f"a pilot cannot run on {rows} rows", "give a number above 0")


def _prepare_all(
    plans: Sequence[PlanPath], changes: Sequence[str], explore: bool, rows: int | None
) -> list[Prepared]:
    if problems := list(_usage_problems(plans, changes, explore, rows)):
        raise InputError(*problems)
    prepared, errors = [], list[HarnessError]()
    for path in dict.fromkeys(map(Path, plans)):
        try:
            prepared.append(prepare_pilot(path, changes, rows) if explore else prepare(path))
        except HarnessError as error:
            errors.append(error)
    mismatches = [] if explore else [one.sealer().mismatch() for one in prepared]
    if errors := errors + [RecordError(mismatch) for mismatch in mismatches if mismatch]:
        raise _together(errors)
    return prepared


def _ended(opened: OpenAttempt, outcomes: Sequence[Outcome | HarnessError]) -> Run | HarnessError:
    if errors := [outcome for outcome in outcomes if isinstance(outcome, HarnessError)]:
        return _together(errors)
    try:
        results = opened.finish([outcome for outcome in outcomes if isinstance(outcome, Outcome)])
    except Exception as error:
        return broke_off(opened.prepared.study.runs.folder, error)
    return Run(**asdict(results), study=opened.prepared.study.root)


def _run_together(
    batch: Sequence[Prepared], configuration: Configuration, pilot: bool, console: Console | None
) -> list[Run | HarnessError]:
    with ExitStack() as stack:
        opened = [stack.enter_context(attempting(one, configuration.recorded, pilot=pilot)) for one in batch]
        works = [work for attempt in opened for work in attempt.works()]
        if configuration.uses("BasicLauncher"):
            outcomes = iter([work.do(console) for work in works])
        else:
            from harness.commands.stages.launching import launch

            outcomes = iter(launch(works, configuration))
        return [_ended(attempt, [next(outcomes) for _ in attempt.prepared.labs]) for attempt in opened]


def run_plans(
    plans: Sequence[PlanPath],
    overrides: Sequence[str] = (),
    *,
    explore: bool = False,
    rows: int | None = None,
    console: Console | None = None,
    on_start: Callable[[Prepared], None] = lambda prepared: None,
) -> Iterator[Run | HarnessError]:
    """Each plan's run, or why it broke off. All are sealed before any runs. `console` gets the progress."""
    changes = [override.lstrip("+") for override in overrides if override.lstrip("+").startswith("plan.")]
    settings = [override for override in overrides if override.lstrip("+") not in changes]
    prepared = _prepare_all(plans, changes, explore, rows)
    labs = [lab for one in prepared for _, lab in one.labs]
    with configured(prepared[0].study.root, settings) as configuration:
        configuration.check_machine(needs_model=any(lab.models for lab in labs))
        for lab in labs:
            lab.settings, lab.loaded = configuration.settings, labs[0].loaded
        try:
            for one in () if explore else prepared:
                with one.study.writing():
                    one.register()
            for batch in [[one] for one in prepared] if configuration.uses("BasicLauncher") else [prepared]:
                for one in batch:
                    on_start(one)
                yield from _run_together(batch, configuration, explore, console)
        except OSError as error:
            raise broke_off(prepared[0].study.runs.folder, error) from error


@overload
def run(plan: PlanPath, *overrides: str, explore: bool = False, rows: int | None = None) -> Run: ...
@overload
def run(
    plan: list[PlanPath], *overrides: str, explore: bool = False, rows: int | None = None
) -> list[Run]: ...
def run(
    plan: PlanPath | list[PlanPath], *overrides: str, explore: bool = False, rows: int | None = None
) -> Run | list[Run]:
    """Runs a plan, or a list of them, and writes the reports.

    `overrides` are settings such as "device=cpu" and, with `explore`, changes such as "plan.seed=1".
    """
    plans = plan if isinstance(plan, list) else [plan]
    ended = list(run_plans(plans, overrides, explore=explore, rows=rows, console=Console(stderr=True)))
    runs = [one for one in ended if isinstance(one, Run)]
    for one in runs:
        one.write_reports()
    if errors := [one for one in ended if isinstance(one, HarnessError)]:
        raise _together(errors)
    return runs if isinstance(plan, list) else runs[0]
