"""Small JSON records, and the folders that they vouch for."""

import json
import secrets
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nameclf.errors import StorageError
from nameclf.home import write_atomically, writing

VERSION = 1
Record = dict[str, Any]


def write_record(path: Path, record: Record) -> None:
    write_atomically(path, json.dumps({"version": VERSION} | record).encode())


def read_record(path: Path, *fields: str) -> Record | None:
    """None if there is no such file. A damaged one, or one without all `fields`, is an error."""
    try:
        record = json.loads(path.read_bytes())
        if record["version"] > VERSION:
            raise StorageError("It was saved by a newer nameclf. Upgrade to open it.")
        for field in fields:
            record[field]
    except FileNotFoundError, NotADirectoryError:
        return None
    except StorageError:
        raise
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise StorageError(f"Its {path.name} is damaged.") from error
    return record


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
