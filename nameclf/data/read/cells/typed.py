"""Sources whose cells have types: DataFrames, Parquet and workbooks."""

import datetime
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import python_calamine as calamine

from nameclf.data import limits
from nameclf.data.read.files import File, check_unpacked, damaged
from nameclf.data.read.header import lay_out
from nameclf.data.read.table import ChoiceNeeded, Table
from nameclf.errors import DataError
from nameclf.text.titles import Column, pick, unique_headers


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


def read_frame(frame: pd.DataFrame, name: str, lines: Sequence[int] | None = None) -> Table:
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    named = not isinstance(frame.columns, pd.RangeIndex)
    headers = unique_headers(cell_text(header) if named else "" for header in frame.columns)
    cells = _as_text(frame, name).set_axis(headers, axis=1)
    numbers = np.arange(1, len(cells) + 1) if lines is None else np.asarray(lines, np.int64)
    return Table(name, cells, numbers, has_header=named)


def read_grid(rows: list[list[Any]], name: str, header: bool | None) -> Iterator[Table]:
    width = max(map(len, rows))
    limits.COLUMNS.check(width, name)
    padded = [row + [""] * (width - len(row)) for row in rows]
    grid = _as_text(pd.DataFrame(padded, dtype=object), name)
    return lay_out(name, iter([grid.set_axis(np.arange(1, len(grid) + 1))]), header)


def read_parquet(file: File) -> Iterator[Table]:
    with file.open() as stream:
        try:
            parquet = pyarrow.parquet.ParquetFile(stream)
            about = parquet.metadata
            groups = map(about.row_group, range(about.num_row_groups))
            check_unpacked(sum(group.total_byte_size for group in groups), file.name)
            batches = parquet.iter_batches() if about.num_rows else [parquet.read()]
            line = 1
            for batch in batches:
                frame = batch.to_pandas(integer_object_nulls=True)
                yield read_frame(frame, file.name, range(line, line + len(frame)))
                line += len(frame)
        except (pa.ArrowException, OSError) as error:
            raise damaged(file.name) from error


def read_workbook(file: File, sheet: Column | None, header: bool | None) -> Iterator[Table]:
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        sheets = [
            about.name
            for about in book.sheets_metadata
            if about.typ == calamine.SheetTypeEnum.WorkSheet
        ]

        def load(name: str) -> calamine.CalamineSheet:
            return book.get_sheet_by_name(name, load_merged_cells=False)

        if sheet is None:
            visible = calamine.SheetVisibleEnum.Visible
            shown = {about.name for about in book.sheets_metadata if about.visible == visible}
            pages = (load(name) for name in sheets if name in shown)
            filled = {page.name: page for page in pages if page.height}
            if len(filled) > 1:
                raise ChoiceNeeded("sheet", list(filled))
            page = next(iter(filled.values()), None)
        else:
            page = load(pick(sheets, sheet, "sheet"))
    except calamine.PasswordError as error:
        raise DataError(f"{file.name} is protected by a password. Save it without.") from error
    except calamine.CalamineError as error:
        raise DataError(
            f"{file.name} is cut short or damaged, or is an Office file other than a workbook."
        ) from error
    if page is None or not page.height:
        raise DataError(f"{file.name} is empty." if sheet is None else "That sheet is empty.")
    limits.COLUMNS.check(page.width, file.name)
    for table in read_grid(page.to_python(skip_empty_area=False), file.name, header):
        yield replace(table, sheets=sheets, sheet=page.name)
