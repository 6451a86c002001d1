"""Finds where text names a layer, a position, a seed or an amplitude."""

import re
from collections.abc import Iterator

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.outline import Outline
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.scale import Scale
from harness.auditor.claims.terms import COUNTS

_LIST = r"(?:(?:,? and |,? or |, |/)\d{1,3}(?![\d.%]\d|%))*"
_UNIT = r"(?:sds?|σ|sigmas?|standard deviations?|units?)"
_NUMBERED = {
    "layer": Phrases(rf"(?:layers?|blocks?):? \d+{_LIST} | l\d+ | \d+(?:st|nd|rd|th) (?:layer|block)"),
    "position": Phrases(rf"(?:positions?|tokens?):? \d+{_LIST}"),
    "seed": Phrases(rf"seeds?:? \d+{_LIST}"),
}
_AMOUNT = rf"(?:\d+(?:\.\d+)?|{'|'.join(COUNTS)})"
_SIGN = r"(?:[-+±]|plus |minus )"
_AMPLITUDE = Phrases(rf"""
    {_SIGN}?{_AMOUNT}(?: ?{_UNIT}|(?= (?:to|and|or) {_SIGN}?{_AMOUNT} ?{_UNIT}))
    (?:amplitudes?|doses?|strength|alpha|α)(?: of| ?=|:)? ?{_SIGN}?{_AMOUNT}
    {_SIGN}{_AMOUNT}(?![.,]?\d| ?%| points?| logits?)
""")
_DOSE = r"(?= (?:positive |negative )?(?:amplitude|dose|setting|strength)\b)"
_STRONGEST = Phrases(f"(?<=the )(?:(?:larg|bigg|high|strong)(?:er|est)|top|maximum){_DOSE} | full strength")
_WEAKEST = Phrases(f"(?<=the )(?:small|weak|gentl|mild)(?:er|est){_DOSE}")
_OF_STEERING = "(?:amplitude|dose|steering|push|one|side|shift|setting|value)~"
_SIGNED_STEERING = {
    1: Phrases(rf"""
        (?:positive|upward|plus) {_OF_STEERING} | adding | added | addition | put~ .. in | turn~ up
        \w+ing (?:it|them) up | going up(?= than|\.) | (?<=than )pushing(?=\.) | (?:push|steer)ing up
        \w+ing the (?:direction|vector) up(?:wards?)? | the positive way
    """),
    -1: Phrases(rf"""
        (?:negative|downward|minus) {_OF_STEERING} | subtract~ | turn~ down | \w+ing (?:it|them) down
        going down(?= than|\.) | (?:steer|push|pull)~ (?:against|away|down|the other way)
        \w+ing the (?:direction|vector) down(?:wards?)? | the negative way
    """),
}
_BY_ITSELF = (
    r"(?= (?:layer|candidate|point|site|of|was|one|did|when|[cg]a[mv]e|\w+ed)\b|\.)"
    r"(?!.{0,20} (?:that|which) )"
)
_OUTERMOST = {
    0: Phrases(f"(?:^|(?<=the ))(?:earliest|shallowest){_BY_ITSELF}"),
    -1: Phrases(f"(?:^|(?<=the ))(?:deepest|latest|(?:final|last)(?= layer)){_BY_ITSELF}"),
}
_OF_LAYERS = Phrases(r"""
    layers? | (?:(?:recovery|curve|signal|f1) .. (?:between|from)|(?:patch|copy|swap)~ at) \d+(?![.%])
""")
_BARE_NUMBER = re.compile(
    r"(?<![\w.,+-])(?<!the )(?<!(?<!ahead) of )\d{1,3}(?![\w%/]|[.,]\d"
    r"| of | (?!was |has |does |beats )(?:\w+ )?\w+[^s ]s\b)"
)
# Steering, named by where it heads: "pushing towards formal", "the formal push", "making it formal".
_HEADING = Phrases(r"""
    (?:(?:push|steer|nudg|mov|go|pull)ing (?:it )?|(?:the|a) (?:push|shift) |^)towards? (?:the )?"?-?(\w+)
    (?:^|(?<=the )|(?<=ing )|(?<=than ))(?!toward)(\w+)wards?
    (\w+) (?:side|end|push|steering) | making (?:it|them|the \w+) (\w+)
    (?:^|(?<=, )|(?<=than ))(\w+(?:ing|ion|ment))(?= (?:is|was|has|had|it|them|an?|the|at)\b|\.)
""")


