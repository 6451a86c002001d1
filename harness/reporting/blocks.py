"""The content model. A plain `str` is the tool's own wording; what others wrote is a `Name` or `Quoted`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.display.phrases import in_prose
from harness.results import Verdict


@dataclass(frozen=True)
class Name:
    """An identifier from the run, set as code."""

    text: str


@dataclass(frozen=True)
class Quoted:
    """The author's words, from the plan or an amendment. The report cites them and does not claim them."""

    text: str


@dataclass(frozen=True)
class Mark:
    verdict: Verdict


@dataclass(frozen=True)
class Aside:
    """What matters less than its neighbour, such as an interval beside its value."""

    text: str


Span = str | Name | Quoted | Mark | Aside
Line = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    level: int
    line: Line


@dataclass(frozen=True)
class Paragraph:
    line: Line
    role: str = ""  # "verdict", "notice" or "small"


@dataclass(frozen=True)
class Quotation:
    text: str


@dataclass(frozen=True)
class Verbatim:
    """Rows, a model's answers, the plan or definitions, to the character."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Line]
    role: str = ""  # "small"


@dataclass(frozen=True)
class Table:
    head: Sequence[Line]
    rows: Sequence[Sequence[Line]]
    numeric: Sequence[int] = ()  # the columns that are set flush right
    caption: Line = ()
    role: str = ""  # "judged" and "cards": each row becomes a card on a narrow screen

    @property
    def columns(self) -> list[int]:
        """Those that hold anything."""
        return [index for index in range(len(self.head)) if any(bare(row[index]) for row in self.rows)]


@dataclass(frozen=True)
class Plot:
    name: str  # safe as a file name, and unique in its report
    caption: Line
    svg: str


@dataclass(frozen=True)
class Plots:
    plots: Sequence[Plot]


@dataclass(frozen=True)
class Folded:
    """Detail that a reader opens on demand."""

    summary: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Quotation | Verbatim | Bullets | Table | Plots | Folded


def joined(lines: Iterable[Line], separator: str = ", ") -> list[Span]:
    return [span for line in lines for span in (separator, *line)][1:]


def names(texts: Iterable[str]) -> list[Span]:
    return [*in_prose(map(Name, texts))]


def mark(verdict: Verdict | None) -> Span:
    return Mark(verdict) if verdict else "none"


def bare(line: Line) -> str:
    """The line without any markup."""
    return "".join(
        span if isinstance(span, str) else span.verdict if isinstance(span, Mark) else span.text
        for span in line
    )
