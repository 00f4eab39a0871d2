"""One person's data sets and runs."""

import hashlib
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import FileLock

from nameclf.data.dataset import Dataset
from nameclf.errors import StorageError
from nameclf.home import folder, write_atomically, writing
from nameclf.workspace import datasets, runs
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.records import Record, folders_with, remove
from nameclf.workspace.runs import Limits, Request, Run

if TYPE_CHECKING:
    from nameclf.model.blend import Model


class State(Record, frozen=True):
    """What was last chosen, and the count of runs. Losing it loses nothing that matters."""

    data: str = ""
    run: str = ""
    pending: str = ""  # the run last started, until it is done
    runs: int | None = None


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

    def published(self) -> list[Run]:
        return [run for run in self.runs() if run.state == "done" and run.request.published]

    def add_data(self, data: Dataset, previous: StoredData | None = None) -> StoredData:
        """Data that is already here, row for row, is not stored a second time."""
        digest = datasets.digest(data)
        for stored in self.datasets():
            with suppress(StorageError):
                if stored.record.digest == digest and stored.load():
                    return stored
        self._check_room(0)
        stored = StoredData.create(self.root / "data", data, digest, previous)
        try:
            self._check_room(0)
        except StorageError:
            remove(stored.folder, datasets.RECORD)
            raise
        return stored

    def own(self, stored: StoredData) -> StoredData:
        """The data itself if it is in this workspace, and otherwise a copy that is."""
        if stored.folder.is_relative_to(self.root):
            return stored
        return self.add_data(stored.load(), stored)

    def has_versions(self, stored: StoredData) -> bool:
        """Whether any data set was edited from this one. One that can't be read may have been."""
        try:
            return any(other.record.previous == stored.id for other in self.datasets())
        except StorageError:
            return True

    def delete_data(self, stored: StoredData) -> None:
        for run in self.runs():
            if run.state != "failed" and run.data == stored:
                raise StorageError(
                    "A run was trained on this data. Delete the run first, on Compare."
                )
        remove(stored.folder, datasets.RECORD)

    def add_run(
        self,
        stored: StoredData | None,
        model: str,
        seed: int,
        settings: Mapping[str, Any],
        name: str = "",
        parent: str | None = None,
    ) -> tuple[Run, FileLock]:
        self._check_room(0)
        number = self._count_run()
        request = Request(
            name=name or f"{model} {number}",
            number=number,
            model=model,
            seed=seed,
            settings=dict(settings),
            data=self.own(stored).id if stored else None,
            created=time.time(),
            published=False,
            limits=self.limits,
            parent=parent,
        )
        return Run.create(self.root / "runs", request)

    def add_model(self, model: Model, name: str, origin: Run | None = None) -> Run:
        """A model that is already trained: a variant of the run `origin`, or one without data."""
        from nameclf.model import modelfile
        from nameclf.workspace.execution import store

        self._check_room(len(modelfile.dumps(model)))
        chosen = model.card.settings
        if origin:  # a model file keeps only the name of a vectors file, and a run keeps its path
            chosen = origin.request.settings | {"evenness": model.evenness}
        data = origin.data if origin else None
        seconds = origin.result.seconds if origin else None
        run, claim = self.add_run(data, model.card.model, model.card.seed, chosen, name)
        try:
            if origin and (origin.folder / runs.REPLAY).exists():
                write_atomically(
                    run.folder / runs.REPLAY, (origin.folder / runs.REPLAY).read_bytes()
                )
            store(run, model, data.load() if data else None, seconds)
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
        if not path.exists():
            self._check_room(len(content))
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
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
        with suppress(StorageError, OSError), FileLock(self.root / "state.lock"):
            self.state().but(**values).write(self.root / "state.json")

    def _count_run(self) -> int:
        with writing(self.root), FileLock(self.root / "count.lock"):
            number = (self.state().runs or len(self.runs())) + 1
            self.remember(runs=number)
        return number

    def _check_room(self, more_bytes: int) -> None:
        if self.limits and self.megabytes() + more_bytes / 2**20 > self.limits.megabytes:
            raise StorageError(
                f"A visitor may store {self.limits.megabytes:,} MB, and this would go over. "
                "Delete a run or a data set first."
            )
