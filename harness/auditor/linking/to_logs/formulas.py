"""A table's column may be worked out from its other columns. The rows that agree say how."""

from collections import Counter
from collections.abc import Hashable
from itertools import permutations

from harness.auditor.evidence import Fact
from harness.auditor.linking import derived
from harness.auditor.linking.to_logs.context import LogContext
from harness.auditor.linking.to_logs.tables import TableMap


class Formulas:
    def __init__(self, table: TableMap) -> None:
        self._table = table
        self._found: dict[LogContext, dict[Hashable, Fact]] = {}

    def expected(self, cell: LogContext) -> list[Fact]:
        """The cell's value by the formula that most other cells of its column follow, if there is one."""
        number = cell.site.number
        if number.out_of or not number.has_digits(2) or self._table.agrees(cell):
            return []
        others = [other for other in self._table.column_of(cell) if other is not cell]
        followed = Counter(
            formula
            for other in others
            for formula, fact in self._of(other).items()
            if fact.value and other.printed.has_size_of(fact.value)
        )
        usual = [formula for formula, count in followed.items() if count >= max(2, 0.7 * len(others))]
        return [self._of(cell)[formula] for formula in usual if formula in self._of(cell)]

    def _of(self, cell: LogContext) -> dict[Hashable, Fact]:
        if cell not in self._found:
            shown = dict(list(self._table.by_column(cell).items())[:8])
            found = self._found[cell] = {}
            for (first, a), (second, b) in permutations(shown.items(), 2):
                found |= {(first, second, name): fact for name, fact in derived.of_pair(a, b).items()}
            found |= {
                fact.metric.split()[1]: fact for fact in derived.summaries(list(shown.values()), cell.site)
            }
        return self._found[cell]
