"""Who is looking, and at which data set and run."""

import secrets
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import streamlit as st

from nameclf.data.dataset import Dataset
from nameclf.errors import StorageError
from nameclf.workspace import access, datasets, offers, runs, versions
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.drafts import Draft
from nameclf.workspace.runs import Run
from nameclf.workspace.store import State, Workspace


@dataclass
class Choices:
    """Each browser tab has its own, starting from those last made in any."""

    data: str
    run: str
    pending: str  # the run last started, until it is done and becomes the current one
    picked: dict[str, str] = field(default_factory=dict)  # runs' ids, by the box that chose them


@dataclass
class Session:
    """Made afresh for each run of a page. A choice is only ever looked up among one's own things."""

    workspace: Workspace
    cookies: Mapping[str, str] = field(repr=False)
    is_owner: bool
    shipped: Run  # the built-in model, as it is for everyone
    choices: Choices
    state: State
    subjects: set[Hashable] = field(
        default_factory=set
    )  # of the cache's entries that the page uses
    answered: dict[str, str] = field(default_factory=dict)  # by a box's key, the text last answered

    @cached_property
    def own_runs(self) -> list[Run]:
        return [self._as_used(run) for run in self.workspace.runs()]

    @cached_property
    def builtin(self) -> Run:
        return self._as_used(self.shipped)

    @cached_property
    def runs(self) -> dict[str, Run]:
        """Those that can answer: one's own, those published to the room, and the built-in one."""
        published = [] if self.is_owner else Workspace.owners().published()
        every = (*self.own_runs, *map(self._as_used, published), self.builtin)
        return {run.id: run for run in every if run.state == "done"}

    @cached_property
    def data_sets(self) -> dict[str, StoredData]:
        """Each one's current version, by its family."""
        world, own = self.shipped.data, versions.data_sets(self.workspace)
        assert world
        return own if versions.history(self.workspace, world) else own | {world.family: world}

    @property
    def run(self) -> Run:
        useful = (run for run in self.runs.values() if run.result.has_learned)
        return self.runs.get(self.choices.run) or next(useful, self.builtin)

    @property
    def answering(self) -> Run:
        """For pages that ask a model. The current run may be only predictions, of a model or of none."""
        first = self.run, self.runs.get(self.run.parent or "", self.run)
        return next(
            run
            for run in (*first, *self.runs.values())
            if run.has_model and (run in first or run.result.has_learned)
        )

    @cached_property
    def data(self) -> StoredData:
        chosen = self.choices.data  # a family, or any of its versions
        families = {each.id: each.family for each in self.workspace.datasets() if each.id == chosen}
        return self.data_sets.get(families.get(chosen, chosen)) or next(
            iter(self.data_sets.values())
        )

    @property
    def pending(self) -> Run | None:
        return next((run for run in self.own_runs if run.id == self.choices.pending), None)

    @property
    def followed(self) -> Run | None:
        """For a visitor while someone presents: the newest published run, even if it is still training."""
        if self.is_owner or not access.ROOM.is_presenting:
            return None
        shared = (run for run in Workspace.owners().runs() if self.may_use(run))
        return next((run for run in shared if run.state != "failed" and run.has_model), None)

    def whose(self, run: Run) -> str:
        """Its name, and where others' models are about, whose it is."""
        if run.id == self.shipped.id:
            return "the built-in model"
        if not self.workspace.holds(run):
            return f"the presenter's {run.name}"
        return f"your own {run.name}" if access.ROOM.is_open and not self.is_owner else run.name

    def draft(self, place: str) -> Draft:
        draft = Draft(self.workspace, place)
        self.subjects.add(draft.files)
        return draft

    def choose(self, **choices: str) -> None:
        if "run" in choices and self.pending and self.pending.is_over:
            choices = {"pending": ""} | choices  # its message has had its turn
        if "data" in choices:
            versions.pin(self.workspace)
        vars(self.choices).update(choices)
        with suppress(StorageError):  # on a full disk, this tab still knows
            self.workspace.remember(**choices)

    def adopt(self, data: Dataset) -> StoredData:
        """Store the data and make it the current data set."""
        stored = self.workspace.add_data(data)
        self.choose(data=stored.family)
        return stored

    def edit(self, shown: StoredData, change: Callable[[Dataset], Dataset]) -> None:
        self.choose(data=versions.edit(self.workspace, shown, change).family)

    def may_use(self, run: Run) -> bool:
        """As things stand now, and not as they stood when the page was drawn."""
        with suppress(StorageError):
            is_published = run.again().request.published
            return is_published or self.workspace.holds(run) or run.id == self.shipped.id
        return False

    def is_stale(self) -> bool:
        """Whether another tab, or the owner, has changed or withdrawn what the page shows."""
        shown = [
            run for run in self.runs.values() if run == self.run or not self.workspace.holds(run)
        ]
        return (
            not (self.data.exists and all(map(self.may_use, shown)))
            or self.choices.data != self.data.family
            or self.workspace.state().versions != self.state.versions
            or self.is_owner != access.sees_as_owner(self.cookies)
        )

    def listing(self) -> list[object]:
        """What the bar and the lists are drawn from, cheaply: it differs when they would."""
        found: list[object] = [self.workspace.state().evenness]
        for kind, name in (("runs", runs.RECORD), ("data", datasets.RECORD)):
            with suppress(OSError):  # one is being moved, so the next look will differ
                found += [
                    (path, path.stat().st_mtime_ns)
                    for path in sorted(self.workspace.root.glob(f"{kind}/*/{name}"))
                ]
        if not self.is_owner:
            found += [(run.id, run.name) for run in Workspace.owners().published()]
        if access.ROOM.is_presenting and self.is_owner:
            found += [offer.id for offer in offers.sent()] + [self.workspace.state().approved]
        elif access.ROOM.is_presenting:
            offer = offers.own(self.workspace)
            found += [self.followed, offer and Workspace.owners().state().approved.get(offer.id)]
        return [*found, access.ROOM.is_presenting]

    def _as_used(self, run: Run) -> Run:
        evenness = self.state.evenness.get(run.id)
        return run if evenness is None else replace(run, evenness=evenness)


