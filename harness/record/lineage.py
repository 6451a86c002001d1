"""Which rows have been seen, and what was written after that. Rows are known by their content alone."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, takewhile

from harness.record.history import Attempt, FinishedRun, History
from harness.record.identity import Identity
from harness.record.ledger import Finished, Line, Sealed
from harness.record.seal import Snapshot
from harness.record.storage import fingerprint
from harness.record.store import Store
from harness.results import Criterion, EarlierAttempt, Seen
from harness.steps.base import Step, sets_judged


def sealed_holdout(seals: Iterable[Sealed], store: Store) -> frozenset[str]:
    """Holdout belongs to rows: once any seal has held a row out, no later plan can lift that."""
    return store.keys(*(rows for entry in seals for rows in entry.holdout))


@dataclass(frozen=True)
class Lineage:
    """One plan, as it is now, against the history of its study."""

    history: History
    store: Store
    snapshot: Snapshot
    steps: Mapping[str, Step]

    @cached_property
    def seal(self) -> str:
        return self.snapshot.seal

    @cached_property
    def lines(self) -> dict[str, Line]:
        identities, lines = [Identity(self.snapshot, job) for job in self.snapshot.jobs], {}
        for name, entry in self.snapshot.plan["criteria"].items():
            rows = self.snapshot.rows(sets_judged(Criterion.parse(entry), self.steps))
            by_script = not rows and "function" in self.steps[entry["step"]].spec
            script = identities[0].function(entry["step"]) if by_script else []
            identity = fingerprint([identity.criterion(name) for identity in identities])
            lines[name] = Line(identity, entry["metric"], rows, script)
        return lines

    def _share_rows(self, some: Iterable[str], others: Iterable[str]) -> bool:
        return not self.store.keys(*some).isdisjoint(self.store.keys(*others))

    def _shows(self, rows: Iterable[str]) -> Callable[[Finished], bool]:
        """Tells whether a run worked on any of these sets' rows with this plan's model."""
        keys, models = self.store.keys(*rows), self.snapshot.models
        overlaps = cache(lambda other: not keys.isdisjoint(self.store.keys(other)))
        return lambda run: (
            bool(keys)
            and any(not models.isdisjoint(job.models) and any(map(overlaps, job.rows)) for job in run.shown)
        )

    def seen(self, name: str, *, pilot: bool) -> list[Seen]:
        seen = []
        for step in self.steps.values():
            for use, sources in (
                (Seen("direction", step.name), step.builds_on),
                (Seen("choice", step.name), step.chooses_on),
            ):
                if any(
                    self._share_rows([job.sets[name]], [job.sets[source]])
                    for job in self.snapshot.jobs
                    for source in sources
                    if {name, source} <= job.sets.keys()
                ):
                    seen.append(use)
        first_by_plan: dict[str, str] = {}
        shows = self._shows(self.snapshot.rows([name]))
        for attempt, finished in self.history.showings.values():
            is_other = pilot or attempt.is_pilot or finished.seal != self.seal
            if is_other and finished.name not in first_by_plan and shows(finished):
                first_by_plan[finished.name] = attempt.path
        return seen + [Seen("earlier_run", path) for path in first_by_plan.values()]

    def late(self) -> set[str]:
        """The criteria on holdout rows that were not in force when those rows' results were first shown."""
        earlier = takewhile(lambda entry: entry.seal != self.seal, self.history.seals.values())
        held = sealed_holdout(earlier, self.store) | self.store.keys(*self.snapshot.holdout)
        late = set()
        for name, line in self.lines.items():
            holdouts = [rows for rows in line.rows if not held.isdisjoint(self.store.keys(rows))]
            showings = (finished for _, finished in self.history.showings.values())
            if first := next(filter(self._shows(holdouts), showings), None):
                seals = self.history.in_force(before=first.time).values()
                if line.fingerprint not in {c.fingerprint for e in seals for c in e.criteria.values()}:
                    late.add(name)
        return late

    def _asks_the_same(self, other: Line) -> bool:
        return any(
            line.metric == other.metric
            and (not set(line.script).isdisjoint(other.script) or self._share_rows(line.rows, other.rows))
            for line in self.lines.values()
        )

    def judged_before(self) -> FinishedRun | None:
        """The latest verdict, under any other seal, on one of this plan's metrics, rows and models."""
        for attempt, finished in reversed(self.history.first_runs.values()):
            entry = self.history.seal_of(attempt)
            comparable = entry.seal != self.seal and not self.snapshot.models.isdisjoint(entry.models)
            if comparable and any(map(self._asks_the_same, entry.criteria.values())):
                return attempt, finished
        return None

    def earlier_attempts(self, own: Attempt, most: int | None) -> list[EarlierAttempt]:
        """The latest of this plan, of the seals that it came from, and of any plan that showed its rows."""
        seals = {self.seal, *(entry.seal for entry in self.history.chain_of(own))}
        shows = self._shows(self.snapshot.rows(self.snapshot.plan["sets"]))
        related = (
            self._listed(attempt)
            for path, attempt in reversed(self.history.attempts.items())
            if path != own.path
            and (
                attempt.started.name == own.started.name
                or attempt.started.seal in seals
                or (attempt.finished and shows(attempt.finished))
            )
        )
        return list(islice(related, most))[::-1]

    def _listed(self, attempt: Attempt) -> EarlierAttempt:
        name, run = attempt.started.name, attempt.started.run
        if finished := attempt.finished:
            return EarlierAttempt(name, run, finished.mode, True, finished.verdict)
        return EarlierAttempt(name, run, self.history.mode(attempt), False, None)
