"""Rows whose label is probably wrong."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from nameclf.analysis.predictions import NothingToScore, Predictions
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
    folds = 3 if len(data) > _LARGE else 5
    fold = np.random.default_rng(0).permutation(data.key_codes.max() + 1)[data.key_codes] % folds

    def observe(done: int, state: Progress) -> None:
        progress((done + state.fraction) / folds)

    parts = []
    for number in range(folds):
        held = pd.Series(fold == number, index=data.rows.index)
        rest = data.rows[~held]
        if not held.any() or rest["label"].nunique() < 2:
            continue
        watch = partial(observe, number)
        model = fit(
            Card(), rest["text"], rest["label"], rest.get("weight"), observer=watch, budget=budget
        ).model
        try:
            p = Predictions.of(model, data.where(held))
        except NothingToScore:
            continue
        suggested = np.array(p.classes, object)[p.guess]
        part = p.data.rows[["text", "label", "split"]].assign(
            suggested=suggested, doubt=(p.confidence - p.true_probability).astype(float)
        )
        # A class that the fold never trained on gets no probability, which says nothing of its rows.
        parts.append(part[~p.correct & (p.truth < len(model.classes))])
    if not parts:
        raise DataError("There are too few rows to check their labels against each other.")
    return pd.concat(parts).sort_values("doubt", ascending=False, kind="stable")
