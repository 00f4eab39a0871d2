"""Buttons that change something, and parts of a page that run on their own.

An action's key holds the ids of what was on the screen, so a click on a screen that has since
changed matches no button. browser/clicks.js drops the second half of a double click, which would
land on whatever took the button's place.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import streamlit as st

from nameclf.ui import session
from nameclf.ui.components.keeping import save_changes
from nameclf.ui.components.notices import problems, problems_later


def action(label: str, about: str, work: Callable[[], object], **style: Any) -> None:
    """`about` names the action and the ids that it acts on. `work` reads typed values when called."""

    def perform() -> None:
        save_changes()
        with problems_later():
            work()
        st.rerun()

    st.button(label, key=f"do-{about}", on_click=perform, **style)


def guarded[**Given](view: Callable[Given, None]) -> Callable[Given, None]:
    """For a fragment or a dialog, which would go on showing what the whole page last gave it."""

    @wraps(view)
    def checked(*args: Given.args, **kwargs: Given.kwargs) -> None:
        if session.current().is_stale():
            st.rerun()
        with problems():
            view(*args, **kwargs)

    return checked


def fragment[**Given](
    view: Callable[Given, None], every: float | None = None
) -> Callable[Given, None]:
    return st.fragment(guarded(view), run_every=every)
