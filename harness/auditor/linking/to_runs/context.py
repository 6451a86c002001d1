"""What the words around a number say of the metric, the stage and the labels that it should have."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from harness.auditor.claims.mention import Mention
from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.topic import Distance
from harness.auditor.evidence import Fact
from harness.auditor.linking.matching import Printed
from harness.auditor.linking.sites import Site
from harness.auditor.linking.surroundings import REACH
from harness.auditor.linking.to_runs.words import RunWords, is_vague
from harness.results import Label

Features = frozenset[Hashable]

_ENDS_A_CHANGE = re.compile(
    r"(?:f[ae]ll|drop|shr[aiu]nk|down|reduc|cut|r[io]s)\w*(?: \w+){0,3} to (?:\w+ (?:than )?)?$"
)
_SAME_ROWS = Phrases("""
    (?<=[a-z] )(?<!still )(?<!and )(?<!but )(?<!that )there
    on (?:the same|that|this|these|those) (?!amplitude|layer)[a-z]+
""")
_REFERS_BACK = Phrases(f"""
    {_SAME_ROWS} | here | its | they | them | their | these | those | same | corresponding~ | too
    (?:at|for|in) (?:that|this) | ^it | ^that
""")
_TURNS_AWAY = Phrases(
    "other | opposite | elsewhere | against | versus | vs | than | compared | from | overall"
)
_SAME_DOSE = Phrases("(?:that|this|same) (?:strength|dose|amplitude|setting|push)")
_SENTENCES = (Distance.PARAGRAPH, Distance.SECTION)
_JOINS = re.compile(r"(?:'s)?(?: (?:of|is|was)| ?[=:<≈])? ?")
_IN_PERCENT = re.compile(r"%|percent|points|\bpp\b")
_PRECEDENCE = {"pair": 0, "metric": 1, "label": 2, "set": 3, "layer": 5, "step": 6}  # any other is 4


class RunContext:
    def __init__(
        self, site: Site, words: RunWords, given: Sequence[Mention] = (), last: Fact | None = None
    ) -> None:
        """`given` is what the rest of a table's column shows, and `last` what the number just before was."""
        number = site.number
        self.site, self._words, self.last = site, words, last
        in_percent = number.unit == "points" or (not number.unit and _IN_PERCENT.search(site.header))
        self.printed = Printed(number, (1, 100) if in_percent else (number.scale,))
        self.near: dict[Distance, list[Mention]] = {distance: [] for distance in Distance}
        self.firm: list[Mention] = []  # those that the number's fact may not contradict
        is_share = number.is_share or bool(site.passage.row and abs(number.value) <= 1)
        self._read_sentence(words.mentions(site.passage.text[slice(*site.reach)], number.whole, is_share))
        self._read_role()
        for distance, text in site.context:
            found = words.mentions(text, number.whole, is_share)
            self.near[distance] += [m for m in found if distance is Distance.OWN or m.dimension != "stage"]
            self.firm += found if distance is Distance.OWN else ()
        # Where row and column are only labels, a table's caption says what was measured.
        self.in_header = words.mentions(site.passage.column_header[-REACH:])
        if not self.firm_in("metric") and any(
            m.by == "name" and m.dimension == "set" for m in self.in_header
        ):
            caption = words.mentions(site.passage.lead_in[-REACH:], number.whole, is_share)
            given = [*given, *(m for m in caption if m.dimension == "metric" and not is_vague(m))]
        if last and "set" in last.labels and not site.passage.row and _SAME_ROWS.occurs(site.words):
            named = self.values("set", Distance.SENTENCE) or self.carried("set")
            if not named or last.labels["set"] in named:
                given = [Mention("set", frozenset([last.labels["set"]]), 0, 0)]
        self.near[Distance.OWN] += given
        self.firm += given

    def beside(self, other: Site) -> "RunContext":
        return RunContext(other, self._words)

    def mentions(self, dimension: str, within: Distance) -> list[Mention]:
        layers = (mentions for distance, mentions in self.near.items() if distance <= within)
        return [mention for layer in layers for mention in layer if mention.dimension == dimension]

    def values(self, dimension: str, within: Distance) -> set[Label]:
        return {value for mention in self.mentions(dimension, within) for value in mention.values}

    def carried(self, dimension: str) -> set[Label]:
        """Where its sentence leaves this label open: what "there" or "they" means, or its heading's."""
        if self.mentions(dimension, Distance.SENTENCE):
            return set()
        paragraph = [text for distance, text in self.site.context if distance <= Distance.PARAGRAPH]
        for text in paragraph if _REFERS_BACK.occurs(self.site.sentence) else ():
            if values := _singled_out(self._words.mentions(text), dimension):
                return values
        is_headed = any(m.dimension == dimension and m.by == "name" for m in self.near[Distance.HEADING])
        if is_headed and not self.mentions(dimension, Distance.PARAGRAPH):
            return _singled_out([*self.near[Distance.HEADING], *self.near[Distance.SECTION]], dimension)
        return set()

    def kept(self, dimension: str) -> set[Label]:
        """The label of the number just before, if the writer has named it and has named no other since."""
        site, label = self.site, self.last.labels.get(dimension) if self.last else None
        if label is None or site.passage.row or len(site.in_list) > 1 or _TURNS_AWAY.occurs(site.sentence):
            return set()
        if dimension == "amplitude":  # a series of doses is the rule, and "the same" may be the other way
            is_same = _SAME_DOSE.occurs(site.words) and not self.mentions(dimension, Distance.SENTENCE)
            return {label, -label} if is_same and not isinstance(label, str) else set()
        earlier = (self._words.mentions(text) for distance, text in site.context if distance in _SENTENCES)
        in_sentence = self.mentions(dimension, Distance.SENTENCE)
        if in_sentence and dimension == "pooling":
            return set()  # the two poolings are mostly set side by side, one under a name of the writer's own
        for mentions in (in_sentence, *earlier):
            if named := [mention.values for mention in mentions if mention.dimension == dimension]:
                return {label} if frozenset.intersection(*named) == {label} else set()
        return set()

    def firm_in(self, dimension: str) -> list[Mention]:
        return [mention for mention in self.firm if mention.dimension == dimension]

    @cached_property
    def sharp(self) -> list[Mention]:
        """Its own words for a metric, where they are more than "gap" or "fell"."""
        return [
            mention
            for mention in self.firm_in("metric")
            if not is_vague(mention) and not self._is_beyond_comma(mention)
        ]

    @cached_property
    def adjoining(self) -> list[Mention]:
        """The words for a metric that stand right at it, as in "p = 0.02" and "the embedder 0.73"."""
        start = self.site.number.start
        before = [] if (self.site.passage.row and not start) or len(self.site.in_list) > 1 else self.sharp
        if self.site.before.endswith(": ") and len(self.site.before.split()) > 6:
            return []  # the colon closes a statement, and not a label
        return [m for m in before if m.end <= start and _JOINS.fullmatch(self.site.plain, m.end, start)]

    @cached_property
    def claims_accuracy(self) -> bool:
        return any(mention.values == {"probe_accuracy"} for mention in self.firm_in("metric"))

    def _is_beyond_comma(self, mention: Mention) -> bool:
        site, at = self.site, self.site.number.start
        between = site.plain[min(mention.end, at) : max(mention.start, at)]
        return not site.passage.row and ", " in between and len(between) > 24

    @cached_property
    def wishes(self) -> list[Features]:
        """For `Index.narrowed`: every mention, nearest first, and a whole set before its pairs."""
        wishes: list[Features] = []
        for distance, mentions in self.near.items():
            if distance is Distance.OWN:
                mentions = sorted(mentions, key=self._precedence)
            if distance > Distance.PARAGRAPH:
                mentions = [mention for mention in mentions if mention.dimension != "pair"]
            wishes += [features(mention.dimension, mention.values) for mention in mentions]
            if any(mention.dimension == "set" and mention.by == "name" for mention in mentions):
                wishes.append(features("pair", [None]))
        return list(dict.fromkeys([*wishes, features("pair", [None]), features("layer", [None])]))

    def _precedence(self, mention: Mention) -> tuple[bool, bool, int]:
        loose = is_vague(mention) and not (mention.dimension == "metric" and mention.by == "role")
        return mention not in self.firm, loose, _PRECEDENCE.get(mention.dimension, 4)

    def _read_sentence(self, found: Iterable[Mention]) -> None:
        site, number, first = self.site, self.site.number, self.site.reach[0]
        mentions = [replace(m, start=m.start + first, end=m.end + first) for m in found]
        mentions = [m for m in mentions if m.dimension == "metric" or not m.start <= number.start < m.end]
        mentions.sort(key=lambda m: max(number.start - m.end, m.start - number.end))
        by_turn = self._by_turn(mentions)
        for mention in mentions:
            in_turn = by_turn.get(mention.dimension)
            own = mention is in_turn if in_turn else site.own[0] <= mention.start < site.own[1]
            if own or mention.dimension != "stage":
                self.near[Distance.OWN if own else Distance.SENTENCE].append(mention)
            in_clause = in_turn or site.clause[0] <= mention.start < site.clause[1]
            # One label cannot be that of every number in a list.
            is_shared = mention.dimension == "label" and not in_turn and len(site.in_list) > 1
            if own and in_clause and not is_shared and not site.is_aside(mention.start, mention.end):
                self.firm.append(mention)

    def _read_role(self) -> None:
        """The ends of "from 1.84 to 0.72" share their labels, and are a before and an after."""
        site, number = self.site, self.site.number
        if number.head is not None or not self._has_own_subject():
            named = {mention.dimension for mention in self.near[Distance.OWN]}
            earlier = (mention for mention in self.near[Distance.SENTENCE] if mention.start < number.start)
            self.firm += [
                m
                for m in earlier
                if m.dimension in {"set", "pair"} - named and not site.is_aside(m.start, m.end)
            ]
        if number.part in ("from", "to") or _ENDS_A_CHANGE.search(site.before):
            stage = frozenset(["before" if number.part == "from" else "after"])
            # "The record raises it from 0.33 to 0.56" names the label of one end only.
            self.firm = [mention for mention in self.firm if mention.dimension not in ("stage", "label")]
            own = [mention for mention in self.near[Distance.OWN] if mention.dimension != "stage"]
            self.near[Distance.OWN] = [*own, Mention("stage", stage, number.start, number.end, "role")]
            if number.is_share and not number.part:  # "it shrank to a sixth"
                self.near[Distance.OWN].insert(
                    0, Mention("metric", frozenset(["kept_gap"]), number.start, number.end, "role")
                )

    def _has_own_subject(self) -> bool:
        """Whether its own words are more than a metric and a stage, as they are not in "and 0.72 after"."""
        site = self.site
        spans = [(m.start, m.end) for m in self.near[Distance.OWN]] + [(site.number.start, site.number.end)]
        words = re.compile(r"\w+").finditer(site.plain, *site.own)
        rest = {word[0] for word in words if not any(start <= word.start() < end for start, end in spans)}
        return not rest <= {"and", "is", "was", "of", "a", "an", "it", "to", "then"}

    def _by_turn(self, mentions: list[Mention]) -> dict[str, Mention]:
        """In "at +1 and +2 the shifts are 3.61 and 7.14", the label that is this number's by its turn."""
        numbers = self.site.in_list
        named: dict[str, dict[frozenset[Label], Mention]] = defaultdict(dict)
        for mention in sorted(mentions, key=lambda m: m.start) if len(numbers) > 1 else ():
            if mention.by == "name" and mention.dimension not in ("metric", "stage"):
                named[mention.dimension].setdefault(mention.values, mention)
        lists = {name: list(found.values()) for name, found in named.items() if len(found) == len(numbers)}
        turn = numbers.index(self.site.number)
        return {name: found[turn] for name, found in lists.items()} if len(lists) == 1 else {}


def _singled_out(mentions: Iterable[Mention], dimension: str) -> set[Label]:
    sure = (m for m in mentions if m.dimension == dimension and (m.by == "name" or len(m.values) == 1))
    return {value for mention in sure for value in mention.values}


def features(dimension: str, values: Iterable[Label | None]) -> Features:
    return frozenset((dimension, value) for value in values)
