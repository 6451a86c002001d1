"""Claims about every row, or every layer, set, amplitude, pooling, model or seed, of a run."""

from collections.abc import Iterator, Sequence

from harness.auditor.claims import criteria, movement
from harness.auditor.claims.comparison import contests, siblings
from harness.auditor.claims.kind import is_whole_clause
from harness.auditor.claims.metric_words import EMBEDDER, RANDOM, SHUFFLES
from harness.auditor.claims.reading import Match, Reading
from harness.auditor.claims.support import ABSOLUTE, MOST, SWEPT, Support, cited, dose_of, set_of
from harness.auditor.claims.topic import Distance
from harness.auditor.claims.words import every as words
from harness.auditor.claims.words.common import FIGURE
from harness.auditor.claims.words.removal import DESTROYS, RESTORES, VANISHES
from harness.auditor.claims.words.verdict import PASSES, SOME_OF
from harness.auditor.finding import Finding
from harness.auditor.numbers import read_numbers
from harness.results import Metric, value

ALIKE = 0.75  # of the best value, for "equally well"
USABLE_F1 = 0.6
NO_ERRORS = 0.995
OVERLAPPING = (0.2, 0.8)  # AUCs at which the two labels' readings are plainly mixed
ROUNDING = 0.03
_EFFECTS = ("removed_gap", "random_p", "test_f1", "recovered", "sign_coherent", "shuffled_p")


def no_exception(reading: Reading, cue: Match, evidence: Sequence[str]) -> Finding | None:
    message = "allows no exception, which the run does not bear out"
    advice = "give the count that it held for, and name the exceptions"
    return reading.finding(cue, message, advice, evidence[:4]) if evidence else None


def _is_exempt(reading: Reading) -> bool:
    return reading.sentence_says(words.EXCEPT) or words.METHOD.occurs(words.WE_TRIED.blank(reading.text))


def every_row(reading: Reading, cue: Match) -> Finding | None:
    gives_a_count = is_whole_clause(cue) and reading.says(SOME_OF)
    if gives_a_count or _is_exempt(reading) or reading.says(words.ON_AVERAGE):
        return None
    return no_exception(reading, cue, rows_against(reading) or _not_shown_for_each(reading))


def _not_shown_for_each(reading: Reading) -> list[str]:
    kinds = reading.kinds
    if reading.says(words.READABLE) and (shares := reading.narrow("readable", within=Distance.SENTENCE)):
        return cited(share for share in shares if value(share) < 1)
    if kinds == {"steer"}:
        return cited(_moved_backwards(reading))
    if kinds == {"probe"}:
        return _probe_errs(reading)
    if _of_pairs(reading, "gap"):
        if reading.says(words.NARROWS, words.SAME_SIGN, words.HALF) or _is_unedited(reading):
            return []  # each pair's own values have answered that
        if not reading.says(words.UNDER_AN_EDIT, words.WORKS):
            return cited(_lacking_the_gap(reading))
        grown = (share for share in _of_pairs(reading, "removed_gap") if value(share) <= 0)
        return cited([*filter(value, _on_targets(reading, "flipped")), *grown] or _lacking_the_gap(reading))
    counts = _on_targets(reading, "flipped", "backwards")
    is_counted = counts and reading.says(words.SAME_SIGN, words.MOVES)
    if is_counted or any(value(auc) >= NO_ERRORS for auc in _on_targets(reading, "auc")):
        return []
    return _on_means_alone(_on_targets(reading, "removed_gap", "recovered", "gap"))


def _is_unedited(reading: Reading) -> bool:
    return reading.says(words.SHOWS_THE_GAP) and not reading.says(words.UNDER_AN_EDIT, words.NARROWS)


def _probe_errs(reading: Reading) -> list[str]:
    scores = reading.narrow("probe_f1", "probe_accuracy", "test_f1", within=Distance.HEADING)
    return cited(scores) if all(value(score) < NO_ERRORS for score in scores) else []


def _on_means_alone(metrics: Sequence[Metric]) -> list[str]:
    return [f"{line}, on means alone" for line in cited(metrics)]


def _on_targets(reading: Reading, *names: str, within: Distance = Distance.HEADING) -> list[Metric]:
    run, named = reading.run, reading.named("set")
    metrics = run.selection(*names).in_sets(lambda name: name in named or not run.is_control(name))
    within = Distance.SECTION if reading.sentence_says(words.POINTS_BACK) else within
    return list(reading.topic.without("metric", "label", "pair").among(metrics, within))


def _of_pairs(reading: Reading, name: str) -> list[Metric]:
    """Each pair's own value, on the sets that the clause is about."""
    sets = set(map(set_of, _on_targets(reading, "gap", "removed_gap")))
    values = reading.run.selection(name).in_sets(sets.__contains__)
    pairs = values.having("pair", values.labels("pair") - {None})
    return list(reading.topic.without("metric", "label", "pair", "set").among(pairs, Distance.SENTENCE))


