"""The switch for a pretrained start, and the download that one of them needs."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import streamlit as st

from nameclf.errors import SettingError
from nameclf.training import encoders
from nameclf.training.presets import Shape
from nameclf.ui.components.keeping import Kept
from nameclf.ui.session import Session

_ABOUT = {
    "builtin": (
        "Start from the built-in model",
        "Adds what the built-in model knows of names to what your network learns. "
        "It helps most with few rows, whatever your labels are.",
    ),
    "sentences": (
        "Start from a sentence model",
        "Adds what all-MiniLM-L6-v2 knows of English sentences to what your network learns. "
        "It helps most with few rows of short texts, and is slower.",
    ),
}
_NOT_ON_WORLD = "Not on world: the built-in model was made from these very names."
_DOWNLOADS = ThreadPoolExecutor(1)  # so that a click elsewhere does not cut one short


def offered(shape: Shape) -> str:
    """The one start that suits the data."""
    return "scratch" if shape.is_world else "sentences" if shape.is_prose else "builtin"


def start_switch(shape: Shape, key: str, now: str, save: Callable[[str], object]) -> None:
    start = offered(shape)
    label, help = _ABOUT.get(start, (_ABOUT["builtin"][0], _NOT_ON_WORLD))
    kept = Kept(f"{key}-{start}", now != "scratch", lambda on: save(start if on else "scratch"))
    kept.show(st.toggle, label, help=help, disabled=start == "scratch")


def require_sentences(session: Session, offer_download: bool) -> None:
    if not encoders.needs_download():
        return
    if session.workspace.limits:
        raise SettingError(
            "The sentence model is not on this server, and only its owner can add it."
        )
    if not offer_download:
        raise SettingError("Download the sentence model first, or turn its switch off.")
    label = f"Download the sentence model ({encoders.MEGABYTES} MB)"
    help = f"{encoders.REPOSITORY}, from Hugging Face, once. Nothing of yours is sent."
    if st.button(label, "do-download-sentences", help, icon=":material/download:"):
        done = [0.0]
        download, bar = _DOWNLOADS.submit(encoders.download, done.append), st.progress(0)
        while not download.done():
            bar.progress(done[-1], f"Downloading: {done[-1]:.0%} of {encoders.MEGABYTES} MB.")
            time.sleep(0.2)
        bar.empty()
        download.result()
        st.rerun()
