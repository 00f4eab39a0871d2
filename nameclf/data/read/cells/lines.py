"""Formats with one text on each line: plain lists, <Label>.txt files and fastText."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nameclf.data.read.files import File, Text
from nameclf.data.read.header import lay_out, without_trailing_blanks
from nameclf.data.read.table import Table
from nameclf.errors import DataError

FASTTEXT_LABEL = r"(?:^|[ \t])__label__([^\s]+)"


def _lines(text: Text) -> Iterator[pd.DataFrame]:
    for first, block in text.blocks():
        lines = pc.split_pattern(pa.array([block[:-1]], pa.large_string()), "\n").flatten()
        yield pd.Series(lines, index=np.arange(len(lines)) + first, dtype="str").to_frame()


def read_list(text: Text, header: bool | None) -> Iterator[Table]:
    return lay_out(text.name, _lines(text), header)


def read_fasttext(text: Text) -> Iterator[Table]:
    label = re.compile(FASTTEXT_LABEL)
    for grid in without_trailing_blanks(_lines(text)):
        lines = grid[0]
        labels = [", ".join(tag.rstrip(",") for tag in label.findall(line)) for line in lines]
        texts = lines.str.replace(FASTTEXT_LABEL, "", regex=True).str.strip()
        cells = pd.DataFrame({"text": texts, "label": labels}, dtype="str")
        yield Table(text.name, cells.reset_index(drop=True), lines.index.to_numpy())


def read_label_file(file: File) -> Iterator[Table]:
    """The file's name is the label of each of its lines."""
    text = Text(file)
    for table in read_list(text, header=False):
        if table.cells.empty:
            continue
        names = table.cells.iloc[:, 0]
        if names.str.strip().str.contains("\t").mean() > 0.5:
            raise DataError(
                f"{file.name} has columns, but a <Label>.txt file holds one text per line. "
                "Load a table on its own."
            )
        cells = pd.DataFrame({"name": names, "label": file.path.stem}, dtype="str")
        yield replace(table, cells=cells, has_header=True, notes=text.notes)
