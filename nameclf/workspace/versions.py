"""A data set's one history: which version is current, and how an edit or an undo moves that.

Each change names the version that was on the screen. Made twice, it acts once; made from a screen
that another tab has overtaken, it is refused.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from nameclf.data.dataset import Dataset
from nameclf.errors import DataError, NameclfError, StorageError
from nameclf.workspace.datasets import StoredData, digest
from nameclf.workspace.store import Workspace


class Overtaken(NameclfError):
    def __init__(self) -> None:
        super().__init__(
            "The data had changed meanwhile, so nothing was done. This is how it stands now."
        )


def data_sets(workspace: Workspace) -> dict[str, StoredData]:
    """Each data set's current version, by its family, the last changed first."""
    families: dict[str, dict[str, StoredData]] = defaultdict(dict)
    for stored in workspace.datasets():
        families[stored.family][stored.id] = stored
    state = workspace.state()
    return {
        family: versions.get(state.versions.get(family, state.data))
        or next(iter(versions.values()))
        for family, versions in families.items()
    }


def history(workspace: Workspace, stored: StoredData) -> list[StoredData]:
    """All of its data set's versions, newest first. Of another's data, those of one's own copy."""
    every = workspace.datasets()
    if not workspace.holds(stored):
        stored = next((copy for copy in every if copy.same_as(stored)), stored)
    return [version for version in every if version.family == stored.family]


def current(workspace: Workspace, stored: StoredData) -> StoredData:
    versions = history(workspace, stored)
    return data_sets(workspace).get(versions[0].family, stored) if versions else stored


def following(workspace: Workspace, stored: StoredData) -> StoredData | None:
    """The version that Redo leads to."""
    return next((each for each in history(workspace, stored) if each.previous == stored), None)


def edit(
    workspace: Workspace, shown: StoredData, change: Callable[[Dataset], Dataset]
) -> StoredData:
    edited = change(shown.load()).pooled()
    if edited.rows.equals(shown.load().rows):
        raise DataError("That would change no row.")
    with workspace.lock():
        if not shown.exists:
            raise StorageError("This data set has been deleted.")
        now = current(workspace, shown)
        if not now.same_as(shown):
            if now.record.digest == digest(edited):
                return now
            raise Overtaken
        return make_current(workspace, workspace.add_data(edited, workspace.own(now)))


def step(workspace: Workspace, shown: StoredData, wanted: StoredData) -> None:
    """Undo, redo, or go to any other version. None is lost by it."""
    with workspace.lock():
        if not wanted.exists or current(workspace, shown) not in (shown, wanted):
            raise Overtaken
        make_current(workspace, wanted)


def make_current(workspace: Workspace, stored: StoredData) -> StoredData:
    workspace.remember(versions={stored.family: stored.id})
    return stored


def pin(workspace: Workspace) -> None:
    """A data set that has no version on record goes by the last choice, which is about to change."""
    with suppress(StorageError), workspace.lock():
        workspace.remember(
            versions={family: each.id for family, each in data_sets(workspace).items()}
        )


def changes_between(start: StoredData, end: StoredData) -> tuple[list[str], list[str]]:
    """The edits that were undone on the way from one version to another, and those that were made."""
    before, after = start.record.changes, end.record.changes
    if not start.same_as(end) and start.folder.parent == end.folder.parent:
        # Two edits may read alike, so the fork is found by ids.
        shared = {*start.ancestors, start.id} & {*end.ancestors, end.id}
        fork = len(before) - len(start.ancestors) - 1 + len(shared)
    else:
        fork = len(before)
    return list(before[fork:]), list(after[fork:])
