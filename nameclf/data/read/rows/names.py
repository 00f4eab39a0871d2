"""The rows of a file to classify: all of them, in order, each with the name in it."""

from typing import NamedTuple

import pandas as pd

from nameclf.data.cleaning import clean_texts
from nameclf.data.garbling import ungarbled
from nameclf.data.read.table import TOO_MANY_CELLS, Table
from nameclf.errors import DataError


class Batch(NamedTuple):
    inputs: pd.DataFrame  # the file's own columns
    texts: list[str]
    table: Table
    column: str
    repairs: list[str]  # notes on garbled letters


def check_every_row_fits(table: Table) -> None:
    ragged = table.skipped["line"][table.skipped["reason"] == TOO_MANY_CELLS]
    if len(ragged):
        raise DataError(
            f"Line {ragged.iloc[0]:,} of {table.name} has {TOO_MANY_CELLS}. Put quotes round a "
            "text that holds the separator, or read the file as one text per line."
        )


def build_batch(table: Table, column: str, surname: str | None) -> Batch:
    table = table.row_per_item(column)
    cells, repairs = ungarbled(table.cells[column], table.encoding)
    inputs = table.cells
    if not table.has_header and len(table.columns) == 1:
        inputs = inputs.set_axis(["name"], axis=1)
    return Batch(inputs, clean_texts(cells, table.lines, surname).tolist(), table, column, repairs)
