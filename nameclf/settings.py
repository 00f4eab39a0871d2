"""Everything that can be set about a model. Validation, the pages and the docs all read this."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any

import numpy as np

from nameclf.errors import SettingError


@dataclass(frozen=True)
class Rule:
    group: str
    title: str
    help: str
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    networks: tuple[str, ...] = ()  # the networks that it affects, if not all


def _setting(default: Any, *about: str, **allowed: Any) -> Any:
    return field(default=default, metadata={"rule": Rule(*about, **allowed)})  # type: ignore[arg-type]


BAGS = ("linear", "bayes", "mlp")
SEQUENCES = ("rnn", "cnn", "embedding")
NEEDING_WIDTH = ("mlp", "rnn", "cnn")
BY_GRADIENT = ("linear", "mlp", *SEQUENCES)  # "bayes" counts instead
FEATURES, NETWORK, TRAINING = "Features", "Network", "Training"


@dataclass(frozen=True)
class Settings:
    # fmt: off
    unit: str = _setting(
        "characters", FEATURES, "Unit", "Read the text letter by letter or word by word.",
        choices=("characters", "words"))
    ngram_min: int = _setting(
        1, FEATURES, "Shortest n-gram", "The fewest neighbouring units that make a token.",
        low=1, high=8)
    ngram_max: int = _setting(
        1, FEATURES, "Longest n-gram", "The most neighbouring units that make a token.",
        low=1, high=8)
    marks: bool = _setting(
        True, FEATURES, "Mark both ends", "Let tokens tell a beginning or an ending from a middle.")
    outline: bool = _setting(
        False, FEATURES, "Outline",
        "Note each name's length and rhythm of vowels too. Not with words, buckets or vectors.")
    word_weight: float = _setting(
        0.0, FEATURES, "Whole words",
        "How much words and pairs of words count, beside all the runs of letters; 0 leaves them out.",
        high=10, networks=BAGS)
    weighting: str = _setting(
        "counts", FEATURES, "Weighting", "What a token that occurs several times is worth.",
        choices=("presence", "counts", "tfidf"), networks=BAGS)
    scale_rows: bool = _setting(
        True, FEATURES, "Even out lengths", "Scale each vector, so long texts don't shout.",
        networks=BAGS)
    buckets: int = _setting(
        0, FEATURES, "Hash buckets", "Hash tokens into this many slots; 0 keeps a vocabulary.",
        high=4_194_304)
    min_count: int = _setting(
        1, FEATURES, "Minimum count", "Tokens that occur less often in training are unknown.",
        low=1, high=10_000)
    min_documents: int = _setting(
        1, FEATURES, "Minimum rows", "Tokens found in fewer training rows are unknown.",
        low=1, high=10_000)
    max_share: float = _setting(
        1.0, FEATURES, "Maximum share of rows", "Tokens found in more of the rows are left out.",
        low=0.001, high=1)
    max_features: int = _setting(
        1_000_000, FEATURES, "Vocabulary cap", "Keep this many of the most frequent tokens.",
        low=1, high=4_000_000)
    stop_words: bool = _setting(
        False, FEATURES, "Remove stop words", "Leave out English words such as 'the' and 'of'.")
    strip_tags: bool = _setting(
        False, FEATURES, "Remove tags", "Leave out anything in angle brackets.")
    drop_digits: bool = _setting(
        False, FEATURES, "Remove digits", "Treat digits as spaces.")
    fold_case: bool = _setting(
        True, FEATURES, "Ignore case", "Read capitals as small letters.")
    accents: str = _setting(
        "both", FEATURES, "Accents", "Fold é to e, keep it, or fold it and note the accent too.",
        choices=("both", "fold", "keep"))
    max_length: int = _setting(
        0, FEATURES, "Sequence length", "Read only this many units of each text; 0 reads all.",
        high=10_000)
    vectors: str = _setting(
        "", FEATURES, "Pretrained vectors", "A GloVe, word2vec or fastText .vec file to start from.",
        networks=BY_GRADIENT)
    freeze_vectors: bool = _setting(
        False, FEATURES, "Freeze vectors", "Keep the pretrained vectors as they are.",
        networks=BY_GRADIENT)

    start: str = _setting(
        "scratch", NETWORK, "Start",
        "Build on the built-in model, on a model of English sentences, or on nothing.",
        choices=("auto", "builtin", "sentences", "scratch"))
    network: str = _setting(
        "mlp", NETWORK, "Network", "What turns the tokens into scores.", choices=BAGS + SEQUENCES)
    width: int = _setting(
        64, NETWORK, "Width", "Units in the hidden layer; for 'embedding', 0 means no such layer.",
        high=2048, networks=("mlp", *SEQUENCES))
    embedding_width: int = _setting(
        32, NETWORK, "Embedding width", "Numbers per token; 0 feeds tokens in one-hot.",
        high=1024, networks=SEQUENCES)
    cell: str = _setting(
        "lstm", NETWORK, "Cell", "A plain cell forgets quickly; GRU and LSTM learn what to keep.",
        choices=("plain", "gru", "lstm"), networks=("rnn",))
    directions: int = _setting(
        2, NETWORK, "Directions", "Read forwards only (1), or backwards as well (2).",
        low=1, high=2, networks=("rnn",))
    kernel: int = _setting(
        5, NETWORK, "Filter length", "How many neighbouring positions a filter sees.",
        low=1, high=15, networks=("cnn",))
    pooling: str = _setting(
        "max", NETWORK, "Pooling", "How the positions of a text become one vector.",
        choices=("max", "mean", "last", "flatten"), networks=SEQUENCES)
    dropout: float = _setting(
        0.0, NETWORK, "Dropout", "The share of hidden units silenced at each training step.",
        high=0.95, networks=("mlp", *SEQUENCES))
    token_dropout: float = _setting(
        0.0, NETWORK, "Token dropout", "The share of tokens hidden at each training step.",
        high=0.95, networks=BY_GRADIENT)
    smoothing: float = _setting(
        1.0, NETWORK, "Smoothing", "How many sightings of a token it takes to outweigh the odds.",
        low=0.001, high=1000, networks=("bayes",))

    loss: str = _setting(
        "cross-entropy", TRAINING, "Loss", "What training lowers: the usual loss, or an SVM's.",
        choices=("cross-entropy", "hinge"), networks=BY_GRADIENT)
    margin: float = _setting(
        0.0, TRAINING, "Margin",
        "The loss docks the right class by this much, so that it must win clearly.",
        high=10, networks=BY_GRADIENT)
    head_start: bool = _setting(
        False, TRAINING, "Head start", "Begin by knowing how common each class is.")
    optimizer: str = _setting(
        "adam", TRAINING, "Optimiser", "Adam, plain gradient descent, or Adam with a sparse table.",
        choices=("adam", "sgd", "sparse"), networks=BY_GRADIENT)
    learning_rate: float = _setting(
        0.001, TRAINING, "Learning rate", "The size of each step. Too large, and training diverges.",
        low=1e-6, high=1000, networks=BY_GRADIENT)
    table_boost: float = _setting(
        200.0, TRAINING, "Table boost", "For 'sparse': how many times larger the table's steps are.",
        low=0.01, high=10_000, networks=BY_GRADIENT)
    momentum: float = _setting(
        0.0, TRAINING, "Momentum", "For 'sgd': how much of each step carries into the next.",
        high=0.999, networks=BY_GRADIENT)
    weight_decay: float = _setting(
        0.0, TRAINING, "Weight decay", "How strongly weights are pulled towards zero.",
        high=10, networks=BY_GRADIENT)
    schedule: str = _setting(
        "decay", TRAINING, "Schedule", "Warm up and then slow to a halt, or keep one pace.",
        choices=("decay", "constant"), networks=BY_GRADIENT)
    batch_size: int = _setting(
        128, TRAINING, "Batch size", "Rows per training step.", low=1, high=65_536)
    epochs: int = _setting(
        10, TRAINING, "Epochs", "Passes over the training rows, at most.", low=1, high=1000)
    max_rows: int = _setting(
        0, TRAINING, "Training rows", "Train on a random sample of this many rows; 0 uses all.",
        high=5_000_000)
    thin_repeats: bool = _setting(
        False, TRAINING, "Thin out repeats",
        "Of n identical rows train on √n, so they don't drown the rest. Not for weighted rows.")
    balance: str = _setting(
        "none", TRAINING, "Small classes", "Weigh small classes up, or draw all equally often.",
        choices=("none", "weights", "sampling"))
    evenness: float = _setting(
        0.0, TRAINING, "Evenness",
        "When answering, expect classes as often as in the data (0), or equally often (1).", high=1)
    shuffle: bool = _setting(
        True, TRAINING, "Shuffle", "Visit the rows in a new order in each epoch.",
        networks=BY_GRADIENT)
    patience: int = _setting(
        5, TRAINING, "Patience",
        "Stop after this many epochs without gain and restore the best; 0 runs to the end.",
        high=1000)
    calibrate: bool = _setting(
        True, TRAINING, "Calibrate", "Tune confidence on validation rows, so that 80% means 80%.")
    mixed_precision: bool = _setting(
        False, TRAINING, "Mixed precision",
        "Multiply in 16 bits while training, on a CPU that is faster at it.", networks=BY_GRADIENT)
    device: str = _setting(
        "auto", TRAINING, "Device", "'auto' trains with CUDA where it works, and otherwise on the CPU.",
        choices=("auto", "cpu"))
    # fmt: on

    def __post_init__(self) -> None:
        for name in RULES:
            object.__setattr__(self, name, checked(name, getattr(self, name)))
        if self.ngram_min > self.ngram_max:
            raise SettingError(f"ngram_min must be from 1 to ngram_max ({self.ngram_max}).")
        if not self.width and self.network in NEEDING_WIDTH:
            raise SettingError(
                f"width must be from 1 to {RULES['width'].high:,} for the {self.network} network."
            )
        if self.pooling == "flatten" and not self.max_length and not self.is_bag:
            raise SettingError(
                f"max_length must be from 1 to {RULES['max_length'].high:,} when pooling is flatten."
            )
        if self.vectors and self.buckets:
            raise SettingError("Pretrained vectors need a vocabulary: set buckets to 0.")

    @property
    def can_outline(self) -> bool:
        return self.unit == "characters" and not (self.buckets or self.vectors)

    @property
    def outlined(self) -> bool:
        return self.outline and self.can_outline

    @property
    def adds_words(self) -> bool:
        return self.word_weight > 0 and self.can_outline and self.is_bag

    @property
    def table_learns(self) -> bool:
        """Not when it holds frozen vectors, or feeds tokens in one-hot."""
        return not self.freeze_vectors if self.vectors else self.is_bag or self.embedding_width > 0

    @property
    def is_bag(self) -> bool:
        return self.network in BAGS

    def padded_length(self, longest: int) -> int:
        """The positions that each text of a batch takes up in a network that reads in order."""
        return self.max_length + 1 if self.pooling == "flatten" else longest


RULES: Mapping[str, Rule] = {each.name: each.metadata["rule"] for each in fields(Settings)}
KINDS: Mapping[str, type] = {each.name: type(each.default) for each in fields(Settings)}


def allowed(name: str) -> str:
    """A setting's range, in words."""
    rule, kind = RULES[name], KINDS[name]
    if kind is bool:
        return "true or false"
    if kind is str:
        return "one of " + ", ".join(rule.choices) if rule.choices else "a file's path"
    return f"a {'whole ' if kind is int else ''}number from {rule.low:,} to {rule.high:,}"


def known(name: str) -> str:
    if name not in RULES:
        close = difflib.get_close_matches(name, RULES, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(RULES)}."
        raise SettingError(f"There is no setting called {name!r}. {advice}")
    return name


def shown(value: Any) -> str:
    """A refused value as the user would type it, without NumPy's name for its type."""
    return repr(value.item() if isinstance(value, np.generic) else value)


def checked(name: str, value: Any) -> Any:
    """The value as a plain Python one, or a refusal that gives the setting's name and range."""
    rule, kind = RULES[known(name)], KINDS[name]
    if isinstance(value, bool | np.bool_):
        fits = kind is bool
    elif isinstance(value, str | PathLike):
        value = fspath(value)
        fits = kind is str and (not rule.choices or value in rule.choices)
    else:
        fits = (
            (kind is float and isinstance(value, Real))
            or (kind is int and isinstance(value, Integral))
        ) and rule.low <= float(value) <= rule.high
    if not fits:
        raise SettingError(f"{name} must be {allowed(name)}, not {shown(value)}.")
    return kind(value)


def parsed(name: str, text: str) -> Any:
    """A value as it is typed on the command line."""
    kind = KINDS[known(name)]
    try:
        value = {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    except KeyError, ValueError:
        value = text
    return checked(name, value)
