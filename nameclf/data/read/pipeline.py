"""The one reader, for training and for prediction: any source to tables of text."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from nameclf.data.read import folders
from nameclf.data.read.cells.delimited import read_delimited
from nameclf.data.read.cells.json_tables import read_json
from nameclf.data.read.cells.lines import FASTTEXT_LABEL, read_fasttext, read_label_file, read_list
from nameclf.data.read.cells.typed import read_frame, read_parquet, read_workbook
from nameclf.data.read.files import File, Text, Upload, check_unpacked, from_path, from_upload
from nameclf.data.read.table import Table, concatenate, no_rows
from nameclf.errors import DataError
from nameclf.text.titles import Column, unique_headers
from nameclf.wording import listed

type OneSource = str | os.PathLike[str] | Upload
type Source = OneSource | Sequence[OneSource] | pd.DataFrame

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_JSON = re.compile(r'\s*(\{\s*"|\[\s*[{\["])')
_DOCUMENT = re.compile(r"\s*(%PDF-|\{\\rtf|<\?xml|<!doctype|<html)", re.I)


def read_table(source: Source, *, sheet: Column | None = None, header: bool | None = None) -> Table:
    """`header` says whether the table has one; by default that is worked out."""
    table = concatenate(Reader(sheet, header).parts(source))
    if table.cells.empty:
        raise no_rows(table.name, table.skipped)
    return table


@dataclass(frozen=True)
class Reader:
    sheet: Column | None = None
    header: bool | None = None
    one_per_line: bool = False

    def parts(self, source: Source) -> Iterator[Table]:
        """The source's rows in order, in one or more tables with the same columns."""
        if isinstance(source, pd.DataFrame):
            return iter([read_frame(source, "table")])
        if not isinstance(source, str | os.PathLike | Upload):
            if len(source) == 1:
                return self.parts(source[0])
            return self._several([_file(item) for item in source], f"{len(source)} files")
        if not isinstance(source, Upload) and os.path.isdir(path := _path(source)):  # noqa: PTH112
            return self._several(folders.files_in(path), path.resolve().name)
        return self._one(_file(source))

    def _one(self, file: File) -> Iterator[Table]:
        check_unpacked(file.size, file.name)
        file = file.gunzipped()
        magic = file.read(4)
        if magic in (b"PK\x03\x04", b"PK\x05\x06"):
            members = file.members()
            paths = {str(member.path) for member in members}
            if "word/document.xml" in paths:
                raise _not_a_table(file)
            if paths.isdisjoint(_WORKBOOK_PARTS):
                return self._several(members, file.name)
            return read_workbook(file, self.sheet, self.header)
        if magic == b"\xd0\xcf\x11\xe0":
            return read_workbook(file, self.sheet, self.header)
        if magic == b"PAR1":
            return read_parquet(file)
        text = Text(file)
        return (replace(part, notes=text.notes + part.notes) for part in self._text(text))

    def _text(self, text: Text) -> Iterator[Table]:
        start = next((block[:2000] for _, block in text.blocks() if not block.isspace()), "")
        if not start:
            raise DataError(f"{text.name} is empty.")
        if _DOCUMENT.match(start):
            raise _not_a_table(text.file)
        if self.one_per_line:
            return read_list(text, self.header)
        if text.file.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(start):
            return read_json(text, self.header)
        if re.search(FASTTEXT_LABEL, start, re.M) and text.file.suffix not in (".csv", ".tsv"):
            return read_fasttext(text)
        return read_delimited(text, self.header)

    def _several(self, files: list[File], name: str) -> Iterator[Table]:
        chosen, others = folders.choose(files, name)
        check_unpacked(sum(file.size for file in chosen), name)
        table = concatenate(self._members(chosen, name))
        left_out = [f"Not read: {listed([str(file.path) for file in others])}."] if others else []
        yield replace(table, name=name, notes=(*table.notes, *left_out))

    def _members(self, files: list[File], name: str) -> Iterator[Table]:
        if len(files) == 1:
            yield from self._one(files[0])
            return
        are_splits = all(map(folders.split_in_name, files))
        columns, size = None, 0
        for file in map(File.gunzipped, files):
            size += file.size
            check_unpacked(size, name)
            split = folders.split_in_name(file) if are_splits else folders.split_of_folder(file)
            for part in self._one(file) if are_splits else read_label_file(file):
                columns = columns or part.columns
                if set(part.columns) != set(columns):
                    raise DataError(f"{file.name} and {files[0].name} have different columns.")
                if split:
                    (column,) = unique_headers(["split"], columns)
                    part = replace(part, cells=part.cells.assign(**{column: split}))
                yield part
        if columns is None:
            raise DataError(f"Every file in {name} is empty.")


def _path(source: str | os.PathLike[str]) -> Path:
    if not os.fspath(source):
        raise DataError("No file was named.")
    return Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own raises for ~nobody)


def _file(source: OneSource) -> File:
    return from_upload(source) if isinstance(source, Upload) else from_path(_path(source))


def _not_a_table(file: File) -> DataError:
    return DataError(f"{file.name} is a document or a web page, not a table. Save it as CSV.")
