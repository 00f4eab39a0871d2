"""The two ways in: labelled rows to train on, and names to classify."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Literal

import pandas as pd

from nameclf.data.cleaning import clean_texts
from nameclf.data.dataset import Dataset
from nameclf.data.read.header import TOO_MANY_CELLS
from nameclf.data.read.pipeline import Source, read_parts, read_table, to_dataset
from nameclf.data.read.roles import propose_columns
from nameclf.data.read.table import ChoiceNeeded, Table, no_rows
from nameclf.errors import DataError
from nameclf.text.titles import Column

BUILT_IN = ("world", "sentences", "newsgroups", "classic")

_OR_WHOLE_LINES = "If each line is one whole text, read it as one text per line."


def load_dataset(
    source: Source,
    *,
    sheet: Column | None = None,
    header: bool | None = None,
    text_column: Column | None = None,
    label_column: Column | None = None,
    split_column: Column | Literal[False] | None = None,
    weight_column: Column | None = None,
    surname: str | None = None,
) -> Dataset:
    """Read a file, a folder, uploads or a DataFrame, or name a built-in set with a string."""
    if isinstance(source, str) and source in BUILT_IN:
        return getattr(import_module(f"nameclf.data.builtin.{source}"), source)()
    header = _implied(header, text_column, label_column, split_column, weight_column)
    return to_dataset(
        read_table(source, sheet=sheet, header=header),
        text_column=text_column,
        label_column=label_column,
        split_column=split_column,
        weight_column=weight_column,
        surname=surname,
    )


def read_names(
    source: Source,
    *,
    text_column: Column | None = None,
    sheet: Column | None = None,
    header: bool | None = None,
    surname: str | None = None,
    one_per_line: bool = False,
) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    """Batches of the input's columns and the names in them: every row, in order."""
    column = None
    for table in read_parts(source, sheet, _implied(header, text_column), one_per_line):
        ragged = table.skipped["line"][table.skipped["reason"] == TOO_MANY_CELLS]
        if len(ragged):
            raise DataError(
                f"Line {ragged.iloc[0]:,} of {table.name} has {TOO_MANY_CELLS}. "
                "Put quotes round a text that holds the separator, or read it as one text per line."
            )
        if table.cells.empty:
            continue
        if column is None:
            column = _names_column(table) if text_column is None else table.column(text_column)
        cells = table.cells
        if not table.has_header and len(table.columns) == 1:
            cells = cells.set_axis(["name"], axis=1)
        yield cells, clean_texts(table.cells[column], table.lines, surname).tolist()
    if column is None:
        raise no_rows(table.name, table.skipped)


def _implied(header: bool | None, *columns: Column | None) -> bool | None:
    """Whoever asks for a column by its header says that the table has one."""
    names = [column for column in columns if isinstance(column, str)]
    if header is None and not all(re.fullmatch(r"\s*(column)?\s*\d+\s*", n, re.I) for n in names):
        return True
    return header


def _names_column(table: Table) -> str:
    if len(table.columns) == 1:
        return table.columns[0]
    if table.spaced and not table.has_header:
        raise ChoiceNeeded("text", table.columns, _OR_WHOLE_LINES)
    proposal = propose_columns(table)
    if proposal.text is None:
        raise ChoiceNeeded("text", proposal.text_candidates or table.columns)
    return proposal.text
