"""Whether the author gives a number as their own result, or only cites, supposes or denies it."""

import re

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.stance import Stance, frame
from harness.auditor.linking.settings import is_settings_table
from harness.auditor.linking.sites import Site

_OWN_VOICE = Phrases("we | our | ours | i | my | here")
_CITED = Phrases(r"""
    et al | arxiv | published(?! (?:before|after|since|in \d)) | literature
    (?<!we )(?<!i )reports(?= (?:that\b|an?\b|\d|$)) | reported (?:by|in|for) | their paper
    citation\] (?:\w+ )?(?:report|f[io]u?nd|show|achiev|obtain|observ|reach|get|measur)~
""")
# A set may be called `authors`, `published` or `possible`, and its name credits and supposes nothing.
_NAME = Phrases(r"(?<=the )\w+(?= (?:set|split|pair|step|direction)s?\b(?! (?:the|an?|out|it|\d)\b))")
_CITED_AFTER = re.compile(r"(?: [a-z]+)? ?\[citation")
_IN_PRINCIPLE = Phrases("""
    possible | could have | attainable | achievable | theoretical~ | by construction | sure | confident
""")
_FORECAST = Phrases("would (?!be |have |need|requir|want|like|expect|mean|not |take |count )\\w+")
_FUTURE = Phrases("will (?:have|use|be (?:run|tested|compared)|include|get|draw)")
_HEDGE = re.compile(r"(?:about|nearly|almost|roughly) $")
_DENIED_BEFORE = Phrases(r"""
    (?:not|\w+n't|cannot|never) .. (?:as|mean|claim|into|imply)(?: an?| the| it is)?
    not | \w+n't | rather than | instead of | round~ .. (?:up|down|to) | say | call it
""")
_DENIED_AFTER = re.compile(r"[^,;]{0,30}? (?:would|is not|isn't|is wrong|was wrong)")


def is_asserted(site: Site) -> bool:
    if site.passage.row:
        is_cited = (
            _CITED.occurs(site.words) or "[citation" in site.words or frame(site.words) is Stance.ATTRIBUTED
        )
        return not is_cited and not is_settings_table(site.passage)
    earlier = _NAME.blank(site.earlier)
    is_quoted = earlier.count('"') % 2 == 1
    is_denied = (
        _DENIED_BEFORE.closes(_HEDGE.sub("", earlier[-60:]))
        or _DENIED_AFTER.match(site.after)
        or (site.is_of_none and not site.number.is_bound)
    )
    return not (is_quoted or is_denied or _is_cited(site, earlier) or _is_supposed(site))


def is_forecast(site: Site) -> bool:
    """As in "it would save 35%": on no condition, so the author must have it from somewhere."""
    return _FORECAST.occurs(site.before) and frame(site.earlier.replace("would", "")) is None


def _is_cited(site: Site, earlier: str) -> bool:
    if _OWN_VOICE.occurs(site.before):
        return False
    credits_others = frame(earlier) is Stance.ATTRIBUTED or _CITED.occurs(earlier + _NAME.blank(site.after))
    return credits_others or _CITED_AFTER.match(site.after) is not None


def _is_supposed(site: Site) -> bool:
    # "The answer tells whether" supposes nothing.
    clause = _NAME.blank(site.plain[site.clause[0] : site.number.start]).replace("whether", "")
    return (
        site.plain.endswith("?")
        or frame(clause) is Stance.HYPOTHETICAL
        or _FUTURE.occurs(clause)
        or site.after.startswith((" if the ", " if we ", " if it "))
        or frame(re.split("[,:(]", clause)[-1]) is Stance.PLANNED
        or _IN_PRINCIPLE.occurs(f"{clause[-40:]} {site.after[:8]}")
    )
