"""Small JSON records, and the folders that they vouch for."""

import json
import secrets
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from nameclf.errors import StorageError
from nameclf.home import write_atomically, writing

VERSION = 1


class Record(BaseModel, frozen=True):
    """What one JSON file holds."""

    version: int = VERSION

    def write(self, path: Path) -> None:
        write_atomically(path, json.dumps(self.model_dump()).encode())

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if there is no such file. A damaged one is an error."""
        try:
            values = json.loads(path.read_bytes())
            if values["version"] <= VERSION:
                return cls.model_validate(values)
        except FileNotFoundError, NotADirectoryError:
            return None
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise StorageError(f"Its {path.name} is damaged.") from error
        raise StorageError("It was saved by a newer nameclf. Upgrade to open it.")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def new_folder(parent: Path) -> Path:
    """Named so that sorting by name is sorting by age."""
    path = parent / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"
    with writing(path):
        path.mkdir(parents=True)
    return path


def folders_with(parent: Path, record: str) -> list[Path]:
    """Newest first. The record is written last, so a folder without one is no entry."""
    return sorted((path.parent for path in parent.glob(f"*/{record}")), reverse=True)


def remove(folder: Path, record: str) -> None:
    """The record goes first, so that a removal cut short leaves no half entry."""
    with writing(folder):
        (folder / record).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
