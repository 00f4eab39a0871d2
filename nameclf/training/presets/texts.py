"""The presets' values for texts that are read by the word. benchmarks/search.py checks them."""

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
# fmt: on

TEXTS = Table(
    _REGIMES,
    {"linear": _LINEAR, "mlp": _MLP, "rnn": _RNN, "cnn": _CNN, "embedding": _EMBEDDING},
    many_classes=5,
    with_many_classes={"mlp": {"width": 64, "epochs": 10}},
    parts=(Part("rnn"), Part("cnn"), Part("mlp")),
)
