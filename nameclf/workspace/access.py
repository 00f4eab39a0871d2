"""Whose workspace a browser gets.

The owner proves who they are with a token. Everyone else is a visitor, known only by a random
secret in a cookie. An address proves nothing: behind a proxy, everyone comes from this machine.
"""

import hashlib
import secrets
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from nameclf.home import folder, write_atomically, writing
from nameclf.workspace import deleted
from nameclf.workspace.runs import Limits
from nameclf.workspace.store import Workspace

VISITOR_COOKIE = "nameclf_visitor"
VISITOR_LIMITS = Limits(seconds=180, weights=25_000_000, megabytes=300, runs=4)
KEPT_HOURS = 24
_LAST_VISIT = "last-visit"


@dataclass
class Room:
    """The server opens it when others can reach the app. Visitors then have limits, and expire."""

    is_open: bool = False
    is_presenting: bool = False  # not stored, so that a later launch shares nothing unasked
    links: Callable[[], dict[str, str]] = dict  # by which to join, each with its network adapter


ROOM = Room()


def owner_token() -> str:
    path = folder() / "token"
    with suppress(OSError):
        if len(token := path.read_text("latin-1")) == 48:
            return token
    with writing(path), FileLock(path.with_suffix(".lock")):
        if not path.exists() or len(path.read_bytes()) != 48:
            write_atomically(path, secrets.token_hex(24).encode())
            path.chmod(0o600)
        return path.read_text("latin-1")


def owner_cookie() -> str:
    """Each home has a name of its own, since two apps on one host share their cookies."""
    return f"nameclf_owner_{hashlib.sha256(owner_token().encode()).hexdigest()[:12]}"


def sees_as_owner(cookies: Mapping[str, str]) -> bool:
    token = cookies.get(owner_cookie())
    return isinstance(token, str) and secrets.compare_digest(token.encode(), owner_token().encode())


def visitors(secret: str) -> Workspace:
    """The folder is named by a hash, so no cookie can spell a path and no path reveals a cookie."""
    root = folder("visitors") / hashlib.sha256(secret.encode()).hexdigest()[:32]
    shared = ROOM.is_open
    with suppress(OSError):
        # Only work begun in a shared app expires: that is where visitors are told that it will.
        if shared and (not root.exists() or (root / _LAST_VISIT).exists()):
            root.mkdir(exist_ok=True)
            (root / _LAST_VISIT).touch()
        elif not shared:
            (root / _LAST_VISIT).unlink(missing_ok=True)
    return Workspace(root, VISITOR_LIMITS if shared else None)


def visitors_since(when: float) -> list[Workspace]:
    """Those of the room, the latest first."""
    visits = {}
    for visit in folder("visitors").glob(f"*/{_LAST_VISIT}"):
        with suppress(OSError):
            visits[visit.parent] = visit.stat().st_mtime
    lately = sorted((root for root in visits if visits[root] >= when), key=lambda r: -visits[r])
    return [Workspace(root, VISITOR_LIMITS) for root in lately]


def expires(workspace: Workspace) -> bool:
    return (workspace.root / _LAST_VISIT).exists()


def erase(root: Path) -> None:
    shutil.rmtree(root, ignore_errors=True)


def expire() -> None:
    """Visitors who have left the room, and what anyone deleted long ago."""
    for root in (Workspace.owners().root, *folder("visitors").glob("*/")):
        deleted.expire(Workspace(root))
    if ROOM.is_open:
        for visit in folder("visitors").glob(f"*/{_LAST_VISIT}"):
            with suppress(OSError):
                if time.time() - visit.stat().st_mtime > KEPT_HOURS * 3600:
                    erase(visit.parent)
