"""Stage 3. Find the table in a grid of cells: its titles, its header and its last row."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from nameclf.data import limits
from nameclf.data.read.grid import Grid, is_blank, without_trailing_blanks
from nameclf.data.read.header.evidence import first_row, header_row
from nameclf.data.read.table import TOO_MANY_CELLS, Header, Table, line_of
from nameclf.data.skipped import skipped_rows
from nameclf.errors import DataError
from nameclf.text.titles import unique_headers
from nameclf.wording import listed


def find_table(grid: Grid, header: Header) -> Iterator[Table]:
    """A part of the table for each block of the grid."""
    if grid.named and line_of(header):
        raise DataError(f"{grid.name} has no header line to choose: its format names the columns.")
    for part in _under_own_headers(grid) if grid.named else _laid_out(grid, header):
        yield replace(
            part,
            sheets=grid.sheets,
            sheet=grid.sheet,
            separator=grid.separator,
            spaced=grid.spaced,
            encoding=grid.encoding,
            notes=grid.notes + part.notes,
        )


def _under_own_headers(grid: Grid) -> Iterator[Table]:
    for block in grid.blocks:
        cells = block.set_axis(unique_headers(block.columns), axis=1).reset_index(drop=True)
        lists = cells.loc[:, cells.dtypes == np.dtype(object)]
        for name, column in lists.items():
            cells[name] = column.map(", ".join).astype("str")
        lines = block.index.to_numpy(np.int64)
        yield Table(grid.name, cells, lines, has_header=any(block.columns), lists=lists)


def _laid_out(grid: Grid, header: Header) -> Iterator[Table]:
    """The first block decides the layout."""
    first = _first_block(grid, line_of(header) or 0)
    top = first[~is_blank(first)].apply(lambda column: column.str.strip())
    start, has_header = _start(top, header, grid.name)
    headers = pd.Series("", index=first.columns)
    skipped = skipped_rows()
    notes: tuple[str, ...] = ()
    header_line = None
    if len(top):
        line, row = int(top.index[start]), top.iloc[start]
        verdict = "the header" if has_header else "data, not as a header"
        notes = (f"Line {line:,} was read as {verdict}: {listed(list(row[row != '']), 4)}.",)
        if has_header:
            skipped = skipped_rows(top.iloc[:start], top.index[:start], "above the header")
            headers, first, top = row, first.loc[line + 1 :], top.iloc[start + 1 :]
            header_line = line
    used = (top != "").any() & (np.arange(top.shape[1]) < (grid.width or top.shape[1]))
    kept = first.columns[(headers != "") | used]
    names = unique_headers(headers[kept])

    for block in without_trailing_blanks(chain([first], grid.blocks)):
        cells, too_long = _fitted(block, kept)
        yield Table(
            grid.name,
            cells.set_axis(names, axis=1).reset_index(drop=True),
            cells.index.to_numpy(np.int64),
            has_header=has_header,
            header_line=header_line,
            can_choose_header=True,
            skipped=pd.concat([skipped, too_long], ignore_index=True),
            notes=notes,
        )
        skipped = skipped_rows()


def _fitted(block: pd.DataFrame, kept: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its cells in those columns, and the rows that are skipped for having others."""
    if block.columns.equals(kept) and all(isinstance(t, pd.StringDtype) for t in block.dtypes):
        return block, skipped_rows()  # each step below would cost by the column
    ragged = ~is_blank(block.drop(columns=kept, errors="ignore"))
    too_long = skipped_rows(block[ragged], block.index[ragged], TOO_MANY_CELLS)
    return block[~ragged].reindex(columns=kept, fill_value="").astype("str"), too_long


def _first_block(grid: Grid, header_line: int) -> pd.DataFrame:
    """As many blocks as it takes to get past the header's line, as one."""
    blocks = []
    for block in grid.blocks:
        blocks.append(block)
        limits.ROWS.check(sum(map(len, blocks)) - 1, grid.name)
        if block.index[-1] > header_line:
            break
    return pd.concat(blocks).fillna("")


def _start(top: pd.DataFrame, header: Header, name: str) -> tuple[int, bool]:
    """Which of the rows that aren't blank is the table's first, and whether it is a header."""
    if line := line_of(header):
        if line not in top.index:
            raise DataError(f"No row starts on line {line:,} of {name}, so it can't be the header.")
        return top.index.get_loc(line), True
    if top.empty:
        return 0, False
    start = first_row(top)
    found = None if header is False else header_row(top, start)
    return (start, bool(header)) if found is None else (found, True)
