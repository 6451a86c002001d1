"""A set called held out, clean or unseen, though its rows were seen.

A set is seen if its rows built a direction, chose a layer, or had their results shown in a pilot or under
another seal. A score on such rows is flattered by the choices made on them, whatever the plan calls the
set.

Example, where the essays chose the layer:

    The essays are a clean test of the edit.

Write instead:

    The essays chose the layer, so the fresh set is the test.
"""

from collections.abc import Iterator, Sequence

from harness.auditor.claims.figures import figures_in
from harness.auditor.claims.kind import Kind, is_whole_clause
from harness.auditor.claims.mention import Mention
from harness.auditor.claims.metric_words import ROWS
from harness.auditor.claims.reading import Match, Reading, judge
from harness.auditor.claims.stance import Stance
from harness.auditor.claims.support import set_of
from harness.auditor.claims.terms import count, terms
from harness.auditor.claims.topic import Distance, Topic
from harness.auditor.claims.words import held_out as words
from harness.auditor.earned import seen_because
from harness.auditor.finding import Finding, Review, Rule
from harness.errors import listed
from harness.results import value

_RESULTS = (
    "removed_gap",
    "kept_gap",
    "probe_f1",
    "test_f1",
    "layer_f1",
    "recovered",
    "shift",
    "gap",
    "gap_after",
)


def _is_asserted(reading: Reading, cue: Match) -> bool:
    """Rows are called held out even in a sentence, or a table's row, that doubts or denies something else."""
    clause, stance = reading.clause, reading.clause.stance(cue.span())
    if stance in (Stance.HEDGED, Stance.NEGATED) and words.ON_THE.closes(reading.before(cue)):
        return True
    if words.STILL_TO_BE_MADE.occurs(reading.after(cue)):
        return False
    in_failed_row = bool(clause.passage.row) and reading.sentence_says(words.A_VERDICT)
    return Stance.ASSERTED is (clause.own_stance(cue.span()) if in_failed_row else stance)


def _calls_unseen(reading: Reading, mention: Mention) -> bool:
    return mention.by == "role" and words.UNSEEN.occurs(reading.text[mention.start : mention.end])


def _is_any_rows(reading: Reading, mention: Mention) -> bool:
    """The word "tickets" does not name `trial_tickets`, nor "fitting" `fit`."""
    said = reading.text[mention.start : mention.end]
    names = [terms(str(name)) for name in mention.values]
    is_its_noun = mention.by == "about" and all(len(name) > 1 and name[-1:] == terms(said) for name in names)
    return is_its_noun or (
        said.endswith("ing") and said not in mention.values and not ROWS.opens(reading.text[mention.end :])
    )


def _set_mentions(reading: Reading, cue: Match) -> list[Mention]:
    """Where the clause names a set, or a pair of one, other than by calling it unseen."""
    named = [
        m
        for m in reading.mentions_of("set")
        if not (_calls_unseen(reading, m) or (m.by == "role" and cue.start() <= m.start < cue.end()))
    ]
    # "On conversations" or "some dialogues" may be any rows, though one set's `about` has the word.
    named = [m for m in named if m.by != "about" or not words.INDEFINITE.closes(reading.text[: m.start])]
    named = [mention for mention in named if not _is_any_rows(reading, mention)]
    for pair in reading.mentions_of("pair"):
        holders = (set_of(gap) for gap in reading.run.select("gap") if gap.labels.get("pair") in pair.values)
        named.append(Mention("set", frozenset(holders), pair.start, pair.end))
    return named


def _meant(reading: Reading, mentions: Sequence[Mention]) -> set[str]:
    return set(map(str, Topic([(Distance.OWN, mentions)]).values("set", reading.run.set_names)))


def _sets_meant(reading: Reading, cue: Match) -> set[str]:
    """The sets that the words are said of."""
    named, before = _set_mentions(reading, cue), reading.before(cue)
    noun = words.ITS_NOUN.match(reading.after(cue))
    attached = [m for m in named if cue.start() - 5 <= m.start < cue.end() + (noun.end() if noun else 0)]
    is_predicate = words.PREDICATE.search(before) or words.APPOSED.search(before)
    is_predicate = is_predicate or words.NO_PART.match(cue[0]) or words.PUT_ASIDE.match(cue[0])
    if attached and not (is_predicate and len(_meant(reading, attached)) > 1):
        return _meant(reading, attached)
    if is_predicate or not noun:
        if (sets := _subject_sets(reading, cue, named)) is not None:
            return sets
    elif (
        named and not reading.says(words.CONTRASTED) and all(map(reading.run.is_seen, _meant(reading, named)))
    ):
        return _meant(reading, named)
    return _unnamed_sets(reading, cue)


def _subject_sets(reading: Reading, cue: Match, named: Sequence[Mention]) -> set[str] | None:
    """For "X is a clean test": the set named before the words, else after them, else in earlier sentences."""
    if earlier := [mention for mention in named if mention.start < cue.start()]:
        contrasts = words.CONTRASTED.all(reading.text[: earlier[-1].start])
        start = max((contrast.end() for contrast in contrasts), default=0)
        return _meant(reading, [mention for mention in earlier if mention.start >= start])
    if any(_calls_unseen(reading, m) and m.end < cue.start() for m in reading.mentions):
        return set()  # "the held-out one is the fair test"
    if later := [mention for mention in named if mention.start >= cue.end()]:
        return _meant(reading, later)
    if any(mention.by == "about" for mention in reading.mentions_of("set")):
        return None  # rows of its own, though it does not say which
    context = reading.topic.without(by=["role"]).values("set", reading.run.set_names, Distance.PARAGRAPH)
    return set(map(str, context)) if len(context) < len(reading.run.set_names) else None


