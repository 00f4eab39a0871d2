"""The ways to bring data in: a file, pasted rows, or a ready-made set."""

from contextlib import suppress

import streamlit as st

from nameclf.data import Dataset, Upload, load_dataset
from nameclf.data.builtin.classic import classic
from nameclf.data.builtin.newsgroups import newsgroups
from nameclf.errors import StorageError
from nameclf.ui.components.markup import problems
from nameclf.ui.components.upload import Brought, choose_and_read, uploader
from nameclf.ui.session import Session

_SLOT = "upload"
_READY_MADE = {
    "world": ("World surnames", "The built-in model's data. Works offline."),
    "classic": ("Classic 18 languages", "The PyTorch tutorial's names. Downloaded once, 3 MB."),
    "sentences": ("English or Spanish", "A few model-labelled sentences. Works offline."),
    "newsgroups": ("20 Newsgroups", "18,846 posts on 20 topics. Downloaded once, 14 MB."),
}


def bring_data(session: Session) -> None:
    with st.container(border=True), problems():
        left, right = st.columns([1, 1], gap="medium")
        with left:
            brought = uploader("Upload labelled names or texts", _SLOT)
        with right, st.container(gap="xxsmall"):
            st.html("<small>Or take a ready-made set</small>")
            with st.container(horizontal=True, gap="xsmall"):
                clicked = [
                    name
                    for name, (label, help) in _READY_MADE.items()
                    if st.button(label, help=help)
                ]
                _paste_box()
        if clicked:
            session.adopt(_ready_made(session, clicked[0]))
            Brought(_SLOT, []).keep()
            st.rerun()
        if brought:
            _read_and_adopt(session, brought)


def _paste_box() -> None:
    def take() -> None:
        Brought(_SLOT, [Upload("pasted text", st.session_state["pasted_rows"].encode())]).keep()

    with st.popover("Paste rows"), st.form("paste", border=False):
        help = "Rows copied from a spreadsheet, or typed."
        st.text_area(
            "A name and its label on each line",
            placeholder="Rossi, Italian",
            key="pasted_rows",
            help=help,
        )
        st.form_submit_button("Read them", on_click=take)


def _ready_made(session: Session, name: str) -> Dataset:
    if name == "world":
        assert session.builtin.data
        return session.builtin.data.load()
    if name == "sentences":
        return load_dataset(name)
    bar = st.progress(0, "Downloading…")
    try:
        fetch = classic if name == "classic" else newsgroups
        return fetch(lambda fraction: bar.progress(fraction, "Downloading…"))
    finally:
        bar.empty()


def _read_and_adopt(session: Session, brought: Brought) -> None:
    """A new reading becomes the current data at once, and replaces an unused reading of that upload."""
    data, identity = choose_and_read(brought), brought.identity
    last_identity, last_data, draft = st.session_state.get("adopted", (None, None, None))
    if data is None or data is last_data:
        return
    before = session.workspace.datasets()
    stored = session.adopt(data)
    if (
        draft
        and identity == last_identity
        and draft != stored
        and not session.workspace.has_versions(draft)
    ):
        with suppress(StorageError):  # a run needs it
            session.workspace.delete_data(draft)
    st.session_state["adopted"] = identity, data, None if stored in before else stored
    st.rerun()
