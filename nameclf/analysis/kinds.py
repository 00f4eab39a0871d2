"""What sort of mistake each one is."""

import numpy as np
import pandas as pd

from nameclf.analysis.predictions import Predictions
from nameclf.data.dataset import Dataset

FEW_EXAMPLES = 50  # distinct training rows
CONFIDENT = 0.8
BOTH_LABELS, CONFIDENT_MISTAKE, NEAR_MISS = "Carries both labels", "Confident mistake", "Near miss"

# An error is of the first kind that fits it.
KINDS = {
    BOTH_LABELS: "The data also gives it the predicted label, so no model could know.",
    "Too little data": f"Its class has fewer than {FEW_EXAMPLES} distinct training rows.",
    CONFIDENT_MISTAKE: f"The model was at least {CONFIDENT:.0%} sure. Check the label.",
    NEAR_MISS: "It is of no earlier kind, and the right label is in the top three.",
    "Far miss": "The right label is not in the top three, and the model was not sure.",
}


def error_kinds(p: Predictions, data: Dataset) -> pd.Series:
    """Per row of `p`, its kind of error, or "" if it is right. `data` is the whole data set."""
    label = pd.Index(p.classes).get_indexer(list(data.class_counts))[data.label_codes]
    known, size = label >= 0, len(p.classes)
    pairs = data.form_codes * size + label
    form = data.form_codes[data.rows.index.get_indexer(p.data.rows.index)]
    trained = pd.unique(pairs[known & (data.rows["split"] == "train").to_numpy()])
    tests = [
        p.correct,
        pd.Series(form * size + p.guess).isin(pairs[known]).to_numpy(),
        np.bincount(trained % size, minlength=size)[p.truth] < FEW_EXAMPLES,
        p.confidence >= CONFIDENT,
        p.true_place <= 3,
    ]
    kinds = np.array(["", *KINDS], object)[np.select(tests, range(len(tests)), len(tests))]
    return pd.Series(kinds, index=p.data.rows.index, dtype="str")
