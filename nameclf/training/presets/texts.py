"""The presets' values for sentences and documents. benchmarks/search.py checks them."""

from dataclasses import replace

from nameclf.training.presets.table import Lines, Part, Regime, Table

_REGIMES = (
    Regime("small", 0),
    Regime("modest", 2_000),
    Regime("medium", 42_000),
    Regime("large", 200_000),
)

# fmt: off
#                        small   modest  medium  large
_EVERY: Lines = {
    "unit":             "words",
    "marks":            False,
    "min_count":        (1,      2,      2,      5),
    "token_dropout":    0.3,
    "optimizer":        "sparse",
    "learning_rate":    0.01,
    "evenness":         (0.15,   0.15,   0.08,   0),
}
_BAG: Lines = _EVERY | {
    "ngram_max":        2,
    "weighting":        "tfidf",
    "loss":             "hinge",
    "table_boost":      400,
}
_LINEAR: Lines = _BAG | {
    "batch_size":       512,
    "epochs":           6,
}
_MLP: Lines = _BAG | {
    "max_features":     300_000,
    "width":            32,
    "learning_rate":    0.003,
    "batch_size":       256,
    "epochs":           7,
}
_SEQUENCE: Lines = _EVERY | {
    "max_length":       200,
    "width":            64,
    "dropout":          0.3,
    "table_boost":      100,
    "batch_size":       64,
    "epochs":           6,
    "mixed_precision":  True,
}
_RNN: Lines = _SEQUENCE | {
    "embedding_width":  48,
    "learning_rate":    0.015,
}
_CNN: Lines = _SEQUENCE | {
    "embedding_width":  (24,     24,     48,     48),
    "kernel":           (4,      4,      3,      3),
}
_EMBEDDING: Lines = _SEQUENCE | {
    "embedding_width":  64,
    "pooling":          "mean",
}
# In a short text, the letters tell what the few words can't: their other forms, and their typos.
_SHORT: Lines = {
    "unit":             "characters",
    "marks":            True,
    "ngram_min":        2,
    "ngram_max":        5,
    "word_weight":      0.7,
    "min_count":        (1,      1,      2,      5),
}
_SHORT_LINEAR: Lines = _LINEAR | _SHORT | {
    "batch_size":       256,
}
_SHORT_MLP: Lines = _MLP | _SHORT | {
    "loss":             "cross-entropy",
    "margin":           5,
    "token_dropout":    (0.5,    0.5,    0.4,    0.3),
    "learning_rate":    0.012,
    "table_boost":      60,
    "batch_size":       768,
    "epochs":           5,
}
_SHORT_WITH_MANY_CLASSES: Lines = {
    "width":            (192,    192,    128,    64),
    "dropout":          (0.15,   0.15,   0.1,    0),
    "token_dropout":    (0.6,    0.6,    0.4,    0.3),
    "margin":           10,
    "epochs":           7,
}
# Many classes are mostly topics, which rare words tell better than pairs of words do.
_TOPICS: Lines = {
    "ngram_max":        (1,      1,      2,      2),
    "min_count":        (1,      1,      2,      5),
}
# fmt: on

TEXTS = Table(
    _REGIMES,
    {"linear": _LINEAR, "mlp": _MLP, "rnn": _RNN, "cnn": _CNN, "embedding": _EMBEDDING},
    many_classes=5,
    with_many_classes={"linear": _TOPICS, "mlp": _TOPICS | {"width": 64, "epochs": 10}},
    parts=(Part("rnn"), Part("cnn"), Part("mlp")),
)
SHORT_TEXTS = replace(
    TEXTS,
    networks={**TEXTS.networks, "linear": _SHORT_LINEAR, "mlp": _SHORT_MLP},
    with_many_classes={"mlp": _SHORT_WITH_MANY_CLASSES},
)
