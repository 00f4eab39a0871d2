"""A run's progress on its way to the observer, and a stop on its way back."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nameclf.errors import TrainingError
from nameclf.model.history import History, Observer, Progress
from nameclf.settings import Settings
from nameclf.text.titles import unique_headers
from nameclf.training.glimpse import Glimpse, Onlooker

_RELATIVE_COST = {"linear": 1, "bayes": 1, "mlp": 1, "embedding": 2, "cnn": 6, "rnn": 12}


class Watch:
    """Joins the members' steps into one stream of progress, and passes a stop back to all."""

    def __init__(
        self, plans: Sequence[Settings], observer: Observer | None, onlooker: Onlooker | None
    ) -> None:
        self.histories = [History(name) for name in unique_headers(plan.network for plan in plans)]
        self.costs = [_RELATIVE_COST[settings.network] for settings in plans]
        self.observer, self.onlooker = observer, onlooker
        self._glimpse: Glimpse | None = None  # of the first member
        self.stopped = False
        self.lock, self.turn = threading.Lock(), threading.Lock()

    def begin(self, history: History, glimpse: Glimpse) -> None:
        if self.onlooker and history is self.histories[0]:
            with self.lock:
                self._glimpse = glimpse
                self.onlooker(glimpse)

    def step(self, history: History) -> bool:
        first = self.histories[0]
        if self.onlooker and self._glimpse and (history is first or first.ending != "running"):
            with self.lock:  # its network is at rest: between its own steps, or done
                self.onlooker(self._glimpse)
        if self.observer:
            with self.lock:
                done = sum(c * h.fraction for c, h in zip(self.costs, self.histories, strict=True))
                if self.observer(Progress(done / sum(self.costs), self.histories)):
                    self.stopped = True
        return self.stopped

    def prepare(self, stage: str, fraction: float) -> None:
        """Slow work before the first step, when there is no model to keep."""
        if self.stopped or (self.observer and self.observer(Progress(fraction, [], stage))):
            raise TrainingError("It was stopped before training began.")

    @contextmanager
    def stop_on_interrupt(self) -> Iterator[None]:
        """Ctrl-C stops the run at the end of a step and keeps its model; a second one abandons it."""

        def stop(*_: object) -> None:
            self.stopped = True
            signal.signal(signal.SIGINT, signal.default_int_handler)

        ours = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if ours:
            signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            if ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)
