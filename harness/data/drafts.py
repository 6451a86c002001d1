"""From a file's records to a set's rows, not yet grouped or masked: `where`, `sides` and `contrast`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from harness.data.layout import Layout, Side
from harness.data.records import MOST_PROBLEMS, Flaw, Record
from harness.data.words import digest_of, folded, tidy, words_key
from harness.errors import InputError, Problem, listed, suggest
from harness.plan.templates import column_name, columns_in, fill


@dataclass(slots=True)
class Draft:
    cells: dict[str, str]
    key: str
    label: str | None
    pair: str | None
    group: str | None  # as stated
    place: str
    about: str


def draft_rows(layout: Layout) -> tuple[list[Draft], dict[str, int], list[Problem]]:
    """The drafts, the labels that went, and the problems that leave the drafts fit to be checked further."""
    drafter = _Drafter(layout)
    sides: list[tuple[str | None, Side]] = [*layout.sides.items()] or [(None, {})]
    records = _where(layout)
    labels = _Labels(layout)
    families = []
    for record in records:
        if len(drafter.problems) >= MOST_PROBLEMS:
            raise InputError(*drafter.problems)
        typed = [(label or drafter.role(record, side, "label"), side) for label, side in sides]
        kept = [(labels.spelled(label), side) for label, side in typed if labels.keeps(label)]
        families.append([drafter.draft(record, side, label) for label, side in kept])
    if missing := list(labels.unmet()):
        raise InputError(*missing, *drafter.problems)
    if layout.sides and "pair" not in layout.roles:
        _name_pairs(families)
    return [draft for family in families for draft in family], labels.others(), list(drafter.problems)


def _where(layout: Layout) -> list[Record]:
    kept = records = layout.source.records
    problems = []
    for name, values in layout.entry["where"].items():
        column = column_name(name)
        present = {_folded_cell(record, column) for record in records}
        wanted = {folded(value): value for value in values}
        for value in sorted(wanted.keys() - present):
            message = f"no row of {layout.source.path} has {wanted[value]!r} in the column {column!r}"
            problems.append(Problem(layout.place("where", name), message, _nearest(value, present)))
        kept = [record for record in kept if _folded_cell(record, column) in wanted]
    if not kept and not problems:
        message = f"no row of {layout.source.path} meets all of `where`"
        problems.append(Problem(layout.place("where"), message, "loosen or remove a condition"))
    if problems:
        raise InputError(*problems)
    return kept


def _folded_cell(record: Record, column: str) -> str | None:
    cell = record.cells.get(column, "")
    return None if isinstance(cell, Flaw) else folded(cell)


def _nearest(value: str, present: Iterable[str | None]) -> str:
    names = sorted(name for name in present if name and len(name) < 100)
    return suggest(value, names[:1000]) if names else "fill in that column"


class _Labels:
    """A label is spelled as the plan spells it or else in lower case, however the file has it."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._contrast: list[str] = layout.entry.get("contrast") or []
        criteria = (*layout.plan.data["gates"].values(), *layout.plan.data["criteria"].values())
        named = [criterion["label"] for criterion in criteria if criterion.get("label", "each") != "each"]
        self._spellings = {folded(label): label for label in (*named, *layout.sides, *self._contrast)}
        self._exact = {tidy(label): label for label in (*layout.sides, *self._contrast)}  # as in [A, a]
        self._met: Counter[str | None] = Counter()

    def spelled(self, label: str | None) -> str | None:
        if not label:
            return None
        if self._contrast and folded(self._contrast[0]) != folded(self._contrast[1]):
            return self._spellings.get(folded(label), label)
        return self._exact.get(tidy(label)) or self._spellings.setdefault(folded(label), label.lower())

    def keeps(self, label: str | None) -> bool:
        spelled = self.spelled(label)
        self._met[spelled] += 1
        return not self._contrast or spelled in self._contrast

    def others(self) -> dict[str, int]:
        """How many rows have each label that the contrast leaves out."""
        met = self._met.items() if self._contrast else ()
        return {label: count for label, count in met if label and label not in self._contrast}

    def unmet(self) -> Iterator[Problem]:
        for at, label in enumerate(self._contrast):
            if label not in self._met:
                others = listed(sorted(map(repr, filter(None, self._met)))) or "none"
                message = f"no row of set {self._layout.name!r} has the label {label!r}; its labels: {others}"
                advice = _nearest(label, self.others()) if self.others() else "add rows with that label"
                yield Problem(self._layout.place("contrast", at), message, advice)


