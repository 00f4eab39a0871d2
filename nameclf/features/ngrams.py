"""Numbered units to numbered n-grams, through a vocabulary or the hashing trick."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.features.encoded import NOTHING, UNKNOWN, Ids, blocks
from nameclf.features.units import EDGE, FIRST_UNIT, Units
from nameclf.settings import Settings
from nameclf.text.spelling import mixed
from nameclf.threads import side_by_side

Keys = NDArray[np.int64]
_LARGEST_DIRECT_TABLE = 1 << 23
_FEW_UNITS = 64


class _Level:
    """The n-grams of one length, each keyed by the shorter n-gram it extends and its last unit."""

    def __init__(self, keys: Keys, shorter: int, units: int) -> None:
        self.keys, self._units = keys, units
        # A table serves the first units, which for letters are the Latin ones; a hash, the rest.
        fitting = _LARGEST_DIRECT_TABLE // shorter
        self._near = units if units <= fitting else _FEW_UNITS * (fitting >= _FEW_UNITS)
        prefixes, lasts = np.divmod(keys, units)
        near = np.flatnonzero(lasts < self._near)
        self._direct = np.zeros(shorter * self._near, np.int32)
        self._direct[prefixes[near] * self._near + lasts[near]] = near + 1
        if self._near < units:
            self._index = pd.Index(keys)
            self._index.get_indexer(keys[:1])  # builds the hash table before threads share it

    def find(self, prefixes: Ids, lasts: Ids) -> Ids:
        """Each n-gram's number, from 1; NOTHING where it is not in the vocabulary."""
        far = np.flatnonzero(lasts >= self._near) if 0 < self._near < self._units else ()
        if not self._near or 2 * len(far) > len(lasts):
            return self._hashed(prefixes, lasts)
        found = self._direct.take(_keys(prefixes, lasts, self._near), mode="clip")
        if len(far):
            found[far] = self._hashed(prefixes[far], lasts[far])
        return found

    def _hashed(self, prefixes: Ids, lasts: Ids) -> Ids:
        places = self._index.get_indexer(_keys(prefixes, lasts, self._units))
        return np.add(places, 1, dtype=np.int32, casting="unsafe")


def _keys(prefixes: Ids, lasts: Ids, units: int) -> Keys:
    keys = np.multiply(prefixes, units, dtype=np.int64)
    keys += lasts
    return keys


class Vocabulary:
    """Every n-gram that training saw often enough, as a trie that is walked a level at a time.

    N-grams are numbered units first, then level by level.
    """

    def __init__(self, settings: Settings, units: int, levels: Sequence[Keys] = ()) -> None:
        self.settings = settings
        self.units = units
        self.levels: list[_Level] = []
        for keys in levels:
            self.levels.append(_Level(keys, self._prefixes(), units))

    def __len__(self) -> int:
        return self.units + sum(len(level.keys) for level in self.levels)

    def _prefixes(self) -> int:
        return len(self.levels[-1].keys) + 1 if self.levels else self.units

    def find(self, units: Units, learn: bool = False) -> Ids:
        """(positions, slots): the n-grams of each length that start at each position.

        With accents or an outline there is one more slot, which is left for the caller to fill.
        """
        settings, positions = self.settings, len(units.ids) - 1
        slots = settings.ngram_max - settings.ngram_min + 1
        found = np.empty(
            (positions, slots + (units.accents is not None or settings.outlined)), np.int32
        )
        ids = _padded(units.ids, settings)
        grams = ids[:positions].copy()  # the number, within its level, of each position's n-gram
        parts = blocks(positions)

        def lengthen(n: int, block: slice) -> None:
            first = 0
            if n > 1:
                grams[block] = self.levels[n - 2].find(grams[block], ids[n - 1 :][block])
                first = self.units - 1 + sum(len(level.keys) for level in self.levels[: n - 2])
            if n >= settings.ngram_min:
                known = grams[block] > NOTHING
                found[block, n - settings.ngram_min] = (grams[block] + np.int32(first)) * known

        for n in range(1, settings.ngram_max + 1):
            if learn and n > 1:
                every: np.ndarray = np.empty(
                    positions, np.int32 if self._prefixes() * self.units < 2**31 else np.int64
                )
                for block in parts:
                    every[block] = _keys(grams[block], ids[n - 1 :][block], self.units)
                self._learn_level(every)
            side_by_side(partial(lengthen, n), parts)
        return found

    def _learn_level(self, keys: Keys) -> None:
        keys.sort()  # `np.unique` would copy them first
        starts = np.append(0, 1 + np.flatnonzero(keys[1:] != keys[:-1]))
        distinct, counts = keys[starts].astype(np.int64), np.diff(starts, append=len(keys))
        prefix, last = np.divmod(distinct, self.units)
        if self.levels:  # an n-gram that has reached the end of its text goes no further
            ends = np.append(EDGE, self.levels[-1].keys % self.units)
            extends = ends[prefix] != EDGE
        else:
            extends = (prefix >= FIRST_UNIT) | ((prefix == EDGE) & (last != EDGE))
        keep = extends & (last >= EDGE) & (counts >= self.settings.min_count)
        self.levels.append(_Level(distinct[keep], self._prefixes(), self.units))

    def spell(self, units: Sequence[str]) -> list[str]:
        """Every n-gram as text, in the order of their numbers."""
        gap = " " if self.settings.unit == "words" else ""
        lasts = ["", "", "$", *units]
        grams = shorter = ["", "(unknown)", "^", *units]
        for level in self.levels:
            prefixes, ends = (part.tolist() for part in np.divmod(level.keys, self.units))
            longer = [shorter[p] + gap + lasts[e] for p, e in zip(prefixes, ends, strict=True)]
            grams, shorter = grams + longer, ["", *longer]
        return grams


def hashed(units: Units, settings: Settings) -> Ids:
    """`Vocabulary.find` without a vocabulary: n-grams that collide share a number."""
    positions = len(units.ids) - 1
    ids = _padded(units.ids, settings).astype(np.uint64)
    state, whole = np.zeros(positions, np.uint64), np.ones(positions, bool)
    slots = []
    for n in range(1, settings.ngram_max + 1):
        last = ids[n - 1 : n - 1 + positions]
        state = mixed(state + last)
        whole &= last != NOTHING
        if n >= settings.ngram_min:
            slots.append(_bucket(state, settings) * whole)
        if n > 1:
            whole &= last != EDGE
    if units.accents is not None:
        accents = units.accents[:-1].astype(np.uint64)
        slots.append(_bucket(mixed(accents), settings) * (accents != NOTHING))
    return np.stack(slots, axis=1)


def _bucket(state: NDArray[np.uint64], settings: Settings) -> Ids:
    return (state % np.uint64(settings.buckets)).astype(np.int32) + np.int32(UNKNOWN + 1)


def _padded(ids: Ids, settings: Settings) -> Ids:
    padded = np.zeros(len(ids) + settings.ngram_max, np.int32)
    padded[: len(ids)] = ids if settings.marks else ids * (ids != EDGE)
    return padded
