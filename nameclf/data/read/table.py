"""What a file holds, before any column has a meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data import limits
from nameclf.data.skipped import skipped_rows
from nameclf.errors import DataError
from nameclf.text.titles import Column, pick
from nameclf.wording import listed


class ChoiceNeeded(DataError):
    """The file can be read in several ways, and only the user knows which."""

    def __init__(
        self, what: Literal["sheet", "text", "label"], candidates: Sequence[str], advice: str = ""
    ) -> None:
        super().__init__(what, candidates, advice)
        self.what, self.candidates, self.advice = what, list(candidates), advice

    def __str__(self) -> str:
        subject = "sheet" if self.what == "sheet" else f"{self.what} column"
        return f"Choose the {subject}: {listed(self.candidates, 30)}. {self.advice}".strip()


def no_rows(name: str, skipped: pd.DataFrame) -> DataError:
    if skipped.empty:
        return DataError(f"{name} has no rows.")
    line, reason, _ = skipped.iloc[-1]
    return DataError(f"{name} has no usable rows. Line {line:,}, for one, is skipped: {reason}.")


@dataclass(frozen=True, eq=False)
class Table:
    """Every cell is text. Empty rows between others are kept, because prediction returns them."""

    name: str
    cells: pd.DataFrame
    lines: NDArray[np.int64]  # where each row starts in its file, from 1
    has_header: bool = True
    skipped: pd.DataFrame = field(default_factory=skipped_rows)
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    separator: str = ""  # of a delimited file
    spaced: bool = False  # a space follows the separator, so it may be mere punctuation
    notes: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def column(self, wanted: Column) -> str:
        return pick(self.columns, wanted, "column")


class Roles(NamedTuple):
    """The headers of the columns that have a meaning."""

    text: str
    label: str
    split: str | None
    weight: str | None


def concatenate(parts: Iterable[Table]) -> Table:
    """One table from its parts, refused as soon as they pass the row limit."""
    tables, rows = [], 0
    for table in parts:
        tables.append(table)
        rows += len(table.cells) + len(table.skipped)
        limits.ROWS.check(rows, table.name)
    return replace(
        tables[0],
        cells=pd.concat([table.cells for table in tables], ignore_index=True).fillna(""),
        lines=np.concatenate([table.lines for table in tables]),
        skipped=pd.concat([table.skipped for table in tables], ignore_index=True),
        notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
    )
