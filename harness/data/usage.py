"""Which columns of a set the plan uses, and where it asks for them."""

from dataclasses import dataclass, field

from harness.plan.model import Entry, Keys, Plan
from harness.plan.templates import ANSWER_KEYS, PLAIN_READOUT, PROMPT_KEYS, column_name, columns_in


@dataclass
class Usage:
    columns: dict[str, Keys] = field(default_factory=dict)  # → the key in the plan that names it
    prompts: set[str] = field(default_factory=set)  # those that the model reads
    answers: set[str] = field(default_factory=set)
    rewordings: set[str] = field(default_factory=set)
    templates: list[tuple[Keys, str]] = field(default_factory=list)
    blind_readouts: list[str] = field(default_factory=list)  # those that use no column
    by_script: bool = False  # a script may read any column

    def add(self, template: str, keys: Keys, kind: set[str]) -> None:
        self.templates.append((keys, template))
        for column in columns_in(template):
            self.add_column(column, keys, kind)

    def add_column(self, name: str, keys: Keys, kind: set[str]) -> None:
        self.columns.setdefault(column_name(name), keys)
        kind.add(column_name(name))


def prompt_columns(readout: Entry) -> list[str]:
    templates = (readout.get(key, "") for key in PROMPT_KEYS)
    return list(dict.fromkeys(column for template in templates for column in columns_in(template)))


def usage_of(plan: Plan, set_name: str) -> Usage:
    usage = Usage()
    for name, direction in plan.data["directions"].items():
        if direction["set"] == set_name:
            _add_readout(usage, plan, direction, ("directions", name))
    for name, step in plan.data["steps"].items():
        keys = ("steps", name)
        if set_name not in (step.get("set"), *step.get("sets", ()), *step.get("test", ())):
            continue
        if step["kind"] == "script":
            usage.by_script = True
        elif step["kind"] == "paraphrase":
            _add_readout(usage, plan, plan.data["directions"][step["direction"]], keys)
            usage.add(step.get("prompt", ""), (*keys, "prompt"), usage.prompts)
            if column := step.get("column"):
                usage.add_column(column, (*keys, "column"), usage.rewordings)
        else:
            _add_readout(usage, plan, step, keys)
    return usage


def _add_readout(usage: Usage, plan: Plan, user: Entry, keys: Keys) -> None:
    name = user.get("readout", "")
    if name not in plan.data["readouts"]:
        usage.add(PLAIN_READOUT["prompt"], keys, usage.prompts)
        return
    readout, before = plan.data["readouts"][name], len(usage.templates)
    for key in PROMPT_KEYS:
        usage.add(readout.get(key, ""), ("readouts", name, key), usage.prompts)
    for key in ANSWER_KEYS:
        for at, answer in enumerate(readout.get(key, ())):
            usage.add(answer, ("readouts", name, key, at), usage.answers)
    if not any(columns_in(template) for _, template in usage.templates[before:]):
        usage.blind_readouts.append(name)
