"""Values that have types, as in a DataFrame, to cells of text."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched
from typing import Any

import numpy as np
import pandas as pd

from nameclf.data import limits
from nameclf.data.read.grid import Grid
from nameclf.errors import DataError

_LIST = (list, tuple, np.ndarray)


def cell_text(value: Any) -> str:
    """A value as a spreadsheet shows it: 7 and not 7.0, and nothing where it is missing."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, _LIST):
        return ", ".join(map(cell_text, value))
    if value is None or pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def read_frame(frame: pd.DataFrame, name: str, lines: Sequence[int] | None = None) -> Grid:
    return Grid(name, iter([named_cells(frame, name, lines)]), named=True)


def named_cells(frame: pd.DataFrame, name: str, lines: Sequence[int] | None = None) -> pd.DataFrame:
    """A block of a grid whose format names its columns."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    limits.check_shape(len(frame), len(frame.columns), name)
    named = not isinstance(frame.columns, pd.RangeIndex)
    with unicode_checked(name):
        columns = [
            (header, cells)
            for title, column in frame.items()
            for header, cells in _as_cells(cell_text(title) if named else "", column, name)
        ]
        block = pd.DataFrame({place: cells for place, (_, cells) in enumerate(columns)})
        block.columns = pd.Index([header for header, _ in columns], dtype="str")
    return block.set_axis(range(1, len(block) + 1) if lines is None else lines[: len(block)])


def _as_cells(header: str, column: pd.Series, name: str) -> Iterator[tuple[str, pd.Series]]:
    """A column as text or, where it holds lists, as tuples of text: a column for each field."""
    if isinstance(column.dtype, pd.StringDtype):
        yield header, pd.Series(column.array.fillna(""), dtype="str")
        return
    # As a Python float, a 32-bit 0.1 would be 0.10000000149.
    values = list(column.to_numpy()) if column.dtype == np.float32 else column.tolist()
    if not any(issubclass(kind, _LIST) for kind in set(map(type, values))):
        yield header, pd.Series(map(cell_text, values), dtype="str")
        return
    lists = [value if isinstance(value, _LIST) and len(value) else [value] for value in values]
    items = [item for each in lists for item in each]
    fields = {header: items}
    if any(isinstance(item, dict) for item in items):
        flat = flattened(({header: item} for item in items), name)
        fields = {title: each.tolist() for title, each in flat.items() if any(map(cell_text, each))}
    for title, each in fields.items():
        texts = iter(pd.array([*map(cell_text, each)], "str").tolist())  # which checks them
        yield title, pd.Series([tuple(next(texts) for _ in one) for one in lists], dtype=object)


def flattened(records: Iterable[dict[str, Any]], name: str) -> pd.DataFrame:
    """A column for each field, with nested ones named as in "person.name"."""
    parts, fields, rows = [], set(), 0
    # In batches, since records that each have fields of their own make a vast, empty table.
    for batch in batched(records, 1_000, strict=False):
        limits.COLUMNS.check(max(map(len, batch)), name)
        parts.append(pd.json_normalize(list(batch)))
        fields.update(parts[-1].columns)
        rows += len(batch)
        limits.check_shape(rows, len(fields), name)
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def read_rows(rows: Iterable[tuple[int, int, Sequence[Any]]], name: str) -> Grid:
    """From each row's line, first column and values. Columns that hold nothing cost nothing."""
    columns: dict[int, tuple[list[int], list[str]]] = {0: ([], [])}
    last = size = 0
    for line, first, values in rows:
        for place, value in enumerate(values, first):
            if value is not None and (text := cell_text(value)):
                lines, texts = columns.get(place) or columns.setdefault(place, ([], []))
                lines.append(line)
                texts.append(text)
                last, size = line, size + len(text)
        limits.check_shape(last - 1, len(columns), name)  # one row may be the header
        limits.check_unpacked(size, name)
    if not last:
        raise DataError(f"{name} is empty.")
    every = np.arange(1, last + 1)
    with unicode_checked(name):
        cells = {
            place: pd.Series(texts, lines, dtype="str").reindex(every, fill_value="")
            for place, (_, (lines, texts)) in enumerate(sorted(columns.items()))
        }
    return Grid(name, iter([pd.DataFrame(cells)]))


@contextmanager
def unicode_checked(name: str) -> Iterator[None]:
    """Python's strings can hold half of a character, and Arrow's cannot."""
    try:
        yield
    except UnicodeError as error:
        raise DataError(f"{name} holds a cell that is not valid Unicode text.") from error
