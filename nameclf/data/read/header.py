"""Stage 3. Find the table in a grid of cells: its titles, its header and its last row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from nameclf.data.read.grid import Grid, is_blank, without_trailing_blanks
from nameclf.data.read.header_words import as_splits, exact_role, is_plain_header, role
from nameclf.data.read.table import Table
from nameclf.data.skipped import skipped_rows
from nameclf.text.titles import unique_headers
from nameclf.wording import listed

TOO_MANY_CELLS = "more cells than the table has columns"

_NUMBER = r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?"
_MOST_TITLES = 30
_LONGEST_HEADER = 30  # characters; a sentence may well hold a header word


def find_table(grid: Grid, header: bool | None) -> Iterator[Table]:
    """A part of the table for each block of the grid."""
    parts = map(_under_own_headers, grid.blocks) if grid.named else _laid_out(grid, header)
    for part in parts:
        yield replace(
            part,
            name=grid.name,
            sheets=grid.sheets,
            sheet=grid.sheet,
            separator=grid.separator,
            spaced=grid.spaced,
            notes=grid.notes + part.notes,
        )


def _under_own_headers(block: pd.DataFrame) -> Table:
    cells = block.set_axis(unique_headers(block.columns), axis=1).reset_index(drop=True)
    return Table("", cells, block.index.to_numpy(np.int64), has_header=any(block.columns))


def _laid_out(grid: Grid, header: bool | None) -> Iterator[Table]:
    """The first block decides the layout."""
    first = next(grid.blocks)
    top = first[~is_blank(first)].apply(lambda column: column.str.strip())
    start = _first_row(top.head(_MOST_TITLES).to_numpy().tolist())
    if header is None:
        header = len(top) > 0 and _is_header(top.iloc[start].tolist(), top.iloc[start + 1 :])
    headers = pd.Series("", index=first.columns)
    skipped = skipped_rows()
    notes: tuple[str, ...] = ()
    if len(top):
        line, row = top.index[start], top.iloc[start]
        verdict = "the header" if header else "data, not as a header"
        notes = (f"Line {line} was read as {verdict}: {listed(list(row[row != '']), 4)}.",)
        if header:
            skipped = skipped_rows(top.iloc[:start], top.index[:start], "above the header")
            headers, first, top = row, first.loc[line + 1 :], top.iloc[start + 1 :]
    used = (top != "").any() & (np.arange(top.shape[1]) < (grid.width or top.shape[1]))
    kept = first.columns[(headers != "") | used]
    names = unique_headers(headers[kept])

    for block in without_trailing_blanks(chain([first], grid.blocks)):
        ragged = ~is_blank(block.drop(columns=kept, errors="ignore"))
        too_long = skipped_rows(block[ragged], block.index[ragged], TOO_MANY_CELLS)
        cells = block[~ragged].reindex(columns=kept, fill_value="").astype("str")
        yield Table(
            grid.name,
            cells.set_axis(names, axis=1).reset_index(drop=True),
            cells.index.to_numpy(np.int64),
            has_header=bool(header),
            skipped=pd.concat([skipped, too_long], ignore_index=True),
            notes=notes,
        )
        skipped = skipped_rows()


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
    columns = [
        (cell, values[values != ""])
        for cell, (_, values) in zip(row, below.items(), strict=True)
        if cell
    ]
    cells = [cell for cell, _ in columns]
    if is_plain_header(row) or cells == [*map(str, range(max(2, len(cells))))]:  # pandas' default
        return True
    if len(cells) == 1 and exact_role(cells[0]) == "text":
        return True
    columns = [(cell, values) for cell, values in columns if len(values)]
    if any(values.str.lower().eq(cell.lower()).any() for cell, values in columns):
        return False  # a header doesn't come back as a value
    numeric = [cell for cell, values in columns if values.head(500).str.fullmatch(_NUMBER).all()]
    if numeric:
        return not all(re.fullmatch(_NUMBER, cell) for cell in numeric)
    if len(columns) == 1:
        return _fits(columns[0][0], varies_most=True)
    variety = max((values.nunique() for _, values in columns), default=0)
    return any(
        _fits(cell, values.nunique() == variety)
        or _lacks_capital(cell, values)
        or _heads_splits(cell, values)
        for cell, values in columns
    )


def _fits(cell: str, varies_most: bool) -> bool:
    """Whether `cell` is a usual header for its kind of column. Above names, Land is a name."""
    if len(cell) > _LONGEST_HEADER:
        return False
    if varies_most:
        return exact_role(cell) == "text" or (role(cell)[0] == "text" and "_" in cell)
    return role(cell)[0] == "label"


def _lacks_capital(cell: str, values: pd.Series) -> bool:
    return (
        cell.islower()
        and " " not in cell
        and len(values) > 2
        and values.head(500).str.match("[A-Z]").mean() > 0.8
    )


def _heads_splits(cell: str, values: pd.Series) -> bool:
    is_split = as_splits(pd.Series([cell, *values.head(500).str[:20]])).notna()
    return not is_split[0] and is_split[1:].all()
