"""Stage 2. Tell a file's format, and read its cells with that format's reader."""

import re
from dataclasses import replace

from nameclf.data.read.cells.decoding import Text
from nameclf.data.read.cells.delimited import read_delimited
from nameclf.data.read.cells.frames import read_frame, unicode_checked
from nameclf.data.read.cells.json_shapes import read_json
from nameclf.data.read.cells.lists import FASTTEXT_LABEL, read_fasttext, read_label_file, read_list
from nameclf.data.read.cells.parquet import read_parquet
from nameclf.data.read.cells.workbooks import read_workbook
from nameclf.data.read.files import ZIP_MAGIC, Member, not_a_table
from nameclf.data.read.grid import Grid
from nameclf.data.read.table import Choices, line_of
from nameclf.errors import DataError

__all__ = ["read_cells", "read_frame"]

_JSON = re.compile(r'\s*(\{\s*"|\[\s*[{\["])')
_DOCUMENT = re.compile(r"\s*(%PDF-|\{\\rtf|<\?xml|<!doctype|<html)", re.I)


def read_cells(member: Member, choices: Choices) -> Grid:
    file = member.file
    magic = b"" if member.is_label_file else file.read(4)
    if magic in (*ZIP_MAGIC, b"\xd0\xcf\x11\xe0", b"PAR1"):
        if choices.encoding is not None:
            raise DataError(f"{file.name} is not a text file, so it has no encoding to choose.")
        return read_parquet(file) if magic == b"PAR1" else read_workbook(file, choices.sheet)
    text = Text(file, choices.encoding)
    grid = read_label_file(text) if member.is_label_file else _read_text(text, choices)
    return replace(grid, encoding=text.encoding, notes=text.notes)


def _read_text(text: Text, choices: Choices) -> Grid:
    start = next((piece[:2000] for _, piece in text.pieces() if piece.strip()), "")
    if not start:
        raise DataError(f"{text.name} is empty.")
    if _DOCUMENT.match(start):
        raise not_a_table(text.name)
    if choices.one_per_line:
        return read_list(text)
    if text.file.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(start):
        with unicode_checked(text.name):
            return read_json(text)
    if re.search(FASTTEXT_LABEL, start, re.M) and text.file.suffix not in (".csv", ".tsv"):
        return read_fasttext(text)
    return read_delimited(text, line_of(choices.header))
