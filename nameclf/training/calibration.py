"""Make probabilities mean what they say, and blend an ensemble's members, on validation rows."""

from collections.abc import Sequence

import torch
from torch import Tensor

# How firmly the weights are held at an even, unscaled blend. Without this, a few validation rows
# that are all right would drive every probability to 100%.
_CAUTION = 2.0
_LEAST_TOTAL = 0.05
STARTS_SHARE = 0.7  # of a blend, until validation rows say otherwise


def blended(scores: Sequence[Tensor], weights: Sequence[float]) -> Tensor:
    return torch.stack(list(scores), dim=2) @ torch.tensor(weights)


def weights_with_start(
    scores: Sequence[Tensor],
    alone: Sequence[float],
    started: Tensor,
    labels: Tensor,
    importance: Tensor,
) -> list[float]:
    """The members' weights and then the start's. Among themselves, the members keep those `alone`."""
    shares = 1 - STARTS_SHARE, STARTS_SHARE
    both = [2 * shares[0] * blended(scores, alone), 2 * shares[1] * started]
    own, starts = blend_weights(both, labels, importance)
    return [*(2 * shares[0] * own * weight for weight in alone), 2 * shares[1] * starts]


def blend_weights(scores: Sequence[Tensor], labels: Tensor, importance: Tensor) -> list[float]:
    """The weights whose sum of the members' scores has the lowest validation loss.

    With one member this is temperature scaling. The loss is convex, so Newton's method serves.
    """
    members = torch.stack(list(scores), dim=2)  # (rows, classes, members)
    members -= members.mean(1, keepdim=True)
    rows = importance / importance.mean()
    truth = rows @ members[torch.arange(len(labels)), labels]  # (members,)
    even = torch.full((len(scores),), 1 / len(scores))
    stiffness = _CAUTION * len(scores) ** 2

    def loss(weights: Tensor) -> Tensor:
        fit = rows @ (members @ weights).logsumexp(1) - truth @ weights
        return fit + stiffness / 2 * (weights - even).square().sum()

    weights, current = even, loss(even)
    for _ in range(20):
        weighted = members * (members @ weights).softmax(1)[..., None]
        expected = weighted.sum(1)  # (rows, members)
        slope = rows @ expected - truth + stiffness * (weights - even)
        curve = (weighted * rows[:, None, None]).flatten(0, 1).T @ members.flatten(0, 1)
        curve += stiffness * torch.eye(len(scores)) - (expected.T * rows) @ expected
        step = torch.linalg.solve_ex(curve, slope).result.nan_to_num(0, 0, 0)  # of huge scores
        while step.abs().max() > 1e-3:
            tried = (weights - step).clamp(
                min=_LEAST_TOTAL * even
            )  # never turn a member upside down
            if (lower := loss(tried)) < current:
                break
            step /= 2
        else:
            break
        weights, current = tried, lower
    return weights.tolist()
