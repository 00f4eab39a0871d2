"""Changing the data from a page. Every edit makes a new version, so every edit can be undone."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from nameclf.data import Dataset, edits
from nameclf.ui.session import Session
from nameclf.ui.text import literal
from nameclf.ui.widgets import download_table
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
    if not (changes := stored.record["changes"][since:]):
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


def add_rows(session: Session, stored: StoredData) -> None:
    data = stored.load()
    with st.form("add_rows", clear_on_submit=True):
        typed = st.text_area(
            f"Add {data.noun}s, one per line",
            height=100,
            help="Retrain afterwards to see what they change.",
        )
        label = st.selectbox(
            "With the label",
            data.class_counts,
            accept_new_options=True,
            help="Pick one, or type a new one.",
        )
        texts = [line for line in typed.splitlines() if line.strip()]
        if st.form_submit_button("Add rows", icon=":material/add:") and texts:
            apply(session, stored, edits.add_rows, texts, [label] * len(texts))


def edit_classes(session: Session, stored: StoredData) -> None:
    labels = list(stored.load().class_counts)
    with st.container(border=True):
        chosen = st.multiselect(
            "Classes to merge or remove",
            labels,
            key=f"classes-{stored.id}",
            help="Pick one or more.",
        )
        into = st.selectbox(
            "Merge into",
            [*chosen, *(c for c in labels if c not in chosen)],
            accept_new_options=True,
            disabled=not chosen,
            help="Pick a class, or type a new name.",
        )
        with st.container(horizontal=True):
            if st.button("Merge", icon=":material/merge:", disabled=not chosen or chosen == [into]):
                apply(session, stored, edits.merge_classes, chosen, into)
            if st.button("Remove", icon=":material/delete:", disabled=not chosen):
                apply(session, stored, edits.remove_classes, chosen)


def edit_data(session: Session, stored: StoredData) -> None:
    left, right = st.columns(2)
    with left:
        add_rows(session, stored)
    with right:
        edit_classes(session, stored)
    with st.container(horizontal=True):
        if st.button(
            "Split afresh",
            icon=":material/shuffle:",
            help="Deal all rows out to train, validation and test again.",
        ):
            apply(session, stored, edits.resplit, len(stored.record["changes"]))
        delete_data(session, stored)


def delete_data(session: Session, stored: StoredData) -> None:
    if stored.folder.is_relative_to(session.workspace.root):
        with st.popover("Delete this version", icon=":material/delete:"):
            if st.button("Delete it for good"):
                session.workspace.delete_data(stored)
                st.rerun()
