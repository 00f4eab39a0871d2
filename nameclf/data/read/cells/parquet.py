"""Parquet, a batch at a time."""

import json
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from nameclf.data import limits
from nameclf.data.read.cells.frames import named_cells
from nameclf.data.read.files import File, damage_reported, damaged
from nameclf.data.read.grid import Grid


def read_parquet(file: File) -> Grid:
    return Grid(file.name, _blocks(file), named=True)


def _blocks(file: File) -> Iterator[pd.DataFrame]:
    with file.open() as stream, damage_reported(file.name):
        _check_size(stream, file.name)
        parquet = ParquetFile(stream, page_checksum_verification=True)
        classes = _class_names(parquet.schema_arrow)
        line = 1
        for batch in parquet.iter_batches() if parquet.metadata.num_rows else [parquet.read()]:
            batch.validate(full=True)
            frame = pa.table(batch).flatten().to_pandas(integer_object_nulls=True)
            for column in classes.keys() & set(frame.columns):
                frame[column] = [_named(value, classes[column]) for value in frame[column]]
            yield named_cells(frame, file.name, range(line, line + len(frame)))
            line += len(frame)
        if line - 1 != parquet.metadata.num_rows:
            raise damaged(file.name)


def _class_names(schema: pa.Schema) -> dict[str, dict[int, str]]:
    """Hugging Face stores classes as numbers, and their names in the file's metadata."""
    about = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    classes = {}
    for column, feature in (about.get("info", {}).get("features") or {}).items():
        kind = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if isinstance(kind, dict) and kind.get("_type") == "ClassLabel" and kind.get("names"):
            classes[column] = {-1: "", **dict(enumerate(kind["names"]))}  # -1 is unlabelled
    return classes


def _named(value: Any, names: dict[int, str]) -> Any:
    if isinstance(value, np.ndarray):
        return [_named(item, names) for item in value]
    return names.get(value, value)


def _check_size(stream: IO[bytes], name: str) -> None:
    """A text that repeats is stored once, so the size that the file declares is not enough."""
    # Arrow ends the whole process if it is asked about a damaged column chunk, so it never is.
    parquet = ParquetFile(stream)
    about = parquet.metadata
    limits.COLUMNS.check(about.num_columns, name)
    groups = map(about.row_group, range(about.num_row_groups))
    limits.check_unpacked(sum(group.total_byte_size for group in groups), name)
    columns = map(parquet.schema.column, range(about.num_columns))
    texts = [column.path for column in columns if column.physical_type == "BYTE_ARRAY"]
    try:
        _measure(ParquetFile(stream, read_dictionary=texts).iter_batches(), name)
    except OSError, NotImplementedError:  # texts stored as differences have no dictionary
        _measure(parquet.iter_batches(256), name)


def _measure(batches: Iterator[pa.RecordBatch], name: str) -> None:
    size = 0
    for batch in batches:
        size += sum(map(_decoded_size, batch.columns))
        limits.check_unpacked(size, name)


def _decoded_size(values: pa.Array) -> int:
    if isinstance(values, pa.DictionaryArray) and not pa.types.is_primitive(values.type.value_type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if isinstance(values, pa.StructArray):
        return sum(map(_decoded_size, values.flatten()))
    if isinstance(values, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _decoded_size(values.values)
    return values.nbytes
