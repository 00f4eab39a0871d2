"""Every version of the data set, to go back to or delete; and deleting the whole data set."""

from contextlib import suppress
from functools import partial

import streamlit as st

from nameclf.errors import StorageError
from nameclf.ui.components.actions import action
from nameclf.ui.components.deleting import delete_button, just_deleted
from nameclf.ui.components.markup import md
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import deleted, versions
from nameclf.workspace.datasets import StoredData

_MOST_LISTED = 30


def history(session: Session, now: StoredData) -> None:
    workspace = session.workspace
    every = versions.history(workspace, now)
    if len(every) > 1:
        st.caption(
            "Newest first. Data and Errors share this history, and going back loses nothing."
        )
        for version in every[:_MOST_LISTED]:
            _version(session, version, now)
    if every:
        name = now.title.removesuffix(f" (version {_number(now)})")
        delete_button(
            md(t"Delete {name:60}")
            + (f", with its {len(every)} versions" if len(every) > 1 else ""),
            f"all-{now.family}",
            partial(deleted.delete_data, workspace, every, name),
            icon=":material/delete:",
        )
    else:
        st.caption("This is the built-in data. An edit makes a version of your own.")
    just_deleted(session, "data")


def _number(version: StoredData) -> int:
    with suppress(StorageError):
        return len(version.record.changes) + 1
    return 0


def _version(session: Session, version: StoredData, now: StoredData) -> None:
    said = "It can't be read."
    with suppress(StorageError):
        said = f"{('As it was read.', *version.record.changes)[-1]} {counted(version.record.rows, 'row')} in all."
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(md(t"**Version {_number(version)}.** {said}"), width="stretch")
        if version == now:
            st.badge("Current", icon=":material/check:")
        else:
            go = partial(versions.step, session.workspace, now, version)
            action("Use it", f"use-{now.id}-{version.id}", go, size="small")
        delete = partial(deleted.delete_data, session.workspace, [version], version.title)
        delete_button(
            f"Delete version {_number(version)}",
            version.id,
            delete,
            size="small",
            type="tertiary",
        )
