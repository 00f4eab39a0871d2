"""Formats with one text on each line: plain lists, <Label>.txt files and fastText."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nameclf.data.read.cells.decoding import Text
from nameclf.data.read.grid import Grid, without_trailing_blanks
from nameclf.errors import DataError

FASTTEXT_LABEL = r"(?:^|[ \t])__label__([^\s]+)"


def _lines(text: Text) -> Iterator[pd.DataFrame]:
    for first, block in text.blocks():
        lines = pc.split_pattern(pa.array([block[:-1]], pa.large_string()), "\n").flatten()
        yield pd.Series(lines, index=np.arange(len(lines)) + first, dtype="str").to_frame()


def read_list(text: Text) -> Grid:
    return Grid(text.name, _lines(text))


def read_fasttext(text: Text) -> Grid:
    label = re.compile(FASTTEXT_LABEL)

    def cells(lines: pd.Series) -> pd.DataFrame:
        labels = [", ".join(tag.rstrip(",") for tag in label.findall(line)) for line in lines]
        texts = lines.str.replace(FASTTEXT_LABEL, "", regex=True).str.strip()
        return pd.DataFrame({"text": texts, "label": labels}, dtype="str")

    blocks = without_trailing_blanks(_lines(text))
    return Grid(text.name, (cells(block[0]) for block in blocks), named=True)


def read_label_file(text: Text) -> Grid:
    """The file's name is the label of each of its lines."""

    def cells(names: pd.Series) -> pd.DataFrame:
        if names.str.strip().str.contains("\t").mean() > 0.5:
            raise DataError(
                f"{text.name} has columns, but a <Label>.txt file holds one text per line. "
                "Load a table on its own."
            )
        return pd.DataFrame({"name": names, "label": text.file.path.stem}, dtype="str")

    blocks = without_trailing_blanks(_lines(text))
    return Grid(text.name, (cells(block[0]) for block in blocks if len(block)), named=True)
