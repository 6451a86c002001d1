"""What a comparison is a comparison of: as its words say, else the words before, else the headline."""

from collections.abc import Set

from harness.auditor.claims.axes import axes_of, laid_out
from harness.auditor.claims.phrases import Span
from harness.auditor.claims.reading import Reading
from harness.auditor.claims.scale import Scale
from harness.auditor.claims.sides import sides_of
from harness.auditor.claims.terms import WORD, terms
from harness.auditor.claims.words import measure as words

Measures = tuple[str, ...]

SIZED = ("shift", "push", "gap", "slope")  # "larger" takes no notice of their signs
LEVELS = ("mean", "steered")  # on the readout's own scale
COSTS = ("kl", "backwards")  # less is better
BY_LAYER = ("candidate", "layer_f1", "recovered")
_DEPTHS = ("entry_layer", "best_layer")
_HEADLINE = ("removed_gap", "f1", "recovered", "push")


def _said(reading: Reading, span: Span) -> str:
    """The stretch without the names of labels: rows labelled "survived" speak of no kept gap."""
    text = reading.text
    sets = [m for m in reading.mentions_of("set") if words.A_KNOB.fills(text[m.start : m.end])]
    labels = [m for m in reading.mentions_of("label") if not words.DEPTH.fills(text[m.start : m.end])]
    for label in sets + labels:
        text = text[: label.start] + " " * (label.end - label.start) + text[label.end :]
    return text[slice(*span)]


def stated(reading: Reading, text: str) -> Measures:
    """The measures that the text names outright."""
    run, table = reading.run, laid_out(reading.run)
    named = {str(name) for m in reading.topics.mentions(text) if m.dimension == "metric" for name in m.values}
    scripts = run.steps_of("script")
    scripted = sorted(name for name in named & table.keys() if table[name][0].labels.get("step") in scripts)
    known = (names for names, phrases in words.NAMES.items() if names[0] in table and phrases.occurs(text))
    return tuple(scripted) or next(known, ())


def of_change(reading: Reading, span: Span, named: Set[str]) -> Measures:
    """Those that may rise or fall under an edit. `named` holds the axes that are named with it."""
    subject = _said(reading, span)
    if found := stated(reading, subject):
        return found
    if words.SEPARATION.occurs(subject):
        return ("auc", "gap")
    if words.NOT_A_READING.occurs(words.A_SETTING.blank(subject)):
        return ()
    if named & {"sign", "dose"}:
        return ("steered",) if "gap" not in subject and _may_be_the_reading(reading, span) else ()
    if "label" in named and "gap" not in subject:
        return ("mean",) if _may_be_the_reading(reading, span) else ()
    is_the_last_gap = (
        words.IT_IS.opens(subject) and "gap" in reading.previous and not stated(reading, reading.previous)
    )
    is_of_rows = named & {"pair", "set"} and reading.says(words.FARES)
    return ("gap",) if words.GAP.occurs(subject) or is_the_last_gap or is_of_rows else ()


def _may_be_the_reading(reading: Reading, span: Span) -> bool:
    """Whether what moves is the readout or some rows, and not "fluency" or "questions about the essays"."""
    text = reading.text[slice(*span)]
    ends = (found.start() for found in words.PREPOSITION.all(text) if terms(text[: found.start()]))
    head = text[: next(ends, len(text))]
    if (
        not terms(head)
        or words.A_READING.occurs(head)
        or sides_of(reading).within((span[0], span[0] + len(head)))
    ):
        return True
    scales = [Scale(reading.run, step) for step in reading.run.kinds]
    is_on_the_scale = any(scale.end(word) for scale in scales for word in WORD.findall(head))
    return is_on_the_scale or not reading.run.subject.isdisjoint(terms(head))


def of_effect(reading: Reading, span: Span, axis: str) -> Measures:
    """Those that may rise or fall with the rows, or with the pooling."""
    text = _said(reading, span)
    if found := stated(reading, text):
        return found
    if axis == "label":
        return () if words.GAP.occurs(text) or words.NOT_A_READING.occurs(text) else ("mean",)
    if axis == "set" and "gap" in text:
        return ("gap",)
    return _HEADLINE if axis in ("set", "pooling") and words.A_CURVE.occurs(text) else ()


def of_ranking(reading: Reading, span: Span, axis: str, *, merit: bool) -> Measures:
    """Those that a ranking along an axis may be by."""
    text, named = _said(reading, span), sides_of(reading).touched((0, len(reading.text)))
    if words.UNLOGGED.occurs(text) or (words.NEEDS_ITS_OWN.occurs(text) and not stated(reading, text)):
        return ()
    if axis == "reader":
        # A baseline is logged against the probe as a whole, and not against each layer's.
        return () if "layer" in named or words.ITS_MARGIN.occurs(text) else ("f1",)
    if axis == "layer":
        return BY_LAYER if "slope" in text else stated(reading, text) or BY_LAYER
    if words.DEPTH.occurs(text) and laid_out(reading.run).keys() & set(_DEPTHS):
        return _DEPTHS
    if words.DAMAGE.occurs(text) and axis != "label":
        return stated(reading, reading.text) or ("kl", "removed_gap")
    if found := stated(reading, text):
        return found
    if axis == "label":
        return ("shift",) if words.MOVES.occurs(text) and not words.RATES.occurs(text) else ("mean",)
    if ("layer" in named or words.EACH_LAYER.occurs(text)) and "layer_f1" in laid_out(reading.run):
        return BY_LAYER
    if axis in ("source", "way", "sign", "dose", "pooling") or named & {"way", "sign", "dose"}:
        return _HEADLINE
    return _of_rows(reading, text, "label" in named, merit=merit)


def carried_over(reading: Reading) -> Measures:
    """A clause that names no measure may go on with the one that was named last."""
    if stated(reading, reading.text) or reading.says(words.GAP, words.DONE_TO, words.MOVES, words.RATES):
        return ()
    return stated(reading, reading.clause.sentence) or stated(reading, reading.previous)


def _of_rows(reading: Reading, text: str, is_of_a_label: bool, *, merit: bool) -> Measures:
    """Two sets, pairs or edits differ in their levels, in their gaps, or in what was done to their gaps."""
    headline = _HEADLINE if laid_out(reading.run).keys() & set(_HEADLINE) else ("gap",)
    if words.GAP_LEFT.occurs(text):
        return ("gap",)
    if not words.DONE_TO.occurs(text) and not words.GAP.occurs(text):
        is_level = is_of_a_label or (reading.says(words.A_LEVEL) and not reading.says(words.GAP))
        if is_level and words.LEVEL.occurs(text) and "mean" in laid_out(reading.run):
            return ("mean",)
        if words.AT_FIRST.occurs(text):
            return ("gap",) if "label" in axes_of(reading.run) else ("mean",)
    # "Varies more" and "adds twice as much" are by a measure of their own, which the context cannot give.
    is_its_own = words.MORE_OF_SOMETHING.occurs(text)
    for said in (text,) if is_its_own else (text, reading.clause.sentence, reading.previous):
        if words.DONE_TO.occurs(said) or (merit and not words.SEPARATION.occurs(said)):
            return headline
        if words.SEPARATION.occurs(said) and "gap" in laid_out(reading.run):
            return ("auc", "gap")
        if words.GAP.occurs(said):
            is_of_an_edit = "effect" in said and not words.AT_FIRST.occurs(said)
            return ("gap", *_HEADLINE) if is_of_an_edit else ("gap",)
    return () if is_its_own else headline
