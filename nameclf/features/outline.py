"""A name's outline: its length, and its rhythm of vowels and consonants.

N-grams can't tell how long a name is, and learn each spelling of one rhythm apart.
"""

from collections.abc import Sequence
from itertools import product, takewhile

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from nameclf.features.encoded import Ids, Offsets

_END, _VOWEL, _CONSONANT, _OTHER = range(4)
_SPAN = 4  # characters in a rhythm, which then fits a byte
_RHYTHMS = 4**_SPAN
_LONGEST = 24


def _spelled(kinds: Sequence[int]) -> str:
    first, *rest = kinds
    before_end = list(takewhile(bool, rest))
    marks = "".join("^VC_"[kind] for kind in (first, *before_end))
    return f"({marks}{'$' * (before_end != rest)})"


TOKENS = [
    *(_spelled(kinds[::-1]) for kinds in product(range(4), repeat=_SPAN)),
    *(f"(length {length})" for length in range(_LONGEST)),
    f"(length {_LONGEST} or more)",
]


def kinds_of(characters: Sequence[str]) -> NDArray[np.uint8]:
    """By unit number. A letter of any script is a vowel if its transliteration ends in one."""
    kinds = [
        _OTHER
        if not c.isalpha()
        else _VOWEL
        if anyascii(c).lower().endswith(tuple("aeiou"))
        else _CONSONANT
        for c in characters
    ]
    return np.array([_OTHER, _OTHER, _END, *kinds], np.uint8)


def outline(kinds: NDArray[np.uint8], edges: Offsets) -> Ids:
    """Per position, a place in TOKENS: at an edge the length, elsewhere the rhythm from one back."""
    inside = kinds > _END
    rest = kinds.copy()
    for _ in range(_SPAN - 2):
        rest[:-1] = (kinds[:-1] + 4 * rest[1:]) * inside[:-1]
    places = np.empty(len(kinds) - 1, np.int32)
    places[1:] = kinds[:-2] + 4 * rest[1:-1]
    places[edges[:-1]] = _RHYTHMS + np.minimum(np.diff(edges) - 1, _LONGEST)
    return places
