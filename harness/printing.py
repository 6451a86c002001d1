"""What the commands print: text, and with `--format json` one document on standard output."""

import json
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import msgspec
import typer
from rich.console import Console, RenderableType

from harness.display.escaping import one_line, plain
from harness.errors import HarnessError, InputError, Problem, RunError, counted

if TYPE_CHECKING:
    from harness.commands.amend import Amended
    from harness.commands.check import Checked, PromptView
    from harness.commands.init import Initialised
    from harness.commands.log import Log
    from harness.commands.run import Run
    from harness.commands.stages.preparing import Prepared
    from harness.commands.verify import Verified


def _write(console: Console, lines: Iterable[object]) -> None:
    """As text, never as markup or terminal codes, and unwrapped so that paths can be copied."""
    console.file.write("".join(f"{plain(str(line))}\n" for line in lines))
    console.file.flush()


def _prompt_lines(view: "PromptView") -> Iterator[str]:
    yield f"The first prompt of {view.step} ({view.row}). * is edited; the last token is read."
    for at, token in enumerate(view.tokens):
        yield f"  {at:>4}{'*' if at in view.edited else ' '} {token!r}"
    yield from (f"  answer {tokens}" for tokens in view.answers)
    yield ""


class Output:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json, self.console, self.errors = as_json, Console(stderr=as_json), Console(stderr=True)

    def say(self, *lines: object) -> None:
        _write(self.console, lines)

    def show(self, renderable: RenderableType) -> None:
        self.console.print(renderable)
        self.console.print()

    def complain(self, error: HarnessError) -> None:
        _write(self.errors, error.problems)

    def document(self, result: object) -> None:
        if self.as_json:
            print(json.dumps(msgspec.to_builtins(result, enc_hook=str), indent=2))

    def examples(self, titles: Mapping[str, str]) -> None:
        self.say(*_example_lines(titles))
        self.document(titles)

    def initialised(self, made: "Initialised") -> None:
        self.say(*_example_lines(made.examples), "", "Wrote", *(f"  {path}" for path in made.files))
        self.say(
            "", "Next", *(f"  harness {verb} {shlex.quote(str(made.plan))}" for verb in ("check", "run"))
        )
        self.document(made)

    def checked(self, checked: "Checked") -> None:
        from harness.reporting.terminal import pass_lines

        self.show(pass_lines(checked.plan))
        self.say(*(["Sets"] if checked.sets else []))
        for name, size in checked.sets.items():
            counts = (counted(count, unit.removesuffix("s")) for unit, count in size.items() if count)
            self.say(f"  {name}: {', '.join(counts)}")
        self.say("Work ahead" + (f", in each of {checked.jobs} jobs" if checked.jobs > 1 else ""))
        self.say(*(f"  {step}: {work}" for step, work in checked.work.items()), "")
        self.say(*(line for view in checked.prompts for line in _prompt_lines(view)), *checked.notes)
        unsealed = "Valid, but changed since its seal" if checked.changed else "Valid, and not sealed"
        self.say(f"{'Sealed' if checked.sealed else unsealed}: {checked.seal}")
        self.document(checked)

    def amended(self, amended: "Amended") -> None:
        from harness.record.sealing import change_lines

        when = "after results were shown" if amended.amendment.after_results else "before any results"
        self.say(f"Amended {when}", *(f"  {line}" for line in change_lines(amended.amendment.changes)), "")
        self.checked(amended)

    def starting(self, prepared: "Prepared") -> None:
        from harness.reporting.terminal import pass_lines

        plan = prepared.plan
        self.say(": ".join(filter(None, [plan.name, plan.data.get("title")])), *prepared.notes, "")
        if prepared.flaws:
            self.say("The design has flaws that a sealed run would refuse:", *prepared.flaws, "")
        self.show(pass_lines(plan.data))

    def runs(self, runs: Iterable["Run | HarnessError"]) -> int:
        """Shows each as it ends, and gives the worst exit status."""
        status, documents = 0, list[object]()
        for ended in runs:
            if isinstance(ended, HarnessError):
                self.complain(ended)
                documents.append({"problems": ended.problems})
                status = max(status, ended.exit_status)
            else:
                documents.append(json.loads(ended.to_json()))
                status = max(status, self._finished(ended))
        self.document(documents[0] if len(documents) == 1 else documents)
        return status

    def _finished(self, run: "Run") -> int:
        from harness.reporting.terminal import findings, verdicts

        self.show(verdicts(run))
        self.show(findings(run))
        for name, step in run.steps.items():
            for text in step.texts.get("Output", ()):
                self.say(f"What {name} printed", text)
        self.say(*([f"Seal: {run.seal}"] if run.seal else []), f"Run: {run.folder}")
        try:
            self.say(*(f"Report: {path}" for path in run.write_reports()), "")
        except HarnessError as error:
            self.complain(error)
            return error.exit_status
        return run.exit_status

    def log(self, log: "Log") -> None:
        width = max((len(event.plan) for event in log.events), default=0)
        lines = [
            f"{event.time:%Y-%m-%d %H:%M}  {event.plan:<{width}}  {event.kind:<9}  "
            f"{event.run or (event.seal or '')[:12]:<22}  {one_line(event.summary)}".rstrip()
            for event in log.events
        ]
        self.say(*lines or ["Nothing has been sealed or run in this study."])
        self.document(log)

    def verified(self, found: "Verified") -> None:
        self.say(*found.problems, *(f"{name} did not finish." for name in found.unfinished))
        recomputed = f"{counted(found.metrics, 'metric')} of {counted(found.runs, 'run')}"
        holds = f"The record holds: every file matches the ledger, and {recomputed} came out the same again."
        self.say(holds if found.ok else "The record does NOT match.", *found.limits)
        self.document(found)


def _example_lines(titles: Mapping[str, str]) -> list[str]:
    return ["Examples (--example NAME)", *(f"  {name}: {title}" for name, title in titles.items())]


def _explained(error: BaseException) -> HarnessError:
    if isinstance(error, HarnessError):
        return error
    if isinstance(error, KeyboardInterrupt):
        return RunError(Problem("harness", "interrupted", "run it again: finished steps are kept"))
    if isinstance(error, OSError):
        place, fact = str(error.filename or "harness"), error.strerror or str(error)
        return InputError(Problem(place, fact, "mend that, and try again"))
    # Left alone it would exit with 1, which says that a verdict was reached.
    help = "this is a fault in harness; the same verb, called from Python, shows where"
    return RunError(Problem("harness", f"{type(error).__name__}: {error}", help))


@contextmanager
def printing(format: str) -> Iterator[Output]:
    """Ends a command that fails with its problems and their exit status, and never with a traceback."""
    output = Output(as_json=format == "json")
    try:
        yield output
    except BrokenPipeError:
        raise  # typer ends quietly
    except (Exception, KeyboardInterrupt) as cause:
        error = _explained(cause)
        output.complain(error)
        output.document({"problems": error.problems})
        raise typer.Exit(error.exit_status) from None
