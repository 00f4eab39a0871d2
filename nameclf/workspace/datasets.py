"""Stored versions of data sets."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import pandas as pd
import pyarrow as pa

from nameclf.data.dataset import Dataset
from nameclf.errors import StorageError
from nameclf.home import write_atomically
from nameclf.training.presets import Shape
from nameclf.workspace.cache import cached
from nameclf.workspace.records import Record, new_folder, remove

RECORD = "data.json"
_TABLES = ("rows", "extras", "skipped")
_FACTS = ("name", "text_column", "label_column", "split_source", "notes", "changes")


class DataRecord(Record, frozen=True):
    name: str
    text_column: str
    label_column: str
    split_source: Literal["file", "made"]
    notes: tuple[str, ...]
    changes: tuple[str, ...]
    digest: str
    rows: int
    shape: Shape  # of its training rows
    previous: str | None  # the id of the version that it was edited from
    edited_test_rows: list[int]
    ancestors: tuple[str, ...] | None = None  # oldest first, so that deleting one breaks no chain


@dataclass(frozen=True)
class StoredData:
    folder: Path

    @classmethod
    def create(cls, parent: Path, data: Dataset, digest: str, previous: StoredData | None) -> Self:
        """`previous` is the version that this one was edited from."""
        folder = new_folder(parent)
        ancestors = (
            (*previous.ancestors, previous.id)
            if previous and previous.folder.parent == parent
            else ()
        )
        record = DataRecord(
            **{fact: getattr(data, fact) for fact in _FACTS},
            digest=digest,
            rows=len(data),
            shape=_shape_of(data),
            previous=ancestors[-1] if ancestors else None,
            ancestors=ancestors,
            edited_test_rows=_edited_test_rows(previous, data) if previous else [],
        )
        try:
            for table in _TABLES:
                content = getattr(data, table).to_parquet(index=True, write_page_checksum=True)
                write_atomically(folder / f"{table}.parquet", content)
            record.write(folder / RECORD)
        except BaseException:
            remove(folder, RECORD)
            raise
        return cls(folder)

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def record(self) -> DataRecord:
        record = DataRecord.read(self.folder / RECORD)
        if record is None:
            raise StorageError("This data set has been deleted.")
        return record

    @property
    def title(self) -> str:
        try:
            edits = len(self.record.changes)
        except StorageError:
            return f"unreadable data {self.id[:15]}"
        return self.record.name + (f" (version {edits + 1})" if edits else "")

    @property
    def exists(self) -> bool:
        return (self.folder / RECORD).exists()

    @cached_property
    def ancestors(self) -> tuple[str, ...]:
        """The ids of the versions that led to this one. Some may have been deleted since."""
        try:
            if self.record.ancestors is not None or not self.record.previous:
                return self.record.ancestors or ()
            return (*self._sibling(self.record.previous).ancestors, self.record.previous)
        except StorageError:
            return ()

    @property
    def family(self) -> str:
        """What all versions of one data set share: the first one's id."""
        return (*self.ancestors, self.id)[0]

    @property
    def previous(self) -> Self | None:
        """The nearest earlier version that is still there."""
        return next((v for v in map(self._sibling, reversed(self.ancestors)) if v.exists), None)

    def record_ancestors(self) -> None:
        """For a record that names only its parent, before any of the chain is deleted."""
        if self.ancestors and self.record.ancestors is None:
            self.record.but(ancestors=self.ancestors).write(self.folder / RECORD)

    def _sibling(self, id: str) -> Self:
        return type(self)(self.folder.with_name(id))

    @property
    def shape(self) -> Shape:
        shape = self.record.shape
        return _measured(self) if shape.is_short is None else shape

    def same_as(self, other: StoredData) -> bool:
        with suppress(StorageError):
            return self.record.digest == other.record.digest
        return False

    def load(self) -> Dataset:
        return _load(self)


@cached
def _load(stored: StoredData) -> Dataset:
    facts = {fact: getattr(stored.record, fact) for fact in _FACTS}
    try:
        tables = {
            table: pd.read_parquet(
                stored.folder / f"{table}.parquet", page_checksum_verification=True
            )
            for table in _TABLES
        }
    except (OSError, pa.ArrowException, ValueError) as error:
        raise StorageError("The stored copy of this data set is damaged. Load it again.") from error
    return Dataset(**tables, **facts)


def _shape_of(data: Dataset) -> Shape:
    return Shape.of(data.split("train").texts, len(data.class_counts), data.is_world)


@cached
def _measured(stored: StoredData) -> Shape:
    return _shape_of(stored.load())


def _edited_test_rows(previous: StoredData, data: Dataset) -> list[int]:
    """Test rows relabelled or dropped since the data was read: a score on them is no longer blind."""
    before = previous.load()
    test = (before if before.is_cross_validated else before.split("test")).rows
    changed = test.index[test["label"] != data.rows["label"].reindex(test.index)]
    return sorted({*previous.record.edited_test_rows, *changed.tolist()})


def digest(data: Dataset) -> str:
    summary = hashlib.sha256(repr([getattr(data, fact) for fact in _FACTS]).encode())
    for table in _TABLES:
        columns = pa.Table.from_pandas(getattr(data, table), preserve_index=True).combine_chunks()
        summary.update(repr(columns.column_names).encode())
        for batch in columns.to_batches():
            summary.update(batch.serialize())
    return summary.hexdigest()
