"""Run a network on any number of texts, in bounded memory."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from nameclf.features.encoded import Encoded
from nameclf.networks.base import Network
from nameclf.settings import Settings

_BAG_ROWS = 2048
_PADDED_POSITIONS = 4096
_FEW_TEXTS = 16  # long texts go this many at a time, as long as they fit the next
_MOST_POSITIONS = 32_768


@torch.inference_mode()
def infer(
    network: Network, encoded: Encoded, output: Callable[[Encoded], Tensor] | None = None
) -> Tensor:
    """The network's scores, or another of its outputs, a row per text, on the CPU."""
    output = output or network
    if network.settings.is_bag:
        starts = range(0, len(encoded), _BAG_ROWS)
        return torch.cat([output(encoded.span(start, start + _BAG_ROWS)) for start in starts]).cpu()
    lengths = encoded.lengths
    order = np.argsort(-lengths, kind="stable")  # texts of a length go together, to pad little
    parts, start = [], 0
    while start < len(order):
        rows = order[start : start + texts_at_once(network.settings, lengths[order[start]])]
        parts.append(output(encoded.take(rows)))
        start += len(rows)
    return torch.cat(parts).cpu()[order.argsort()]


def texts_at_once(settings: Settings, longest: int) -> int:
    steps = settings.padded_length(longest)
    return max(1, min(_FEW_TEXTS, _MOST_POSITIONS // steps), _PADDED_POSITIONS // steps)
