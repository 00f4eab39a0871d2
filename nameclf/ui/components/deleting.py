"""What was deleted, and the way to get it back."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import streamlit as st

from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import literal, md
from nameclf.ui.session import Session
from nameclf.workspace import deleted

_MOST_LISTED = 20


def delete_button(
    label: str, about: str, delete: Callable[[], deleted.Deletion | None], **style: Any
) -> None:
    def work() -> None:
        if deletion := delete():
            st.session_state["just-deleted"] = deletion

    action(
        label,
        f"delete-{about}",
        work,
        help="You can bring it back, here or from the workspace menu.",
        **style,
    )


def just_deleted(session: Session, kind: Literal["data", "runs"]) -> None:
    deletion: deleted.Deletion | None = st.session_state.get("just-deleted")
    if not (deletion and (held := sorted((deletion.folder / kind).glob("*/")))):
        return

    def restore() -> None:
        deleted.restore(session.workspace, deletion)
        if kind == "data":
            session.choose(data=held[0].name)

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(md(t"Deleted **{deletion.about.title:80}**."), width="stretch")
        action("Bring it back", f"back-{deletion.folder.name}", restore, icon=":material/undo:")


def all_deleted(session: Session) -> None:
    if not (found := deleted.deletions(session.workspace)):
        return
    sooner = ", or until you need the space" if session.workspace.limits else ""
    st.markdown(f"**Deleted**, and kept for {deleted.KEPT_DAYS} days{sooner}")
    for deletion in found[:_MOST_LISTED]:
        about, its = deletion.folder.name, (session.workspace, deletion)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(literal(deletion.about.title, 40), width="stretch")
            action("Restore", f"restore-{about}", partial(deleted.restore, *its), size="small")
            action(
                "Erase for good",
                f"erase-{about}",
                partial(deleted.erase, *its),
                size="small",
                type="tertiary",
            )
