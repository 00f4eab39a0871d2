"""Reading a command's data, and telling the user what was taken for what."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from nameclf.errors import NameclfError
from nameclf.wording import listed

if TYPE_CHECKING:
    from nameclf.data import Dataset, Table
    from nameclf.data.read.table import Choices

# The option that answers each question that reading may ask.
OPTION_FOR = {
    "sheet": "--sheet",
    "text": "--text-column",
    "label": "--label-column",
    "prediction": "--prediction-column",
    "codes": "--codes",
}


@dataclass(frozen=True)
class Taken:
    text_column: str
    label_column: str | None
    sheet: str | None = None
    header_line: int | None = None
    encoding: str | None = None
    can_choose_header: bool = False

    @classmethod
    def of(cls, table: Table | None, text: str, label: str | None = None) -> Self:
        if table is None:
            return cls(text, label)
        return cls(
            text, label, table.sheet, table.header_line, table.encoding, table.can_choose_header
        )

    def to_json(self) -> dict[str, str | int | None]:
        return {name: value for name, value in vars(self).items() if name != "can_choose_header"}

    def __str__(self) -> str:
        header = f"line {self.header_line:,}" if self.header_line else "none"
        facts = {
            "Text": self.text_column,
            "Label": self.label_column,
            "Sheet": self.sheet and listed([self.sheet]),
            "Header": self.can_choose_header and header,
            "Encoding": self.encoding,
        }
        return " ".join(f"{what}: {value}." for what, value in facts.items() if value)


def file_choices(
    sheet: str | None,
    header: bool | None,
    header_line: int | None,
    encoding: str | None,
    one_per_line: bool = False,
) -> Choices:
    from nameclf.data.read.table import Choices

    if header is False and header_line:
        raise NameclfError("Give either --no-header or --header-line, not both.")
    return Choices(sheet, header_line or header, encoding, one_per_line)


def load(
    data: list[str],
    choices: Choices,
    text: str | None,
    label: str | None,
    split: str | None,
    weight: str | None,
    surname: str | None,
    whole_names: bool = False,
) -> tuple[Dataset, Taken]:
    from nameclf.data.loading import load_with_table

    paths = expanded(data)
    source = paths[0] if len(paths) == 1 else [Path(path) for path in paths]
    dataset, table = load_with_table(
        source,
        choices,
        text,
        label,
        False if split == "none" else split,
        weight,
        surname,
        whole_names,
    )
    return dataset.pooled(), Taken.of(table, dataset.text_column, dataset.label_column)


def expanded(paths: list[str]) -> list[str]:
    """Windows leaves wildcards to the program. Only paths have them: a name may hold a question mark."""
    return [
        match
        for path in paths
        for match in (not os.path.lexists(path) and sorted(glob.glob(path))) or [path]  # noqa: PTH207
    ]
