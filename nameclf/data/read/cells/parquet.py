"""Parquet, a batch at a time."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from nameclf.data.read.cells.frames import named_cells
from nameclf.data.read.files import File, check_unpacked, damaged
from nameclf.data.read.grid import Grid


def read_parquet(file: File) -> Grid:
    return Grid(file.name, _blocks(file), named=True)


def _blocks(file: File) -> Iterator[pd.DataFrame]:
    with file.open() as stream:
        try:
            parquet = pyarrow.parquet.ParquetFile(stream)
            about = parquet.metadata
            groups = map(about.row_group, range(about.num_row_groups))
            check_unpacked(sum(group.total_byte_size for group in groups), file.name)
            batches = parquet.iter_batches() if about.num_rows else [parquet.read()]
            line = 1
            for batch in batches:
                frame = batch.to_pandas(integer_object_nulls=True)
                yield named_cells(frame, file.name, range(line, line + len(frame)))
                line += len(frame)
        except (pa.ArrowException, OSError) as error:
            raise damaged(file.name) from error
