"""Filters that slide along the text, each looking for one pattern."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nameclf.features.encoded import Encoded
from nameclf.networks.base import Blueprint
from nameclf.networks.sequence import SequenceNetwork


class Cnn(SequenceNetwork):
    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        width = plan.settings.width
        # A linear layer over each window is a convolution, and on short texts faster than Conv1d.
        self.filters = plan.layer(nn.Linear, plan.settings.kernel * self.table.width, width)
        self.head = plan.layer(nn.Linear, self.pooled_width(width), plan.classes)
        self.numbers_per_position += 3 * plan.settings.kernel * self.table.width + 6 * width

    def represent(self, batch: Encoded) -> Tensor:
        kernel = self.settings.kernel
        grid = self.padded(
            self.table.per_position(batch), batch
        )  # (length, texts, embedding width)
        framed = functional.pad(grid, (0, 0, 0, 0, (kernel - 1) // 2, kernel // 2))
        windows = torch.cat([framed[shift : shift + len(grid)] for shift in range(kernel)], dim=2)
        matches = self.filters(windows)  # (length, texts, width)
        if self.settings.pooling == "max":  # the same result, on far fewer numbers
            return self.pool(matches, batch).relu()
        return self.pool(matches.relu(), batch)
