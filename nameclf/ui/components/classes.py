"""Naming, merging and removing classes."""

from collections.abc import Callable, Collection

import streamlit as st

from nameclf.data import edits
from nameclf.errors import DataError
from nameclf.text.titles import label_key
from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import literal, md
from nameclf.ui.session import Session
from nameclf.workspace.datasets import StoredData

_MOST_OFFERED = 6


def label_box(
    title: str, classes: Collection[str], key: str, default: str = ""
) -> Callable[[], str]:
    """Returns a way to read it at the click. A select box would drop a new label typed without Enter."""
    typed = st.text_input(
        title, default, key=key, live=True, max_chars=200, autocomplete="off", persist_state="session",
        placeholder="Type a class, or a new one", help="What stands here is what is saved.",
    )  # fmt: skip
    wanted = label_key(typed)
    is_known = wanted in map(label_key, classes)
    if offered := [name for name in classes if is_known or wanted in label_key(name)][
        :_MOST_OFFERED
    ]:
        st.pills(
            f"Classes for: {title}",
            offered,
            format_func=lambda name: literal(name, 24),
            key=f"{key}-offered",
            on_change=lambda: st.session_state.update(
                {key: st.session_state[f"{key}-offered"] or "", f"{key}-offered": None}
            ),
            label_visibility="collapsed",
        )
    if wanted and not is_known:
        st.caption(md(t"“{typed}” will be a new class."))
    return lambda: st.session_state.get(key, "").strip()


def edit_classes(session: Session, stored: StoredData) -> None:
    labels, key = list(stored.load().class_counts), f"classes-{stored.id}"

    def chosen() -> list[str]:
        if not st.session_state.get(key):
            raise DataError("Pick one or more classes first.")
        return st.session_state[key]

    def merge() -> None:
        classes, name = chosen(), into()
        if not name or {*map(label_key, classes)} == {label_key(name)}:
            raise DataError("Say which other class, or which new name, to merge them into.")
        session.edit(stored, lambda data: edits.merge_classes(data, classes, name))

    with st.container(border=True):
        picked = st.multiselect(
            "Classes to merge or remove",
            labels,
            key=key,
            persist_state="session",
            help="Pick one or more.",
        )
        into = label_box("Merge into", dict.fromkeys([*picked, *labels]), f"into-{stored.id}")
        with st.container(horizontal=True):
            action(
                "Merge", f"merge-{stored.id}", merge, icon=":material/merge:", disabled=not picked
            )
            action(
                md(t"Remove {', '.join(picked):40}").strip(),
                f"remove-{stored.id}",
                lambda: session.edit(stored, lambda data: edits.remove_classes(data, chosen())),
                icon=":material/delete:",
                disabled=not picked,
            )
