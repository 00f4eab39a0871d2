"""Values that have types, as in a DataFrame, to cells of text."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nameclf.data import limits
from nameclf.data.read.grid import Grid
from nameclf.errors import DataError


def cell_text(value: Any) -> str:
    """A value as a spreadsheet shows it: 7 and not 7.0, and nothing where it is missing."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(cell_text, value))
    if value is None or pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _as_text(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    limits.ROWS.check(len(frame) - 1, name)  # one may be the header
    limits.COLUMNS.check(frame.shape[1], name)
    try:
        columns = [
            column.array.fillna("")
            if isinstance(column.dtype, pd.StringDtype)
            else [cell_text(value) for value in column.tolist()]
            for _, column in frame.items()
        ]
        return pd.DataFrame(dict(enumerate(columns)), dtype="str")
    except UnicodeError as error:
        raise DataError(f"{name} holds a cell that is not valid Unicode text.") from error


def named_cells(frame: pd.DataFrame, name: str, lines: Sequence[int] | None = None) -> pd.DataFrame:
    """A block of a grid whose format names its columns."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    named = not isinstance(frame.columns, pd.RangeIndex)
    headers = [cell_text(header) if named else "" for header in frame.columns]
    cells = _as_text(frame, name).set_axis(headers, axis=1)
    return cells.set_axis(range(1, len(cells) + 1) if lines is None else lines)


def read_frame(frame: pd.DataFrame, name: str, lines: Sequence[int] | None = None) -> Grid:
    return Grid(name, iter([named_cells(frame, name, lines)]), named=True)


def read_rows(rows: list[list[Any]], name: str) -> Grid:
    width = max(map(len, rows))
    limits.COLUMNS.check(width, name)
    padded = [row + [""] * (width - len(row)) for row in rows]
    cells = _as_text(pd.DataFrame(padded, dtype=object), name)
    return Grid(name, iter([cells.set_axis(np.arange(1, len(cells) + 1))]))
