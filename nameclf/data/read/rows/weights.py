"""Row weights, from numbers as they are written in different countries."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.errors import DataError

_GROUPED = r"[1-9]\d{0,2}(?:%s\d{3})+"


def parse_weights(cells: pd.Series, lines: NDArray[np.int64], separator: str) -> pd.Series:
    """Each cell's weight, or NaN where it is not a finite number above zero."""
    numbers = cells.str.replace("[\\s\u00a0\u202f'’]", "", regex=True)
    decimal = _decimal_mark(numbers, lines, separator)
    thousands = "." if decimal == "," else ","
    grouped = numbers.str.fullmatch(_GROUPED % f"[{thousands}]" + rf"(?:[{decimal}]\d+)?")
    numbers = numbers.mask(grouped, numbers.str.replace(thousands, ""))
    weights = pd.to_numeric(numbers.str.replace(",", "."), errors="coerce").astype(float)
    return weights.where(np.isfinite(weights) & (weights > 0))


def _decimal_mark(numbers: pd.Series, lines: NDArray[np.int64], separator: str) -> str:
    """1,234 and 1.234 can each be read two ways, so the column's other numbers decide."""
    either = numbers.str.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}")
    votes = {
        mark: numbers[~either].str.fullmatch(rf"[\d{other}]*[{mark}]\d+").sum()
        + numbers[~either].str.fullmatch(_GROUPED % f"[{other}]").sum()
        for mark, other in (".,", ",.")
    }
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    usual = "," if separator == ";" else "."
    doubtful = np.flatnonzero(either & ~numbers.str.contains(usual, regex=False))
    if len(doubtful):
        raise DataError(
            f"The weight {numbers.iloc[doubtful[0]]} on line {lines[doubtful[0]]:,} could be a "
            "decimal or a number of thousands. Write weights without thousands separators."
        )
    return usual
