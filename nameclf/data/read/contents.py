"""What a column's cells are, whatever its header says."""

import re
from functools import cache

import pandas as pd

from nameclf.data.place_names import place_named
from nameclf.home import ASSETS

_SAMPLE = 200  # cells
_CODE = r"\S*\d\S*|[\d\s.,:/%+()-]+|\S+@\S+\.\S+"  # a number, date, ID or e-mail address
_MOST_WORDS = 4  # in a person's name


def share_of_codes(values: pd.Series) -> float:
    return values.str.fullmatch(_CODE).mean()


def is_code(cell: str) -> bool:
    return len(cell) < 100 and bool(re.fullmatch(_CODE, cell))


def is_place(cell: str) -> bool:
    return len(cell) < 60 and place_named(cell) is not None


def are_places(values: pd.Series) -> bool:
    counts = values.head(_SAMPLE).value_counts()
    return sum(count for cell, count in counts.items() if is_place(cell)) > 0.9 * counts.sum()


def are_like_names(values: pd.Series) -> bool:
    """Whether most are a few words without digits, as the names of people and of firms are."""
    cells = values.head(_SAMPLE).tolist()
    return sum(map(_is_like_a_name, cells)) > 0.8 * len(cells)


def _is_like_a_name(cell: str) -> bool:
    words = cell.split(maxsplit=_MOST_WORDS)
    is_phrase = len(words) > 1 and words[-1].islower() and not cell.islower()
    return len(words) <= _MOST_WORDS and not is_phrase and not re.search(r"[\d@!?]", cell)


def has_surname(cell: str) -> bool:
    """Whether this is a surname in the built-in lists, or a full name that has one."""
    name = cell.partition(",")[0].lower()
    words = name.split(maxsplit=_MOST_WORDS)
    return 0 < len(words) <= _MOST_WORDS and not _surnames().isdisjoint((name, words[-1]))


def share_of_surnames(values: pd.Series) -> float:
    cells = values.drop_duplicates().head(_SAMPLE).tolist()
    return sum(map(has_surname, cells)) / max(1, len(cells))


@cache
def _surnames() -> frozenset[str]:
    lists = (path.read_text("utf-8").lower() for path in (ASSETS / "surnames").glob("*.txt"))
    return frozenset("\n".join(lists).replace("|", "\n").splitlines())
