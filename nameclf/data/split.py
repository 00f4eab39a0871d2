"""Hold rows out by class, with every row of one name on one side."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

SPLITS = ("train", "val", "test")
THREE_WAY = {"val": 0.15, "test": 0.15}
VALIDATION_ONLY = {"val": 0.1}

_FEWEST_HELD_OUT = 10  # distinct names; a score on fewer says nothing
_MOST_HELD_OUT = 20_000  # more would cost training rows and barely narrow the interval


def assign_splits(
    keys: Sequence[str], labels: ArrayLike, shares: Mapping[str, float], seed: int = 0
) -> NDArray[np.object_]:
    """Each row's split. Rows that share a key share a split, and the row order does not matter.

    Every class keeps a training row. With too few names to hold any out, all rows are "train".
    """
    group, distinct = pd.factorize(np.asarray(keys, dtype=object))
    label, _ = pd.factorize(pd.Series(labels), sort=True)
    stratum = _rarest_label(group, label, len(distinct))

    # Shuffle each class's names by a hash, so that a name tends to stay put when others change.
    lot = pd.util.hash_array(distinct, hash_key=f"{seed:016d}"[-16:], categorize=False)
    order = np.lexsort((lot, stratum))
    sizes = np.bincount(stratum)
    place = np.empty(len(distinct), np.int64)
    place[order] = np.arange(len(distinct)) - (sizes.cumsum() - sizes).repeat(sizes)

    side = np.zeros(len(distinct), np.int64)
    taken = np.zeros_like(sizes)
    for split, share in shares.items():
        share = min(share, _MOST_HELD_OUT / max(len(distinct), 1))
        quota = np.rint(sizes * share).astype(np.int64)
        if quota.sum() < _FEWEST_HELD_OUT:
            return np.full(len(group), "train", dtype=object)
        side[(place >= taken[stratum]) & (place < (taken + quota)[stratum])] = SPLITS.index(split)
        taken += quota

    for untrained in np.setdiff1d(label, label[side[group] == 0]):
        groups = group[label == untrained]
        side[groups[lot[groups].argmax()]] = 0
    return np.array(SPLITS, dtype=object)[side[group]]


def _rarest_label(
    group: NDArray[np.intp], label: NDArray[np.intp], groups: int
) -> NDArray[np.intp]:
    """A name with several labels is dealt out with the class that can least spare it."""
    rarity = np.bincount(label).argsort(kind="stable").argsort()
    stratum = np.full(groups, len(rarity))
    np.minimum.at(stratum, group, rarity[label])
    return stratum
