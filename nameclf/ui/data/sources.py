"""The ways to bring data in: a file, pasted rows, or a ready-made set."""

from contextlib import suppress

import streamlit as st

from nameclf.data import Dataset, Upload, load_dataset
from nameclf.data.builtin.classic import classic
from nameclf.data.builtin.newsgroups import newsgroups
from nameclf.errors import StorageError
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import kept_in, upload_box
from nameclf.ui.components.notices import problems
from nameclf.ui.components.upload import FORMATS, Reading, choose_reading
from nameclf.ui.session import Session
from nameclf.workspace import deleted, versions
from nameclf.workspace.drafts import Draft

_READY_MADE = {
    "world": ("World surnames", "The built-in model's data. Works offline."),
    "classic": ("Classic 18 languages", "The PyTorch tutorial's names. Downloaded once, 3 MB."),
    "sentences": ("English or Spanish", "A few model-labelled sentences. Works offline."),
    "newsgroups": ("20 Newsgroups", "18,846 posts on 20 topics. Downloaded once, 14 MB."),
}


def bring_data(session: Session) -> None:
    draft = session.draft("upload")
    with st.container(border=True), problems():
        left, right = st.columns([1, 1], gap="medium")
        with left:
            label = "Upload labelled names or texts"
            upload_box(label, draft.place, draft.replace, accept_multiple_files=True, help=FORMATS)
        with right, st.container(gap="xxsmall"):
            st.html("<small>Or take a ready-made set</small>")
            with st.container(horizontal=True, gap="xsmall"):
                clicked = [
                    name
                    for name, (label, help) in _READY_MADE.items()
                    if st.button(label, f"do-take-{name}", help)
                ]
                _paste_box(session, draft)
        if clicked:  # not an action, as a download shows its progress
            session.adopt(_ready_made(session, clicked[0]))
            draft.replace([])
            st.rerun()
        if draft.files and (reading := choose_reading(draft, draft.files)):
            _adopt(session, draft, reading)


def _paste_box(session: Session, draft: Draft) -> None:
    typed = session.draft("pasted-rows")

    def read() -> None:
        draft.replace([Upload("pasted text", typed.get("rows", "").encode())])

    with st.popover("Paste rows"):
        kept_in(typed, "rows", "").show(
            st.text_area,
            "A name and its label on each line",
            placeholder="Rossi, Italian",
            help="Rows copied from a spreadsheet, or typed.",
        )
        action("Read them", "read-pasted", read)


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


def _adopt(session: Session, draft: Draft, reading: Reading) -> None:
    """Each new reading becomes the current data set, once.

    It takes the place of the last reading of the same sheet, unless that was edited or trained on.
    """
    if draft.get("adopted") == (this := repr((reading.layout, reading.columns))):
        return
    data, workspace, slot = reading.data(), session.workspace, f"reading-{reading.layout.sheet}"
    with workspace.lock():
        before = {each.id: each for each in workspace.datasets()}
        stored, last = session.adopt(data), before.get(draft.get(slot))
        if last and last != stored and versions.history(workspace, last) == [last]:
            with suppress(StorageError):  # a run needs it
                deleted.delete_data(workspace, [last], f"An earlier reading of {last.title}")
        draft.set(
            {"adopted": this, slot: None if stored.id in before and stored != last else stored.id}
        )
    st.rerun()
