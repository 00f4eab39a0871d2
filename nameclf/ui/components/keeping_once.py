"""A run that is made from an upload, without a button: once for each way of reading it."""

from collections.abc import Callable
from contextlib import suppress

from nameclf.errors import StorageError
from nameclf.ui.session import Session
from nameclf.workspace import deleted, versions
from nameclf.workspace.drafts import Draft
from nameclf.workspace.runs import Run


def kept_once(
    session: Session, draft: Draft, slot: str, reading: object, make: Callable[[], Run]
) -> tuple[Run | None, bool]:
    """The run, unless it has since been deleted; and whether it is new.

    It takes the place of the last made in that slot, which can be restored like anything deleted.
    """
    workspace = session.workspace
    with workspace.lock():
        last = Draft(workspace, draft.place).get(slot, {})
        before = next((run for run in workspace.runs() if run.id == last.get("run")), None)
        if last.get("reading") == repr(reading):
            return before, False
        earlier = {run.id for run in workspace.runs()}
        run = make()
        draft.set(
            {slot: {"reading": repr(reading), "run": run.id, "is_ours": run.id not in earlier}}
        )
        if before and before.id != run.id and last["is_ours"] and not before.request.published:
            data = before.data
            deleted.delete_run(workspace, before)
            if data and versions.history(workspace, data) == [data] and data != session.data:
                with suppress(StorageError):  # another run needs it
                    deleted.delete_data(workspace, [data], f"An earlier reading of {data.title}")
    return run, True
