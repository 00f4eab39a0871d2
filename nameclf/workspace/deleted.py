"""Deleting moves things aside, from where they can be restored for a month."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nameclf.errors import StorageError
from nameclf.wording import listed
from nameclf.workspace import versions
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.records import Record, folders_with, new_folder, remove
from nameclf.workspace.runs import Run
from nameclf.workspace.store import DELETION, Workspace

KEPT_DAYS = 30


class _About(Record, frozen=True):
    title: str
    time: float
    needs: str | None = None  # the id of a run's data


@dataclass(frozen=True)
class Deletion:
    folder: Path
    about: _About


def deletions(workspace: Workspace) -> list[Deletion]:
    """Newest first."""
    found = []
    for folder in folders_with(workspace.root / "deleted", DELETION):
        with suppress(StorageError):
            if about := _About.read(folder / DELETION):
                found.append(Deletion(folder, about))
    return found


def delete_run(workspace: Workspace, run: Run) -> Deletion | None:
    """None if it has gone already."""
    with workspace.lock():
        run, needs = Run(run.folder), None
        if not run.is_over:
            raise StorageError(f"{run.name} is still training. Stop it first.")
        with suppress(StorageError):
            needs = run.request.data
        return _set_aside(workspace, [run], _About(title=run.name, time=time.time(), needs=needs))


def delete_data(workspace: Workspace, doomed: Sequence[StoredData], title: str) -> Deletion | None:
    """Some or all of one data set's versions. None if they have gone already."""
    with workspace.lock():
        if users := [r.name for r in workspace.runs() if r.state != "failed" and r.data in doomed]:
            raise StorageError(
                f"{title} is the data of {listed(users, 3)}. Delete the run first, on Compare."
            )
        for version in versions.history(workspace, doomed[0]):
            version.record_ancestors()
        now = versions.current(workspace, doomed[0])
        if now in doomed and now.previous and now.previous not in doomed:
            versions.make_current(workspace, now.previous)
        return _set_aside(workspace, doomed, _About(title=title, time=time.time()))


def _set_aside(
    workspace: Workspace, things: Sequence[Run | StoredData], about: _About
) -> Deletion | None:
    if not (
        folders := [
            each.folder for each in things if workspace.holds(each) and each.folder.exists()
        ]
    ):
        return None
    aside = new_folder(workspace.root / "deleted")
    about.write(aside / DELETION)
    for folder in folders:
        (aside / folder.parent.name).mkdir(exist_ok=True)
        folder.move_into(aside / folder.parent.name)
    return Deletion(aside, about)


def restore(workspace: Workspace, deletion: Deletion) -> None:
    """A run brings its data back with it."""
    with workspace.lock():
        if needs := deletion.about.needs:
            for other in deletions(workspace):
                if (other.folder / "data" / needs).exists():
                    restore(workspace, other)
            if deletion.folder.exists() and not (workspace.root / "data" / needs).exists():
                raise StorageError(f"The data of {deletion.about.title} has been erased.")
        for folder in list(deletion.folder.glob("*/*/")):
            (workspace.root / folder.parent.name).mkdir(exist_ok=True)
            folder.move_into(workspace.root / folder.parent.name)
        remove(deletion.folder, DELETION)


def erase(workspace: Workspace, deletion: Deletion) -> None:
    """For good, and with it the label checks that quote its rows."""
    with workspace.lock():
        for check in workspace.checks():
            with suppress(StorageError):
                if (deletion.folder / "data" / str(check.request.data)).exists():
                    check.delete()
        remove(deletion.folder, DELETION)


def expire(workspace: Workspace) -> None:
    for deletion in deletions(workspace):
        if time.time() - deletion.about.time > KEPT_DAYS * 86400:
            erase(workspace, deletion)
