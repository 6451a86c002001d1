"""Pairs and groups: that they are whole, and which groups must be one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from harness.data.drafts import Draft
from harness.errors import Problem, listed


def respell(drafts: Sequence[Draft]) -> None:
    """Spellings of a pair or a group that differ only in letter case become the commonest of them."""
    for role in ("pair", "group"):
        alike = defaultdict(list)
        for draft in drafts:
            if name := getattr(draft, role):
                alike[name.casefold()].append(draft)
        for members in alike.values():
            if role == "pair" and len({draft.label for draft in members}) < len(members):
                continue  # two whole pairs, such as "aB" and "Ab"
            counts = Counter(getattr(draft, role) for draft in members)
            commonest = max(sorted(counts, reverse=True), key=counts.__getitem__)
            for draft in members:
                setattr(draft, role, commonest)


def structure_problems(drafts: Sequence[Draft], contrast: Sequence[str] | None) -> Iterator[Problem]:
    for role in ("label", "pair", "group"):
        lacking = [draft for draft in drafts if getattr(draft, role) is None]
        for draft in lacking if len(lacking) < len(drafts) else ():
            fix = f"give every row a {role}, or select with `where` the rows that have one"
            yield Problem(draft.place, f"this row has no {role}, but other rows of the set do", fix)
    pairs = defaultdict(list)
    for draft in drafts:
        if draft.pair is not None:
            pairs[draft.pair].append(draft)
    for pair, members in pairs.items():
        places = listed(dict.fromkeys(draft.place.rpartition(":")[2] for draft in members))
        counts = Counter(draft.label for draft in members)
        if contrast and any(counts[label] != 1 for label in contrast):
            has = " and ".join(f"{counts[label]} of label {label!r}" for label in contrast)
            fix = "give each pair one row of each label; check how the pair and the labels are spelled"
            yield Problem(
                members[0].place, f"pair {pair!r} is broken: its rows (line {places}) are {has}", fix
            )
        groups = sorted({draft.group for draft in members if draft.group})
        if len(groups) > 1:
            message = f"pair {pair!r} (line {places}) is split over the groups {listed(map(repr, groups))}"
            yield Problem(members[0].place, message, "put all rows of a pair in one group")


def own_group(draft: Draft) -> str:
    return draft.group or draft.pair or f"text-{draft.key[:12]}"


def merged(groups: Sequence[str], likeness: Sequence[Hashable]) -> list[str]:
    """Each row's group, once groups with rows that are alike are one. The least of their names stands."""
    # SciPy has a disjoint set, but importing it takes longer than the rest of reading the rows.
    parent = {group: group for group in groups}

    def root(group: str) -> str:
        while parent[group] != group:
            parent[group] = parent[parent[group]]
            group = parent[group]
        return group

    first: dict[Hashable, str] = {}
    for group, like in zip(groups, likeness, strict=True):
        least, other = sorted((root(group), root(first.setdefault(like, group))))
        parent[other] = least
    return [root(group) for group in groups]
