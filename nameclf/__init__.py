"""Train, score and use classifiers of surnames and other text."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from nameclf.errors import NameclfError

if TYPE_CHECKING:
    from nameclf.classifier import Classifier
    from nameclf.data import Dataset, load_dataset
    from nameclf.outside import add_predictions

__all__ = ["Classifier", "Dataset", "NameclfError", "add_predictions", "load_dataset"]

# Torch's idle threads would spin, which makes two runs at once many times slower than one.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

# torch and pandas take seconds to import, which `nameclf --help` and the first paint can't spare.
_LAZY = {
    "Classifier": "classifier",
    "Dataset": "data",
    "load_dataset": "data",
    "add_predictions": "outside",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'nameclf' has no attribute {name!r}")
    return getattr(import_module(f"nameclf.{_LAZY[name]}"), name)
