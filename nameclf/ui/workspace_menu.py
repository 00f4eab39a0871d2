"""Whose workspace this is, and what they can do with it."""

import re
from urllib.parse import urlsplit

import streamlit as st

from nameclf.home import page_file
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
    if not access.ROOM.is_open:
        st.caption("To let a room join, start the app with `nameclf app --share`.")
        return
    if not (url := _join_link()):
        st.caption("This computer is on no network, so there is no link to join by.")
        return
    import segno

    st.image(
        segno.make(url).svg_data_uri(scale=10, light="#fff"),
        "Scan to join",
        alt="QR code of the join link",
    )
    st.code(url, language=None)
    st.caption("Each visitor gets a private workspace. Publish a run to them from Compare.")


def _join_link() -> str | None:
    links, here = access.ROOM.links(), st.context.url or ""
    if urlsplit(here).hostname not in (None, "localhost", "127.0.0.1", "::1"):
        # The owner came by a public address, which a proxy may have hidden from the server.
        pages = "|".join(path.stem for path in page_file("predict").parent.glob("*.py"))
        if (start := re.sub(f"/({pages})?$", "", here)) not in [url.rstrip("/") for url in links]:
            links = {start: "as you came"} | links
    if len(links) < 2:
        return next(iter(links), None)
    return st.selectbox(
        "The room's network",
        links,
        format_func=lambda url: f"{urlsplit(url).hostname} ({links[url] or 'as set'})",
        key="join_link",
        persist_state="session",
        help="This computer has several addresses. A VPN's or a virtual machine's won't reach the room.",
    )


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
