"""Several runs' curves together, live while they train."""

from functools import partial

import streamlit as st

from nameclf.charts.curves import run_curves
from nameclf.charts.style import colour
from nameclf.errors import NameclfError
from nameclf.ui.components import elements
from nameclf.ui.components.actions import action, fragment
from nameclf.ui.components.markup import literal
from nameclf.ui.components.training import same_origin
from nameclf.ui.session import Session
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run


def run_colour(run: Run) -> str:
    return colour(run.request.number - 1)


_MOST_CURVES = 6


def shared_curves(session: Session) -> None:
    """The newest runs on one data set and its edits: curves on other rows would not be comparable."""
    alive = [run for run in session.own_runs if not run.is_over]
    lead = alive[0] if alive else session.run
    runs = [
        run for run in (*alive, *session.runs.values()) if run == lead or same_origin(run, lead)
    ]
    if not (runs := [run for run in runs if run.has_model]):
        return
    fragment(_curves, every=0.5 if alive else None)(runs[:_MOST_CURVES], alive)


def _curves(runs: list[Run], alive: list[Run]) -> None:
    if any(run.again().is_over for run in alive):
        st.rerun()
    drawn = []
    for run in reversed(runs):
        try:
            histories = run.status().histories if run in alive else run.model().histories
        except NameclfError:  # the list below says what is wrong with it
            continue
        drawn.append((run.name, run_colour(run), histories))
    epochs = [epoch for *_, histories in drawn for history in histories for epoch in history.epochs]
    if alive or any(epoch.val_loss is not None for epoch in epochs):
        for column, score in zip(st.columns(2, gap="medium"), ("accuracy", "loss"), strict=True):
            with column:
                alt = f"Validation {score} of each run by epoch"
                elements.steady_chart(run_curves(drawn, score), alt, f"runs-{score}")
        st.caption(
            "The newest runs on one data set, each scored after every epoch on the validation rows "
            "of the version that it trained on. "
            "An ensemble has a line for each member; the blend's own score is in the table."
        )
    else:
        st.info("There are no curves to compare: this data is too small to hold validation rows.")


def progress(session: Session) -> None:
    if alive := [run for run in session.own_runs if not run.is_over]:
        fragment(_progress, every=0.5)(alive)


def _progress(alive: list[Run]) -> None:
    if any(run.again().is_over for run in alive):
        st.rerun()
    for run in reversed(alive):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            waiting = f": number {place} in the queue" if (place := QUEUE.place(run)) else ""
            st.progress(min(1.0, run.status().fraction), literal(run.name) + waiting)
            action("Stop", f"stop-{run.id}", partial(QUEUE.stop, run), icon=":material/stop:")
