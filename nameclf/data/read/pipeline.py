"""The one reader, for training and for prediction. No stage knows another: they meet only here.

1. sources   what the user names  -> files of bytes
2. cells     a file               -> a Grid of text, whatever the format
3. header    a Grid               -> a Table; `joining` makes one of several files' tables
4. roles     a Table              -> which column is the text, the label, the split
5. rows      a Table and Roles    -> a Dataset, or batches of names to classify
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import pandas as pd

from nameclf.data.dataset import Dataset
from nameclf.data.read.cells import read_cells, read_frame
from nameclf.data.read.files import Member
from nameclf.data.read.header import find_table
from nameclf.data.read.joining import join_tables
from nameclf.data.read.roles import assign_roles, assign_text, text_candidates
from nameclf.data.read.roles.name_parts import name_parts
from nameclf.data.read.rows import build_dataset
from nameclf.data.read.rows.names import Batch, build_batch, check_every_row_fits
from nameclf.data.read.sources import OneSource, select_files
from nameclf.data.read.table import Choices, Header, Table, concatenate, no_rows
from nameclf.errors import DataError
from nameclf.text.titles import Column

type Source = OneSource | Sequence[OneSource] | pd.DataFrame


def read_parts(source: Source, choices: Choices) -> Iterator[Table]:
    """Stages 1 to 3: the source's rows in order, in one or more tables with the same columns."""
    if isinstance(source, pd.DataFrame):
        if choices.encoding is not None:
            raise DataError("A table in memory has no encoding to choose.")
        return find_table(read_frame(source, "table"), choices.header)

    def parts_of(member: Member) -> Iterator[Table]:
        return find_table(read_cells(member, choices), choices.header)

    selection = select_files(source)
    if selection.alone:
        return parts_of(selection.members[0])
    parts = ((member, part) for member in selection.members for part in parts_of(member))
    return iter([join_tables(selection, parts)])


def read_table(
    source: Source,
    *,
    sheet: Column | None = None,
    header: Header = None,
    encoding: str | None = None,
) -> Table:
    """`header` is whether the table has one, or its line from 1. What is None is worked out."""
    table = concatenate(read_parts(source, Choices(sheet, header, encoding)))
    if table.cells.empty:
        raise no_rows(table.name, table.skipped)
    return table


def to_dataset(
    table: Table,
    *,
    text_column: Column | None = None,
    label_column: Column | None = None,
    split_column: Column | Literal[False] | None = None,
    weight_column: Column | None = None,
    surname: str | None = None,
    whole_names: bool = False,
) -> Dataset:
    """Stages 4 and 5. Columns left at None are proposed, except the weight.

    `split_column=False` means that there is none. `whole_names` is as for `read_names`.
    """
    parts = name_parts(table) if whole_names and text_column is None and not surname else None
    text, taken = (parts.main, parts.columns) if parts else (text_column, ())
    roles = assign_roles(table, text, label_column, split_column, weight_column, taken=taken)
    return build_dataset(table, roles, surname, parts)


def read_batches(
    source: Source,
    choices: Choices,
    text_column: Column | None,
    surname: str | None,
    whole_names: bool,
) -> Iterator[Batch]:
    """All the stages, for a file to classify: a part at a time, and no row is left out."""
    column, parts = None, None
    for table in read_parts(source, choices):
        check_every_row_fits(table)
        if not table.cells.empty:
            if column is None:
                if whole_names and text_column is None and not surname:
                    parts = name_parts(table)
                column = parts.main if parts else assign_text(table, text_column)
            yield build_batch(table, column, surname, parts)
    if column is None:
        raise no_rows(table.name, table.skipped)


def preview_names(
    source: Source,
    *,
    sheet: Column | None = None,
    header: Header = None,
    encoding: str | None = None,
    one_per_line: bool = False,
    whole_names: bool = False,
) -> tuple[Table, list[str]]:
    """The first part of a file to classify, and the columns that may hold the text.

    To read the only candidate as proposed, with its given names, leave `text_column` at None.
    """
    for table in read_parts(source, Choices(sheet, header, encoding, one_per_line)):
        if not table.cells.empty:
            parts = name_parts(table) if whole_names else None
            return table, [parts.main] if parts else text_candidates(table)
    raise no_rows(table.name, table.skipped)
