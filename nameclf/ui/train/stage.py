"""The stage: one run's curves, matrix and names under one slider. browser/stage.js draws it."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from nameclf.ui.components import elements
from nameclf.ui.components.actions import fragment
from nameclf.ui.components.notices import problems_later, show_notices
from nameclf.ui.session import Session
from nameclf.ui.train import showing
from nameclf.workspace import watching
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run
from nameclf.workspace.watching import Name

_KEY = "stage"


@fragment
def stage(
    session: Session,
    run: Run,
    others: Sequence[Run] = (),
    room: Sequence[tuple[Name, str]] = (),
    **how: Any,
) -> None:
    """`how` is for the browser: whether to play `fromStart`, and whether it `isSlow`."""
    show_notices()
    shown = showing.Showing(session, run, others, watching.names(session.workspace), room)
    st.session_state["showing"] = shown
    session.subjects |= {*run.subjects(), *others}
    is_own = session.workspace.holds(run)
    how |= {
        "url": f"{showing.ROUTE}?ticket={showing.ticket_for(shown)}",
        "maySteer": is_own,
        "noun": "text" if run.data and run.data.shape.is_prose else "name",
        "longest": watching.LONGEST,
    }
    elements.stage(_KEY, showing.state(shown) | how, lambda: _act(session, run))


def _act(session: Session, run: Run) -> None:
    """What the browser asks for names the run, and means the same however often it is asked."""
    with problems_later():
        match st.session_state[_KEY].act:
            case {"do": "watch", "text": str(text)}:
                watching.add(session.workspace, text)
            case {"do": "forget", "text": str(text)}:
                watching.remove(session.workspace, text)
            case {"do": "redraw"}:
                st.rerun()
            case {"do": "until", "run": run.id, "steps": int() | None as steps} if (
                session.workspace.holds(run)
            ):
                run.steer(until=steps)
            case {"do": "stop", "run": run.id} if session.workspace.holds(run):
                QUEUE.stop(run)
