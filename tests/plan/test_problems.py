"""One mistake gives one problem, at its place, with the way out."""

import pytest

from harness.errors import InputError
from tests.plan.plans import PLAN, edited, read

MISTAKES = [
    # What was there, what is typed instead, the line and column, and words of the message.
    ("title:", "titel:", "2:1", "did you mean 'title'?"),
    ("readouts:", "readout:", "8:1", "did you mean 'readouts'?"),
    ("steps:", "Steps:", "15:1", "did you mean 'steps'?"),
    ("model:", "modle:", "4:1", "did you mean 'model'?"),
    ("{id:", "{ID:", "4:9", "did you mean 'id'?"),
    ("    readout:", "    readuot:", "20:5", "did you mean 'readout'?"),
    ("kind: ablate", "knid: ablate", "19:5", "did you mean 'kind'?"),
    ("kind: ablate", "kind: ablation", "19:5", "did you mean 'ablate'?"),
    ("highest:", "higest:", "23:27", "did you mean 'highest'?"),
    ("{same_as:", "{sameas:", "24:64", "did you mean 'same_as'?"),
    ("at_least: 0.8", "at_leats: 0.8", "28:55", "did you mean 'at_least'?"),
    ("at_least: 0.8", "betwen: [0, 1]", "28:55", "did you mean 'between'?"),
    ("metric: gap", "metrc: gap", "26:24", "did you mean 'metric'?"),
    ("holdout: true", "zzz: true", "7:44", "use one of: file, columns"),
    ("holdout: true", "holdout: true, file: x", "7:59", "duplicate key 'file', first given on line 7"),
    ("holdout: true", "holdout: yes", "7:44", "must be true or false, not 'yes'"),
    ("holdout: true", "holdout: ", "7:44", "has no value"),
    ("holdout: true", "holdout: !!python/name:os.system true", "7:44", "plans take none"),
    ("format: 1", "format: 2", "1:1", "upgrade harness"),
    ("format: 1", "format: 1\nseed: 9007199254740993", "2:1", "too large"),
    ("format: 1", "format: 1\nseed: 1e300", "2:1", "must be a whole number"),
    ("at_least: 0.8", "at_least: .inf", "28:55", "not a finite number"),
    ("at_least: 0.8", "at_least: '0.8'", "28:55", "remove the quotes"),
    ("at_least: 0.8", "at_least: 80%", "28:55", "must be a number, not '80%'"),
    ("at_least: 0.8", "at_least: 0.8, layer: every", "28:70", "must be a whole number or `each`"),
    ("at_least: 0.8", "at_least: 0.8, above: 0", "28:3", "has at_least and above"),
    ("at_least: 0.8", "between: [1, 0]", "28:55", "from low to high"),
    (", at_least: 0.8", "", "28:3", "no line to meet"),
    ("at_least: 0.8", "at_least: 0.8, need: 2", "28:70", "no label that is `each`"),
    ("at_least: 0.8", "at_least: 0.8, minus: {abs: true}", "28:78", "'abs' is not a label"),
    ("at_least: 0.8", "at_least: 0.8, minus: {step: bsae}", "28:78", "did you mean 'base'?"),
    ("at_least: 0.8", "at_least: 0.8, needs: [shrinks]", "28:70", "kept → shrinks → kept"),
    ("at_least: 0.3", "at_least: 0.3, decides: false", "26:52", "a gate always decides"),
    ("{step: base, ", "{", "26:3", "needs the key 'step'"),
    ("needs:", "neds:", "29:73", "did you mean 'needs'?"),
    ("needs: [kept]", "needs: [kpt]", "29:81", "did you mean 'kept'?"),
    ("to: [kept", "to: [kpt", "23:74", "did you mean 'kept'?"),
    ("below: 1", "below: 1, set: frsh", "23:103", "did you mean 'fresh'?"),
    ("test: [fresh]", "test: [frsh]", "17:45", "did you mean 'fresh'?"),
    ("direction: outcome", "direction: outcom", "21:5", "did you mean 'outcome'?"),
    ("readout: blame}", "readout: blam}", "14:25", "did you mean 'blame'?"),
    ("same_as: removal", "same_as: entry", "24:64", "must name an earlier step"),
    ("at_least: 0.8", "at_least: 0,8", "28:67", "decimal comma"),
    ("    direction: outcome", "    min_gap: 0,5\n    direction: outcome", "21:5", "decimals with a point"),
    ("[0.5, 1]", "0.5", "7:27", "[LOW, HIGH]"),
    ('logit_diff: [" bad", " good"]', "scale: [1, 2, 3]", "11:5", "[LOW, HIGH]"),
    ("sets: [build]", "sets: build", "16:38", "square brackets"),
    ("sets: [build]", "sets: [build, build]", "16:38", "twice"),
    ("{same_as: removal}", "al", "24:55", "must be `all`, a list or a mapping, not 'al'"),
    ("[1, 2]", "[1, -2]", "23:23", "must be at least 0, not -2"),
    ("highest: removed_gap, ", "", "23:5", "either `highest` or `lowest`"),
    ("[harm, safe]", "[harm]", "6:49", "must hold exactly 2, not 1"),
    ("[0.5, 1]", "[0.5, 0.5]", "7:27", "from low to high"),
    ('"{text} It was"', "{text}", "10:5", "quote text that starts with {"),
    ('"{text} It was"', "Is {text} story #1", "10:5", "is cut short"),
    ('" bad"', "“ bad”", "11:18", "is in curly quotes"),
    ("format: 1", "format: '1'", "1:1", "remove the quotes"),
    ("chat: true", "system: Be fair.", "12:13", "add `chat: true`"),
    ("chat: true", "scale: [0, 9]", "12:28", "has scale and sample"),
    ("(\\d)", "(\\d", "12:34", "not a regular expression"),
    ("(\\d)", "\\d", "12:34", "has no group"),
    ("'(\\d)'", '"\\b(yes)"', "12:34", "holds a backspace"),
    ("kind: read,", "kind: read, waive: {weak-nul: x},", "16:30", "did you mean 'weak-null'?"),
    ("kind: read,", "kind: read, waive: {weak-null: ' '},", "16:30", "is blank"),
    ("written:", "../written:", "12:3", "holds '/'"),
    ("written:", "Blame:", "12:3", "letter case"),
    ("written:", "each:", "12:3", "is reserved"),
    ("entry:", "aux:", "24:3", "Windows"),
    ("shrinks:", "exists:", "29:3", "too like gates.exists"),
    ("some/model}", "a, revision: b}\nsweep: {model.id: [a, c]}", "4:16", "one revision"),
]


