"""Merging and removing classes."""

import streamlit as st

from nameclf.data import edits
from nameclf.ui.components.versions import apply
from nameclf.ui.session import Session
from nameclf.workspace.datasets import StoredData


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
