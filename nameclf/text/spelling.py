"""What makes two spellings one name.

Texts are normalised many at a time, as one array of code points, because a Python call per name
would cost more than the model that reads them.
"""

import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from nameclf.text.scripts import script_of

BOUNDARY = "\0"
_SPACE = ord(" ")
_APOSTROPHES = "'’‘ʼʻʹ′`´‛"


@dataclass(frozen=True)
class Spelling:
    """Which differences between spellings are ignored."""

    fold_case: bool = True
    fold_accents: bool = True
    drop_digits: bool = False
    drop_punctuation: bool = False  # apostrophes stay

    def rewrite(self, character: str) -> str:
        """The normal form of one character: none, one or several characters, never a lost letter."""
        category = unicodedata.category(character)
        if character in _APOSTROPHES:
            return "'"
        if character == BOUNDARY:
            return character
        if character.isspace() or category in ("Cc", "Cs"):
            return " "
        if category == "Cf":  # soft hyphens, direction marks and other invisibles
            return ""
        if category[0] == "N" and self.drop_digits:
            return " "
        if category[0] in "PS" and self.drop_punctuation:
            return " "
        if category == "Pd":
            return "-"
        form = unicodedata.normalize("NFKC", character)
        if self.fold_case:
            form = form.upper().replace("İ", "I").casefold()  # by way of capitals: ı and i meet
            form = unicodedata.normalize("NFC", form)
        return "".join(map(_without_accent, form)) if self.fold_accents else form


def _without_accent(character: str) -> str:
    """Only Latin and Greek are folded: in other scripts a mark makes another letter."""
    script = script_of(character)
    if "\u0300" <= character <= "\u036f":
        return ""
    if script == "Greek":
        return unicodedata.normalize("NFD", character)[0]
    if script == "Latin" and (plain := anyascii(character)).isalpha():
        return plain.lower() if character.islower() else plain
    return character


@dataclass(frozen=True)
class Letters:
    """Normalised texts end to end, with a boundary (zero) before each and after the last."""

    codes: NDArray[np.int32]
    typed: NDArray[np.int32]  # the character that each code came from

    def joined(self) -> str:
        return self.codes.tobytes().decode("utf-32-le")


class _Table:
    """`Spelling.rewrite` as an array look-up, filled in as characters are met."""

    UNSEEN, RESIZED = -1, -2

    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.single = np.full(sys.maxunicode + 1, self.UNSEEN, np.int32)
        self.resized: dict[int, list[int]] = {}
        self.lock = Lock()

    def apply(self, typed: NDArray[np.int32]) -> Letters:
        codes = self.single.take(typed)
        if codes.min() >= 0:
            return Letters(codes, typed)
        odd = np.flatnonzero(codes < 0)
        self._learn(np.unique(typed[odd]))
        codes[odd] = self.single[typed[odd]]
        odd = odd[codes[odd] == self.RESIZED]
        if not odd.size:
            return Letters(codes, typed)
        forms = [self.resized[code] for code in typed[odd].tolist()]
        repeats = np.ones(len(codes), np.int64)
        repeats[odd] = [len(form) for form in forms]
        codes, typed = codes.repeat(repeats), typed.repeat(repeats)
        codes[codes < 0] = [code for form in forms for code in form]
        return Letters(codes, typed)

    def _learn(self, characters: NDArray[np.int32]) -> None:
        with self.lock:
            for code in characters[self.single[characters] == self.UNSEEN].tolist():
                form = [ord(c) for c in self.spelling.rewrite(chr(code))]
                if len(form) != 1:
                    self.resized[code] = form
                self.single[code] = form[0] if len(form) == 1 else self.RESIZED


_table = cache(_Table)
SAME_NAME = Spelling()


def rewrite_codes(codes: NDArray[np.int32], spelling: Spelling) -> NDArray[np.int32]:
    """Each character's normal form, or the character itself where that form is not one character."""
    table = _table(spelling)
    table.apply(codes)
    forms = table.single.take(codes)
    return np.where(forms < 0, codes, forms)


def letters(texts: Sequence[str], spelling: Spelling = SAME_NAME) -> Letters:
    joined = BOUNDARY.join(["", *texts, ""])
    if joined.count(BOUNDARY) != len(texts) + 1:
        joined = BOUNDARY.join(["", *(text.replace(BOUNDARY, " ") for text in texts), ""])
    encoded = unicodedata.normalize("NFC", joined).encode("utf-32-le", "surrogatepass")
    return _squeeze_spaces(_table(spelling).apply(np.frombuffer(encoded, np.int32)))


def _squeeze_spaces(text: Letters) -> Letters:
    """Keep one space between words, and none at either end of a text."""
    codes = text.codes
    spaces = np.flatnonzero(codes == _SPACE)
    last_of_run = codes[spaces + 1] != _SPACE
    run_starts, run_ends = spaces[codes[spaces - 1] != _SPACE], spaces[last_of_run]
    kept = run_ends[(codes[run_starts - 1] != 0) & (codes[run_ends + 1] != 0)]
    if len(kept) == len(spaces):
        return text
    keep = codes != _SPACE
    keep[kept] = True
    return Letters(codes[keep], text.typed[keep])


def chunks(texts: Sequence[str], characters: int = 200_000) -> Iterator[Sequence[str]]:
    """Consecutive slices of about that many characters, so that work on them stays in cache."""
    start = 0
    while start < len(texts):
        ahead = texts[start : start + 256]
        rows = max(1, characters * len(ahead) // (sum(map(len, ahead)) + 4 * len(ahead)))
        yield texts[start : start + rows]
        start += rows


def normalize(texts: Sequence[str], spelling: Spelling = SAME_NAME) -> list[str]:
    """By default, the form under which two spellings count as the same name."""
    forms: list[str] = []
    for chunk in chunks(texts):
        forms += letters(chunk, spelling).joined().split(BOUNDARY)[1:-1]
    return forms


def fingerprints(text: Letters) -> NDArray[np.uint64]:
    """A 64-bit hash of each normalised text. Model files store these, so it must never change."""
    starts = np.flatnonzero(text.codes == 0)
    places = np.arange(starts[-1]) - starts[:-1].repeat(np.diff(starts))
    placed = ((places << 21) | text.codes[:-1]).astype(np.uint64)
    return np.add.reduceat(mixed(mixed(placed)), starts[:-1])


def mixed(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One round of a multiplicative hash."""
    state = state * np.uint64(0x9E3779B97F4A7C15)
    return state ^ (state >> np.uint64(29))
