"""Changing the data from a page. Every edit makes a new version, so every edit can be undone."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from nameclf.data import Dataset
from nameclf.ui.components.markup import literal
from nameclf.ui.components.widgets import download_table
from nameclf.ui.session import Session
from nameclf.workspace.datasets import StoredData


def apply(
    session: Session, stored: StoredData, edit: Callable[..., Dataset], *arguments: Any
) -> None:
    session.adopt(edit(stored.load(), *arguments), stored)
    st.rerun()


def changes_made(
    session: Session, stored: StoredData, since: int = 0, retrain: Callable[[], None] | None = None
) -> None:
    """The edits that led to this version, leaving out the first `since`."""
    if not (changes := stored.record.changes[since:]):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="changes"):
        earlier = f"{len(changes) - 3} earlier edits. " if len(changes) > 4 else ""
        st.markdown(
            f":material/edit: {earlier}{literal(' '.join(changes[-3:] if earlier else changes))}",
            width="stretch",
        )
        if retrain and st.button(
            "Retrain",
            type="primary",
            icon=":material/refresh:",
            help="The same model, on the edited data.",
        ):
            retrain()
        if stored.previous and st.button(
            "Undo", icon=":material/undo:", help="Go back to the version before the last edit."
        ):
            session.choose(data=stored.previous.id)
            st.rerun()
        download_table(
            "Download",
            stored.load().table,
            stored.title,
            key="edited",
            help="The edited data, as CSV.",
        )
