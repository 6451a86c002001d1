"""The probe's piece of the schema, and its metrics."""

from harness.plan.definitions import ref, some, typed
from harness.steps.base import POSITIVE, SHARE, Measure, step_schema

_KEYS = {
    "set": ref("name", "The set to probe. It needs two or more labels."),
    "readout": ref("name", "The readout that frames each text. By default, the bare text."),
    "layers": ref("layer_list", default="all"),
    "pooling": {
        "description": "How a prompt's activations become one vector: one way, or a list of them.",
        "anyOf": [ref("pooling"), some(ref("pooling"))],
        "default": ["last", "mean"],
    },
    "folds": typed("integer", "How many stratified, grouped folds.", minimum=2, maximum=20, default=5),
    "embedder": ref("name", "The sentence-transformers model to beat: a hub name or a folder."),
    "shuffles": typed("integer", "How many shuffles of the labels.", minimum=0, maximum=9999, default=19),
    "test": some(ref("name"), minItems=0, description="Sets to score the fitted probe on.", default=[]),
}
SCHEMA = step_schema(
    "Fits a linear probe at each layer, against an embedder, TF-IDF and shuffled labels.", _KEYS, "set"
)

MARGIN = (-1.0, 1.0)
_POOLED = ("pooling",)
MEASURES = {
    "layer_f1": Measure("macro F1 at a layer, averaged over folds", ("pooling", "layer"), SHARE),
    "best_layer": Measure("the layer with the highest `layer_f1`", _POOLED, POSITIVE),
    "probe_f1": Measure("macro F1, with the layer chosen inside each training fold", _POOLED, SHARE),
    "probe_accuracy": Measure("accuracy, with the layer chosen inside each training fold", _POOLED, SHARE),
    "test_f1": Measure("macro F1 on a test set, fitted on the whole set", ("pooling", "set"), SHARE),
    "embedder_f1": Measure("macro F1 from the embedder's vectors", (), SHARE),
    "embedder_margin": Measure("`probe_f1` − `embedder_f1`", _POOLED, MARGIN),
    "embedder_cut": Measure("how many texts were too long for the embedder to read whole", (), POSITIVE),
    "words_f1": Measure("macro F1 from TF-IDF", (), SHARE),
    "shuffled_f1": Measure("the mean peak of `layer_f1` with shuffled labels", _POOLED, SHARE),
    "shuffled_p": Measure("the p-value of the curve's peak among the shuffles' peaks", _POOLED, SHARE),
    "leaks": Measure("rows in which a masked word or a label's name survives", (), POSITIVE),
}
# Metric → the key of the step without which it is not given.
NEEDS = {
    **dict.fromkeys(("embedder_f1", "embedder_margin", "embedder_cut"), "embedder"),
    **dict.fromkeys(("shuffled_f1", "shuffled_p"), "shuffles"),
    "test_f1": "test",
}