def begin(builtin: Run) -> Session:
    cookies = st.context.cookies
    is_owner, secret = access.sees_as_owner(cookies), cookies.get(access.VISITOR_COOKIE)
    if not isinstance(secret, str):  # cookies are off: private still, but only for this tab
        secret = st.session_state.setdefault("secret", secrets.token_hex(24))
    workspace = Workspace.owners() if is_owner else access.visitors(secret)
    state = workspace.state()
    linked = None
    if "choices" not in st.session_state:  # it has come by a link, or been reloaded
        st.session_state["address"] = {
            name: st.query_params.get_all(name) for name in st.query_params
        }
        linked = st.query_params.get("model")
    choices = st.session_state.setdefault("choices", Choices(state.data, state.run, state.pending))
    session = Session(workspace, cookies, is_owner, builtin, choices, state)
    if (run := session.pending) and run.state == "done" and run.result.has_learned:
        session.choose(run=run.id, pending="")
    if linked in session.runs:
        choices.run = linked
    elif linked:
        st.session_state["address"] = {}
        notice = (
            f"That link's model is not shared with you, so this is {session.whose(session.run)}."
        )
        st.session_state.setdefault("notices", []).append(notice)
    # This tab stays with what it shows, whatever comes or comes back in another.
    was, shown = choices.data, session.data.family
    if choices.data == was:  # the run that this one replaces may still be adopting an upload
        choices.data = shown
    if choices.run or session.run != session.builtin:
        choices.run = session.run.id
    st.session_state["session"] = session
    return session


def current() -> Session:
    return st.session_state["session"]
