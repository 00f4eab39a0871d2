"""One sheet of an Excel or OpenDocument workbook."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import python_calamine as calamine

from nameclf.data.read.cells.frames import read_rows
from nameclf.data.read.cells.workbook_cost import is_lopsided
from nameclf.data.read.files import File, damage_reported
from nameclf.data.read.grid import Grid
from nameclf.data.read.table import ChoiceNeeded
from nameclf.errors import DataError
from nameclf.text.titles import Column, pick
from nameclf.wording import listed

type _Rows = Iterator[tuple[int, int, Sequence[Any]]]  # line, first column, values


@dataclass(frozen=True)
class _Book:
    visible: dict[str, bool]  # of each worksheet, in order
    rows: Callable[[str], _Rows]


def read_workbook(file: File, sheet: Column | None) -> Grid:
    with damage_reported(file.name, ", or is an Office file other than a workbook"):
        book = _row_by_row(file) if file.is_zip() and is_lopsided(file) else _whole(file)
        sheets = list(book.visible)
        wanted = (
            filter(book.visible.get, sheets) if sheet is None else [pick(sheets, sheet, "sheet")]
        )
        started = {name: rows for name in wanted if (rows := _if_filled(book.rows(name)))}
        if len(started) > 1:
            raise ChoiceNeeded("sheet", list(started))
        if not started:
            part = "" if sheet is None else f"Sheet {listed([str(sheet)])} of "
            raise DataError(f"{part}{file.name} is empty.")
        ((name, rows),) = started.items()
        return replace(read_rows(rows, file.name), sheets=sheets, sheet=name)


def _if_filled(rows: _Rows) -> _Rows | None:
    first = next((row for row in rows if any(value not in (None, "") for value in row[2])), None)
    return first and chain([first], rows)


def _whole(file: File) -> _Book:
    """calamine is fast and reads every format, but lays out the whole rectangle of a sheet."""
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
    except calamine.PasswordError as error:
        raise DataError(f"{file.name} is protected by a password. Save it without one.") from error

    def rows(name: str) -> _Rows:
        page = book.get_sheet_by_name(name, load_merged_cells=False)
        if page.start:
            for line, values in enumerate(page.iter_rows(), 1):
                yield line, page.start[1], values

    visible = {
        about.name: about.visible == calamine.SheetVisibleEnum.Visible
        for about in book.sheets_metadata
        if about.typ == calamine.SheetTypeEnum.WorkSheet
    }
    return _Book(visible, rows)


def _row_by_row(file: File) -> _Book:
    """openpyxl is slower, but its cost follows the cells that an xlsx file really has."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)

    def rows(name: str) -> _Rows:
        page = book[name]
        page.reset_dimensions()  # or every row is padded to the widest
        for line, values in enumerate(page.iter_rows(values_only=True), 1):
            if values:
                yield line, 0, values

    return _Book({page.title: page.sheet_state == "visible" for page in book.worksheets}, rows)
