"""Cells as a format holds them, before anything is known about titles or a header."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from nameclf.data import limits


@dataclass(frozen=True, eq=False)
class Grid:
    """Every cell is text, except that a named grid's column of lists holds tuples of text."""

    name: str
    blocks: Iterator[pd.DataFrame]  # runs of rows, indexed by line; they can be read once
    named: bool = False  # the blocks' columns bear the format's own headers, so no row is one
    width: int | None = None  # cells beyond it belong to the table only if a header names them
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    separator: str = ""
    spaced: bool = False
    encoding: str | None = None
    notes: tuple[str, ...] = ()


def is_blank(cells: pd.DataFrame) -> np.ndarray:
    """Per row, whether it holds nothing but spaces."""
    blank = np.ones(len(cells), bool)
    for _, column in cells.items():
        blank &= ((column == "") | column.str.isspace()).to_numpy(bool)
        if not blank.any():
            break
    return blank


def without_trailing_blanks(blocks: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    waiting: list[pd.DataFrame] = []
    for block in blocks:
        end = np.flatnonzero(~is_blank(block)).max(initial=-1) + 1
        if end:
            yield from waiting
            waiting = []
        if end == len(block):
            yield block
        else:
            yield block.iloc[:end]
            waiting.append(block.iloc[end:])
            limits.ROWS.check(sum(map(len, waiting)), "A run of empty rows")
