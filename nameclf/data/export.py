"""Tables as CSV and xlsx that are safe to open in a spreadsheet."""

import io
import math
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from nameclf.data import limits
from nameclf.home import writing

# Text that already looks guarded is guarded again, so that reading can always undo it.
_FORMULA = r"'*\s*[=+\-@]"
_RISKY = rf"^({_FORMULA}|[\t\r])"
_SIGNED_NUMBER = r"^ *[-+][0-9.,]*[0-9]([eE][-+]?[0-9]+)? ?%? *$"  # a spreadsheet runs nothing
_EXACT = 10**15  # Excel keeps 15 digits of a number


def to_csv(frame: pd.DataFrame, *, header: bool = True) -> bytes:
    """UTF-8. Text that could run as a formula gets a leading apostrophe; numbers stay numbers."""
    columns = [
        pa.array(column)
        if pd.api.types.is_numeric_dtype(column)
        else _guard(pa.array(column.astype("str"), pa.large_string()))
        for _, column in frame.items()
    ]
    names = _guard(pa.array(map(str, frame.columns), pa.large_string())).to_pylist()
    output = io.BytesIO()
    options = pyarrow.csv.WriteOptions(include_header=header)
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), output, options)
    return output.getvalue()


def _guard(texts: pa.Array) -> pa.Array:
    # Looking is far cheaper than replacing.
    if not pc.any(pc.match_substring_regex(texts, _RISKY)).as_py():
        return texts
    guarded = pc.replace_substring_regex(texts, _RISKY, r"'\1")
    return pc.if_else(pc.match_substring_regex(texts, _SIGNED_NUMBER), texts, guarded)


def unguard(cells: pd.Series) -> pd.Series:
    """Take off the apostrophes that `to_csv` puts before formulas."""
    marked = cells.str.startswith("'")
    if not marked.any():
        return cells
    return cells.mask(marked, cells[marked].str.replace(f"^'({_FORMULA})", r"\1", regex=True))


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """One sheet. Text is stored as text, so it reads back exactly and never runs as a formula."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    limits.XLSX_ROWS.check(len(frame), "The table")
    limits.XLSX_COLUMNS.check(frame.shape[1], "The table")
    columns = ([str(title), *_values(column)] for title, column in frame.items())
    output = io.BytesIO()
    # Rows wait in a temporary file. Kept as objects, a full sheet would take gigabytes.
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(output, options) as book:
                sheet = book.add_worksheet()
                stays_text = book.add_format({"quote_prefix": True})  # even when it is edited
                for row, values in enumerate(zip(*columns, strict=True)):
                    for place, value in enumerate(values):
                        _write(sheet, row, place, value, stays_text)
        except FileCreateError as error:
            raise error.args[0] from error
    return output.getvalue()


def _values(column: pd.Series) -> list[Any]:
    if column.dtype == "float32":  # or 0.1 would be 0.10000000149
        column = column.astype("str").astype(float)
    return column.astype(object).where(column.notna(), "").tolist()


def _write(sheet: Any, row: int, place: int, value: Any, stays_text: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, place, value)
    elif (isinstance(value, float) and math.isfinite(value)) or (
        isinstance(value, int) and abs(value) < _EXACT
    ):
        sheet.write_number(row, place, value)
    elif text := str(value):
        if len(text) > limits.XLSX_TEXT.most // 2:  # Excel counts in UTF-16
            limits.XLSX_TEXT.check(len(text.encode("utf-16-le")) // 2, f"A text in row {row:,}")
        sheet.write_string(row, place, text, stays_text if text[0] in "=+-@" else None)
