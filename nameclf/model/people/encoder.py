"""A model of whole names, as a start for other labels."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from nameclf.model.people import PeopleModel
from nameclf.model.start import Encoder


class NameEncoder(Encoder):
    name, title, looseness = "builtin", "the built-in model", 4.0

    def __init__(self, content: bytes, people: PeopleModel) -> None:
        super().__init__(content)
        self.people = people
        self.width = 2 * len(people.classes) + people.members[0].network.settings.width

    def features(self, texts: Sequence[str]) -> Tensor:
        """The square root of the origins' chances tells the leaders, and the fourth root the rest."""
        origins, hidden = self.people.views(texts)
        views = origins.sqrt(), origins.sqrt().sqrt_(), hidden
        return torch.cat([normalize(view) for view in views], dim=1) / len(views) ** 0.5

    def met(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        return self.people.seen(texts, in_any_role=True)
