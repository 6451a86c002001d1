"""The step from plan to metrics, on a tiny model, against plain PyTorch and scikit-learn."""

import json
import subprocess
import sys

import msgspec
import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModelForCausalLM, AutoTokenizer, BertConfig, BertModel

from harness.data.sets import read_sets
from harness.engine.embedder import Embedder
from harness.errors import InputError
from harness.plan.reading import read_plan
from harness.prompts.prompt import ModelFiles
from harness.results import Criterion, Metric
from harness.steps.lab import Lab
from harness.steps.probe import Probe
from tests.data.studies import as_csv
from tests.tiny import tiny_model, tiny_tokenizer

EMBEDDER_LIMIT = 24
CUES = {"cat": "good", "dog": "bad", "eel": "yes"}
FILLERS = ["the", "film", "story", "rule", "house", "user", "was", "left", "early"]


def notes(count, labels=tuple(CUES), seed=0):
    rng, rows = np.random.default_rng(seed), [("label", "text")]
    for label in np.resize(labels, count):
        words = [*rng.choice(FILLERS, 6), *([CUES[label]] if rng.random() < 0.8 else [])]
        rows.append((label, " ".join(rng.permutation(words)) + "."))
    return rows


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    tiny_model(folder / "model")
    tokenizer = tiny_tokenizer()
    tokenizer.pad_token = tokenizer.eos_token
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    embedder = folder / "embedder"
    BertModel(BertConfig(vocab_size=len(tokenizer), initializer_range=0.5, **sizes)).save_pretrained(embedder)
    tokenizer.save_pretrained(embedder)
    (embedder / "1_Pooling").mkdir()
    settings = {
        "modules.json": [
            {"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.Transformer"},
            {"idx": 1, "name": "1", "path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
        ],
        "1_Pooling/config.json": {"word_embedding_dimension": 16, "pooling_mode": "cls"},
        "sentence_bert_config.json": {"max_seq_length": EMBEDDER_LIMIT},
    }
    for name, content in settings.items():
        (embedder / name).write_text(json.dumps(content))
    return {name: ModelFiles(str(folder / name), "0", local=True) for name in ("model", "embedder")}


def probe_of(folder, models, sets, readout=None, **step):
    for name, rows in sets.items():
        (folder / f"{name}.csv").write_text(as_csv(rows))
    data = {
        "format": 1,
        "model": {"id": "model"},
        "sets": {name: {"file": f"{name}.csv"} for name in sets},
        "readouts": {"frame": readout or {}},
        "steps": {"p": {"kind": "probe", "set": "main", **({"readout": "frame"} if readout else {}), **step}},
        "criteria": {"c": {"step": "p", "metric": "words_f1", "above": 0.5}},
    }
    (folder / "plan.yaml").write_text(json.dumps(data))
    plan = read_plan(folder / "plan.yaml", {"probe": Probe.schema})
    row_sets, problems = read_sets(plan)
    assert not problems and not plan.problems
    return Probe("p", plan.data, row_sets), Lab(plan, models, "2020-01-01")


def run(probe, lab):
    assert not list(probe.problems(lab))
    readings = json.loads(json.dumps(probe.collect(lab, []), default=np.ndarray.tolist))
    scored = probe.score(readings, None)
    assert msgspec.json.decode(msgspec.json.encode(scored.metrics), type=list[Metric]) == scored.metrics
    return readings, scored


def metric(scored, name, **labels):
    (found,) = [m for m in scored.metrics if (m.metric, m.labels) == (name, labels)]
    return found


def plain_activations(models, rows):
    """Pooling → [layers, rows, width]."""
    model = AutoModelForCausalLM.from_pretrained(models["model"].location).model
    model.norm = torch.nn.Identity()
    tokenizer = AutoTokenizer.from_pretrained(models["model"].location)
    with torch.no_grad():
        inputs = (tokenizer(row.text, return_tensors="pt") for row in rows)
        states = [torch.cat(model(**own, output_hidden_states=True).hidden_states).double() for own in inputs]
    poolings = {"last": lambda state: state[:, -1], "mean": lambda state: state[:, 1:].mean(1)}
    return {name: np.stack([pool(state) for state in states], axis=1) for name, pool in poolings.items()}


def plain_embeddings(models, texts):
    location = models["embedder"].location
    model, tokenizer = BertModel.from_pretrained(location), AutoTokenizer.from_pretrained(location)
    with torch.no_grad():
        inputs = (
            tokenizer(t, return_tensors="pt", truncation=True, max_length=EMBEDDER_LIMIT) for t in texts
        )
        return np.array([model(**own).last_hidden_state[0, 0].numpy() for own in inputs], dtype=float)


def plain_f1(features, labels, train, test, first=StandardScaler):
    model = make_pipeline(first(), LogisticRegression(class_weight="balanced", tol=1e-8, max_iter=10_000))
    return f1_score(
        labels[test], model.fit(features[train], labels[train]).predict(features[test]), average="macro"
    )


@pytest.fixture(scope="module", params=[2, 3], ids=["two labels", "three labels"])
def study(request, tmp_path_factory, models):
    labels = tuple(CUES)[: request.param]
    sets = {"main": notes(90, labels), "fresh": notes(30, labels, seed=1)}
    probe, lab = probe_of(tmp_path_factory.mktemp("study"), models, sets, embedder="embedder", test=["fresh"])
    readings, scored = run(probe, lab)
    rows = (*probe.rows, *probe.sets["fresh"].rows)
    folds = np.array(readings["folds"] + [-1] * 30)
    return probe, scored, plain_activations(models, rows), np.array([row.label for row in rows]), folds


def by_fold(features, labels, folds, first=StandardScaler):
    return np.array(
        [plain_f1(features, labels, (folds != f) & (folds >= 0), folds == f, first) for f in range(5)]
    )


@pytest.mark.parametrize("pooling", ["last", "mean"])
def test_the_curve_and_the_test_score_equal_a_plain_pipeline(study, pooling):
    probe, scored, activations, labels, folds = study
    curve = [by_fold(rows, labels, folds).mean() for rows in activations[pooling]]
    found = [metric(scored, "layer_f1", pooling=pooling, layer=layer).value for layer in range(5)]
    assert found == pytest.approx(curve, abs=0.005)
    best = probe.layer_for({"pooling": pooling}, scored.metrics)
    assert best == np.argmax(curve)
    expected = plain_f1(activations[pooling][best], labels, folds >= 0, folds < 0)
    assert metric(scored, "test_f1", pooling=pooling, set="fresh").value == pytest.approx(expected, abs=0.005)


def test_the_nested_score_and_the_baselines_equal_plain_pipelines(study, models):
    probe, scored, activations, labels, folds = study
    nested = []
    for fold in range(5):
        train = (folds != fold) & (folds >= 0)
        inner = [
            np.mean([plain_f1(rows, labels, train & (folds != f), folds == f) for f in range(5) if f != fold])
            for rows in activations["mean"]
        ]
        nested.append(plain_f1(activations["mean"][np.argmax(inner)], labels, train, folds == fold))
    labels, folds = labels[:90], folds[:90]
    embedder = by_fold(plain_embeddings(models, probe.texts), labels, folds).mean()
    words = by_fold(np.array(probe.texts), labels, folds, TfidfVectorizer).mean()
    found = [metric(scored, name, pooling="mean").value for name in ("probe_f1", "embedder_margin")]
    found += [metric(scored, name).value for name in ("embedder_f1", "words_f1")]
    assert found == pytest.approx([np.mean(nested), np.mean(nested) - embedder, embedder, words], abs=0.005)


def test_a_planted_word_beats_the_shuffles_and_constant_features_do_not(study):
    probe, scored, *_ = study
    shuffled, real = metric(scored, "shuffled_f1", pooling="mean"), metric(scored, "probe_f1", pooling="mean")
    assert (len(shuffled.random), shuffled.value) == (19, pytest.approx(np.mean(shuffled.random)))
    assert metric(scored, "shuffled_p", pooling="mean").value == 0.05
    assert real.n == 90 and shuffled.value < real.interval[0] < real.value
    assert metric(scored, "layer_f1", pooling="last", layer=0).value < 0.34
    assert scored.texts["Words that predict the label cat almost alone"] == ["good"]
    assert {m.metric for m in scored.metrics} == probe.given.keys()
    assert all(set(m.labels) == set(probe.given[m.metric].labels) for m in scored.metrics)


def test_cut_texts_and_leaks_are_reported(tmp_path, models, capfd):
    rows = [*notes(20, ("cat", "dog")), ("cat", "the film was good " * 10), ("dog", "two Dogs")]
    probe, lab = probe_of(
        tmp_path, models, {"main": rows}, embedder="embedder", layers=[1], pooling=-2, folds=2
    )
    capfd.readouterr()
    _, scored = run(probe, lab)
    assert (metric(scored, "embedder_cut").value, metric(scored, "leaks").value) == (1, 1)
    assert "cut 1 of the texts" in scored.notes[0]
    assert scored.texts["Words that survived masking"] == ["Dogs"]
    assert probe.layer_for({}, scored.metrics) == probe.layer_for({"pooling": -2}, scored.metrics) == 1
    assert capfd.readouterr() == ("", "")


def test_the_baselines_read_every_column_that_the_model_does(tmp_path, models):
    rows = [("label", "text", "aside"), ("cat", "a", "dog")]
    probe, _ = probe_of(tmp_path, models, {"main": [*rows, ("dog", "b", "c")]}, {"prompt": "{aside}: {text}"})
    assert (sorted(probe.texts), [leak.word for leak in probe.leaks()]) == (["c\nb", "dog\na"], ["dog"])


def test_overflow_gives_a_count_and_no_score(tmp_path, models, monkeypatch):
    probe, lab = probe_of(tmp_path, models, {"main": notes(15)}, layers=[1], pooling="last")
    activations = np.ones((1, 1, 15, 4), np.float32)
    activations[0, 0, 3] = np.inf
    monkeypatch.setattr(lab, "activations", lambda *_: activations)
    _, scored = run(probe, lab)
    assert {m.metric: m.value for m in scored.metrics} == {"leaks": 0, "non_finite": 1}


@pytest.mark.parametrize(
    ("sets", "step", "said"),
    [
        ({"main": notes(14)}, {}, "5 groups of each label, but in the set 'main' 'eel' has 4"),
        ({"main": notes(10, ("cat",))}, {}, "only the label 'cat'"),
        ({"main": [("text",), ("a",)]}, {}, "no labels"),
        ({"main": notes(15)}, {"layers": [2, 5]}, "layer 5 is out of range"),
        ({"main": notes(15)}, {"pooling": [40]}, "too few tokens for pooling 40"),
        ({"main": notes(10, ("cat", "dog")), "t": notes(3, seed=1)}, {"test": ["t"]}, "never saw: 'eel'"),
        ({"main": notes(15), "t": notes(1)}, {"test": ["t"]}, "t.csv:2"),
    ],
)
def test_what_would_stop_a_probe_is_found_without_the_model(tmp_path, models, sets, step, said):
    probe, lab = probe_of(tmp_path, models, sets, **step)
    (problem,) = probe.problems(lab)
    assert said in problem.message and "plan.yaml:1:" in problem.place


def test_a_prompt_too_long_is_refused(tmp_path, models):
    probe, lab = probe_of(tmp_path, models, {"main": [*notes(15), ("cat", "good " * 600)]})
    with pytest.raises(InputError, match="too long"):
        list(probe.problems(lab))


@pytest.mark.parametrize(("rows", "shuffles", "least"), [(10, 99, 1 / 16), (40, 9, 0.1), (40, 19, 0.05)])
def test_the_least_p_value_depends_on_rows_and_shuffles(tmp_path, models, rows, shuffles, least):
    probe, _ = probe_of(tmp_path, models, {"main": notes(rows, ("cat", "dog"))}, shuffles=shuffles)
    assert probe.range_of(Criterion("shuffled_p", {}, {"at_most": 0.05})) == pytest.approx((least, 1))


def test_another_step_must_say_which_poolings_layer_it_takes(tmp_path, models):
    probe, _ = probe_of(tmp_path, models, {"main": notes(15)}, layers=[3, 1])
    assert probe.layer_refusal({"pooling": "mean"}) is None
    for reference in ({}, {"pooling": -2}):
        assert "last, mean" in probe.layer_refusal(reference)


def test_an_embedder_that_does_not_load_is_explained(tmp_path):
    with pytest.raises(InputError, match="the embedder could not be loaded"):
        Embedder(ModelFiles(str(tmp_path), "0", local=True), "cpu")


def test_the_step_is_declared_without_heavy_libraries():
    code = "import sys, harness.steps.probe; print({'sklearn', 'scipy', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
