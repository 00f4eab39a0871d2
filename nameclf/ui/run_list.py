"""Many runs: queue several, watch their curves together, list them, and look after them."""

from collections import defaultdict
from contextlib import suppress
from pathlib import PurePath

import pandas as pd
import streamlit as st

from nameclf.charts.curves import run_curves
from nameclf.errors import NameclfError
from nameclf.training.history import History
from nameclf.training.presets import PRESETS
from nameclf.ui import monitor
from nameclf.ui.comparing import run_colour
from nameclf.ui.examining import download_report
from nameclf.ui.session import Session
from nameclf.ui.text import distinct_titles, literal, problems
from nameclf.ui.widgets import chart, table
from nameclf.workspace import access, results
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run

_MOST_CURVES = 6
_SCORES = {
    "accuracy": "accuracy",
    "unseen_accuracy": "unseen",
    "top3": "top 3",
    "macro_f1": "macro-F1",
}


def queue_presets(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        models = st.multiselect(
            f"Presets to train on {literal(session.data.title, 60)}",
            PRESETS,
            ["linear", "mlp", "rnn"],
            format_func=lambda name: PRESETS[name].title,
            key="presets",
            help="Each with its usual settings.",
        )
        clicked = st.button(
            "Train them all", type="primary", icon=":material/play_arrow:", disabled=not models
        )
    if clicked:
        with problems():
            for model in models:
                monitor.start(session, session.data, model, 0, {})
            st.session_state.pop("watched")
            st.rerun()


def shared_curves(session: Session) -> None:
    """The newest runs on one data set and its edits: curves on other rows would not be comparable."""
    alive = [run for run in session.own_runs if run.result is None]
    lead = alive[0] if alive else session.run
    runs = [
        run for run in (*alive, *session.runs.values()) if run == lead or _same_origin(run, lead)
    ]
    st.fragment(_curves, run_every=0.5 if alive else None)(runs[:_MOST_CURVES], alive)


def _same_origin(run: Run, other: Run) -> bool:
    with suppress(NameclfError):
        return bool(run.data and other.data and run.data.original == other.data.original)
    return False


def _curves(runs: list[Run], alive: list[Run]) -> None:
    if any(Run(run.folder).result is not None for run in alive):
        st.rerun()
    drawn = []
    for run in reversed(runs):
        try:
            live = (run.progress() or {"histories": []})["histories"]
            histories = (
                [History.from_json(h) for h in live] if run in alive else run.classifier().history_
            )
        except NameclfError:  # the list below says what is wrong with it
            continue
        drawn.append((run.name, run_colour(run), histories))
    epochs = [epoch for *_, histories in drawn for history in histories for epoch in history.epochs]
    if alive or any(epoch.val_loss is not None for epoch in epochs):
        for column, score in zip(st.columns(2, gap="medium"), ("accuracy", "loss"), strict=True):
            with column:
                alt = f"Validation {score} of each run by epoch"
                chart(run_curves(drawn, score), alt, f"runs-{score}")
        st.caption(
            "The newest runs on one data set, each scored on its validation rows after every epoch. "
            "An ensemble has a line for each member; the blend's own score is below."
        )
    else:
        st.info("There are no curves to compare: this data is too small to hold validation rows.")
    for run in reversed(alive):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            waiting = f": number {place} in the queue" if (place := QUEUE.place(run)) else ""
            st.progress(
                min(1.0, (run.progress() or {}).get("fraction", 0.0)), literal(run.name) + waiting
            )
            st.button(
                "Stop",
                key=f"stop-{run.id}",
                on_click=QUEUE.stop,
                args=(run,),
                icon=":material/stop:",
            )


def run_tables(session: Session) -> None:
    """One table per set of test rows, so that unlike scores are never ranked together."""
    groups: defaultdict[str | None, list[Run]] = defaultdict(list)
    for run in session.runs.values():
        groups[(run.result or {})["test_rows"]].append(run)
    for test_rows, runs in groups.items():
        rows = pd.DataFrame(map(_summary, runs))
        if test_rows:
            size = (runs[0].result or {})["scores"]["rows"]
            st.markdown(
                f"**On the {size:,} test rows of {literal(results.data_of(runs[-1]).title)}**"
            )
            with problems():
                for remark in results.remarks(runs[0], "test"):
                    st.caption(remark)
            rows = rows.sort_values("accuracy", ascending=False)
        else:
            st.markdown("**Without test rows**")
        table(
            rows,
            "Runs, with their settings, scores and time",
            [title for title in _SCORES.values() if title in rows],
        )
    if len(groups) > 1:
        st.caption("Scores in different tables come from different rows, and can't be compared.")
    for run in session.own_runs:
        if run.state == "failed":
            st.warning(f"{literal(run.name)} has no model. {literal((run.result or {})['error'])}")


def _summary(run: Run) -> dict[str, object]:
    request, result = run.request, run.result or {}
    scores = result["scores"]
    changes = (
        f"{name} {PurePath(value).name if name == 'vectors' else value}"
        for name, value in request["settings"].items()
    )
    return {
        "run": run.name,
        "model": request["model"],
        **({title: scores[name] for name, title in _SCORES.items()} if scores else {}),
        **({"calibration error": round(scores["ece"], 3)} if scores else {}),
        "seconds": result["seconds"] and round(result["seconds"], 2),
        "seed": request["seed"],
        "settings": ", ".join(changes) or "usual",
    }


def manage(session: Session) -> None:
    runs = {run.id: run for run in session.own_runs if run.result is not None} | session.runs
    titles = distinct_titles({key: run.name for key, run in runs.items()})
    run = runs[
        st.selectbox(
            "Run",
            titles,
            list(titles).index(session.run.id),
            format_func=titles.__getitem__,
            help="The run to look after.",
        )
    ]
    own, done = session.owns(run), run.state == "done"
    if own and done:
        with (
            st.form("rename", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            name = st.text_input("Name", run.name, max_chars=60, key=f"name-{run.id}").strip()
            if st.form_submit_button("Rename") and name:
                run.amend(name=name)
                st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        if own:
            with st.popover("Delete", icon=":material/delete:", key=f"delete-{run.id}"):
                if st.button("Delete this run for good"):
                    run.delete()
                    st.rerun()
        if done:
            monitor.download_model(run)
        if done and run.data:
            download_report(run)
        if own and done and session.is_owner and (access.ROOM.is_open or run.request["published"]):
            help = "Visitors can use this model and see its data's rows, but can't change either."
            published = st.toggle(
                "Publish to the room", run.request["published"], key=f"publish-{run.id}", help=help
            )
            if published != run.request["published"]:
                run.amend(published=published)
                st.rerun()
