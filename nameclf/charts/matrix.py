"""The confusion matrix."""

import numpy as np
import plotly.graph_objects as go

from nameclf.analysis.confusion import Confusion
from nameclf.charts.style import (
    RIGHT,
    WRONG,
    Trace,
    downwards,
    figure,
    literal,
    named_axis,
    title,
    translucent,
)

_MOST_WITH_NUMBERS = 60


def confusion_matrix(
    whole: Confusion, shown: list[str], as_shares: bool, marked: tuple[str, str] | None = None
) -> go.Figure:
    """Right answers are blue and mistakes orange. A click yields the cell's row and column."""
    size, counts = len(shown), whole.only(shown).counts
    places = [whole.labels.index(label) for label in shown]
    shares = whole.shares[np.ix_(places, places)]  # of the whole row, hidden columns included
    diagonal = np.eye(size, dtype=bool)
    # The square root keeps small mistakes visible beside the diagonal.
    if as_shares:
        depth = np.sqrt(shares)
    else:
        largest = np.where(diagonal, counts.max(), counts[~diagonal].max(initial=0))
        depth = np.sqrt(counts / np.maximum(largest, 1))
    height = min(max(size * (28 if size <= 24 else 17), 240), 1300)
    gap = 1 if size <= _MOST_WITH_NUMBERS else 0
    traces: list[Trace] = [
        {
            "type": "heatmap",
            "z": np.where(part, depth, np.nan).astype(np.float32),
            "zmin": 0,
            "zmax": 1,
            "colorscale": [[0, translucent(hue, 0.04)], [1, translucent(hue, 0.8)]],
            "showscale": False,
            "hoverinfo": "skip",
            "xgap": gap,
            "ygap": gap,
        }
        for part, hue in ((diagonal, RIGHT), (~diagonal, WRONG))
    ]

    # A heatmap reports no clicks, so a scatter over it carries the numbers, hover and selection.
    rows, columns = np.nonzero(counts)
    names = [literal(label) for label in shown]
    cells = list(zip(rows.tolist(), columns.tolist(), strict=True))
    numbers = [_percent(shares[cell]) if as_shares else _count(counts[cell]) for cell in cells]
    font = 14 if size <= 10 else 12 if size <= 24 else 10 if size <= 40 else 9
    traces.append(
        {
            "type": "scatter",
            "mode": "markers+text" if gap else "markers",
            "x": columns.tolist(),
            "y": rows.tolist(),
            "text": numbers if gap else None,
            "textfont": {"size": font},
            # The browser outlines a clicked cell itself: changing the figure would redraw all of it.
            "marker": {"opacity": 0, "size": min(40, height / size), "symbol": "square-open"}
            | {"color": "#cc3311", "line": {"width": 3}},
            "selectedpoints": [
                n for n, (r, c) in enumerate(cells) if (shown[r], shown[c]) == marked
            ]
            or None,
            "selected": {"marker": {"opacity": 1}},
            "unselected": {"marker": {"opacity": 0}},
            "hovertext": [
                f"{names[row]}, called {names[column]}<br>"
                f"{counts[row, column]:,} rows, {shares[row, column]:.1%} of the class"
                for row, column in cells
            ],
            "hoverinfo": "text",
        }
    )
    ticks = {"tickfont": {"size": max(font, 10) if gap else 7}}
    across = {"side": "top", "range": [-0.5, size - 0.5], "tickangle": -45 if size <= 24 else -90}
    return figure(
        traces,
        130 + height,
        xaxis=named_axis(shown, **across, **ticks, **title("Predicted"), fixedrange=bool(gap)),
        yaxis=downwards(shown, **ticks, **title("True"), fixedrange=bool(gap)),
        hovermode="closest",
    )


def _percent(share: float) -> str:
    return f"{100 * share:.0f}" if share >= 0.005 else "·"


def _count(count: int) -> str:
    return str(count) if count < 10_000 else f"{count / 1000:.0f}k"