def rows_against(reading: Reading) -> list[str]:
    """The logged values that go against "every one", for the step that the clause is about."""
    kinds = reading.kinds
    if _is_unedited(reading) and ((lacking := _lacking_the_gap(reading)) or "steer" not in kinds):
        return cited(lacking)
    if "probe" in kinds and reading.says(words.CLASSIFIES):
        return _probe_errs(reading)
    if kinds == {"probe"} and reading.says(words.WORKS, words.READS):
        tests = reading.run.select("test_f1")
        return cited(test for test in tests if value(test) < USABLE_F1 or not reading.run.stands(test))
    is_removal = "ablate" in kinds and reading.says(words.NARROWS)
    if "steer" in kinds and reading.says(words.MOVES, words.WORKS) and not is_removal:
        backwards = _moved_backwards(reading)
        if backwards or "ablate" not in kinds:
            return cited(backwards)
    is_of_patching = kinds == {"patch"} and reading.says(words.WORKS, words.SWITCHES, words.MOVES)
    if is_of_patching and not any(movement.rankings(reading.clause)):
        return _on_means_alone(reading.narrow("recovered"))
    return cited(_against_removal(reading)) if "ablate" in kinds else []


def _moved_backwards(reading: Reading) -> list[Metric]:
    shares = _on_targets(reading, "backwards", within=Distance.SENTENCE)
    shares = [share for share in shares if share.labels.get("step") not in reading.run.rivals] or shares
    if reading.says(words.THE_LARGEST_DOSE):
        largest = max(map(dose_of, shares), default=0)
        shares = [share for share in shares if dose_of(share) == largest]
    if "positive" in reading.text:
        shares = [share for share in shares if not str(share.labels.get("amplitude")).startswith("-")]
    # If the words may be about either of two edits, one with no exception earns them.
    against = list(filter(value, shares))
    steps = [{share.labels.get("step") for share in some} for some in (shares, against)]
    return against if steps[0] == steps[1] else []


def _lacking_the_gap(reading: Reading) -> list[Metric]:
    pairs, whole = _of_pairs(reading, "gap"), _on_targets(reading, "gap")
    against = [gap for gap in pairs if whole and value(gap) * value(whole[0]) <= 0]
    mixed = [auc for auc in _on_targets(reading, "auc") if OVERLAPPING[0] < value(auc) < OVERLAPPING[1]]
    return [*(against if pairs else mixed), *filter(value, _on_targets(reading, "no_effect"))]


def _against_removal(reading: Reading) -> list[Metric]:
    run, shares = reading.run, _of_pairs(reading, "removed_gap")
    flips = list(filter(value, _on_targets(reading, "flipped")))
    if reading.says(words.SAME_SIGN):
        return flips
    if (floor := _floor(reading)) is not None:
        return [share for share in shares if value(share) < floor]
    grown = [share for share in shares if value(share) <= 0]
    if reading.says(words.NARROWS) and shares:
        return grown  # a flipped pair's gap may still have shrunk
    missed = [share for share in shares if not run.is_void and not run.stands(share)]
    return [*flips, *grown, *missed] if reading.says(words.WORKS, words.NARROWS) else []


def _floor(reading: Reading) -> float | None:
    """The share that each pair is said to have lost."""
    if reading.says(words.HALF):
        return MOST
    if reading.says(DESTROYS, VANISHES):
        return ABSOLUTE
    said = [n for n in read_numbers(reading.text) if (n.fraction or n.unit == "percent") and not n.part]
    if len(said) == 1 and said[0].relation != "below" and reading.says(words.NARROWS):
        return said[0].value / said[0].scale - ROUNDING
    return None


def every_setting(reading: Reading) -> Finding | None:
    """As in "at every layer", "on all three tasks" and "under both poolings"."""
    if reading.says(words.FALLS_SHORT) or reading.sentence_says(FIGURE):
        return None
    for dimension, phrases in words.EVERY_SETTING.items():
        is_spoken_of = f"{dimension}s" in reading.previous + reading.clause.sentence
        cue = reading.claim(phrases) or (reading.claim(words.THEM_ALL) if is_spoken_of else None)
        if not cue or _is_exempt(reading) or not _means_them_all(reading, dimension, cue):
            continue
        compared = _lines_missed(reading, dimension) or _comparisons_against(reading, dimension)
        evidence = _effects_against(reading, dimension) if compared is None else compared
        if found := no_exception(reading, cue, evidence):
            return found
    return None


def _means_them_all(reading: Reading, dimension: str, cue: Match) -> bool:
    run = reading.run
    if dimension == "pooling":
        return "pool" in reading.clause.sentence + reading.previous
    if dimension != "set" or not cue[0].startswith("both") or words.OF_THE_TESTS.occurs(cue[0]):
        return True
    probes = run.steps_of("probe")
    targets = [name for name in run.label_values["set"] if not run.is_control(str(name))]
    return len(probes if len(probes) > 1 else targets) <= 2


