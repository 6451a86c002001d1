"""What a rule is given, what it finds, and how it is declared."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from harness.auditor.claims.phrases import Span
from harness.auditor.evidence import Evidence
from harness.auditor.links import Link
from harness.auditor.passage import Document, Passage
from harness.results import Results

T = TypeVar("T")


@dataclass(frozen=True)
class Finding:
    message: str  # the fact
    help: str  # the action
    evidence: Sequence[str] = ()
    passage: Passage | None = None  # None for an omission
    span: Span = (0, 0)  # the words at fault, in the passage's text
    claim: Span | None = None  # the whole claim, if wider; one claim gets one finding


@dataclass(eq=False)
class Review:
    """One write-up beside its evidence."""

    document: Document
    evidence: Evidence
    links: Sequence[Link] = ()  # one for each number that reads as a result
    _shared: dict[Callable[..., Any], Any] = field(default_factory=dict, repr=False)

    @property
    def runs(self) -> Sequence[Results]:
        return self.evidence.runs

    def shared(self, work: Callable[["Review"], T]) -> T:
        """`work(self)`, computed once however many rules ask."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]


@dataclass(frozen=True)
class Rule:
    """Each module of `harness.auditor.rules` names one of these `RULE`."""

    name: str
    check: Callable[[Review], Iterable[Finding]]
    needs_plan: bool = False
    rank: int = 50  # of several findings on one claim, the highest is the most specific
    severity: Literal["error", "warning"] = "error"
