"""The options that several commands share, and what they stand for."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from nameclf.errors import NameclfError
from nameclf.wording import listed

if TYPE_CHECKING:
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
HeaderLine = Annotated[
    int | None, Option(ge=1, description="The header's line, from 1. Lines above it are skipped.")
]
Encoding = Annotated[
    str | None, Option(description="A text file's encoding, such as utf-8 or cp1252.")
]
Surname = Annotated[
    str | None,
    Option(
        description="Where the surname is in full names: auto, last, first, before-comma or capitals."
    ),
]
ModelFile = Annotated[
    Path | None, Option(description="A saved model. Without it, the built-in one answers.")
]
Json = Annotated[bool, Option("--json", description="Print one JSON object.")]


def chosen_model(model_file: Path | None) -> Model:
    from nameclf.model import modelfile
    from nameclf.workspace.builtin import builtin_run

    return modelfile.load(model_file) if model_file else builtin_run().model()


def pairs(given: list[str] | None, option: str) -> dict[str, str]:
    if lone := [pair for pair in given or () if "=" not in pair]:
        raise NameclfError(f"{option} takes two things joined by =, not {listed(lone[:1])}.")
    return dict(pair.split("=", 1) for pair in given or ())


def check_destination(out: Path, inputs: list[str]) -> None:
    """Before the work, so that a slip of the keyboard costs neither the wait nor the data."""
    if out.is_dir() or not out.parent.is_dir():
        raise NameclfError(f"--out must be a file in a folder that exists, not {out}.")
    if any(_holds(given, out) for given in inputs):
        raise NameclfError(f"--out would overwrite the input {out}.")


def _holds(given: str, out: Path) -> bool:
    """Whether an input is `out` under any name, or a folder in which `out` is a file to read."""
    from nameclf.data.read.sources.folders import may_hold_rows

    try:
        source = os.fstat(0) if given == "-" else Path(given).expanduser().stat()
        places = [out, *(out.resolve().parents if may_hold_rows(out.name) else ())]
        return any(os.path.samestat(source, place.stat()) for place in places)
    except OSError, RuntimeError:  # what isn't there can't be overwritten
        return False
