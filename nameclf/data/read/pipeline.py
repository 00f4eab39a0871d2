"""The one reader, for training and for prediction. No stage knows another: they meet only here.

1. sources   what the user names  -> files of bytes
2. cells     a file               -> a Grid of text, whatever the format
3. header    a Grid               -> a Table; `joining` makes one of several files' tables
4. roles     a Table              -> which column is the text, the label, the split
5. rows      a Table and Roles    -> a Dataset
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import pandas as pd

from nameclf.data.dataset import Dataset
from nameclf.data.read.cells import read_cells, read_frame
from nameclf.data.read.files import Member
from nameclf.data.read.header import find_table
from nameclf.data.read.joining import join_tables
from nameclf.data.read.roles import assign_roles
from nameclf.data.read.rows import build_dataset
from nameclf.data.read.sources import OneSource, select_files
from nameclf.data.read.table import Table, concatenate, no_rows
from nameclf.text.titles import Column

type Source = OneSource | Sequence[OneSource] | pd.DataFrame


def read_parts(
    source: Source, sheet: Column | None, header: bool | None, one_per_line: bool = False
) -> Iterator[Table]:
    """Stages 1 to 3: the source's rows in order, in one or more tables with the same columns."""
    if isinstance(source, pd.DataFrame):
        return find_table(read_frame(source, "table"), header)

    def parts_of(member: Member) -> Iterator[Table]:
        grid = read_cells(
            member.file, sheet=sheet, one_per_line=one_per_line, is_label_file=member.is_label_file
        )
        return find_table(grid, header)

    selection = select_files(source)
    if selection.alone:
        return parts_of(selection.members[0])
    parts = ((member, part) for member in selection.members for part in parts_of(member))
    return iter([join_tables(selection, parts)])


def read_table(source: Source, *, sheet: Column | None = None, header: bool | None = None) -> Table:
    """`header` says whether the table has one; by default that is worked out."""
    table = concatenate(read_parts(source, sheet, header))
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
) -> Dataset:
    """Stages 4 and 5. Columns left at None are proposed, except the weight.

    `split_column=False` means that there is none.
    """
    roles = assign_roles(table, text_column, label_column, split_column, weight_column)
    return build_dataset(table, roles, surname)
