"""Patches that recover all of a gap, or none of it, whatever the model's weights."""

from collections.abc import Sequence
from functools import cache

from harness.prompts.prompt import Prompt

Couple = tuple[Prompt, Prompt]


def settled_patches(
    couples: Sequence[Couple], position: int, layers: Sequence[int], last_layer: int
) -> dict[int, int]:
    """Layer → `recovered`, both ways, where the tokens alone make it the same for every couple."""

    @cache
    def shared(at_first: bool, at_last: bool) -> int | None:
        values = {_recovered(*couple, position, at_first, at_last) for couple in couples}
        return values.pop() if len(values) == 1 else None

    found = {layer: shared(layer == 0, layer == last_layer) for layer in layers}
    return {layer: value for layer, value in found.items() if value is not None}


def _recovered(first: Prompt, second: Prompt, position: int, at_first: bool, at_last: bool) -> int | None:
    (before, token, after), (other_before, other_token, other_after) = (
        _split(prompt, position) for prompt in (first, second)
    )
    # Layer 0 holds only the token and, in some models, its position.
    if token == other_token and (at_first or before == other_before):
        return 0
    if at_last and after and other_after:  # no block is left to carry it to a later token
        return 0
    if first.answers != second.answers:
        return None
    if at_first and (before, after) == (other_before, other_after):  # one prompt becomes the other
        return 1
    # An answer's later tokens would still attend to the unpatched layers below.
    is_read = not (after or other_after) and all(len(answer) == 1 for answer in first.answers)
    return 1 if is_read and (at_last or before == other_before) else None


def _split(prompt: Prompt, position: int) -> tuple[Sequence[int], int, Sequence[int]]:
    return prompt.ids[:position], prompt.ids[position], prompt.ids[position:][1:]
