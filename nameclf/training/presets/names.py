"""The presets' values for texts that are read by the letter. benchmarks/search.py checks them."""

from nameclf.training.presets.table import Lines, Part, Regime, Table

_REGIMES = (
    Regime("tiny", 0),
    Regime("small", 1_000),
    Regime("modest", 2_000),
    Regime("medium", 42_000),
    Regime("large", 110_000),
    Regime("huge", 360_000, scaled=False),
)

# fmt: off
#                        tiny    small   modest  medium  large     huge
_EVERY: Lines = {
    "min_count":        (1,      1,      2,      2,      3,        5),
    "outline":          (True,   True,   True,   True,   True,     False),
    # In a few rows a repeat says that a name matters; in very many, it can't drown the rest.
    "thin_repeats":     (False,  False,  True,   True,   False,    False),
    # A margin makes a model too sure, and it takes rows to calibrate that.
    "margin":           (0,      2,      2,      1.6,    1.4,      1),
    # Guarding against memorising makes a model shy of small classes, which this offsets.
    "evenness":         (0.15,   0.15,   0.15,   0.09,   0.05,     0),
}
_BAG: Lines = _EVERY | {
    # With plenty of rows the long n-grams are well known, and the short ones only add work.
    "ngram_min":        (1,      1,      1,      1,      2,        3),
    "ngram_max":        (4,      4,      4,      5,      5,        5),
    "optimizer":        "sparse",
}
_LINEAR: Lines = _BAG | {
    "learning_rate":    0.01,
    "table_boost":      400,
    "batch_size":       (512,    512,    512,    512,    512,      4096),
    "epochs":           (4,      4,      4,      4,      4,        2),
    "evenness":         0,
}
_MLP: Lines = _BAG | {
    "min_count":        (1,      1,      2,      2,      3,        3),
    "width":            (64,     64,     64,     64,     64,       80),
    "token_dropout":    (0.5,    0.5,    0.5,    0.3,    0.18,     0),
    "head_start":       (False,  True,   True,   True,   True,     False),
    "learning_rate":    (0.007,  0.007,  0.007,  0.007,  0.007,    0.02),
    "table_boost":      (350,    350,    350,    350,    350,      40),
    "batch_size":       (384,    384,    384,    384,    384,      2048),
    "epochs":           (12,     12,     12,     12,     12,       2),
    # With a few thousand rows, the last epoch does better than the one that they happen to favour.
    "patience":         (5,      5,      0,      5,      5,        0),
    "evenness":         (0.1,    0.1,    0.1,    0.06,   0.04,     0),
    "mixed_precision":  (False,  False,  False,  False,  False,    True),
}
#                        tiny    small   modest  medium  large     huge
_SEQUENCE: Lines = _EVERY | {
    "max_length":       64,
    # While the table is small, Adam can afford to update all of it.
    "optimizer":        ("adam", "adam", "adam", "adam", "sparse", "sparse"),
    "learning_rate":    (0.01,   0.01,   0.01,   0.01,   0.005,    0.005),
    "table_boost":      (200,    200,    200,    200,    160,      160),
    "batch_size":       (128,    128,    128,    128,    128,      1024),
    "mixed_precision":  True,
}
_RNN: Lines = _SEQUENCE | {
    "ngram_max":        (2,      2,      2,      4,      4,        4),
    "width":            64,
    "embedding_width":  48,
    "dropout":          (0.4,    0.4,    0.4,    0.24,   0.14,     0),
    "token_dropout":    (0.3,    0.3,    0.3,    0.18,   0.11,     0),
    "margin":           (0,      1,      1,      1,      1,        1),
    "learning_rate":    (0.015,  0.015,  0.015,  0.015,  0.005,    0.005),
    "epochs":           (23,     23,     23,     23,     12,       2),
}
_CNN: Lines = _SEQUENCE | {
    # From "medium" on, longer n-grams take over part of the filters' work.
    "ngram_max":        (1,      1,      1,      4,      4,        4),
    "width":            (384,    384,    384,    192,    192,      192),
    "embedding_width":  (24,     24,     24,     48,     48,       48),
    "kernel":           (4,      4,      4,      3,      3,        3),
    "dropout":          (0.5,    0.5,    0.5,    0.3,    0.18,     0),
    "token_dropout":    (0.05,   0.05,   0.05,   0.03,   0.02,     0),
    "margin":           0,
    "epochs":           (16,     16,     16,     16,     12,       2),
}
_EMBEDDING: Lines = _SEQUENCE | {
    "ngram_max":        (3,      3,      3,      4,      4,        4),
    "width":            128,
    "embedding_width":  64,
    "pooling":          "mean",
    "dropout":          (0.3,    0.3,    0.3,    0.18,   0.11,     0),
    "token_dropout":    (0.35,   0.35,   0.35,   0.21,   0.12,     0),
    "epochs":           (12,     12,     12,     12,     12,       2),
}
#                        tiny    small   modest  medium  large     huge
_WITH_MANY_CLASSES: dict[str, Lines] = {
    "linear": {
        "table_boost":  200,
        "epochs":       (7,      7,      7,      7,      7,        2),
    },
    "mlp": {
        "width":        (128,    128,    128,    128,    128,      80),
    },
}

