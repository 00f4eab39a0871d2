"""Starting a run, describing it, and waiting for a check."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from nameclf.errors import NameclfError
from nameclf.settings import RULES
from nameclf.ui.components.actions import action, fragment
from nameclf.ui.session import Session
from nameclf.workspace import access
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run


def start(
    session: Session,
    data: StoredData,
    model: str,
    seed: int,
    settings: Mapping[str, Any],
    parent: str | None = None,
    **more: Any,
) -> Run:
    """`more` are fields of its request."""
    is_shared = session.is_owner and access.ROOM.is_presenting
    run = QUEUE.submit(
        session.workspace, data, model, seed, settings, parent, published=is_shared, **more
    )
    assert run.data
    session.choose(pending=run.id, data=run.data.family)
    st.session_state["watched"] = run.id
    return run


def same_origin(run: Run, other: Run) -> bool:
    """Whether they trained on versions of one data set. Curves on other rows can't be compared."""
    with suppress(NameclfError):
        return bool(run.data and other.data and run.data.family == other.data.family)
    return False


def changed_settings(run: Run) -> str:
    return ", ".join(
        f"{RULES[name].title.lower()} {PurePath(value).name if name == 'vectors' else value}"
        for name, value in run.request.settings.items()
    )


def under_way(check: Run, doing: str) -> None:
    fragment(_progress, every=0.5)(check, doing)


def _progress(check: Run, doing: str) -> None:
    if (check := check.again()).is_over:
        st.rerun()
    place = QUEUE.place(check)
    label = (
        f"Waiting: number {place} in the queue."
        if place
        else f"{doing}. You can leave this page meanwhile."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, check.status().fraction), label)
        action("Stop", f"stop-{check.id}", partial(QUEUE.stop, check), icon=":material/stop:")
