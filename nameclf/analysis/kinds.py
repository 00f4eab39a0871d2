"""What sort of mistake each one is."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from nameclf.analysis.predictions import Mask, Predictions
from nameclf.data.dataset import Dataset

FEW_EXAMPLES = 50  # distinct training rows
CONFIDENT = 0.8
BOTH_LABELS, CONFIDENT_MISTAKE, NEAR_MISS = "Carries both labels", "Confident mistake", "Near miss"
_TOO_LITTLE, _FAR_MISS = "Too little data", "Far miss"

# An error is of the first kind that fits it.
KINDS = {
    BOTH_LABELS: "The data also gives it the predicted label, so no model could know.",
    _TOO_LITTLE: f"Its class has fewer than {FEW_EXAMPLES} distinct training rows.",
    CONFIDENT_MISTAKE: f"The model was at least {CONFIDENT:.0%} sure. Check the label.",
    NEAR_MISS: "It is of no earlier kind, and the right label is in the top three.",
    _FAR_MISS: "It is of no earlier kind, and the right label is not in the top three.",
}


def kinds_for(p: Predictions) -> dict[str, str]:
    """Those that these answers can tell apart."""
    lacking = [_TOO_LITTLE] * p.is_outside + [CONFIDENT_MISTAKE] * (not p.has_confidence)
    lacking += [NEAR_MISS, _FAR_MISS] * (not p.has_top3)
    other = {} if p.has_top3 else {"Other": "It is of no earlier kind."}
    return {name: about for name, about in KINDS.items() if name not in lacking} | other


def error_kinds(p: Predictions, data: Dataset) -> pd.Series:
    """Per row of `p`, its kind of error, or "" if it is right. `data` is the whole data set."""
    label = pd.Index(p.classes).get_indexer(list(data.class_counts))[data.label_codes]
    known, size = label >= 0, len(p.classes)
    pairs = data.form_codes * size + label
    form = data.form_codes[data.rows.index.get_indexer(p.data.rows.index)]
    trained = pd.unique(pairs[known & (data.rows["split"] == "train").to_numpy()])
    tests: dict[str, Callable[[], Mask]] = {
        BOTH_LABELS: lambda: pd.Series(form * size + p.guess).isin(pairs[known]).to_numpy(),
        _TOO_LITTLE: lambda: np.bincount(trained % size, minlength=size)[p.truth] < FEW_EXAMPLES,
        CONFIDENT_MISTAKE: lambda: p.confidence >= CONFIDENT,
        NEAR_MISS: lambda: p.true_place <= 3,
    }
    *names, last = kinds_for(p)
    fits = [p.correct, *(tests[name]() for name in names)]
    kinds = np.array(["", *names, last], object)[np.select(fits, range(len(fits)), len(fits))]
    return pd.Series(kinds, index=p.data.rows.index, dtype="str")
