"""Named sets of settings. Those that are ours adapt to the data's size and kind."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from nameclf.errors import SettingError
from nameclf.settings import Settings, checked
from nameclf.text import is_prose

Values = dict[str, Any]


@dataclass(frozen=True)
class Shape:
    """All that a preset may know about the data."""

    rows: int
    classes: int
    is_prose: bool

    @classmethod
    def of(cls, texts: Sequence[str], classes: int) -> Self:
        return cls(len(texts), classes, is_prose(texts))


@dataclass(frozen=True)
class Preset:
    title: str
    about: str  # two sentences: what it is, and what it can't see
    members: Callable[[Shape], list[Values]]


def _length(shape: Shape, batch_size: int, epochs: float) -> Values:
    """`batch_size` and `epochs` suit 8,000 rows. Less data needs more passes; more needs fewer."""
    scale = shape.rows / 8000
    batch_size = round(batch_size * min(16, max(1 / 16, scale**0.5)) / 8) * 8
    epochs *= min(5, scale ** (-0.3 if scale > 1 else -0.4))
    return {"batch_size": max(8, batch_size), "epochs": max(2, round(epochs))}


def _tokens(shape: Shape, letters: int, words: int) -> Values:
    min_count = 1 if shape.rows < 2000 else 2 if shape.rows < 200_000 else 5
    if shape.is_prose:
        return {"unit": "words", "ngram_max": words, "min_count": min_count, "marks": False}
    return {"ngram_max": letters, "min_count": min_count}


def _linear(shape: Shape) -> Values:
    values = {"network": "linear", "optimizer": "sparse", "learning_rate": 0.01}
    values |= _tokens(shape, letters=4, words=2) | _length(shape, 512, 8)
    values["max_features"] = min(1_000_000, 50_000_000 // shape.classes)
    if shape.is_prose:
        return values | {"weighting": "tfidf", "table_boost": 1000, "token_dropout": 0.3}
    return values | {"table_boost": 300, "token_dropout": 0.2}


def _mlp(shape: Shape) -> Values:
    values = {"network": "mlp", "optimizer": "sparse", "learning_rate": 0.01}
    values |= _tokens(shape, letters=4, words=2) | _length(shape, 256, 10)
    if shape.is_prose:
        return values | {
            "weighting": "tfidf",
            "width": 32,
            "table_boost": 300,
            "token_dropout": 0.5,
        }
    return values | {"width": 128, "table_boost": 250, "dropout": 0.4, "token_dropout": 0.35}


def _sequence(shape: Shape, network: str, width: int) -> Values:
    values = {"network": network, "width": width, "optimizer": "sparse", "learning_rate": 0.01}
    values |= {"table_boost": 100, "dropout": 0.3, "token_dropout": 0.35}
    values |= _tokens(shape, letters=3, words=1) | _length(shape, 128, 10)
    return values | {"max_length": 200 if shape.is_prose else 64}


def _rnn(shape: Shape) -> Values:
    return _sequence(shape, "rnn", 64)


def _cnn(shape: Shape) -> Values:
    return _sequence(shape, "cnn", 256) | {"kernel": 3}


def _embedding(shape: Shape) -> Values:
    return _sequence(shape, "embedding", 64) | {"pooling": "mean", "embedding_width": 64}


def _fixed(*parts: Values) -> Callable[[Shape], list[Values]]:
    values = {name: value for part in parts for name, value in part.items()}
    return lambda shape: [values]


# The recipes as they are taught: at one pace, to their full length, uncalibrated.
_TAUGHT: Values = {
    "marks": False, "scale_rows": False, "accents": "keep", "schedule": "constant",
    "patience": 0, "calibrate": False,
}  # fmt: skip
_TAUGHT_MLP = _TAUGHT | {
    "network": "mlp", "weighting": "presence", "min_count": 2, "width": 300,
    "balance": "weights", "shuffle": False, "batch_size": 64, "epochs": 100,
}  # fmt: skip
# The tutorial takes one name at a time at a rate of 0.001; a batch of 32 takes their 32 steps at once.
_TAUGHT_RNN = _TAUGHT | {
    "network": "rnn", "accents": "fold", "fold_case": False, "max_length": 64,
    "embedding_width": 0, "cell": "plain", "directions": 1, "width": 128, "pooling": "last",
    "optimizer": "sgd", "learning_rate": 0.032, "momentum": 0.9, "batch_size": 32,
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

PRESETS: Mapping[str, Preset] = {
    "mlp": Preset(
        "MLP",
        "A hidden layer over short runs of letters, such as “ov” at the end, or over words and "
        "pairs of words. It knows which runs occur, but not how distant ones are ordered.",
        lambda shape: [_mlp(shape)],
    ),
    "rnn": Preset(
        "RNN",
        "Reads from both ends, a step at a time, carrying a memory of what came before. "
        "It sees order, but learns slowly and reads only the start of a long text.",
        lambda shape: [_rnn(shape)],
    ),
    "linear": Preset(
        "Linear",
        "Every short run of letters or words votes for each class, which makes it the fastest. "
        "It can't see that two runs mean something else together.",
        lambda shape: [_linear(shape)],
    ),
    "cnn": Preset(
        "CNN",
        "Hundreds of small pattern detectors slide along the text, and each reports its best match. "
        "It can't relate patterns that lie far apart.",
        lambda shape: [_cnn(shape)],
    ),
    "embedding": Preset(
        "Embedding",
        "Averages a learned or pretrained vector per token, then applies a hidden layer. "
        "The average forgets the order.",
        lambda shape: [_embedding(shape)],
    ),
    "ensemble": Preset(
        "Ensemble",
        "Trains an RNN, a CNN and an MLP, and blends them as the validation rows advise. "
        "It is the most accurate and the slowest, and can't fix a mistake that all three make.",
        lambda shape: [_rnn(shape), _cnn(shape), _mlp(shape)],
    ),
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


def preset(model: str) -> Preset:
    if not isinstance(model, str) or model not in PRESETS:
        close = difflib.get_close_matches(str(model).lower(), PRESETS, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(PRESETS)}."
        raise SettingError(f"There is no model called {model!r}. {advice}")
    return PRESETS[model]


def resolve(model: str, shape: Shape, chosen: Mapping[str, Any]) -> list[Settings]:
    """Each member's settings: the preset's for data of this shape, overridden by those chosen."""
    chosen = {name: checked(name, value) for name, value in chosen.items() if value is not None}
    rows = min(shape.rows, chosen.get("max_rows") or shape.rows)
    by_word = chosen["unit"] == "words" if "unit" in chosen else shape.is_prose
    members = preset(model).members(Shape(max(1, rows), shape.classes, by_word))
    if shape.is_prose and not by_word:  # sentences read by the letter need far more positions
        members = [m | {"max_length": 8 * m.get("max_length", 0)} for m in members]
    return [Settings(**values | chosen) for values in members]
