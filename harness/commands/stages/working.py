"""Doing one job of an attempt: each step's readings are taken over or collected, and stored as it ends."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from rich.console import Console

from harness.commands.stages.jobs import Job, Outcome
from harness.errors import HarnessError, Problem, RunError
from harness.record.reuse import Reusable
from harness.record.run_folder import RunFolder, StoredReadings, encode_readings, readings_file
from harness.reporting.terminal import progress_bars
from harness.results import Metric
from harness.steps.base import Step
from harness.steps.lab import Lab
from harness.steps.rounding import collect_with_noise

RESUME = "run it again: finished steps are kept"


def broke_off(place: Path, error: Exception) -> HarnessError:
    if isinstance(error, HarnessError):
        return error
    if isinstance(error, OSError):
        where, fact = str(error.filename or place), error.strerror or str(error)
        return RunError(Problem(where, fact, f"mend that, and {RESUME}"))
    return RunError(Problem(str(place), f"the run broke off: {type(error).__name__}: {error}", RESUME))


@dataclass(frozen=True)
class Work:
    job: Job
    lab: Lab
    folder: RunFolder
    number: int | None  # within a sweep
    identities: Mapping[str, str]  # by step
    reusable: Reusable

    def do(self, console: Console | None = None) -> Outcome | HarnessError:
        try:
            return self.job.walk(lambda step, earlier: self._readings(step, earlier, console))
        except Exception as error:
            return self.failure(error)
        finally:
            self.lab.forget()

    def failure(self, error: Exception) -> HarnessError:
        """In a sweep, it says which job it was."""
        failure = broke_off(self.lab.plan.path, error)
        job = "".join(f"with {label} {value}: " for label, value in self.job.labels.items())
        return type(failure)(*(Problem(p.place, job + p.message, p.help) for p in failure.problems))

    def _readings(self, step: Step, earlier: Sequence[Metric], console: Console | None) -> StoredReadings:
        if self.identities[step.name] in self.reusable:
            folder, file = self.reusable[self.identities[step.name]]
            stored = folder.readings(file)
            stored = replace(stored, reused_from=stored.reused_from or folder.name)
        else:
            stored = self._collect(step, earlier, console or Console(quiet=True))
        self.folder.keep(readings_file(self.number, step.name), stored)
        return stored

    def _collect(self, step: Step, earlier: Sequence[Metric], console: Console) -> StoredReadings:
        lab = self.lab
        started = time.perf_counter() - lab.loading_seconds
        with progress_bars(console) as start:
            lab.progress = lambda task: start(f"{step.name}: {task}")
            readings = encode_readings(collect_with_noise(step, lab, earlier))
        seconds = time.perf_counter() - lab.loading_seconds - started
        return StoredReadings(1, self.identities[step.name], round(seconds, 3), lab.device, readings)
