"""The rows of a file to classify: all of them, in order, each with the name in it."""

from typing import NamedTuple

import pandas as pd

from nameclf.data.cleaning import clean_texts
from nameclf.data.garbling import ungarbled
from nameclf.data.read.table import TOO_MANY_CELLS, NameParts, Table
from nameclf.errors import DataError


class Batch(NamedTuple):
    inputs: pd.DataFrame  # the file's own columns
    texts: list[str]
    table: Table
    column: str  # its header, or several: "Last name + First name"
    repairs: list[str]  # notes on garbled letters


def check_every_row_fits(table: Table) -> None:
    ragged = table.skipped["line"][table.skipped["reason"] == TOO_MANY_CELLS]
    if len(ragged):
        raise DataError(
            f"Line {ragged.iloc[0]:,} of {table.name} has {TOO_MANY_CELLS}. Put quotes round a "
            "text that holds the separator, or read the file as one text per line."
        )


def build_batch(table: Table, column: str, surname: str | None, parts: NameParts | None) -> Batch:
    table = table.row_per_item(column)
    cells, repairs = text_cells(table, column, parts)
    inputs = table.cells
    if not table.has_header and len(table.columns) == 1:
        inputs = inputs.set_axis(["name"], axis=1)
    texts = clean_texts(cells, table.lines, surname).tolist()
    return Batch(inputs, texts, table, str(parts or column), repairs)


def text_cells(table: Table, column: str, parts: NameParts | None) -> tuple[pd.Series, list[str]]:
    """One column, or else the parts as "Family, Given"; and notes on garbled letters."""
    if parts is None:
        return ungarbled(table.cells[column], table.encoding)
    cells, repairs = {}, []
    for name in parts.columns:
        repaired, notes = ungarbled(table.cells[name], table.encoding)
        cells[name] = clean_texts(repaired, table.lines, None)
        repairs += notes
    family, given = (
        _joined([cells[name] for name in side], " ") for side in (parts.family, parts.given)
    )
    return _joined([family, given], ", "), repairs


def _joined(columns: list[pd.Series], gap: str) -> pd.Series:
    whole, *others = columns
    for part in others:
        whole = (whole + gap).where((whole != "") & (part != ""), whole) + part
    return whole
