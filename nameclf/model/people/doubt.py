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
    found = np.zeros((len(words), SIGNS), np.float32)
    if len(rows := np.flatnonzero(sizes)):
        strangeness, starts = evidence.strangeness[words.which], words.offsets[rows]
        most, least, total = (
            way.reduceat(strangeness, starts) for way in (np.maximum, np.minimum, np.add)
        )
        found[rows] = np.hstack([most, least, total / sizes[rows, None], np.ones((len(rows), 1))])
    return found


def doubts(words: Words, evidence: Evidence, weights: Floats) -> Floats:
    """Per text, the chance that it is not a name."""
    has_several = (np.diff(words.offsets) > 1).astype(int)
    return expit((signs(words, evidence) * weights[has_several]).sum(1))
