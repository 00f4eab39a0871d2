"""The slider for how often to expect each class."""

from functools import partial

import streamlit as st

from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import Kept
from nameclf.ui.session import Session
from nameclf.workspace.runs import Run

_ENDS = {0.0: "as frequent as in the data", 1.0: "all classes equal"}


def evenness_slider(session: Session, run: Run) -> None:
    """It is a setting of the run, so every page and download follows it."""
    workspace, saved = session.workspace, Run(run.folder).model().evenness
    now = saved if run.evenness is None else run.evenness

    def change(value: float) -> None:
        workspace.remember(evenness={run.id: None if value == saved else value})

    def save_apart() -> None:
        with workspace.lock():
            if workspace.state().evenness.get(run.id) == now:
                session.choose(run=workspace.add_model(run.model(), run.name, run).id)
                change(saved)

    menu = st.popover("Small classes", icon=":material/balance:", on_change="rerun", key="evenness")
    if not menu.open:
        return
    with menu, st.container(horizontal=True, vertical_alignment="center", width=440):
        Kept(f"evenness-{run.id}", now, change).show(
            st.select_slider,
            "How often to expect each class",
            sorted({step / 20 for step in range(21)} | {saved, now}),
            format_func=lambda value: _ENDS.get(value, f"{value:.0%} towards all equal"),
            width=420,
            help=(
                "Towards equal, small classes are found more often and large ones less. "
                "Predictions, downloads and the other pages follow at once."
            ),
        )
        if now != saved:
            action(
                "Reset",
                f"uneven-{run.id}",
                partial(change, saved),
                icon=":material/restart_alt:",
                type="tertiary",
            )
            action(
                "Save as a new model", f"even-{run.id}-{now}", save_apart, icon=":material/save:"
            )
