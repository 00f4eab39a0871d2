"""Starting a run, its curves, and waiting for a check."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from nameclf.charts.curves import learning_curve
from nameclf.model.history import History
from nameclf.ui.components.actions import action, fragment
from nameclf.ui.components.widgets import chart
from nameclf.ui.session import Session
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run


def start(
    session: Session,
    data: StoredData,
    model: str,
    seed: int,
    settings: Mapping[str, Any],
    parent: str | None = None,
) -> Run:
    run = QUEUE.submit(session.workspace, data, model, seed, settings, parent)
    assert run.data
    session.choose(pending=run.id, data=run.data.family)
    st.session_state["watched"] = {"run": run.id}
    return run


def curves(histories: Sequence[History], key: str) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        caption = (
            "Loss: lower is better. Each step's includes dropout and the margin, so it runs higher."
        )
        chart(
            learning_curve(histories, "loss"),
            "Training and validation loss by epoch",
            f"{key}-loss",
            caption,
        )
    with right:
        caption = "Accuracy: when train pulls away from validation, the model is memorising."
        if len(histories) > 1:
            caption += " Train is dotted."
        if histories[0].folds:
            caption += f" Validation is over {histories[0].folds} folds, which train alongside."
        chart(
            learning_curve(histories, "accuracy"),
            "Training and validation accuracy by epoch",
            f"{key}-accuracy",
            caption,
        )


def under_way(check: Run, doing: str) -> None:
    fragment(_progress, every=0.5)(check, doing)


def _progress(check: Run, doing: str) -> None:
    if (check := check.again()).is_over:
        st.rerun()
    place = QUEUE.place(check)
    label = (
        f"Waiting: number {place} in the queue."
        if place
        else f"{doing}. You can leave this page meanwhile."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, check.status().fraction), label)
        action("Stop", f"stop-{check.id}", partial(QUEUE.stop, check), icon=":material/stop:")
