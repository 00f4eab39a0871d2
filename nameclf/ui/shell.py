"""What every page shares: the wait for the built-in model, and the bar above the page."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nameclf.home import page_file
from nameclf.ui import pulse
from nameclf.ui import session as sessions
from nameclf.ui.components.actions import fragment
from nameclf.ui.components.elements import BROWSER
from nameclf.ui.components.keeping import picker, save_changes
from nameclf.ui.components.markup import md
from nameclf.ui.components.notices import problems, show_notices
from nameclf.ui.components.try_ours import go_where_asked
from nameclf.ui.errors.row_dialog import close_row
from nameclf.ui.present import present
from nameclf.ui.session import Session
from nameclf.ui.startup import warming_up
from nameclf.ui.train.following import is_following
from nameclf.ui.workspace_menu import workspace_menu
from nameclf.workspace import access
from nameclf.workspace.runs import Run

_SCRIPTS = [BROWSER / f"{name}.js" for name in ("focus", "clicks", "back")]
_OBEYING_DATA = ("Data", "Train", "Compare")  # the model is obeyed by all pages but Data


def run_page(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · nameclf")
    st.html(BROWSER / "style.css")
    with problems():
        bar = st.empty()
        with bar.container():
            builtin = _wait_for_builtin()
        save_changes()
        before: Session | None = st.session_state.get("session")
        session = sessions.begin(builtin)
        go_where_asked()
        if before:
            _say_what_went(before, session)
        if page.title != "Errors":
            close_row()
        with bar.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar"):
            _bar(session, page.title)
            with st.container(key="unseen"):
                scripts = "".join(path.read_text("utf-8") for path in _SCRIPTS)
                st.html(f"<script>{scripts}</script>", unsafe_allow_javascript=True)
                drawing = pulse.start(session)
        try:
            show_notices()
            page.run()
            st.session_state.pop("address", None)  # it was for the first page
        finally:
            drawing.is_over = True
        pulse.renew_cache(session)  # each run of the whole page sets the pulse's timer back


def _wait_for_builtin() -> Run:
    if not warming_up().done():
        st.title("Getting ready", anchor=False)
        with st.spinner("Loading the built-in model"):
            warming_up().result()
    return warming_up().result()


def _say_what_went(before: Session, now: Session) -> None:
    if before.workspace == now.workspace:
        if before.data.family not in now.data_sets and before.data.title != now.data.title:
            st.toast(
                md(t"{before.data.title} is gone. This is {now.data.title}."),
                icon=":material/info:",
            )
        if before.run.id not in now.runs:
            st.toast(
                md(t"{before.run.name} is gone. This is {now.run.name}."), icon=":material/info:"
            )


def _bar(session: Session, page: str) -> None:
    is_own_page = not (page == "Train" and is_following(session))
    if page in _OBEYING_DATA and is_own_page:
        titles = {family: f"Data: {stored.title}" for family, stored in session.data_sets.items()}
        _selector("Current data set", titles, session.data.family, "data", "database", 340)
    if page != "Data" and is_own_page:
        others = {key for key, run in session.runs.items() if not session.workspace.holds(run)}
        asks = page in ("Predict", "Train")
        others.remove(session.builtin.id)
        titles = {
            key: f"{'Model' if run.has_model else 'Predictions'}: {run.name}"
            + " (the presenter's)" * (key in others)
            for key, run in session.runs.items()
            if run.has_model or not asks
        }
        _selector(
            "Current model",
            titles,
            (session.answering if asks else session.run).id,
            "run",
            "network_node",
            290,
        )
    if page not in ("Train", "Compare") and session.pending and not session.pending.is_over:
        fragment(_still_training, every=1)(session.pending)
    if page != "Train" and access.ROOM.is_presenting and not session.is_owner:
        st.page_link(page_file("train"), label="Follow the presenter", icon=":material/co_present:")
    st.space("stretch")
    if session.is_owner:
        present(session)
    workspace_menu(session)


def _selector(
    label: str, titles: dict[str, str], chosen: str, choice: str, icon: str, width: int
) -> None:
    session = sessions.current()
    picker(
        label,
        titles,
        chosen,
        f"current_{choice}",
        lambda key: session.choose(**{choice: key}),
        label_visibility="collapsed",
        icon=f":material/{icon}:",
        width=width,
    )


def _still_training(run: Run) -> None:
    if run.again().is_over:
        st.rerun()
    status = run.status()
    label = f"{'Paused' if status.is_paused else 'Training'}, {status.fraction:.0%}"
    st.page_link(page_file("train"), label=label, icon=":material/model_training:")
