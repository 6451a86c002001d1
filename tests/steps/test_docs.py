"""Run this file as a module to write the tables of docs/steps.md again."""

from pathlib import Path

from harness.plan.schema import plan_schema
from harness.steps import step_kinds, step_schemas
from tests.docs.key_tables import key_table, with_tables

PAGE = Path(__file__).parents[2] / "docs" / "steps.md"


def metric_table(measures):
    lines = ["| Metric | Labels | Meaning |", "| --- | --- | --- |"]
    for name, measure in measures.items():
        labels = ", ".join(f"`{label}`" for label in (*measure.labels, *["pair"] * measure.by_pair))
        needs = (
            f"; needs {'a `contrast`' if measure.needs == 'contrast' else 'pairs'}" if measure.needs else ""
        )
        meaning = (measure.about + needs).replace("|", r"\|")
        lines.append(f"| `{name}` | {labels} | {meaning} |")
    return "\n".join(lines) + "\n"


def table(name):
    kind, _, part = name.partition(".")
    step = step_kinds()[kind]
    return metric_table(step.measures) if part else key_table(step.schema, plan_schema(step_schemas()))


def current_page():
    return with_tables(PAGE.read_text("utf-8"), table)


def test_the_tables_are_those_of_the_steps():
    assert PAGE.read_text("utf-8") == current_page()
    for kind, step in step_kinds().items():
        assert table(kind) in current_page()
        assert not step.measures or table(f"{kind}.metrics") in current_page()


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
