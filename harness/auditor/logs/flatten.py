"""Any tree of mappings and lists, as labelled numbers.

A number's own key is its metric. Its labels are the file's name, the keys above it, and the factors of the
records that hold it: their short texts, and the numbers that say which record it is, such as `layer: 12`.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from harness.auditor.evidence import LARGEST, Fact
from harness.results import Label, Labels

DEPTH_LIMIT = 50
LONGEST_LABEL = 60  # characters; longer text is prose
MOST_LEVELS = 12  # of a factor whose levels are counted
ROWS = "rows"  # the metric of a list's length

SETTING = re.compile(
    r"(?:(?:.*[_ .-])?(?:layer|block|seed|epoch|step|iter|iteration|alpha|beta|lambda|lam|coef|coeff|strength"
    r"|coefficient|amplitude|multiplier|dose|temperature|temp|lr|fold|position|pos|shot|head|feature|neuron"
    r"|id|idx|index|checkpoint|trial|level|threshold)|(?:top[_ -]?)?k)s?",
    re.IGNORECASE,
)
_OUTCOME = re.compile(
    r"(?:best|peak|mean|avg|max|min|n|num|total|first|last)[_ .-]|.*[_ .-](?:per|at)[_ .-]", re.I
)
_INTERVAL = re.compile(r"(?<![a-z])ci(?![a-z])|interval|range|bounds|conf|boot", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"version|revision|commit|hash|sha\d*$|timestamp|created|date$|device|url|_dir$|notes?$|comment",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"([-+−]?)(\d[\d.,\s']*|[.,]\d+)([eE][-+]?\d+)?\s*(%?)")
_MISSING = {"", "-", "–", "—", "na", "n/a", "nan", "none", "null", "inf", "-inf", "#n/a"}
_TRUTH = {"true": True, "false": False}


def flatten(data: Any, file: str) -> list[Fact]:
    """Raises RecursionError past `DEPTH_LIMIT`."""
    flattener = _Flattener()
    flattener.visit(data, "", {"file": file}, 1)
    return flattener.facts


def as_number(value: object) -> float | None:
    """A finite number, also from text as a spreadsheet saves it: "0,84", "1,200.5", "84%"."""
    if isinstance(value, str):
        try:
            value = float(value) if "_" not in value else None
        except ValueError:
            value = _typed_number(str(value).strip())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if abs(value) < LARGEST else None


def _typed_number(text: str) -> float | None:
    if not (parts := _NUMBER.fullmatch(text)):
        return None
    digits = re.sub(r"[\s']", "", parts[2])
    thousands = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+\.\d*|[1-9]\d{0,2}(,\d{3}){2,}", digits)
    if "," in digits:
        digits = digits.replace(",", "") if thousands else digits.replace(".", "").replace(",", ".")
    try:
        return float(f"{parts[1].replace('−', '-')}{digits}{parts[3] or ''}") / (100 if parts[4] else 1)
    except ValueError:
        return None


class _Flattener:
    def __init__(self) -> None:
        self.facts: list[Fact] = []
        # By length, the list that labels others, as in {"layers": [4, 8], "accuracy": [0.6, 0.9]}.
        self._axes: dict[int, tuple[str, list[Any]]] = {}

    def visit(self, value: Any, key: str, labels: Labels, depth: int) -> None:
        if depth > DEPTH_LIMIT:
            raise RecursionError
        if isinstance(value, dict):
            labels = _below(labels, key, depth)
            self._record(value, _factors([value], alone=True), labels, depth)
        elif isinstance(value, list):
            self._list(value, key, labels, depth)
        elif (number := as_number(value)) is not None:
            self.facts.append(Fact(key, labels, number))
        elif depth > 2 and (truth := _truth(value)) is not None:
            self.facts.append(Fact(key, labels, int(truth), kind="flag"))

    def _record(self, record: Mapping[str, Any], factors: Sequence[str], labels: Labels, depth: int) -> None:
        own = {_as_label(name): label for name in factors if (label := _label(record.get(name))) is not None}
        labels = labels | own if own else labels
        outer = self._axes
        self._axes = outer | {
            len(value): (name, value) for name, value in list(record.items())[::-1] if _is_axis(name, value)
        }
        for name, value in record.items():
            if _as_label(name) in own and not (depth == 1 and isinstance(value, int | float)):
                continue
            axis, settings = self._axes.get(len(value), ("", [])) if isinstance(value, list) else ("", [])
            if axis and axis not in labels and settings != value:
                for setting, item in zip(settings, value, strict=True):
                    self.visit(item, name, labels | {axis: _label(setting) or 0}, depth + 1)
            else:
                self.visit(value, str(name), labels, depth + 1)
        self._axes = outer

    def _list(self, items: Sequence[Any], key: str, labels: Labels, depth: int) -> None:
        records = [item for item in items if isinstance(item, dict)]
        below = _below(labels, key, depth)
        if records or (len(items) > 2 and not any(name.startswith("#item") for name in labels)):
            self.facts.append(Fact(ROWS, below, len(items), kind="summary"))
        factors = _factors(records, alone=False)
        distinct = len({tuple(_label(record.get(name)) for name in factors) for record in records})
        if distinct < len(records) or len(records) > MOST_LEVELS:
            self._summarise(records, factors, below)
        is_interval = len(items) == 2 and _INTERVAL.search(key) is not None
        for index, item in enumerate(items):
            if isinstance(item, dict):
                place = below if distinct == len(records) else below | {f"#row{depth}": index + 1}
                self._record(item, factors, place, depth + 1)
            elif is_interval:
                self.visit(item, key, labels | {f"#end{depth}": ("low", "high")[index]}, depth + 1)
            else:
                self.visit(item, key, labels | {f"#item{depth}": index}, depth + 1)

    def _summarise(
        self, records: Sequence[Mapping[str, Any]], factors: Sequence[str], labels: Labels
    ) -> None:
        """For a log with one record an example: how many, and what share, are of each kind."""
        for name in dict.fromkeys(name for record in records[:100] for name in record):
            values = [record.get(name) for record in records]
            truths = [_truth(value) for value in values if isinstance(value, str | bool)]
            if truths and None not in truths:
                self._count(name, labels, sum(map(bool, truths)), len(truths))
            elif name in factors:
                levels = Counter(map(_label, values))
                for level, count in (
                    levels.items() if 1 < len(levels) <= MOST_LEVELS and len(set(levels.values())) > 1 else ()
                ):
                    if isinstance(level, str):
                        self._count(name, labels | {_as_label(name): level}, count, len(records))

    def _count(self, name: str, labels: Labels, count: int, total: int) -> None:
        self.facts.append(Fact(f"{name} count", labels, count, kind="summary"))
        self.facts.append(Fact(f"{name} rate", labels, count / total, kind="summary"))


def _is_axis(name: str, value: object) -> bool:
    if (
        not isinstance(value, list)
        or len(value) < 2
        or not all(isinstance(item, int | float | str) for item in value)
    ):
        return False
    rises = len(value) > 3 and all(isinstance(item, int) for item in value) and value == sorted(set(value))
    return rises or SETTING.fullmatch(name) is not None


def _as_label(name: str) -> str:
    """A log's own column called "file" may not hide the name of the log."""
    return "file name" if name == "file" else name


