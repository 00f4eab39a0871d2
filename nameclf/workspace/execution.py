"""Carry a run out: train, score and store. The app's workers and the command line both call this."""

import io
import logging
import time
from collections.abc import Callable, Sequence

import numpy as np

from nameclf.analysis.comparison import rows_identity
from nameclf.analysis.scores import score
from nameclf.classifier import Classifier
from nameclf.data.dataset import Dataset
from nameclf.errors import NameclfError, TrainingError
from nameclf.home import write_atomically
from nameclf.model.history import Progress
from nameclf.training.devices import needing_memory
from nameclf.workspace.runs import MODEL, REPLAY, Run

_REPORT_EVERY = 0.25  # seconds


def execute(
    run: Run, data: Dataset | None = None, watch: Callable[[float], object] = lambda _: None
) -> Classifier:
    """Whatever goes wrong is recorded in the run before it is raised."""
    try:
        assert run.data is not None
        with needing_memory("max_rows or width"):
            return _train(run, data or run.data.load(), watch)
    except NameclfError as error:
        run.finish({"error": str(error)})
        raise
    except Exception:
        logging.getLogger(__name__).exception("Run %s failed", run.id)
        run.finish({"error": "It met an unexpected fault. The details are in nameclf's log."})
        raise


def _train(run: Run, data: Dataset, watch: Callable[[float], object]) -> Classifier:
    request, limits = run.request, run.request.get("limits") or {}
    classifier = Classifier(request["model"], seed=request["seed"], **request["settings"])
    started = time.monotonic()
    next_report = 0.0
    notes: list[str] = []
    first: dict[str, tuple[float, float]] = {}

    def observe(progress: Progress) -> bool:
        nonlocal next_report
        seconds = time.monotonic() - started
        if seconds < next_report:
            return False
        if progress.weights > limits.get("weights", progress.weights):
            raise TrainingError(
                f"This model has {progress.weights:,} weights, and a visitor's may have "
                f"{limits['weights']:,}. Lower the width or the vocabulary cap."
            )
        histories = [history.to_json() for history in progress.histories]
        # Timed from the first step, since building the vocabulary does not recur.
        first_seconds, first_fraction = first.setdefault("step", (seconds, progress.fraction))
        gained = progress.fraction - first_fraction
        left = (seconds - first_seconds) / gained * (1 - progress.fraction) if gained > 0 else None
        run.report(
            {
                "fraction": progress.fraction,
                "seconds": seconds,
                "left": left,
                "histories": histories,
            }
        )
        watch(progress.fraction)
        # A long history takes longer to write, so it is written less often.
        next_report = seconds + max(_REPORT_EVERY, 30 * (time.monotonic() - started - seconds))
        if seconds > limits.get("seconds", seconds):
            notes[:] = [f"It was stopped at the limit of {limits['seconds']:,} seconds."]
        return bool(notes) or run.should_stop

    run.report({"fraction": 0.0, "seconds": 0.0, "left": None, "histories": []})
    classifier.fit(data, observer=observe)
    replay = io.BytesIO()
    np.save(replay, classifier.replay_)
    write_atomically(run.folder / REPLAY, replay.getvalue())
    store(run, classifier, data, classifier.seconds_, notes)
    return classifier


def store(
    run: Run,
    classifier: Classifier,
    data: Dataset | None,
    seconds: float | None,
    notes: Sequence[str] = (),
) -> None:
    """Score the model on the test rows, if there are any, and finish the run."""
    test = data and data.split("test")
    classifier.save(run.folder / MODEL)
    run.finish(
        {
            "error": None,
            "seconds": seconds,
            "scores": score(classifier.evaluate(test)).to_json() if test else None,
            "test_rows": rows_identity(test) if test else None,
            "notes": [*classifier.trained.notes, *notes],
        }
    )
