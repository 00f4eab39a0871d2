"""The two ways in: labelled rows to train on, and names to classify."""

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import Literal

import pandas as pd

from nameclf.data.dataset import Dataset
from nameclf.data.read.pipeline import Source, read_batches, read_table, to_dataset
from nameclf.data.read.rows.names import Batch
from nameclf.data.read.table import Choices, Header, Table
from nameclf.errors import DataError
from nameclf.text.titles import Column

BUILT_IN = ("world", "sentences", "newsgroups", "classic")


def load_dataset(
    source: Source,
    *,
    sheet: Column | None = None,
    header: Header = None,
    encoding: str | None = None,
    text_column: Column | None = None,
    label_column: Column | None = None,
    split_column: Column | Literal[False] | None = None,
    weight_column: Column | None = None,
    surname: str | None = None,
) -> Dataset:
    """Read a file, a folder, uploads or a DataFrame, or name a built-in set with a string."""
    choices = Choices(sheet, header, encoding)
    return load_with_table(
        source, choices, text_column, label_column, split_column, weight_column, surname
    )[0]


def load_with_table(
    source: Source,
    choices: Choices,
    text: Column | None,
    label: Column | None,
    split: Column | Literal[False] | None,
    weight: Column | None,
    surname: str | None,
    whole_names: bool = False,
) -> tuple[Dataset, Table | None]:
    """A data set and, unless it is built in, the table that tells how its file was read."""
    if isinstance(source, str) and source in BUILT_IN:
        given = {
            "sheet": choices.sheet,
            "header": choices.header,
            "encoding": choices.encoding,
            "text column": text,
            "label column": label,
            "split column": None if split is False else split,
            "weight column": weight,
            "surname position": surname,
        }
        if unusable := [what for what, value in given.items() if value is not None]:
            raise DataError(
                f'The built-in set "{source}" has no {" or ".join(unusable)} to choose. '
                f"For a file of that name, write ./{source}."
            )
        dataset = getattr(import_module(f"nameclf.data.builtin.{source}"), source)()
        return (_split_afresh(dataset) if split is False else dataset), None
    header = _implied(choices.header, text, label, split, weight)
    table = read_table(source, sheet=choices.sheet, header=header, encoding=choices.encoding)
    dataset = to_dataset(
        table,
        text_column=text,
        label_column=label,
        split_column=split,
        weight_column=weight,
        surname=surname,
        whole_names=whole_names,
    )
    return dataset, table


def _split_afresh(dataset: Dataset) -> Dataset:
    note = "It was then split afresh, by class, in place of the set's own split."
    return replace(dataset.split_afresh(), notes=(*dataset.notes, note))


def read_names(
    source: Source,
    *,
    text_column: Column | None = None,
    sheet: Column | None = None,
    header: Header = None,
    encoding: str | None = None,
    surname: str | None = None,
    one_per_line: bool = False,
    whole_names: bool = False,
) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    """Batches of the input's columns and the names in them: every row, in order.

    `whole_names` joins separate columns as "Family, Given", unless a column or `surname` is chosen.
    """
    choices = Choices(sheet, header, encoding, one_per_line)
    for batch in name_batches(source, choices, text_column, surname, whole_names=whole_names):
        yield batch.inputs, batch.texts


def name_batches(
    source: Source,
    choices: Choices,
    text_column: Column | None,
    surname: str | None,
    whole_names: bool = False,
) -> Iterator[Batch]:
    """As `read_names`, with all that reading decided."""
    choices = replace(choices, header=_implied(choices.header, text_column))
    return read_batches(source, choices, text_column, surname, whole_names)


def _implied(header: Header, *columns: Column | None) -> Header:
    """Whoever asks for a column by its header says that the table has one."""
    names = [column for column in columns if isinstance(column, str)]
    if header is None and not all(re.fullmatch(r"\s*(column)?\s*\d+\s*", n, re.I) for n in names):
        return True
    return header
