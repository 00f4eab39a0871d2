"""One person's data sets and runs."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import FileLock

from nameclf.data.dataset import Dataset
from nameclf.errors import StorageError
from nameclf.home import folder, write_atomically, writing
from nameclf.workspace import datasets, runs
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.records import Record, folders_with, read_record, remove, write_record
from nameclf.workspace.runs import Run

if TYPE_CHECKING:
    from nameclf.classifier import Classifier


@dataclass(frozen=True)
class Limits:
    seconds: int  # of training, per run
    weights: int  # per model
    megabytes: int  # stored
    runs: int  # waiting or training at once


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
        return [run for run in self.runs() if run.state == "done" and run.request["published"]]

    def add_data(self, data: Dataset, previous: StoredData | None = None) -> StoredData:
        """Data that is already here, row for row, is not stored a second time."""
        digest = datasets.digest(data)
        for stored in self.datasets():
            with suppress(StorageError):
                if stored.record["digest"] == digest and stored.load():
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
            return any(other.record["previous"] == stored.id for other in self.datasets())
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
        **more: Any,
    ) -> tuple[Run, FileLock]:
        self._check_room(0)
        number = self._count_run()
        request = {
            "name": f"{model} {number}",
            "number": number,
            "model": model,
            "seed": seed,
            "settings": dict(settings),
            "data": stored and self.own(stored).id,
            "limits": self.limits and asdict(self.limits),
        }
        return Run.create(self.root / "runs", request | more)

    def add_model(self, classifier: Classifier, name: str, origin: Run | None = None) -> Run:
        """A model that is already trained: a variant of the run `origin`, or one without data."""
        from nameclf.workspace.execution import store

        self._check_room(len(classifier.to_bytes()))
        chosen = classifier.chosen_settings()
        if origin:  # a model file keeps only the name of a vectors file, and a run keeps its path
            chosen = origin.request["settings"] | {"evenness": classifier.trained.evenness}
        data = origin.data if origin else None
        seconds = (origin.result or {})["seconds"] if origin else None
        run, claim = self.add_run(data, classifier.model, classifier.seed, chosen, name=name)
        try:
            if origin and (origin.folder / runs.REPLAY).exists():
                write_atomically(
                    run.folder / runs.REPLAY, (origin.folder / runs.REPLAY).read_bytes()
                )
            store(run, classifier, data.load() if data else None, seconds)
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

    def state(self) -> Record:
        """What was last chosen, and the count of runs. Losing it loses nothing that matters."""
        with suppress(StorageError):
            return read_record(self.root / "state.json") or {}
        return {}

    def remember(self, **values: Any) -> None:
        with suppress(StorageError, OSError), FileLock(self.root / "state.lock"):
            write_record(self.root / "state.json", self.state() | values)

    def _count_run(self) -> int:
        with writing(self.root), FileLock(self.root / "count.lock"):
            number = self.state().get("runs", len(self.runs())) + 1
            self.remember(runs=number)
        return number

    def _check_room(self, more_bytes: int) -> None:
        if self.limits and self.megabytes() + more_bytes / 2**20 > self.limits.megabytes:
            raise StorageError(
                f"A visitor may store {self.limits.megabytes:,} MB, and this would go over. "
                "Delete a run or a data set first."
            )
