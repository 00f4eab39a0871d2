"""The queue of runs, and the worker processes that take from it.

It lives in an imported module, so widgets, page switches and refreshes don't disturb it.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from nameclf.errors import NameclfError
from nameclf.workspace.access import ROOM
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.runs import Run
from nameclf.workspace.store import Workspace

WORKERS = 2
LONGEST = 24  # runs waiting
_GRACE = 60  # seconds past its time limit, after which a run that has not stopped is killed
_CANCELLED = "It was cancelled before it began."
_KILLED = (
    "Its training process was killed, for running too long or for want of memory. "
    "Lower batch_size, width or max_rows."
)


class QueueFull(NameclfError):
    pass


class _Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[str] | None = None
        self.run: Run | None = None

    def start(self) -> subprocess.Popen[str]:
        if self.process is None or self.process.poll() is not None:
            self.close()
            niceness = 19 if ROOM.is_open else 0  # a room's pages come before one visitor's run
            self.process = subprocess.Popen(
                [sys.executable, "-m", "nameclf.workspace.worker", str(os.getpid()), str(niceness)],
                cwd=Path(__file__).parents[2],  # so that it imports this very package
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        return self.process

    def carry_out(self, run: Run, process: subprocess.Popen[str]) -> None:
        assert process.stdin
        assert process.stdout
        limits = run.request.limits
        deadline = threading.Timer(limits.seconds + _GRACE if limits else None, process.kill)  # type: ignore[arg-type]
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(OSError):
                print(json.dumps(str(run.folder)), file=process.stdin, flush=True)
            if not process.stdout.readline():
                process.wait()
                if not Run(run.folder).is_over:
                    run.fail(_KILLED)
        finally:
            deadline.cancel()

    def close(self) -> None:
        if self.process:
            self.process.kill()
            with suppress(OSError, ValueError):
                self.process.communicate()


class Queue:
    def __init__(self) -> None:
        self._waiting: list[tuple[Run, FileLock]] = []
        self._workers = [_Worker() for _ in range(WORKERS)]
        self._lock = threading.RLock()

    def warm(self) -> None:
        """Start a worker ahead of the click."""
        with self._lock:
            if not self._workers[0].run:
                self._workers[0].start()

    def submit(
        self,
        workspace: Workspace,
        data: StoredData,
        model: str,
        seed: int,
        settings: Mapping[str, Any],
        **more: Any,
    ) -> Run:
        data = workspace.own(data)
        with self._lock:
            alive = [run for run, _ in self._waiting] + [w.run for w in self._workers if w.run]
            mine = sum(run.folder.is_relative_to(workspace.root) for run in alive)
            if workspace.limits and mine >= workspace.limits.runs:
                raise QueueFull(
                    f"A visitor may have {workspace.limits.runs} runs under way at once."
                )
            if len(self._waiting) >= LONGEST:
                raise QueueFull(
                    f"The queue is full: {LONGEST} runs are waiting. Try again shortly."
                )
            run, claim = workspace.add_run(data, model, seed, settings, **more)
            self._waiting.append((run, claim))
            self._dispatch()
        return run

    def place(self, run: Run) -> int | None:
        """From 1, for a run that is waiting."""
        with self._lock:
            return next((n for n, (other, _) in enumerate(self._waiting, 1) if other == run), None)

    def stop(self, run: Run) -> None:
        """A run that has begun keeps its best model so far."""
        with self._lock:
            if (place := self.place(run)) is None:
                return run.stop()
            _, claim = self._waiting.pop(place - 1)
        try:
            run.fail(_CANCELLED)
        finally:
            claim.release()

    def abandon(self, workspace: Workspace) -> None:
        """End a workspace's runs at once, so that nothing writes to it while it is erased."""
        with self._lock:
            for run, _ in list(self._waiting):
                if run.folder.is_relative_to(workspace.root):
                    self.stop(run)
            for worker in self._workers:
                if (
                    worker.process
                    and worker.run
                    and worker.run.folder.is_relative_to(workspace.root)
                ):
                    worker.process.kill()
                    worker.process.wait()

    def close(self) -> None:
        with self._lock:
            while self._waiting:
                self._waiting.pop()[1].release()
            for worker in self._workers:
                worker.close()

    def _dispatch(self) -> None:
        for worker in self._workers:
            if self._waiting and not worker.run:
                process = worker.start()
                worker.run, claim = self._waiting.pop(0)
                threading.Thread(
                    target=self._see_through, args=(worker, process, claim), daemon=True
                ).start()

    def _see_through(
        self, worker: _Worker, process: subprocess.Popen[str], claim: FileLock
    ) -> None:
        assert worker.run
        try:
            with suppress(NameclfError, ValueError):  # deleted meanwhile, or the queue was closed
                worker.carry_out(worker.run, process)
        finally:
            claim.release()
            with self._lock:
                worker.run = None
                self._dispatch()


QUEUE = Queue()
