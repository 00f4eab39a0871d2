"""The rows by which a run stops and calibrates, and the networks that answer them unseen.

Held-out rows are answered by the network itself. In cross-validation each fold is answered by a
sibling that trains without it, epoch for epoch beside the network, so the curves are live either way.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nameclf.features.encoded import Encoded
from nameclf.networks.inference import infer
from nameclf.threads import side_by_side
from nameclf.training.examples import Examples, Rows, each_fold
from nameclf.training.learner import Learner


@dataclass(frozen=True)
class Judge:
    learner: Learner
    rows: Rows  # of the validation rows, those that it answers
    encoded: Encoded


@dataclass(frozen=True)
class Validation:
    judges: Sequence[Judge]
    labels: Tensor
    weights: Tensor
    started: Callable[
        [], Tensor | None
    ]  # the start's scores, if the curves should show what it adds

    def scores(self, leader: Learner) -> Tensor:
        """Once the siblings have come as far as the leader."""

        def answer(judge: Judge) -> Tensor:
            judge.learner.keep_up_with(leader)
            return infer(judge.learner.network.eval(), judge.encoded)

        return gathered([judge.rows for judge in self.judges], side_by_side(answer, self.judges))


def gathered(rows: Sequence[Rows], parts: Sequence[Tensor]) -> Tensor:
    """The folds' scores, in the order of the validation rows."""
    return torch.cat(list(parts))[np.concatenate(rows).argsort()] if parts[1:] else parts[0]


def telling(train: Examples, val: Examples) -> Examples:
    """A row whose class its fold's siblings never meet says nothing of how sure they should be."""
    weights = val.weights.copy()
    for outside, inside in each_fold(train, val):
        weights[inside] *= np.isin(val.labels[inside], train.labels[outside])
    return Examples(val.texts, val.labels, weights if weights.any() else val.weights, val.folds)
