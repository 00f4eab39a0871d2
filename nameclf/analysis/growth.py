"""Would more rows help, and in which classes? Train on ever more of them, and score the same rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data.dataset import Dataset
from nameclf.errors import DataError
from nameclf.model.blend import Card
from nameclf.model.history import Progress
from nameclf.training.budget import Budget
from nameclf.training.fit import fit
from nameclf.training.presets import Shape, resolve
from nameclf.wording import listed

SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
HELPS, LEVEL, UNCLEAR = "more rows would help", "has levelled off", "too few rows to tell"
_BY_PROMISE = (HELPS, UNCLEAR, LEVEL)
_MOST_SCORED = 10_000
_WORTH_HAVING = 0.01  # of accuracy, for twice the rows
_SURE = 1.645  # standard errors, for 95% on one side


@dataclass(frozen=True, eq=False)
class Growth:
    """`trials` has a row per scored row and share: `share`, `name` (a number), `label`, whether
    it was `right`, and the training `rows` behind that answer, in all and of its class (`own_rows`)."""

    trials: pd.DataFrame

    @property
    def curve(self) -> pd.DataFrame:
        """Per size: training `rows`, `accuracy` with its 95% `margin`, and `balanced_accuracy`."""
        sizes = self.trials.groupby("share")
        recalls = self.trials.groupby(["share", "label"])["right"].mean()
        return pd.DataFrame(
            {
                "rows": sizes["rows"].mean().round().astype(int),
                "accuracy": sizes["right"].mean(),
                "margin": [1.96 * _error(t["right"].to_numpy(float), t["name"]) for _, t in sizes],
                "balanced_accuracy": recalls.groupby("share").mean(),
            }
        ).reset_index(drop=True)

    @property
    def classes(self) -> pd.DataFrame:
        """Per class: its training `rows`, its `recall`, the `gain` per doubling and the `outlook`."""
        rows = []
        for label, trials in self.trials.groupby("label"):
            last, (gain, _, outlook) = trials[trials["share"] == 1], _trend(trials)
            rows.append(
                (label, round(last["own_rows"].mean()), last["right"].mean(), gain, outlook)
            )
        table = pd.DataFrame(rows, columns=["label", "rows", "recall", "gain", "outlook"])
        order = np.lexsort((table["recall"], table["outlook"].map(_BY_PROMISE.index)))
        return table.iloc[order].reset_index(drop=True)

    @property
    def verdict(self) -> str:
        gain, error, outlook = _trend(self.trials)
        answer = {
            HELPS: "More rows would help",
            LEVEL: "More rows of this kind would add little",
            UNCLEAR: "These rows are too few to tell whether more would help",
        }[outlook]
        said = (
            f"{answer}: each of the last two doublings changed accuracy by {100 * gain:+.1f} points "
            f"(±{196 * error:.1f}), and the next usually brings less."
        )
        classes = self.classes
        if rising := classes.query("outlook == @HELPS")["label"].tolist():
            return f"{said} Still clearly gaining: {listed(rising, 5)}."
        weak = classes.query("outlook == @UNCLEAR and recall < recall.mean()")["label"].tolist()
        return f"{said} The most room is in {listed(weak[:3])}." if weak else said

    def __str__(self) -> str:
        return self.verdict


def _error(values: NDArray[np.float64], names: pd.Series) -> float:
    """The mean's standard error, with a name as the unit. A few that all agree still leave doubt."""
    codes, distinct = pd.factorize(names)
    spread = np.square(np.bincount(codes, values - values.mean())).sum() / len(values) ** 2
    return float(np.sqrt(spread + 0.25 / len(distinct) ** 2))


def _trend(trials: pd.DataFrame) -> tuple[float, float, str]:
    before, after = (trials[trials["share"] == share] for share in (SHARES[-3], SHARES[-1]))
    gains = (after["right"].to_numpy(float) - before["right"].to_numpy(float)) / 2
    gain, error = float(gains.mean()), _error(gains, after["name"])
    is_all_right = after["right"].all() and after["name"].nunique() >= 10
    if is_all_right or gain + _SURE * error < 2 * _WORTH_HAVING:
        return gain, error, LEVEL
    return gain, error, HELPS if gain > max(_SURE * error, _WORTH_HAVING) else UNCLEAR


def learning_curve(
    card: Card,
    data: Dataset,
    progress: Callable[[float], object] = lambda _: None,
    budget: Budget | None = None,
) -> Growth:
    """Scored on the validation rows, or on each fold of small data. Test rows are never used."""
    data = data.pooled()
    pairs, train = list(_held_out(data)), data.split("train")
    # The rows go to `fit` as lists, which don't say that they are `world`.
    shape = Shape.of(train.texts, len(data.class_counts), data.is_world)
    scratch = resolve(card.model, shape, card.settings)[0].start == "scratch"
    settings = {**card.settings, "max_rows": None} | ({"start": "scratch"} if scratch else {})
    card, trials, done = replace(card, settings=settings), [], 0.0
    for rest, held in pairs:
        places = _places(rest)
        for share in SHARES:
            rows, cost = rest.rows[places < share], share**0.5 / len(pairs)

            def observe(state: Progress, done: float = done, cost: float = cost) -> None:
                fraction = 0 if state.stage else state.fraction
                progress((done + cost * fraction) / sum(each**0.5 for each in SHARES))

            labels = rows["label"]
            model = fit(card, rows["text"], labels, rows.get("weight"), None, observe, budget).model
            guesses = np.array(model.labels, object)[model.probabilities(held.texts).argmax(1)]
            scored = pd.DataFrame({"name": held.keys, "label": held.rows["label"], "share": share})
            own_rows = scored["label"].map(labels.value_counts()).fillna(0)
            trials.append(
                scored.assign(right=guesses == scored["label"], rows=len(rows), own_rows=own_rows)
            )
            done += cost
    found = pd.concat(trials, ignore_index=True)
    return Growth(found.assign(name=pd.factorize(found["name"])[0]))


def _held_out(data: Dataset) -> Iterator[tuple[Dataset, Dataset]]:
    train, val = data.split("train"), data.split("val")
    if data.folds is not None:
        for fold in np.unique(data.folds):
            inside = pd.Series(data.folds == fold, train.rows.index)
            yield train.where(~inside), train.where(inside)
    elif len(val) and len(train):
        lots = np.random.default_rng(0).permutation(len(val))
        yield train, val.where(pd.Series(lots < _MOST_SCORED, val.rows.index))
    else:
        raise DataError("There are too few rows to draw a learning curve.")


def _places(data: Dataset) -> NDArray[np.float64]:
    """Per row, from 0 to 1, its name's place in a shuffle of its class. So each share holds the
    smaller ones, and some of every class."""
    lots = np.random.default_rng(0).permutation(data.key_codes.max() + 1)[data.key_codes]
    places = pd.Series(lots).groupby(data.label_codes).rank(method="dense")
    rounding = np.random.default_rng(1).random(len(data.class_counts))[data.label_codes]
    evenly = (places - 1 + rounding) / places.groupby(data.label_codes).transform("max")
    return evenly.where(places > 1, 0).to_numpy()
