"""What the ledger's entries add up to: each plan's seals, and each attempt's fate."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from harness.record.ledger import Finished, Ledger, LedgerEntry, Sealed, Started, Stopped
from harness.results import Amendment, LaterRun


@dataclass
class Attempt:
    started: Started
    finished: Finished | None = None
    stopped: Stopped | None = None

    @property
    def path(self) -> str:
        """Its folder within `runs/`, which is also its name in the record."""
        return f"{self.started.name}/{self.started.run}"

    @property
    def is_pilot(self) -> bool:
        return self.started.sealed_by is None

    @property
    def files(self) -> dict[str, str]:
        """The hashes that were entered as it ended. One that was killed has none."""
        ended = self.finished or self.stopped
        return ended.files if ended else {}


FinishedRun = tuple[Attempt, Finished]


class History:
    def __init__(self, entries: Mapping[str, LedgerEntry]) -> None:
        self.seals: dict[str, Sealed] = {}
        self.attempts: dict[str, Attempt] = {}  # by path
        self.finished: list[FinishedRun] = []  # in the order in which they finished
        self.first_runs: dict[str, FinishedRun] = {}  # seal → the run that is its verdict
        # `finished`, without the reruns and pilots that only showed again what their plan had shown.
        self.showings: dict[object, FinishedRun] = {}
        for id, entry in entries.items():
            self.add(id, entry)

    def add(self, id: str, entry: LedgerEntry) -> None:
        if isinstance(entry, Sealed):
            self.seals[id] = entry
        elif isinstance(entry, Started):
            self.attempts[f"{entry.name}/{entry.run}"] = Attempt(entry)
        elif (attempt := self.attempts.get(f"{entry.name}/{entry.run}")) and not attempt.finished:
            self._end(attempt, entry)

    def _end(self, attempt: Attempt, entry: Finished | Stopped) -> None:
        if isinstance(entry, Stopped):
            attempt.stopped = entry
            return
        attempt.finished = entry
        self.finished.append((attempt, entry))
        shown = [(*job.models, *job.rows) for job in entry.shown]
        self.showings.setdefault((entry.name, attempt.is_pilot or entry.seal, *shown), (attempt, entry))
        if not attempt.is_pilot:
            self.first_runs.setdefault(entry.seal, (attempt, entry))

    def first_run(self, attempt: Attempt) -> Attempt | None:
        """The run that gave the attempt's seal its verdict, if there is one yet."""
        first = self.first_runs.get(attempt.started.seal)
        return first[0] if first and not attempt.is_pilot else None

    def not_reproducing(self, first: Attempt) -> list[LaterRun]:
        """The later runs of its seal that differ from it. One from another clone was compared with none."""
        if first.finished is None or self.first_run(first) is not first:
            return []
        later, before = [], first.finished.verdicts
        for attempt, entry in self.finished:
            if self.first_run(attempt) is first and entry.verdict:
                changed = {name: now for name, now in entry.verdicts.items() if now != before.get(name)}
                if changed or entry.reproduced is False:
                    later.append(LaterRun(attempt.path, entry.verdict, changed))
        return later

    def seal_of(self, attempt: Attempt) -> Sealed:
        assert attempt.started.sealed_by is not None
        return self.seals[attempt.started.sealed_by]

    def in_force(self, before: datetime | None = None) -> dict[str, Sealed]:
        """The seals that nothing had amended by then. A copy under another name replaces none."""
        made = {id: entry for id, entry in self.seals.items() if before is None or entry.time < before}
        amended = {(id, entry.name) for entry in made.values() for id in entry.follows}
        return {id: entry for id, entry in made.items() if (id, entry.name) not in amended}

    def heads(self, name: str) -> list[str]:
        """The plan's seals that are in force. A merge can leave several."""
        return [id for id, entry in self.in_force().items() if entry.name == name]

    def chain(self, *ids: str) -> list[Sealed]:
        """These entries and all that they amend or copy, oldest first."""
        wanted = set(ids)
        for id in reversed(self.seals):
            if id in wanted:
                wanted.update(self.seals[id].follows)
        return [entry for id, entry in self.seals.items() if id in wanted]

    def chain_of(self, attempt: Attempt) -> list[Sealed]:
        """Every way by which its plan came to its seal. Merged clones may each have taken their own."""
        started = attempt.started
        ids = [id for id, e in self.seals.items() if (e.name, e.seal) == (started.name, started.seal)]
        return [] if attempt.is_pilot else self.chain(*ids)

    def amendments(self, attempt: Attempt) -> list[Amendment]:
        return [entry.amendment for entry in self.chain_of(attempt) if entry.amendment]

    def mode(self, attempt: Attempt) -> Literal["confirmatory", "amended", "exploratory"]:
        if attempt.is_pilot:
            return "exploratory"
        return "amended" if any(made.after_results for made in self.amendments(attempt)) else "confirmatory"

    def deciding(self) -> dict[str, Attempt]:
        """For each plan, the first run of its latest seal that has one or, failing that, its latest pilot."""
        pilots = {finished.name: attempt for attempt, finished in self.finished if attempt.is_pilot}
        judged = (entry for entry in self.seals.values() if entry.seal in self.first_runs)
        return pilots | {entry.name: self.first_runs[entry.seal][0] for entry in judged}


def as_known(ledger: Ledger) -> Iterator[tuple[LedgerEntry, History]]:
    """Each entry, with the history that it knew of, which holds only until the next is asked for."""
    tips: dict[str, History] = {}
    for id, entry in ledger.entries.items():
        # An entry mostly has one parent and carries its history on. Only a fork or a merge starts afresh.
        carried = [tips.pop(parent, None) for parent in entry.parents]
        known = (carried[0] if len(carried) == 1 else None) or History(ledger.known_to(entry))
        yield entry, known
        known.add(id, entry)
        tips[id] = known
