"""Runs that strain a report: markup in every name and text, and values and names of extreme size."""

from harness.results import Amendment, Seen, SetSummary, StepSummary
from tests.reporting.runs import logger, run

MARKUP = (
    '<img src=x.png><script>document.title="ran"</script> **bold** _it_ `code` ![a](b.png) | '
    "[red]x[/red] $\\frac{$ &amp; {{ 7 }} </svg></pre> --> 名前"
)
ANSWER = f"first line\n```\n# {MARKUP}\n````\n\x1b[2J"


def odd_run():
    metrics = []
    log = logger(metrics, step=MARKUP, set=MARKUP)
    log(MARKUP, 0.25, random=[0.1, None, 0.2])
    log("gap", 1.5, pair="$\\frac{$<b>名前")
    log("gap_after", -0.5, pair="$\\frac{$<b>名前")
    log("other", None, reason=MARKUP, **{MARKUP: MARKUP})
    plan = {
        "title": MARKUP,
        "hypothesis": f"1. {MARKUP}\n\n# \x1b]0;title\x07\u202e",
        "model": {"id": MARKUP},
        "sets": {MARKUP: {"about": MARKUP}},
        "steps": {MARKUP: {"kind": "script", "about": MARKUP, "waive": {MARKUP: f"{MARKUP}\x1b[31m\r"}}},
        "criteria": {MARKUP: {"step": MARKUP, "metric": MARKUP, "at_least": 0.5, "about": MARKUP}},
    }
    return run(
        MARKUP,
        plan,
        metrics,
        amendments=[Amendment(MARKUP, [MARKUP], True, {MARKUP: "fail"})],
        sets={MARKUP: SetSummary(2, seen=[Seen("choice", MARKUP)])},
        steps={MARKUP: StepSummary(notes=[MARKUP], texts={MARKUP: [ANSWER]})},
    )


def extreme_run():
    metrics, wide = [], "WM" * 30
    for size in (3e-5, 0.0012, 0.014, 9000, 2e7):
        log = logger(metrics, step=str(size))
        for at in (-2, -1, 1, 2):
            log("shift", at * size, size / 2, layer=at + 2)
            log("shift", at * size, size / 2, amplitude=at * size)
            log("shift", at * size, layer=at + 2, position=1)
            log("gap", at * size, pair=f"{at}{wide}")
            log("gap_after", size, pair=f"{at}{wide}")
        log("slope", size, random=[-size, size / 3])
    for layer in (0, 1):
        logger(metrics, step="flat")("layer_f1", 0.3333 + layer * 1e-4, layer=layer, pooling=wide)
    line = {"step": "9000", "metric": "slope", "between": [-0.0001234, 0.0001234]}
    return run("extreme", {"criteria": {wide: line}}, metrics)
