"""What a file holds, before any column has a meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data import limits
from nameclf.data.skipped import skipped_rows
from nameclf.errors import DataError
from nameclf.text.titles import Column, pick
from nameclf.wording import listed

type Header = bool | int | None  # whether there is one, or its line from 1; None works it out

TOO_MANY_CELLS = "more cells than the table has columns"

_SUBJECTS = {
    "sheet": "sheet",
    "text": "text column",
    "label": "label column",
    "prediction": "prediction column",
    "codes": "kind of code",
}


def line_of(header: Header) -> int | None:
    if header is None or isinstance(header, bool):
        return None
    if not isinstance(header, Integral) or header < 1:
        raise DataError(f"The header's line must be a whole number from 1, not {header}.")
    return int(header)


@dataclass(frozen=True)
class Choices:
    """What the user has said about how to read a file. The rest is worked out."""

    sheet: Column | None = None
    header: Header = None
    encoding: str | None = None
    one_per_line: bool = False


class ChoiceNeeded(DataError):
    """The file can be read in several ways, and only the user knows which."""

    def __init__(
        self,
        what: Literal["sheet", "text", "label", "prediction", "codes"],
        candidates: Sequence[str],
        advice: str = "",
    ) -> None:
        super().__init__(what, candidates, advice)
        self.what, self.candidates, self.advice = what, list(candidates), advice

    def __str__(self) -> str:
        choices = listed(self.candidates, 30)
        return f"Choose the {_SUBJECTS[self.what]}: {choices}. {self.advice}".strip()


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
    header_line: int | None = None  # None if there is no header, or the format names its columns
    can_choose_header: bool = False
    encoding: str | None = None  # None for a binary format
    # The items of the columns that hold lists, as tuples. `cells` shows them joined by commas.
    lists: pd.DataFrame = field(default_factory=pd.DataFrame)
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

    def row_per_item(self, column: str) -> Table:
        """A row for each item of a column's lists. Lists that run in step with them go along."""
        if column not in self.lists:
            return self
        lengths = self.lists.map(len)
        counts = lengths[column].to_numpy()
        in_step = [name for name in lengths if lengths[name].equals(lengths[column])]
        limits.check_shape(counts.sum(), len(self.columns), self.name)
        repeated = (
            self.cells[name].str.len() @ counts for name in self.cells if name not in in_step
        )
        limits.check_unpacked(sum(repeated), self.name)
        rows = np.repeat(np.arange(len(counts)), counts)
        cells = self.cells.assign(**dict.fromkeys(in_step, "")).take(rows).reset_index(drop=True)
        for name in in_step:
            cells[name] = pd.array([item for items in self.lists[name] for item in items], "str")
        return replace(
            self,
            cells=cells,
            lines=self.lines[rows],
            lists=self.lists.drop(columns=in_step).take(rows).reset_index(drop=True),
            notes=(*self.notes, f"Each item of the lists in {listed([column])} is a row."),
        )


class Roles(NamedTuple):
    """The headers of the columns that have a meaning."""

    text: str
    label: str
    split: str | None
    weight: str | None


class NameParts(NamedTuple):
    """The headers of a name that stands in several columns, in the order in which they are read."""

    main: str  # the family name, which stands for them all
    family: tuple[str, ...]
    given: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.family + self.given

    def __str__(self) -> str:
        return " + ".join(self.columns)


def concatenate(parts: Iterable[Table]) -> Table:
    """One table from its parts, refused as soon as they pass the row limit."""
    tables, rows = [], 0
    for table in parts:
        tables.append(table)
        rows += len(table.cells) + len(table.skipped)
        limits.ROWS.check(rows, table.name)
    cells = pd.concat([table.cells for table in tables], ignore_index=True).fillna("")
    lists = pd.concat(
        [table.lists.reindex(table.cells.index) for table in tables], ignore_index=True
    )
    for name in lists:  # a column may hold lists in only some of the parts
        lists[name] = lists[name].fillna(cells[name].map(lambda cell: (cell,)))
    return replace(
        tables[0],
        cells=cells,
        lists=lists,
        lines=np.concatenate([table.lines for table in tables]),
        skipped=pd.concat([table.skipped for table in tables], ignore_index=True),
        notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
    )
