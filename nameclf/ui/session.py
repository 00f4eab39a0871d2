"""Who is looking, and at which data set and run."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from nameclf.data.dataset import Dataset
from nameclf.errors import StorageError
from nameclf.workspace import access
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.runs import Run
from nameclf.workspace.store import Workspace

_CHOICES = ("data", "run", "pending")


@dataclass
class Session:
    """Made afresh for each run of a page. A choice is only ever looked up among one's own things."""

    workspace: Workspace
    is_owner: bool
    builtin: Run
    choices: dict[str, str]  # each browser tab has its own, starting from those last made in any

    @cached_property
    def own_runs(self) -> list[Run]:
        return self.workspace.runs()

    @cached_property
    def runs(self) -> dict[str, Run]:
        """Those that can answer: one's own, those published to the room, and the built-in one."""
        published = [] if self.is_owner else Workspace.owners().published()
        return {
            run.id: run for run in (*self.own_runs, *published, self.builtin) if run.state == "done"
        }

    @cached_property
    def datasets(self) -> dict[str, StoredData]:
        assert self.builtin.data
        stored = self.workspace.datasets()
        if not any(each.same_as(self.builtin.data) for each in stored):
            stored.append(self.builtin.data)
        return {each.id: each for each in stored}

    @property
    def run(self) -> Run:
        return self.runs.get(self.choices["run"]) or next(iter(self.runs.values()))

    @property
    def data(self) -> StoredData:
        return self.datasets.get(self.choices["data"]) or next(iter(self.datasets.values()))

    @property
    def pending(self) -> Run | None:
        """The run last started, until it is done and becomes the current one."""
        return next((run for run in self.own_runs if run.id == self.choices["pending"]), None)

    def choose(self, **choices: str) -> None:
        if "run" in choices and self.pending and self.pending.state == "failed":
            choices = {"pending": ""} | choices  # its message has had its turn
        self.choices.update(choices)
        self.workspace.remember(**choices)

    def owns(self, run: Run) -> bool:
        return run.folder.is_relative_to(self.workspace.root)

    def adopt(self, data: Dataset, previous: StoredData | None = None) -> StoredData:
        """Store the data, as a new version of `previous` if given, and make it the current one."""
        stored = self.workspace.add_data(data, previous and self.workspace.own(previous))
        self.choose(data=stored.id)
        return stored

    def latest_version(self, original: StoredData) -> StoredData:
        """The current data if it was edited from `original`, and otherwise `original` itself."""
        version: StoredData | None = self.data
        with suppress(StorageError):
            while version and not version.same_as(original):
                version = version.previous
            return self.data if version else original
        return original


def begin(builtin: Run) -> Session:
    cookies = st.context.cookies
    is_owner, secret = access.sees_as_owner(cookies), cookies.get(access.VISITOR_COOKIE)
    if not isinstance(secret, str):  # cookies are off: private still, but only for this tab
        secret = st.session_state.setdefault("secret", secrets.token_hex(24))
    workspace = Workspace.owners() if is_owner else access.visitors(secret)
    if "choices" not in st.session_state:
        state = workspace.state()
        st.session_state["choices"] = {name: getattr(state, name) for name in _CHOICES}
    session = Session(workspace, is_owner, builtin, st.session_state["choices"])
    if session.pending and session.pending.state == "done":
        session.choose(run=session.pending.id, pending="")
    st.session_state["session"] = session
    return session


def current() -> Session:
    return st.session_state["session"]
