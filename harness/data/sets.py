"""The plan's sets, read from their files."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, compress, islice
from pathlib import Path

from harness.data.drafts import Draft, draft_rows
from harness.data.groups import merged, own_group, respell, structure_problems
from harness.data.layout import Layout, named_columns
from harness.data.masking import Masker
from harness.data.records import MOST_PROBLEMS
from harness.data.rows import Row, RowSet
from harness.data.share import in_share
from harness.data.sources import read_source
from harness.data.words import words_key
from harness.errors import InputError, Problem
from harness.plan.model import Plan
from harness.plan.paths import require_file


def read_sets(plan: Plan) -> tuple[dict[str, RowSet], list[Problem]]:
    """A set that has a problem is left out."""
    by_file: dict[Path, list[str]] = defaultdict(list)
    for name, entry in plan.data["sets"].items():
        by_file[plan.resolve(entry["file"])].append(name)
    sets: dict[str, RowSet] = {}
    problems: list[Problem] = []
    for path, names in by_file.items():
        try:
            require_file(plan, plan.data["sets"][names[0]]["file"], "sets", names[0], "file")
            source = read_source(path, {column for name in names for column in named_columns(plan, name)})
        except InputError as error:
            problems += error.problems
            continue
        for name in names:
            try:
                sets[name] = _read_set(Layout(plan, name, source))
            except InputError as error:
                problems += error.problems
    return {name: sets[name] for name in plan.data["sets"] if name in sets}, list(dict.fromkeys(problems))


def _read_set(layout: Layout) -> RowSet:
    source, entry = layout.source, layout.entry
    if not source.records:
        _refuse(source.problems or [Problem(str(source.path), "the file has no rows", "add some")])
    # With a row or a column lost, what follows would report broken pairs that are not broken.
    _refuse(chain(layout.problems(), source.problems))
    drafts, other_labels, problems = draft_rows(layout)
    respell(drafts)
    contrast = tuple(entry["contrast"]) if entry.get("contrast") else None
    _refuse(chain(problems, structure_problems(drafts, contrast)))

    drafts = _in_order(drafts, contrast or ())
    # With `sides` the stated groups stand: rows may share a text and differ in what the sides set.
    merging = not (layout.sides and drafts[0].group)
    groups = [own_group(draft) for draft in drafts]
    if merging:
        groups = merged(groups, [draft.key for draft in drafts])
    drafts, groups = _take_share(layout, drafts, groups)

    masker = Masker(entry["mask"])
    cells = [{column: masker(cell) for column, cell in draft.cells.items()} for draft in drafts]
    if merging and entry["mask"]:  # after the share, which must not depend on the mask
        groups = merged(groups, [words_key([masked["text"]]) for masked in cells])
    rows = (
        Row(masked, draft.label, draft.pair, group, draft.key, draft.place, draft.about)
        for masked, draft, group in zip(cells, drafts, groups, strict=True)
    )
    return RowSet(layout.name, tuple(rows), contrast, tuple(sorted(other_labels.items())))


def _refuse(problems: Iterable[Problem]) -> None:
    if first := list(islice(problems, MOST_PROBLEMS)):
        raise InputError(*first)


def _in_order(drafts: list[Draft], contrast: tuple[str, ...]) -> list[Draft]:
    """By content. Names only break ties, so renaming a label, a pair or a group changes no draw."""
    partners = defaultdict(list)
    for draft in drafts:
        partners[draft.pair].append((draft.key, *draft.cells.values()))
    contents = {pair: tuple(sorted(partners[pair])) if pair else () for pair in partners}
    ranks = {content: rank for rank, content in enumerate(sorted(contents.values()))}
    pair_ranks = {pair: ranks[content] for pair, content in contents.items()}

    def content(draft: Draft) -> tuple[object, ...]:
        side = contrast.index(draft.label) if draft.label in contrast else 0
        names = (draft.label or "", draft.group or "", draft.pair or "")
        return draft.key, tuple(draft.cells.values()), pair_ranks[draft.pair], side, names

    return sorted(drafts, key=content)


def _take_share(layout: Layout, drafts: list[Draft], groups: list[str]) -> tuple[list[Draft], list[str]]:
    kept = in_share(drafts, groups, layout.entry["share"], layout.plan.data["seed"])
    labels = {draft.label for draft in compress(drafts, kept)}
    lost = [label for label in layout.entry.get("contrast") or () if label not in labels]
    if lost or not labels:
        what = f"no row of the label {lost[0]!r}" if labels else "no row"
        message = f"this share of the {len(set(groups))} groups of set {layout.name!r} holds {what}"
        raise InputError(Problem(layout.place("share"), message, "widen the share, or add rows"))
    return list(compress(drafts, kept)), list(compress(groups, kept))
