"""Watching a run: live, as a replay if it was too quick to follow, or when it is over."""

import time
from typing import Any

import streamlit as st

from nameclf.model.history import History
from nameclf.ui.components.actions import action, fragment
from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.run_files import download_model
from nameclf.ui.components.training import curves
from nameclf.ui.components.widgets import next_step
from nameclf.ui.session import Session
from nameclf.wording import counted, duration
from nameclf.workspace import results
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run

_MOMENT = 0.5  # seconds
_TOO_QUICK = 2.0
_REPLAY = 4.0
_ENDINGS = {
    "finished": "It ran to the end, after {epochs}",
    "early": "It stopped early, after {epochs}, as the validation loss was no longer falling",
    "stopped": "It was stopped in epoch {number}",
    "diverged": "It diverged after epoch {number}",
}


def wait_a_moment(run: Run) -> None:
    """Most runs are over at once, and drawing empty curves meanwhile would only slow them."""
    deadline = time.monotonic() + _MOMENT
    while time.monotonic() < deadline and not run.again().is_over:
        time.sleep(0.1)


def watch(session: Session) -> None:
    run = session.pending or session.run
    moving = not run.is_over or _replayed(run) < 1
    fragment(_frame, every=0.5 if moving else None)(session, run, moving)


def _replayed(run: Run) -> float:
    """How far the replay has come. A run that this tab did not just start, or that was slow, has none."""
    watched = st.session_state.get("watched", {})
    if (
        watched.get("run") != run.id
        or run.state != "done"
        or (run.result.seconds or 0) > _TOO_QUICK
    ):
        return 1
    now = time.monotonic()
    return (now - watched.setdefault("since", now)) / _REPLAY


def _frame(session: Session, run: Run, moving: bool) -> None:
    run = run.again()
    with st.container(border=True, key="monitor"):
        if not run.is_over:
            _live(run)
        elif (fraction := _replayed(run)) < 1:
            label = md(
                t"Replay of {run.name}, slowed down. It really took {duration(run.result.seconds or 0)}."
            )
            _status(
                run,
                fraction,
                label,
                "Skip",
                ":material/skip_next:",
                lambda: st.session_state.pop("watched", None),
            )
            curves([history.until(fraction) for history in run.model().histories], "monitor")
        elif moving:
            st.rerun()  # to stop the timer, and make the run the current one
        elif run.state == "failed":
            st.error(
                md(t"{run.name} has no model. {run.result.error}"),
                icon=":material/error:",
            )
        else:
            _outcome(session, run)


def _status(
    run: Run,
    fraction: float,
    label: str,
    button: str,
    icon: str,
    on_click: Any,
    help: str | None = None,
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, fraction), label)
        action(button, f"{button}-{run.id}", on_click, icon=icon, help=help)


def _live(run: Run) -> None:
    status = run.status()
    fraction, seconds, histories = status.fraction, status.seconds, status.histories
    label = md(t"Getting {run.name} ready…")
    if place := QUEUE.place(run):
        label = md(t"{run.name} is waiting: number {place} in the queue.")
    elif run.should_stop:
        label = "Stopping, and keeping the best model so far…"
    elif status.stage:
        left = f", about {duration(max(1, round(status.left)))} left" if status.left else ""
        label = f"{status.stage}, once for this data: {fraction:.0%}{left}."
    elif status.left is not None and seconds + status.left > _TOO_QUICK:
        epoch = t"epoch {len(histories[0].epochs) + 1}, " if len(histories) == 1 else ""
        left = duration(max(1, round(status.left)))
        label = md(t"Training {run.name}: {epoch}{fraction:.0%}, about {left} left.")
    else:  # it may yet be over in a blink, and be replayed from the start
        fraction, histories = 0, []
    _status(
        run,
        fraction,
        label,
        "Stop",
        ":material/stop:",
        lambda: QUEUE.stop(run),
        "Keeps the best model so far.",
    )
    curves(histories or [History("")], "monitor")


def _outcome(session: Session, run: Run) -> None:
    result, histories = run.result, run.model().histories
    took = (
        t" trained in {duration(result.seconds)}"
        if result.seconds is not None
        else t", from a model file"
    )
    scores = results.scores_of(run)
    split = "folds" if scores and scores.folds else "test"
    scored = (
        t" and is right on **{scores.accuracy.value:.1%}** of {scores.rows:,} {results.SPLIT_WORDS[split]} rows"
        if scores
        else ""
    )
    name = t"The built-in model" if run == session.builtin else t"**{run.name}**"
    added = result.start if result.start and run.evenness is None else ""
    icon = t":material/check_circle:" if result.has_learned else t":orange[:material/warning:]"
    st.markdown(md(t"{icon} {name}{took}{scored}. {added}"))
    notes = result.notes
    if not result.has_learned:
        verdict, *notes = notes
        with st.container(horizontal=True, vertical_alignment="center"):
            current = "" if run.id == session.run.id else "It has not become the current model."
            st.warning(md(t"{verdict} {current}"), width="stretch")
            if current:
                action("Use it anyway", f"use-{run.id}", lambda: session.choose(run=run.id))
    told = [*notes, *((scores.left_out, *results.remarks(run, split)) if scores else ())]
    if len(histories) == 1:
        (history,) = histories
        ending = _ENDINGS[history.ending].format(
            number=len(history.epochs), epochs=counted(len(history.epochs), "epoch")
        )
        told.insert(0, f"{ending}, and keeps the weights of epoch {history.best_epoch}.")
    elif any(history.ending == "stopped" for history in histories):
        told.insert(0, "It was stopped, and blends the best of each member that had begun.")
    if told:
        st.caption(literal(" ".join(told)))
    curves(histories, "monitor")
    with st.container(horizontal=True, vertical_alignment="center"):
        download_model(session, run)
        if run.id == session.run.id:
            next_step("evaluate", "How good is it?")
            next_step("predict", "Try it")
