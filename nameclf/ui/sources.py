"""The ways to bring data in: a file, pasted rows, or a ready-made set."""

from collections.abc import Hashable
from contextlib import suppress

import streamlit as st

from nameclf.data import Dataset, Upload, load_dataset
from nameclf.data.classic import classic
from nameclf.errors import StorageError
from nameclf.ui.reading import FORMATS, choose_and_read, uploads
from nameclf.ui.session import Session
from nameclf.ui.text import problems

_READY_MADE = {
    "world": ("World surnames", "The built-in model's data. Works offline."),
    "classic": ("Classic 18 languages", "The PyTorch tutorial's names. Downloaded once, 3 MB."),
    "sentences": ("English or Spanish", "A few model-labelled sentences. Works offline."),
    "newsgroups": ("20 Newsgroups", "18,846 posts on 20 topics. Downloaded once, 14 MB."),
}


def bring_data(session: Session) -> None:
    with st.container(border=True), problems():
        left, right = st.columns([3, 2], gap="medium")
        files = left.file_uploader(
            "Upload labelled names or texts", accept_multiple_files=True, help=FORMATS, key="upload"
        )
        with right:
            st.html("<small>Or take a ready-made set</small>")
            with st.container(horizontal=True, gap="xsmall"):
                clicked = [
                    name
                    for name, (label, help) in _READY_MADE.items()
                    if st.button(label, help=help)
                ]
                with st.popover("Paste rows", help="Rows copied from a spreadsheet, or typed."):
                    pasted = st.text_area(
                        "A name and its label on each line",
                        placeholder="Rossi, Italian",
                        key="pasted_rows",
                    )
                    st.button("Read them")  # leaving the box sends its text
        if clicked:
            session.adopt(_ready_made(session, clicked[0]))
            st.rerun()
        if files:
            _read_and_adopt(session, *uploads(files))
        elif pasted.strip():
            _read_and_adopt(session, [Upload("pasted text", pasted.encode())], pasted)


def _ready_made(session: Session, name: str) -> Dataset:
    if name == "world":
        assert session.builtin.data
        return session.builtin.data.load()
    if name != "classic":
        with st.spinner("Fetching…", show_time=True):
            return load_dataset(name)
    bar = st.progress(0, "Downloading…")
    try:
        return classic(lambda fraction: bar.progress(fraction, "Downloading…"))
    finally:
        bar.empty()


def _read_and_adopt(session: Session, sources: list[Upload], identity: Hashable) -> None:
    """A new reading becomes the current data at once, and replaces an unused reading of that upload."""
    data = choose_and_read(sources, identity, "upload")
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
