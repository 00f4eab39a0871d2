"""What a user has uploaded, typed or chosen in one place on a page, kept until they replace it."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field

from nameclf.data import Upload
from nameclf.errors import StorageError
from nameclf.home import write_atomically
from nameclf.workspace.records import Record
from nameclf.workspace.store import DRAFT, Workspace


class _Contents(Record, frozen=True):
    upload: str = ""  # an id, new for each upload
    names: tuple[str, ...] = ()
    values: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True)
class Files:
    """One upload. On the disk its files have names of our own making."""

    folder: Path
    id: str
    names: tuple[str, ...] = field(compare=False)

    def read(self) -> list[Upload]:
        try:
            return [
                Upload(name, (self.folder / f"{self.id}-{number}").read_bytes())
                for number, name in enumerate(self.names)
            ]
        except OSError as error:
            raise StorageError("That upload has been replaced or removed.") from error


@dataclass
class Draft:
    workspace: Workspace
    place: str

    @property
    def folder(self) -> Path:
        return self.workspace.root / "drafts" / self.place

    @cached_property
    def _contents(self) -> _Contents:
        return self._read()

    @property
    def files(self) -> Files | None:
        contents = self._contents
        return Files(self.folder, contents.upload, contents.names) if contents.names else None

    def get(self, name: str, default: Any = None) -> Any:
        return self._contents.values.get(name, default)

    def set(self, values: dict[str, Any]) -> None:
        with self.workspace.lock():
            if (size := len(repr(values))) > 2**16:
                self.workspace.make_room(size)
            contents = self._read()
            self._write(contents.but(values=contents.values | values))

    def replace(self, uploads: Sequence[Upload]) -> None:
        """The choices made for the last files go with them. With no uploads, this clears it."""
        contents = _Contents(
            upload=secrets.token_hex(6), names=tuple(each.name for each in uploads)
        )
        with self.workspace.lock():
            earlier = list(self.folder.glob("*-*"))
            more = sum(len(each.content) for each in uploads) - sum(
                f.stat().st_size for f in earlier
            )
            if more > 0:
                self.workspace.make_room(more)
            self.folder.mkdir(parents=True, exist_ok=True)
            for number, upload in enumerate(uploads):
                write_atomically(self.folder / f"{contents.upload}-{number}", upload.content)
            self._write(contents)
            for file in earlier:
                file.unlink()

    def close(self, shown: Files) -> None:
        with self.workspace.lock():
            if self._read().upload == shown.id:
                self.replace([])

    def _read(self) -> _Contents:
        with suppress(StorageError):
            return _Contents.read(self.folder / DRAFT) or _Contents()
        return _Contents()

    def _write(self, contents: _Contents) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        contents.write(self.folder / DRAFT)
        self._contents = contents
