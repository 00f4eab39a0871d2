"""What cross-validation leaves: each row's answer from a model that never saw it."""

from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nameclf.errors import StorageError


@dataclass(frozen=True)
class OutOfFold:
    """In the order of the training rows."""

    probabilities: NDArray[np.float32]  # (rows, classes)
    without_start: NDArray[np.float32]  # the same, from the model's own networks alone

    def shifted(self, shift: NDArray[np.float32]) -> Self:
        """With `shift` added to the log-probabilities."""
        scaled = {name: each * np.exp(shift) for name, each in vars(self).items()}
        return replace(self, **{n: each / each.sum(1, keepdims=True) for n, each in scaled.items()})

    def to_bytes(self) -> bytes:
        content = BytesIO()
        np.save(content, np.stack([self.probabilities, self.without_start]))
        return content.getvalue()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(*np.load(path, allow_pickle=False))
        except (OSError, ValueError, EOFError, TypeError) as error:
            raise StorageError("This run's cross-validation is damaged. Train it again.") from error
