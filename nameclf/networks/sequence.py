"""What the networks that read in order share: padding, and pooling that ignores it."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nameclf.features.encoded import Encoded
from nameclf.networks.base import Blueprint, Network


class SequenceNetwork(Network):
    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        self.table = plan.table(plan.settings.embedding_width, spread=0.3)
        self.numbers_per_position = 8 * self.table.width

    def pooled_width(self, width: int) -> int:
        return (
            width * (self.settings.max_length + 1) if self.settings.pooling == "flatten" else width
        )

    def padded(self, positions: Tensor, batch: Encoded, backwards: bool = False) -> Tensor:
        """(positions, width) to (length, texts, width), with zeros after each text's end."""
        lengths = batch.lengths
        text = np.arange(len(batch)).repeat(lengths)
        step = np.arange(len(text)) - batch.offsets[text]
        if backwards:
            step = lengths[text] - 1 - step
        places = torch.from_numpy(step * len(batch) + text).to(positions.device)
        grid = positions.new_zeros(int(lengths.max()) * len(batch), positions.shape[1])
        return grid.index_copy_(0, places, positions).view(-1, len(batch), positions.shape[1])

    def pool(self, states: Tensor, batch: Encoded) -> Tensor:
        """(length, texts, width) to (texts, pooled width)"""
        lengths = torch.from_numpy(batch.lengths).to(states.device)
        if self.settings.pooling == "last":
            return states[lengths - 1, torch.arange(len(batch), device=states.device)]
        inside = (torch.arange(len(states), device=states.device)[:, None] < lengths)[..., None]
        if self.settings.pooling == "max":
            lowered = states + torch.where(inside, 0.0, -torch.inf).to(states.dtype)
            if not self.training:
                return lowered.amax(0)
            # The gradient needs each maximum's place, and pooling finds that far faster than `max`.
            image = lowered[None].permute(0, 3, 1, 2)  # (1, width, length, texts)
            return functional.max_pool2d(image, (len(states), 1))[0, :, 0].T
        if self.settings.pooling == "mean":
            return (states * inside).sum(0) / lengths[:, None]
        missing = self.settings.max_length + 1 - len(states)
        return functional.pad(states * inside, (0, 0, 0, 0, 0, missing)).transpose(0, 1).flatten(1)
