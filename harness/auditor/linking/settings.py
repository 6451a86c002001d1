"""Numbers that are not results: names, places in the text or the model, settings, dates and durations."""

import re

from harness.auditor.claims.phrases import Phrases, folded
from harness.auditor.numbers import BESIDE, Number, is_confidence_level
from harness.auditor.passage import Passage

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec)(?:[a-z]*ary|ch|il|e|y|ust|[a-z]*ber|\\.)?"
_NUMBERED = Phrases(r"""
    (?:layer|block|position|token|head|neuron|feature|latent|seed|fold|epoch|step|checkpoint|iteration|index)s?
    (?:run|trial|round|stage|phase|item|example|case|story|prompt|experiment|study|finding|claim|part|level)
    top | rank | bottom | format | number | no\. | id
    slide | conclusion | hypothesis | question | amendment | attempt
""")
_NAMED = Phrases(rf"""
    (?:section|sec\.|table|tab\.|figure|fig\.|graph|chapter|appendix|equation|eq\.|theorem|lemma|page|pp?\.)s?
    version | v\. | python | pytorch | cuda | gpt | llama | gemma | qwen | claude | opus
    sonnet(?= ?\d\.\d$) | haiku | gemini | mistral | phi | olmo | pythia | deepseek | apache | {_MONTH}
""")
SETTINGS = Phrases(r"""
    alphas? | amplitudes? | strengths? | doses? | coefficients? | multipliers? | temperatures? | dropout | lr
    learning rate | weight decay | batch(?: size)? | top p | top k | lambda | [αβλγτε] | min gap | momentum
""")
_SYMBOL_IS = re.compile(r"(?<![\w])[kcltm] ?= ?$|[#§$€£@] ?$")
_LISTED = re.compile(
    r"(?:[-+]?\d[\d.]*(?:,? and |,? or |, ?|/| ?[–→-] ?| to | through | vs\.? | out of | of ))*[-+]?$"
)
_NOT_MEASURED = Phrases(r"""
    (?:gpu )?(?:hours?|hrs?|h|minutes?|mins?|days?|weeks?|months?|years?) | [kmgt]i?b | am | pm
    (?:b|m|billion|million) param~ | billion | million | bit | shots? | dimensional | way(?! of)
    hop | depth | sds? | σ | sigmas? | standard deviations? | cpus? | gpus? | cores? | confidence level
    significance level
""")
_SCALE = re.compile(r"(?:scale|scored?|grades?|rat(?:ed|ings?)) (?:of |from |runs from )?$")
_BY_CHANCE = Phrases(
    r"chance(?: level| rate| accuracy| performance| baseline)?(?: is| of| at| being| would be| =|:)?"
)
_IS_CHANCE = Phrases(r"(?:is|being|would be|means|for|by|=) (?:pure )?(?:chance|a coin|perfect) | chance")
_BEST_LAYER = Phrases("""
    (?:best|peak|chosen|selected|winning|entry) (?:layer|depth)(?:(?: \\w+){0,5}? (?:is|was|:))?(?: layer)?
    (?:best|peak|chosen|selected|winning|entry) layer (?:is|was) number
    (?:peak~|best|highest|strongest) (?:is |was )?at layer
    (?:chose|picked|selected|settled on|\\w+ed for) layer
""")
_WAS_CHOSEN = Phrases("(?:was|is) (?:the )?(?:chosen|picked|selected|best|winner) | won")
_NOT_THE_BEST = Phrases(
    "second | next | runner | not | never | \\w+n't | if | had | would | among | candidates? (?:were|are)"
)
_OF_SETTINGS = Phrases("hyper ?param~ | ^parameters? | ^settings? | config~ | hardware | architecture")
_LOOSE_HALF = re.compile(r"(?:first|second|other|each|one|either|top|bottom|upper|lower|latter|the|and a) $")
_BEFORE_HALF = Phrases(
    "by | than | about | roughly | around | nearly | almost | only | just | least | over | under | to"
)


def is_setting(number: Number, passage: Passage, plain: str) -> bool:
    """`plain` is the passage's folded text."""
    before, after = _around(number, plain)
    if passage.kind == "header" or is_confidence_level(number, plain):
        return True
    if _in_code(number, passage) or _numbers_its_item(number, passage, before, after):
        return True
    if number.fraction:
        loose = number.text.lower() == "half" and not (
            _BEFORE_HALF.closes(before) or re.match(" (?:of|the|its) ", after)
        )
        return loose or _LOOSE_HALF.search(before) is not None or _is_ordinal(number, after)
    is_pronoun = before.endswith(("every ", "each ", "any ", "single ")) or re.match(r" of \d+%", after)
    if number.text.lower().startswith("one") and is_pronoun:
        return True
    if number.in_words and number.value == 0:
        return True  # how near to nothing is for the wording rules
    if _NOT_MEASURED.opens(after.lstrip("-")) and after[:1] in " -" and number.part != "spread":
        return True
    if _BY_CHANCE.closes(before.rstrip("(~≈ ")) or (_IS_CHANCE.opens(after) and not after.startswith(",")):
        return number.value * 100 / number.scale in (25, 50, 100) or number.whole
    if number.unit == "points" and after.startswith(" scale"):
        return True
    if number.in_hundredths or number.out_of is not None:
        return False
    opening = before[: found.start()] if (found := _LISTED.search(before)) else before
    word = opening.removesuffix(" of ").rstrip(" :=([{≈")
    ends_in_word = word[-1:] not in ",;)"
    if (
        ends_in_word
        and (_NAMED.closes(word) or SETTINGS.closes(word))
        and not _starts_afresh(number, before, opening)
    ):
        return True
    if _SYMBOL_IS.search(opening):
        return True
    is_version = re.search(
        r"\S ([A-Z][\w-]*[A-Z][\w-]*) $", passage.text[max(number.start - BESIDE, 0) : number.start]
    )
    if is_version and number.whole and number.value < 10 and not re.match(r" [a-z]+s\b", after):
        return True
    return number.whole and _is_whole_setting(number, opening, after)


