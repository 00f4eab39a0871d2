"""Hold rows out by class, with every row of one name on one side."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

SPLITS = ("train", "val", "test")
THREE_WAY = {"val": 0.15, "test": 0.15}
VALIDATION_ONLY = {"val": 0.1}
FOLDS = 5
SMALL_NAMES, SMALL_ROWS = 1500, 10_000  # data with fewer of both is cross-validated

_FEWEST_HELD_OUT = 10  # distinct names; a score on fewer says nothing
_MOST_HELD_OUT = 20_000  # more would cost training rows and barely narrow the interval


def assign_splits(
    keys: Sequence[str], labels: ArrayLike, shares: Mapping[str, float], seed: int = 0
) -> NDArray[np.object_]:
    """Each row's split. Rows that share a key share a split, and the row order does not matter.

    Every class keeps a training row. With too few names to hold any out, all rows are "train".
    """
    group, label, stratum, lot = _dealt(keys, labels, seed)
    order = np.lexsort((lot, stratum))
    sizes = np.bincount(stratum)
    place = np.empty(len(lot), np.int64)
    place[order] = np.arange(len(lot)) - (sizes.cumsum() - sizes).repeat(sizes)

    side = np.zeros(len(lot), np.int64)
    taken = np.zeros_like(sizes)
    for split, share in shares.items():
        share = min(share, _MOST_HELD_OUT / max(len(lot), 1))
        quota = np.rint(sizes * share).astype(np.int64)
        if quota.sum() < _FEWEST_HELD_OUT:
            return np.full(len(group), "train", dtype=object)
        side[(place >= taken[stratum]) & (place < (taken + quota)[stratum])] = SPLITS.index(split)
        taken += quota

    for untrained in np.setdiff1d(label, label[side[group] == 0]):
        groups = group[label == untrained]
        side[groups[lot[groups].argmax()]] = 0
    return np.array(SPLITS, dtype=object)[side[group]]


def assign_folds(keys: Sequence[str], labels: ArrayLike) -> NDArray[np.int64] | None:
    """Each row's fold, dealt as the splits are. None for data that is not small, or is too small."""
    if not 0 < len(keys) < SMALL_ROWS:
        return None
    group, _, stratum, lot = _dealt(keys, labels, 0)
    sizes = np.bincount(stratum)
    learnable = sizes[sizes > 1]  # a class's only name can't be learned while it is held out
    if len(lot) >= SMALL_NAMES or len(learnable) < 2 or learnable.sum() < _FEWEST_HELD_OUT:
        return None
    return np.lexsort((lot, stratum)).argsort()[group] % FOLDS


def _dealt(keys: Sequence[str], labels: ArrayLike, seed: int) -> tuple[np.ndarray, ...]:
    """Per row, its name's number and its label's; per name, its class and its lot.

    The lot is a hash, so that a name tends to stay put when others change.
    """
    group, distinct = pd.factorize(np.asarray(keys, dtype=object))
    label, _ = pd.factorize(pd.Series(labels), sort=True)
    lot = pd.util.hash_array(distinct, hash_key=f"{seed:016d}"[-16:], categorize=False)
    return group, label, _rarest_label(group, label, len(distinct)), lot


def _rarest_label(
    group: NDArray[np.intp], label: NDArray[np.intp], groups: int
) -> NDArray[np.intp]:
    """A name with several labels is dealt out with the class that can least spare it."""
    rarity = np.bincount(label).argsort(kind="stable").argsort()
    stratum = np.full(groups, len(rarity))
    np.minimum.at(stratum, group, rarity[label])
    return stratum
