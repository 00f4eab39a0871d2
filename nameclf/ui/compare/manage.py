"""Renaming, deleting and downloading a run."""

from functools import partial

import streamlit as st

from nameclf.errors import NameclfError
from nameclf.ui.components.actions import action
from nameclf.ui.components.deleting import delete_button, just_deleted
from nameclf.ui.components.keeping import Kept, picker, save_changes
from nameclf.ui.components.markup import md
from nameclf.ui.components.run_files import download_model, download_report
from nameclf.ui.session import Session
from nameclf.workspace import deleted
from nameclf.workspace.runs import Run


def manage(session: Session) -> None:
    runs = {run.id: run for run in session.own_runs if run.is_over} | session.runs
    picked, workspace = session.choices.picked, session.workspace
    run = runs.get(picked.get("managed", "")) or session.run
    titles = {key: each.name for key, each in runs.items()}
    picker(
        "Run",
        titles,
        run.id,
        "managed",
        lambda key: picked.update(managed=key),
        help="The run to look after.",
    )
    own, done = workspace.holds(run), run.state == "done"
    if own and done:
        _rename(session, run)
    with st.container(horizontal=True, vertical_alignment="center"):
        if done and run.has_model:
            download_model(session, run)
        if done and run.data:
            download_report(session, run)
        if own:
            delete = partial(deleted.delete_run, workspace, run)
            delete_button(md(t"Delete {run.name:60}"), run.id, delete, icon=":material/delete:")
    just_deleted(session, "runs")


def _rename(session: Session, run: Run) -> None:
    def rename(typed: str) -> None:
        if not (name := " ".join(typed.split())):
            raise NameclfError("A run needs a name.")
        session.workspace.amend(run, name=name)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        Kept(f"name-{run.id}", run.request.name, rename).show(st.text_input, "Name", max_chars=60)
        action(
            "Rename",
            f"rename-{run.id}",
            save_changes,
            help="Enter, or leaving the box, does the same.",
        )
