"""Whether a text is a name at all, by a logistic layer over how strange its words are."""

import numpy as np
from scipy.special import expit

from nameclf.model.people.evidence import Evidence
from nameclf.model.people.knowledge import Floats
from nameclf.text.words import Words

SIGNS = 13


def signs(words: Words, evidence: Evidence) -> Floats:
    """(names, SIGNS): the most, least and mean of each kind of strangeness, and a one."""
    sizes = np.diff(words.offsets)
    found = np.zeros((SIGNS, len(words)), np.float32)
    for size in np.flatnonzero(np.bincount(sizes)[1:]) + 1:
        rows = np.flatnonzero(sizes == size)
        places = words.offsets[rows] + np.arange(size)[:, None]
        each = evidence.strangeness.take(words.which[places], axis=1)  # (4, size, names)
        found[:-1, rows] = np.vstack([each.max(1), each.min(1), each.mean(1)])
    found[-1] = sizes > 0
    return found.T


def doubts(words: Words, evidence: Evidence, weights: Floats) -> Floats:
    """Per text, the chance that it is not a name."""
    for_one, for_several = weights @ signs(words, evidence).T
    return expit(np.where(np.diff(words.offsets) > 1, for_several, for_one))
