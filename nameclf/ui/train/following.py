"""A visitor follows the presenter's run, and may send a name of their own."""

import time

import streamlit as st

from nameclf.errors import NameclfError
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import Kept, kept_in
from nameclf.ui.components.markup import md
from nameclf.ui.components.widgets import next_step
from nameclf.ui.session import Session
from nameclf.ui.train.stage import stage
from nameclf.workspace import access, film, offers, watching
from nameclf.workspace.runs import Run
from nameclf.workspace.store import Workspace

_VIEWS = ("The presenter's run", "Train my own")
_FRESH = 20  # seconds within which a run is shown from its start


def _view(session: Session) -> Kept | None:
    if session.is_owner or not access.ROOM.is_presenting:
        return None
    return kept_in(session.draft("following"), "view", _VIEWS[bool(session.own_runs)])


def is_following(session: Session) -> bool:
    return bool((view := _view(session)) and view.value == _VIEWS[0])


def choose_view(session: Session) -> None:
    if view := _view(session):
        view.show(st.segmented_control, "Show", _VIEWS, required=True, label_visibility="collapsed")


def follow(session: Session) -> None:
    run = session.followed
    if run is None:
        st.info(
            "The presenter has not started a run yet. It will appear here.",
            icon=":material/hourglass:",
        )
    else:
        with st.container(border=True, key="monitor", gap="xsmall"):
            stage(session, run, fromStart=time.time() - run.request.created < _FRESH)
            st.caption("The names that you watch stay with you: the presenter does not see them.")
        if run.state == "done" and run.id == session.run.id:
            next_step("predict", "Try this model")
        elif run.state == "done":
            action("Use this model", f"use-{run.id}", lambda: session.choose(run=run.id))
    if not offers.own(session.workspace):
        _offer_form(session, run)


def _offer_form(session: Session, run: Run | None) -> None:
    draft, workspace = session.draft("offer"), session.workspace
    usual = next((name.typed for name in watching.names(workspace)), "")
    labels: list[str] = next((line["labels"] for line in film.read(run)[:1]), []) if run else []
    if (typed := draft.get("origin")) and typed not in labels:
        labels = [typed, *labels]
    with st.container(border=True):
        st.markdown("**Put your name on the screen**")
        with st.container(horizontal=True):
            kept_in(draft, "name", usual[: offers.LONGEST]).show(
                st.text_input, "Your name", max_chars=offers.LONGEST
            )
            kept_in(draft, "origin", None).show(
                st.selectbox,
                "Its origin",
                labels,
                accept_new_options=True,
                placeholder="Choose or type",
            )
        st.caption(
            "The presenter will see both. If they approve, everyone in the room will too, and they may add "
            f"it to their data. You can withdraw it, and it is deleted {access.KEPT_HOURS} hours after your "
            "last visit; a copy that was added to their data stays."
        )
        action(
            "Send to the presenter",
            "send-offer",
            lambda: offers.send(workspace, draft.get("name", usual), draft.get("origin") or ""),
            icon=":material/send:",
        )


def own_offer(session: Session) -> None:
    """It can be withdrawn whether or not anyone is still presenting."""
    if session.is_owner or not (offer := offers.own(session.workspace)):
        return

    def withdraw() -> None:
        if (now := offers.own(session.workspace)) and now.id != offer.id:
            raise NameclfError("You had sent another meanwhile, so nothing was withdrawn.")
        offers.withdraw(session.workspace)

    verdict = Workspace.owners().state().approved.get(offer.id)
    fate = "The room can see it." if verdict else "Only the presenter can see it."
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(md(t"You sent **{offer.name.typed}**, {offer.label}. {fate}"), width="stretch")
        action("Withdraw it", f"withdraw-{offer.id}", withdraw, icon=":material/undo:")
