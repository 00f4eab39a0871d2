"""Fit a logistic layer on a frozen encoder. It is convex and small, so it is solved, not looped."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nameclf.model.start import Encoder, through
from nameclf.text.spelling import chunks
from nameclf.threads import side_by_side, torch_threads
from nameclf.training.examples import Examples, Rows, each_fold
from nameclf.training.validation import gathered
from nameclf.training.watch import Watch

MOST_ROWS = 30_000  # more would add time, and little that the network can't learn from them
_SLOW_CHARACTERS = 20_000  # encoded by the sentence model between two reports
_CELLS_AT_ONCE = 1 << 19
_SOLVING = {"maxiter": 100, "maxcor": 5, "ftol": 2e-3}
_BIAS_STIFFNESS = 0.01  # all but free, yet finite for a class without rows


@dataclass(frozen=True)
class Layer:
    encoder: Encoder
    weights: Tensor
    val_scores: Tensor  # each from a layer that never saw the row


def fit_layer(
    encoder: Encoder, train: Examples, val: Examples, classes: int, balance: str, watch: Watch
) -> Layer:
    texts = list(dict.fromkeys([*train.texts, *val.texts]))
    features = _features(encoder, texts, watch)
    places = {text: place for place, text in enumerate(texts)}
    seen, asked = (features[[places[text] for text in rows.texts]] for rows in (train, val))
    labels = torch.from_numpy(train.labels)
    weights = torch.from_numpy(train.balanced(balance, train, classes))

    def solve(chosen: Rows) -> Tensor:
        rows = torch.from_numpy(chosen)
        return _logistic(seen[rows], labels[rows], weights[rows], classes, encoder.looseness)

    folds = each_fold(train, val)
    with torch_threads(1 if folds else 2):
        layer, *siblings = side_by_side(
            solve, [np.arange(len(train)), *(outside for outside, _ in folds)]
        )
        parts = [
            through(own, asked[inside]) for own, (_, inside) in zip(siblings, folds, strict=True)
        ]
        scores = gathered([inside for _, inside in folds], parts or [through(layer, asked)])
    return Layer(encoder, layer, scores)


def _features(encoder: Encoder, texts: Sequence[str], watch: Watch) -> Tensor:
    if encoder.name == "builtin":
        with torch_threads(1):
            return torch.cat(side_by_side(encoder.features, list(chunks(texts))))
    order = np.argsort([len(text) for text in texts], kind="stable")  # so that batches pad little
    parts, done = [], 0
    for chunk in chunks([texts[place] for place in order.tolist()], _SLOW_CHARACTERS):
        watch.prepare(f"Reading the texts with {encoder.title}", done / len(texts))
        parts.append(encoder.features(chunk))
        done += len(chunk)
    return torch.cat(parts)[torch.from_numpy(order.argsort())]


def _logistic(
    features: Tensor, labels: Tensor, weights: Tensor, classes: int, looseness: float
) -> Tensor:
    from scipy.optimize import minimize

    weights = weights / weights.mean()
    centre = weights @ features / len(features)
    features = features - centre
    # On their principal axes, scaled so that the loss is about as steep along each, a few steps do.
    spread, axes = torch.linalg.eigh((features.T * weights) @ features)
    stiffness = torch.tensor([1 / looseness] * len(spread) + [_BIAS_STIFFNESS])
    scales = (torch.cat([spread.relu(), weights.sum()[None]]) / (2 * classes) + stiffness).rsqrt()
    inputs = torch.cat([features @ axes, torch.ones(len(features), 1)], dim=1) * scales
    block = max(1, _CELLS_AT_ONCE // classes)
    blocks = list(zip(inputs.split(block), labels.split(block), weights.split(block), strict=True))

    def loss_and_slope(flat: np.ndarray) -> tuple[float, np.ndarray]:
        layer = torch.from_numpy(flat).float().view(classes, -1)
        slope = layer * stiffness * scales**2
        loss = float((slope * layer).sum()) / 2
        for rows, own, worth in blocks:
            logs = (layer @ rows.T).log_softmax(0)  # (classes, rows)
            loss -= float(logs.gather(0, own[None])[0] @ worth)
            errors = logs.exp_().scatter_add_(0, own[None], -torch.ones(1, len(own)))
            slope.addmm_(errors.mul_(worth), rows)
        return loss, slope.double().numpy().ravel()

    blank = np.zeros(classes * inputs.shape[1])
    found = minimize(loss_and_slope, blank, jac=True, method="L-BFGS-B", options=_SOLVING).x
    layer = (torch.from_numpy(found).float().view(classes, -1) * scales).T
    upright = axes @ layer[:-1]
    return torch.cat([upright, layer[-1:] - centre @ upright])
