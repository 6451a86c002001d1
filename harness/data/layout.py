"""Where in its file a set finds its text, label, pair and group, and the other columns that the plan uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from harness.data.records import Source
from harness.data.usage import Usage, usage_of
from harness.errors import Problem, listed, suggest
from harness.plan.model import Entry, Keys, Plan
from harness.plan.templates import braced_text, column_name, columns_in

ROLES = ("label", "pair", "group")
Side = dict[str, str]  # column → the template that sets it


@dataclass(frozen=True)
class Layout:
    plan: Plan
    name: str
    source: Source

    @property
    def entry(self) -> Entry:
        return self.plan.data["sets"][self.name]

    def place(self, *keys: str | int) -> str:
        return self.plan.place("sets", self.name, *keys)

    @cached_property
    def usage(self) -> Usage:
        return usage_of(self.plan, self.name)

    @cached_property
    def sides(self) -> dict[str, Side]:
        return {
            label: {column_name(column): template for column, template in side.items()}
            for label, side in self.entry.get("sides", {}).items()
        }

    @cached_property
    def available(self) -> set[str]:
        by_every_side = set.intersection(*map(set, self.sides.values())) if self.sides else set()
        return {*self.source.columns, *by_every_side}

    @cached_property
    def roles(self) -> dict[str, str]:
        """Label, pair and group → its column, for those that the set has."""
        columns = {
            role: column_name(self._given(role)) for role in ROLES if not (role == "label" and self.sides)
        }
        return {role: column for role, column in columns.items() if column in self.available}

    @cached_property
    def text_template(self) -> str | None:
        return self._given("text") if columns_in(self._given("text")) else None

    @cached_property
    def text_columns(self) -> list[str]:
        """The columns that the text is made of. Without a text column, those that the model reads."""
        if self._has_text:
            return columns_in(self.text_template or "") or [column_name(self._given("text"))]
        return sorted(self.usage.prompts or self.usage.columns or self._other_columns)

    @cached_property
    def key_columns(self) -> list[str]:
        """The columns by whose words a row is known."""
        columns = set(self.text_columns)
        if not self._has_text:  # so that every set of the file knows a row alike, whatever its readouts
            kin = (name for name in self.plan.data["sets"] if self.plan.share_a_file(name, self.name))
            columns |= self.available & {
                column for name in kin for column in usage_of(self.plan, name).prompts
            }
        return sorted(columns - {self.roles.get("label")} or columns)

    @cached_property
    def cell_columns(self) -> list[str]:
        """The columns besides `text` that a row must have."""
        return sorted(self.usage.columns.keys() - {"text"})

    @cached_property
    def script_columns(self) -> list[str]:
        return sorted(self._other_columns - {"text"}) if self.usage.by_script else []

    def problems(self) -> Iterator[Problem]:
        in_file = set(self.source.columns)
        here: Keys = ("sets", self.name)
        for column in self.entry["where"]:
            yield from self._missing([column_name(column)], (*here, "where", column), in_file)
        for label, side in self.entry.get("sides", {}).items():
            for column, template in side.items():
                yield from self._missing(columns_in(template), (*here, "sides", label, column), in_file)
        for role in ROLES:
            if self._is_named(role) or (role == "label" and self.entry.get("contrast") and not self.sides):
                yield from self._missing(
                    [column_name(self._given(role))], (*here, "columns", role), role=role
                )
        if self._has_text or not self.text_columns:
            columns = self.text_columns or ["text"]
            yield from self._missing(columns, (*here, "columns", "text"), role="text")
        for column in self.cell_columns:
            yield from self._missing([column], self.usage.columns[column])
        yield from self._template_problems()

    def _template_problems(self) -> Iterator[Problem]:
        for name in self.usage.blind_readouts if "contrast" in self.entry else ():
            message = (
                f"the readout {name!r} uses no column, so it cannot tell the labels of {self.name!r} apart"
            )
            yield Problem(self.plan.place("readouts", name), message, "put `{text}` in its prompt")
        for keys, template in (*_own_templates(self.plan, self.name), *self.usage.templates):
            for text in (text for text in braced_text(template) if column_name(text) in self.available):
                message = f"{{{text}}} would stay as it is typed, since a template cannot name that column"
                fix = "rename the column, with only letters, digits, spaces, `_`, `.` and `-`"
                yield Problem(self.plan.place(*keys), message, fix)

    def _missing(
        self, columns: list[str], keys: Keys, among: set[str] | None = None, role: str | None = None
    ) -> Iterator[Problem]:
        for column in columns:
            if column in (among or self.available):
                continue
            fix = suggest(column, self.source.columns)
            if role:
                fix += f" (name it with `columns: {{{role}: NAME}}`)"
            if among is None and any(column in side for side in self.sides.values()):
                fix = f"set it in each of the sides {listed(self.sides)}"
            message = f"set {self.name!r} needs the column {column!r}, which {self.source.path} does not have"
            yield Problem(self.plan.place(*keys), message, fix)

    def _given(self, role: str) -> str:
        return self.entry["columns"].get(role) or role

    def _is_named(self, role: str) -> bool:
        return self._given(role) != role or ("sets", self.name, "columns", role) in self.plan.places

    @cached_property
    def _has_text(self) -> bool:
        return self._is_named("text") or "text" in self.available or "text" in self.usage.columns

    @property
    def _other_columns(self) -> set[str]:
        return self.available - {*self.roles.values(), "about"}


def _own_templates(plan: Plan, name: str) -> Iterator[tuple[Keys, str]]:
    entry = plan.data["sets"][name]
    if "text" in entry["columns"]:
        yield ("sets", name, "columns", "text"), entry["columns"]["text"]
    for label, side in entry.get("sides", {}).items():
        for column, template in side.items():
            yield ("sets", name, "sides", label, column), template


def named_columns(plan: Plan, name: str) -> set[str]:
    """The names that a set may look for in its file's header."""
    entry = plan.data["sets"][name]
    in_templates = (column for _, template in _own_templates(plan, name) for column in columns_in(template))
    given = map(column_name, (*entry["columns"].values(), *entry["where"]))
    return {"text", *ROLES, *given, *in_templates, *usage_of(plan, name).columns}
