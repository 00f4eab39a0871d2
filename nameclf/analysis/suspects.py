"""Rows whose label is probably wrong."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from nameclf.analysis.predictions import Mask, NothingToScore, Predictions
from nameclf.data.dataset import Dataset
from nameclf.errors import DataError
from nameclf.model.blend import Card
from nameclf.model.history import Progress
from nameclf.training.budget import Budget
from nameclf.training.fit import fit

_LARGE = 100_000  # rows; three folds then leave plenty to train on


def likely_label_errors(
    data: Dataset,
    progress: Callable[[float], object] = lambda _: None,
    budget: Budget | None = None,
) -> pd.DataFrame:
    """Rows that a model trained without them gives another label, the most doubtful first.

    `doubt` is the probability of the `suggested` label less that of the given one. The folds keep
    a name's rows together, so a wrong label can't vouch for itself through a copy.
    """
    parts = []
    for p, trained in _out_of_fold(data, progress, budget):
        suggested = np.array(p.classes, object)[p.guess]
        part = p.data.rows[["text", "label", "split"]].assign(
            suggested=suggested, doubt=(p.confidence - p.true_probability).astype(float)
        )
        # A class that the fold never trained on gets no probability, which says nothing of its rows.
        parts.append(part[~p.correct & trained])
    if not parts:
        raise DataError("There are too few rows to check their labels against each other.")
    return pd.concat(parts).sort_values("doubt", ascending=False, kind="stable")


def _out_of_fold(
    data: Dataset, progress: Callable[[float], object], budget: Budget | None
) -> Iterator[tuple[Predictions, Mask]]:
    """Answers from models that never saw the rows, and whether they had met each row's class."""
    card = Card(settings={"start": "scratch"} if data.is_world else {})

    def observe(done: int, folds: int, state: Progress) -> None:
        progress((done + state.fraction) / folds)

    whole = replace(data, rows=data.rows.assign(split="train"))
    if whole.folds is not None:
        fitted = fit(card, whole, observer=partial(observe, 0, 1), budget=budget)
        assert fitted.out_of_fold
        p = Predictions.cross_validated(fitted.model, data, fitted.out_of_fold.probabilities)
        yield p, fitted.val.weights > 0
        return
    folds = 3 if len(data) > _LARGE else 5
    fold = np.random.default_rng(0).permutation(data.key_codes.max() + 1)[data.key_codes] % folds
    for number in range(folds):
        held = pd.Series(fold == number, index=data.rows.index)
        rest = data.rows[~held]
        if held.any() and rest["label"].nunique() > 1:
            rows, watch = (
                (rest["text"], rest["label"], rest.get("weight")),
                partial(observe, number, folds),
            )
            model = fit(card, *rows, observer=watch, budget=budget).model
            with suppress(NothingToScore):
                p = Predictions.of(model, data.where(held))
                yield p, p.truth < len(model.classes)
