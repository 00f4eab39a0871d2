"""Telling the user what went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from nameclf.errors import NameclfError
from nameclf.ui.components.markup import literal


@contextmanager
def problems() -> Iterator[None]:
    """Show what the user can put right, and carry on with the rest of the page."""
    try:
        yield
    except NameclfError as error:
        st.error(literal(error), icon=":material/error:")


@contextmanager
def problems_later() -> Iterator[None]:
    """The same for work that is done before the page is drawn."""
    try:
        yield
    except NameclfError as error:
        st.session_state.setdefault("notices", []).append(str(error))


def show_notices() -> None:
    """As toasts, which are in view wherever the page is scrolled to."""
    for notice in dict.fromkeys(st.session_state.pop("notices", ())):
        st.toast(literal(notice), icon=":material/error:", duration="long")
