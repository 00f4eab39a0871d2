"""Pretrained vectors from GloVe, word2vec (text or binary) and fastText .vec files."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import batched, chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nameclf.errors import DataError
from nameclf.features.encoded import UNKNOWN, Encoded
from nameclf.features.featurizer import Featurizer
from nameclf.text.spelling import normalize

Parser = Callable[[bytes], NDArray[np.float32]]
Contents = tuple[Iterator[tuple[bytes, bytes]], Parser, int]
_WIDEST = 4096
_LONGEST_LINE = 32 * _WIDEST


@dataclass(frozen=True)
class Vectors:
    table: NDArray[np.float32]  # (features, width); zeros for tokens that the file lacks
    found: NDArray[np.bool_]

    def for_tokens(self, loaded_for: Featurizer, other: Featurizer) -> NDArray[np.float32]:
        """The table for another vocabulary of the same rows, without reading the file again."""
        if other is loaded_for:
            return self.table
        numbers = {token: number for number, token in enumerate(loaded_for.tokens)}
        return self.table[[numbers.get(token, UNKNOWN) for token in other.tokens]]

    def coverage(self, encoded: Encoded) -> str:
        uses = np.bincount(encoded.ids.ravel(), minlength=len(self.found))[UNKNOWN + 1 :]
        found = self.found[UNKNOWN + 1 :][uses > 0]
        return (
            f"The vectors cover {found.sum():,} of the {len(found):,} tokens in the vocabulary "
            f"({found.mean():.0%}), and {uses[uses > 0][found].sum() / uses.sum():.0%} of their uses."
        )


def load_vectors(path: Path, featurizer: Featurizer) -> Vectors:
    """Only the vocabulary's vectors are kept, so memory does not grow with the file."""
    wanted = {_file_spelling(token, featurizer): n for n, token in enumerate(featurizer.tokens)}
    del wanted[""]
    chosen: dict[int, NDArray[np.float32]] = {}
    with _reading(path) as (entries, parse, _width):
        for batch in batched(entries, 4096, strict=False):
            words = [word.decode(errors="replace") for word, _ in batch]
            for form, (_, numbers) in zip(_forms(words, featurizer), batch, strict=True):
                # Files list their commonest spelling first, so the first match wins.
                if (feature := wanted.pop(form, None)) is not None:
                    chosen[feature] = parse(numbers)
        rows = np.stack(list(chosen.values())) if chosen else None
    if rows is None:
        unit = featurizer.settings.unit
        raise DataError(f"{path.name} has a vector for none of the tokens. The model reads {unit}.")
    if not np.isfinite(rows).all():
        raise DataError(f"{path.name} holds values that are not finite numbers.")
    table, found = (
        np.zeros((featurizer.size, rows.shape[1]), np.float32),
        np.zeros(featurizer.size, bool),
    )
    table[list(chosen)], found[list(chosen)] = rows, True
    return Vectors(table, found)


def vector_width(path: Path) -> int:
    with _reading(path) as (_, _, width):
        return width


@contextmanager
def _reading(path: Path) -> Iterator[Contents]:
    try:
        with _open(path) as file:
            yield _entries(file)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{path.name} is cut short or damaged.") from error
    except OSError as error:
        raise DataError(f"Could not read the vectors in {path}: {error.strerror}.") from error
    except ValueError as error:
        raise DataError(f"{path.name} is not a GloVe, word2vec or fastText .vec file.") from error


def _open(path: Path) -> io.BufferedReader:
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    return io.BufferedReader(gzip.GzipFile(path) if packed else io.FileIO(path), _LONGEST_LINE)


def _file_spelling(token: str, featurizer: Featurizer) -> str:
    """Files of character n-grams mark a word's ends as fastText does."""
    if featurizer.settings.unit == "words":
        return token
    return token.replace("^", "<").replace("$", ">")


def _forms(words: Sequence[str], featurizer: Featurizer) -> list[str]:
    """Case and accents are folded as in the vocabulary; punctuation stays, so "u.s." is not "u"."""
    return normalize(
        words, replace(featurizer.alphabet.spelling, drop_digits=False, drop_punctuation=False)
    )


def _entries(file: io.BufferedReader) -> Contents:
    """Each word with its numbers unparsed, the function that parses them, and how many it has."""
    first = file.readline(_LONGEST_LINE).removeprefix(codecs.BOM_UTF8)
    fields = first.split()
    has_header = len(fields) == 2 and all(map(bytes.isdigit, fields))
    width = int(fields[1]) if has_header else len(_parse_text(b" ".join(fields[1:])))
    if not 1 <= width <= _WIDEST:
        raise ValueError(width)
    if has_header and _is_binary(file.peek(_LONGEST_LINE), width):
        entries = _binary_entries(file, int(fields[0]), width)
        return entries, lambda raw: np.frombuffer(raw, "<f4"), width
    lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
    return _text_entries(lines if has_header else chain([first], lines), width), _parse_text, width


def _parse_text(numbers: bytes) -> NDArray[np.float32]:
    return np.array(numbers.split(), np.float32)


def _is_binary(start: bytes, width: int) -> bool:
    try:
        return len(_parse_text(b" ".join(start.partition(b"\n")[0].split()[1:]))) != width
    except ValueError:
        return True


def _text_entries(lines: Iterator[bytes], width: int) -> Iterator[tuple[bytes, bytes]]:
    for line in filter(None, (line.replace(b"\t", b" ").rstrip() for line in lines)):
        word, _, numbers = line.partition(b" ")
        spaces = numbers.count(b" ")
        if spaces < width - 1:
            raise EOFError
        if spaces == width - 1:  # otherwise the word itself holds spaces, and is no token of ours
            yield word, numbers


def _binary_entries(
    file: io.BufferedReader, words: int, width: int
) -> Iterator[tuple[bytes, bytes]]:
    for _ in range(words):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        numbers = file.read(4 * width)
        if len(numbers) < 4 * width:
            raise EOFError
        yield bytes(word.lstrip(b"\n")), numbers