def _unnamed_sets(reading: Reading, cue: Match) -> set[str]:
    """A bare "on held-out data" is wrong only if there is none; "three unseen sets", if there are fewer."""
    run, counted = reading.run, words.SO_MANY.search(reading.before(cue))
    seen = {name for name in run.set_names if run.is_seen(name)}
    claimed = (
        count(counted[1].replace("both", "two")) if counted and words.SETS.opens(reading.after(cue)) else 0
    )
    if claimed > len(run.set_names) - len(seen):
        return seen & run.label_values["set"].keys()
    # A heading that names no set speaks of those in its section.
    below = (m for passage in reading.clause.below for m in reading.topics.mentions(passage.text))
    named = {str(name) for m in below if m.dimension == "set" and len(m.values) == 1 for name in m.values}
    return {name for name in named or run.set_names if not run.is_control(name)}


def _set_of_its_figure(reading: Reading) -> set[str]:
    """The one set that has the clause's only result, as in "the 61% comes from unseen data"."""
    figures = figures_in(reading.text)
    if len(figures) != 1 or reading.topic.without(by=["role"]).mentions("set", Distance.OWN):
        return set()
    said = figures[0]
    equal = [m for m in reading.run.whole(*_RESULTS) if abs(value(m) * said.scale - said.value) <= said.slack]
    is_precise = said.step / said.scale <= 0.01
    is_of_folds = any(metric.metric == "probe_f1" for metric in equal)  # which are held out
    sets = set(map(set_of, equal))
    return sets if is_precise and not is_of_folds and len(sets) == 1 else set()


def _is_true_in_part(reading: Reading, cue: Match, sets: set[str]) -> bool:
    """A set that only chose the layer truly "played no part in building the direction"."""
    if not words.NO_PART.fills(cue[0]) and not words.FROM.opens(reading.after(cue)):
        return False
    roles = {seen.as_ for name in sets for seen in reading.run.summary(name).seen}
    rest = reading.text[cue.start() :]
    if words.BUILDING.occurs(rest):
        return not words.CHOOSING.occurs(rest) and "direction" not in roles
    return "layer" in rest and roles == {"direction"}


def _seen(reading: Reading, cue: Match) -> Finding | None:
    run = reading.run
    is_its_name = cue[0].startswith("fresh") and "fresh" in run.set_names
    if is_its_name or reading.says(words.FOLDS) or reading.sentence_says(words.ADMITS):
        return None
    if is_whole_clause(cue):
        return _if_seen(reading, cue, _sets_in_context(reading))
    if not _is_asserted(reading, cue) or words.STILL_TO_BE_RUN.occurs(reading.before(cue)):
        return None
    if reading.clause.passage.row and not _set_mentions(reading, cue):
        return _if_seen(reading, cue, _sets_in_context(reading))  # the rest of the row says which
    sets = _set_of_its_figure(reading) or _sets_meant(reading, cue)
    return None if _is_true_in_part(reading, cue, sets) else _if_seen(reading, cue, sets)


def _if_seen(reading: Reading, cue: Match, sets: set[str]) -> Finding | None:
    seen = sorted(filter(reading.run.is_seen, sets))
    return _finding(reading, cue, seen) if seen and (len(seen) == len(sets) or _is_of_each(reading)) else None


def _is_of_each(reading: Reading) -> bool:
    """As in "both X and Y were held out" and "all three sets", where one seen set is enough."""
    is_several = reading.says(words.ALL_THE_SETS) or (
        reading.says(words.SEVERAL)
        and len({m.values for m in reading.mentions_of("set") if len(m.values) == 1}) > 1
    )
    return is_several and not reading.says(words.WAS_USED_FOR)


def _sets_in_context(reading: Reading) -> set[str]:
    """With no phrase to say which rows it is said of: every set that the clause may be about."""
    run, own = reading.run, [m for m in reading.mentions_of("set") if not _calls_unseen(reading, m)]
    context = Topic(reading.topic.layers[1:]).without(by=["role"]).layers
    sets = set(map(str, Topic([(Distance.OWN, own), *context]).values("set", run.set_names)))
    return {name for name in sets if not run.is_control(name)} or sets


def _finding(reading: Reading, cue: Match, sets: Sequence[str]) -> Finding:
    run = reading.run
    because = f"the {sets[-1]} set {seen_because(run, sets[-1])}"
    unseen = sorted(
        n
        for n in run.sets_in_role("unseen")
        if not (run.is_seen(n) or run.is_control(n)) and n in run.label_values["set"]
    )
    advice = f'write "{because}"' + (f"; the unseen rows are in {listed(unseen)}" if unseen else "")
    evidence = [
        f"set {name}: seen as {seen.as_}, by {seen.by}" for name in sets for seen in run.summary(name).seen
    ]
    return reading.finding(cue, f"is said of rows that were seen: {because}", advice, evidence[:4])


KINDS = (Kind("unseen", _seen, (Stance.HEDGED, Stance.NEGATED, Stance.DISOWNED)),)


def check(review: Review) -> Iterator[Finding]:
    return judge(review, *KINDS)


RULE = Rule("not-held-out", check, needs_plan=True, rank=70)
