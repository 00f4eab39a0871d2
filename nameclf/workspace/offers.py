"""A name and origin that a visitor sends to the presenter.

It is a file in the visitor's own workspace, so it goes when they withdraw it or their data expires.
The presenter's workspace holds only verdicts, by an id that is new with each sending.
"""

import secrets
import time
from contextlib import suppress

from nameclf.errors import NameclfError, StorageError
from nameclf.wording import duration
from nameclf.workspace import access
from nameclf.workspace.records import Record
from nameclf.workspace.store import Workspace
from nameclf.workspace.watching import Name

LONGEST = 60  # characters
PAUSE = 20  # seconds between one visitor's sendings
MOST_SHOWN = 300
_OFFER, _SENT = "offer.json", "last-offer"


class Offer(Record, frozen=True):
    id: str
    name: Name
    label: str
    time: float


def own(workspace: Workspace) -> Offer | None:
    with suppress(StorageError):
        return Offer.read(workspace.root / _OFFER)
    return None


def send(workspace: Workspace, typed: str, label: str) -> None:
    """It takes the place of the visitor's last."""
    if not access.ROOM.is_presenting:
        raise NameclfError("Nobody is presenting now, so nothing was sent.")
    name, label = Name.of(typed[:LONGEST]), " ".join(label.split())[:LONGEST]
    if not label:
        raise NameclfError("Choose or type an origin first.")
    with workspace.lock():
        if (last := own(workspace)) and (last.name, last.label) == (name, label):
            return
        sent = workspace.root / _SENT
        if sent.exists() and (wait := sent.stat().st_mtime + PAUSE - time.time()) > 0:
            raise NameclfError(f"You can send another in {duration(int(wait) + 1)}.")
        sent.touch()
        offer = Offer(id=secrets.token_hex(8), name=name, label=label, time=time.time())
        offer.write(workspace.root / _OFFER)


def withdraw(workspace: Workspace) -> None:
    (workspace.root / _OFFER).unlink(missing_ok=True)


def sent() -> list[Offer]:
    """The earliest first, so that a flood can't push them out."""
    found = filter(None, map(own, access.visitors_since(0)))
    return sorted(found, key=lambda offer: offer.time)[:MOST_SHOWN]


def approved(presenter: Workspace) -> list[Offer]:
    verdicts = presenter.state().approved
    return [offer for offer in sent() if verdicts.get(offer.id)] if any(verdicts.values()) else []


def judge(presenter: Workspace, ids: list[str], verdict: bool) -> None:
    """Verdicts on offers that have gone are dropped."""
    with presenter.lock():
        gone = presenter.state().approved.keys() - {offer.id for offer in sent()}
        presenter.remember(approved=dict.fromkeys(gone) | dict.fromkeys(ids, verdict))
