"""Renaming, deleting, downloading and publishing a run."""

import streamlit as st

from nameclf.ui.components.markup import distinct_titles
from nameclf.ui.components.run_files import download_model, download_report
from nameclf.ui.session import Session
from nameclf.workspace import access


def manage(session: Session) -> None:
    runs = {run.id: run for run in session.own_runs if run.is_over} | session.runs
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
            download_model(run)
        if done and run.data:
            download_report(run)
        if own and done and session.is_owner and (access.ROOM.is_open or run.request.published):
            help = "Visitors can use this model and see its data's rows, but can't change either."
            published = st.toggle(
                "Publish to the room", run.request.published, key=f"publish-{run.id}", help=help
            )
            if published != run.request.published:
                run.amend(published=published)
                st.rerun()
