"""A network as it stands in mid-run. The loop scores its epochs by this, and so does an onlooker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from nameclf.features.familiarity import Familiarity
from nameclf.features.featurizer import Featurizer
from nameclf.model.history import Epoch
from nameclf.networks.inference import infer
from nameclf.training.calibration import blend_weights, blended, weights_with_start
from nameclf.training.examples import Examples, sample
from nameclf.training.learner import HOPELESS_LOSS, Learner, Split
from nameclf.training.losses import cross_entropy
from nameclf.training.validation import Validation

_TRAINING_ROWS_SCORED = 1000


@dataclass(frozen=True)
class Scored:
    """As the network would stand if it ended here, calibration included."""

    epoch: Epoch
    scores: Tensor  # of the validation rows
    scale: float  # that calibrates them


class Glimpse:
    """Looking draws no random number, so a run is the same whether or not it is watched."""

    def __init__(
        self, featurizer: Featurizer, learner: Learner, val: Examples, judged: Validation | None
    ) -> None:
        self.featurizer, self.network, self.val = featurizer, learner.network, val
        self.steps_per_epoch, self.planned_steps = learner.steps_per_epoch, learner.planned_steps
        # Dropout handicaps the steps' own losses, so a sample is scored without it.
        rows = sample(len(learner.train.labels), _TRAINING_ROWS_SCORED, self.network.rng)
        self._probe = learner.train.take(rows)
        self._training: tuple[Learner, Validation | None] | None = learner, judged
        self.last: Scored | None = None

    @property
    def step(self) -> int:
        if self._training:
            return self._training[0].steps
        return self.last.epoch.step if self.last else 0

    def close(self) -> None:
        """Let go of the rows and the siblings, while other members train."""
        self._training = None

    def scored(self) -> Scored:
        if self._training and not (self.last and self.last.epoch.step == self.step):
            self.last = self._score(*self._training)
        assert self.last
        return self.last

    def answers(self, texts: Sequence[str]) -> tuple[Tensor, dict[int, str]]:
        """The probabilities, by the latest calibration, and why some texts should get none."""
        scores = infer(self.network.eval(), self.featurizer.encode(texts))
        scale = self.last.scale if self.last else 1
        return (scale * scores).softmax(1), self._familiarity.refusals(texts)

    @cached_property
    def _familiarity(self) -> Familiarity:
        letters = set("".join(self.featurizer.alphabet.units).lower())
        return Familiarity(np.zeros(0, np.uint64), "".join(letters or "abcdefghijklmnopqrstuvwxyz"))

    def _score(self, learner: Learner, val: Validation | None) -> Scored:
        network, probe, step = self.network.eval(), self._probe, learner.steps
        trained = infer(network, probe.encoded)
        if val is None:
            return Scored(
                Epoch(step, *_measure(trained, probe)), torch.empty(0, network.classes), 1
            )
        scores, scale = val.scores(learner), 1.0
        calibrates = network.settings.calibrate and _measure(scores, val)[0] < HOPELESS_LOSS
        if calibrates:
            (scale,) = blend_weights([scores], val.labels, val.weights)
        epoch = Epoch(step, *_measure(scale * trained, probe), *_measure(scale * scores, val))
        # The start's layer is fitted when it is first asked for, which the first frames don't wait for.
        ends_epoch = step > 0 and step % self.steps_per_epoch == 0
        if calibrates and ends_epoch and (started := val.started()) is not None:
            weights = weights_with_start([scores], [scale], started, val.labels, val.weights)
            epoch.started_accuracy = _measure(blended([scores, started], weights), val)[1]
        return Scored(epoch, scores, scale)


# Called before the first member's first step and after each. While it has not returned, all wait.
type Onlooker = Callable[[Glimpse], object]


def _measure(scores: Tensor, rows: Split | Validation) -> tuple[float, float]:
    """Cross-entropy and accuracy, whatever the run lowers, so that all runs can be compared."""
    loss = cross_entropy(scores, rows.labels) @ (rows.weights / rows.weights.sum())
    return float(loss), float((scores.argmax(1) == rows.labels).double().mean())
