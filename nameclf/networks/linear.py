"""Logistic regression: each token votes for each class."""

import torch
from torch import Tensor, nn

from nameclf.features.encoded import Encoded
from nameclf.networks.base import Blueprint, Network


class Linear(Network):
    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        self.table = plan.table(plan.classes, spread=0)
        self.bias = nn.Parameter(torch.zeros(plan.classes))
        # Without pretrained vectors the table's rows are the votes themselves.
        self.head = nn.Identity()
        if plan.vectors is not None:
            self.head = plan.layer(nn.Linear, self.table.width, plan.classes, bias=False)

    def represent(self, batch: Encoded) -> Tensor:
        return self.table.per_text(batch, self.settings.scale_rows)

    def forward(self, batch: Encoded) -> Tensor:
        return self.head(self.represent(batch)) + self.bias

    @property
    def class_bias(self) -> Tensor:
        return self.bias
