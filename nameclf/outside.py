"""Another model's predictions, from Python into the owner's workspace."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import Scores
from nameclf.data import load_dataset
from nameclf.data.answer_columns import AnswerColumns
from nameclf.data.answers import answers_in
from nameclf.errors import DataError
from nameclf.text.titles import unique_headers
from nameclf.training.inputs import as_texts
from nameclf.workspace import answers
from nameclf.workspace.store import Workspace


def add_predictions(
    texts: Iterable[str],
    labels: Iterable[Any],
    probabilities: ArrayLike,
    *,
    classes: Sequence[Any] | None = None,
    name: str = "predictions",
    scores: ArrayLike | None = None,
    ids: Iterable[Any] | None = None,
    columns: pd.DataFrame | None = None,
) -> Scores:
    """Score a model's answers, and keep them as a run that the app shows.

    `probabilities` has a column for each of `classes`, or is a DataFrame headed by them. In its
    place may stand a predicted label per row, with their `scores` if there are any. `ids` pair the
    rows with another run's, and `columns` are others to slice and filter by.
    """
    given, chosen = _answers(probabilities, classes, scores)
    rows = {"text": as_texts(texts), "label": as_texts(labels)}
    rows |= {} if ids is None else {"id": as_texts(ids)}
    if columns is not None:
        columns = pd.DataFrame(columns)
        headers = unique_headers(map(str, columns), rows)
        rows |= {header: as_texts(columns.iloc[:, place]) for place, header in enumerate(headers)}
    if len(sizes := {len(given), *map(len, rows.values())}) > 1:
        raise DataError(
            f"Give as many of everything as of texts, not {min(sizes):,} of one and {max(sizes):,} of another."
        )
    data = load_dataset(
        pd.DataFrame(rows), text_column="text", label_column="label", split_column=False
    )
    if len(data.skipped):
        line, reason, _ = data.skipped.iloc[0]
        raise DataError(f"Row {line:,} can't be scored: {reason}.")
    if len(data) < len(given):
        raise DataError("A row has neither a text nor a label.")
    found = answers_in(
        replace(data, name=name), given, replace(chosen, id="id" * (ids is not None))
    )
    run = answers.keep(Workspace.owners(), found.data, Predictions.given(found), name, found.notes)
    assert run.result.scores
    return run.result.scores


def _answers(
    given: Any, classes: Sequence[Any] | None, scores: Any
) -> tuple[pd.DataFrame, AnswerColumns]:
    given = list(given) if isinstance(given, Iterator) else given
    try:
        if np.ndim(given) == 1:
            cells = {"prediction": pd.array(as_texts(given), "str")}
            cells |= {} if scores is None else {"score": np.asarray(scores, float)}
            return pd.DataFrame(cells), AnswerColumns(
                prediction="prediction", score="score" * (scores is not None)
            )
        values = np.asarray(given, float)
    except (ValueError, TypeError) as error:
        raise DataError(
            "Give a row of numbers per text, or a label per text and as many scores."
        ) from error
    names = list(map(str, getattr(given, "columns", ()) if classes is None else classes))
    if not names or values.shape[1:] != (len(names),) or len(set(names)) < len(names):
        raise DataError("Name each column of probabilities once, in order: classes=model.classes_.")
    chosen = AnswerColumns(per_class=tuple(names)) if names[1:] else AnswerColumns(score=names[0])
    return pd.DataFrame(values, columns=names), chosen
