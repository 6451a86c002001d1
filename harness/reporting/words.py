"""The phrases that the terminal and the reports share."""

import json
import re
from collections.abc import Callable, Mapping

from harness.display.numbers import bound
from harness.results import Criterion, Label

_BARE_WORD = re.compile(r"(?!(true|false|null)$)[a-z_][\w./-]*", re.IGNORECASE)


def label_value(value: Label) -> str:
    return bound(value) if isinstance(value, float) else str(value)


def labelled(labels: Mapping[str, Label]) -> str:
    return ", ".join(f"{name}: {label_value(value)}" for name, value in labels.items())


def selector(metric: str, labels: Mapping[str, Label]) -> str:
    return f"{metric}{{{labelled(labels)}}}" if labels else metric


def setting(value: object) -> str:
    """A value of the plan on one line, as its author might have typed it."""
    match value:
        case dict():
            return "{" + ", ".join(f"{setting(key)}: {setting(item)}" for key, item in value.items()) + "}"
        case list():
            return f"[{', '.join(map(setting, value))}]"
        case str() if _BARE_WORD.fullmatch(value):
            return value
    return json.dumps(value, ensure_ascii=False)


def line_words(line: Mapping[str, float], text: Callable[[float], str] = bound) -> str:
    if line.keys() == {"at_least", "at_most"}:
        return f"between {text(line['at_least'])} and {text(line['at_most'])}"
    return " and ".join(f"{comparison.replace('_', ' ')} {text(at)}" for comparison, at in line.items())


def measure(criterion: Criterion) -> str:
    """What a criterion judges, in the notation of metrics."""
    text = selector(criterion.metric, criterion.labels)
    if criterion.minus is not None:
        text += f" - {selector(*_subtracted(criterion))}"
    return f"abs({text})" if criterion.abs else text


def pass_line(criterion: Criterion) -> str:
    """What must hold for a gate or criterion to pass, as one sentence without its full stop."""
    fixed = {name: value for name, value in criterion.labels.items() if name not in criterion.each}
    subject = _in_words(criterion.metric, fixed)
    if criterion.minus is not None:
        subject += f", minus {_in_words(*_subtracted(criterion))},"
    sentence = f"{'the magnitude of ' if criterion.abs else ''}{subject} is {line_words(criterion.line)}"
    if criterion.each:
        which = " and ".join(criterion.each)
        sentence += (
            f" for at least {criterion.need} of the values of {which}"
            if criterion.need
            else f" for each {which}"
        )
    return "; ".join([sentence, *_conditions(criterion)])


def _conditions(criterion: Criterion) -> list[str]:
    stated = {
        "undefined values are skipped": criterion.skip_undefined,
        "judged on the value alone": criterion.judge == "value",
        f"void unless {' and '.join(criterion.needs)} passed": bool(criterion.needs),
        "outside the run's verdict": not criterion.decides,
    }
    return [phrase for phrase, holds in stated.items() if holds]


def _subtracted(criterion: Criterion) -> tuple[str, dict[str, Label]]:
    labels = dict(criterion.minus or {})
    return str(labels.pop("metric", criterion.metric)), labels


def _in_words(metric: str, labels: Mapping[str, Label]) -> str:
    joiners = {
        "step": "in",
        "set": "on",
        "layer": "at",
        "position": "at",
        "amplitude": "at",
        "pooling": "with",
    }
    places = (f"{joiners.get(name, 'for')} {name} {label_value(value)}" for name, value in labels.items())
    return " ".join([metric, *places])
