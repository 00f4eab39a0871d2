"""A model's answers beside the true labels: what every analysis starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data.dataset import Dataset
from nameclf.data.split import FOLDS
from nameclf.errors import DataError
from nameclf.wording import percent

if TYPE_CHECKING:
    from nameclf.model.blend import Model

Mask = NDArray[np.bool_]


class NothingToScore(DataError):
    pass


@dataclass(frozen=True, eq=False)
class Predictions:
    data: Dataset  # the rows that got an answer
    classes: list[str]  # the model's, then any of the data's that it lacks and so always gets wrong
    probabilities: NDArray[np.float32]  # (rows, classes)
    seen: Mask  # whether the name was a training row
    # The other rows, which no score or analysis counts: `text`, `label` and the `reason`.
    unanswered: pd.DataFrame = field(default_factory=pd.DataFrame)
    met: Mask | None = None  # whether the model's start had met the name, where that is known
    folds: int | None = None  # if each answer is from a model that trained without its fold

    @classmethod
    def cross_validated(
        cls, model: Model, data: Dataset, probabilities: NDArray[np.float32]
    ) -> Self:
        seen = np.zeros(len(data), bool)
        return cls(data, model.labels, probabilities, seen, met=model.met(data.texts), folds=FOLDS)

    @classmethod
    def of(cls, model: Model, data: Dataset) -> Self:
        if not len(data):
            raise NothingToScore("There are no rows to score.")
        probabilities, refusals = model.answers(data.texts)
        if len(refusals) == len(data):
            raise NothingToScore(f"The model has no answer for any of these rows: {refusals[0]}.")
        refused = sorted(refusals)
        unanswered = data.rows.iloc[refused][["text", "label"]].assign(
            reason=[refusals[n] for n in refused]
        )
        if refused:
            answered = ~data.rows.index.to_series().isin(unanswered.index)
            data, probabilities = data.where(answered), probabilities[answered.to_numpy()]
        lacking = sorted(data.class_counts.keys() - set(model.labels))
        if lacking:
            probabilities = np.pad(probabilities, ((0, 0), (0, len(lacking))))
        return cls(
            data,
            model.labels + lacking,
            probabilities,
            model.seen(data.texts),
            unanswered,
            model.met(data.texts),
        )

    def __len__(self) -> int:
        return len(self.data)

    @cached_property
    def truth(self) -> NDArray[np.intp]:
        return pd.Index(self.classes).get_indexer(list(self.data.class_counts))[
            self.data.label_codes
        ]

    @cached_property
    def guess(self) -> NDArray[np.intp]:
        return self.probabilities.argmax(1)

    @cached_property
    def correct(self) -> Mask:
        return self.guess == self.truth

    @cached_property
    def confidence(self) -> NDArray[np.float32]:
        return self.probabilities[np.arange(len(self)), self.guess]

    @cached_property
    def true_probability(self) -> NDArray[np.float32]:
        return self.probabilities[np.arange(len(self)), self.truth]

    @cached_property
    def true_place(self) -> NDArray[np.intp]:
        """Where the true class stands in the ranking, from 1. Ties count against it."""
        place = (self.probabilities >= self.true_probability[:, None]).sum(1)
        return np.where(
            self.correct, 1, np.where(self.true_probability > 0, place, np.maximum(place, 4))
        )

    def cell(self, true: str, predicted: str) -> Mask:
        return (self.truth == self.classes.index(true)) & (
            self.guess == self.classes.index(predicted)
        )

    def shifted(self, shift: NDArray[np.float32]) -> Self:
        """With `shift` added to the log-probabilities of the model's classes."""
        scaled = self.probabilities * np.pad(np.exp(shift), (0, len(self.classes) - len(shift)))
        return replace(self, probabilities=scaled / scaled.sum(1, keepdims=True))

    def merged(self, into: Mapping[str, str]) -> Self:
        """With some classes taken as others, in the labels and the answers alike."""
        if not into:
            return self
        places, classes = pd.factorize(pd.Index([into.get(name, name) for name in self.classes]))
        data = replace(self.data, rows=self.data.rows.replace({"label": dict(into)}))
        sums = self.probabilities @ np.eye(len(classes), dtype=np.float32)[places]
        return replace(self, data=data, classes=classes.tolist(), probabilities=sums)

    def table(self, keep: Mask | None = None, most: int | None = None) -> pd.DataFrame:
        """Rows with their answers and other columns, most confident first, on the data's index."""
        rows = np.arange(len(self)) if keep is None else np.flatnonzero(keep)
        rows = rows[np.argsort(-self.confidence[rows], kind="stable")][:most]
        probabilities, names = self.probabilities[rows], np.array(self.classes, object)
        best = np.argsort(-probabilities, axis=1, kind="stable")[:, :3]
        shares = np.take_along_axis(probabilities, best, axis=1)
        table = self.data.rows.iloc[rows][["text", "label"]].assign(
            predicted=names[self.guess[rows]],
            confidence=self.confidence[rows].astype(float).round(4),
            ranking=[
                ", ".join(map("{} {}".format, labels, map(percent, chances), strict=True))
                for labels, chances in zip(names[best].tolist(), shares.tolist(), strict=True)
            ],
        )
        return self.data.with_extras(table)
