"""People's names as words, with what their writing says about each word's role."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nameclf.text.spelling import BOUNDARY, Spelling, letters
from nameclf.text.tidying import PARTICLES, tidied

SURNAME, GIVEN, EITHER = 0, 1, 2
MOST_WORDS = 8  # of a name; the rest are not read
_MOST_CHARACTERS = 300
_AS_TYPED = Spelling(fold_case=False, fold_accents=False)
_MARKS = (
    r"^[!-%'-/:-@\[-`{-¿\x{2000}-\x{2BFF}\x{FE0F}\x{1F000}-\x{1FAFF}]*$"  # digits and & say much
)
_ONE_LETTER_WORDS = pa.array(["y", "e", "i", "ó", "Ó"])
_PARTICLES = pa.array(sorted(PARTICLES))
_ALSO_NAMES = pa.array(["abu", "al", "ben", "bin", "das", "do", "du", "le", "lo", "van"])

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Words:
    """Name `i` owns the words `offsets[i]:offsets[i + 1]`. Initials are left out."""

    spellings: pa.Array  # each distinct word once
    may_be_initials: Mask  # per spelling: two or three capitals, as in "Smith JA" or "Wei LI"
    which: NDArray[np.int32]  # per word, its spelling
    marked: NDArray[np.int8]  # per word, the role that a comma or capitals give it
    hyphened: Mask  # per word, whether a hyphen joins it to the one before
    bound: Mask  # the same for a hyphen or a particle
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def joined(self, keep: Mask) -> pa.Array:
        """Per name, those of its words as one text."""
        gaps = pc.if_else(pa.array(self.hyphened[keep]), "-", " ")
        pieces = pc.binary_join_element_wise(gaps, self.spellings.take(self.which[keep]), "")
        offsets = np.flatnonzero(keep).searchsorted(self.offsets)
        return pc.utf8_ltrim(
            pc.binary_join(pa.LargeListArray.from_arrays(offsets, pieces), ""), "- "
        )


def words_of(texts: Sequence[str]) -> Words:
    names = pc.split_pattern(pa.array([letters(texts, _AS_TYPED).joined()]), BOUNDARY).flatten()
    names = tidied(pc.utf8_slice_codeunits(names[1:-1], 0, _MOST_CHARACTERS))
    for mark, spaced in ((",", " , "), ("-", " - "), (".", ". ")):
        names = pc.replace_substring(names, mark, spaced)
    split = pc.ascii_split_whitespace(names)
    found = split.flatten().dictionary_encode()
    spellings, which = found.dictionary, found.indices.to_numpy()
    owner = pc.list_parent_indices(split).to_numpy()

    def spelled(pattern: str, tried: Mask) -> Mask:
        found = np.zeros(len(spellings), bool)
        if tried.any():
            found[tried] = pc.match_substring_regex(spellings.filter(tried), pattern).to_numpy(
                False
            )
        return found

    def among(listed: pa.Array, spellings: pa.Array = spellings) -> Mask:
        return pc.is_in(spellings, listed).to_numpy(False)

    def name_has(mask: Mask) -> Mask:
        return np.bincount(owner[mask], minlength=len(texts)).astype(bool)[owner]

    lengths = pc.utf8_length(spellings).to_numpy()
    is_title = pc.utf8_is_title(spellings).to_numpy(False)
    is_word = ~spelled(_MARKS, ~is_title)[which]
    is_initial = (spelled(r"^[\p{Lu}\p{Ll}]\.?$", lengths < 3) & ~among(_ONE_LETTER_WORDS))[which]
    is_word &= ~(is_initial & name_has(is_word & ~is_initial))
    starts = split.offsets.to_numpy()[owner]
    is_word &= _counted(is_word, starts) <= MOST_WORDS

    is_particle = among(_PARTICLES, lowered := pc.utf8_lower(spellings))
    marked = np.full(len(which), EITHER, np.int8)
    capitals = spelled(r"\p{Lu}{4}", ~is_title)
    in_capitals = (capitals & ~spelled(r"\p{Ll}{3}", capitals))[which] & is_word
    if in_capitals.any():
        plain = is_title & (lengths > 1) & ~is_particle
        is_plain = plain[which] & is_word
        contrast = name_has(in_capitals) & name_has(is_plain)
        marked[contrast & in_capitals], marked[contrast & is_plain] = SURNAME, GIVEN
    if (is_comma := among(pa.array([","]))[which]).any():
        after = _counted(is_comma, starts) > 0
        parted = name_has(after & (is_word | is_initial)) & name_has(~after & is_word)
        marked[parted] = np.where(after, GIVEN, SURNAME)[parted]

    hyphened = np.zeros(len(which), bool)
    hyphened[2:] = among(pa.array(["-"]))[which[1:-1]] & is_word[:-2] & (owner[2:] == owner[:-2])
    bound = hyphened.copy()
    leads_on = is_particle & ~among(_ALSO_NAMES, lowered)
    bound[1:] |= leads_on[which[:-1]] & (owner[1:] == owner[:-1])
    return Words(
        spellings,
        spelled(r"^[A-Z]{2,3}\.?$", ~is_title),
        which[is_word],
        marked[is_word],
        hyphened[is_word],
        bound[is_word],
        owner[is_word].searchsorted(np.arange(len(texts) + 1)),
    )


def _counted(mask: Mask, starts: NDArray[np.integer]) -> NDArray[np.int64]:
    """Per word, how many of its name's words up to and including it are in the mask."""
    totals = np.append(0, mask.cumsum())
    return totals[1:] - totals[starts]
