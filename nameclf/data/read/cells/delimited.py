"""CSV, TSV and their kin, a block at a time."""

import csv
import io
import re
from collections import Counter
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from nameclf.data import limits
from nameclf.data.export import unguard
from nameclf.data.read.cells.decoding import Text
from nameclf.data.read.cells.quoting import QUOTED, whole_records
from nameclf.data.read.grid import Grid
from nameclf.data.read.header_words import exact_role, is_plain_header
from nameclf.errors import DataError

_ONE_COLUMN = "\x1f"  # a separator that no text holds
_SAMPLE = 8_000  # characters
_SPARE_COLUMNS = 20  # that a header may name beyond those of the usual row

csv.field_size_limit(2**31 - 1)


def read_delimited(text: Text, header_line: int | None) -> Grid:
    """What stands above `header_line` has no say in the separator or the width."""
    blocks = text.blocks()
    line, block = next(blocks)
    if declared := re.match(r'"?sep=([!#-~\t ])"?[,;\t]*\n', block, re.I):  # Excel's own hint
        line, block = line + 1, block[declared.end() :] or "\n"
    body = block
    if header_line and 0 < header_line - line < block.count("\n"):
        body = block.split("\n", header_line - line)[-1]
    start = _outline(body)
    separator = declared[1] if declared else _separator(start, text.name)

    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True)
    sample = [row for row in islice(reader, 200) if any(row)] or [[""]]
    widths = Counter(map(len, sample))
    limits.COLUMNS.check(max(widths), text.name)
    usual = max(widths, key=lambda cells: (widths[cells], cells))
    named = next((len(row) for row in sample if is_plain_header(row)), None)
    spaced = _is_spaced(start, separator)
    if not named and (usual == 1 or (spaced and [*map(exact_role, sample[0])] == ["text"])):
        separator, usual = _ONE_COLUMN, 1  # a list, some of whose texts hold a comma

    widest = max(named or 0, min(max(widths), usual + _SPARE_COLUMNS))
    records = whole_records(chain([(line, block)], blocks), separator, text.name)
    return Grid(
        text.name,
        (_parse(*run, separator, usual, widest) for run in records),
        width=named or usual,
        separator=separator.strip(_ONE_COLUMN),
        spaced=spaced,
    )


def _outline(block: str) -> str:
    """The first lines with quoted cells shortened, so that the sample never ends inside one."""
    start = re.sub(rf"(?<![^,;\t|\n]){QUOTED}", '"x"', block[: 100 * _SAMPLE])
    return start[: start.rfind("\n", 0, _SAMPLE) + 1 or _SAMPLE]


def _separator(start: str, name: str) -> str:
    import clevercsv  # slow to import, and names on the command line need no file read

    # In "García, María;Spanish" the comma is as regular as the separator.
    lines = start.strip("\n").split("\n")[:20]
    constant = [mark for mark in "\t;|" if all(mark in line for line in lines)]
    marks = constant if constant and _is_spaced(start, ",") else list(",;\t|")
    dialect = clevercsv.Detector().detect(start, delimiters=marks)
    if dialect is None:
        raise DataError(
            f"Could not tell what separates the columns of {name}. "
            'Add a first line such as "sep=;", or read the file as one text per line.'
        )
    if dialect.quotechar == "'" and all(re.match("'.*'", line) for line in lines):
        raise DataError(f"{name} has single quotes round its cells. Use double quotes, or none.")
    return dialect.delimiter or _ONE_COLUMN


def _is_spaced(text: str, mark: str) -> bool:
    """Whether a space follows the mark, as it does where a person uses it as punctuation."""
    return mark in ",;" and text.count(mark + " ") > 0.7 * text.count(mark)


def _parse(line: int, block: str, separator: str, width: int, widest: int) -> pd.DataFrame:
    """Cells by line. Whatever lies beyond `widest` columns is joined into one more."""
    ragged: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        cells = next(csv.reader([row.text], delimiter=separator)) + [""] * widest
        ragged[row.number - 1] = [*cells[:widest], "".join(cells[widest:])]
        return "skip"

    content = block.encode()
    names = [str(place) for place in range(width)]
    grid = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    ).to_pandas()
    grid.columns = range(width)
    if ragged:
        grid.index = np.delete(np.arange(len(grid) + len(ragged)), list(ragged))
        odd = pd.DataFrame(list(ragged.values()), index=list(ragged), dtype="str")
        grid = pd.concat([grid, odd]).sort_index().fillna("")

    heights = np.ones(len(grid), np.int64)
    if len(grid) < block.count("\n"):
        heights += sum(column.str.count("\n").to_numpy() for _, column in grid.items())
    grid.index = line + heights.cumsum() - heights
    is_guarded = block[0] == "'" or any(f"{before}'" in block for before in (separator, "\n", '"'))
    return grid.apply(unguard) if is_guarded else grid
