"""A vector per token, flattened or pooled, then an optional hidden layer."""

from torch import Tensor, nn

from nameclf.features.encoded import Encoded
from nameclf.networks.base import Blueprint
from nameclf.networks.sequence import SequenceNetwork


class Embedding(SequenceNetwork):
    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        pooled, width = self.pooled_width(self.table.width), plan.settings.width
        self.hidden: nn.Module = nn.Identity()
        if width:
            self.hidden = nn.Sequential(plan.layer(nn.Linear, pooled, width), nn.ReLU())
        self.head = plan.layer(nn.Linear, width or pooled, plan.classes)

    def represent(self, batch: Encoded) -> Tensor:
        grid = self.padded(
            self.table.per_position(batch), batch
        )  # (length, texts, embedding width)
        return self.hidden(self.pool(grid, batch))
