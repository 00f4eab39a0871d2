"""Which row is the header, judged by its words and by how it differs from the rows below."""

import re
from itertools import chain

import numpy as np
import pandas as pd

from nameclf.data.read import contents
from nameclf.data.read.header_words import as_splits, exact_role, is_plain_header, role

_NUMBER = r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?"
_MOST_TITLES = 30
_MOST_WIDE_TITLES = 4
_LONGEST_HEADER = 30  # characters; a sentence may well hold a header word
_SAMPLE = 500  # rows


def first_row(top: pd.DataFrame) -> int:
    """Where the table starts, below any titles that are narrower than it is."""
    rows = top.head(_MOST_TITLES).to_numpy().tolist()
    filled = [sum(map(bool, row)) for row in rows]
    usual = np.median(filled[len(filled) // 2 :])
    plain = (place for place, row in enumerate(rows) if is_plain_header(row))
    full = (
        place
        for place, row in enumerate(rows)
        if 2 * filled[place] > usual or (not row[0] and "text" in map(exact_role, row))
    )
    return next(chain(plain, full), 0)


def header_row(top: pd.DataFrame, start: int) -> int | None:
    """The row at `start`, or one a little further down if that is a title as wide as the table."""
    rows = top.head(start + _MOST_WIDE_TITLES + 1).to_numpy().tolist()
    if _is_unmistakable(rows[start]):
        return start
    best = start
    # In a list there is nothing to tell a title from a name by, but a header word beneath it.
    for later in range(start + 1, min(len(rows), len(top) - 3) if top.shape[1] > 1 else 0):
        below = top.iloc[later + 1 :]
        if _comes_back(rows[later - 1], below):
            break
        mine, theirs = _points(rows[later], below), _points(rows[best], below)
        is_wordy = any(re.search(r"[\s\d:]", cell) for cell in rows[best])
        is_full = sum(map(bool, rows[later])) >= sum(map(bool, rows[best]))
        if is_full and mine > 0 and mine + is_wordy > theirs:
            best = later
    return best if _points(rows[best], top.iloc[best + 1 :]) > 0 else None


def _is_unmistakable(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return (
        is_plain_header(row)
        or cells == [*map(str, range(max(2, len(cells))))]  # pandas' default
        or (len(cells) == 1 and exact_role(cells[0]) == "text")
    )


def _columns(row: list[str], below: pd.DataFrame) -> list[tuple[str, pd.Series]]:
    pairs = zip(row, (values[values != ""] for _, values in below.items()), strict=True)
    return [(cell, values) for cell, values in pairs if cell and len(values)]


def _comes_back(row: list[str], below: pd.DataFrame) -> bool:
    """A header doesn't come back as a value, except where the whole of it is repeated."""
    others = below[(below != row).any(axis=1)] if len(row) > 1 else below
    if len(others) < 0.9 * len(below):  # too often for a header: it is a row with copies
        return True
    return any(values.str.lower().eq(cell.lower()).any() for cell, values in _columns(row, others))


def _points(row: list[str], below: pd.DataFrame) -> int:
    """Above zero for a header. A strong sign counts two and a weak sign one, for or against."""
    if _comes_back(row, below):
        return 0
    columns = _columns(row, below)
    variety = [values.nunique() for _, values in columns]
    is_short = all(len(cell) <= _LONGEST_HEADER and cell.count(" ") < 4 for cell in row)
    points = against = 0
    for (cell, values), distinct in zip(columns, variety, strict=True):
        sample = values.head(_SAMPLE)
        word = _word_points(cell, sample, distinct == max(variety), alone=len(columns) == 1)
        points += 2 * (word == 2) + 2 * _heads_codes(cell, sample)
        if len(columns) > 1:
            points += 2 * (_lacks_capital(cell, sample) or _heads_splits(cell, sample))
        if word < 2:
            belongs = _belonging(cell, sample)
            against = max(against, belongs)
            points += is_short * (word + (not belongs and _is_a_stranger(cell, values)))
    return points - against


def _word_points(cell: str, values: pd.Series, varies_most: bool, alone: bool) -> int:
    """Whether `cell` is a usual header for its kind of column. Above names, Land is a name."""
    if len(cell) > _LONGEST_HEADER:
        return 0
    found = role(cell)[0]
    if not varies_most and found == "label":
        return 2 if exact_role(cell) else 1
    if found != "text":
        return 0
    if varies_most and (exact_role(cell) or "_" in cell):
        return 2
    return int(
        (not alone or " " in cell) and not cell.islower() and contents.are_like_names(values)
    )


def _heads_codes(cell: str, values: pd.Series) -> bool:
    """A word above numbers, dates, IDs or addresses."""
    if values.str.fullmatch(_NUMBER).all():
        return not re.fullmatch(_NUMBER, cell)
    return len(values) > 2 and not contents.is_code(cell) and contents.share_of_codes(values) > 0.95


def _lacks_capital(cell: str, values: pd.Series) -> bool:
    return (
        cell.islower()
        and " " not in cell
        and len(values) > 2
        and values.str.match("[A-Z]").mean() > 0.8
    )


def _heads_splits(cell: str, values: pd.Series) -> bool:
    is_split = as_splits(pd.Series([cell, *values.str[:20]])).notna()
    return bool(not is_split[0] and is_split[1:].all())


def _belonging(cell: str, values: pd.Series) -> int:
    """A number among numbers, a place among places, or a known surname among names."""
    if contents.is_code(cell):
        return int(contents.share_of_codes(values) > 0.5)
    if contents.are_places(values):
        return contents.is_place(cell) * (2 if len(cell) > 3 else 1)  # a code may be chance
    return int(contents.has_surname(cell) and contents.share_of_surnames(values) > 0)


def _is_a_stranger(cell: str, values: pd.Series) -> bool:
    """No place among places, one word among full names, or alone where all others repeat."""
    if len(values) < 4 or contents.is_code(cell):
        return False
    sample = values.head(_SAMPLE)
    if " " not in cell and sample.str.contains(" ").all() and contents.are_like_names(sample):
        return not sample.str.islower().any()
    counts = values.value_counts()
    return contents.are_places(sample) or bool(len(values) >= 50 and counts.min() >= 5)
