"""A pretrained start: a frozen encoder of texts, and a layer from its numbers to a model's classes."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from torch import Tensor


class Encoder(ABC):
    """One object serves all the models that start from the same bytes."""

    name: ClassVar[str]  # as the `start` setting has it
    title: ClassVar[str]
    looseness: ClassVar[float]  # the prior variance of the weights of a layer on it
    nbytes = 0  # for the cache, which would count it once for each of those models
    width: int

    def __init__(self, content: bytes) -> None:
        self.content = content  # all that it takes to make it again
        self.digest = hashlib.sha256(content).hexdigest()

    @abstractmethod
    def features(self, texts: Sequence[str]) -> Tensor:
        """(texts, width), each row of length one at most."""

    def met(self, texts: Sequence[str]) -> NDArray[np.bool_] | None:
        """Whether it learned from each text, if that is known."""
        return None


@dataclass(frozen=True)
class Start:
    encoder: Encoder
    layer: Tensor  # (width + 1, classes): the last row is the bias
    weight: float  # of its scores in the blend
    alone: list[float]  # the members' weights in a blend without it

    def scores(self, texts: Sequence[str]) -> Tensor:
        return through(self.layer, self.encoder.features(texts))


def through(layer: Tensor, features: Tensor) -> Tensor:
    return layer[-1].addmm(features, layer[:-1])
