"""From bytes to text."""

import io
from collections.abc import Iterator

import chardet

from nameclf.data.read import files
from nameclf.data.read.files import File, damaged
from nameclf.errors import DataError


class Text:
    """A file as text with "\\n" line ends."""

    def __init__(self, file: File) -> None:
        self.file, self.name = file, file.name
        evidence = self._evidence()
        encoding = chardet.detect(
            evidence, max_bytes=len(evidence) + 1, prefer_superset=True, compat_names=False
        )["encoding"]
        if encoding is None:
            raise DataError(
                f"{self.name} is not a table or a list. Use CSV, TSV, Excel, JSON, Parquet or text."
            )
        self.encoding: str = encoding
        self.notes: tuple[str, ...] = ()
        if not encoding.startswith("utf") and not evidence.isascii():
            self.notes = (
                f"{self.name} was read as {encoding}. If its letters look wrong, save it as UTF-8.",
            )

    def _evidence(self) -> bytes:
        """The file's start and its first stretch beyond ASCII, however late that comes."""
        with self.file.open() as stream:
            start = stretch = stream.read(files.BLOCK // 16)
            while stretch.isascii() and (stretch := stream.read(files.BLOCK // 16)):
                if not stretch.isascii():
                    start += stretch
            return start + stream.read(files.BLOCK // 16)

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first line."""
        line = 1
        with self.file.open() as raw:
            stream = io.TextIOWrapper(raw, self.encoding, "surrogateescape")
            try:
                while block := stream.read(files.BLOCK):
                    block += stream.readline()
                    # Joined files keep their byte-order marks, and padded exports their NULs.
                    block = block.replace("\ufeff", "").replace("\0", "")
                    block.encode()  # fails at the first byte that could not be decoded
                    yield line, block if block.endswith("\n") else block + "\n"
                    line += block.count("\n")
            except UnicodeEncodeError as error:
                line += block.count("\n", 0, error.start)
                raise DataError(
                    f"Line {line:,} of {self.name} is not {self.encoding} like the rest: the file "
                    "mixes encodings or is cut short. Save it again as UTF-8."
                ) from error
            except UnicodeError as error:
                raise damaged(self.name) from error
