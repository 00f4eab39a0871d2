"""The queue of runs, and the worker processes that take from it.

It lives in an imported module, so widgets, page switches and refreshes don't disturb it.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from nameclf.errors import NameclfError
from nameclf.workspace.access import ROOM
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.runs import INTERRUPTED, Run
from nameclf.workspace.store import Workspace

WORKERS = 2
LONGEST = 24  # runs waiting, past which only a person's first is taken
_GRACE = 60  # seconds past its time limit, after which a run that has not stopped is killed
_SAME_CLICK = 2  # seconds within which the same request, though already done, is not a new one
_CANCELLED = "It was cancelled before it began."
_OVERRAN = "It was ended for running past the limit of {:,} seconds. Lower max_rows or batch_size."
_KILLED = (
    "Its training process was killed from outside, most likely for want of memory. "
    "Lower batch_size, width or max_rows."
)


class QueueFull(NameclfError):
    pass


@dataclass(frozen=True)
class _Job:
    workspace: Workspace
    run: Run
    claim: FileLock


class _Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[str] | None = None
        self.job: _Job | None = None
        self._cause = _KILLED  # should its process end

    def start(self) -> subprocess.Popen[str]:
        if self.process is None or self.process.poll() is not None:
            self._cause = _KILLED
            niceness = 19 if ROOM.is_open else 0  # a room's pages come before one visitor's run
            self._close_pipes()
            self.process = subprocess.Popen(
                [sys.executable, "-m", "nameclf.workspace.worker", str(os.getpid()), str(niceness)],
                cwd=Path(__file__).parents[2],  # so that it imports this very package
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                # Out of reach of a Ctrl-C that is meant for the server. A new session would be too,
                # but Linux shares the cores evenly between sessions, whatever their niceness.
                process_group=0,
            )
        return self.process

    def carry_out(self, run: Run, process: subprocess.Popen[str]) -> None:
        assert process.stdin
        assert process.stdout
        seconds = run.request.limits.seconds if run.request.limits else 0
        deadline = threading.Timer(seconds + _GRACE, self.kill, [_OVERRAN.format(seconds)])
        deadline.daemon = True
        if run.request.limits:
            deadline.start()
        try:
            with suppress(OSError):
                print(json.dumps(str(run.folder)), file=process.stdin, flush=True)
            if not process.stdout.readline():
                process.wait()
                if not run.again().is_over:
                    run.fail(self._cause)
        finally:
            deadline.cancel()

    def kill(self, cause: str) -> None:
        if self.process:
            self._cause = cause
            self.process.kill()
            self.process.wait()

    def close(self) -> None:
        self.kill(INTERRUPTED)
        self._close_pipes()

    def _close_pipes(self) -> None:
        with suppress(OSError, ValueError):
            if self.process:
                self.process.communicate()


class Queue:
    """People take turns, and in a room nobody holds more than one worker."""

    def __init__(self) -> None:
        self._waiting: list[_Job] = []
        self._workers = [_Worker() for _ in range(WORKERS)]
        self._served: dict[Path, float] = {}  # when each workspace's last run began
        self._lock = threading.RLock()

    def warm(self) -> None:
        """Start a worker ahead of the click."""
        with self._lock:
            if not self._workers[0].job:
                self._workers[0].start()

    def submit(
        self,
        workspace: Workspace,
        data: StoredData,
        model: str,
        seed: int,
        settings: Mapping[str, Any],
        parent: str | None = None,
        is_check: bool = False,
        **more: Any,
    ) -> Run:
        """Asked twice for the same run, it gives the first again. `more` are fields of its request."""
        with workspace.lock():
            data = workspace.own(data)
            asked = (data.id, model, seed, settings, parent)
            for run in workspace.checks() if is_check else workspace.runs():
                with suppress(NameclfError):
                    r = run.request
                    recent = run.state == "done" and time.time() - r.created < _SAME_CLICK
                    same = (r.data, r.model, r.seed, r.settings, r.parent) == asked
                    if same and (recent or not run.is_over) and not run.should_stop:
                        return run
            self._check_room(workspace)
            name = ("The learning curve" if parent else "The label check") if is_check else ""
            run, claim = workspace.add_run(
                data, model, seed, settings, name, parent, is_check, **more
            )
            with self._lock:
                self._waiting.append(_Job(workspace, run, claim))
                self._dispatch()
        return run

    def place(self, run: Run) -> int | None:
        """From 1, for a run that is waiting."""
        with self._lock:
            return next(
                (n for n, job in enumerate(self._in_turn(), 1) if job.run.id == run.id), None
            )

    def stop(self, run: Run) -> None:
        """A run that has begun keeps its best model so far."""
        with self._lock:
            job = next((job for job in self._waiting if job.run.id == run.id), None)
            if job is None:
                return None if run.again().is_over else run.stop()
            self._waiting.remove(job)
        try:
            run.fail(_CANCELLED)
        finally:
            job.claim.release()

    def abandon(self, workspace: Workspace) -> None:
        """End a workspace's runs at once, so that nothing writes to it while it is erased."""
        with self._lock:
            for job in list(self._waiting):
                if workspace.holds(job.run):
                    self.stop(job.run)
            for worker in self._workers:
                if worker.job and workspace.holds(worker.job.run):
                    worker.kill(INTERRUPTED)

    def close(self) -> None:
        with self._lock:
            while self._waiting:
                self._waiting.pop().claim.release()
            for worker in self._workers:
                worker.close()

    def _running(self) -> list[_Job]:
        return [worker.job for worker in self._workers if worker.job]

    def _check_room(self, workspace: Workspace) -> None:
        with self._lock:
            mine = sum(workspace.holds(job.run) for job in self._waiting + self._running())
            if workspace.limits and mine >= workspace.limits.runs:
                raise QueueFull(
                    f"A visitor may have {workspace.limits.runs} runs under way at once."
                )
            if mine and len(self._waiting) >= LONGEST:
                raise QueueFull(
                    f"The queue is full: {LONGEST} runs are waiting. Try again shortly."
                )

    def _in_turn(self) -> list[_Job]:
        """Everyone's first before anyone's second, and first of all those served longest ago."""
        ahead = Counter(job.workspace.root for job in self._running())

        def turn(job: _Job) -> tuple[int, float]:
            ahead[job.workspace.root] += 1
            return ahead[job.workspace.root], self._served.get(job.workspace.root, 0)

        return sorted(self._waiting, key=turn)

    def _dispatch(self) -> None:
        for job in self._in_turn():
            worker = next((worker for worker in self._workers if not worker.job), None)
            has_one = any(job.workspace.holds(other.run) for other in self._running())
            if worker and not (has_one and (ROOM.is_open or job.workspace.limits)):
                process, worker.job = worker.start(), job
                self._waiting.remove(job)
                self._served[job.workspace.root] = time.monotonic()
                threading.Thread(
                    target=self._see_through, args=(worker, job, process), daemon=True
                ).start()

    def _see_through(self, worker: _Worker, job: _Job, process: subprocess.Popen[str]) -> None:
        try:
            with suppress(NameclfError, ValueError):  # deleted meanwhile, or the queue was closed
                worker.carry_out(job.run, process)
        finally:
            job.claim.release()
            with self._lock:
                worker.job = None
                self._dispatch()


QUEUE = Queue()
