"""A model's answers beside the true labels: what every analysis starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data.answers import Answers
from nameclf.data.dataset import Dataset
from nameclf.data.label_map import rows_to_score
from nameclf.data.split import FOLDS
from nameclf.errors import DataError
from nameclf.wording import percent

if TYPE_CHECKING:
    from nameclf.model.blend import Model

Mask = NDArray[np.bool_]
PER_ROW = ("probabilities", "seen", "met", "ranked", "chances")


class NothingToScore(DataError):
    pass


@dataclass(frozen=True, eq=False)
class Predictions:
    data: Dataset  # the rows that got an answer
    classes: list[str]  # the model's, then any of the data's that it lacks and so always gets wrong
    # (rows, classes). Another program's answers may lack them, and give only `ranked`.
    probabilities: NDArray[np.float32] | None
    seen: Mask | None  # whether the name was a training row, if that is known
    # The other rows, which no score or analysis counts: `text`, `label` and the `reason`.
    unanswered: pd.DataFrame = field(default_factory=pd.DataFrame)
    met: Mask | None = None  # whether the model's start had met the name, where that is known
    folds: int | None = None  # if each answer is from a model that trained without its fold
    ranked: NDArray[np.int16] | None = None  # (rows, places): the classes given; -1 past the last
    chances: NDArray[np.float32] | None = None  # of the first places of `ranked`
    is_outside: bool = False  # whether the model's training rows are not in the same data set
    id_column: str = ""  # of the data's other columns, one that identifies a row

    @classmethod
    def given(cls, answers: Answers, all_rows: bool = False) -> Self:
        """On the rows that their file marks as test rows or, if it marks none, on all."""
        data = answers.data
        whole = cls(
            data, answers.classes, answers.probabilities, None,
            ranked=answers.ranked, chances=answers.chances, is_outside=True, id_column=answers.id_column,
        )  # fmt: skip
        answered = np.ones(len(data), bool) if answers.ranked is None else answers.ranked[:, 0] >= 0
        if answers.probabilities is not None:
            answered &= ~np.isnan(answers.probabilities).any(1)
        scored = all_rows | data.rows.index.isin(rows_to_score(data).rows.index)
        if not (scored & answered).any():
            raise NothingToScore("None of the rows to score has a prediction.")
        blank = data.rows[scored & ~answered][["text", "label"]].assign(
            reason="no prediction was given"
        )
        return replace(whole.where(scored & answered), unanswered=blank)

    @classmethod
    def cross_validated(
        cls, model: Model, data: Dataset, probabilities: NDArray[np.float32]
    ) -> Self:
        seen = np.zeros(len(data), bool)
        return cls(data, model.labels, probabilities, seen, met=model.met(data.texts), folds=FOLDS)

    @classmethod
    def of(cls, model: Model, data: Dataset, leaders_only: bool = False) -> Self:
        """`leaders_only` keeps three classes a row. That serves the scores, in far less memory."""
        if not len(data):
            raise NothingToScore("There are no rows to score.")
        probabilities = ranked = chances = None
        if leaders_only:
            top = model.top(data.texts, 3)
            chances, refusals = top.probabilities, top.refusals
            ranked = np.where(chances > 0, top.classes, -1).astype(np.int16)
        else:
            probabilities, refusals = model.answers(data.texts)
        if len(refusals) == len(data):
            raise NothingToScore(f"The model has no answer for any of these rows: {refusals[0]}.")
        refused = sorted(refusals)
        unanswered = data.rows.iloc[refused][["text", "label"]].assign(
            reason=[refusals[n] for n in refused]
        )
        seen, met = model.seen(data.texts), model.met(data.texts)
        whole = cls(
            data, model.labels, probabilities, seen, met=met, ranked=ranked, chances=chances
        )
        p = replace(whole.where(~data.rows.index.isin(unanswered.index)), unanswered=unanswered)
        if lacking := sorted(p.data.class_counts.keys() - set(model.labels)):
            wider = None if leaders_only else np.pad(p._all, ((0, 0), (0, len(lacking))))
            p = replace(p, classes=model.labels + lacking, probabilities=wider)
        return p

    def __len__(self) -> int:
        return len(self.data)

    @cached_property
    def truth(self) -> NDArray[np.intp]:
        return pd.Index(self.classes).get_indexer(list(self.data.class_counts))[
            self.data.label_codes
        ]

    @property
    def has_confidence(self) -> bool:
        return self.probabilities is not None or self.chances is not None

    @property
    def has_top3(self) -> bool:
        if self.probabilities is not None or self.ranked is None:
            return True
        return self.ranked.shape[1] >= max(2, min(3, len(self.classes)))

    @cached_property
    def guess(self) -> NDArray[np.intp]:
        return self._all.argmax(1) if self.ranked is None else self.ranked[:, 0].astype(np.intp)

    @cached_property
    def correct(self) -> Mask:
        return self.guess == self.truth

    @property
    def _all(self) -> NDArray[np.float32]:
        if self.probabilities is None:
            raise DataError(
                "That needs a probability for every class, which these predictions lack."
            )
        return self.probabilities

    @cached_property
    def confidence(self) -> NDArray[np.float32]:
        if self.chances is not None:
            return self.chances[:, 0]
        return self._all[np.arange(len(self)), self.guess]

    @cached_property
    def true_probability(self) -> NDArray[np.float32]:
        return self._all[np.arange(len(self)), self.truth]

    @cached_property
    def true_place(self) -> NDArray[np.intp]:
        """Where the true class stands in the ranking, from 1. Ties count against it.

        One that is not ranked at all stands fourth or lower.
        """
        if self.probabilities is None and self.ranked is not None:
            found = self.ranked == self.truth[:, None]
            return np.where(found.any(1), found.argmax(1) + 1, max(4, found.shape[1] + 1))
        place = (self._all >= self.true_probability[:, None]).sum(1)
        return np.where(
            self.correct, 1, np.maximum(place, np.where(self.true_probability > 0, 2, 4))
        )

    def where(self, keep: Mask) -> Self:
        if keep.all():
            return self
        arrays = {
            name: value[keep] for name in PER_ROW if (value := getattr(self, name)) is not None
        }
        data = self.data.where(pd.Series(keep, self.data.rows.index))
        return replace(self, data=data, unanswered=self.unanswered[:0], **arrays)

    def cell(self, true: str, predicted: str) -> Mask:
        return (self.truth == self.classes.index(true)) & (
            self.guess == self.classes.index(predicted)
        )

    def shifted(self, shift: NDArray[np.float32]) -> Self:
        """With `shift` added to the log-probabilities of the model's classes."""
        scaled = self._all * np.pad(np.exp(shift), (0, len(self.classes) - len(shift)))
        return replace(self, probabilities=scaled / scaled.sum(1, keepdims=True))

    def merged(self, into: Mapping[str, str]) -> Self:
        """With some classes taken as others, in the labels and the answers alike."""
        if not into:
            return self
        places, classes = pd.factorize(pd.Index([into.get(name, name) for name in self.classes]))
        data = replace(self.data, rows=self.data.rows.replace({"label": dict(into)}))
        merged = replace(self, data=data, classes=classes.tolist())
        if self.ranked is not None:
            merged = replace(merged, ranked=np.array([*places, -1])[self.ranked].astype(np.int16))
        if self.probabilities is None:
            return merged
        return replace(
            merged, probabilities=self._all @ np.eye(len(classes), dtype=np.float32)[places]
        )

    def table(self, keep: Mask | None = None, most: int | None = None) -> pd.DataFrame:
        """Rows with their answers and other columns, most confident first, on the data's index."""
        rows = np.arange(len(self)) if keep is None else np.flatnonzero(keep)
        if self.has_confidence:
            rows = rows[np.argsort(-self.confidence[rows], kind="stable")]
        rows, names = rows[:most], np.array([*self.classes, ""], object)
        table = self.data.rows.iloc[rows][["text", "label"]].assign(
            predicted=names[self.guess[rows]]
        )
        if self.has_confidence:
            table["confidence"] = self.confidence[rows].astype(float).round(4)
        best, shares = self._leaders(rows)
        table["ranking"] = [
            ", ".join(
                f"{label} {percent(chance)}" if chance is not None else label
                for label, chance in zip_longest(labels, chances)
                if label
            )
            for labels, chances in zip(names[best].tolist(), shares.tolist(), strict=True)
        ]
        return self.data.with_extras(table)

    def _leaders(self, rows: NDArray[np.intp]) -> tuple[np.ndarray, np.ndarray]:
        """Up to three classes a row, the prediction first, and the chances that are known."""
        if self.probabilities is None and self.ranked is not None:
            known = np.empty((len(rows), 0)) if self.chances is None else self.chances[rows, :3]
            return self.ranked[rows, :3], known
        keys = -self._all[rows]
        keys[np.arange(len(rows)), self.guess[rows]] = -2
        best = np.argsort(keys, axis=1, kind="stable")[:, :3]
        return best, np.take_along_axis(self._all[rows], best, axis=1)
