"""Named sets of settings. Those that are ours adapt to the data's size and kind."""

import difflib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from nameclf.errors import SettingError
from nameclf.settings import Settings, checked
from nameclf.text.prose import is_prose, usual_words

Values = dict[str, Any]


@dataclass(frozen=True)
class Shape:
    """All that a preset may know about the data."""

    rows: int
    classes: int
    is_prose: bool
    is_full_names: bool  # of several words each

    @classmethod
    def of(cls, texts: Sequence[str], classes: int) -> Self:
        return cls(len(texts), classes, is_prose(texts), usual_words(texts, 2) == 2)


@dataclass(frozen=True)
class Preset:
    title: str
    about: str  # two sentences: what it is, and what it can't see
    members: Callable[[Shape], list[Values]]


_USUAL_ROWS = 8000
_FEW_CLASSES = 32


def _length(shape: Shape, batch_size: int, epochs: float) -> Values:
    """`batch_size` and `epochs` suit the usual size. Less data needs more passes; more needs fewer."""
    scale = shape.rows / _USUAL_ROWS
    batch_size = round(batch_size * min(8, scale**0.5) / 8) * 8
    epochs *= min(5, scale ** (-0.33 if scale > 1 else -0.4))
    return {"batch_size": max(8, batch_size), "epochs": max(2, round(epochs))}


def _scarcity(shape: Shape) -> float:
    """1 up to twice the usual size, falling to 0 at a hundred times: how far to guard against memorising."""
    return min(1, max(0, 1 - math.log(shape.rows / (2 * _USUAL_ROWS), 50)))


def _noise(shape: Shape, **rates: float) -> Values:
    return {name: round(rate * _scarcity(shape), 2) for name, rate in rates.items()}


def _ours(shape: Shape, network: str, letters: tuple[int, int], words: int) -> Values:
    """`letters` are the longest n-grams for little data and for much."""
    values: Values = {"network": network, "optimizer": "sparse", "learning_rate": 0.01}
    # Guarding against memorising also makes a model shy of small classes, which this offsets.
    values |= _noise(shape, evenness=0.15)
    values["min_count"] = 1 if shape.rows < 2000 else 2 if shape.rows < 200_000 else 5
    if shape.is_prose:
        return values | {"unit": "words", "ngram_max": words, "marks": False}
    # In a few rows, a repeat is how one says that a name matters; in very many, it can't drown the rest.
    values["thin_repeats"] = shape.rows >= 2000 and _scarcity(shape) > 0.5
    if shape.rows >= 1000:  # a margin makes a model too sure, and it takes rows to calibrate that
        values["margin"] = round(1 + _scarcity(shape), 1)
    values["outline"] = _scarcity(shape) > 0.2
    return values | {"ngram_max": letters[_scarcity(shape) < 0.75]}


def _bag(shape: Shape, network: str) -> Values:
    values = _ours(shape, network, letters=(4, 5), words=2)
    if shape.is_prose:
        return values | {"weighting": "tfidf", "loss": "hinge"}
    # With plenty of rows the long n-grams are well known, and the short ones only add work.
    return values | {"ngram_min": 1 + (_scarcity(shape) < 0.5) + (_scarcity(shape) < 0.2)}


