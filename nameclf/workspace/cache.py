"""The server's one cache, bounded in bytes. An entry lasts while an open page is about its subject."""

import gc
import sys
import threading
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from types import FunctionType, ModuleType
from typing import Any, cast

import cachetools
import numpy as np
import pandas as pd
import pyarrow as pa
from cachetools.keys import hashkey

MOST_BYTES = 2 << 30
KEPT_SECONDS = 60
_SAMPLE = 50  # items, by which a long list is judged


def size_of(value: Any, counted: set[int]) -> int:
    """Roughly, with all that it refers to and that is not yet `counted`."""
    if id(value) in counted or isinstance(value, type | ModuleType | FunctionType):
        return 0
    counted.add(id(value))
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(size := getattr(value, "nbytes", None), int | np.integer):  # arrays and tensors
        return int(size)
    parts: Sequence[Any]
    if isinstance(value, Mapping):
        parts = list(value.values())
    else:
        parts = (
            value
            if isinstance(value, list | tuple)
            else list(getattr(value, "__dict__", {}).values())
        )
    stride = 1 + len(parts) // _SAMPLE if len(parts) > 4 * _SAMPLE else 1
    return sys.getsizeof(value) + stride * sum(size_of(part, counted) for part in parts[::stride])


# Something too large for the cache is still kept, or each click would load it again.
_ENTRIES: cachetools.TTLCache[tuple[Hashable, ...], Any] = cachetools.TTLCache(
    MOST_BYTES, KEPT_SECONDS, getsizeof=lambda value: min(size_of(value, set()), MOST_BYTES // 2)
)
_LOCK = threading.Condition()


def cached[Work: Callable[..., Any]](work: Work) -> Work:
    """By its positional arguments, of which the first is the subject. A second caller waits."""
    remember = cachetools.cached(_ENTRIES, lambda *more, **_: hashkey(work, *more), condition=_LOCK)
    return cast(Work, remember(work))


def keep(subjects: Collection[Hashable]) -> None:
    """Renew their entries, and weigh them again: they grow as more is worked out from them."""
    with _LOCK:
        for key in [key for key in _ENTRIES if key[1] in subjects]:
            if (value := _ENTRIES.get(key)) is not None:
                _ENTRIES[key] = value


def release() -> None:
    """Drop what has expired, and hand the memory that is free back to the system."""
    with _LOCK:
        _ENTRIES.expire()
    gc.collect()
    pa.system_memory_pool().release_unused()  # all that `malloc` holds, not only Arrow's
