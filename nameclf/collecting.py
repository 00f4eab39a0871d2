"""Python's garbage collector, in the processes that are nameclf's own."""

import atexit
import gc
import sys

_NEW_OBJECTS = 200_000  # between collections


def collect_seldom() -> None:
    """Walking torch's and pandas' objects, as they are imported and at exit, slows a short command."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(_leave_uncollected)


def _leave_uncollected() -> None:
    if "triton" not in sys.modules:  # which would report its objects as leaks
        gc.freeze()
