"""A recurrent cell that reads a text forwards, and optionally another that reads it backwards."""

import torch
from torch import Tensor, nn

from nameclf.features.encoded import Encoded
from nameclf.networks.base import Blueprint
from nameclf.networks.sequence import SequenceNetwork

CELLS = {"plain": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}


class Rnn(SequenceNetwork):
    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        cell, width = CELLS[plan.settings.cell], plan.settings.width
        # One reader per direction: a bidirectional module would start on the padding, and packing
        # the batch to prevent that loses torch's fused kernels.
        self.readers = nn.ModuleList(
            plan.layer(cell, self.table.width, width, fan_in=width)
            for _ in range(plan.settings.directions)
        )
        self.head = plan.layer(
            nn.Linear, len(self.readers) * self.pooled_width(width), plan.classes
        )
        self.numbers_per_position += 16 * len(self.readers) * max(width, self.table.width)

    def states(self, batch: Encoded) -> list[Tensor]:
        """Per direction, (length, texts, width) in the order of reading."""
        positions = self.table.per_position(batch)  # (positions, embedding width)
        return [
            reader(self.padded(positions, batch, backwards))[0]
            for reader, backwards in zip(self.readers, (False, True), strict=False)
        ]

    def represent(self, batch: Encoded) -> Tensor:
        readings = [self.pool(states, batch) for states in self.states(batch)]
        return torch.cat(readings, dim=1)  # (texts, directions * pooled width)
