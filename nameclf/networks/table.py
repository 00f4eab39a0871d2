"""The first layer of every network: a row of numbers per token, summed over a bag of tokens."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from nameclf.features.encoded import NOTHING, UNKNOWN, Encoded, Ids, Offsets

Weights = NDArray[np.float32] | None


def _sum_rows(table: Tensor, ids: np.ndarray, offsets: np.ndarray, weights: Weights) -> Tensor:
    device = table.device
    return functional.embedding_bag(
        torch.from_numpy(ids).to(device),
        table.detach(),
        torch.from_numpy(offsets.astype(ids.dtype, copy=False)).to(device),
        mode="sum",
        per_sample_weights=None if weights is None else torch.from_numpy(weights).to(device),
        include_last_offset=True,
    )


class _BagSum(torch.autograd.Function):
    """`embedding_bag` with a gradient of one row per distinct token.

    The gradient is the same sum with tokens and bags swapped. Torch's own is several times slower,
    and as large as the whole table or as the whole batch.
    """

    @staticmethod
    def forward(ctx: Any, table: Tensor, ids: Ids, offsets: Offsets, weights: Weights) -> Tensor:
        ctx.bags, ctx.shape = (ids, offsets, weights), table.shape
        return _sum_rows(table, ids, offsets, weights)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        ids, offsets, weights = ctx.bags
        order = ids.astype(np.int64) << 32  # sorting token and place as one number is quickest
        order |= np.arange(len(ids))
        order.sort()
        tokens, places = order >> 32, order & 0xFFFFFFFF
        starts = np.flatnonzero(np.diff(tokens, prepend=-1, append=-1))
        bags = np.arange(len(gradient)).repeat(np.diff(offsets)).take(places)
        weights = None if weights is None else weights.take(places)
        rows = _sum_rows(gradient.contiguous(), bags, starts, weights) if len(ids) else gradient[:0]
        index = torch.from_numpy(tokens.take(starts[:-1])).to(rows.device)[None]
        sparse = torch.sparse_coo_tensor(
            index, rows, ctx.shape, is_coalesced=True, check_invariants=False
        )
        return sparse, None, None, None


class TokenTable(nn.Module):
    def __init__(self, weight: Tensor, token_dropout: float, rng: np.random.Generator) -> None:
        super().__init__()
        if not weight.is_meta:
            weight[[NOTHING, UNKNOWN]] = 0
        self.weight = nn.Parameter(weight)
        self.token_dropout = token_dropout
        self.rng = rng

    @property
    def width(self) -> int:
        return self.weight.shape[1]

    def per_text(self, batch: Encoded, scaled: bool) -> Tensor:
        """(texts, width)"""
        sums = self(batch.ids.ravel(), batch.offsets * batch.ids.shape[1], batch.weights)
        return sums / torch.from_numpy(norms(batch)).to(sums.device)[:, None] if scaled else sums

    def per_position(self, batch: Encoded) -> Tensor:
        """(positions, width)"""
        offsets = np.arange(0, batch.ids.size + 1, batch.ids.shape[1])
        return self(batch.ids.ravel(), offsets, None)

    def forward(self, ids: Ids, offsets: Offsets, weights: Weights) -> Tensor:
        if not self.training:
            return _sum_rows(self.weight, ids, offsets, weights)
        shown = ids != NOTHING  # whose row must stay zero
        if self.token_dropout:
            shown &= self.rng.random(len(ids), np.float32) >= self.token_dropout
        kept = np.flatnonzero(shown)
        weights = None if weights is None else weights[kept]
        sums = _BagSum.apply(self.weight, ids[kept], kept.searchsorted(offsets), weights)
        return sums / (1 - self.token_dropout) if self.token_dropout else sums


def norms(batch: Encoded) -> NDArray[np.float32]:
    """The length of each text's vector. For plain counts, its length were no token repeated."""
    if batch.weights is None:
        return np.sqrt(batch.lengths * batch.ids.shape[1], dtype=np.float32)
    squares = np.add.reduceat(np.append(batch.weights**2, np.float32(0)), batch.offsets[:-1])
    return np.sqrt(np.where(batch.lengths > 0, squares, np.float32(1)))
