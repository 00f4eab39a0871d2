"""Load the built-in model in the background, so that the first page paints at once."""

import gc
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from nameclf.workspace.builtin import builtin_run
from nameclf.workspace.runs import Run


@cache
def warming_up() -> Future[Run]:
    return ThreadPoolExecutor(1).submit(_load)


def _load() -> Run:
    run = builtin_run()
    run.model()
    gc.freeze()  # later collections need not walk the libraries' millions of objects
    return run
