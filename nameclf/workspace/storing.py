"""Put a trained model into its run, with its scores."""

from collections.abc import Sequence

from nameclf.analysis.added import added_by
from nameclf.analysis.comparison import rows_identity
from nameclf.analysis.predictions import NothingToScore, Predictions
from nameclf.analysis.scores import Scores, score
from nameclf.data.dataset import Dataset
from nameclf.home import write_atomically
from nameclf.model.blend import Model
from nameclf.training.folds import OutOfFold
from nameclf.workspace import starts
from nameclf.workspace.runs import OUT_OF_FOLD, Result, Run


def store(
    run: Run,
    model: Model,
    data: Dataset | None,
    seconds: float | None,
    notes: Sequence[str] = (),
    folded: OutOfFold | None = None,
) -> None:
    starts.save_model(run, model)
    if folded:
        write_atomically(run.folder / OUT_OF_FOLD, folded.to_bytes())
    result = Result(error=None, seconds=seconds, notes=[*model.notes, *notes])
    if data:
        result = _judged(result, model, data, folded)
    if run.data and model.start:
        starts.keep_encodings(run.data, model.start.encoder)
    run.finish(result)


def _judged(result: Result, model: Model, data: Dataset, folded: OutOfFold | None) -> Result:
    """With its scores on the test rows or, where there are none, on the folds."""
    test, without = data.split("test"), None
    if folded and not test:
        test, without = data, folded.without_start
        p = Predictions.cross_validated(model, data, folded.probabilities)
    else:
        try:
            p = Predictions.of(model, test or data.split("val") or data)
        except NothingToScore as error:
            return result.but(notes=[*result.notes, str(error)])
    if model.start and test:
        without = model.without_start().probabilities(p.data.texts) if without is None else without
        result = result.but(start=added_by(model.start.encoder, p, without))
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
