"""Carry a run out: train, score and store. The app's workers and the command line both call this."""

import io
import logging
import time
from collections.abc import Callable, Sequence

import numpy as np

from nameclf.analysis.comparison import rows_identity
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import score
from nameclf.data.dataset import Dataset
from nameclf.errors import NameclfError, TrainingError
from nameclf.home import write_atomically
from nameclf.model import modelfile
from nameclf.model.blend import Card, Model
from nameclf.model.history import Progress
from nameclf.training.devices import needing_memory
from nameclf.training.fit import fit
from nameclf.workspace.runs import MODEL, REPLAY, Result, Run, Status

_REPORT_EVERY = 0.25  # seconds


def execute(
    run: Run, data: Dataset | None = None, watch: Callable[[float], object] = lambda _: None
) -> Model:
    """Whatever goes wrong is recorded in the run before it is raised."""
    try:
        assert run.data is not None
        with needing_memory("max_rows or width"):
            return _train(run, data or run.data.load(), watch)
    except NameclfError as error:
        run.fail(str(error))
        raise
    except Exception:
        logging.getLogger(__name__).exception("Run %s failed", run.id)
        run.fail("It met an unexpected fault. The details are in nameclf's log.")
        raise


def _train(run: Run, data: Dataset, watch: Callable[[float], object]) -> Model:
    request, limits = run.request, run.request.limits
    started = time.monotonic()
    next_report = 0.0
    notes: list[str] = []
    first: dict[str, tuple[float, float]] = {}

    def observe(progress: Progress) -> bool:
        nonlocal next_report
        seconds = time.monotonic() - started
        if seconds < next_report:
            return False
        if limits and progress.weights > limits.weights:
            raise TrainingError(
                f"This model has {progress.weights:,} weights, and a visitor's may have "
                f"{limits.weights:,}. Lower the width or the vocabulary cap."
            )
        # Timed from the first step, since building the vocabulary does not recur.
        first_seconds, first_fraction = first.setdefault("step", (seconds, progress.fraction))
        gained = progress.fraction - first_fraction
        left = (seconds - first_seconds) / gained * (1 - progress.fraction) if gained > 0 else None
        run.report(
            Status(
                fraction=progress.fraction, seconds=seconds, left=left, histories=progress.histories
            )
        )
        watch(progress.fraction)
        # A long history takes longer to write, so it is written less often.
        next_report = seconds + max(_REPORT_EVERY, 30 * (time.monotonic() - started - seconds))
        if limits and seconds > limits.seconds:
            notes[:] = [f"It was stopped at the limit of {limits.seconds:,} seconds."]
        return bool(notes) or run.should_stop

    run.report(Status())
    fitted = fit(Card(request.model, request.seed, request.settings), data, observer=observe)
    replay = io.BytesIO()
    np.save(replay, fitted.replay)
    write_atomically(run.folder / REPLAY, replay.getvalue())
    store(run, fitted.model, data, fitted.seconds, notes)
    return fitted.model


def store(
    run: Run, model: Model, data: Dataset | None, seconds: float | None, notes: Sequence[str] = ()
) -> None:
    """Score the model on the test rows, if there are any, and finish the run."""
    test = data and data.split("test")
    modelfile.save(model, run.folder / MODEL)
    run.finish(
        Result(
            error=None,
            seconds=seconds,
            scores=score(Predictions.of(model, test)) if test else None,
            test_rows=rows_identity(test) if test else None,
            notes=[*model.notes, *notes],
        )
    )
