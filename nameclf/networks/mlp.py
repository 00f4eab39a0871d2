"""A bag of tokens, one hidden layer of ReLU units, and a linear layer."""

import torch
from torch import Tensor, nn

from nameclf.features.encoded import Encoded
from nameclf.networks.base import Blueprint, Network


class Mlp(Network):
    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        width = plan.settings.width
        # A linear layer on a sparse vector is a sum of table rows.
        self.table = plan.table(width, spread=min(0.1, plan.features**-0.5))
        self.widen: nn.Module = nn.Identity()
        if plan.vectors is not None:
            self.widen = plan.layer(nn.Linear, self.table.width, width, bias=False)
        self.bias = nn.Parameter(torch.zeros(width))
        self.head = plan.layer(nn.Linear, width, plan.classes)

    def represent(self, batch: Encoded) -> Tensor:
        sums = self.table.per_text(batch, self.settings.scale_rows)  # (texts, width)
        return self.widen(sums).add_(self.bias).relu_()
