"""The report of the rows that reading left out."""

import pandas as pd
from numpy.typing import ArrayLike

_SKIPPED = {"line": "int64", "reason": "str", "content": "str"}
_NONE_SKIPPED = pd.DataFrame(columns=list(_SKIPPED)).astype(_SKIPPED)


def skipped_rows(
    cells: pd.DataFrame | None = None, lines: ArrayLike = (), reason: ArrayLike = ""
) -> pd.DataFrame:
    """The report of rows left out: `line`, `reason` and `content`."""
    if cells is None or cells.empty:
        return _NONE_SKIPPED.copy()
    content, *others = (column.str[:200] for _, column in cells.items())
    for column in others:
        content = content + " | " + column
    return pd.DataFrame(
        {"line": lines, "reason": reason, "content": content.str.rstrip(" |").str[:200].array}
    ).astype(_SKIPPED)
