"""Reading and auditing a large file, against pandas.read_csv and against a tenth of the file.

    python benchmarks/reading.py [FILE.csv.gz]

Every measurement runs in a fresh process, so that its peak memory is its own.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from nameclf.data import load_dataset, read_names  # noqa: E402
from nameclf.data.audit import audit  # noqa: E402

MOST_TIMES_PANDAS = 15
MOST_GROWTH = 15  # for ten times the rows; quadratic growth would give a hundred
REPEATS = 3


def read_and_audit(path: Path) -> None:
    audit(load_dataset(path))


def stream_names(path: Path) -> None:
    for _ in read_names(path):
        pass


def write_tenth(path: Path, tenth: Path) -> None:
    pd.read_csv(path, dtype="str", na_filter=False)[::10].to_csv(tenth, index=False)


def peak_megabytes() -> float:
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def once(job: Callable[..., object], *paths: Path) -> tuple[float, float]:
    before, start = peak_megabytes(), time.perf_counter()
    job(*paths)
    return time.perf_counter() - start, peak_megabytes() - before


def apart(job: Callable[..., object], *paths: Path) -> tuple[float, float]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(once, (job, *paths))


def measure(title: str, job: Callable[..., object], path: Path) -> tuple[float, float]:
    seconds, megabytes = min(apart(job, path) for _ in range(REPEATS))
    print(f"{title:<28}{seconds:7.2f} s{megabytes:7.0f} MB")
    return seconds, megabytes


def main() -> int:
    path = Path(sys.argv[1]) if sys.argv[1:] else ROOT.parent / "shared/data/nana.csv.gz"
    with tempfile.TemporaryDirectory() as folder:
        tenth = Path(folder, "tenth.csv.gz")
        apart(write_tenth, path, tenth)
        baseline, _ = measure("pandas.read_csv", pd.read_csv, path)
        seconds, memory = measure("read and audit", read_and_audit, path)
        tenth_seconds, tenth_memory = measure("read and audit a tenth", read_and_audit, tenth)
        measure("stream for prediction", stream_names, path)
    ratios = [
        ("time against pandas", seconds / baseline, MOST_TIMES_PANDAS),
        ("time against a tenth", seconds / tenth_seconds, MOST_GROWTH),
        ("memory against a tenth", memory / max(tenth_memory, 1), MOST_GROWTH),
    ]
    for title, ratio, most in ratios:
        print(f"{title:<28}{ratio:7.1f} x  (at most {most})")
    return int(any(ratio > most for _, ratio, most in ratios))


if __name__ == "__main__":
    sys.exit(main())
