"""A run: what was asked for, how far it has come, and what came of it.

Each of a run's files has one writer, so nothing needs a lock but the claim that it is still alive.
"""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import Field, PlainSerializer, PlainValidator

from nameclf.analysis.added import Added
from nameclf.analysis.scores import Scores
from nameclf.errors import StorageError
from nameclf.home import write_atomically, writing
from nameclf.model.history import History
from nameclf.workspace.cache import cached
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.records import Record, new_folder, remove

if TYPE_CHECKING:
    from nameclf.model.blend import Model

RECORD = "run.json"
MODEL = "model.nameclf"
FRAMES = "frames.jsonl"
REPLAY = "replay.npy"  # all that a run without frames has of its epochs
OUT_OF_FOLD = "folds.npy"
ANSWERS = "answers.npz"
PREDICTIONS = "predictions"  # in place of a preset, for a run that has answers and no model
SUSPECTS, GROWTH = "suspects.parquet", "growth.parquet"
_RESULT, _PROGRESS, _STOP, _CLAIM, _SPARE = "result.json", "progress.json", "stop", "claim", "spare"
_CONTROL = "control.json"
INTERRUPTED = "It was interrupted: nameclf was closed or killed before the run ended."

Pace = Literal["full", "slow", "steps"]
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
    parent: str | None = None  # the run that it retrains, scores or draws the learning curve of
    continues: bool = False  # from its parent's weights
    pace: Pace = "full"  # at first


class Result(Record, frozen=True):
    error: str | None
    seconds: float | None = None  # of training
    scores: Annotated[Scores, PlainValidator(_scores), PlainSerializer(Scores.to_json)] | None = (
        None
    )
    test_rows: str | None = None  # equal for runs that were scored on the same rows
    notes: list[str] = Field(default_factory=list)
    has_learned: bool = True  # false if it is no better than always giving the commonest class
    start: Added | None = None


class Status(Record, frozen=True):
    """How far a run has come."""

    fraction: float = 0
    seconds: float = 0
    left: float | None = None  # seconds
    stage: str = ""
    steps: int = 0
    is_paused: bool = False
    histories: list[History] = Field(default_factory=list)


class Control(Record, frozen=True):
    """What its viewer asks of a run that is under way. Asked twice, it is the same."""

    until: int | None = None  # it waits once it has taken so many steps
    is_slow: bool = False


@dataclass(frozen=True)
class Run:
    """A snapshot: what it has read, it remembers. `again` gives the latest.

    A check is a run too, kept in a folder apart: it trains models, but leaves only a table. With a
    parent it draws that run's learning curve, and without one it checks the labels.
    """

    folder: Path
    evenness: float | None = None  # with which its viewer uses the model, if not the model's own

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

    @property
    def is_check(self) -> bool:
        return self.folder.parent.name == "checks"

    @property
    def has_model(self) -> bool:
        with suppress(StorageError):
            return self.request.model != PREDICTIONS
        return True

    def again(self) -> Self:
        return replace(self)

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
            return Result.read(self.folder / _RESULT) or Result(error=INTERRUPTED)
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
            return self.request.name + (
                "" if self.evenness is None else f", {self.evenness:.0%} even"
            )
        except StorageError:
            return f"unreadable run {self.id[:15]}"

    @property
    def parent(self) -> str | None:
        with suppress(StorageError):
            return self.request.parent
        return None

    @property
    def data(self) -> StoredData | None:
        stored = self.request.data
        return StoredData(self.folder.parents[1] / "data" / stored) if stored else None

    def subjects(self) -> set[Hashable]:
        """Those of the cache's entries that are about this run."""
        with suppress(StorageError):
            return {self, self.folder, Run(self.folder), self.data}
        return set()

    def model(self) -> Model:
        model = _model(self.folder)
        return model if self.evenness is None else model.with_evenness(self.evenness)

    def model_file(self) -> bytes:
        from nameclf.model import modelfile

        return modelfile.dumps(self.model())

    def status(self) -> Status:
        with suppress(StorageError):
            return Status.read(self.folder / _PROGRESS) or Status()
        return Status()

    def report(self, status: Status) -> None:
        self._jot(_PROGRESS, status)

    def control(self) -> Control:
        with suppress(StorageError):
            if control := Control.read(self.folder / _CONTROL):
                return control
        pace = self.request.pace
        return Control(until=0 if pace == "steps" else None, is_slow=pace == "slow")

    def steer(self, **changes: Any) -> None:
        if not self.again().is_over:
            self._jot(_CONTROL, self.control().but(**changes))

    def _jot(self, name: str, record: Record) -> None:
        """Not flushed to the disk: it is worthless after a crash, and stale in a moment."""
        draft = self.folder / f"{name}.part"
        with suppress(OSError):
            draft.write_text(record.model_dump_json(), "utf-8")
            draft.replace(self.folder / name)

    def finish(self, result: Result) -> None:
        litter = [_SPARE, _CONTROL, *([MODEL, FRAMES, REPLAY, OUT_OF_FOLD] if result.error else [])]
        for path in (*(self.folder / name for name in litter), *self.folder.glob("*.part")):
            path.unlink(missing_ok=True)
        result.write(self.folder / _RESULT)
        with suppress(OSError):
            (self.folder / _PROGRESS).unlink()

    def tidy(self) -> None:
        """Clear up after a process that died with this run in hand."""
        if self.result.error == INTERRUPTED and not (self.folder / _RESULT).exists():
            self.fail(INTERRUPTED)

    def fail(self, error: str) -> None:
        self.finish(Result(error=error))

    def stop(self) -> None:
        with writing(self.folder):
            (self.folder / _STOP).touch()

    @property
    def should_stop(self) -> bool:
        return (self.folder / _STOP).exists() or not (self.folder / RECORD).exists()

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


@cached
def _model(folder: Path) -> Model:
    from nameclf.model import modelfile  # with torch, which the first paint can't wait for

    return modelfile.load(folder / MODEL)
