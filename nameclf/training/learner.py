"""A network, its rows, and the steps by which it learns them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nameclf.features.encoded import Encoded
from nameclf.networks import Network
from nameclf.networks.bayes import Bayes
from nameclf.settings import Settings
from nameclf.training.examples import Rows, batches
from nameclf.training.losses import LOSSES
from nameclf.training.optimizer import Optimizer

HOPELESS_LOSS = 1000  # blind guessing among a thousand classes scores 7
FAST_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_WARM_UP = 0.1
_PACE_OF_MORE = 0.5


@dataclass(frozen=True)
class Split:
    encoded: Encoded
    labels: Tensor
    weights: Tensor  # of each row in the loss
    settings: Settings

    def take(self, rows: Rows) -> Split:
        index = torch.from_numpy(rows)
        return Split(
            self.encoded.take(rows), self.labels[index], self.weights[index], self.settings
        )

    def loss(self, scores: Tensor) -> Tensor:
        labels, weights = self.labels.to(scores.device), self.weights.to(scores.device)
        if margin := self.settings.margin:
            scores = scores.scatter_add(
                1, labels[:, None], scores.new_full((len(labels), 1), -margin)
            )
        return LOSSES[self.settings.loss](scores, labels) @ (weights / weights.sum())


class Learner:
    def __init__(self, network: Network, train: Split, epochs: int = 0) -> None:
        self.network, self.train, self.steps = network, train, 0
        self._top_pace = 1.0
        settings = network.settings
        self.steps_per_epoch = math.ceil(len(train.labels) / settings.batch_size)
        self.planned_steps = (epochs or settings.epochs) * self.steps_per_epoch
        self._learn = _learning(network, train)
        self._batches = self._endless_batches()

    def step(self) -> float:
        """The next batch's loss. Nothing is learned from a hopeless one."""
        settings = self.network.settings
        if not self.network.training:
            self.network.train()
        batch = next(self._batches)
        with torch.autocast("cpu", enabled=settings.mixed_precision and FAST_BFLOAT16):
            scores = self.network(batch.encoded)
        loss = batch.loss(scores.float())
        if (value := loss.item()) < HOPELESS_LOSS:
            done = (self.steps + 0.5) / self.planned_steps
            pace = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            self._learn(batch, loss, self._top_pace * pace if settings.schedule == "decay" else 1)
        self.steps += 1
        return value

    def go_on_from(self, weights: Mapping[str, Tensor]) -> None:
        """A full learning rate would undo what a run that slowed to a halt had settled."""
        if not isinstance(self.network, Bayes):  # which would count its rows twice
            self.network.load_state_dict(weights)
            self._top_pace = _PACE_OF_MORE

    def keep_up_with(self, leader: Learner) -> None:
        while self.steps * leader.planned_steps < leader.steps * self.planned_steps:
            self.step()

    def _endless_batches(self) -> Iterator[Split]:
        train, settings = self.train, self.network.settings
        chances: NDArray[np.float64] | None = None
        if settings.balance == "sampling":  # the weights act through the draw instead of the loss
            chances = train.weights.double().numpy()
            train = replace(train, weights=torch.ones_like(train.weights))
        return (
            train.take(rows)
            for rng in repeat(self.network.rng)
            for rows in batches(train.encoded, chances, settings, rng)
        )


def _learning(network: Network, train: Split) -> Callable[[Split, Tensor, float], None]:
    """What changes the weights, given a batch, its loss and the pace."""
    totals = torch.bincount(train.labels, train.weights, network.classes)
    shares = totals.clamp(min=float(train.weights.min())) / totals.sum()
    if network.settings.head_start:
        network.class_bias.data.copy_(shares.log())
    if isinstance(network, Bayes):
        return lambda batch, *_: network.count(
            batch.encoded, batch.labels, batch.weights / batch.weights.mean() / shares[batch.labels]
        )
    optimizer = Optimizer(network)
    return lambda batch, loss, pace: optimizer.step(loss, pace, len(batch.labels))
