"""Labelled rows on their way into the loop, and the order in which it visits them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.features.encoded import Encoded
from nameclf.settings import Settings

Rows = NDArray[np.int64]
_BATCHES_PER_POOL = 8


@dataclass(frozen=True)
class Examples:
    texts: Sequence[str]
    labels: Rows  # class numbers
    weights: NDArray[np.float32]
    folds: Rows | None = None  # each row's, if they are cross-validated

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_weighted(self) -> bool:
        return bool(self.weights.min() < self.weights.max())

    def take(self, rows: Rows) -> Self:
        texts = [self.texts[i] for i in rows.tolist()]
        folds = None if self.folds is None else self.folds[rows]
        return type(self)(texts, self.labels[rows], self.weights[rows], folds)

    def where(self, keep: NDArray[np.bool_]) -> Self:
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def at_most(self, count: int, rng: np.random.Generator) -> Self:
        return self if len(self) <= count else self.take(sample(len(self), count, rng))

    def thinned(self) -> Self:
        """The square root of each set of identical rows, unless weights say what each is worth."""
        if self.is_weighted:
            return self
        pairs = pd.factorize(
            pd.factorize(np.array(self.texts, object))[0] * (self.labels.max() + 1) + self.labels
        )[0]
        copies = np.bincount(pairs)
        order = np.argsort(pairs, kind="stable")
        place = np.arange(len(self)) - (copies.cumsum() - copies).repeat(copies)
        kept = np.sort(order[place < np.rint(np.sqrt(copies)).repeat(copies)])
        return self if len(kept) == len(self) else self.take(kept)

    def class_shares(self, classes: int) -> NDArray[np.float64]:
        """No share is zero, so each has a logarithm and an inverse."""
        totals = np.bincount(self.labels, self.weights, classes)
        totals[totals == 0] = totals[totals > 0].min()
        return totals / totals.sum()

    def balanced(self, balance: str, train: Examples, classes: int) -> NDArray[np.float32]:
        """The rows' weights in the loss of a model that trains on `train`."""
        by_class = np.ones(classes) if balance == "none" else 1 / train.class_shares(classes)
        return self.weights * by_class[self.labels].astype(np.float32)


def each_fold(train: Examples, val: Examples) -> list[tuple[Rows, Rows]]:
    """Per fold, the training rows outside it and the validation rows inside it."""
    if train.folds is None or val.folds is None:
        return []
    return [
        (np.flatnonzero(train.folds != fold), np.flatnonzero(val.folds == fold))
        for fold in np.unique(val.folds)
    ]


def sample(rows: int, count: int, rng: np.random.Generator) -> Rows:
    return np.sort(rng.choice(rows, min(rows, count), replace=False))


def batches(
    encoded: Encoded,
    chances: NDArray[np.float64] | None,
    settings: Settings,
    rng: np.random.Generator,
) -> Iterator[Rows]:
    """One epoch's batches: every row once, or as many rows drawn by `chances`."""
    count, size = len(encoded), settings.batch_size
    if chances is not None:
        order = rng.choice(count, count, p=chances / chances.sum())
    else:
        order = rng.permutation(count) if settings.shuffle else np.arange(count)
    starts = np.arange(0, count, size)
    at_random = settings.shuffle or chances is not None
    if at_random and not settings.is_bag:  # texts of a length go together, to pad little
        pool = np.arange(count) // (size * _BATCHES_PER_POOL)
        order, starts = order[np.lexsort((encoded.lengths[order], pool))], rng.permutation(starts)
    return (order[start : start + size] for start in starts)
