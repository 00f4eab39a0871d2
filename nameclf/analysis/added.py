"""What a pretrained start added to a model's own networks, on rows that neither trained on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nameclf.analysis.comparison import chance_of
from nameclf.analysis.predictions import Predictions

if TYPE_CHECKING:
    from nameclf.model.start import Encoder


@dataclass(frozen=True)
class Added:
    name: str  # the `start` setting
    title: str
    accuracy: float
    accuracy_without: float
    chance: float  # of so large a gap if the start made no difference

    def __str__(self) -> str:
        gap = 100 * (self.accuracy - self.accuracy_without)
        effect = f"{'added' if gap >= 0 else 'cost'} {abs(gap):.1f} points"
        noise = ", which could be noise" if gap and self.chance >= 0.05 else ""
        return (
            f"Starting from {self.title} {effect}{noise}: "
            f"without it, the model is right on {self.accuracy_without:.1%}."
        )


def added_by(encoder: Encoder, p: Predictions, without: NDArray[np.float32]) -> Added:
    """`without` are the probabilities for `p`'s rows from the networks alone."""
    right = without.argmax(1) == p.truth
    chance = chance_of(np.bincount(p.data.key_codes, p.correct.astype(int) - right))
    return Added(encoder.name, encoder.title, float(p.correct.mean()), float(right.mean()), chance)
