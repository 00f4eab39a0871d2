"""Where things are kept, and how they are written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from nameclf.errors import StorageError

_PACKAGE = Path(__file__).parent
# The folder that holds app.py, pages/ and assets/: a wheel carries them inside the package.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
BUILT_IN = ASSETS / "builtin"  # laid out as a workspace is, and never written to


def page_file(name: str) -> Path:
    return SITE / "pages" / f"{name}.py"


def home() -> Path:
    """The root of the workspace and the caches."""
    chosen = os.environ.get("NAMECLF_HOME")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("nameclf")
    )


def folder(*parts: str) -> Path:
    """A folder under the home, created if need be."""
    path = home().joinpath(*parts)
    with writing(path):
        home().mkdir(parents=True, exist_ok=True, mode=0o700)
        path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into a message that says what to do."""
    try:
        yield
    except OSError as error:
        advice = " Set NAMECLF_HOME to a writable folder with free space."
        raise StorageError(
            f"Could not write {path}: {error.strerror or error}."
            + (advice if path.is_relative_to(home()) else "")
        ) from error


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one, whenever this process dies."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    with writing(path):
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()
