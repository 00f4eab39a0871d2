"""The presenter's one control: the join code, sharing with the room, and large type."""

import re
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from nameclf.home import page_file
from nameclf.ui.components.keeping import Kept
from nameclf.ui.components.markup import md
from nameclf.ui.session import Session
from nameclf.workspace import access
from nameclf.workspace.runs import Run

_LARGE = """<style>
html { font-size: 20px !important; }
.stMainBlockContainer { max-width: none !important; padding-inline: 1.2rem !important; }
.stApp:has(.stage) :has(> .st-key-heading), .st-key-form .stTooltipIcon { display: none; }
.stage .panels { --tall: max(17rem, 100vh - 19rem) !important; }
</style>"""


def present(session: Session) -> None:
    room = access.ROOM
    # Always there, since the menu would shut if it moved or changed.
    st.html(f'<span class="live">{"Live" * room.is_presenting}</span>', width="content")
    menu = st.popover("Present", icon=":material/co_present:", on_change="rerun", key="present")
    if st.session_state.get("is-large"):
        st.html(_LARGE)
    if not menu.open:
        return
    with menu:
        code, switches = st.columns(2, width=620) if room.is_open else (None, st.container())
        with switches:
            _switches(session)
        if code:
            with code:
                _join_code()


def _switches(session: Session) -> None:
    room = access.ROOM
    large = Kept(
        "large",
        st.session_state.get("is-large", False),
        partial(st.session_state.__setitem__, "is-large"),
    )
    large.show(st.toggle, "Large type", help="For a projector. It changes only this tab.")
    if room.is_open:
        Kept("presenting", room.is_presenting, partial(setattr, room, "is_presenting")).show(
            st.toggle, "Let the room take part"
        )
        st.caption(
            "Runs that you then start are published. Visitors follow them live, and can send you their names."
        )
    else:
        st.caption("To let a room join, start the app with `nameclf app --share`.")
    runs = [
        run
        for run in session.own_runs
        if run.state != "failed"
        and (run.request.published or (room.is_open and run.id == session.run.id))
    ]
    for run in runs:
        Kept(f"publish-{run.id}", run.request.published, partial(_publish, session, run)).show(
            st.toggle, md(t"Publish {run.name:40}")
        )
    if runs:
        st.caption(
            "Visitors can use a published model and see its data's rows, but can't change either. "
            "What they copy meanwhile stays theirs."
        )


def _publish(session: Session, run: Run, is_published: bool) -> None:
    session.workspace.amend(run, published=is_published)


def _join_code() -> None:
    if not (url := _join_link()):
        st.caption("This computer is on no network, so there is no link to join by.")
        return
    import segno

    code = segno.make(url).svg_data_uri(scale=10, light="#fff")
    st.image(code, "Scan to join", alt="QR code of the join link")
    st.code(url, language=None, wrap_lines=True)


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
