"""The public estimator."""

from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from nameclf.analysis.explain import Explanation, explain
from nameclf.analysis.growth import Growth, learning_curve
from nameclf.analysis.mix import mix_of
from nameclf.analysis.predictions import Predictions
from nameclf.data.dataset import Dataset
from nameclf.errors import NameclfError, SettingError
from nameclf.model import modelfile, ranking
from nameclf.model.blend import Card, Model
from nameclf.model.history import History, Observer
from nameclf.settings import RULES, known, shown
from nameclf.training.fit import fit
from nameclf.training.inputs import as_texts
from nameclf.training.presets import idle


class NotTrainedError(NameclfError, NotFittedError):
    pass


class Classifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier of surnames or other text.

    `model` names a preset. Any other keyword is one of the settings in docs/models.md, and
    overrides the preset's own value: `Classifier("rnn", cell="gru", epochs=20)`. One that could
    do nothing for that model is refused by `fit`.
    """

    seconds_: float  # that `fit` took
    replay_: NDArray[np.int16]  # the validation rows' classes, then their guesses after each epoch
    cross_validation_: Predictions | None  # of small data: each row, from a model that never saw it

    def __init__(self, model: str = "mlp", *, seed: int = 0, **settings: Any) -> None:
        self.model = model
        self.seed = seed
        for name in RULES:
            setattr(self, name, None)
        self.set_params(**settings)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("model", "seed", *RULES)}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            setattr(self, name if name in ("model", "seed") else known(name), value)
        return self

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        chosen = "".join(f", {name}={value!r}" for name, value in self.chosen_settings().items())
        return f"Classifier({self.model!r}, seed={self.seed!r}{chosen})"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def chosen_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in RULES if getattr(self, name) is not None}

    def fit(
        self,
        X: Iterable[str] | Dataset,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        validation: tuple[Iterable[str], ArrayLike] | None = None,
        observer: Observer | None = None,
    ) -> Self:
        """Train on names and labels, or on a Dataset's own train and validation rows.

        Without `validation`, a tenth of the names guides stopping and calibration.
        Small data is cross-validated instead, and the model trains on all of it.
        """
        card = Card(self.model, self.seed, self.chosen_settings())
        fitted = fit(card, X, y, sample_weight, validation, observer)
        self.replay_, self.seconds_ = fitted.replay, fitted.seconds
        self.cross_validation_ = None
        if fitted.out_of_fold:
            labels = np.array(fitted.model.labels, object)[fitted.val.labels]
            rows = pd.DataFrame(
                {"text": fitted.val.texts, "label": labels, "split": "train", "line": 0}
            )
            self.cross_validation_ = Predictions.cross_validated(
                fitted.model, Dataset("rows", rows, rows[[]]), fitted.out_of_fold.probabilities
            )
        return self._adopt(fitted.model)

    def _adopt(self, model: Model) -> Self:
        self.model_ = model
        self.classes_ = np.array(
            model.classes, object if isinstance(model.classes[0], str) else None
        )
        return self

    @property
    def trained(self) -> Model:
        if "model_" not in vars(self):
            raise NotTrainedError("This classifier is not trained yet: call fit first.")
        return self.model_

    @property
    def history_(self) -> list[History]:
        """Losses per step and scores per epoch, for each member of the model."""
        return self.trained.histories

    def predict_proba(self, X: Iterable[str]) -> NDArray[np.float64]:
        probabilities = self.trained.probabilities(as_texts(X)).astype(np.float64)
        return probabilities / probabilities.sum(1, keepdims=True)

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """A label for every row, as scikit-learn requires. `rank` says when there is no answer."""
        best = self.trained.top(as_texts(X), 1).classes[:, 0]
        return self.classes_[best]

    def rank(self, text: str, k: int = 3) -> ranking.Ranking:
        return ranking.rank(self.trained, as_texts([text])[0], _checked_k(k))

    def rank_many(self, texts: Iterable[str], k: int = 3) -> pd.DataFrame:
        """A row per text: `prediction_1`, `probability_1`, and so on to `k`, then `note`.

        The answers to a Series or a DataFrame have its index.
        """
        table = ranking.rank_many(self.trained, as_texts(texts), _checked_k(k))
        return table.set_axis(texts.index) if isinstance(texts, pd.Series | pd.DataFrame) else table

    def mix(self, texts: Iterable[str]) -> pd.DataFrame:
        """Each class's `share` of the list, largest first, and its 90% interval, `low` to `high`.

        Rows that get no answer or are doubtful are left out. `attrs` has the counts.
        """
        mix = mix_of(self.trained, as_texts(texts)).checked()
        mix.classes.attrs.update(
            counted=mix.counted, unanswered=mix.unanswered, doubtful=mix.doubtful
        )
        return mix.classes

    def explain(self, text: str) -> Explanation:
        """Each letter's or word's evidence for the answer against the runner-up."""
        if reason := self.rank(text).reason:
            raise NameclfError(f"There is no answer to explain: {reason}.")
        return explain(self.trained, text)

    def evaluate(self, data: Dataset) -> Predictions:
        """The model's answers beside the labels of all of `data`'s rows, ready for analysis."""
        return Predictions.of(self.trained, data)

    def learning_curve(self, data: Dataset) -> Growth:
        """Whether more rows would help. It trains afresh several times, and needs no `fit`."""
        return learning_curve(Card(self.model, self.seed, self.chosen_settings()), data)

    def without_start(self) -> Self:
        """A copy with only the networks that it trained itself: smaller, and quicker to answer."""
        return self._from(self.trained.without_start())

    def with_evenness(self, evenness: float) -> Self:
        """A copy that expects classes as often as in its data (0), equally often (1), or between."""
        return self._from(self.trained.with_evenness(evenness))

    def to_bytes(self) -> bytes:
        return modelfile.dumps(self.trained)

    def save(self, path: str | PathLike[str]) -> None:
        modelfile.save(self.trained, Path(path))

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "The model file") -> Self:
        return cls._from(modelfile.loads(content, name))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls._from(modelfile.load(Path(path)))

    @classmethod
    def builtin(cls) -> Self:
        """The ready model, which reads people's whole names."""
        from nameclf.workspace.builtin import builtin_run

        return cls._from(builtin_run().model())

    @classmethod
    def _from(cls, model: Model) -> Self:
        """A model's file may hold settings that did nothing, which another `fit` would refuse."""
        card = model.card
        unused = idle(card.settings, [member.network.settings for member in model.members])
        settings = {name: value for name, value in card.settings.items() if name not in unused}
        return cls(card.model, seed=card.seed, **settings)._adopt(model)


def _checked_k(k: int) -> int:
    if not isinstance(k, Integral) or k < 1:
        raise SettingError(f"k must be a whole number, at least 1, not {shown(k)}.")
    return int(k)
