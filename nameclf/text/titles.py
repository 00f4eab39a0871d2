"""Telling columns, sheets and classes apart by their titles."""

import unicodedata
from collections.abc import Iterable, Sequence

from nameclf.errors import DataError
from nameclf.wording import listed

Column = str | int  # a header, or a position from 1


def pick(names: Sequence[str], wanted: Column, kind: str) -> str:
    """The column or sheet that the user means: by name, else by position from 1."""
    if isinstance(wanted, str):
        for name in sorted(names, key=lambda name: name != wanted):
            if label_key(name).replace(" ", "") == label_key(wanted).replace(" ", ""):
                return name
    if str(wanted).strip().isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise DataError(f"There is no {kind} {listed([str(wanted)])}. Choose from {listed(names, 30)}.")


def unique_headers(headers: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the headers that repeat, or that are taken, regardless of case."""
    seen = set(map(label_key, taken))
    names = []
    for position, header in enumerate(headers, 1):
        name = stem = " ".join(header.split()) or f"column {position}"
        copy = 1
        while label_key(name) in seen:
            copy += 1
            name = f"{stem} ({copy})"
        seen.add(label_key(name))
        names.append(name)
    return names


def label_key(label: str) -> str:
    """Labels that differ only in case, spacing or Unicode form share a key."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())
