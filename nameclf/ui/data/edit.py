"""Adding rows, merging classes and splitting afresh."""

import streamlit as st

from nameclf.data import edits
from nameclf.ui.components.actions import action
from nameclf.ui.components.classes import edit_classes, label_box
from nameclf.ui.components.keeping import kept_in
from nameclf.ui.session import Session
from nameclf.workspace.datasets import StoredData


def edit_data(session: Session, stored: StoredData) -> None:
    left, right = st.columns(2)
    with left, st.container(border=True):
        _add_rows(session, stored)
    with right:
        edit_classes(session, stored)
    action(
        "Split afresh",
        f"resplit-{stored.id}",
        lambda: session.edit(stored, lambda data: edits.resplit(data, len(data.changes))),
        icon=":material/shuffle:",
        help="Deal all rows out to train, validation and test again.",
    )


def _add_rows(session: Session, stored: StoredData) -> None:
    noun, typed = stored.load().noun, session.draft("new-rows")

    def add() -> None:
        rows = edits.typed_rows(stored.load(), typed.get("lines", ""), label())
        session.edit(stored, lambda data: edits.add_rows(data, *rows))
        typed.set({"lines": ""})

    kept_in(typed, "lines", "").show(
        st.text_area,
        f"Add {noun}s, one per line",
        height=100,
        help="A line may end in a comma and its class. Retrain afterwards to see what the rows change.",
    )
    label = label_box("With the label", stored.load().class_counts, f"new-label-{stored.family}")
    action("Add rows", f"add-{stored.id}", add, icon=":material/add:")
