"""The errors that users see. Each names the place, the fact and the way out, and has an exit status."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Problem:
    place: str  # "file", "file:line" or "file:line:column"
    message: str
    help: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}\n  help: {self.help}"


class HarnessError(Exception):
    exit_status: int

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class InputError(HarnessError):
    """Bad input or usage."""

    exit_status = 2


class RecordError(HarnessError):
    """The seal or the record does not match."""

    exit_status = 3


class RunError(HarnessError):
    """The run broke off."""

    exit_status = 4


def suggest(given: object, valid: Iterable[object]) -> str:
    """The help for a name that is not among the valid ones."""
    names = {str(name).casefold(): str(name) for name in valid}
    if close := get_close_matches(str(given).casefold(), names, n=1):
        return f"did you mean {names[close[0]]!r}?"
    return f"use one of: {listed(names.values(), most=20)}" if names else "define it first"


def listed(names: Iterable[object], most: int = 5) -> str:
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
