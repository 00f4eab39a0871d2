"""The one form in which every network receives its texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from nameclf.threads import side_by_side

NOTHING, UNKNOWN = 0, 1  # feature numbers with a fixed meaning; real tokens follow
BLOCK = 1 << 18  # positions worked on at once, where all at once would double the memory

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]


def offsets_of(lengths: NDArray[np.integer]) -> Offsets:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def blocks(positions: int) -> list[slice]:
    return [slice(start, min(start + BLOCK, positions)) for start in range(0, positions, BLOCK)]


def tally(ids: Ids, size: int) -> NDArray[np.intp]:
    counts = np.zeros(size, np.intp)
    for block in blocks(len(ids)):
        counts += np.bincount(ids[block].ravel(), minlength=size)
    return counts


def renumber(ids: Ids, numbers: Ids) -> None:
    """In place: the training rows' ids are the largest thing in memory."""
    side_by_side(lambda b: numbers.take(ids[b], out=ids[b], mode="clip"), blocks(len(ids)))


@dataclass(frozen=True)
class Encoded:
    """Texts end to end, without padding.

    Text `i` owns the positions `offsets[i]:offsets[i + 1]`. Each position has a slot for every
    length of n-gram that may start there. A weighted bag has one position per distinct token.
    """

    ids: Ids  # (positions, slots)
    offsets: Offsets  # (texts + 1,)
    weights: NDArray[np.float32] | None = None  # (positions,)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Offsets:
        return self.offsets[1:] - self.offsets[:-1]

    def take(self, rows: NDArray[np.integer]) -> Self:
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        offsets = offsets_of(lengths)
        positions = np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)
        weights = None if self.weights is None else self.weights.take(positions)
        return type(self)(self.ids.take(positions, axis=0), offsets, weights)

    def span(self, start: int, stop: int) -> Self:
        offsets = self.offsets[start : stop + 1]
        positions = slice(offsets[0], offsets[-1])
        weights = None if self.weights is None else self.weights[positions]
        return type(self)(self.ids[positions], offsets - offsets[0], weights)

    def spans(self) -> list[Self]:
        """Whole texts, about BLOCK positions at a time."""
        starts = np.unique(self.offsets[:-1] // BLOCK, return_index=True)[1].tolist()
        return [self.span(start, stop) for start, stop in pairwise([*starts, len(self)])]

    def counts(self, features: int) -> scipy.sparse.csr_array:
        """A sparse (texts, features) matrix of how often each token occurs, or of its weight."""
        flat = self.ids.ravel()
        present = np.flatnonzero(flat)
        values = (
            np.ones(len(present), np.float32) if self.weights is None else self.weights[present]
        )
        ends = present.searchsorted(self.offsets * self.ids.shape[1]).astype(np.int32)
        matrix = scipy.sparse.csr_array((values, flat[present], ends), (len(self), features))
        matrix.sum_duplicates()
        return matrix

    @classmethod
    def of(cls, matrix: scipy.sparse.csr_array) -> Self:
        """The weighted bags whose `counts` these are."""
        ids = matrix.indices.astype(np.int32, copy=False)[:, None]
        return cls(ids, matrix.indptr.astype(np.int64), matrix.data)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        weights = [part.weights for part in parts if part.weights is not None]
        return cls(
            np.concatenate([part.ids for part in parts]),
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate(weights) if weights else None,
        )
