"""`share`: a stretch of the groups, after a seeded shuffle stratified by label."""

from collections import defaultdict
from collections.abc import Sequence

from harness.data.drafts import Draft
from harness.data.words import digest_of, folded


def in_share(
    drafts: Sequence[Draft], groups: Sequence[str], stretch: Sequence[float], seed: int
) -> list[bool]:
    """Every group has one position in [0, 1), so stretches that do not overlap share no group.

    The position comes from the seed and the groups' words, never from a name or the file's order.
    """
    members = defaultdict(list)
    for draft, group in zip(drafts, groups, strict=True):
        members[group].append(draft)
    strata = defaultdict(list)
    for group, rows in members.items():
        ticket = digest_of(seed, "share", *sorted({draft.key for draft in rows}))
        strata[frozenset(folded(draft.label or "") for draft in rows)].append((ticket, group))
    position: dict[str, float] = {}
    for stratum in strata.values():
        stratum.sort()
        # Without a drawn offset, rounding would always favour the same stretch.
        offset = (int(stratum[0][0][-4:], 16) + 0.5) / 16**4
        position |= {group: (rank + offset) / len(stratum) for rank, (_, group) in enumerate(stratum)}
    start, end = stretch
    return [start <= position[group] < end for group in groups]
