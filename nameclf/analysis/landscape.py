"""A flat map of how a model sees its rows."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.analysis.predictions import Predictions

MOST_POINTS = 1200
_FEWEST_FOR_TSNE = 20


def landscape(
    p: Predictions, represent: Callable[[Sequence[str]], NDArray[np.float32]]
) -> pd.DataFrame:
    """A sample of distinct rows: `x`, `y` and `position` in `p`. Near points look alike to the model."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    distinct = np.flatnonzero(~pd.Series(p.data.pair_codes).duplicated())
    positions = np.sort(np.random.default_rng(0).permutation(distinct)[:MOST_POINTS])
    points = represent([p.data.texts[i] for i in positions])
    if len(points) > 2 and points.std(0).any():
        points = PCA(min(30, *points.shape), random_state=0).fit_transform(points)
        if len(points) >= _FEWEST_FOR_TSNE:
            perplexity = min(30, len(points) / 4)
            points = TSNE(
                perplexity=perplexity, max_iter=400, angle=0.8, random_state=0
            ).fit_transform(points)
    return pd.DataFrame(
        {"x": points[:, 0], "y": points[:, -1 if points.shape[1] < 2 else 1], "position": positions}
    )
