"""The end of stage 3. One table from those of a folder's or an archive's files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from nameclf.data.read.files import Member, Selection
from nameclf.data.read.table import Table, concatenate
from nameclf.errors import DataError
from nameclf.text.titles import unique_headers
from nameclf.wording import listed


def join_tables(selection: Selection, parts: Iterable[tuple[Member, Table]]) -> Table:
    table = concatenate(_alike(selection, parts))
    left_out = [f"Not read: {listed(selection.left_out)}."] if selection.left_out else []
    return replace(table, name=selection.name, notes=(*table.notes, *left_out))


def _alike(selection: Selection, parts: Iterable[tuple[Member, Table]]) -> Iterator[Table]:
    columns = None
    for member, part in parts:
        columns = columns or part.columns
        if set(part.columns) != set(columns):
            first = selection.members[0].file
            raise DataError(f"{member.file.name} and {first.name} have different columns.")
        if member.split:
            (column,) = unique_headers(["split"], columns)
            part = replace(part, cells=part.cells.assign(**{column: member.split}))
        yield part
    if columns is None:
        raise DataError(f"Every file in {selection.name} is empty.")
