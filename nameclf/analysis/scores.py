"""How good a model is, and how sure we can be of that."""

from dataclasses import astuple, dataclass
from statistics import NormalDist
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.analysis.predictions import Predictions
from nameclf.wording import counted

TITLES = {
    "accuracy": "Accuracy",
    "unseen_accuracy": "Accuracy, unseen",
    "new_accuracy": "Accuracy, new to the start too",
    "top3": "Top-3 accuracy",
    "macro_f1": "Macro-F1",
    "balanced_accuracy": "Balanced accuracy",
    "ece": "Calibration error",
}
BINS = 15
_RESAMPLES = 400
_MOST_BLOCKS = 1000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Scores:
    rows: int
    accuracy: Estimate
    top3: Estimate | None  # as with any score, None where the answers can't give it
    macro_f1: Estimate
    balanced_accuracy: Estimate
    ece: Estimate | None
    unseen_rows: int | None
    unseen_accuracy: Estimate | None  # on names that were not training rows
    baseline: float  # the accuracy of always giving these rows' commonest label
    unanswered: int | None = None  # further rows, which got no answer; None in old records
    folds: int | None = None  # if the rows were cross-validated
    met_rows: int | None = None  # of the unseen rows, those that the model's start had met
    new_accuracy: Estimate | None = None  # on the other unseen rows

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        intervals = values["intervals"]
        estimates: dict[str, Any] = {
            name: Estimate(values[name], *intervals[name]) for name in intervals
        }
        plain = {
            name: value for name, value in values.items() if name not in ("intervals", "method")
        }
        return cls(**plain | estimates)

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Those that these rows can give, by their names in TITLES."""
        return {name: getattr(self, name) for name in TITLES if getattr(self, name)}

    @property
    def left_out(self) -> str:
        """A sentence on the rows that got no answer, if there are any."""
        count = self.unanswered
        return (
            f"Not counted, since the model gives no answer: {counted(count, 'more row')}."
            if count
            else ""
        )

    @property
    def method(self) -> str | None:
        """How the answers were made, unless they are simply the model's own."""
        return f"cross-validation in {self.folds} folds, by name" if self.folds else None

    @property
    def on_the_start(self) -> str:
        """A sentence on what the start knew of the unseen rows, if that is known."""
        if self.met_rows is None or not self.unseen_rows:
            return ""
        met = "The built-in model, which it starts from, had met"
        if not self.new_accuracy:
            return f"{met} all the unseen rows' names."
        if not self.met_rows:
            return f"{met} none of the unseen rows' names."
        return (
            f"{met} the names of {self.met_rows:,} of the {self.unseen_rows:,} unseen rows. "
            f"On the other {self.unseen_rows - self.met_rows:,}, it is right on {self.new_accuracy.value:.1%}."
        )

    def table(self) -> list[tuple[str, ...]]:
        """As it is printed: each score's title, its value, and its interval's ends."""
        rows = [
            (TITLES[name], *(shown(name, value) for value in astuple(estimate)))
            for name, estimate in self.estimates.items()
        ]
        return [*rows, ("Always the commonest class", f"{self.baseline:.1%}", "", "")]

    def to_json(self) -> dict[str, Any]:
        estimates = self.estimates
        return vars(self) | {
            **{name: estimate.value for name, estimate in estimates.items()},
            "method": self.method,
            "intervals": {
                name: [estimate.low, estimate.high] for name, estimate in estimates.items()
            },
        }


def shown(name: str, value: float) -> str:
    return f"{value:.3f}" if name == "ece" else f"{value:.1%}"


