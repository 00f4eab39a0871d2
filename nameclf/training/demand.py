"""What a model would need on some rows, worked out before it is built.

Weights are counted exactly. Bytes are an estimate that errs on the high side.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from nameclf.data.limits import MEGABYTE
from nameclf.features import outline
from nameclf.features.encoded import UNKNOWN, Offsets
from nameclf.features.featurizer import Featurizer, by_word
from nameclf.features.units import FIRST_UNIT, Alphabet
from nameclf.features.vectors import vector_width
from nameclf.networks import Blueprint, Network, build
from nameclf.networks.inference import texts_at_once
from nameclf.settings import RULES, Settings
from nameclf.training.examples import Examples
from nameclf.training.starting import MOST_ROWS

# Bytes, as measured on texts in which hardly an n-gram repeats.
_FLOAT = 4
TO_START = 96 * MEGABYTE  # torch's first steps, and look-up tables of a fixed size
_PER_LETTER, _PER_WORD = 24, 160  # while texts become numbered units
_PER_CANDIDATE = 48  # while one length of n-gram is counted or hashed
_PER_NGRAM = 48  # that is kept in the vocabulary
_PER_TOKEN = 4  # of a text, once it is numbered
_PER_MERGED_TOKEN = 20  # more, where tokens are counted row by row
_PER_BATCH_TOKEN = 64
_PER_SCORE = 24  # of a row for a class, in the loss or in calibration
_PER_ENCODING = 10_000  # in its several copies
_ENCODER = {"builtin": 160 * MEGABYTE, "sentences": 800 * MEGABYTE}

_UNCAPPED = int(RULES["max_features"].high)


@dataclass(frozen=True)
class Need:
    """One member's."""

    weights: int
    kept: int  # bytes, from when it is built until the run ends
    reading: int  # bytes while it builds its vocabulary, before any are kept
    model: int  # more bytes while it trains, for its tokens and its optimiser
    batch: int  # and for one step