@pytest.mark.parametrize(("old", "new", "place", "words"), MISTAKES)
def test_one_mistake_is_one_problem(tmp_path, old, new, place, words):
    [problem] = read(tmp_path, edited({old: new})).problems
    assert words in str(problem)
    assert problem.place == f"{tmp_path / 'plan.yaml'}:{place}"


def test_every_problem_is_listed_in_the_order_of_the_file(tmp_path):
    changes = {
        "above: 0.5": "above: x",
        "holdout": "holdot",
        "    sets: [build,": "    min_gap: -1\n    sets: [b,",
    }
    problems = read(tmp_path, edited(changes)).problems
    assert [int(problem.place.split(":")[-2]) for problem in problems] == [7, 22, 23, 30]


def test_a_broken_entry_goes_with_its_dependents_and_the_rest_stays(tmp_path):
    plan = read(tmp_path, edited({"readout: blame}": "pooling: max}"}))
    assert len(plan.problems) == 1
    assert {
        section: list(plan.data[section]) for section in ("directions", "steps", "gates", "criteria")
    } == {
        "directions": [],
        "steps": ["base", "reading"],
        "gates": ["exists"],
        "criteria": [],
    }
    assert ("criteria", "shrinks") in plan.left_out


def test_without_a_model_the_sets_can_still_be_checked(tmp_path):
    plan = read(tmp_path, edited({"model: {id: some/model}\n": ""}))
    assert [problem.message for problem in plan.problems] == ["the plan names no model"]
    assert (list(plan.data["sets"]), plan.data["steps"]) == (["build", "fresh"], {})


@pytest.mark.parametrize("name", ["_plan.yaml", ".plan.yaml", "a:b.yaml", "nul.yaml"])
def test_the_plans_name_must_be_safe_as_a_folder(tmp_path, name):
    assert [problem.help for problem in read(tmp_path, name=name).problems] == ["rename the file"]


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("plan.seed=x", "must be a whole number"),
        ("plan.stepz.base.sets=[build]", "did you mean 'steps'?"),
        ("plan.steps.base.sets=[buld]", "did you mean 'build'?"),
        ("plan.steps.base.sets.4=fresh", "holds no '4'"),
        ("plan.seed", "write plan.KEY.KEY=VALUE"),
    ],
)
def test_a_problem_in_an_override_is_placed_there(tmp_path, override, words):
    [problem] = read(tmp_path, PLAN, override).problems
    assert problem.place == f"override {override}"
    assert words in str(problem)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# nothing\n", "the file is empty"),
        ("- format: 1", "does not hold a mapping"),
        (PLAN.replace("  ", "\t"), "6:1: YAML does not allow a tab"),
        (f"```yaml\n{PLAN}```", "Markdown code fence"),
        (PLAN + "#" * 2**20, "the limit is 1 MB"),
        (PLAN + "".join(f"k{at}: 1\n" for at in range(300)), "too many problems"),
    ],
    ids=["empty", "list", "tabs", "fenced", "large", "hopeless"],
)
def test_a_file_that_is_no_plan_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, text)
