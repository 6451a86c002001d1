"""Joins a writer's words to a log's keys: "GPT-2 accuracy at α = 4" to `gpt2/val_acc` and `alpha: 4.0`."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from harness.auditor.claims.phrases import folded
from harness.auditor.claims.terms import COUNTS, FUNCTION_WORDS, stem
from harness.auditor.evidence import Fact
from harness.results import Label

Terms = frozenset[Hashable]

_ATOM = re.compile(r"[^\W\d_]+|[1-9]\d{0,2}(?:,\d{3})+|(?<![\w)])-?\d+(?:\.\d+)?|\d+(?:\.\d+)?")
_SCRAP = re.compile(r"(?<=[\w.]-)[\d.]+[A-Za-z]?\b|(?<=\d)[BbMm]\b")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_SAME = """
    accuracy acc accurate | mean avg average averaged | sd std stdev stddev deviation | se sem stderr
    low lo lower lb min minimum | high hi upper ub max maximum | ci interval | perplexity ppl | auc auroc
    n num count number total rows | rate frac fraction ratio share proportion pct percent percentage
    val valid validation dev | baseline base | delta δ diff difference change | correlation corr r pearson
    spearman rho ρ | alpha α | beta β | lambda λ lam | kappa κ | sigma σ | tau τ | p pval pvalue | cosine cos
    random rand rnd | before pre | after post | seconds sec secs time | best peak top | layer l
    probability prob | token tok | coefficient coef coeff | original orig | error err
"""
_CANONICAL = {
    stem(word): stem(words.split()[0])
    for line in _SAME.splitlines()
    for words in line.split("|")
    for word in words.split()
}
_MEANINGFUL = "before after all no not both only without same other over off own"
_FILLERS = FUNCTION_WORDS - set(_MEANINGFUL.split())
# Words that nearly any key and any sentence may hold.
GENERIC = frozenset(
    map(stem, ("mean", "result", "value", "score", "rate", "n", "model", "metric", "data", "summary"))
)
CONTAINERS = GENERIC | frozenset(map(stem, ("args", "config", "params", "settings", "stats", "aggregated")))
STATISTICS = frozenset(map(stem, ("sd", "se", "low", "high", "ci", "median")))


class Named(NamedTuple):
    terms: Terms
    start: int
    end: int
    sureness: float  # 1 for the key's own word, and less for an abbreviation
    absent: str = ""  # a label such as `layer`, if the words give it a value that was never logged


def _term(atom: str) -> str:
    if not atom[-1].isdigit():
        return _CANONICAL.get(stem(atom), stem(atom))
    atom = atom.replace(",", "")
    return (atom.rstrip("0").rstrip(".") if "." in atom else atom).lstrip("0") or "0"


def _atoms(text: str) -> list[tuple[str, int, int]]:
    return [(atom[0], *atom.span()) for atom in _ATOM.finditer(text)]


@lru_cache(maxsize=1 << 17)
def key_terms(key: str) -> tuple[str, ...]:
    """A key's words, and each number both alone and joined to the word before it."""
    atoms = [atom for atom, _, _ in _atoms(folded(_CAMEL.sub(" ", key[:200])))]
    terms = []
    for before, atom, after in zip(["", *atoms], atoms, [*atoms[1:], ""], strict=False):
        if atom[-1].isdigit():
            named = before and not before[-1].isdigit()
            terms += [f"{_term(before)} {_term(atom)}"] if named else []
            terms += [_term(atom)] if not named or len(before) > 1 or len(atom) > 2 else []
        elif atom not in _FILLERS and (len(atom) > 1 or not after[-1:].isdigit()):
            terms.append(_term(atom))
    return tuple(dict.fromkeys(terms))


@lru_cache(maxsize=1 << 17, typed=True)
def label_terms(name: str, value: Label) -> tuple[str, ...]:
    if isinstance(value, str):
        return key_terms(value)
    if isinstance(value, bool):
        return key_terms(name if value else f"no {name}")
    if name.startswith("#item"):
        return str(value), str(value + 1)  # writers count from 0 or from 1
    return () if name.startswith("#row") else key_terms(str(value) if name[0] == "#" else f"{name} {value}")


@lru_cache(maxsize=1 << 14)
def terms_of(fact: Fact) -> frozenset[str]:
    return frozenset(key_terms(fact.metric)).union(
        *(label_terms(name, value) for name, value in fact.labels.items())
    )


class Lexicon:
    """Finds, in a text, the terms that the logs hold."""

    def __init__(self, terms: Collection[Hashable], numbered: Collection[str]) -> None:
        """`numbered` are the labels whose values are numbers."""
        self._terms = terms
        self._numbered = {words[-1]: name for name in sorted(numbered) if (words := key_terms(name))}
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for word in sorted(term for term in terms if isinstance(term, str)):
            if word.isalpha() and len(word) > 2:
                self._by_start[word[:3]].append(word)
        self.named = lru_cache(maxsize=4096)(self._named)
        self._abbreviated = lru_cache(maxsize=None)(self._abbreviations)

    def _named(self, text: str) -> tuple[Named, ...]:
        atoms = _atoms(folded(text))
        found = (named for index in range(len(atoms)) for named in self._at(atoms[index : index + 4]))
        # The "3", "27" and "B" of "Gemma-3-27B" say little by themselves.
        scraps = {at for scrap in _SCRAP.finditer(text) for at in range(*scrap.span())}
        return tuple(
            n._replace(sureness=0.3) if n.start in scraps and n.end - n.start < 3 else n for n in found
        )

    def _at(self, atoms: list[tuple[str, int, int]]) -> Iterator[Named]:
        word, start, end = atoms[0]
        is_number = word[-1].isdigit() or word in COUNTS
        term = str(COUNTS.get(word, "")) or _term(word)
        starts_name = len(word) == 1 and bool(atoms[1:]) and atoms[1][0].isdigit() and atoms[1][1] == end
        if word not in _FILLERS and not starts_name:
            if term in self._terms:
                yield Named(
                    frozenset([term]),
                    start,
                    end,
                    0.6 if is_number and len(word) < 3 else 0.8 if len(word) == 1 else 1,
                )
            elif word.startswith("un") and len(word) > 5 and _term(word[2:]) in self._terms:
                yield Named(frozenset([_term(word[2:])]), start, end, 0.6)
            elif not is_number and (short := self._abbreviated(word)):
                yield Named(short, start, end, 0.8)
        if is_number:
            return
        # Words that the log runs together, cuts to their initials, or joins to a number.
        joined, initials, reached = word, word[0], end
        for atom, first, last in atoms[1:]:
            if first - reached > 3:
                break
            reached = last
            if atom[-1].isdigit():
                names = {_term(joined), *self._abbreviated(joined)}
                if numbered := frozenset(
                    t for name in names if (t := f"{name} {_term(atom)}") in self._terms
                ):
                    yield Named(numbered, start, last, 1)
                elif label := self._numbered.get(_term(joined)):
                    yield Named(frozenset(), start, last, 1, absent=label)
                break
            joined, initials = joined + atom, initials + atom[0]
            if _term(joined) in self._terms:
                yield Named(frozenset([_term(joined)]), start, last, 1)
            elif initials in self._terms and not {word, atom} & FUNCTION_WORDS:
                yield Named(frozenset([initials]), start, last, 0.7)

    def _abbreviations(self, word: str) -> Terms:
        """The log's words of which this is the beginning, or which begin this one."""
        alike = self._by_start.get(word[:3], ())[:200]
        return frozenset(
            term for term in alike if word.startswith(term) or (len(word) > 3 and term.startswith(word))
        )
