"""Stage 2. Tell a file's format, and read its cells with that format's reader."""

import re
from dataclasses import replace

from nameclf.data.read.cells.decoding import Text
from nameclf.data.read.cells.delimited import read_delimited
from nameclf.data.read.cells.frames import read_frame
from nameclf.data.read.cells.json_shapes import read_json
from nameclf.data.read.cells.lists import FASTTEXT_LABEL, read_fasttext, read_label_file, read_list
from nameclf.data.read.cells.parquet import read_parquet
from nameclf.data.read.cells.workbooks import read_workbook
from nameclf.data.read.files import File, not_a_table
from nameclf.data.read.grid import Grid
from nameclf.errors import DataError
from nameclf.text.titles import Column

__all__ = ["read_cells", "read_frame"]

_JSON = re.compile(r'\s*(\{\s*"|\[\s*[{\["])')
_DOCUMENT = re.compile(r"\s*(%PDF-|\{\\rtf|<\?xml|<!doctype|<html)", re.I)


def read_cells(
    file: File, *, sheet: Column | None, one_per_line: bool, is_label_file: bool
) -> Grid:
    if not is_label_file:
        magic = file.read(4)
        if file.is_zip() or magic == b"\xd0\xcf\x11\xe0":
            return read_workbook(file, sheet)
        if magic == b"PAR1":
            return read_parquet(file)
    text = Text(file)
    grid = read_label_file(text) if is_label_file else _read_text(text, one_per_line)
    return replace(grid, notes=text.notes)


def _read_text(text: Text, one_per_line: bool) -> Grid:
    start = next((block[:2000] for _, block in text.blocks() if not block.isspace()), "")
    if not start:
        raise DataError(f"{text.name} is empty.")
    if _DOCUMENT.match(start):
        raise not_a_table(text.name)
    if one_per_line:
        return read_list(text)
    if text.file.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(start):
        return read_json(text)
    if re.search(FASTTEXT_LABEL, start, re.M) and text.file.suffix not in (".csv", ".tsv"):
        return read_fasttext(text)
    return read_delimited(text)
