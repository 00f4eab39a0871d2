"""How much is read, or written to a workbook, before it is refused."""

from dataclasses import dataclass

from nameclf.errors import DataError


@dataclass
class Limit:
    most: int
    unit: str

    def check(self, amount: float, subject: str) -> None:
        if amount > self.most:
            raise DataError(f"{subject} is over the limit of {self.most:,} {self.unit}.")


MEGABYTE = 2**20

UPLOAD = Limit(200, "MB for an upload")
UNPACKED = Limit(1024, "MB (1 GB) unpacked")
ROWS = Limit(5_000_000, "rows")
COLUMNS = Limit(2_000, "columns")
CLASSES = Limit(1_000, "classes")
TEXT = Limit(1_000_000, "characters for one text")
CELLS = Limit(50_000_000, "cells")  # of a format that is read whole
XLSX_ROWS = Limit(1_048_575, "rows that an Excel sheet holds under its header")
XLSX_COLUMNS = Limit(16_384, "columns that an Excel sheet holds")
XLSX_TEXT = Limit(32_767, "characters that an Excel cell holds")


def check_unpacked(size: int, name: str) -> None:
    UNPACKED.check(size / MEGABYTE, name)


def check_shape(rows: int, columns: int, name: str) -> None:
    ROWS.check(rows, name)
    COLUMNS.check(columns, name)
    CELLS.check(rows * columns, name)
