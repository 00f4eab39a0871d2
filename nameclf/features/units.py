"""Texts to numbered units: characters or words."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, count, repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nameclf.features.encoded import NOTHING, UNKNOWN, Ids, Offsets, renumber, tally
from nameclf.settings import Settings
from nameclf.text.spelling import BOUNDARY, Letters, Spelling, chunks, letters, rewrite_codes
from nameclf.threads import side_by_side

EDGE = 2  # the unit between one text and the next
FIRST_UNIT = 3
_TAG = re.compile(r"<[^<>]*>")


@dataclass(frozen=True)
class Units:
    """Texts end to end, with an EDGE before each and after the last."""

    ids: Ids
    accents: Ids | None = None  # beside each folded letter, the unit that it was before folding

    def where(self, keep: np.ndarray) -> Units:
        return Units(self.ids[keep], None if self.accents is None else self.accents[keep])


class Alphabet:
    """Numbers the units that training has seen. With hashing, it numbers any unit instead."""

    def __init__(self, settings: Settings, units: Sequence[str] = ()) -> None:
        self.settings = settings
        self.by_word = settings.unit == "words"
        self.notes_accents = settings.accents == "both" and not self.by_word
        self.spelling = Spelling(
            settings.fold_case, settings.accents != "keep", settings.drop_digits, self.by_word
        )
        self._stop_words: frozenset[str] = frozenset()
        if settings.stop_words and self.by_word:
            from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

            self._stop_words = ENGLISH_STOP_WORDS
        self._number(units)

    def __len__(self) -> int:
        return FIRST_UNIT + len(self.units)

    def _number(self, units: Sequence[str]) -> None:
        self.units = list(units)
        self._of_word: dict[str, int] = dict(zip([BOUNDARY, *units], count(EDGE)))
        if not self.by_word:
            # Codes past the last known one are clipped to the final entry.
            self._of_code = np.full(max(map(ord, self._of_word)) + 2, UNKNOWN, np.int32)
            self._of_code[list(map(ord, self._of_word))] = list(self._of_word.values())

    def learn(self, texts: Sequence[str]) -> Units:
        """Read the training texts, and keep the units that occur often enough."""
        self._of_word = defaultdict(count(FIRST_UNIT).__next__, {BOUNDARY: EDGE})
        read = self._read(list(chunks(texts)), learning=True)
        if self.settings.buckets:
            return read
        arrays = [read.ids] if read.accents is None else [read.ids, read.accents]
        size = max(FIRST_UNIT, *(int(ids.max()) + 1 for ids in arrays))
        counts = np.sum([tally(ids, size) for ids in arrays], axis=0)
        kept = FIRST_UNIT + np.flatnonzero(counts[FIRST_UNIT:] >= self.settings.min_count)
        numbers = np.full(size, UNKNOWN, np.int32)
        numbers[:FIRST_UNIT] = range(FIRST_UNIT)
        numbers[kept] = FIRST_UNIT + np.arange(len(kept))
        words = list(self._of_word)
        self._number([words[i - EDGE] if self.by_word else chr(i - EDGE) for i in kept.tolist()])
        for ids in arrays:
            renumber(ids, numbers)
        return read

    def read(self, texts: Sequence[str]) -> Units:
        return self._read([texts], learning=False)

    def lengths(self, texts: Sequence[str]) -> Offsets:
        """At most how many positions each text has, its edge included, before `max_length`."""

        def measure(chunk: Sequence[str]) -> Offsets:
            codes = self._letters(chunk).codes
            edges = np.flatnonzero(codes == 0)
            if not self.by_word:
                return np.diff(edges)
            return 2 + np.diff(np.flatnonzero(codes == ord(" ")).searchsorted(edges))

        return np.concatenate([measure(chunk) for chunk in chunks(texts)])

    def normal_form(self, text: str) -> str:
        return self._letters([text]).joined().strip(BOUNDARY)

    def _letters(self, texts: Sequence[str]) -> Letters:
        if self.settings.strip_tags:
            texts = [_TAG.sub(" ", text) for text in texts]
        return letters(texts, self.spelling)

    def _read(self, batches: Sequence[Sequence[str]], learning: bool) -> Units:
        if self.by_word:
            return self._cut(Units(self._word_ids(side_by_side(self._words, batches), learning)))
        parts = side_by_side(lambda texts: self._characters(texts, learning), batches)
        accents = [part.accents for part in parts if part.accents is not None]
        return Units(_end_to_end([p.ids for p in parts]), _end_to_end(accents) if accents else None)

    def _characters(self, texts: Sequence[str], learning: bool) -> Units:
        text, accents = self._letters(texts), None
        if self.notes_accents:
            accents = np.zeros_like(text.codes)
            places = np.flatnonzero(text.typed > 127)
            if places.size:
                unfolded = rewrite_codes(
                    text.typed[places], replace(self.spelling, fold_accents=False)
                )
                changed = unfolded != text.codes[places]
                accents[places[changed]] = self._character_ids(unfolded[changed], learning)
        return self._cut(Units(self._character_ids(text.codes, learning), accents))

    def _character_ids(self, codes: Ids, learning: bool) -> Ids:
        if learning or self.settings.buckets:
            return codes + np.int32(EDGE)
        return self._of_code.take(codes, mode="clip")

    def _words(self, texts: Sequence[str]) -> pa.Array:
        spaced = self._letters(texts).joined().replace(BOUNDARY, f" {BOUNDARY} ")[1:-1]
        return pc.ascii_split_whitespace(pa.array([spaced], pa.large_string())).flatten()

    def _word_ids(self, parts: list[pa.Array], learning: bool) -> Ids:
        """Each distinct word is looked up once."""
        found = pa.chunked_array([parts[0], *(part[1:] for part in parts[1:])]).dictionary_encode()
        words = [word.strip("'") for word in found.chunk(0).dictionary.to_pylist()]
        wanted = [bool(word) and word not in self._stop_words for word in words]
        words = list(compress(words, wanted))
        numbers = np.full(len(wanted), NOTHING, np.int32)
        if self.settings.buckets:
            numbers[wanted] = list(map(_hashed, words))
        elif learning:
            numbers[wanted] = list(map(self._of_word.__getitem__, words))
        else:
            numbers[wanted] = list(map(self._of_word.get, words, repeat(UNKNOWN)))
        ids = np.concatenate([numbers.take(chunk.indices.to_numpy()) for chunk in found.chunks])
        return ids[ids != NOTHING]

    def _cut(self, units: Units) -> Units:
        if not self.settings.max_length:
            return units
        edges = np.flatnonzero(units.ids == EDGE)
        lengths = np.diff(edges, append=len(units.ids))
        if lengths.max() <= self.settings.max_length + 1:
            return units
        return units.where(
            np.arange(len(units.ids)) - edges.repeat(lengths) <= self.settings.max_length
        )


def _hashed(word: str) -> int:
    return EDGE if word == BOUNDARY else FIRST_UNIT + (zlib.crc32(word.encode()) >> 2)


def _end_to_end(parts: Sequence[Ids]) -> Ids:
    """Neighbouring parts share an edge."""
    return np.concatenate([parts[0], *(part[1:] for part in parts[1:])]) if parts[1:] else parts[0]
