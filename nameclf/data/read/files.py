"""Paths, uploads and archive members as one kind of file. Nothing is unpacked to the disk."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nameclf.data import limits
from nameclf.errors import DataError, NameclfError

BLOCK = 2**21  # characters read at a time
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")


@dataclass(frozen=True)
class Upload:
    """An uploaded file, or pasted text."""

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # within its folder or archive
    size: int
    opener: Callable[[], Any]

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @contextmanager
    def open(self, name: str | None = None) -> Iterator[IO[bytes]]:
        """`name` is what a message calls the file, if not its own."""
        name = name or self.name
        try:
            with self.opener() as stream:
                yield stream
        except (
            EOFError,
            zlib.error,
            lzma.LZMAError,
            gzip.BadGzipFile,
            zipfile.BadZipFile,
        ) as error:
            raise damaged(name) from error
        except OSError as error:
            raise DataError(f"Could not read {name}: {error.strerror or error}.") from error

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def is_zip(self) -> bool:
        return self.read(4) in ZIP_MAGIC

    def gunzipped(self) -> File:
        if self.read(2) != b"\x1f\x8b":
            return self

        @contextmanager
        def opener() -> Iterator[gzip.GzipFile]:
            with self.opener() as packed, gzip.GzipFile(fileobj=packed) as stream:
                yield stream

        path = self.path.with_suffix("") if self.suffix == ".gz" else self.path
        with File(self.path, self.size, opener).open() as stream:
            # The size that a gzip file declares wraps round at 4 GB, so it has to be measured.
            size = stream.seek(limits.UNPACKED.most * limits.MEGABYTE + 1)
        limits.check_unpacked(size, self.name)
        return File(path, size, opener)

    def members(self) -> list[File]:
        """The files in this zip archive."""
        with damage_reported(self.name):
            archive = zipfile.ZipFile(io.BytesIO(self.read()))
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]

        def opened(entry: zipfile.ZipInfo) -> IO[bytes]:
            with damage_reported(self.name, ", or is packed in a way that can't be read"):
                return archive.open(entry)

        limits.check_unpacked(sum(entry.file_size for entry in entries), self.name)
        if any(entry.flag_bits & 1 for entry in entries):
            raise DataError(f"{self.name} is protected by a password. Unpack it first.")
        return [
            File(_entry_path(entry), entry.file_size, partial(opened, entry)) for entry in entries
        ]


@dataclass(frozen=True)
class Member:
    """A file that holds rows, and what its name or folder says about them."""

    file: File
    split: str | None = None
    is_label_file: bool = False


@dataclass(frozen=True)
class Selection:
    """The files of a source that are read."""

    name: str
    members: list[Member]
    left_out: list[str] = field(default_factory=list)
    alone: bool = False  # the source is the one file itself, not a folder or an archive


def damaged(name: str, or_else: str = "") -> DataError:
    return DataError(f"{name} is cut short or damaged{or_else}. Save or download it again.")


@contextmanager
def damage_reported(name: str, or_else: str = "") -> Iterator[None]:
    """For calls into the parser of a binary format, which may raise anything on damaged bytes."""
    try:
        yield
    except NameclfError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit:
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        raise damaged(name, or_else) from error


def not_a_table(name: str) -> DataError:
    return DataError(f"{name} is a document or a web page, not a table. Save it as CSV.")


def _entry_path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # macOS and Linux write UTF-8 without saying so
        name = _readable(name.encode("cp437", "replace"))
    return PurePosixPath(name.replace("\\", "/"))


def _readable(name: bytes) -> str:
    text = name.decode(errors="replace")
    return name.decode("cp437") if "\ufffd" in text else text


def from_upload(upload: Upload) -> File:
    size = len(upload.content)
    limits.UPLOAD.check(size / limits.MEGABYTE, upload.name)
    return File(PurePosixPath(upload.name), size, partial(io.BytesIO, upload.content))


def from_path(path: Path, folder: Path | None = None) -> File:
    inner = path.relative_to(folder).as_posix() if folder else path.name
    name = PurePosixPath(_readable(inner.encode(errors="surrogateescape")))
    try:
        if path.is_file():
            return File(name, path.stat().st_size, partial(path.open, "rb"))
        with path.open("rb") as pipe:  # can be read only once
            content = pipe.read(limits.UPLOAD.most * limits.MEGABYTE + 1)
    except FileNotFoundError as error:
        raise DataError(f"There is no file or folder {path}.") from error
    except OSError as error:
        raise DataError(f"Could not read {path}: {error.strerror}.") from error
    return from_upload(Upload(str(name), content))
