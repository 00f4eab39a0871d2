"""One sheet of an Excel or OpenDocument workbook."""

import io
from dataclasses import replace

import python_calamine as calamine

from nameclf.data import limits
from nameclf.data.read.cells.frames import read_rows
from nameclf.data.read.files import File
from nameclf.data.read.grid import Grid
from nameclf.data.read.table import ChoiceNeeded
from nameclf.errors import DataError
from nameclf.text.titles import Column, pick


def read_workbook(file: File, sheet: Column | None) -> Grid:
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
    grid = read_rows(page.to_python(skip_empty_area=False), file.name)
    return replace(grid, sheets=sheets, sheet=page.name)
