"""The rows by which a run stops and calibrates, and the networks that answer them unseen.

Held-out rows are answered by the network itself. In cross-validation each fold is answered by a
sibling that trains without it, step for step beside the network, so the curves are live either way.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nameclf.features.encoded import Encoded
from nameclf.networks.inference import infer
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
    started: Tensor | None  # the start's scores, if the curves should show what it adds

    def keep_up_with(self, leader: Learner) -> None:
        for judge in self.judges:
            judge.learner.keep_up_with(leader)

    def scores(self) -> Tensor:
        parts = [infer(each.learner.network.eval(), each.encoded) for each in self.judges]
        return gathered([each.rows for each in self.judges], parts)


def gathered(rows: Sequence[Rows], parts: Sequence[Tensor]) -> Tensor:
    """The folds' scores, in the order of the validation rows."""
    return torch.cat(list(parts))[np.concatenate(rows).argsort()] if parts[1:] else parts[0]


def telling(train: Examples, val: Examples) -> Examples:
    """A row whose class its fold's siblings never meet says nothing of how sure they should be."""
    weights = val.weights.copy()
    for outside, inside in each_fold(train, val):
        weights[inside] *= np.isin(val.labels[inside], train.labels[outside])
    return Examples(val.texts, val.labels, weights if weights.any() else val.weights, val.folds)