class Settings:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._amplitudes = [
            value for value in outline.label_values["amplitude"] if not isinstance(value, str)
        ]
        self._scales = [Scale(outline, step) for step in outline.steps_of("steer")]

    def find(self, text: str) -> list[Mention]:
        found = list(_numbered(text))
        if _OF_LAYERS.occurs(text) and not any(mention.dimension == "layer" for mention in found):
            found += self._bare_layers(text)
        layers = sorted(layer for layer in self._outline.label_values["layer"] if isinstance(layer, int))
        for index, phrases in _OUTERMOST.items() if layers else ():
            found += [
                Mention("layer", frozenset([layers[index]]), *match.span(), "role")
                for match in phrases.all(text)
            ]
        return [*found, *self._doses(text), *self._signs(text)] if self._amplitudes else found

    def _bare_layers(self, text: str) -> Iterator[Mention]:
        """As in "among the layers, 12 outdid 24"."""
        for match in _BARE_NUMBER.finditer(text):
            if int(match[0]) in self._outline.label_values["layer"]:
                yield Mention("layer", frozenset([int(match[0])]), *match.span())

    def _doses(self, text: str) -> Iterator[Mention]:
        sizes = sorted(map(abs, self._amplitudes))
        for dose, phrases in ((sizes[0], _WEAKEST), (sizes[-1], _STRONGEST)):
            values = frozenset(value for value in self._amplitudes if abs(value) == dose)
            yield from (Mention("amplitude", values, *match.span()) for match in phrases.all(text))
        for match in _AMPLITUDE.all(text):
            amount = re.search(rf"(?<![a-z]){_AMOUNT}", match[0])
            size = amount and float(COUNTS.get(amount[0], amount[0]))
            sign = -1 if re.search("-|minus", match[0]) else 1 if re.search(r"\+|plus", match[0]) else 0
            if values := frozenset(
                value for value in self._amplitudes if abs(value) == size and value * sign >= 0
            ):
                yield Mention("amplitude", values, *match.span())
                yield Mention("step", frozenset(self._outline.steps_of("steer")), *match.span(), "role")

    def _signs(self, text: str) -> Iterator[Mention]:
        """As in "subtracting it" and "pushing towards formal"."""
        signed = [(sign, match) for sign, phrases in _SIGNED_STEERING.items() for match in phrases.all(text)]
        ends = {match.end() for _, match in signed}  # "negative steering" is a sign, and no mood
        for match in (match for match in _HEADING.all(text) if match.end() not in ends):
            # Under an ablation, "the polite side" is the polite rows.
            if not (match[0].endswith(" side") and self._outline.steps_of("ablate")):
                pushes = (scale.push(match[match.lastindex or 0]) for scale in self._scales)
                signed.append((next(filter(None, pushes), 0), match))
        for sign, match in signed:
            if values := frozenset(value for value in self._amplitudes if value * sign > 0):
                yield Mention("amplitude", values, *match.span(), "role")


def _numbered(text: str) -> Iterator[Mention]:
    for dimension, phrases in _NUMBERED.items():
        for match in phrases.all(text):
            for index, number in enumerate(re.finditer(r"\d{1,9}", match[0])):
                start = match.start() + (
                    number.start() if index else 0
                )  # the first takes in the word "layer"
                yield Mention(dimension, frozenset([int(number[0])]), start, match.start() + number.end())
