"""One's own run: on the stage, and what came of it."""

from functools import partial

import streamlit as st

from nameclf.analysis.diagnosis import diagnosis
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import picker
from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.run_files import download_model
from nameclf.ui.components.training import changed_settings, same_origin, start
from nameclf.ui.components.widgets import next_step
from nameclf.ui.session import Session
from nameclf.ui.train import the_room
from nameclf.ui.train.settings_form import pace_of
from nameclf.ui.train.stage import stage
from nameclf.wording import counted, duration
from nameclf.workspace import results
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Pace, Run

_NO_GHOST = "none"
_ENDINGS = {
    "finished": "It ran to the end, after {epochs}",
    "early": "It stopped early, after {epochs}, as the validation loss was no longer falling",
    "stopped": "It was stopped in epoch {number}",
    "diverged": "It diverged after epoch {number}",
}


def watch(session: Session) -> None:
    run, pace = session.pending or session.answering, pace_of(session)
    alive = [each for each in session.own_runs if not each.is_over and each.id != run.id]
    if run.state == "failed":
        st.error(md(t"{run.name} has no model. {run.result.error}"), icon=":material/error:")
        run = session.answering
    ghosts = _ghosts(session, run)
    ghost = ghosts.get(session.choices.picked.get(f"ghost of {run.id}", next(iter(ghosts), "")))
    with st.container(border=True, key="monitor", gap="xsmall"):
        stage(
            session,
            run,
            [*filter(None, [ghost]), *alive],
            the_room.on_stage(session),
            fromStart=st.session_state.get("watched") == run.id,
            isSlow=pace == "slow",
        )
        if run.is_over:
            _outcome(session, run)
        with st.container(horizontal=True, vertical_alignment="center"):
            if run.is_over:
                _next_steps(session, run, pace)
            if ghosts:
                _choose_ghost(session, run, ghosts, ghost)
    for other in alive:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(md(t"{other.name} is under way too."), width="content")
            action("Watch it", f"watch-{other.id}", partial(session.choose, pending=other.id))
            action("Stop it", f"stop-{other.id}", partial(QUEUE.stop, other))


def _ghosts(session: Session, run: Run) -> dict[str, Run]:
    """Earlier runs on the same data and its edits: its parent, then the newest."""
    earlier = [
        each
        for each in session.runs.values()
        if each.has_model and each.request.created < run.request.created and same_origin(each, run)
    ]
    return {each.id: each for each in sorted(earlier, key=lambda each: each.id != run.parent)}


def _choose_ghost(session: Session, run: Run, ghosts: dict[str, Run], ghost: Run | None) -> None:
    st.space("stretch")
    picker(
        "Ghost",
        {key: f"Ghost: {each.name}" for key, each in ghosts.items()} | {_NO_GHOST: "No ghost"},
        ghost.id if ghost else _NO_GHOST,
        f"ghost-{run.id}",
        lambda key: session.choices.picked.update({f"ghost of {run.id}": key}),
        label_visibility="collapsed",
        width=190,
    )


def _outcome(session: Session, run: Run) -> None:
    result, model = run.result, run.model()
    histories, scores = model.histories, results.scores_of(run)
    split = "folds" if scores and scores.folds else "test"
    name = t"The built-in model" if run == session.builtin else t"**{run.name}**"
    how = t", from a model file"
    if result.seconds is not None and run.data:
        changes = changed_settings(run)
        parent = session.runs.get(run.parent or "")
        more = (
            t" further from {parent.name if parent else 'an earlier run'}"
            if run.request.continues
            else ""
        )
        how = t" trained{more} on {run.data.title:60}{t' ({changes})' if changes else ''} in {duration(result.seconds)}"
    if scores:
        how += t" and is right on **{scores.accuracy.value:.1%}** of {scores.rows:,} {results.SPLIT_WORDS[split]} rows"
    shares = (
        [1 / len(model.classes)] * len(model.classes)
        if model.trained_evenness
        else model.class_shares
    )
    shown = (
        diagnosis(histories[0], shares) if len(histories) == 1 and not model.reads_people else ""
    )
    added = result.start if result.start and run.evenness is None else ""
    icon = t":material/check_circle:" if result.has_learned else t":orange[:material/warning:]"
    st.markdown(
        md(t"{icon} {name}{how}. {added} {shown.replace('It ', 'Its own network ', bool(added))}")
    )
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


def _next_steps(session: Session, run: Run, pace: Pace) -> None:
    if (data := run.data) and session.workspace.holds(run):
        asked = run.request
        settings = asked.settings | ({} if run.evenness is None else {"evenness": run.evenness})
        action(
            "Train more",
            f"more-{run.id}",
            partial(
                start,
                session,
                data,
                asked.model,
                asked.seed,
                settings,
                run.id,
                continues=True,
                pace=pace,
            ),
            icon=":material/add:",
            help="Goes on from these weights for as many epochs again, as a new run.",
        )
    download_model(session, run)
    if run.id == session.answering.id:
        next_step("evaluate", "How good is it?")
        next_step("predict", "Try it")
