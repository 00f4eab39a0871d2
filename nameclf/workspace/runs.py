"""A run: what was asked for, how far it has come, and what came of it.

Each of a run's files has one writer, so nothing needs a lock but the claim that it is still alive.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import Field, PlainSerializer, PlainValidator

from nameclf.analysis.scores import Scores
from nameclf.errors import StorageError
from nameclf.home import write_atomically, writing
from nameclf.model.history import History
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.records import Record, new_folder, remove

if TYPE_CHECKING:
    from nameclf.model.blend import Model

RECORD = "run.json"
MODEL = "model.nameclf"
REPLAY = "replay.npy"
_RESULT, _PROGRESS, _STOP, _CLAIM, _SPARE = "result.json", "progress.json", "stop", "claim", "spare"
_INTERRUPTED = "It was interrupted: nameclf was closed or killed before the run ended."

State = Literal["queued", "running", "done", "failed"]


def _scores(value: Any) -> Scores:
    return value if isinstance(value, Scores) else Scores.from_json(value)


@dataclass(frozen=True)
class Limits:
    seconds: int  # of training, per run
    weights: int  # per model
    megabytes: int  # stored
    runs: int  # waiting or training at once


class Request(Record, frozen=True):
    name: str
    number: int
    model: str
    seed: int
    settings: dict[str, Any]
    data: str | None  # its data's id; None for a model that came as a file
    created: float
    published: bool
    limits: Limits | None = None
    parent: str | None = None  # the id of the run that it retrained on edited data


class Result(Record, frozen=True):
    error: str | None
    seconds: float | None = None  # of training
    scores: Annotated[Scores, PlainValidator(_scores), PlainSerializer(Scores.to_json)] | None = (
        None
    )
    test_rows: str | None = None  # equal for runs that were scored on the same rows
    notes: list[str] = Field(default_factory=list)


class Status(Record, frozen=True):
    """How far a run has come."""

    fraction: float = 0
    seconds: float = 0
    left: float | None = None  # seconds
    histories: list[History] = Field(default_factory=list)


@dataclass(frozen=True)
class Run:
    """A snapshot: what it has read, it remembers. Make another to see the latest."""

    folder: Path

    @classmethod
    def create(cls, parent: Path, request: Request) -> tuple[Self, FileLock]:
        """The run counts as alive while the lock is held. The system drops it if its holder dies."""
        run = cls(new_folder(parent))
        claim = FileLock(run.folder / _CLAIM, thread_local=False)
        try:
            with writing(run.folder):
                claim.acquire()
            write_atomically(run.folder / _SPARE, bytes(16384))  # room to report a full disk
            request.write(run.folder / RECORD)
        except BaseException:
            claim.release()
            run.delete()
            raise
        return run, claim

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def request(self) -> Request:
        if (request := Request.read(self.folder / RECORD)) is None:
            raise StorageError("It has been deleted.")
        return request

    @cached_property
    def _ending(self) -> Result | None:
        try:
            _ = self.request
            # In this order, since a run writes its result before it gives up its claim.
            if not (self.folder / _RESULT).exists() and self._claimed():
                return None
            return Result.read(self.folder / _RESULT) or Result(error=_INTERRUPTED)
        except StorageError as error:
            return Result(error=str(error))

    @property
    def is_over(self) -> bool:
        return self._ending is not None

    @property
    def result(self) -> Result:
        """Empty until it is over."""
        return self._ending or Result(error=None)

    @property
    def state(self) -> State:
        if not self.is_over:
            return "running" if (self.folder / _PROGRESS).exists() else "queued"
        return "failed" if self.result.error else "done"

    @property
    def name(self) -> str:
        try:
            return self.request.name
        except StorageError:
            return f"unreadable run {self.id[:15]}"

    @property
    def parent(self) -> str | None:
        """The id of the run that this one retrained on edited data."""
        with suppress(StorageError):
            return self.request.parent
        return None

    @property
    def data(self) -> StoredData | None:
        stored = self.request.data
        return StoredData(self.folder.parents[1] / "data" / stored) if stored else None

    def model(self) -> Model:
        return _model(self.folder)

    def status(self) -> Status:
        with suppress(StorageError):
            return Status.read(self.folder / _PROGRESS) or Status()
        return Status()

    def report(self, status: Status) -> None:
        """Not flushed to the disk: it is worthless after a crash, and stale in a moment."""
        draft = self.folder / f"{_PROGRESS}.part"
        with suppress(OSError):
            draft.write_text(status.model_dump_json(), "utf-8")
            draft.replace(self.folder / _PROGRESS)

    def finish(self, result: Result) -> None:
        litter = [_SPARE, *([MODEL, REPLAY] if result.error else [])]
        for path in (*(self.folder / name for name in litter), *self.folder.glob("*.part")):
            path.unlink(missing_ok=True)
        result.write(self.folder / _RESULT)
        with suppress(OSError):
            (self.folder / _PROGRESS).unlink()

    def fail(self, error: str) -> None:
        self.finish(Result(error=error))

    def stop(self) -> None:
        with writing(self.folder):
            (self.folder / _STOP).touch()

    @property
    def should_stop(self) -> bool:
        return (self.folder / _STOP).exists() or not (self.folder / RECORD).exists()

    def amend(self, **changes: Any) -> None:
        Run(self.folder).request.but(**changes).write(self.folder / RECORD)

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
def _model(folder: Path) -> Model:
    from nameclf.model import modelfile  # with torch, which the first paint can't wait for

    return modelfile.load(folder / MODEL)
