"""From the jobs' outcomes and the record so far to `results.json`."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from harness.commands.stages.comparing import differences
from harness.commands.stages.jobs import Job, Outcome
from harness.data.rows import RowSet
from harness.judge.verdicts import judge
from harness.plan.model import Entry
from harness.record.history import Attempt
from harness.record.lineage import Lineage
from harness.results import Rerun, Results, Seen, SetSummary, StepSummary
from harness.steps.base import RATIO_ROUNDING

DIFFERENCES_KEPT = 20
# A pilot or a rerun lists only the latest, or a study's size would grow with the square of its runs.
RECENT_ATTEMPTS = 20


def _set_summary(row_set: RowSet, seen: list[Seen]) -> SetSummary:
    labels = list(row_set.contrast or sorted({row.label for row in row_set.rows if row.label}))
    about = {row.pair: row.about for row in row_set.rows if row.pair and row.about}
    return SetSummary(len(row_set.rows), len(row_set.pairs), len(set(row_set.groups)), labels, about, seen)


def _step_summaries(outcomes: Sequence[Outcome]) -> dict[str, StepSummary]:
    """Over a sweep's jobs, seconds add up and the first job's texts stand for all."""
    summaries = {}
    for name in dict.fromkeys(name for outcome in outcomes for name in outcome.steps):
        own = [outcome.steps[name] for outcome in outcomes if name in outcome.steps]
        summaries[name] = StepSummary(
            round(sum(summary.seconds or 0 for summary in own), 3),
            list(dict.fromkeys(note for summary in own for note in summary.notes)),
            own[0].texts,
            {metric: about for summary in own for metric, about in summary.meanings.items()},
            next((summary.reused_from for summary in own if summary.reused_from), None),
        )
    return summaries


def _as_rerun(results: Results, first: Results) -> Results:
    """A rerun can lose a pass, but never win one."""
    assert first.verdict is not None and results.verdict is not None
    differing = list(differences(first, results, RATIO_ROUNDING, reread=True))[:DIFFERENCES_KEPT]
    rerun = Rerun(f"{first.name}/{first.run}", not differing, first.verdict, results.verdict, differing)
    return replace(
        results, rerun=rerun, verdict=results.verdict if first.verdict == "pass" else first.verdict
    )


def conclude(
    attempt: Attempt,
    plan: Entry,
    job: Job,
    outcomes: Sequence[Outcome],
    lineage: Lineage,
    results_of: Callable[[Attempt], Results],
) -> Results:
    """`job` is the first: a sweep's jobs have the same steps, and sets of much the same size."""
    pilot, first = attempt.is_pilot, lineage.history.first_run(attempt)
    metrics = [metric for outcome in outcomes for metric in outcome.metrics]
    verdicts = judge(plan, job.steps, metrics, () if pilot else lineage.late())
    results = Results(
        name=attempt.started.name,
        run=attempt.started.run,
        seal=attempt.started.seal,
        mode=lineage.history.mode(attempt),
        verdict=verdicts.overall,
        plan=dict(plan),
        amendments=lineage.history.amendments(attempt),
        earlier_attempts=lineage.earlier_attempts(attempt, RECENT_ATTEMPTS if pilot or first else None),
        sets={name: _set_summary(rows, lineage.seen(name, pilot=pilot)) for name, rows in job.sets.items()},
        gates=verdicts.gates,
        criteria=verdicts.criteria,
        steps=_step_summaries(outcomes),
        metrics=metrics,
    )
    if pilot:
        return replace(results, seal=None, verdict=None)
    return _as_rerun(results, results_of(first)) if first else results
