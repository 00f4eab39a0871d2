"""Weigh a model's members and its start against each other, on the validation rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nameclf.training.calibration import STARTS_SHARE, blend_weights, blended, weights_with_start
from nameclf.training.examples import Examples
from nameclf.training.folds import OutOfFold
from nameclf.training.losses import cross_entropy

_ENOUGH_TO_JUDGE = 50  # validation rows
_WORTHWHILE = 0.005  # off the validation loss


@dataclass(frozen=True)
class Blend:
    members: Sequence[Tensor]  # each one's scores on the validation rows
    started: Tensor | None  # the start's
    val: Examples
    calibrates: bool

    def weights(self, without_fold: int | None = None) -> tuple[list[float], list[float]]:
        """The members' without the start; and with it, followed by its own."""
        rows: Tensor | slice = slice(None)
        if without_fold is not None:
            rows = torch.from_numpy(self.val.folds != without_fold)
        alone = [1 / len(self.members)] * len(self.members)
        scores = [each[rows] for each in self.members]
        truth = torch.from_numpy(self.val.labels)[rows], torch.from_numpy(self.val.weights)[rows]
        if calibrates := self.calibrates and bool(truth[1].any()):
            alone = blend_weights(scores, *truth)
        if self.started is None:
            return alone, alone
        if calibrates:
            return alone, weights_with_start(scores, alone, self.started[rows], *truth)
        return alone, [*((1 - STARTS_SHARE) * weight for weight in alone), STARTS_SHARE]

    def start_is_idle(self) -> bool:
        """Whether the validation rows show that it adds nothing."""
        if self.started is None or not self.calibrates or len(self.val) < _ENOUGH_TO_JUDGE:
            return False
        labels, shares = (
            torch.from_numpy(self.val.labels),
            self.val.weights / self.val.weights.sum(),
        )
        without, within = (
            cross_entropy(scores, labels).numpy() @ shares
            for scores in self._scores(*self.weights())
        )
        return bool(without - within < _WORTHWHILE)

    def probabilities(
        self, alone: list[float], together: list[float], shift: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        return (self._scores(alone, together)[1] + torch.from_numpy(shift)).softmax(1).numpy()

    def out_of_fold(
        self, by_fold: Sequence[Mapping[int, Tensor]], shift: NDArray[np.float32]
    ) -> OutOfFold | None:
        """Even the epochs and the weights for a fold are found without it."""
        if self.val.folds is None or len(np.unique(self.val.folds)) < 2:
            return None
        found = np.empty((2, *self.members[0].shape), np.float32)
        for fold in np.unique(self.val.folds).tolist():
            inside = self.val.folds == fold
            own = replace(self, members=[member[fold] for member in by_fold])
            scores = torch.stack(own._scores(*own.weights(fold))) + torch.from_numpy(shift)
            found[:, inside] = scores.softmax(2).numpy()[:, inside]
        return OutOfFold(probabilities=found[1], without_start=found[0])

    def _scores(self, alone: list[float], together: list[float]) -> tuple[Tensor, Tensor]:
        every = [*self.members, *([] if self.started is None else [self.started])]
        return blended(self.members, alone), blended(every, together)
