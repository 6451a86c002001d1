"""A readout makes a row a number, from the probabilities of listed answers or from what the model writes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite, nan

import numpy as np

from harness.engine import Variant
from harness.plan.model import Entry
from harness.plan.rules import NUMBER_KEYS
from harness.prompts.answers import exclusive
from harness.prompts.prompt import Prompt
from harness.results import Interval
from harness.stats.intervals import UNBOUNDED
from harness.stats.jackknife import ratio
from harness.steps.base import Readings
from harness.steps.lab import Lab

_NUMBER_BYTES, _TOKEN_BYTES = 20, 5


@dataclass(frozen=True)
class Observed:
    """Rows under variants. The last three cover only the leading variants that were read `whole`."""

    samples: np.ndarray  # [variants, rows, samples]; NaN where one could not be read
    readings: np.ndarray  # [variants, rows]: the mean of the samples that were read
    coverage: np.ndarray  # [whole, rows]: the answers' mass, or the share of samples read
    kl: np.ndarray
    residual_norm: np.ndarray

    def __getitem__(self, rows: slice | np.ndarray) -> "Observed":
        return Observed(*(array[:, rows] for array in vars(self).values()))


@dataclass(frozen=True)
class Readout:
    entry: Entry

    @cached_property
    def kind(self) -> str | None:
        return next((key for key in NUMBER_KEYS if key in self.entry), None)

    @property
    def coverage(self) -> str:
        """The metric that says whether the model answered at all."""
        return "readable" if self.kind == "sample" else "answer_mass"

    @property
    def range(self) -> Interval:
        if self.kind == "scale":
            return float(min(self.entry["scale"])), float(max(self.entry["scale"]))
        if self.kind == "probability":
            return 0.0, 1.0
        return (min(self._mapped), max(self._mapped)) if self._mapped else UNBOUNDED

    @property
    def is_yes_or_no(self) -> bool:
        return self._mapped == {0.0, 1.0}

    @cached_property
    def _mapped(self) -> set[float]:
        """The numbers that a written answer can come to, if `values` lists them."""
        sample = self.entry.get("sample", {})
        numbers = {float(number) for number in sample.get("values", {}).values()}
        return numbers | {float(sample["otherwise"])} if numbers and "otherwise" in sample else numbers

    def stored_bytes(self, dtype: str) -> int:
        """About how much room one row under one variant takes in the record."""
        sample = self.entry.get("sample")
        once = sample["count"] * (sample["max_tokens"] + 1) * _TOKEN_BYTES if sample else _NUMBER_BYTES
        return once if dtype == "float32" else 2 * once

    def collect(
        self, lab: Lab, prompts: Sequence[Prompt], variants: Sequence[Variant], whole: int
    ) -> Readings:
        """The stored form of an `Observed`. The first `whole` variants get the whole vocabulary."""
        raw: Readings = {"ids": [prompt.ids for prompt in prompts]}
        if self.kind == "sample":
            raw["answers"] = lab.write(prompts, variants, self.entry["sample"])
            prompts, variants = [replace(prompt, answers=()) for prompt in prompts], variants[:whole]
        scores = lab.engine.score(prompts, variants, whole=range(whole), progress=lab.progress("reading"))
        raw |= {"kl": scores.kl[:whole], "residual_norm": scores.residual_norm[:whole]}
        if self.kind == "sample":
            return raw
        noise = lab.engine.rounding_noise(prompts)
        with np.errstate(all="ignore"):  # what overflows is counted in `non_finite`
            log_probs = exclusive(scores.log_probs, prompts)
            raw["answer_ids"] = [prompt.answers for prompt in prompts]
            raw |= {"values": self._number(log_probs), "answer_mass": np.exp(log_probs[:whole]).sum(axis=-1)}
            return raw | {"noise": self._reach(raw, log_probs, noise)} if noise else raw

    def observed(self, raw: Entry) -> Observed:
        kl, norm = (np.array(raw[key], dtype=float) for key in ("kl", "residual_norm"))
        if self.kind != "sample":
            values, mass = (np.array(raw[key], dtype=float) for key in ("values", "answer_mass"))
            return Observed(values[..., None], values, mass.clip(0, 1), kl, norm)
        # Greedy answers are one answer over again, and must not count as several.
        distinct = slice(None if self.entry["sample"]["temperature"] else 1)
        samples = np.array([[self._parse_all(row[distinct]) for row in rows] for rows in raw["answers"]])
        read = np.isfinite(samples)
        readings = ratio(np.nansum(samples, axis=-1), read.sum(axis=-1))
        return Observed(samples, readings, read[: len(kl)].mean(axis=-1), kl, norm)

    def non_finite(self, raw: Entry) -> int:
        """Readings that overflowed. An answer that cannot be read is not one of them."""
        stored = np.array(raw["kl" if self.kind == "sample" else "values"], dtype=float)
        unwritten = sum(None in row for rows in raw.get("answers", ()) for row in rows)
        return int((~np.isfinite(stored)).sum()) + unwritten

    def _number(self, log_probs: np.ndarray) -> np.ndarray:
        if self.kind == "logit_diff":
            return log_probs[..., 0] - log_probs[..., 1]
        shares = np.exp(log_probs - np.logaddexp.reduce(log_probs, axis=-1, keepdims=True))
        if self.kind == "probability":
            return shares[..., 0]
        return shares @ np.arange(self.range[0], self.range[1] + 1)

    def _reach(self, raw: Entry, log_probs: np.ndarray, noise: float) -> dict[str, np.ndarray]:
        """How far each stored number moves if every log probability may be off by `noise`."""
        count, values = log_probs.shape[-1], np.zeros_like(raw["values"])
        # A reading moves most when the answers up to some point rise and the rest fall, or the reverse.
        for cut in range(1, count):
            tilt = np.where(np.arange(count) < cut, noise, -noise)
            for tilted in (log_probs + tilt, log_probs - tilt):
                values = np.maximum(values, abs(self._number(tilted) - raw["values"]))
        return {
            "values": values,
            "answer_mass": raw["answer_mass"] * np.expm1(noise),
            # Between near distributions, the root of twice the KL is a distance in log probability.
            "kl": noise * np.sqrt(2 * abs(raw["kl"])) + noise**2 / 2,
        }

    @cached_property
    def _words(self) -> dict[str, float]:
        """`values` by each key as typed and, failing that, in any letter case."""
        values = self.entry["sample"]["values"]
        return {key.strip().casefold(): number for key, number in values.items()} | values

    def _parse_all(self, answers: list[str]) -> list[float]:
        """A row that overflowed has no reading, whatever `otherwise` says."""
        return [nan] * len(answers) if None in answers else list(map(self._parse, answers))

    def _parse(self, answer: str) -> float:
        sample = self.entry["sample"]
        found = re.search(sample["pattern"], answer)
        number = self._value_of(found[1].strip()) if found and found[1] is not None else nan
        return float(number if isfinite(number) else sample.get("otherwise", nan))

    def _value_of(self, text: str) -> float:
        if "values" in self.entry["sample"]:
            return self._words.get(text, self._words.get(text.casefold(), nan))
        try:
            return float(text.replace("−", "-"))
        except ValueError:
            return nan