def score(p: Predictions) -> Scores:
    """The intervals come from resampling whole names, since repeats of a name are not new evidence."""
    names = p.data.key_codes
    block = names % _MOST_BLOCKS
    blocks, classes = int(block.max()) + 1, len(p.classes)
    drawn = np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), _RESAMPLES)
    draws: Floats = np.vstack([np.ones(blocks), drawn])  # the first "resample" is the data itself

    def totals(values: Any, by: Any = 0, size: int = 1) -> Floats:
        """(resamples, size): the sum of `values` for each value of `by`."""
        return draws @ np.bincount(block * size + by, values, blocks * size).reshape(blocks, size)

    def no_narrower(resampled: Floats, rows: int) -> Estimate:
        """Resampling finds no doubt in ten right out of ten, so an interval is at least Wilson's."""
        found = _estimate(resampled)
        low, high = wilson(round(found.value * rows), rows)
        return Estimate(found.value, min(found.low, low), max(found.high, high))

    def share(hits: NDArray[np.bool_], among: NDArray[np.bool_]) -> Estimate:
        return no_narrower(
            totals(hits & among)[:, 0] / np.maximum(totals(among)[:, 0], 1), int(among.sum())
        )

    everything = np.ones(len(p), bool)
    true, guessed = totals(None, p.truth, classes), totals(None, p.guess, classes)
    right = totals(p.correct, p.truth, classes)
    unseen, ece = ~everything if p.seen is None else ~p.seen, None
    if p.has_confidence:
        gaps = totals(p.correct - p.confidence.astype(float), _bins(p), BINS)
        ece = _estimate(np.abs(gaps).sum(1) / true.sum(1))
    new = ~everything if p.met is None else unseen & ~p.met
    return Scores(
        rows=len(p),
        accuracy=share(p.correct, everything),
        top3=share(p.true_place <= 3, everything) if p.has_top3 else None,
        macro_f1=no_narrower(_class_mean(2 * right, true + guessed, true), len(p)),
        balanced_accuracy=no_narrower(_class_mean(right, true, true), len(p)),
        ece=ece,
        unseen_rows=None if p.seen is None else int(unseen.sum()),
        unseen_accuracy=share(p.correct, unseen) if unseen.any() else None,
        baseline=float(true[0].max() / len(p)),
        unanswered=len(p.unanswered),
        folds=p.folds,
        met_rows=None if p.met is None else int((p.met & unseen).sum()),
        new_accuracy=share(p.correct, new) if new.any() else None,
    )


def wilson(hits: int, rows: int) -> tuple[float, float]:
    """The 95% interval of a share. SciPy has it too, but takes longer to import than most runs."""
    square = NormalDist().inv_cdf(0.975) ** 2
    reach = (square * (hits * (rows - hits) / rows + square / 4)) ** 0.5
    low, high = ((hits + square / 2 + each) / (rows + square) for each in (-reach, reach))
    return (low if hits else 0.0), (high if hits < rows else 1.0)


def _estimate(values: Floats) -> Estimate:
    """The resamples' spread, laid around the measured value: resampling biases F1 and `ece`."""
    low, middle, high = np.quantile(values[1:], [0.025, 0.5, 0.975])
    value = float(values[0])
    return Estimate(
        value, max(0.0, float(value - (middle - low))), min(1.0, float(value + high - middle))
    )


def _class_mean(above: Floats, below: Floats, rows: Floats) -> Floats:
    """Over the classes that have rows. An answer outside them still costs the row's own class."""
    return (above / np.maximum(below, 1)).sum(1) / (rows > 0).sum(1)


def _bins(p: Predictions) -> NDArray[np.intp]:
    return np.minimum((p.confidence * BINS).astype(np.intp), BINS - 1)


def per_class(p: Predictions) -> pd.DataFrame:
    """Largest class first. A score that has no rows to stand on is missing, not zero."""

    def count(classes: NDArray[np.intp]) -> pd.Series:
        return pd.Series(np.bincount(classes, minlength=len(p.classes)))

    true, guessed, right = count(p.truth), count(p.guess), count(p.truth[p.correct])
    table = pd.DataFrame(
        {
            "label": p.classes,
            "rows": true,
            "recall": right / true,
            "precision": right / guessed,
            "f1": (2 * right / (true + guessed)).where(true > 0),
            "top3": count(p.truth[p.true_place <= 3]) / true,
        }
    )
    table = table if p.has_top3 else table.drop(columns="top3")
    return table[true + guessed > 0].sort_values(
        "rows", ascending=False, kind="stable", ignore_index=True
    )


def reliability(p: Predictions) -> pd.DataFrame:
    """Per band of confidence: `confidence`, `accuracy` and `rows`."""
    rows = pd.DataFrame({"confidence": p.confidence, "accuracy": p.correct}).groupby(_bins(p))
    return rows.mean().assign(rows=rows.size()).reset_index(drop=True)


def coverage(p: Predictions) -> pd.DataFrame:
    """Answering only at or above each `threshold`: the `coverage`, and the `accuracy` there."""
    percent = np.minimum((p.confidence * 100).astype(int), 99)
    answered = np.bincount(percent, minlength=100)[::-1].cumsum()[::-1]
    right = np.bincount(percent, p.correct, 100)[::-1].cumsum()[::-1]
    accuracy = pd.Series(right) / answered
    return pd.DataFrame(
        {"threshold": np.arange(100) / 100, "coverage": answered / len(p), "accuracy": accuracy}
    )
