"""Naive Bayes: each token votes by how often it was met in each class.

Gradients pass over a token that the others already explain. Counting never does, so this knows a
word that was met once, and adds most to a blend.
"""

import numpy as np
import torch
from torch import Tensor, nn

from nameclf.features.encoded import NOTHING, Encoded
from nameclf.networks.base import Blueprint, Network
from nameclf.networks.table import TokenTable, norms

_RARITY = 0.2
_USUAL_SIGHTINGS = 100


class Bayes(Network):
    """A vote is log(1 + count / (smoothing * the class's share)), and a rare token's is louder."""

    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        self.table = TokenTable(plan.uniform((plan.features, plan.classes), 0), 0, plan.rng)
        self.bias = nn.Parameter(torch.zeros(plan.classes))
        self.sightings = nn.Parameter(torch.zeros(plan.features))
        self.requires_grad_(False)

    def represent(self, batch: Encoded) -> Tensor:
        ids = batch.ids.ravel()
        loudness = (
            _USUAL_SIGHTINGS / self.sightings.cpu().numpy().take(ids).clip(min=1)
        ) ** _RARITY
        if batch.weights is not None:
            loudness *= batch.weights
        if self.settings.scale_rows:
            loudness /= norms(batch).repeat(batch.lengths * batch.ids.shape[1])
        return self.table(ids, batch.offsets * batch.ids.shape[1], loudness)

    def forward(self, batch: Encoded) -> Tensor:
        return self.represent(batch) + self.bias

    @property
    def class_bias(self) -> Tensor:
        return self.bias

    def count(self, batch: Encoded, labels: Tensor, worth: Tensor) -> None:
        """`worth` is each text's weight, one on average, over its class's share."""
        ids = batch.ids.ravel()
        real = np.flatnonzero(ids != NOTHING)
        text = np.arange(len(batch)).repeat(batch.lengths * batch.ids.shape[1])[real]
        cells, cell = np.unique(
            ids[real].astype(np.int64) * self.classes + labels.numpy()[text], return_inverse=True
        )
        added = np.bincount(cell, worth.numpy()[text]) / self.settings.smoothing
        met = torch.from_numpy(np.bincount(ids, minlength=len(self.sightings)))
        self.sightings.add_(met.to(self.sightings))
        votes = self.table.weight.view(-1)
        index = torch.from_numpy(cells).to(votes.device)
        votes[index] = votes[index].logaddexp(torch.from_numpy(added).to(votes).log())
