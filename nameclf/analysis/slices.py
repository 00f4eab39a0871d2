"""Groups of rows on which the model is worse than chance can explain."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from nameclf.analysis.predictions import Mask, Predictions
from nameclf.text.scripts import leading_script

_FEWEST_NAMES = 8
_FALSE_ALARM = 0.01  # the chance that errors spread at random yield any slice at all
_LEAST_EXCESS = 0.05  # in error rate; on very large data, smaller gaps are real but useless
_MOST_SLICES = 12
_MOST_CANDIDATES = 100


@dataclass(frozen=True, eq=False)
class Slice:
    title: str
    rows: Mask
    names: int  # distinct, as are the errors: repeats of a name are not more evidence
    errors: int
    error_rate_elsewhere: float

    @property
    def error_rate(self) -> float:
        return self.errors / self.names


def weak_slices(p: Predictions) -> list[Slice]:
    """The surest first. Fisher's exact test, corrected for the number of slices that were tried."""
    first = ~pd.Series(p.data.pair_codes).duplicated().to_numpy()
    wrong = ~p.correct[first]
    candidates, tried = [], 0
    for title, values in _facets(p):
        codes, distinct = pd.factorize(values)
        names = np.bincount(codes[first] + 1, minlength=len(distinct) + 1)[1:]
        errors = np.bincount(codes[first][wrong] + 1, minlength=len(distinct) + 1)[1:]
        large = (names >= _FEWEST_NAMES) & (names < len(wrong))
        tried += int(large.sum())
        worse = np.flatnonzero(large & (errors > names * wrong.mean()))
        chances = hypergeom.sf(errors[worse] - 1, len(wrong), wrong.sum(), names[worse])
        excess = errors[worse] - names[worse] * wrong.mean()
        for code, chance, more in zip(worse, chances, excess, strict=True):
            candidates.append(
                ((chance, -more), title.replace("{}", str(distinct[code]), 1), codes, code)
            )

    found: list[Slice] = []
    unexplained = np.ones(len(wrong), bool)
    for (chance, _), title, codes, code in sorted(candidates, key=lambda c: c[0])[
        :_MOST_CANDIDATES
    ]:
        if chance > _FALSE_ALARM / tried or len(found) == _MOST_SLICES:
            break
        inside = codes[first] == code
        elsewhere = float(wrong[~inside].mean())
        # "Ends in v" adds nothing to "ends in ov" unless it is still weak without those names.
        fresh, rest = wrong[inside & unexplained], wrong[unexplained]
        still = (
            hypergeom.sf(fresh.sum() - 1, len(rest), rest.sum(), len(fresh)) if len(fresh) else 1
        )
        if still <= _FALSE_ALARM / tried and wrong[inside].mean() >= elsewhere + _LEAST_EXCESS:
            found.append(
                Slice(title, codes == code, int(inside.sum()), int(wrong[inside].sum()), elsewhere)
            )
            unexplained &= ~inside
    return found


def _facets(p: Predictions) -> Iterator[tuple[str, pd.Series]]:
    """A title with a gap for the value, and each row's value."""
    forms = p.data.forms
    if p.data.is_prose:
        yield "Ends in “{}”", forms.str[-60:].str.replace(r"^.* ", "", regex=True)
        yield "Starts with “{}”", forms.str[:60].str.replace(r" .*$", "", regex=True)
    else:
        for size in (4, 3, 2, 1):
            long_enough = forms.where(forms.str.len() >= size)
            yield "Ends in “{}”", long_enough.str[-size:]
            yield "Starts with “{}”", long_enough.str[:size]
    lengths = forms.str.len()
    bands = lengths.groupby(lengths.rank(method="min") * 6 // (len(lengths) + 1))
    low, high = bands.transform("min").astype("str"), bands.transform("max").astype("str")
    yield "{} characters long", low.where(low == high, low + " to " + high)
    yield "In {} script", forms.map(leading_script)
    if p.seen is not None:
        yield "{} in training", pd.Series(np.where(p.seen, "Seen", "Not seen"))
    if p.met is not None:
        yield "{} to the built-in model", pd.Series(np.where(p.met, "Known", "New"))
    for column, values in p.data.extras.items():
        # A column that merely restates the label would only rediscover the per-class table.
        if values.groupby(p.truth).nunique().max() > 1 or values.nunique() < len(
            p.data.class_counts
        ):
            yield f"{str(column).replace('{}', '')} is “{{}}”", values


def slice_table(slices: list[Slice]) -> pd.DataFrame:
    rows = [(s.title, s.names, s.errors, s.error_rate, s.error_rate_elsewhere) for s in slices]
    return pd.DataFrame(rows, columns=["slice", "rows", "errors", "error rate", "elsewhere"])
