"""What became of a number in a write-up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.auditor.evidence import Fact, shown
from harness.auditor.numbers import Number
from harness.auditor.passage import Passage

Status = Literal["confirmed", "wrong", "unlinked"]


@dataclass(frozen=True)
class Link:
    passage: Passage
    number: Number
    status: Status
    facts: Sequence[Fact] = ()  # those that confirm it or, if it is wrong, those that its context names
    instead: Sequence[Fact] = ()  # if it is wrong: what has that value

    @property
    def span(self) -> tuple[int, int]:
        return self.number.start, self.number.end

    @property
    def wrong_sign(self) -> bool:
        """Whether only its sign is wrong."""
        printed = self.number
        return self.status == "wrong" and any(
            abs(printed.value + fact.value * printed.scale) <= printed.slack
            for fact in self.facts
            if fact.value
        )

    @property
    def correction(self) -> str:
        """The value that the context names, in the form of the number that stands for it."""
        number, fact = self.number, self.facts[0]
        if math.isnan(fact.value):
            return "undefined"
        if number.out_of is not None and fact.n:
            return f"{shown(fact.value)} of {fact.n}"
        if number.fraction or (number.in_hundredths and abs(fact.value) <= 1.5 < abs(number.value)):
            scale, step = 100, 1.0 if number.fraction else number.step
        else:
            scale, step = 1, number.step
        value = (fact.value if number.signed or self.passage.row or number.head else abs(fact.value)) * scale
        unit = {"percent": "%", "points": " points", "times": " times"}.get(
            number.unit, "%" * number.fraction
        )
        digits = round(-math.log10(step)) if 1e-9 < step < 1 else 0
        rounded = f"{value:.{digits}f}"
        return (rounded if abs(float(rounded) - value) <= 0.04 * abs(value) < 1e9 else f"{value:.2g}") + unit