def _truth(value: object) -> bool | None:
    return _TRUTH.get(str(value).strip().lower()) if isinstance(value, str | bool) else None


def _below(labels: Labels, key: str, depth: int) -> Labels:
    return labels | {f"#key{depth}": key} if key else labels


def _label(value: object) -> Label | None:
    if isinstance(value, str) and (number := as_number(value)) is None:
        return (
            value.strip()
            if len(value) <= LONGEST_LABEL and value.count(" ") < 6 and value.strip().lower() not in _MISSING
            else None
        )
    number = as_number(value)
    if number is None:
        return value if isinstance(value, bool) else None
    return int(number) if number == math.floor(number) else number


def _factors(records: Sequence[Mapping[str, Any]], *, alone: bool) -> list[str]:
    """The keys that say which record it is, as against what was measured."""
    names = list(dict.fromkeys(name for record in records[:100] for name in record))
    factors = []
    for name in names:
        values = [label for record in records[:1000] if (label := _label(record.get(name))) is not None]
        words = [value for value in values if isinstance(value, str) and value.lower() not in _TRUTH]
        is_setting = SETTING.fullmatch(name) and not _OUTCOME.match(name)
        if (
            values
            and not _BOOKKEEPING.search(name)
            and (2 * len(words) > len(values) or (is_setting and (not alone or name[-1] != "s")))
        ):
            factors.append(name)
    if not alone and len(records) > 1 and len(names) > 1 and not factors:
        # With nothing else to tell records apart, a first column of round, distinct numbers does.
        firsts = [_label(record.get(names[0])) for record in records]
        if len(set(firsts)) == len(firsts) and all(
            first is not None and len(str(first)) < 6 for first in firsts
        ):
            factors.append(names[0])
    return factors
