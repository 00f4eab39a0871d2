"""The edits that led to a version of the data, and the way back. Data and Errors share them."""

from collections.abc import Callable
from functools import partial
from itertools import chain

import streamlit as st

from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import md
from nameclf.ui.components.widgets import download_table
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import versions
from nameclf.workspace.datasets import StoredData

_MOST_TOLD = 3


def changes_made(
    session: Session,
    now: StoredData,
    since: StoredData | None = None,
    retrain: Callable[[], object] | None = None,
) -> None:
    """`since` is the version that a run was trained on."""
    workspace = session.workspace
    undone, made = versions.changes_between(since, now) if since else ([], list(now.record.changes))
    following = versions.following(workspace, now)
    if not (undone or made or (following and following != since)):
        return
    said = _told(made)
    if undone:
        said = f"Undone since this model was trained: {_told(undone)} {f'Then: {said}' if made else ''}"
    elif following and not made:
        said = f"Undone: {following.record.changes[-1]}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="changes"):
        st.markdown(md(t":material/edit: {said}"), width="stretch")
        if retrain and (undone or made):
            help = "The same model, on the data as it is now."
            action(
                "Retrain",
                f"retrain-{since and since.id}-{now.id}",
                retrain,
                type="primary",
                icon=":material/refresh:",
                help=help,
            )
        earlier = now.previous if workspace.holds(now) else None
        for label, wanted in {"Undo": earlier, "Redo": following}.items():
            step = partial(versions.step, workspace, now, wanted or now)
            told = _told([*chain(*versions.changes_between(now, wanted or now))])
            # Both are always there, or one would slide under a pointer that is meant for the other.
            action(
                label,
                f"{label}-{now.id}",
                step,
                icon=f":material/{label.lower()}:",
                help=md(t"{told}") or None,
                disabled=not wanted,
            )
        download_table("Download", lambda: now.load().table(), now.record.rows, now.title)


def _told(changes: list[str]) -> str:
    if len(changes) <= _MOST_TOLD + 1:
        return " ".join(changes)
    return " ".join(
        [f"{counted(len(changes) - _MOST_TOLD, 'earlier edit')}.", *changes[-_MOST_TOLD:]]
    )
