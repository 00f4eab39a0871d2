"""`nameclf predict`"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from nameclf.cli import terminal
from nameclf.cli.options import (
    Encoding,
    Header,
    HeaderLine,
    ModelFile,
    Sheet,
    Surname,
    TextColumn,
    check_destination,
    chosen_model,
)
from nameclf.cli.reading import Taken, file_choices
from nameclf.errors import NameclfError

if TYPE_CHECKING:
    import pandas as pd

    from nameclf.data import Source
    from nameclf.data.read.rows.names import Batch
    from nameclf.model.blend import Model


def predict(
    names: Annotated[list[str] | None, Argument(description="Names or texts.")] = None,
    file: Annotated[
        Path | None, Option("--input", description="A list or table of names; - reads a pipe.")
    ] = None,
    model_file: ModelFile = None,
    top: Annotated[int, Option(ge=1, description="How many guesses to give.")] = 3,
    out: Annotated[
        Path | None, Option(description="Write a .csv or .xlsx file, not standard output.")
    ] = None,
    summary: Annotated[
        bool,
        Option("--summary", description="Write the list's mix of classes, with 90% intervals."),
    ] = False,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    header_line: HeaderLine = None,
    encoding: Encoding = None,
    surname: Surname = None,
    one_per_line: Annotated[
        bool, Option("--one-per-line", description="Don't split lines into columns.")
    ] = False,
) -> None:
    """Write ranked predictions as CSV or xlsx: a row for every input row, in order."""
    if bool(names) == bool(file):
        raise NameclfError("Give either names, or a file of them with --input.")
    if out:
        check_destination(out, [str(path) for path in (file, model_file) if path])
        if out.suffix.lower() not in (".csv", ".xlsx"):
            raise NameclfError(f"--out must end in .csv or .xlsx, and {out.name} does not.")
    from nameclf.data.loading import name_batches
    from nameclf.model.ranking import beside, rank_many

    choices = file_choices(sheet, header, header_line, encoding, one_per_line)
    own = chosen_model(model_file) if model_file else None
    whole_names = own is None or own.reads_people
    remarks: list[str] = []
    batches = _remarked(
        name_batches(_source(names, file), choices, text_column, surname, whole_names=whole_names),
        remarks,
    )
    batches = chain([next(batches)], batches)
    model = own or chosen_model(None)  # after the file has proved readable
    if summary:
        _write([_summary(model, batches, remarks)], out)
    else:
        _write((beside(each.inputs, rank_many(model, each.texts, top)) for each in batches), out)
    if remarks:  # at the end, so that a mistake on the way is the only line
        terminal.complain(" ".join(remarks))


def _source(names: list[str] | None, file: Path | None) -> Source:
    import pandas as pd

    from nameclf.data import Upload

    if file == Path("-"):
        return Upload("standard input", sys.stdin.buffer.read() if sys.stdin else b"")
    return file or pd.DataFrame({"name": pd.Series(names, dtype=object)})


def _remarked(batches: Iterable[Batch], remarks: list[str]) -> Iterator[Batch]:
    repaired = False
    for number, batch in enumerate(batches):
        remarks.extend(() if number else _decisions(batch))
        remarks.extend(() if repaired else batch.repairs)  # one example is enough
        repaired = repaired or bool(batch.repairs)
        yield batch


def _summary(model: Model, batches: Iterable[Batch], remarks: list[str]) -> pd.DataFrame:
    from nameclf.analysis.mix import Tally, as_rows

    tally = Tally(model)
    for batch in batches:
        tally.add(batch.texts)
    mix = tally.mix().checked()
    if mix.left_out:
        remarks.append(f"The mix is of {mix.counted:,} of {mix.rows:,} rows. {mix.left_out}")
    return as_rows(mix.classes)


def _decisions(batch: Batch) -> list[str]:
    """Nothing for a plain list in Unicode, where there was nothing to decide."""
    table = batch.table
    is_unicode = (table.encoding or "utf").startswith("utf")
    if len(table.columns) == 1 and not table.header_line and not table.sheet and is_unicode:
        return []
    return [str(Taken.of(table, batch.column))]


def _write(answers: Iterable[pd.DataFrame], out: Path | None) -> None:
    import pandas as pd

    from nameclf.data import limits, to_csv, to_xlsx
    from nameclf.home import write_atomically

    if out and out.suffix.lower() == ".xlsx":
        parts = []
        for part in answers:
            parts.append(part)
            limits.XLSX_ROWS.check(sum(map(len, parts)), "The table")
        write_atomically(out, to_xlsx(pd.concat(parts, ignore_index=True)))
        return
    pieces = (to_csv(part, header=not number) for number, part in enumerate(answers))
    if out:
        write_atomically(out, b"".join(pieces))
    else:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
