"""Each class's share of a list, and its interval, from the probabilities of the list's rows.

docs/mix.md has the method. The constants were chosen on lists drawn from validation rows.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, ndtri

type Floats = NDArray[np.floating]

LEVEL = 0.9  # of the intervals

_SHAPE, _RATE = 0.3, 0.03  # of a gamma prior on how many rows the model's own prior counts for
_LEAST_ROWS = 0.05  # ...which is at least this many a class, so that a lone newcomer shows
_WARY_ROWS = 0.5  # the same for a second estimate, in which no class crowds out one like it
_TRUST = 0.85  # the power of a row's evidence in a long list, where a model's errors add up
_ODDS_ERROR = 0.3  # by which every row's log-odds may be off in the same direction
_SHARE_ERROR = 0.13  # for errors made with confidence; times the root of share * (1 - share)
_ROW_ERROR = 0.4  # the same in rows, which is what matters in a short list
_LEAK = 0.25  # a class that dominates loses rows, and has few to gain; times its share cubed

_MOST_ROUNDS, _SETTLED = 200, 1e-5
_BOUND_ROUNDS, _STEADYING_ROWS = 15, 2
_LOG_ODDS = np.linspace(-12, 12, 97)


class Estimate:
    """A row of the probabilities stands for as many of the list's rows as its weight."""

    def __init__(self, probabilities: Floats, weights: Floats, prior: Floats) -> None:
        self._weights, self._size = weights, round(weights.sum())
        self._best = _memberships(probabilities, weights, prior, _LEAST_ROWS)
        self._wary = _memberships(probabilities, weights, prior, _WARY_ROWS)

    def shares(self, sets: Floats | None = None) -> dict[str, Floats]:
        """`share`, `low` and `high` for each class, or for each column of `sets`, of ones and zeros."""
        size, weights = self._size, self._weights
        both = [each if sets is None else each @ sets for each in (self._best, self._wary)]
        share = (weights @ both[0] / size).clip(0, 1)
        ends = np.array([share, *(end for members in both for end in _ends(members, weights))])
        margin = _SHARE_ERROR * np.sqrt(share * (1 - share)) + _ROW_ERROR / size
        low, high = ends.min(0) - margin, ends.max(0) + margin + _LEAK * share**3
        low, high = (np.rint(size * end.clip(0, 1)) / size for end in (low, high))  # whole rows
        return {"share": share, "low": np.minimum(low, share), "high": np.maximum(high, share)}


def _memberships(probabilities: Floats, weights: Floats, prior: Floats, least: float) -> Floats:
    """(rows, classes): each row's probabilities, with the other rows' mix in place of the prior.

    A row is left out of its own prior, or a short list would talk itself into certainty. The more
    varied the list proves, the more of the model's prior stays, and at `least` so many rows a class.
    """
    size = float(weights.sum())
    prior, weights = prior.astype(np.float32).clip(1e-12), weights.astype(np.float32)
    evidence = (probabilities / prior) ** (_TRUST + (1 - _TRUST) / size)
    found, counts, prior_rows = probabilities, weights @ probabilities, least * len(prior)
    by_prior = evidence @ prior
    for _ in range(_MOST_ROUNDS):
        found = evidence * (np.maximum(counts - found, 0) + prior_rows * prior)
        totals = found.sum(1)
        found /= totals[:, None]
        newcomers = prior_rows * float(weights @ (by_prior / totals))
        prior_rows = (newcomers + _SHAPE) / (size / (size - 1 + prior_rows) + _RATE)
        prior_rows = max(prior_rows, least * len(prior))
        before, counts = counts, weights @ found
        if np.abs(counts - before).max() < _SETTLED * size:
            break
    return found.astype(np.float64) / found.sum(1, keepdims=True, dtype=np.float64)


def _by_log_odds(members: Floats, weights: Floats) -> Floats:
    """(columns, steps): how many rows have each of `_LOG_ODDS`."""
    least, most = _LOG_ODDS[[0, -1]]
    log_odds = logit(members.clip(expit(least), expit(most)))
    steps = np.rint((log_odds - least) / (_LOG_ODDS[1] - least)).astype(np.intp)
    return np.array([np.bincount(column, weights, len(_LOG_ODDS)) for column in steps.T])


def _ends(members: Floats, weights: Floats) -> Iterator[Floats]:
    """Where each share goes if the model's odds and the rows' luck both lean down, and both up.

    A share that moves takes the prior with it, so one that rests on little evidence goes far.
    """
    rows, size, start = _by_log_odds(members, weights), weights.sum(), weights @ members

    def prior_odds(counts: Floats) -> Floats:
        return logit((counts + _STEADYING_ROWS) / (size + 2 * _STEADYING_ROWS))

    for way in (-1, 1):
        counts = start
        for _ in range(_BOUND_ROUNDS):
            shift = prior_odds(counts) - prior_odds(start) + way * _ODDS_ERROR
            chances = expit(_LOG_ODDS + shift[:, None])
            luck = ndtri((1 + LEVEL) / 2) * np.sqrt((rows * chances * (1 - chances)).sum(1))
            counts = ((rows * chances).sum(1) + way * luck).clip(0, size)
        yield counts / size
