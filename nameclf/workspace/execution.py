"""Carry a run out: train, score and store. The app's workers and the command line both call this."""

import io
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from nameclf.analysis.comparison import rows_identity
from nameclf.analysis.predictions import NothingToScore, Predictions
from nameclf.analysis.scores import Scores, score
from nameclf.analysis.suspects import likely_label_errors
from nameclf.data.dataset import Dataset
from nameclf.errors import NameclfError, TrainingError
from nameclf.home import write_atomically
from nameclf.model import modelfile
from nameclf.model.blend import Card, Model
from nameclf.model.history import Progress
from nameclf.training.budget import Budget
from nameclf.training.devices import needing_memory
from nameclf.training.fit import Fitted, fit
from nameclf.workspace.runs import MODEL, REPLAY, SUSPECTS, Result, Run, Status

_VISITORS_MEMORY = 2048  # megabytes
_REPORT_EVERY = 0.25  # seconds


def execute(
    run: Run,
    data: Dataset | None = None,
    watch: Callable[[float], object] = lambda _: None,
    keep: Callable[[Model], object] = lambda _: None,
) -> None:
    """`keep` gets the model before it is stored, which may yet fail."""
    with _recording_faults(run):
        assert run.data is not None
        data, reporter = data or run.data.load(), _Reporter(run, watch)
        if run.is_check:
            _check_labels(run, data, reporter)
        else:
            request = run.request
            fitted = fit(
                Card(request.model, request.seed, request.settings),
                data,
                observer=reporter,
                budget=_budget(run),
            )
            keep(fitted.model)
            _store_fitted(run, fitted, data, reporter.notes)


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

    def __init__(self, run: Run, watch: Callable[[float], object]) -> None:
        self.run, self.watch = run, watch
        self.notes: list[str] = []
        self._started, self._next_report = time.monotonic(), 0.0
        self._first: tuple[float, float] | None = None
        run.report(Status())

    def __call__(self, progress: Progress) -> bool:
        seconds, fraction = time.monotonic() - self._started, progress.fraction
        if seconds < self._next_report:
            return False
        limits = self.run.request.limits
        # Timed from the first step, since building the vocabulary does not recur.
        since, begun_at = self._first = self._first or (seconds, fraction)
        left = (
            (seconds - since) / (fraction - begun_at) * (1 - fraction)
            if fraction > begun_at
            else None
        )
        self.run.report(
            Status(fraction=fraction, seconds=seconds, left=left, histories=progress.histories)
        )
        self.watch(fraction)
        # A long history takes longer to write, so it is written less often.
        self._next_report = seconds + max(
            _REPORT_EVERY, 30 * (time.monotonic() - self._started - seconds)
        )
        if limits and seconds > limits.seconds:
            self.notes[:] = [f"It was stopped at the limit of {limits.seconds:,} seconds."]
        return bool(self.notes) or self.run.should_stop


def _check_labels(run: Run, data: Dataset, reporter: _Reporter) -> None:
    def report(fraction: float) -> None:
        if reporter(Progress(fraction, [])):  # half-trained models would accuse sound labels
            raise TrainingError(" ".join(reporter.notes) or "It was stopped.")

    write_atomically(
        run.folder / SUSPECTS,
        likely_label_errors(data, report, _budget(run)).to_parquet(index=True),
    )
    run.finish(Result(error=None))


def _store_fitted(run: Run, fitted: Fitted, data: Dataset, notes: Sequence[str] = ()) -> None:
    replay = io.BytesIO()
    np.save(replay, fitted.replay)
    write_atomically(run.folder / REPLAY, replay.getvalue())
    store(run, fitted.model, data, fitted.seconds, notes)


def store(
    run: Run, model: Model, data: Dataset | None, seconds: float | None, notes: Sequence[str] = ()
) -> None:
    modelfile.save(model, run.folder / MODEL)
    run.finish(_judge(model, data, seconds, notes))


def _judge(
    model: Model, data: Dataset | None, seconds: float | None, notes: Sequence[str] = ()
) -> Result:
    """Score the model on the test rows, if there are any."""
    result = Result(error=None, seconds=seconds, notes=[*model.notes, *notes])
    if not data:
        return result
    test = data.split("test")
    try:
        p = Predictions.of(model, test or data.split("val") or data)
    except NothingToScore as error:
        return result.but(notes=[*result.notes, str(error)])
    scores = score(p)
    if not _beats_guessing(scores, len(p.data.class_counts)):
        advice = "Try a lower learning rate." if "learning_rate" in model.card.settings else ""
        said = f"It is no better than always giving the commonest class, which scores {scores.baseline:.1%}."
        result = result.but(has_learned=False, notes=[f"{said} {advice}".strip(), *result.notes])
    return result.but(scores=scores, test_rows=rows_identity(test)) if test else result


def _beats_guessing(scores: Scores, classes: int) -> bool:
    """A model that seeks out small classes may trail the baseline, and still have learned much."""

    def gain(value: float, blind: float) -> float:
        return (value - blind) / (1 - blind)

    return (
        classes == 1
        or gain(scores.accuracy.value, scores.baseline) > 0.05
        or gain(scores.balanced_accuracy.value, 1 / classes) > 0.15
    )
