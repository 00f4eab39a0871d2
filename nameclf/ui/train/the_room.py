"""The presenter's side of the names that visitors send: approve, score, add and retrain."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from nameclf.data import Dataset, edits
from nameclf.data.label_map import propose_label_map
from nameclf.errors import DataError
from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import md
from nameclf.ui.components.training import start
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import access, offers, results, versions
from nameclf.workspace.offers import Offer
from nameclf.workspace.runs import Run
from nameclf.workspace.watching import Name

_ON_STAGE, _LISTED = 20, 30


def on_stage(session: Session) -> list[tuple[Name, str]]:
    """The latest that were approved."""
    approved = offers.approved(session.workspace) if _is_presenter(session) else []
    return [(offer.name, offer.label) for offer in approved[::-1][:_ON_STAGE]]


def _is_presenter(session: Session) -> bool:
    return session.is_owner and access.ROOM.is_presenting


def the_room(session: Session) -> None:
    if not _is_presenter(session):
        return
    sent, verdicts = offers.sent(), session.workspace.state().approved
    waiting = [offer for offer in sent if offer.id not in verdicts]
    approved = [offer for offer in sent if verdicts.get(offer.id)]
    if approved:
        _score(session, session.answering, approved)
    # Closed, so that nothing reaches the projector unapproved. Its label must not change while open.
    with st.container(horizontal=True, vertical_alignment="center"):
        is_open = st.toggle(
            "Review the names that were sent", key="review", help="Best done off the big screen."
        )
        st.caption(f"{len(waiting):,} waiting, {len(approved):,} approved.")
    if is_open:
        _review(session, waiting, approved)


def _review(session: Session, waiting: Sequence[Offer], approved: Sequence[Offer]) -> None:
    judge = partial(offers.judge, session.workspace)
    if not (waiting or approved):
        st.caption("Visitors can send theirs from their own Train page.")
    for offer in (*waiting[:_LISTED], *approved[::-1][:_LISTED]):
        with st.container(horizontal=True, vertical_alignment="center", key=f"offer-{offer.id}"):
            if offer in waiting:
                action(
                    "Approve",
                    f"approve-{offer.id}",
                    partial(judge, [offer.id], True),
                    icon=":material/check:",
                )
            label = "Decline" if offer in waiting else "Take off"
            action(
                label,
                f"decline-{offer.id}",
                partial(judge, [offer.id], False),
                icon=":material/close:",
            )
            st.text(f"{offer.name.typed}, {offer.label}")


def _score(session: Session, run: Run, approved: Sequence[Offer]) -> None:
    model = run.model()
    matches = propose_label_map(
        {offer.label for offer in approved}, model.labels, codes="countries"
    )
    texts = results.as_asked(run, [offer.name.typed for offer in approved])
    labels = [matches[offer.label] or offer.label for offer in approved]
    top = model.top(texts, 1)
    right = sum(
        row not in top.refusals and model.labels[best] == label
        for row, (best, label) in enumerate(zip(top.classes[:, 0], labels, strict=True))
    )
    lacking, seen = (
        sum(not matches[offer.label] for offer in approved),
        int(model.seen(texts).sum()),
    )
    said = f" It has no class for {lacking:,} of them." * bool(lacking)
    said += f" It has trained on {seen:,} of them." * bool(seen)
    with st.container(horizontal=True, vertical_alignment="center"):
        room = counted(len(approved), "name")
        st.markdown(
            md(
                t"So far {session.whose(run)} is right on **{right:,} of the room's {room}**.{t' {said}'}"
            ),
            width="content",
        )
        if run.data and not model.reads_people:
            now = versions.current(session.workspace, run.data)

            def add(data: Dataset) -> Dataset:
                there = set(zip(data.texts, data.labels, strict=True))
                new = [
                    row
                    for row in dict.fromkeys(zip(texts, labels, strict=True))
                    if row not in there
                ]
                if not new:
                    raise DataError("The data has all of the room's names already.")
                return edits.add_rows(data, *zip(*new, strict=True))

            def retrain() -> None:
                edited, asked = versions.edit(session.workspace, now, add), run.request
                start(
                    session,
                    edited,
                    asked.model,
                    asked.seed,
                    results.settings_again(run, edited),
                    run.id,
                )

            action(
                "Add them and retrain",
                f"room-{now.id}-{hash(tuple(offer.id for offer in approved))}",
                retrain,
                icon=":material/refresh:",
                help=md(t"As a new version of {now.title}, which Undo on Data takes back."),
            )