@dataclass
class _Drafter:
    layout: Layout
    problems: dict[Problem, None] = field(default_factory=dict)

    def draft(self, record: Record, side: Side, label: str | None) -> Draft:
        layout = self.layout
        cells = {
            column: self._cell(record, side, column)
            for column in layout.script_columns
            if column in side or isinstance(record.cells.get(column), str)
        }
        cells |= {column: self._used(record, side, column) for column in layout.cell_columns}
        parts = {column: self._cell(record, side, column) for column in layout.text_columns}
        if not any(map(tidy, parts.values())):
            self._note(record, f"the text ({listed(parts)}) is empty", "write it, or remove the row")
        text = fill(layout.text_template, parts) if layout.text_template else "\n".join(parts.values())
        about = record.cells.get("about")
        return Draft(
            cells={"text": text, **dict(sorted(cells.items()))},
            key=words_key(self._source_words(record, side)),
            label=label,
            pair=self.role(record, side, "pair"),
            group=self.role(record, side, "group"),
            place=record.place,
            about=tidy(about) if isinstance(about, str) else "",
        )

    def role(self, record: Record, side: Side, role: str) -> str | None:
        """Empty cells are checked later for pairs and groups, which a whole set may lack."""
        column = self.layout.roles.get(role)
        if column is None or (role != "label" and column not in side and column not in record.cells):
            return None
        name = tidy(self._cell(record, side, column))
        if not name and role == "label" and self.layout.entry.get("contrast"):
            self._note(record, f"the label ({column}) is empty", "fill it in, or remove the row")
        return name or None

    def _source_words(self, record: Record, side: Side) -> list[str]:
        """The file's own cells behind the text, without what the plan's templates put around them."""
        columns = self.layout.key_columns
        sources = {
            name for column in columns for name in (columns_in(side[column]) if column in side else [column])
        }
        cells = [cell for column in sources if isinstance(cell := record.cells.get(column), str)]
        return cells or [side.get(column, "") for column in columns]

    def _used(self, record: Record, side: Side, column: str) -> str:
        cell = self._cell(record, side, column)
        usage = self.layout.usage
        if column in usage.answers and self.layout.source.spaced and cell[:1] not in (" ", ""):
            message = f"a space follows every separator, so the answer could be {cell!r} or {' ' + cell!r}"
            self._note(record, message, "remove the spaces after the separators, but for an answer's own")
        if (column in usage.answers and not cell) or (column in usage.rewordings and not tidy(cell)):
            self._note(record, f"the column {column!r} is empty", "fill it in, or remove the row")
        return cell

    def _cell(self, record: Record, side: Side, column: str) -> str:
        if column in side:
            sources = {name: self._cell(record, {}, name) for name in columns_in(side[column])}
            return fill(side[column], sources)
        cell = record.cells.get(column, Flaw("is missing from this row", "add it"))
        if isinstance(cell, Flaw):
            self._note(record, f"the column {column!r} {cell.message}", cell.help)
            return "?"  # not empty, so that one fault is not reported twice; the set is refused anyway
        return cell

    def _note(self, record: Record, message: str, fix: str) -> None:
        self.problems[Problem(record.place, message, fix)] = None


def _name_pairs(families: list[list[Draft]]) -> None:
    """Names the pairs that `sides` made by their words, so that moving a row does not rename it."""
    times: Counter[str] = Counter()
    for family in sorted(
        families, key=lambda drafts: sorted((*d.cells.values(), d.group or "") for d in drafts)
    ):
        name = "pair-" + digest_of(*sorted(draft.key for draft in family))[:8]
        times[name] += 1
        for draft in family:
            draft.pair = name if times[name] == 1 else f"{name}-{times[name]}"
