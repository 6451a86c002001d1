"""An attempt in the record: entered before the model loads, and ended as finished or stopped."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from harness.commands.stages.concluding import conclude
from harness.commands.stages.jobs import Outcome
from harness.commands.stages.preparing import Prepared
from harness.commands.stages.working import Work
from harness.errors import HarnessError
from harness.files import digest
from harness.record.environment import git_state, versions
from harness.record.history import Attempt
from harness.record.identity import Identity
from harness.record.ledger import Started, Stopped
from harness.record.reuse import Reusable, reusable_readings
from harness.record.run_folder import ATTEMPT, AttemptFile
from harness.record.storage import fingerprint
from harness.results import Results, readable_json


@dataclass(frozen=True)
class OpenAttempt:
    prepared: Prepared
    attempt: Attempt
    reusable: Reusable

    def works(self) -> list[Work]:
        snapshot, folder, works = self.prepared.snapshot, self.prepared.study.folder(self.attempt), []
        for number, ((job, lab), inputs) in enumerate(zip(self.prepared.labs, snapshot.jobs, strict=True)):
            identity = Identity(snapshot, inputs)
            # Readings lie in the order of the step's sets, and a script's name them.
            identities = {
                name: fingerprint([name, identity.step(name), step.uses, lab.date, version("harness")])
                for name, step in job.steps.items()
            }
            works.append(Work(job, lab, folder, number if job.labels else None, identities, self.reusable))
        return works

    def finish(self, outcomes: Sequence[Outcome]) -> Results:
        prepared, study = self.prepared, self.prepared.study
        with study.writing():
            job, lineage = prepared.labs[0][0], prepared.lineage()
            results = conclude(self.attempt, prepared.plan.data, job, outcomes, lineage, study.results)
            study.runs.write(study.results_path(self.attempt), results.to_json())
            study.enter_results(self.attempt)
        self.attempt.finished = study.history.attempts[self.attempt.path].finished
        return results

    def stop(self, reason: str) -> None:
        """On a full disk even this fails. The attempt then stays unfinished, as after a kill."""
        study, started = self.prepared.study, self.attempt.started
        with suppress(OSError, HarnessError), study.writing():
            entered = study.history.attempts.get(self.attempt.path)
            if entered and not entered.finished:
                files = study.folder(entered).hashes()
                study.ledger.append(
                    Stopped(name=started.name, seal=started.seal, run=started.run, reason=reason, files=files)
                )


@contextmanager
def attempting(prepared: Prepared, config: dict[str, Any], *, pilot: bool) -> Iterator[OpenAttempt]:
    """Enters an attempt, and enters it as stopped unless it is finished inside the block."""
    study, run = prepared.study, f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    content = readable_json(AttemptFile(1, prepared.plan.data, config, versions(), git_state(study.root)))
    # By this lock another process tells an attempt that is running from one that was killed.
    alive, opened, reason = study.runs.lock(run), None, "it was interrupted"
    try:
        alive.acquire()
        with study.writing():
            sealed_by = None if pilot else prepared.register()
            name, seal = prepared.plan.name, prepared.snapshot.seal
            attempt = Attempt(
                Started(name=name, seal=seal, run=run, sealed_by=sealed_by, attempt=digest(content))
            )
            if first := study.history.first_run(attempt):
                study.results(first)  # a rerun is compared with these: better refused now than after the work
            opened = OpenAttempt(prepared, attempt, reusable_readings(study, attempt))
            prepared.store_copies()
            study.ledger.append(attempt.started)
        study.runs.write(study.folder(attempt).path / ATTEMPT, content)
        yield opened
        reason = "a step failed"
    except OSError:
        reason = "the record could not be written"
        raise
    finally:
        if opened and not opened.attempt.finished:
            opened.stop(reason)
        alive.release()
        Path(alive.lock_file).unlink(missing_ok=True)
