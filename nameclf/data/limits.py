"""How much is read before a file is refused."""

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
