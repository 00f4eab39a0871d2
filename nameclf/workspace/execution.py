"""Carry a run out: train, score and store. The app's workers and the command line both call this."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from nameclf.analysis.growth import learning_curve
from nameclf.analysis.suspects import likely_label_errors
from nameclf.data.dataset import Dataset
from nameclf.errors import NameclfError, TrainingError
from nameclf.home import write_atomically
from nameclf.model.blend import Card, Model
from nameclf.model.history import Progress
from nameclf.training import encoders
from nameclf.training.budget import Budget
from nameclf.training.devices import needing_memory
from nameclf.training.fit import fit
from nameclf.workspace import starts
from nameclf.workspace.filming import Filming
from nameclf.workspace.runs import GROWTH, SUSPECTS, Result, Run, Status
from nameclf.workspace.storing import store

_VISITORS_MEMORY = 2048  # megabytes
_REPORT_EVERY = 0.25  # seconds

type Watch = Callable[[float, str], object]  # told the fraction done, and the stage if not training


def execute(
    run: Run,
    watch: Watch = lambda *_: None,
    keep: Callable[[Model], object] = lambda _: None,
) -> None:
    """`keep` gets the model before it is stored, which may yet fail."""
    with _recording_faults(run):
        assert run.data is not None
        data, reporter, request = run.data.load(), _Reporter(run, watch), run.request
        card, budget = Card(request.model, request.seed, request.settings), _budget(run)
        if request.settings.get("start") == "sentences":
            starts.recall_encodings(run.data, encoders.sentence_encoder(may_download=not budget))
        if run.is_check:
            _check(run, card, data, reporter)
        else:
            earlier = _earlier(run) if request.continues else None
            labels, offset = (
                sorted(data.split("train").class_counts),
                earlier.histories[0].epochs_kept if earlier else 0,
            )
            filming = reporter.filming = Filming(run, labels, offset, reporter.waiting)
            fitted = fit(
                card, data, observer=reporter, budget=budget, onlooker=filming, earlier=earlier
            )
            keep(fitted.model)
            filming.finish(fitted)
            seconds = fitted.seconds - filming.paused - filming.slowed
            store(run, fitted.model, data, seconds, reporter.notes, fitted.out_of_fold)


def _earlier(run: Run) -> Model:
    parent = Run(run.folder.with_name(run.parent or ""))
    if parent.state != "done":
        raise TrainingError("The run that it was to continue has been deleted.")
    return parent.model().with_evenness(
        run.request.settings.get("evenness", parent.model().evenness)
    )


def _budget(run: Run) -> Budget | None:
    limits = run.request.limits
    return Budget(limits.weights, _VISITORS_MEMORY) if limits else None


@contextmanager
def _recording_faults(run: Run) -> Iterator[None]:
    """Whatever goes wrong is recorded in the run before it is raised."""
    try:
        with needing_memory("max_rows or width"):
            yield
    except NameclfError as error:
        run.fail(str(error))
        raise
    except Exception:
        logging.getLogger(__name__).exception("Run %s failed", run.id)
        run.fail("It met an unexpected fault. The details are in nameclf's log.")
        raise


class _Reporter:
    """Writes a run's status as it goes, and says when it should stop."""

    def __init__(self, run: Run, watch: Watch) -> None:
        self.run, self.watch = run, watch
        self.filming: Filming | None = None
        self.notes: list[str] = []
        self._started, self._next_report = time.monotonic(), 0.0
        self._began: dict[str, tuple[float, float]] = {}  # by stage: the time, and the fraction
        self._status = Status()
        run.report(self._status)

    def __call__(self, progress: Progress) -> bool:
        if time.monotonic() < self._next_report:
            return False
        paused, steps = (self.filming.paused, self.filming.steps) if self.filming else (0, 0)
        seconds, fraction = time.monotonic() - self._started - paused, progress.fraction
        # Timed from the first step, since building the vocabulary does not recur.
        since, begun_at = self._began.setdefault(progress.stage, (seconds, fraction))
        left = (
            (seconds - since) / (fraction - begun_at) * (1 - fraction)
            if fraction > begun_at
            else None
        )
        histories = [replace(history, step_loss=[]) for history in progress.histories]
        self._status = Status(
            fraction=fraction,
            seconds=seconds,
            left=left,
            stage=progress.stage,
            steps=steps,
            histories=histories,
        )
        self.run.report(self._status)
        self.watch(fraction, progress.stage)
        self._next_report = time.monotonic() + _REPORT_EVERY
        return self._should_stop()

    def waiting(self, steps: int, is_paused: bool) -> bool:
        if (steps, is_paused) != (self._status.steps, self._status.is_paused):
            self._status, self._next_report = self._status.but(steps=steps, is_paused=is_paused), 0
            self.run.report(self._status)
        return self._should_stop()

    def _should_stop(self) -> bool:
        """A visitor's time runs on in a pause, since it holds a worker."""
        limits = self.run.request.limits
        if limits and time.monotonic() - self._started > limits.seconds:
            self.notes[:] = [f"It was stopped at the limit of {limits.seconds:,} seconds."]
        return bool(self.notes) or self.run.should_stop


def _check(run: Run, card: Card, data: Dataset, reporter: _Reporter) -> None:
    def report(fraction: float) -> None:
        if reporter(Progress(fraction, [])):  # half-trained models would mislead
            raise TrainingError(" ".join(reporter.notes) or "It was stopped.")

    if run.parent:
        name, table = GROWTH, learning_curve(card, data, report, _budget(run)).trials
    else:
        name, table = SUSPECTS, likely_label_errors(data, report, _budget(run))
    write_atomically(run.folder / name, table.to_parquet(index=True))
    run.finish(Result(error=None))
