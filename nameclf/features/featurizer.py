"""The one featuriser, for training and for prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from nameclf.features import outline
from nameclf.features.encoded import NOTHING, UNKNOWN, Encoded, Ids, renumber, tally
from nameclf.features.ngrams import Vocabulary, hashed
from nameclf.features.units import EDGE, Alphabet, Units
from nameclf.settings import Settings
from nameclf.text.spelling import chunks
from nameclf.threads import side_by_side


def by_word(settings: Settings) -> Settings:
    """How the words that go beside the letters are read."""
    return replace(settings, unit="words", ngram_min=1, ngram_max=2, marks=False)


class Featurizer:
    """Made by `learn` from training texts alone, or by `restore` from what `arrays` gave."""

    def __init__(self, settings: Settings, units: Sequence[str] = ()) -> None:
        self.settings = settings
        self.alphabet = Alphabet(settings, units)
        self.vocabulary = Vocabulary(settings, len(self.alphabet))
        self.selection: Ids | None = None  # n-gram number to feature number, if some are left out
        self.idf: NDArray[np.float32] | None = None
        self.words: Featurizer | None = None  # whose features follow those of the letters

    @classmethod
    def learn(cls, settings: Settings, texts: Sequence[str]) -> tuple[Self, Encoded]:
        self = cls(settings)
        units = self.alphabet.learn(texts)
        self.vocabulary = Vocabulary(settings, len(self.alphabet))
        encoded = self._ngrams(units, learn=True)
        if not settings.buckets:
            self.selection = self._select(encoded)
            encoded = self._selected(encoded)
        encoded = self._merged(encoded)
        if settings.is_bag and settings.weighting == "tfidf":
            found_in = tally(encoded.ids, self.own_size)
            self.idf = (np.log((1 + len(texts)) / (1 + found_in)) + 1).astype(np.float32)
        encoded = self._weighted(encoded)
        if settings.adds_words:
            self.words, words = cls.learn(by_word(settings), texts)
            encoded = self._beside(encoded, words)
        return self, encoded

    def encode(self, texts: Sequence[str]) -> Encoded:
        def part(chunk: Sequence[str]) -> Encoded:
            own = self._weighted(self._merged(self.positions(chunk)))
            return self._beside(own, self.words.encode(chunk)) if self.words else own

        return Encoded.join([part(chunk) for chunk in chunks(texts)])

    def positions(self, texts: Sequence[str]) -> Encoded:
        """The tokens in reading order, before any weighting."""
        return self._selected(self._ngrams(self.alphabet.read(texts)))

    @property
    def size(self) -> int:
        return self.own_size + (self.words.size if self.words else 0)

    @property
    def first_word(self) -> int:
        """Where the features of words begin, if they follow those of letters; otherwise zero."""
        return self.own_size if self.words else 0

    @cached_property
    def own_size(self) -> int:
        if self.settings.buckets:
            return UNKNOWN + 1 + self.settings.buckets
        if self.selection is None:
            return len(self.vocabulary) + len(self._outline_tokens)
        return max(UNKNOWN, int(self.selection.max())) + 1

    @cached_property
    def tokens(self) -> list[str]:
        """What each feature number stands for."""
        if self.settings.buckets:
            return ["", "(unknown)", *(f"bucket {i}" for i in range(self.settings.buckets))]
        grams = self.vocabulary.spell(self.alphabet.units) + self._outline_tokens
        if self.selection is not None:
            kept = np.flatnonzero(self.selection > UNKNOWN)
            grams = [*grams[: UNKNOWN + 1], *(grams[i] for i in kept)]
        return grams + [f"“{word}”" for word in (self.words.tokens if self.words else ())]

    def arrays(self) -> dict[str, np.ndarray]:
        levels = {f"level{n}": level.keys for n, level in enumerate(self.vocabulary.levels, 2)}
        optional = {"selection": self.selection, "idf": self.idf}
        if self.words:
            levels |= {f"words.{name}": array for name, array in self.words.arrays().items()}
            levels["words"] = np.frombuffer(" ".join(self.words.alphabet.units).encode(), np.uint8)
        return levels | {name: array for name, array in optional.items() if array is not None}

    @classmethod
    def restore(
        cls, settings: Settings, units: Sequence[str], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        self = cls(settings, units)
        if not settings.buckets:
            levels = [arrays[f"level{n}"] for n in range(2, settings.ngram_max + 1)]
            self.vocabulary = Vocabulary(settings, len(self.alphabet), levels)
        self.selection, self.idf = arrays.get("selection"), arrays.get("idf")
        if settings.adds_words:
            theirs = {n.removeprefix("words."): a for n, a in arrays.items() if "words." in n}
            words = [word.decode() for word in arrays["words"].tobytes().split()]
            self.words = cls.restore(by_word(settings), words, theirs)
        return self

    def _beside(self, letters: Encoded, words: Encoded) -> Encoded:
        """Each kind is scaled on its own, or a text's many runs of letters would drown its words."""
        assert self.words

        def scaled(encoded: Encoded, size: int, weight: float) -> scipy.sparse.csr_array:
            matrix = encoded.counts(size)
            matrix.data[matrix.indices == UNKNOWN] = 0
            matrix.eliminate_zeros()
            if self.settings.scale_rows:
                matrix.data /= np.sqrt(matrix.power(2).sum(1)).repeat(np.diff(matrix.indptr))
            return matrix * np.float32(weight)

        both = [
            scaled(letters, self.own_size, 1),
            scaled(words, self.words.size, self.settings.word_weight),
        ]
        return Encoded.of(scipy.sparse.hstack(both, format="csr"))

    def _ngrams(self, units: Units, learn: bool = False) -> Encoded:
        edges = np.flatnonzero(units.ids == EDGE)
        if self.settings.buckets:
            return Encoded(hashed(units, self.settings), edges)
        ids = self.vocabulary.find(units, learn)
        if self.settings.outlined:
            ids[:, -1] = len(self.vocabulary) + outline.outline(self._kinds.take(units.ids), edges)
        elif units.accents is not None:
            ids[:, -1] = NOTHING
        if units.accents is not None:  # rare, so they borrow the outline's slot
            accented = np.flatnonzero(units.accents > UNKNOWN)
            ids[accented, -1] = units.accents[accented]
        return Encoded(ids, edges)

    @cached_property
    def _kinds(self) -> NDArray[np.uint8]:
        return outline.kinds_of(self.alphabet.units)

    @property
    def _outline_tokens(self) -> list[str]:
        return outline.TOKENS if self.settings.outlined else []

    def _select(self, encoded: Encoded) -> Ids | None:
        """Apply the limits on document frequency and vocabulary size."""
        settings, grams = self.settings, len(self.vocabulary) + len(self._outline_tokens)
        by_rows = settings.min_documents > 1 or settings.max_share < 1
        if not by_rows and grams <= settings.max_features and settings.ngram_min == 1:
            return None
        counts = tally(encoded.ids, grams)
        counts[: UNKNOWN + 1] = 0
        common = np.zeros(grams, bool)
        if by_rows:
            found_in = np.bincount(encoded.counts(grams).indices, minlength=grams)
            common = found_in > settings.max_share * len(encoded)
            counts[common | (found_in < settings.min_documents)] = 0
        kept = np.sort(np.argsort(-counts, kind="stable")[: settings.max_features])
        kept = kept[counts[kept] > 0]
        selection = np.full(grams, NOTHING, np.int32)
        selection[UNKNOWN : len(self.alphabet)] = UNKNOWN
        selection[common] = NOTHING
        selection[kept] = UNKNOWN + 1 + np.arange(len(kept))
        return selection

    def _selected(self, encoded: Encoded) -> Encoded:
        if self.selection is not None:
            renumber(encoded.ids, self.selection)
        return encoded

    def _merged(self, encoded: Encoded) -> Encoded:
        """A position per distinct token, with its count. For plain counts the network's sum will do."""
        if not self.settings.is_bag or self.settings.weighting == "counts":
            return encoded

        def merge(part: Encoded) -> Encoded:
            return Encoded.of(part.counts(self.own_size))

        return Encoded.join(side_by_side(merge, encoded.spans()))

    def _weighted(self, merged: Encoded) -> Encoded:
        """In place."""
        if (weights := merged.weights) is not None:
            if self.idf is None:
                weights[:] = 1
            else:
                np.log(weights, out=weights)
                weights += 1
                weights *= self.idf.take(merged.ids[:, 0])
        return merged
