"""Use the cores by running independent jobs side by side, each on one thread.

For matrices this small that is faster than torch's own threading, and runs that share a machine
don't spin waiting for each other. No thread count depends on the load, so neither does a result.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

CORES = os.process_cpu_count() or 1
_MOST_THREADS = 8  # beyond this they mostly wait for the interpreter


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(min(count, CORES))
    try:
        yield
    finally:
        torch.set_num_threads(before)


def side_by_side[Job, Result](work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """A single job runs in the caller's thread."""
    if len(jobs) < 2:
        return [work(job) for job in jobs]
    threads = min(CORES, _MOST_THREADS)
    with (
        torch_threads(1),
        ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool,
    ):
        return list(pool.map(work, jobs))