def claims_layer(number: Number, plain: str) -> bool:
    """Whether it is a layer that is said to be the best, or the one that was chosen."""
    if (
        not number.whole
        or number.in_words
        or number.part
        or "layer" not in plain[max(number.start - 60, 0) : number.start]
    ):
        return False
    before, after = _around(number, plain)
    if re.match(r",? (?:and|or) \d|, \d| layers", after) or _NOT_THE_BEST.occurs(before + after):
        return False
    return _BEST_LAYER.closes(before) or (before.endswith("layer ") and _WAS_CHOSEN.opens(after))


def is_settings_table(passage: Passage) -> bool:
    """Whether a cell stands in a table, or a row, of settings."""
    if len(passage.row) > 3:
        return False  # "Config" may also head the rows of a table of results
    titles = folded(" | ".join([passage.row[0].column_header[:80], *passage.headings[-1:]]))
    is_value = (
        re.match("value|setting|default", passage.column_header, re.IGNORECASE) or "." not in passage.text
    )
    return bool(is_value and _OF_SETTINGS.occurs(titles)) or SETTINGS.fills(folded(passage.row[0].text[:80]))


def is_label_cell(passage: Passage, numbers: list[Number]) -> bool:
    """Whether a cell that is one bare number says which row this is."""
    if passage.kind != "cell" or len(numbers) != 1 or len(numbers[0].text) < len(passage.text):
        return False
    header = re.sub(r" ?\(.*", "", folded(passage.column_header[:200]))
    first = passage.column == 0 and len(passage.row) > 1 and len(passage.text.partition(".")[2]) < 2
    numbers_rows = numbers[0].whole and (_NUMBERED.fills(header) or header == "#")
    return (first and not numbers[0].unit) or SETTINGS.fills(header) or numbers_rows


def _around(number: Number, plain: str) -> tuple[str, str]:
    return plain[max(number.start - 2 * BESIDE, 0) : number.start], plain[number.end : number.end + BESIDE]


def _is_ordinal(number: Number, after: str) -> bool:
    """As in "a third story"."""
    return bool(re.fullmatch("an? (?:third|f\\w+th|\\w+th)", number.text.lower())) and bool(
        re.match(
            r" (?!of |as |to |and |or |on |in |at |is |was |more|less|smaller|larger|lower|higher)[a-z]",
            after,
        )
    )


def _starts_afresh(number: Number, before: str, opening: str) -> bool:
    """A list of settings ends where the numbers change form, as in "at α = 4, 0.84 of them"."""
    earlier = before[len(opening) :]
    return bool(earlier.strip("+-")) and number.step < 0.1 and "." not in earlier


def _is_whole_setting(number: Number, opening: str, after: str) -> bool:
    if _NUMBERED.closes(opening.rstrip(" ([{")) and opening.rstrip(" ([{")[-1:].isalpha():
        return True
    if re.search(r"layers (?:were|are|:) $|\b(?:minus|plus) $", opening) or _SCALE.search(opening):
        return True
    if re.match(r" ?(?:[–-]|to) ?\d+ (?:point )?scale| (?:point )?scale", after):
        return True
    is_year = 1900 <= number.value <= 2100 and len(number.text) == 4 and not re.match(r" [a-z]+s\b", after)
    return (
        is_year
        or bool(re.match(rf" {_MONTH}\b", after))
        or (number.signed and bool(re.search(r"\b(?:at|the) $", opening)))
    )


def _in_code(number: Number, passage: Passage) -> bool:
    """Code holds settings and selectors. A bare decimal in code is a result set in typewriter type."""
    for start, end in passage.code:
        if start <= number.start < end:
            bare = re.fullmatch(r"[-+−]?\d*\.\d{2,}%?|\d+(?:\.\d)?%", passage.text[start:end])
            code, before = passage.text[start:end], passage.text[start : number.start]
            is_stated = (
                number.step < 0.1 and before.rstrip().endswith(("=", "≈")) and not re.search("--|{", code)
            )
            return bare is None and not is_stated
    return False


def _numbers_its_item(number: Number, passage: Passage, before: str, after: str) -> bool:
    if passage.kind == "cell":
        return False
    opens = not before and not number.unit and not number.in_words
    if opens and (
        passage.kind == "heading"
        and not after.startswith(" of ")
        and number.step >= 0.1
        and number.value >= 1
    ):
        return True
    enclosed = before[-1:] + after[:1] in ("()", "[]") and number.value < 100
    return number.whole and (enclosed or (opens and after[:1] in (".", ")", ":", "/") and number.value < 100))
