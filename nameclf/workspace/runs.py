"""A run: what was asked for, how far it has come, and what came of it.

Each of a run's files has one writer, so nothing needs a lock but the claim that it is still alive.
"""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from filelock import FileLock, Timeout

from nameclf.errors import StorageError
from nameclf.home import write_atomically, writing
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.records import Record, new_folder, read_record, remove, write_record

if TYPE_CHECKING:
    from nameclf.classifier import Classifier

RECORD = "run.json"
MODEL = "model.nameclf"
REPLAY = "replay.npy"
_RESULT, _PROGRESS, _STOP, _CLAIM, _SPARE = "result.json", "progress.json", "stop", "claim", "spare"
_INTERRUPTED = "It was interrupted: nameclf was closed or killed before the run ended."

State = Literal["queued", "running", "done", "failed"]


@dataclass(frozen=True)
class Run:
    """A snapshot: what it has read, it remembers. Make another to see the latest."""

    folder: Path

    @classmethod
    def create(cls, parent: Path, request: Record) -> tuple[Self, FileLock]:
        """The run counts as alive while the lock is held. The system drops it if its holder dies."""
        run = cls(new_folder(parent))
        claim = FileLock(run.folder / _CLAIM, thread_local=False)
        try:
            with writing(run.folder):
                claim.acquire()
            write_atomically(run.folder / _SPARE, bytes(16384))  # room to report a full disk
            write_record(
                run.folder / RECORD, request | {"created": time.time(), "published": False}
            )
        except BaseException:
            claim.release()
            run.delete()
            raise
        return run, claim

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def request(self) -> Record:
        """`name`, `model`, `seed`, `settings`, `data` (None for an uploaded model) and more."""
        fields = ("name", "number", "model", "seed", "settings", "data", "created", "published")
        if (request := read_record(self.folder / RECORD, *fields)) is None:
            raise StorageError("It has been deleted.")
        return request

    @cached_property
    def result(self) -> Record | None:
        """None while it is alive. Otherwise an `error`; or `seconds`, `notes`, `scores` and more."""
        try:
            _ = self.request
            # In this order, since a run writes its result before it gives up its claim.
            if not (self.folder / _RESULT).exists() and self._claimed():
                return None
            return read_record(self.folder / _RESULT, "error") or {"error": _INTERRUPTED}
        except StorageError as error:
            return {"error": str(error)}

    @property
    def state(self) -> State:
        if self.result is None:
            return "running" if (self.folder / _PROGRESS).exists() else "queued"
        return "failed" if self.result["error"] else "done"

    @property
    def name(self) -> str:
        try:
            return self.request["name"]
        except StorageError:
            return f"unreadable run {self.id[:15]}"

    @property
    def parent(self) -> str | None:
        """The id of the run that this one retrained on edited data."""
        with suppress(StorageError):
            return self.request.get("parent")
        return None

    @property
    def data(self) -> StoredData | None:
        stored = self.request["data"]
        return StoredData(self.folder.parents[1] / "data" / stored) if stored else None

    def classifier(self) -> Classifier:
        return _classifier(self.folder)

    def progress(self) -> Record | None:
        """`fraction`, `seconds` and `histories`, once training has begun."""
        with suppress(OSError, ValueError):
            return json.loads((self.folder / _PROGRESS).read_bytes())
        return None

    def report(self, progress: Record) -> None:
        """Not flushed to the disk: it is worthless after a crash, and stale in a moment."""
        draft = self.folder / f"{_PROGRESS}.part"
        with suppress(OSError):
            draft.write_text(json.dumps(progress))
            draft.replace(self.folder / _PROGRESS)

    def finish(self, result: Record) -> None:
        litter = [_SPARE, *([MODEL, REPLAY] if result["error"] else [])]
        for path in (*(self.folder / name for name in litter), *self.folder.glob("*.part")):
            path.unlink(missing_ok=True)
        write_record(self.folder / _RESULT, result)
        with suppress(OSError):
            (self.folder / _PROGRESS).unlink()

    def stop(self) -> None:
        with writing(self.folder):
            (self.folder / _STOP).touch()

    @property
    def should_stop(self) -> bool:
        return (self.folder / _STOP).exists() or not (self.folder / RECORD).exists()

    def amend(self, **changes: Any) -> None:
        write_record(self.folder / RECORD, Run(self.folder).request | changes)

    def delete(self) -> None:
        remove(self.folder, RECORD)

    def _claimed(self) -> bool:
        # One prober at a time, or each would take the other's probe for the run's claim.
        with suppress(OSError), FileLock(self.folder.parent / "probe"):
            try:
                with FileLock(self.folder / _CLAIM, blocking=False):
                    return False
            except Timeout:
                return True
        return False


@lru_cache(maxsize=12)
def _classifier(folder: Path) -> Classifier:
    from nameclf.classifier import Classifier

    return Classifier.load(folder / MODEL)
