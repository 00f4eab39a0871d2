"""Adding rows, splitting afresh and deleting."""

import streamlit as st

from nameclf.data import edits
from nameclf.ui.components.classes import edit_classes
from nameclf.ui.components.versions import apply
from nameclf.ui.session import Session
from nameclf.workspace.datasets import StoredData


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
            apply(session, stored, edits.resplit, len(stored.record.changes))
        delete_data(session, stored)


def delete_data(session: Session, stored: StoredData) -> None:
    if stored.folder.is_relative_to(session.workspace.root):
        with st.popover("Delete this version", icon=":material/delete:"):
            if st.button("Delete it for good"):
                session.workspace.delete_data(stored)
                st.rerun()
