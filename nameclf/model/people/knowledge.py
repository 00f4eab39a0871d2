"""What a model of whole names knows besides its network.

A word's classes are each origin as a surname, then each as a given name, then "not a name".
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Tuning:
    """Chosen on validation people. These values are where the search starts."""

    rarity: float = 5.0  # minus the log of the chance that a new word is any one word...
    rarity_per_byte: float = 0.8  # ...and how that grows with its length
    abroad: float = 0.001  # a given name is this likely anywhere, beside where it is likeliest
    borrowed: float = 0.25  # how often a given name is one of the whole world's
    other_order: float = 0.2  # how often a name is in the order that its origin does not use
    sharpness_1: float = 0.9  # for names of one word...
    sharpness_2: float = 0.8
    sharpness_3: float = 0.7  # ...and of three or more, whose words repeat each other's evidence


@dataclass(frozen=True)
class Knowledge:
    # The counted words' entries, end to end in the order of the model's fingerprints.
    starts: NDArray[np.int32]  # (words + 1,)
    kinds: NDArray[np.uint8]  # (entries,): the class
    chances: Floats  # (entries,): that a word of that class is this one
    novelty: Floats  # (classes,): that its word is a new one, over its share in the network's rows
    lengths: Floats  # (roles, 4): that the part has one, two, three or more words
    surname_first: Floats  # (origins,): how often its people are written so
    doubt: Floats  # (2, signs): weights of the signs of no name, for one word and for several
    scripts: dict[str, list[int]]  # the origins that use each script but Latin
    tuning: Tuning

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        arrays = {
            name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return arrays, {"scripts": self.scripts, "tuning": asdict(self.tuning)}

    @classmethod
    def restore(
        cls, arrays: Mapping[str, np.ndarray], facts: Mapping[str, Any], words: int
    ) -> Self:
        tuning = Tuning(**{each.name: float(facts["tuning"][each.name]) for each in fields(Tuning)})
        self = cls(**arrays, scripts=dict(facts["scripts"]), tuning=tuning)
        origins = len(self.surname_first)
        is_sound = (
            self.starts.shape == (words + 1,)
            and self.starts[0] == 0
            and self.starts[-1] == len(self.kinds) == len(self.chances)
            and 0 <= np.diff(self.starts).min() <= np.diff(self.starts).max() <= 2 * origins
            and self.kinds.max() < 2 * origins
            and self.lengths.shape == (2, 4)
            and all(0 <= origin < origins for some in self.scripts.values() for origin in some)
        )
        if not is_sound:
            raise ValueError("its counts don't match its words")
        return self
