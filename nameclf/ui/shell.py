"""What every page shares: the wait for the built-in model, and the bar above the page."""

from collections.abc import Mapping
from concurrent.futures import wait

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nameclf.home import ASSETS, page_file
from nameclf.ui import session as sessions
from nameclf.ui.components.elements import BROWSER
from nameclf.ui.components.markup import distinct_titles, problems
from nameclf.ui.session import Session
from nameclf.ui.startup import STARTUP
from nameclf.ui.workspace_menu import workspace_menu
from nameclf.workspace.runs import Run


def run_page(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · nameclf")
    st.html(BROWSER / "style.css")
    with problems():
        bar = st.empty()
        with bar.container():
            builtin = _wait_for_builtin()
        session = sessions.begin(builtin)
        with bar.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar"):
            _bar(session, page.title)
        page.run()
    # Last, since it is an element of the page and would leave a gap above the others.
    scripts = "".join(
        path.read_text("utf-8") for path in (ASSETS / "steady.js", BROWSER / "focus.js")
    )
    st.html(f"<script>{scripts}</script>", unsafe_allow_javascript=True)


def _wait_for_builtin() -> Run:
    ready = STARTUP.begin()
    if not ready.done():
        st.title("Getting ready", anchor=False)
        progress = st.progress(0, "Starting…")
        while not wait([ready], 0.1).done:
            if STARTUP.trained is not None:
                progress.progress(
                    STARTUP.trained, "Training the built-in model. This happens once."
                )
    return ready.result()


def _bar(session: Session, page: str) -> None:
    data = {key: f"Data: {stored.title}" for key, stored in session.datasets.items()}
    _picker(session, "data", "Current data set", data, session.data.id, "database")
    runs = {
        key: f"Model: {run.name}"
        + ("" if session.owns(run) or run == session.builtin else " (published)")
        for key, run in session.runs.items()
    }
    _picker(session, "run", "Current model", runs, session.run.id, "network_node")
    if page not in ("Train", "Compare") and session.pending and not session.pending.is_over:
        _still_training(session.pending)
    st.space("stretch")
    workspace_menu(session)


def _picker(
    session: Session, choice: str, label: str, options: Mapping[str, str], chosen: str, icon: str
) -> None:
    key, titles = f"current_{choice}", distinct_titles(options)
    st.session_state[key] = chosen
    st.selectbox(
        label,
        titles,
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: session.choose(**{choice: st.session_state[key]}),
        icon=f":material/{icon}:",
        label_visibility="collapsed",
        width=400 if choice == "data" else 250,
    )


@st.fragment(run_every=1)
def _still_training(run: Run) -> None:
    if Run(run.folder).is_over:
        st.rerun()
    fraction = run.status().fraction
    st.page_link(
        page_file("train"), label=f"Training, {fraction:.0%}", icon=":material/model_training:"
    )
