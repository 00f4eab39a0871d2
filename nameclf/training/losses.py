"""What training tries to lower. Each takes (rows, classes) scores and gives a loss per row."""

import torch
from torch import Tensor
from torch.nn import functional

_MARGIN = 4  # in score units, which makes the softmax of the scores roughly calibrated


def cross_entropy(scores: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(scores, labels, reduction="none")


def hinge(scores: Tensor, labels: Tensor) -> Tensor:
    """A linear SVM's: squared, each class against the rest.

    It keeps pressing every wrong class down, which suits documents, where training rows are soon
    all right. Scores are offset so that zero, where they start, is already the best constant.
    """
    signs = torch.full_like(scores, -1).scatter_(1, labels[:, None], 1)
    decisions = scores / _MARGIN - (1 - 2 / scores.shape[1])
    return (1 - signs * decisions).relu().square().sum(1)


LOSSES = {"cross-entropy": cross_entropy, "hinge": hinge}
