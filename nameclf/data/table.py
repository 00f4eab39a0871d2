"""What a file holds, before any column has a meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from nameclf.data import limits
from nameclf.errors import DataError
from nameclf.text import label_key

Column = str | int  # a header, or a position from 1

_SKIPPED = {"line": "int64", "reason": "str", "content": "str"}
_NONE_SKIPPED = pd.DataFrame(columns=list(_SKIPPED)).astype(_SKIPPED)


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


def listed(names: Sequence[str], most: int = 8) -> str:
    """Names from a file, fit for a one-line message."""
    shown = ", ".join(f'"{" ".join(name.split())[:60]}"' for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(number: int | np.integer, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def pick(names: Sequence[str], wanted: Column, kind: str) -> str:
    """The column or sheet that the user means: by name, else by position from 1."""
    if isinstance(wanted, str):
        for name in sorted(names, key=lambda name: name != wanted):
            if label_key(name).replace(" ", "") == label_key(wanted).replace(" ", ""):
                return name
    if str(wanted).strip().isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise DataError(f"There is no {kind} {listed([str(wanted)])}. Choose from {listed(names, 30)}.")


def unique_headers(headers: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the headers that repeat, or that are taken, regardless of case."""
    seen = set(map(label_key, taken))
    names = []
    for position, header in enumerate(headers, 1):
        name = stem = " ".join(header.split()) or f"column {position}"
        copy = 1
        while label_key(name) in seen:
            copy += 1
            name = f"{stem} ({copy})"
        seen.add(label_key(name))
        names.append(name)
    return names


def skipped_rows(
    cells: pd.DataFrame | None = None, lines: ArrayLike = (), reason: ArrayLike = ""
) -> pd.DataFrame:
    """The report of rows left out: `line`, `reason` and `content`."""
    if cells is None or cells.empty:
        return _NONE_SKIPPED.copy()
    content, *others = (column.str[:200] for _, column in cells.items())
    for column in others:
        content = content + " | " + column
    return pd.DataFrame(
        {"line": lines, "reason": reason, "content": content.str.rstrip(" |").str[:200].array}
    ).astype(_SKIPPED)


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
