"""How writers print each metric of a run, and which ones they never quote without naming."""

from collections.abc import Mapping

from harness.auditor.claims.metric_words import ROWS
from harness.auditor.claims.phrases import Phrases, folded
from harness.auditor.claims.topic import Distance
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.context import Features, RunContext, features
from harness.auditor.linking.to_runs.words import KEPT_OR_REMOVED
from harness.results import Label

RANKS = Phrases("""
    (?:out)?rank~ | (?:higher|above|more) .. than | outscor~ | randomly (?:chosen|drawn|picked)
    at random .. higher | higher .. with probability
""")
_NEVER_IN_POINTS = {"backwards", "answer_mass", "readable", "random_p", "shuffled_p", "kl", "norm_share"}
# Shares, but not of the rows.
_OF_NO_ROWS = KEPT_OR_REMOVED | {"auc", "recovered", "recovered_reverse", "answer_mass", "random_worst"}
_OF_ROWS = Phrases(rf"""
    of (?:the |all |our )?(?:(?:\w+ )?{ROWS}(?<=s)|[a-z]{{2,}}[^\Waisu]s
        |time)(?!'| (?:gap|effect|diff|bias)~)
""")
# Beside the shared vocabulary, any of these words will do.
_CONTROL = Phrases(r"""
    control~ | null | noise | baseline | chance | shuffl~ | (?:one|none|any|\w+st|most \w+) of
    \d+ .. directions
""")
_LUCK = Phrases("p | of the time | signific~ | chance | luck | probabilit~ | odds | level | top")
_ALWAYS_NAMED = {
    "backwards": Phrases(
        "against | opposite | other way | revers~ | wrong | instead | contrary | counter~ | not | resist~"
    ),
    "answer_mass": Phrases(
        "mass | probabilit~ | answer~ | gates? | digits? | format~ | coheren~ | valid | respon~"
    ),
    "auc": Phrases(f"{RANKS} | separat~ | apart | distinguish~ | discrimin~ | roc | overlap~ | from | to"),
    "slope": Phrases(
        "per | each | every | unit | rate | step | one | single | line | steep~ | grad~ | respon~"
    ),
    "norm_share": Phrases("norms? | residual | size | large | magnitude"),
}


def forms_of(site: Site) -> Features:
    """Those that its fact may have: nobody gives a count with decimals, or logits in percent."""
    forms = ["share"] if site.is_share else ["share", "reading", *["count"] * site.number.whole]
    return features("form", forms)


def is_other_form(facets: Mapping[str, Label], context: RunContext) -> bool:
    """Whether nobody would print this metric so, as an AUC in percent of the rows."""
    site, metric, unit = context.site, facets["metric"], context.site.number.unit
    if ("form", facets["form"]) not in forms_of(site) or unit == "times":
        return True
    if unit != "percent":
        return unit == "points" and metric in _NEVER_IN_POINTS
    is_bare_auc = metric == "auc" and "auc" not in context.values("metric", Distance.HEADING)
    is_of_rows = metric in _OF_NO_ROWS and _OF_ROWS.opens(site.after)
    return (is_bare_auc or is_of_rows) and not RANKS.occurs(site.sentence)


def is_unasked(facets: Mapping[str, Label], context: RunContext) -> bool:
    """Whether nobody would quote it without a word of what it is, and there is none."""
    site, metric = context.site, str(facets["metric"])
    if "label" in facets and ("gap between" in site.before or not context.values("label", Distance.SENTENCE)):
        return {name for mention in context.firm_in("metric") for name in mention.values} == {"gap"}
    if metric in ("random_p", "shuffled_p"):
        return site.number.is_share and not _LUCK.occurs(site.sentence)
    if metric in ("random_shift", "random_worst"):
        named = context.values("metric", Distance.OWN if site.passage.row else Distance.PARAGRAPH)
        return metric not in named and not _CONTROL.occurs(site.sentence)
    if metric in KEPT_OR_REMOVED and not (site.number.is_share or site.number.has_digits(2)):
        within = Distance.SENTENCE if context.firm_in("stage") else Distance.PARAGRAPH
        return KEPT_OR_REMOVED.isdisjoint(context.values("metric", within))
    if metric not in _ALWAYS_NAMED or site.number.has_digits(3):
        return False
    # The gate on the answers is mostly set out in one sentence and reported in the next.
    texts = [site.sentence, *(folded(text) for _, text in site.context[:1] if metric == "answer_mass")]
    is_named = metric in context.values("metric", Distance.SECTION)
    return not is_named and not any(map(_ALWAYS_NAMED[metric].occurs, texts))
