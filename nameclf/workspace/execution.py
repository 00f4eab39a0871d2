"""Carry a run out: train, score and store. The app's workers and the command line both call this."""

import io
import logging
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from nameclf.analysis.comparison import rows_identity
from nameclf.analysis.scores import score
from nameclf.classifier import Classifier
from nameclf.data.dataset import Dataset
from nameclf.errors import NameclfError, TrainingError
from nameclf.home import write_atomically
from nameclf.training.history import Progress
from nameclf.workspace.records import Record
from nameclf.workspace.runs import MODEL, REPLAY, Run

_REPORT_EVERY = 0.15  # seconds


def execute(
    run: Run, data: Dataset | None = None, watch: Callable[[float], object] = lambda _: None
) -> Classifier:
    """Whatever goes wrong is recorded in the run before it is raised."""
    try:
        assert run.data is not None
        return _train(run, data or run.data.load(), watch)
    except NameclfError as error:
        run.finish({"error": str(error)})
        raise
    except MemoryError as error:
        failure = TrainingError("There was not enough memory. Try a smaller model or fewer rows.")
        run.finish({"error": str(failure)})
        raise failure from error
    except Exception:
        logging.getLogger(__name__).exception("Run %s failed", run.id)
        run.finish({"error": "It met an unexpected fault. The details are in nameclf's log."})
        raise


def _train(run: Run, data: Dataset, watch: Callable[[float], object]) -> Classifier:
    request, limits = run.request, run.request.get("limits") or {}
    classifier = Classifier(request["model"], seed=request["seed"], **request["settings"])
    started = time.monotonic()
    next_report, notes = 0.0, []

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
        run.report({"fraction": progress.fraction, "seconds": seconds, "histories": histories})
        watch(progress.fraction)
        # A long history takes longer to write, so it is written less often.
        next_report = seconds + max(_REPORT_EVERY, 30 * (time.monotonic() - started - seconds))
        if seconds > limits.get("seconds", seconds):
            notes[:] = [f"It was stopped at the limit of {limits['seconds']:,} seconds."]
        return bool(notes) or run.should_stop

    run.report({"fraction": 0.0, "seconds": 0.0, "histories": []})
    classifier.fit(data, observer=observe)
    replay = io.BytesIO()
    np.save(replay, classifier.replay_)
    write_atomically(run.folder / REPLAY, replay.getvalue())
    store(
        run, classifier, seconds=classifier.seconds_, notes=notes, **_test_scores(classifier, data)
    )
    return classifier


def _test_scores(classifier: Classifier, data: Dataset) -> Record:
    test = data.split("test")
    if not len(test):
        return {}
    return {"scores": score(classifier.evaluate(test)).to_json(), "test_rows": rows_identity(test)}


def store(run: Run, classifier: Classifier, **outcome: Any) -> None:
    classifier.save(run.folder / MODEL)
    result = {"error": None, "seconds": None, "scores": None, "test_rows": None} | outcome
    result["notes"] = [*classifier.trained.notes, *outcome.get("notes", ())]
    result["histories"] = [history.to_json() for history in classifier.history_]
    run.finish(result | {"finished": time.time()})