def _linear(shape: Shape) -> Values:
    values = _bag(shape, "linear") | {"max_features": min(1_000_000, 40_000_000 // shape.classes)}
    if shape.is_prose:
        return values | _length(shape, 512, 6) | {"table_boost": 400, "token_dropout": 0.3}
    if shape.classes > _FEW_CLASSES:
        return values | _length(shape, 512, 7) | {"table_boost": 200, "evenness": 0}
    return values | _length(shape, 512, 4) | {"table_boost": 400, "evenness": 0}


def _mlp(shape: Shape) -> Values:
    values = _bag(shape, "mlp") | {"width": 64}
    if shape.is_prose:
        values |= {"learning_rate": 0.003, "table_boost": 400, "token_dropout": 0.3}
        width, epochs = (32, 7) if shape.classes <= 4 else (64, 10)
        return values | _length(shape, 256, epochs) | {"width": width, "max_features": 300_000}
    values |= _length(shape, 384, 12) | _noise(shape, token_dropout=0.5, evenness=0.1)
    if _scarcity(shape) < 0.2:
        values |= {"learning_rate": 0.02, "table_boost": 40, "min_count": 3, "token_dropout": 0}
        values["patience"] = 0  # two epochs can't overfit, and a copy of the table is dear
        return values | {"width": 80, "batch_size": 2048, "epochs": 2, "mixed_precision": True}
    values |= {"learning_rate": 0.007, "table_boost": 350, "head_start": shape.rows >= 1000}
    return values | {"width": 64 if shape.classes <= _FEW_CLASSES else 128}


def _relatives(shape: Shape) -> Values:
    """A member for full names: people who share a word, however rare, often share an origin."""
    values = {"network": "bayes", "unit": "words", "marks": False, "accents": "keep"}
    size = {"epochs": 1, "patience": 0, "max_features": min(1_000_000, 60_000_000 // shape.classes)}
    votes = {"smoothing": 0.2, "scale_rows": False, "head_start": True}
    return _length(shape, 512, 1) | values | size | votes


def _sequence(
    shape: Shape, network: str, letters: tuple[int, int], most_margin: float = 2, **more: Any
) -> Values:
    values = _ours(shape, network, letters, words=1) | {"mixed_precision": True} | more
    if shape.is_prose:
        values |= {"table_boost": 100, "dropout": 0.3, "token_dropout": 0.3, "width": 64}
        return values | _length(shape, 64, 6) | {"max_length": 200}
    values |= {"max_length": 64, "margin": min(values.get("margin", 0), most_margin)}
    if _scarcity(shape) > 0.5:  # the table is small, so Adam can afford to update all of it
        return values | {"optimizer": "adam"}
    return values | {
        "epochs": min(values["epochs"], max(2, 1_000_000 // shape.rows)),
        "learning_rate": 0.005,
        "table_boost": 160,
    }


def _rnn(shape: Shape) -> Values:
    values = _length(shape, 128, 23) | _noise(shape, dropout=0.4, token_dropout=0.3)
    values |= {"width": 64, "embedding_width": 48, "learning_rate": 0.015}
    return _sequence(shape, "rnn", (2, 4), most_margin=1, **values)


def _cnn(shape: Shape) -> Values:
    values = _length(shape, 128, 16) | _noise(shape, dropout=0.5, token_dropout=0.05)
    values |= {"width": 384, "embedding_width": 24, "kernel": 4}
    if _scarcity(shape) < 0.75:  # longer n-grams take over part of the filters' work
        values |= {"width": 192, "embedding_width": 48, "kernel": 3}
    return _sequence(shape, "cnn", (1, 4), most_margin=0, **values)


def _embedding(shape: Shape) -> Values:
    values = _length(shape, 128, 12) | _noise(shape, dropout=0.3, token_dropout=0.35)
    return _sequence(
        shape, "embedding", (3, 4), width=128, embedding_width=64, pooling="mean", **values
    )


def _ensemble(shape: Shape) -> list[Values]:
    """The members spend more than they would alone, and a blend gains most from ones that differ.

    The slowest come first, so that the cores finish together.
    """
    rnn, cnn, mlp = _rnn(shape), _cnn(shape), _mlp(shape)
    if shape.is_prose:
        return [rnn, cnn, mlp]
    longer = mlp | {"ngram_max": mlp["ngram_max"] + 1, "width": 64}
    # Naive Bayes has the largest table and the least to featurise, so memory is lowest with it last.
    bags = [longer, mlp, *([_relatives(shape)] if shape.is_full_names else [])]
    if _scarcity(shape) >= 0.75:
        letters = rnn | {"ngram_max": 1, "width": 128, "embedding_width": 32, "weight_decay": 0.1}
        letters |= {"learning_rate": 0.02} | _length(shape, 128, 26)
        letters |= _noise(shape, dropout=0.5, token_dropout=0.05, evenness=0.2)
        cnn |= {"kernel": 5, "embedding_width": 32, "outline": False} | _length(shape, 128, 20)
        peaks = mlp | {"network": "embedding", "ngram_max": 3, "embedding_width": 256, "width": 0}
        peaks |= {"table_boost": 100, "max_length": 64} | _length(shape, 128, 9)
        peaks |= _noise(shape, dropout=0.3, token_dropout=0.3)
        return [letters | {"outline": False, "margin": 0}, letters, cnn, rnn, peaks, *bags]
    if _scarcity(shape) < 0.2:
        longer |= {"ngram_min": 2, "min_count": 5, "token_dropout": 0.4, "epochs": 4}
        rnn["epochs"] = cnn["epochs"] = 1
    return [rnn, cnn, *bags]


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
        "Trains RNNs, a CNN and MLPs, with naive Bayes for full names, and blends them as the validation rows advise. "
        "It is the most accurate and the slowest, and can't fix a mistake that all of them make.",
        _ensemble,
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
    members = preset(model).members(replace(shape, rows=max(1, rows), is_prose=by_word))
    if shape.is_prose and not by_word:  # sentences read by the letter need far more positions
        members = [m | {"max_length": 8 * m.get("max_length", 0)} for m in members]
    # Balancing is meant to show in the answers, so it is not undone unless that is asked for.
    balanced: Values = (
        {"evenness": 1.0} if (members[0] | chosen).get("balance", "none") != "none" else {}
    )
    return [Settings(**values | balanced | chosen) for values in members]
