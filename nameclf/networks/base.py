"""The contract that every network keeps, and the parts that they share."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from nameclf.errors import SettingError
from nameclf.features.encoded import Encoded
from nameclf.networks.table import TokenTable
from nameclf.settings import Settings

MOST_WEIGHTS = 200_000_000  # in one layer


@dataclass(frozen=True)
class Blueprint:
    settings: Settings
    features: int
    classes: int
    rng: np.random.Generator  # the only source of chance, so that runs can't disturb each other
    vectors: NDArray[np.float32] | None = None
    blank: bool = False  # shapes without numbers: to be measured, or to receive saved weights

    def table(self, width: int, spread: float) -> TokenTable:
        """`width` random numbers per token; the pretrained ones if given; one-hot for width 0."""
        if self.vectors is not None:
            shape = self.vectors.shape
            weight = self.uniform(shape, 0) if self.blank else torch.tensor(self.vectors)
        elif width:
            weight = self.uniform((self.features, width), spread)
        else:
            weight = self.uniform((self.features, self.features), 0)
            weight = weight if self.blank else weight.fill_diagonal_(1)
        table = TokenTable(weight, self.settings.token_dropout, self.rng)
        return table.requires_grad_(self.settings.table_learns)

    def layer(
        self, kind: type[nn.Module], *sizes: int, fan_in: int = 0, **options: object
    ) -> nn.Module:
        """A torch layer, initialised as torch would but from this run's own generator."""
        with _Unfilled():
            layer = kind(*sizes, device="meta", **options)
        if self.blank:
            return layer
        _check_size(sum(weight.numel() for weight in layer.parameters()))
        spread = (fan_in or sizes[0]) ** -0.5
        weights = {name: self.uniform(w.shape, spread) for name, w in layer.named_parameters()}
        layer.load_state_dict(weights, assign=True)
        return layer

    def uniform(self, shape: tuple[int, ...], spread: float) -> Tensor:
        if self.blank:
            return torch.empty(shape, device="meta")
        _check_size(int(np.prod(shape)))
        if not spread:
            return torch.from_numpy(np.zeros(shape, np.float32))  # costs nothing until written
        return torch.from_numpy(self.rng.random(shape, np.float32)).sub_(0.5).mul_(2 * spread)


class _Unfilled(TorchFunctionMode):
    """Skips torch's own initialising, which on the meta device spends 0.4 s importing SymPy."""

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        skipped = func in (nn.init.uniform_, nn.init.kaiming_uniform_)
        return None if skipped else func(*args, **(kwargs or {}))


def _check_size(weights: int) -> None:
    if weights > MOST_WEIGHTS:
        raise SettingError(
            f"A layer of this model would have {weights:,} weights; the limit is {MOST_WEIGHTS:,}. "
            "Lower width, embedding_width, max_features, buckets or max_length."
        )


class Network(nn.Module):
    """Tokens in, a score per class out. A text's scores never depend on the rest of its batch."""

    table: TokenTable
    head: nn.Module
    numbers_per_position = 0  # that a training step holds at most, per position of a padded batch

    def __init__(self, plan: Blueprint) -> None:
        super().__init__()
        self.settings, self.classes, self.rng = plan.settings, plan.classes, plan.rng

    def represent(self, batch: Encoded) -> Tensor:
        """(texts, width): what the last layer sees."""
        raise NotImplementedError

    def forward(self, batch: Encoded) -> Tensor:
        """(texts, classes)"""
        return self.head(self.drop(self.represent(batch)))

    @property
    def class_bias(self) -> Tensor:
        return cast(Tensor, self.head.bias)

    def drop(self, values: Tensor) -> Tensor:
        rate = self.settings.dropout
        if not (self.training and rate):
            return values
        mask = (self.rng.random(values.shape, np.float32) >= rate) * np.float32(1 / (1 - rate))
        return values * torch.from_numpy(mask).to(values.device)