class Demand:
    """`asked` are texts that the model will answer once it is trained, such as test rows."""

    def __init__(self, train: Examples, val: Examples, classes: int, asked: Sequence[str]) -> None:
        self.train, self.val, self.classes, self.asked = train, val, classes, asked
        self._lengths: dict[object, Offsets] = {}
        self._vocabularies: dict[Settings, list[int]] = {}

    def on(self, train: Examples) -> Demand:
        return Demand(train, self.val, self.classes, self.asked)

    def reading_all(self, plans: Sequence[Settings]) -> int:
        """The peak in bytes of building the members' vocabularies, one after another."""
        return sum(map(self._kept_ngrams, plans[:-1])) + max(map(self.reading, plans))

    def reading(self, plan: Settings) -> int:
        """The bytes that the vocabulary takes at their peak."""
        positions = self._positions(plan)
        read = int(self._whole_lengths(plan).sum()) if plan.unit == "words" else positions
        return (
            read * (_PER_WORD if plan.unit == "words" else _PER_LETTER)
            + positions * _PER_CANDIDATE * (plan.ngram_max > 1 or plan.buckets > 0)
            + self._tokens(plan) * (_PER_TOKEN + _PER_MERGED_TOKEN * _merges(plan))
            + self._most_ngrams(plan) * _PER_NGRAM
            + (
                self.reading(by_word(plan)) + self._tokens(plan) * _PER_MERGED_TOKEN
                if plan.adds_words
                else 0
            )
        )

    def of_start(self, plan: Settings) -> int:
        """The bytes of its encoder, and of fitting its layer."""
        if plan.start == "scratch":
            return 0
        rows = min(len(self.train), MOST_ROWS) + len(self.val)
        return _ENCODER[plan.start] + rows * _PER_ENCODING + self._scores(len(self.val) + 4096)

    def most_features(self, plan: Settings) -> int:
        """Without reading: a token that is kept must occur `min_count` times."""
        units = self._whole_lengths(plan).sum() * 2 // plan.min_count  # with their accents
        most = int(units) + self._most_ngrams(plan) + FIRST_UNIT + len(outline.TOKENS)
        return _capped(plan, most) + (self.most_features(by_word(plan)) if plan.adds_words else 0)

    def features(self, plan: Settings) -> int:
        """By building the vocabulary, once, and letting it go."""
        if plan.buckets:
            return _capped(plan, 0)
        key = replace(plan, max_features=_UNCAPPED, batch_size=1, weighting="counts")
        if key not in self._vocabularies:
            learned = Featurizer.learn(key, self.train.texts)[0]
            self._vocabularies[key] = [
                learned.own_size,
                *([learned.words.size] if learned.words else []),
            ]
        return sum(_capped(plan, size) for size in self._vocabularies[key])

    def need(self, plan: Settings, features: int) -> Need:
        network = self._blank(plan, features)
        weights = sum(weight.numel() for weight in network.parameters())
        table = network.table.weight.numel()
        # The best epoch's copy; and under a dense optimiser, gradients in two forms and two moments.
        dense = plan.table_learns and plan.optimizer != "sparse" and plan.network != "bayes"
        copies = table * (5 if dense else 1 + bool(plan.vectors)) + (weights - table) * 5
        siblings = 0 if self.val.folds is None else len(np.unique(self.val.folds))
        own = weights * _FLOAT + self._kept_ngrams(plan)
        tokens = self._tokens(plan) * _PER_TOKEN * (2 + plan.adds_words)
        return Need(
            weights,
            kept=own + self._scores(len(self.val)),
            reading=self.reading(plan),
            model=(1 + siblings) * (copies * _FLOAT + tokens) + siblings * own,
            batch=self._batch(plan, network),
        )

    def _batch(self, plan: Settings, network: Network) -> int:
        lengths = self._cut_lengths(plan)
        rows, longest = min(plan.batch_size, len(self.train)), int(lengths.max())
        # A draw may pick the longest text again and again, which no other order can.
        positions = int(np.sort(lengths)[-rows:].sum())
        tokens = (rows * longest if plan.balance == "sampling" else positions) * _slots(plan)
        padded = max(rows, texts_at_once(plan, longest)) * plan.padded_length(longest)
        if self.asked and not plan.is_bag:
            asked = int(Alphabet(plan).lengths([self._longest_asked]).max())
            padded = max(padded, min(asked, plan.max_length or asked))
        numbers = padded * network.numbers_per_position + rows * plan.width * 8
        numbers += min(tokens * network.table.width, network.table.weight.numel()) * 2
        return tokens * _PER_BATCH_TOKEN + numbers * _FLOAT + self._scores(rows)

    @cached_property
    def _longest_asked(self) -> str:
        return max(self.asked, key=len)

    def _blank(self, plan: Settings, features: int) -> Network:
        vectors = None
        if plan.vectors:
            vectors = np.broadcast_to(np.float32(0), (features, vector_width(Path(plan.vectors))))
        rng = np.random.default_rng(0)
        return build(Blueprint(plan, features, self.classes, rng, vectors, blank=True))

    def _scores(self, rows: int) -> int:
        return rows * self.classes * _PER_SCORE

    def _kept_ngrams(self, plan: Settings) -> int:
        return self._most_ngrams(plan) * _PER_NGRAM // 2

    def _most_ngrams(self, plan: Settings) -> int:
        return 0 if plan.buckets else self._positions(plan) * (plan.ngram_max - 1) // plan.min_count

    def _tokens(self, plan: Settings) -> int:
        return self._positions(plan) * _slots(plan)

    def _positions(self, plan: Settings) -> int:
        return int(self._cut_lengths(plan).sum())

    def _cut_lengths(self, plan: Settings) -> Offsets:
        return self._whole_lengths(plan).clip(max=plan.max_length + 1 if plan.max_length else None)

    def _whole_lengths(self, plan: Settings) -> Offsets:
        alphabet = Alphabet(plan)
        key = alphabet.spelling, plan.strip_tags
        if key not in self._lengths:
            texts: Sequence[str] = [*self.train.texts, *self.val.texts]
            self._lengths[key] = alphabet.lengths(texts)
        return self._lengths[key]


def _capped(plan: Settings, features: int) -> int:
    return UNKNOWN + 1 + (plan.buckets or min(features - UNKNOWN - 1, plan.max_features))


def _slots(plan: Settings) -> int:
    return plan.ngram_max - plan.ngram_min + 1 + (plan.unit == "characters")


def _merges(plan: Settings) -> bool:
    by_rows = plan.min_documents > 1 or plan.max_share < 1
    return by_rows or (plan.is_bag and plan.weighting != "counts")
