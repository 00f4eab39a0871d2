"""Whose workspace this is, and what they can do with it."""

import streamlit as st

from nameclf.ui.components.deleting import all_deleted
from nameclf.ui.session import Session
from nameclf.workspace import access
from nameclf.workspace.jobs import QUEUE


def workspace_menu(session: Session) -> None:
    whose = "Owner's workspace" if session.is_owner else "Your private workspace"
    icon = ":material/key:" if session.is_owner else ":material/lock:"
    menu = st.popover(whose, icon=icon, type="tertiary", on_change="rerun", key="workspace_menu")
    if menu.open:
        with menu:
            _owner() if session.is_owner else _visitor(session)
            all_deleted(session)


def _owner() -> None:
    st.write("The command line shares this workspace. Nothing in it is deleted unless you ask.")


def _visitor(session: Session) -> None:
    workspace = session.workspace
    st.write("Other visitors can't see what you upload, train or type. It is tied to this browser.")
    if access.expires(workspace):
        st.write(f"It is deleted {access.KEPT_HOURS} hours after your last visit.")
    if limits := workspace.limits:
        st.caption(
            f"Limits: {limits.seconds // 60} minutes and {limits.weights:,} weights a run, "
            f"{limits.runs} runs under way, and {limits.megabytes} MB "
            f"(you have used {workspace.megabytes():.0f})."
        )
    st.caption("If you started this app, the link that it printed opens the owner's workspace.")
    sure = st.checkbox("I want to delete all my data sets and runs, for good")
    if st.button("Delete my data", "do-erase-all", icon=":material/delete:", disabled=not sure):
        QUEUE.abandon(workspace)
        access.erase(workspace.root)
        st.session_state.clear()
        st.rerun()
