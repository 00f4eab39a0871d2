"""The options that several commands share, and what they stand for."""

import glob
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from nameclf.cli import terminal
from nameclf.errors import NameclfError

if TYPE_CHECKING:
    from nameclf.data import Dataset
    from nameclf.model.blend import Model

_COLUMN = "a header, or a position from 1"
Data = Annotated[
    list[str],
    Argument(
        description="A file, a folder, several <Label>.txt files, or: world, classic, sentences, newsgroups."
    ),
]
TextColumn = Annotated[str | None, Option(description=f"The names or texts: {_COLUMN}.")]
LabelColumn = Annotated[str | None, Option(description=f"The labels: {_COLUMN}.")]
SplitColumn = Annotated[
    str | None, Option(description=f"The splits: {_COLUMN}; 'none' splits afresh.")
]
WeightColumn = Annotated[str | None, Option(description=f"How much each row counts: {_COLUMN}.")]
Sheet = Annotated[
    str | None, Option(description="A workbook's sheet: a name, or a position from 1.")
]
Header = Annotated[
    bool | None, Option("--header/--no-header", description="Whether the file has a header.")
]
Surname = Annotated[
    str | None,
    Option(
        description="Where the surname is in full names: last, first, before-comma or capitals."
    ),
]
ModelFile = Annotated[
    Path | None, Option(description="A saved model. Without it, the built-in one answers.")
]
Json = Annotated[bool, Option("--json", description="Print one JSON object.")]


def load(
    data: list[str],
    text: TextColumn,
    label: LabelColumn,
    split: SplitColumn,
    weight: WeightColumn,
    sheet: Sheet,
    header: Header,
    surname: Surname,
) -> Dataset:
    from nameclf.data import load_dataset

    paths = expanded(data)
    return load_dataset(
        paths[0] if len(paths) == 1 else [Path(path) for path in paths],
        text_column=text,
        label_column=label,
        split_column=False if split == "none" else split,
        weight_column=weight,
        sheet=sheet,
        header=header,
        surname=surname,
    )


def expanded(paths: list[str]) -> list[str]:
    """Windows leaves wildcards to the program. Only paths have them: a name may hold a question mark."""
    return [
        match
        for path in paths
        for match in (not os.path.lexists(path) and sorted(glob.glob(path))) or [path]  # noqa: PTH207
    ]


def chosen_model(model_file: Path | None) -> Model:
    from nameclf.model import modelfile
    from nameclf.workspace.builtin import builtin_run

    if model_file:
        return modelfile.load(model_file)
    with terminal.progress("Training the built-in model, once") as watch:
        return builtin_run(watch).model()


def pairs(given: list[str] | None, option: str) -> dict[str, str]:
    if lone := [pair for pair in given or () if "=" not in pair]:
        raise NameclfError(f"{option} takes two things joined by =, not {lone[0]!r}.")
    return dict(pair.split("=", 1) for pair in given or ())


def check_destination(out: Path, inputs: list[str]) -> None:
    """Before training, so that a slip of the keyboard costs neither the wait nor the data."""
    if out.is_dir() or not out.parent.is_dir():
        raise NameclfError(f"--out must be a file in a folder that exists, not {out}.")
    if out.resolve() in [Path(path).resolve() for path in inputs]:
        raise NameclfError(f"--out would overwrite the input {out}.")
