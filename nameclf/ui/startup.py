"""Get the built-in model ready in the background, so that the first page paints at once."""

import gc
import threading
from concurrent.futures import Future
from pathlib import Path

from nameclf.home import home
from nameclf.workspace.builtin import builtin_run
from nameclf.workspace.runs import Run


class Startup:
    def __init__(self) -> None:
        self.trained: float | None = None  # the fraction, if the model has to be trained
        self._lock = threading.Lock()
        self._attempts: dict[Path, Future[Run]] = {}

    def begin(self) -> Future[Run]:
        """Tries again if the last attempt failed, or if its result has since been deleted."""
        with self._lock:
            last = self._attempts.get(home())
            if last is None or (
                last.done() and (last.exception() or not last.result().folder.exists())
            ):
                last = self._attempts[home()] = Future()
                threading.Thread(target=self._prepare, args=(last,), daemon=True).start()
            return last

    def ready(self) -> Run | None:
        last = self._attempts.get(home())
        return last.result() if last and last.done() and not last.exception() else None

    def _prepare(self, outcome: Future[Run]) -> None:
        try:
            run = builtin_run(lambda fraction: setattr(self, "trained", fraction))
        except Exception as error:
            outcome.set_exception(error)
        else:
            gc.freeze()  # later collections need not walk the libraries' millions of objects
            outcome.set_result(run)


STARTUP = Startup()
