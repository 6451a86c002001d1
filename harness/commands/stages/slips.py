"""What is valid and may be meant, but is more often a slip. It is pointed out, and not refused."""

from collections.abc import Iterator, Mapping

from harness.data.rows import RowSet
from harness.errors import counted, listed
from harness.plan.model import Entry
from harness.prompts.answers import run_together


def likely_slips(plan: Entry, sets: Mapping[str, RowSet]) -> list[str]:
    return [*_labels_left_out(sets), *_unspaced_answers(plan, sets)]


def _labels_left_out(sets: Mapping[str, RowSet]) -> Iterator[str]:
    for name, row_set in sets.items():
        if row_set.other_labels:
            lost = (f"{counted(count, 'row')} of {label!r}" for label, count in row_set.other_labels)
            yield f"The contrast of {name} leaves out {listed(lost)}."


def _unspaced_answers(plan: Entry, sets: Mapping[str, RowSet]) -> Iterator[str]:
    for step in plan["steps"].values():
        name = step.get("readout")
        for used in step.get("sets", ()) if name else ():
            if joined := run_together(plan["readouts"][name], sets[used].rows[0].cells):
                yield (
                    f"The readout {name} scores {joined!r}, with no space before the answer. "
                    "If that is a slip, start each answer with a space, or end the prompt with one."
                )
