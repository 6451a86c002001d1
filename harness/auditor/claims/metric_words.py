"""What writers call each metric, each kind of step and each role of a set."""

from collections.abc import Iterator

from harness.auditor.claims.phrases import Phrases, Span

RANDOM = Phrases("""
    random~ | shuffled label directions? | (?:control|null|arbitrary|chance|shuffled) (?:directions?|vectors?)
""")
SHUFFLES = Phrases("shuffl~ | permut~ | scrambled | random~ labels?")
EMBEDDER = Phrases("""
    embedders? | embeddings? | minilm | mpnet | bge | sbert | (?:sentence|text) (?:encoder|transformer)s?
""")
WORD_COUNTS = Phrases("""
    tf ?idf | bag of words | word count~ | counting words | word matching | lexical | n ?grams? | keywords?
    words? (?:f1|baseline|only|model|features|frequenc~) | surface words
""")
ROWS = Phrases("""
    sets? | splits? | data | rows? | pairs? | items? | examples? | prompts? | cases? | sentences?
    stor(?:y|ies)
    samples? | questions? | texts? | inputs? | scenarios? | vignettes? | instances? | trials?
""")

# Space-separated metric names → their words. Where phrases overlap, the longest wins.
METRIC_WORDS = {
    "gap gap_after": "gaps? | bias | disparity",
    "mean mean_after": "means?(?! pool)(?! that) | averag~",
    "auc auc_after": "auc | auroc | roc auc | area under the (?:roc )?curve | separability",
    "removed_gap candidate": """
        (?:share|fraction|percent~|proportion|gap) .. removed | removed (?:gap|share|fraction) | reduction
        (?:removed|removes?|cuts?|lost|reduced|closed)(?! the \\w+ direction)
    """,
    "kept_gap": "kept gap | gap kept | kept | keeps? | retain~ | retention | preserv~ | surviv~",
    "flipped": "flip~ | chang~ (?:its |their )?sign | sign (?:change|reversal)s? | revers~ sign | overshot",
    "no_effect": "no effect pairs?",
    "kl": "kl | kl divergence | divergence",
    "answer_mass answer_mass_after": "answer mass | probability mass | probability .. (?:digits?|answers?)",
    "readable readable_after": "readable (?:share|samples|answers) | pars~",
    "random_p shuffled_p": "p(?= ?[=<>≤≈]) | p values? | p",
    "random_worst": """
        (?:worst|largest|best|strongest|biggest) .. random (?:directions?|vectors?)
        random worst | worst random
    """,
    "random_shift random_worst": f"random shifts? | {RANDOM}",
    "shift": "shifts? | shifted | push~",
    "backwards": "backwards? | wrong (?:way|direction) | against the (?:intended )?sign",
    "slope": "slopes? | per (?:sd|standard deviation|unit)",
    "sign_coherent": "sign coheren~ | coheren~",
    "norm_share": "norm share | (?:residual|residual's) norm",
    "recovered recovered_reverse": "recover~ | restor~",
    "recovered_reverse": "reverse patch~ | reverse recover~ | recovered reverse | in reverse | the other way",
    "patched": "patched (?:mean|reading|value)",
    "entry_layer": "entry layer",
    "chosen_layer best_layer": "(?:chosen|selected|best|peak) layer",
    "candidate": "candidates?",
    "probe_f1 layer_f1 test_f1 embedder_f1 words_f1 shuffled_f1": "f1 | macro f1 | f scores?",
    "probe_f1": "probe f1 | cross validat~ | cv f1",
    "test_f1": "test f1 | held out f1",
    "probe_accuracy": "accura(?:cy|te) | probe accuracy | acc",
    "embedder_f1": f"{EMBEDDER}(?: f1)?",
    "words_f1": f"{WORD_COUNTS}(?: f1)?",
    "embedder_margin": "embedder margin | margins?",
    "shuffled_f1": f"{SHUFFLES}(?: labels?)?(?: f1)?",
    "shuffled_p": "shuffled p",
    "leaks": "leaks | leaking rows",
    "projection_shift": "projection shift | projections?",
}
_METRICS = [(frozenset(names.split()), Phrases(words)) for names, words in METRIC_WORDS.items()]

STEP_WORDS = {
    "ablate": Phrases("ablat~ | remov(?:al|ing) | project~ .. out | eras(?:ure|ing) | knock~ .. out"),
    "steer": Phrases("""
        steer~ | add(?:s|ed)? .. (?:direction|vector) | adding | addition | subtract~ | inject~ | amplitudes?
        dose~
    """),
    "patch": Phrases("patch~ | transplant~ | interchange | (?:copy|swapp|splic)ing"),
    "probe": Phrases("prob(?:e|es|ed|ing) | classifiers? | decod~ | logistic"),
    "paraphrase": Phrases("paraphras~ | reword~ | rephras~"),
}
POOLING_WORDS = {
    "last": Phrases("(?:last|final) (?:token|position|pool~) | pooling:? last | reading the last"),
    "mean": Phrases("""
        (?:mean|average) pool~ | averag~ (?:over|across) .. (?:tokens|positions) | pooling:? mean
        token averag~ | (?<=than )averaging
    """),
}
ROLE_WORDS = {
    "unseen": Phrases(f"held out | hold ?outs? | unseen | out of sample | (?:new|fresh|reserved?) {ROWS}"),
    "control": Phrases(f"the control(?! direction| vector) | control (?:gap|task|contrast|{ROWS})"),
    "choice": Phrases(f"""
        (?:selection|tuning|development|dev|validation) {ROWS} | (?:chose|picked|selected) the layer
        used to (?:choose|pick|select)
    """),
    "direction": Phrases(f"(?:training|train|construction) {ROWS} | built the direction"),
}


def metric_mentions(text: str) -> Iterator[tuple[frozenset[str], Span]]:
    """The metrics that folded text may name, and where, in reading order."""
    found = [(match.span(), names) for names, phrases in _METRICS for match in phrases.all(text)]
    reached = 0
    for (start, end), names in sorted(found, key=lambda item: (item[0][0], -item[0][1])):
        if end > reached:
            reached = end
            yield names, (start, end)
