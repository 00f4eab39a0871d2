"""One person's data sets and runs."""

import hashlib
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import FileLock
from pydantic import Field

from nameclf.data.dataset import Dataset
from nameclf.errors import StorageError
from nameclf.home import folder, write_atomically, writing
from nameclf.workspace import datasets, runs, starts
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.records import Record, folders_with, remove
from nameclf.workspace.runs import Limits, Request, Run

if TYPE_CHECKING:
    from nameclf.model.blend import Model


DELETION, DRAFT = "deleted.json", "draft.json"
_ENTRIES = {
    "data": datasets.RECORD, "runs": runs.RECORD, "checks": runs.RECORD, "deleted": DELETION, "drafts": DRAFT,
}  # fmt: skip


class State(Record, frozen=True):
    """What was last chosen, and the count of runs. Without it, the newest of everything is."""

    data: str = ""
    run: str = ""
    pending: str = ""  # the run last started, until it is done
    runs: int | None = None
    versions: dict[str, str] = Field(default_factory=dict)  # each data set's current one
    evenness: dict[str, float] = Field(default_factory=dict)  # by run, where it was changed
    approved: dict[str, bool] = Field(default_factory=dict)  # the presenter's verdicts, by offer


@dataclass(frozen=True)
class Workspace:
    root: Path
    limits: Limits | None = None

    @classmethod
    def owners(cls) -> Self:
        return cls(folder("workspace"))

    def datasets(self) -> list[StoredData]:
        return [StoredData(path) for path in folders_with(self.root / "data", datasets.RECORD)]

    def runs(self) -> list[Run]:
        return [Run(path) for path in folders_with(self.root / "runs", runs.RECORD)]

    def checks(self) -> list[Run]:
        return [Run(path) for path in folders_with(self.root / "checks", runs.RECORD)]

    def published(self) -> list[Run]:
        return [run for run in self.runs() if run.state == "done" and run.request.published]

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Held for every change, by tabs and processes alike. Its holder may take it again."""
        with writing(self.root):
            self.root.mkdir(parents=True, exist_ok=True)
            with FileLock(self.root / "lock", is_singleton=True):
                yield

    def add_data(self, data: Dataset, previous: StoredData | None = None) -> StoredData:
        """Data that is already here, row for row, is not stored a second time."""
        data = data.pooled()
        digest = datasets.digest(data)
        family = previous.family if previous and self.holds(previous) else None
        with self.lock():
            for stored in self.datasets():
                with suppress(StorageError):
                    if (
                        stored.record.digest == digest
                        and family in (None, stored.family)
                        and stored.load()
                    ):
                        return stored
            self.make_room(0)
            stored = StoredData.create(self.root / "data", data, digest, previous)
            try:
                self.make_room(0)
            except StorageError:
                remove(stored.folder, datasets.RECORD)
                raise
        return stored

    def holds(self, thing: Run | StoredData) -> bool:
        return thing.folder.is_relative_to(self.root)

    def own(self, stored: StoredData) -> StoredData:
        """The data itself if it is in this workspace, and otherwise a copy that is."""
        if self.holds(stored):
            return stored
        return self.add_data(stored.load(), stored)

    def add_run(
        self,
        stored: StoredData | None,
        model: str,
        seed: int,
        settings: Mapping[str, Any],
        name: str = "",
        parent: str | None = None,
        is_check: bool = False,
        **more: Any,
    ) -> tuple[Run, FileLock]:
        with self.lock():
            if stored and not stored.exists:
                raise StorageError("This data set has been deleted.")
            self.make_room(0)
            number = 0 if is_check else (self.state().runs or len(self.runs())) + 1
            request = Request(
                name=name or f"{model} {number}",
                number=number,
                model=model,
                seed=seed,
                settings=dict(settings),
                data=self.own(stored).id if stored else None,
                created=time.time(),
                limits=self.limits,
                parent=parent,
                published=more.pop("published", False),
                **more,
            )
            if number:
                self.remember(runs=number)
            return Run.create(self.root / ("checks" if is_check else "runs"), request)

    def amend(self, run: Run, **changes: Any) -> None:
        with self.lock():
            run.again().request.but(**changes).write(run.folder / runs.RECORD)

    def add_model(self, model: Model, name: str, origin: Run | None = None) -> Run:
        """A model that is already trained: a variant of the run `origin`, or one without data."""
        from nameclf.training.folds import OutOfFold
        from nameclf.workspace.storing import store

        self.make_room(starts.bytes_needed(self.root, model))
        chosen = model.card.settings
        if origin:  # a model file keeps only the name of a vectors file, and a run keeps its path
            chosen = origin.request.settings | {"evenness": model.evenness}
        data = origin.data if origin else None
        seconds = origin.result.seconds if origin else None
        run, claim = self.add_run(data, model.card.model, model.card.seed, chosen, name)
        try:
            for record in (runs.FRAMES, runs.REPLAY):
                if origin and (origin.folder / record).exists():
                    write_atomically(run.folder / record, (origin.folder / record).read_bytes())
            folded = None
            if origin and (path := origin.folder / runs.OUT_OF_FOLD).exists():
                shift = model.prior_shift(Run(origin.folder).model().evenness, model.evenness)
                folded = OutOfFold.read(path).shifted(shift)
            store(run, model, data.load() if data else None, seconds, folded=folded)
        except StorageError:
            run.delete()
            raise
        finally:
            claim.release()
        return Run(run.folder)

    def add_vectors(self, name: str, content: bytes) -> Path:
        """Stored under a name of our own making, whatever the upload was called."""
        stem = "".join(
            c if c.isascii() and (c.isalnum() or c in ".-_") else "_" for c in name[-60:]
        )
        path = self.root / "vectors" / f"{hashlib.sha256(content).hexdigest()[:8]}-{stem}"
        with self.lock():
            if not path.exists():
                self.make_room(len(content))
                path.parent.mkdir(exist_ok=True)
                write_atomically(path, content)
        return path

    def megabytes(self) -> float:
        total = 0
        for path in self.root.rglob("*"):
            with suppress(OSError):
                total += path.stat().st_size
        return total / 2**20

    def state(self) -> State:
        with suppress(StorageError):
            return State.read(self.root / "state.json") or State()
        return State()

    def remember(self, **values: Any) -> None:
        """A dictionary is merged into the one that is there, less the entries set to None."""
        with self.lock():
            state = self.state()
            for name, value in values.items():
                if isinstance(value, dict):
                    merged = getattr(state, name) | value
                    values[name] = {key: each for key, each in merged.items() if each is not None}
            state.but(**values).write(self.root / "state.json")

    def make_room(self, more_bytes: int) -> None:
        """For a visitor near their limit, what they deleted longest ago goes for good."""
        with self.lock():
            self._tidy()
            deleted = folders_with(self.root / "deleted", DELETION)
            while self.limits and self.megabytes() + more_bytes / 2**20 > self.limits.megabytes:
                if not deleted or more_bytes / 2**20 > self.limits.megabytes:
                    raise StorageError(
                        f"A visitor may store {self.limits.megabytes:,} MB, and this would go over. "
                        "Delete a run or a data set first."
                    )
                remove(deleted.pop(), DELETION)
                self._tidy()

    def _tidy(self) -> None:
        """Entries are made under the lock, so one that lacks its record was cut short by a kill."""
        for kind, record in _ENTRIES.items():
            for entry in (self.root / kind).glob("*/"):
                if not (entry / record).exists():
                    remove(entry, record)
        alive = []
        for run in (*self.runs(), *self.checks()):
            run.tidy() if run.is_over else alive.append(run.folder)
        for part in self.root.rglob("*.part"):
            if part.parent not in alive:
                part.unlink(missing_ok=True)
        if not alive:
            starts.drop_unused(self.root)
