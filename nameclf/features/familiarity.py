"""What a model has met in training: which names, and which characters."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nameclf.text.spelling import chunks, fingerprints, letters

BLANK = "the input is blank"
NO_LETTERS = "there are no letters in it"
STRANGE = "the model did not meet these characters in training"


@dataclass(frozen=True)
class Familiarity:
    names: NDArray[np.uint64]  # sorted fingerprints, not the names themselves
    characters: str

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        names, met = [], np.zeros(sys.maxunicode + 1, bool)
        for chunk in chunks(texts):
            text = letters(chunk)
            names.append(fingerprints(text))
            met[text.codes] = True
        return cls(np.sort(np.concatenate(names)), "".join(map(chr, np.flatnonzero(met)[1:])))

    def seen(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each text, in any spelling, was a training row."""
        if not texts:
            return np.zeros(0, bool)
        asked = np.concatenate([fingerprints(letters(chunk)) for chunk in chunks(texts)])
        return self.places(asked) >= 0

    def places(self, asked: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Each fingerprint's place in `names`, or -1."""
        order, places = asked.argsort(), np.empty(len(asked), np.intp)
        places[order] = self.names.searchsorted(asked[order])  # in order, they stay in the cache
        return np.where(self.names.take(places, mode="clip") == asked, places, -1)

    @cached_property
    def _votes(self) -> NDArray[np.int8]:
        """Per code point: +1 for a known letter, 0 for other known characters, -1 for the rest."""
        votes = np.full(sys.maxunicode + 1, -1, np.int8)
        votes[[ord(c) for c in "\0 '-.,"]] = 0
        votes[[ord(c) for c in self.characters]] = [c.isalpha() for c in self.characters]
        return votes

    def refusals(self, texts: Sequence[str]) -> dict[int, str]:
        """By position, the reason for each text that should get no answer."""
        codes = letters(texts).codes[:-1]
        support = np.add.reduceat(
            self._votes.take(codes), np.flatnonzero(codes == 0), dtype=np.int32
        )
        return {row: reason_for(texts[row]) for row in np.flatnonzero(support <= 0).tolist()}


def reason_for(text: str) -> str:
    if not text.strip():
        return BLANK
    return STRANGE if any(map(str.isalpha, text)) else NO_LETTERS
