"""CSV, TSV and their kin, a block at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from nameclf.data import limits
from nameclf.data.export import unguard
from nameclf.data.files import Text
from nameclf.data.headers import is_plain_header
from nameclf.data.layout import lay_out
from nameclf.data.table import Table
from nameclf.errors import DataError

Blocks = Iterator[tuple[int, str]]

_ONE_COLUMN = "\x1f"  # a separator that no text holds
_SAMPLE = 20_000  # characters

csv.field_size_limit(2**31 - 1)


def read_delimited(text: Text, header: bool | None) -> Iterator[Table]:
    blocks = text.blocks()
    line, block = next(blocks)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', block, re.I | re.A):  # Excel's own hint
        separator, line, block = declared[1], line + 1, block[declared.end() :] or "\n"
    else:
        dialect = clevercsv.Detector().detect(block[:_SAMPLE], delimiters=",;\t|")
        if dialect is None:
            raise DataError(
                f"Could not tell what separates the columns of {text.name}. "
                "Add a first line such as sep=; or read it as one text per line."
            )
        separator = dialect.delimiter or _ONE_COLUMN

    reader = csv.reader(io.StringIO(block), delimiter=separator, skipinitialspace=True)
    sample = [row for row in islice(reader, 200) if any(row)] or [[""]]
    widths = Counter(map(len, sample))
    width = max(widths, key=lambda cells: (widths[cells], cells))
    if width == 1 and not declared and not any(map(is_plain_header, sample)):
        separator = _ONE_COLUMN
    limits.COLUMNS.check(max(widths), text.name)
    spaced = separator == "," and not re.search(r",[^\s\d]|\"", block[:_SAMPLE])

    records = _whole_records(chain([(line, block)], blocks), separator, text.name)
    grids = (_parse(*run, separator, width, max(widths)) for run in records)
    for table in lay_out(text.name, grids, header, width):
        yield replace(table, separator=", " if spaced else separator.strip(_ONE_COLUMN))


def _whole_records(blocks: Blocks, separator: str, name: str) -> Blocks:
    """Blocks that end where a record does, with their quotes checked.

    Arrow would let a quote that is never closed swallow the rows after it.
    """
    edge = re.escape(separator) + r"\n"
    inside = r'(?:[^"]++|"")*+'
    sound = re.compile(
        rf'(?:[^" ]++|(?<![^{edge}])"{inside}"(?=[{edge}])|(?<=[^{edge}])[" ]| ++(?!"))*+'
    )
    padded = re.compile(rf' *("{inside}") *(?=[{edge}])')
    quotation = re.compile(rf' *"[^"{edge}]*"[^{edge}]*')  # "Weird Al" Yankovic
    unfinished = re.compile(rf' *"{inside}\Z')

    waiting, problem = "", None
    for line, block in blocks:
        line, block, waiting = line - waiting.count("\n"), waiting + block, ""
        pieces, place = [], 0
        while '"' in block and (run := sound.match(block, place)) and run.end() < len(block):
            pieces.append(run[0])
            if cell := padded.match(block, run.end()):
                pieces.append(cell[1])
            elif cell := quotation.match(block, run.end()):
                pieces.append('"' + cell[0].replace('"', '""') + '"')
            else:
                opened = line + block.count("\n", 0, run.end())
                problem = DataError(
                    f"The quote on line {opened:,} of {name} is never closed. Close or remove it."
                )
                if not unfinished.match(block, run.end()):
                    raise problem
                length = len(block) - run.end() - block.count('""', run.end())
                limits.TEXT.check(length, f"The quote opened on line {opened:,} of {name}")
                done = "".join(pieces)
                cut = _last_record_end(done, inside, edge)
                pieces, waiting, place = [done[:cut]], done[cut:] + block[run.end() :], len(block)
                break
            place = cell.end()
        if whole := "".join(pieces) + block[place:]:
            yield line, whole
    if waiting and problem:
        raise problem


def _last_record_end(text: str, inside: str, edge: str) -> int:
    records = re.match(rf'(?:(?:(?<![^{edge}])"{inside}"|[^"\n]++|")*+\n)*+', text)
    return records.end() if records else 0


def _parse(line: int, block: str, separator: str, width: int, widest: int) -> pd.DataFrame:
    """Cells by line, in `widest` columns and one more for whatever lies beyond them."""
    ragged: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        cells = next(csv.reader([row.text], delimiter=separator))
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
    grid = grid.reindex(columns=range(widest + 1), fill_value="").astype("str")

    heights = np.ones(len(grid), np.int64)
    if len(grid) < block.count("\n"):
        heights += sum(column.str.count("\n").to_numpy() for _, column in grid.items())
    grid.index = line + heights.cumsum() - heights
    return grid.apply(unguard)
