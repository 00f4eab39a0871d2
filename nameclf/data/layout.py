"""Find the table in a grid of cells: its titles, its header and its last row."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from nameclf.data.headers import exact_role, is_plain_header, role
from nameclf.data.table import Table, skipped_rows, unique_headers

TOO_MANY_CELLS = "more cells than the table has columns"
NUMBER = r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?"

_MOST_TITLES = 30


def lay_out(
    name: str, grids: Iterator[pd.DataFrame], header: bool | None, width: int | None = None
) -> Iterator[Table]:
    """A table per grid. Grids are indexed by line, and the first decides the layout.

    Cells beyond `width` belong to the table only if the header names them.
    """
    first = next(grids)
    top = first[~is_blank(first)].apply(lambda column: column.str.strip())
    start = _first_row(top.head(_MOST_TITLES).to_numpy().tolist())
    if header is None:
        header = len(top) > 0 and _is_header(top.iloc[start].tolist(), top.iloc[start + 1 :])
    headers = pd.Series("", index=first.columns)
    skipped = skipped_rows()
    notes = ("No header was found, so the first row is data.",)
    if header and len(top):
        headers, line = top.iloc[start], top.index[start]
        skipped = skipped_rows(top.iloc[:start], top.index[:start], "above the header")
        first, top = first.loc[line + 1 :], top.iloc[start + 1 :]
        notes = (f"Line {line} was read as the header.",)
    used = (top != "").any() & (np.arange(top.shape[1]) < (width or top.shape[1]))
    kept = (headers != "") | used
    names = unique_headers(headers[kept])

    for grid in _without_trailing_blanks(chain([first], grids)):
        ragged = ~is_blank(grid.loc[:, ~kept])
        too_long = skipped_rows(grid[ragged], grid.index[ragged], TOO_MANY_CELLS)
        cells = grid.loc[~ragged, kept]
        yield Table(
            name,
            cells.set_axis(names, axis=1).reset_index(drop=True),
            cells.index.to_numpy(np.int64),
            has_header=bool(header),
            skipped=pd.concat([skipped, too_long], ignore_index=True),
            notes=notes,
        )
        skipped = skipped_rows()


def is_blank(cells: pd.DataFrame) -> np.ndarray:
    """Per row, whether it holds nothing but spaces."""
    blank = np.ones(len(cells), bool)
    for _, column in cells.items():
        if blank.any():
            blank &= ((column == "") | column.str.isspace()).to_numpy(bool)
    return blank


def _without_trailing_blanks(grids: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    waiting: list[pd.DataFrame] = []
    for grid in grids:
        end = np.flatnonzero(~is_blank(grid)).max(initial=-1) + 1
        if end:
            yield from waiting
            waiting = []
        yield grid.iloc[:end]
        if end < len(grid):
            waiting.append(grid.iloc[end:])


def _first_row(rows: list[list[str]]) -> int:
    """Where the table starts, below any titles."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = np.median(filled[len(filled) // 2 :]) if rows else 0
    plain = (place for place, row in enumerate(rows) if is_plain_header(row))
    full = (
        place
        for place, row in enumerate(rows)
        if 2 * filled[place] > usual or (not row[0] and "text" in map(exact_role, row))
    )
    return next(chain(plain, full), 0)


def _is_header(row: list[str], below: pd.DataFrame) -> bool:
    if is_plain_header(row):
        return True
    columns = [
        (cell, values[values != ""])
        for cell, (_, values) in zip(row, below.items(), strict=True)
        if cell
    ]
    if len(columns) == 1 and exact_role(columns[0][0]) == "text":
        return True
    columns = [(cell, values) for cell, values in columns if len(values)]
    numeric = [cell for cell, values in columns if values.head(500).str.fullmatch(NUMBER).all()]
    if any(values.str.lower().eq(cell.lower()).any() for cell, values in columns):
        return False  # a header doesn't come back as a value
    if numeric:
        return not pd.Series(numeric).str.fullmatch(NUMBER).all()
    if any(role(cell)[0] and len(cell.split()) < 4 and not _is_long(cell) for cell in row):
        return len(columns) != 1 or role(columns[0][0])[0] == "text"
    return len(columns) > 1 and any(_stands_out(cell, values) for cell, values in columns)


def _is_long(cell: str) -> bool:
    return len(cell) > 30


def _stands_out(cell: str, values: pd.Series) -> bool:
    """Whether `cell` is the one value that doesn't repeat, or the one without a capital."""
    counts = values.value_counts()
    return (len(counts) > 1 and counts.min() >= 5) or (
        cell.islower() and len(values) > 2 and values.head(500).str.match("[A-Z]").mean() > 0.8
    )
