"""What keeps an open page true, with hardly a rerun while nothing changes.

A rerun is dear, even an empty fragment's. So the browser asks server/polling.py whether the pulse
is due, and runs it early only then.
"""

import secrets
import time
from dataclasses import dataclass
from weakref import WeakValueDictionary

import streamlit as st

from nameclf.errors import NameclfError
from nameclf.ui.components import elements
from nameclf.ui.components.actions import fragment
from nameclf.ui.components.keeping import has_changes
from nameclf.ui.session import Session
from nameclf.workspace import cache

ROUTE = "pulse-due"
_SLOW = cache.KEPT_SECONDS / 2  # seconds between pulses that nothing has asked for


@dataclass
class Drawing:
    """One run of a whole page."""

    session: Session
    listing: list[object]
    is_checked: bool  # whether this tab has had a pulse since Streamlit began its session
    is_over: bool = False


# By a ticket that only its tab is told. A drawing lasts as long as Streamlit keeps its fragment.
_DRAWINGS: WeakValueDictionary[str, Drawing] = WeakValueDictionary()


def start(session: Session) -> Drawing:
    """Only while a timer runs does Streamlit redraw after a restart or a lost connection."""
    ticket = secrets.token_hex(16)
    drawing = _DRAWINGS[ticket] = Drawing(session, session.listing(), "pulsed" in st.session_state)
    fragment(_pulse, every=_SLOW)(drawing, ticket)
    return drawing


def is_due(ticket: str) -> bool:
    """Called outside any run of a page."""
    drawing = _DRAWINGS.get(ticket)
    if not (drawing and drawing.is_over):
        return False
    session = drawing.session
    try:
        return not drawing.is_checked or session.is_stale() or session.listing() != drawing.listing
    except NameclfError:  # the page will say what is wrong
        return True


def renew_cache(session: Session) -> None:
    now = time.monotonic()
    if now - st.session_state.setdefault("kept-at", now) > cache.KEPT_SECONDS / 6:
        st.session_state["kept-at"] = now
        cache.keep(
            session.subjects
            | session.run.subjects()
            | session.answering.subjects()
            | {session.data}
        )


def _pulse(drawing: Drawing, ticket: str) -> None:
    elements.poller(f"{ROUTE}?ticket={ticket}")
    if not drawing.is_over:
        return
    session = drawing.session
    drawing.is_checked = st.session_state["pulsed"] = True
    if session.listing() != drawing.listing or has_changes():
        st.rerun()
    # What is typed while a new session is first drawn is sent to a fragment that does not exist yet.
    if any(st.session_state.get(key, text) != text for key, text in session.answered.items()):
        st.rerun()
    renew_cache(session)