# Only the ensemble has what follows. A blend gains most from members that differ.
_STOPPING: Lines = {"patience": (5, 5, 5, 5, 5, 0)}
_LONGER_NGRAMS: Lines = _STOPPING | {
    "ngram_min":        (1,      1,      1,      1,      2,        2),
    "ngram_max":        (5,      5,      5,      6,      6,        6),
    "min_count":        (1,      1,      2,      2,      3,        5),
    "width":            64,
    "token_dropout":    (0.5,    0.5,    0.5,    0.3,    0.18,     0.4),
    "epochs":           (12,     12,     12,     12,     12,       4),
}
# People who share a word of their full names, however rare, often share an origin.
_BAYES: Lines = {
    "unit": "words", "marks": False, "accents": "keep", "scale_rows": False, "smoothing": 0.2,
    "head_start": True, "epochs": 1, "patience": 0,
    "batch_size":       (512,    512,    512,    512,    512,      4096),
}
_SINGLE_LETTERS: Lines = {
    "ngram_max": 1, "width": 128, "embedding_width": 32, "dropout": 0.5, "token_dropout": 0.05,
    "learning_rate": 0.02, "weight_decay": 0.1, "epochs": 26, "evenness": 0.2,
}
_LONGER_FILTERS: Lines = {"kernel": 5, "embedding_width": 32, "outline": False, "epochs": 20}
_STRONGEST_TOKENS: Lines = _STOPPING | {
    "network": "embedding", "ngram_max": 3, "max_length": 64, "embedding_width": 256, "width": 0,
    "dropout": 0.3, "token_dropout": 0.3, "table_boost": 100, "batch_size": 128, "epochs": 9,
}
# fmt: on
_FEW_ROWS = ("tiny", "small", "modest")

NAMES = Table(
    _REGIMES,
    {
        "linear": _LINEAR,
        "mlp": _MLP,
        "rnn": _RNN,
        "cnn": _CNN,
        "embedding": _EMBEDDING,
        "bayes": _BAYES,
    },
    many_classes=33,
    with_many_classes=_WITH_MANY_CLASSES,
    parts=(
        Part("rnn", _SINGLE_LETTERS | {"outline": False, "margin": 0}, only_in=_FEW_ROWS),
        Part("rnn", _SINGLE_LETTERS, only_in=_FEW_ROWS),
        Part("cnn", _LONGER_FILTERS, only_in=_FEW_ROWS),
        Part("rnn", only_in=(*_FEW_ROWS, "medium", "large")),
        Part("cnn", only_in=("medium", "large")),
        Part("rnn", {"epochs": 1}, only_in=("huge",)),
        Part("cnn", {"epochs": 1}, only_in=("huge",)),
        Part("mlp", _STRONGEST_TOKENS, only_in=_FEW_ROWS),
        Part("mlp", _LONGER_NGRAMS),
        Part("mlp", _STOPPING),
        # It has the largest table and the least to featurise, so memory is lowest with it last.
        Part("bayes", only_full_names=True),
    ),
)
