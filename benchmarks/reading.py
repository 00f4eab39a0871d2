"""Reading and auditing a large file, against pandas.read_csv and against a tenth of the file."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.harness import NANA, Row, apart, peak_megabytes, race, timed
from nameclf.data import load_dataset
from nameclf.data.audit import audit

MOST_GROWTH = 15  # for ten times the rows; quadratic growth would give a hundred


def _read_and_audit(path: Path) -> None:
    audit(load_dataset(path))


def _once(job: Callable[[Path], object], path: Path) -> tuple[float, float]:
    before = peak_megabytes()
    return timed(lambda: job(path)), peak_megabytes() - before


def _measure(job: Callable[[Path], object], path: Path) -> list[float]:
    return [median(each) for each in zip(*(apart(_once, job, path) for _ in range(3)), strict=True)]


def reading() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        tenth = Path(folder, "tenth.csv.gz")
        pd.read_csv(NANA, dtype="str", na_filter=False)[::10].to_csv(tenth, index=False)
        baseline, _ = _measure(pd.read_csv, NANA)
        whole, small = _measure(_read_and_audit, NANA), _measure(_read_and_audit, tenth)
    yield race("Read and audit NaNa", whole[0], "`pandas.read_csv`", baseline, 15)
    time, memory = (big / little for big, little in zip(whole, small, strict=True))
    yield Row(
        "Its growth from a tenth",
        f"time ×{time:.1f}, memory ×{memory:.1f}",
        targets={"linear": max(time, memory) <= MOST_GROWTH},
    )
