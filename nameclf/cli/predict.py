"""`nameclf predict`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nameclf.cli.options import Header, ModelFile, Sheet, Surname, TextColumn, chosen_model
from nameclf.errors import NameclfError


def predict(
    names: Annotated[list[str] | None, Argument(description="Names or texts.")] = None,
    file: Annotated[
        Path | None, Option("--input", description="A list or table of names; - reads a pipe.")
    ] = None,
    model_file: ModelFile = None,
    top: Annotated[int, Option(ge=1, description="How many guesses to give.")] = 3,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    surname: Surname = None,
    one_per_line: Annotated[
        bool, Option("--one-per-line", description="Don't split lines into columns.")
    ] = False,
) -> None:
    """Write ranked predictions as CSV: a row for every input row, in order."""
    if bool(names) == bool(file):
        raise NameclfError("Give either names, or a file of them with --input.")
    import pandas as pd

    from nameclf.data import Source, Upload, read_names, to_csv
    from nameclf.model.ranking import beside, rank_many

    source: Source = file or pd.DataFrame({"name": names})
    if file == Path("-"):
        source = Upload("standard input", sys.stdin.buffer.read())
    batches = read_names(
        source,
        text_column=text_column,
        sheet=sheet,
        header=header,
        surname=surname,
        one_per_line=one_per_line,
    )
    model = None
    for number, (inputs, texts) in enumerate(batches):
        model = model or chosen_model(model_file)  # after the file has proved readable
        sys.stdout.buffer.write(
            to_csv(beside(inputs, rank_many(model, texts, top)), header=not number)
        )
    sys.stdout.buffer.flush()
