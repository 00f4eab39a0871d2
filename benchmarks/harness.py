"""What every benchmark shares: fresh processes, peak memory, and the table's rows."""

import multiprocessing
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[2] / "shared" / "data"
BOOK, NANA = DATA / "surnames_with_splits.csv", DATA / "nana.csv.gz"
BANKING = DATA / "banking77.csv.gz"


def apart[Result](job: Callable[..., Result], *arguments: Any) -> Result:
    """In a fresh process, so that nothing is cached and the peak memory is the job's own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(job, arguments)


def timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def peak_megabytes() -> float:
    """From Linux's own count: `getrusage` would include the peak of the parent process."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    ratio: float | None = None  # our time over the peer's
    targets: Mapping[str, bool] = field(default_factory=dict)

    def __str__(self) -> str:
        missed = [target for target, met in self.targets.items() if not met]
        verdict = f"**no**: {', '.join(missed)}" if missed else "yes" if self.targets else ""
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}"
        return f"| {self.work} | {self.ours} | {self.peer} | {ratio} | {', '.join(self.targets)} | {verdict} |"


def race(work: str, ours: float, peer: str, theirs: float, most: float) -> Row:
    """A row for two times, in seconds."""
    shown = "{:.2f} s".format if max(ours, theirs) >= 1 else lambda t: f"{1000 * t:.0f} ms"
    return Row(
        work,
        shown(ours),
        f"{peer}: {shown(theirs)}",
        ours / theirs,
        {f"ratio {most:g}": ours <= most * theirs},
    )
