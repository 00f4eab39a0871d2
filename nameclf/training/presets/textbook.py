"""The recipes as they are taught: at one pace, to their full length, uncalibrated."""

from collections.abc import Callable, Mapping

from nameclf.training.presets.base import Preset, Shape, Values


def _fixed(*parts: Values) -> Callable[[Shape], list[Values]]:
    values = {name: value for part in parts for name, value in part.items()}
    return lambda shape: [values]


_TAUGHT: Values = {
    "marks": False, "scale_rows": False, "accents": "keep", "schedule": "constant",
    "patience": 0, "calibrate": False,
}  # fmt: skip
_TAUGHT_MLP = _TAUGHT | {
    "network": "mlp", "weighting": "presence", "min_count": 2, "width": 300,
    "balance": "weights", "shuffle": False, "batch_size": 64, "epochs": 100,
}  # fmt: skip
# The tutorial takes one name at a time at a rate of 0.001. A batch of 32 gets half of their
# 32 steps, since the whole, taken at once, makes a plain RNN unstable.
_TAUGHT_RNN = _TAUGHT | {
    "network": "rnn", "accents": "fold", "fold_case": False, "max_length": 64,
    "embedding_width": 0, "cell": "plain", "directions": 1, "width": 128, "pooling": "last",
    "optimizer": "sgd", "learning_rate": 0.016, "momentum": 0.9, "batch_size": 32,
    "balance": "sampling",
}  # fmt: skip
_TAUGHT_BOW = _TAUGHT | {
    "network": "linear", "unit": "words", "optimizer": "sgd", "learning_rate": 0.1, "epochs": 100,
}  # fmt: skip
_TAUGHT_EMBEDDING = _TAUGHT | {
    "network": "embedding", "unit": "words", "min_count": 10, "max_features": 10_000,
    "max_length": 20, "embedding_width": 50, "freeze_vectors": True, "pooling": "flatten",
    "width": 0, "epochs": 9,
}  # fmt: skip
_TAUGHT_TOPICS = _TAUGHT | {
    "network": "linear", "unit": "words", "strip_tags": True, "drop_digits": True,
    "stop_words": True, "min_documents": 10, "max_share": 0.5,
}  # fmt: skip
_SMALL = {"max_rows": 200, "max_length": 100, "width": 32, "batch_size": 32, "epochs": 10}
_RELU = {"network": "mlp", "width": 32}

TEXTBOOK: Mapping[str, Preset] = {
    "textbook-mlp": Preset(
        "Textbook MLP",
        "The surname MLP of Rao and McMahan's book, which notes only which letters a name holds. "
        "To a bag of characters, anagrams are one name.",
        _fixed(_TAUGHT_MLP),
    ),
    "textbook-mlp-counts": Preset(
        "Textbook MLP, counts",
        "The book's MLP, told how often each letter occurs. Anagrams are still one name to it.",
        _fixed(_TAUGHT_MLP, {"weighting": "counts"}),
    ),
    "textbook-mlp-dropout": Preset(
        "Textbook MLP, dropout",
        "The book's MLP with one hidden unit in twenty silenced at each step. "
        "It sees no more of the letters' order than the plain one.",
        _fixed(_TAUGHT_MLP, {"dropout": 0.05}),
    ),
    "textbook-rnn": Preset(
        "Textbook RNN",
        "The PyTorch tutorial's plain RNN, fed 100,000 names with all classes drawn equally often. "
        "It forgets how a long name began, and never learns which classes are common.",
        lambda shape: [_TAUGHT_RNN | {"epochs": min(1000, max(1, round(100_000 / shape.rows)))}],
    ),
    "textbook-bow": Preset(
        "Textbook bag of words",
        "The PyTorch tutorial's word counts and single linear layer. "
        "To it, “dog bites man” and “man bites dog” are one sentence.",
        lambda shape: [_TAUGHT_BOW | {"batch_size": max(1, shape.rows // 32)}],
    ),
    "textbook-embedding": Preset(
        "Textbook embedding",
        "Lays the vectors of the first 20 words side by side, for one linear layer. "
        "It never reads word 21, and learns each word anew in each place.",
        _fixed(_TAUGHT_EMBEDDING),
    ),
    "textbook-embedding-small": Preset(
        "Textbook embedding, 200 rows",
        "Trains on only 200 rows, to show what pretrained vectors do for little data. "
        "It knows only the words that those rows use often.",
        _fixed(_TAUGHT_EMBEDDING, _SMALL),
    ),
    "textbook-topics": Preset(
        "Textbook topics",
        "Counts words, without the very rare and very common ones, for one linear layer. "
        "It sees neither word order nor numbers.",
        _fixed(_TAUGHT_TOPICS),
    ),
    "textbook-topics-relu": Preset(
        "Textbook topics, ReLU",
        "The topic model with a hidden layer of 32 units. It still sees no word order.",
        _fixed(_TAUGHT_TOPICS, _RELU),
    ),
    "textbook-topics-dropout": Preset(
        "Textbook topics, dropout",
        "The topic model with 32 hidden units, a fifth of them silenced at each step. "
        "It still sees no word order.",
        _fixed(_TAUGHT_TOPICS, _RELU, {"dropout": 0.2}),
    ),
}