def _across(reading: Reading, dimension: str, name: str) -> list[Metric]:
    """The values that the clause is about, at every setting of the dimension."""
    topic = reading.topic.without(dimension, "metric", *(["step"] if dimension == "set" else []))
    return topic.narrow(reading.run.whole(name), Distance.OWN)


def _lines_missed(reading: Reading, dimension: str) -> list[str]:
    """Where a criterion's line, said to be met everywhere, is not."""
    run = reading.run
    if dimension == "set" or not reading.says(PASSES):
        return []
    about = criteria.named(run, reading.text, reading.topic, Distance.OWN)
    return cited(
        metric
        for criterion in filter(None, map(run.criteria.get, about))
        if not criterion.minus
        for metric in _across(reading, dimension, criterion.metric)
        if dimension in metric.labels
        and not criterion.meets(abs(value(metric)) if criterion.abs else value(metric))
    )


def _comparisons_against(reading: Reading, dimension: str) -> list[str] | None:
    """Where a win that is claimed everywhere was not won. None if the clause compares nothing."""
    run, rankings = reading.run, list(movement.rankings(reading.clause))
    wins = any(ranking.sign > 0 for ranking in rankings)
    is_a_probe_s_win = reading.says(words.WINS) and run.steps_of("probe") and not reading.named("pooling")
    if (reading.says(EMBEDDER) and (wins or reading.says(words.WINS))) or (is_a_probe_s_win and not wins):
        if dimension == "layer":
            curve = (
                (f1, run.beside(f1, "embedder_f1", "layer", "pooling"))
                for f1 in _across(reading, dimension, "layer_f1")
            )
            return cited(f1 for f1, embedder in curve if embedder and value(f1) <= value(embedder))
        return cited(
            margin for margin in _across(reading, dimension, "embedder_margin") if value(margin) <= 0
        )
    for control, name in ((SHUFFLES, "shuffled_p"), (RANDOM, "random_p")):
        if wins and reading.says(control) and run.select(name) and dimension not in ("layer", "amplitude"):
            return cited(p for p in _across(reading, dimension, name) if not run.is_significant(p))
    if not rankings:
        return None
    pairs = contests(reading, rankings[0].left, rankings[0].right, merit=rankings[0].merit)
    return cited(pair.first for pair in pairs if pair.difference * rankings[0].sign < 0)


def _effects_against(reading: Reading, dimension: str) -> list[str]:
    run = reading.run
    is_a_curve = (
        dimension == "layer" and any(movement.moves(reading.clause)) and not reading.says(words.UNDER_AN_EDIT)
    )
    if is_a_curve or not reading.says(
        words.WORKS, words.NARROWS, words.READS, words.MOVES, words.HALF, words.EQUALLY, RESTORES
    ):
        return []
    if dimension == "amplitude" or (dimension == "set" and reading.says(words.SAME_SIGN)):
        within = Distance.PARAGRAPH if dimension == "amplitude" else Distance.OWN
        signs = _on_targets(reading, "sign_coherent", "flipped", within=within)
        return cited(m for m in signs if (value(m) < 1 if m.metric == "sign_coherent" else value(m) > 0))
    if dimension == "set" and reading.says(words.WORKS) and not run.is_void:
        steps = reading.steps(Distance.OWN)
        if missed := [
            n for n, c in run.missed.items() if c.labels.get("step") in steps and c.metric in _EFFECTS
        ]:
            return [criteria.shown(run, name) for name in missed]
    if dimension != "layer" and reading.says(words.READS) and run.select("shuffled_p"):
        return cited(p for p in _across(reading, dimension, "shuffled_p") if not run.is_significant(p))
    only_shrinks = reading.says(words.NARROWS) and not reading.says(words.HALF)
    weak = cited(_weak_members(reading, dimension, 0 if only_shrinks else MOST))
    return weak or ([] if only_shrinks or dimension not in SWEPT else _missed_cases(run, dimension))


def _weak_members(reading: Reading, dimension: str, floor: float) -> Iterator[Metric]:
    names = ("candidate", "removed_gap", "recovered", "layer_f1", "probe_f1")
    equally = reading.says(words.EQUALLY)
    for group in siblings(reading, reading.topic, names, dimension):
        members = [metric for metric in group.values() if not reading.run.is_control(set_of(metric))]
        best = max(map(value, members), default=0)
        for member in members:
            line = best * ALIKE if equally else USABLE_F1 if "f1" in member.metric else floor
            if value(member) <= line < best:
                yield member


def _missed_cases(run: Support, dimension: str) -> list[str]:
    cases = ((name, case) for name in run.not_passed for case in run.judgments[name].cases)
    return [f"{name}: {c.verdict} for {c.labels.get(dimension)}" for name, c in cases if c.verdict != "pass"]
