"""What laying out a zipped workbook would cost, measured before the memory is spent."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from nameclf.data import limits
from nameclf.data.read import files
from nameclf.data.read.files import File
from nameclf.errors import DataError

_REFERENCE = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,7})["']""")
_SMALL = 2_000_000  # cells, in a rectangle that is cheap however empty
_SPARSE = 20  # times as many cells in the rectangle as in the file


def is_lopsided(book: File) -> bool:
    """Whether an xlsx file has a far-off cell, or a long text that many cells may share.

    Every part is read to its end, which is when its checksum is compared: calamine stops sooner.
    """
    cells = longest = 0
    sparse = False
    for part in book.members():
        if str(part.path) == "content.xml":
            _check_open_document(part, book.name)
            continue
        height = width = count = since = 0
        end = b""  # of the last piece, where a reference may have been cut in two
        for piece in _pieces(part, book.name):
            if part.name.lower() == "sharedstrings.xml":
                first, *rest = map(len, piece.split(b"si>"))
                longest = max(longest, since + first, *rest)
                since = rest[-1] if rest else since + first
            elif found := _REFERENCE.findall(end + piece):
                count += len(found)
                height = max(height, *map(int, {row for _, row in found}))
                width = max(width, *map(_column_number, {column for column, _ in found}))
            end = piece[-16:]
        cells += count
        sparse |= _is_sparse(height * width, count)
    return sparse or cells * longest > limits.UNPACKED.most * limits.MEGABYTE


def _is_sparse(area: int, cells: int) -> bool:
    return area > max(_SMALL, _SPARSE * cells)


def _pieces(part: File, name: str) -> Iterator[bytes]:
    with part.open(name) as stream:
        while piece := stream.read(files.BLOCK):
            yield piece


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_open_document(content: File, name: str) -> None:
    """No library reads these row by row, so a sheet that is mostly a gap has to be refused."""
    row = column = height = width = cells = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height, width, cells
        if tag == "table:table":
            row = height = width = cells = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                height, width, cells = row, max(width, column), cells + 1
                if _is_sparse(height * width, cells):
                    raise DataError(
                        f"{name} has a cell far from the others, out to row {height:,} and "
                        f"column {width:,}. Clear it, or save the workbook as xlsx."
                    )

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with content.open(name) as stream:
        parser.ParseFile(stream)
