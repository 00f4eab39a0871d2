"""Film a run as it trains, answer those who watch names, and hold it back when its viewer asks."""

import math
import time
from collections import Counter
from collections.abc import Callable

import numpy as np

from nameclf.training.fit import Fitted
from nameclf.training.glimpse import Glimpse
from nameclf.workspace import film, offers, watching
from nameclf.workspace.runs import Run
from nameclf.workspace.store import Workspace

SLOW_SECONDS = 30  # that a run takes at least, at the slow pace
_EPOCHS_FILMED, _EVEN_FRAMES = 50, 12
_MOST_ANSWERS = 2 * film.MOST_FRAMES  # to one person
_LISTEN_EVERY, _NAP = 0.1, 0.02  # seconds
_LONGEST_GAP, _COST_SHARE = 1.0, 15  # a frame is due after so many seconds, and times its own cost


class Filming:
    """The run's onlooker. `waiting` is told when it pauses or goes on, and says whether to give up."""

    def __init__(
        self, run: Run, labels: list[str], offset: float, waiting: Callable[[int, bool], bool]
    ) -> None:
        self._run, self._labels, self._offset, self._waiting = run, labels, offset, waiting
        self.steps = -1  # of all members
        self.paused = self.slowed = 0.0  # seconds
        self._control = run.control()
        self._camera: film.Camera | None = None
        self._glimpse: Glimpse | None = None
        self._due: set[int] = set()
        self._filmed: list[int] = []  # the frames' steps
        self._answered: Counter[Workspace] = Counter()
        self._asked: dict[Workspace, list[str]] = {}
        self._next_listen = self._next_frame = self._last_step = 0.0

    def __call__(self, glimpse: Glimpse) -> None:
        self.steps += 1
        if not self._camera:
            self._begin(glimpse)
        now = time.monotonic()
        if now >= self._next_listen:
            self._listen(glimpse)
        if glimpse.step in self._due or now >= self._next_frame:
            self._shoot(glimpse)
        self._hold(glimpse)

    def finish(self, fitted: Fitted) -> None:
        """The last frame is the model that is kept: its best epoch, with its start and other members."""
        if not (self._camera and self._glimpse):
            return
        self._shoot(self._glimpse, is_last=True)
        chances = fitted.val_probabilities
        frame = self._camera.frame(chances.argmax(1)) | {"answers": self._camera.answers(chances)}
        accuracy = (
            {"val_accuracy": float((chances.argmax(1) == fitted.val.labels).mean())}
            if len(chances)
            else {}
        )
        film.append(self._run, frame | accuracy | {"step": self._filmed[-1], "is_final": True})

    def _begin(self, glimpse: Glimpse) -> None:
        self._glimpse, planned, per_epoch = glimpse, glimpse.planned_steps, glimpse.steps_per_epoch
        self._camera = film.Camera(self._labels, glimpse.val.labels, glimpse.val.texts)
        film.append(self._run, self._camera.header(per_epoch, planned, self._offset))
        epochs = planned // per_epoch
        stride = per_epoch * math.ceil(epochs / _EPOCHS_FILMED)
        # Most happens early, so frames are closer together there.
        early = np.geomspace(1, max(1, planned / 6), 6).round().astype(int)
        even = np.linspace(0, planned, _EVEN_FRAMES if epochs < 8 else 1).astype(int)
        self._due = {*range(0, planned + 1, stride), *early.tolist(), *even.tolist()}

    def _shoot(self, glimpse: Glimpse, is_last: bool = False) -> None:
        assert self._camera
        is_spare = (
            len(self._filmed) + sum(step > glimpse.step for step in self._due)
            < film.MOST_FRAMES - 2
        )
        if glimpse.step in self._filmed[-1:] or not (
            is_spare or is_last or glimpse.step in self._due
        ):
            self._next_frame = time.monotonic() + _LONGEST_GAP
            return
        began, scored = time.monotonic(), glimpse.scored()
        if frame := film.scores_of(scored.epoch):
            chances = (scored.scale * scored.scores).softmax(1).numpy()
            frame |= self._camera.frame(chances.argmax(1)) | {
                "answers": self._camera.answers(chances)
            }
            if not is_last:  # by then the network has gone back to its best epoch
                self._answer(glimpse, self._asked)
            film.append(self._run, frame)
        self._filmed.append(glimpse.step)
        cost = time.monotonic() - began
        self._next_frame = began + max(_LONGEST_GAP, _COST_SHARE * cost * (len(self._filmed) > 2))

    def _listen(self, glimpse: Glimpse) -> None:
        """A name that was just typed is answered at once, by the weights as they are."""
        self._control, before = self._run.control(), self._asked
        own, *followers = watching.watchers(self._run, self._run.again().request.published)
        watched = {workspace: list(watching.names(workspace)) for workspace in (own, *followers)}
        watched[own] += [offer.name for offer in offers.approved(own)]
        self._asked = {
            workspace: sorted({text for name in names for text in (name.typed, name.surname)})
            for workspace, names in watched.items()
            if names
        }
        if self._filmed:
            self._answer(
                glimpse, {w: texts for w, texts in self._asked.items() if texts != before.get(w)}
            )
        self._next_listen = time.monotonic() + (_NAP * 3 if self._is_held else _LISTEN_EVERY)

    def _answer(self, glimpse: Glimpse, asked: dict[Workspace, list[str]]) -> None:
        asked = {w: some for w, some in asked.items() if self._answered[w] < _MOST_ANSWERS}
        if not (texts := list({text for some in asked.values() for text in some})):
            return
        self._answered.update(asked.keys())
        chances, refusals = glimpse.answers(texts)
        found = film.best_three(chances.nan_to_num().numpy())
        answers = {text: refusals.get(row) or found[row] for row, text in enumerate(texts)}
        for workspace, some in asked.items():
            watching.record(
                workspace, self._run, glimpse.step, {text: answers[text] for text in some}
            )

    @property
    def _is_held(self) -> bool:
        return self._control.until is not None and self.steps >= self._control.until

    def _hold(self, glimpse: Glimpse) -> None:
        if self._is_held:
            self._shoot(glimpse)
            began = time.monotonic()
            while self._is_held and not self._waiting(self.steps, True):
                time.sleep(_NAP)
                if time.monotonic() >= self._next_listen:
                    self._listen(glimpse)
            self.paused += time.monotonic() - began
            self._waiting(self.steps, False)
        elif self._control.is_slow and glimpse.step == self.steps:
            spare = (
                self._last_step + min(1, SLOW_SECONDS / glimpse.planned_steps) - time.monotonic()
            )
            time.sleep(max(0, spare))
            self.slowed += max(0, spare)
        self._last_step = time.monotonic()
