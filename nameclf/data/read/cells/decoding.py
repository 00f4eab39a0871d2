"""From bytes to text."""

import codecs
import io
from collections import deque
from collections.abc import Iterator

import chardet

from nameclf.data.garbling import garbled_share
from nameclf.data.read import files
from nameclf.data.read.files import File
from nameclf.errors import DataError
from nameclf.wording import listed

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "iso8859-15": "Western European (ISO)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (ISO)",
    "cp1257": "Baltic (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1258": "Vietnamese (Windows)",
    "cp874": "Thai (Windows)",
    "gb18030": "Simplified Chinese (GB)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC)",
    "cp949": "Korean (Windows)",
}


class Text:
    """A file as text with "\\n" line ends, in the given encoding or the one that chardet finds."""

    def __init__(self, file: File, encoding: str | None = None) -> None:
        self.file, self.name = file, file.name
        self.notes: tuple[str, ...] = ()
        self.encoding = _standard_name(self._detected() if encoding is None else encoding)

    def _detected(self) -> str:
        evidence = self._evidence()
        encoding = chardet.detect(
            evidence, max_bytes=len(evidence) + 1, prefer_superset=True, compat_names=False
        )["encoding"]
        if encoding is None:
            raise DataError(
                f"{self.name} is not a table or a list. Use CSV, TSV, Excel, JSON, Parquet or text."
            )
        if evidence.isascii():  # chardet gives ASCII the name of a superset, but UTF-8 is one too
            return "utf-8" if encoding == "cp1252" else encoding
        if not encoding.startswith("utf"):
            self._refuse_if_mixed(evidence)
            self.notes = (
                f"{self.name} was read as {encoding}. If its letters look wrong, "
                "choose its encoding or save it as UTF-8.",
            )
        return encoding

    def _evidence(self) -> bytes:
        """The file's start and its first stretch beyond ASCII, however late that comes."""
        size = files.BLOCK // 16
        with self.file.open() as stream:
            start = stretch = stream.read(size)
            while stretch.isascii() and (stretch := stream.read(size)):
                if not stretch.isascii():
                    start += stretch
            return start + stream.read(size)

    def _refuse_if_mixed(self, evidence: bytes) -> None:
        """One stray byte in a UTF-8 file gets it read as something else, which garbles the rest."""
        lines = [line.decode("latin-1") for line in evidence.splitlines() if not line.isascii()]
        if garbled_share(lines) > 1 / 3:
            deque(Text(self.file, "utf-8").pieces(), maxlen=0)  # stops at that byte's line

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first line."""
        for line, block in self.pieces(whole_lines=True):
            yield line, block if block.endswith("\n") else block + "\n"

    def pieces(self, whole_lines: bool = False) -> Iterator[tuple[int, str]]:
        """The text a bounded piece at a time, each with the line on which it starts."""
        line = 1
        with self.file.open() as raw:
            stream = io.TextIOWrapper(raw, self.encoding, "surrogateescape")
            try:
                while piece := stream.read(files.BLOCK):
                    piece += stream.readline() if whole_lines else ""
                    # Joined files keep their byte-order marks, and padded exports their NULs.
                    piece = piece.replace("\ufeff", "").replace("\0", "")
                    piece.encode()  # fails at the first byte that could not be decoded
                    yield line, piece
                    line += piece.count("\n")
            except UnicodeEncodeError as error:
                line += piece.count("\n", 0, error.start)
                raise DataError(
                    f"Line {line:,} of {self.name} is not {self.encoding}: the file mixes "
                    "encodings, is in another or is cut short. Choose that line's encoding, "
                    "or save the file again as UTF-8."
                ) from error
            except UnicodeError as error:
                raise DataError(
                    f"{self.name} is cut short or is not {self.encoding}. "
                    "Choose another encoding, or save it again as UTF-8."
                ) from error


def _standard_name(encoding: str) -> str:
    try:
        "a".encode(encoding)  # some codecs, such as hex, are not for text
    except (LookupError, ValueError) as error:
        raise DataError(
            f"There is no encoding {listed([encoding])}. Common ones are {listed(list(ENCODINGS)[:3])}."
        ) from error
    return codecs.lookup(encoding).name.removesuffix("-sig")
