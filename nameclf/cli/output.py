"""Standard output that is written in full, or else stops the command and says why."""

import errno
import io
import os
import sys
from collections.abc import Buffer, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from nameclf.errors import StorageError

_CLOSED_PIPE = 141  # the status that a shell gives a program whose reader has left


class _Checked(io.RawIOBase):
    def __init__(self, target: Any) -> None:
        self.target, self.failed = target, False

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self.target.isatty()

    def fileno(self) -> int:
        return self.target.fileno()

    def write(self, content: Buffer) -> int:
        if self.failed:  # said once already
            return len(memoryview(content))
        try:
            if (written := self.target.write(content)) is None:
                raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        except OSError as error:
            self.failed = True
            if isinstance(error, BrokenPipeError):  # as after `| head`, which is no mistake
                raise SystemExit(_CLOSED_PIPE) from error
            raise StorageError(f"Could not write the output: {error.strerror}.") from error
        return written


@contextmanager
def checked_output() -> Iterator[None]:
    """A buffer goes on after a short write, which Python's unbuffered output would ignore."""
    if sys.stdout is None:
        raise StorageError("Could not write the output: standard output is closed.")
    sys.stdout.flush()
    raw = _Checked(getattr(sys.stdout.buffer, "raw", sys.stdout.buffer))
    # Names come in every script, and the locale's encoding may hold few.
    stream = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "replace", line_buffering=True)
    with redirect_stdout(stream):
        try:
            yield
        finally:
            stream.flush()
