"""Charts of how sure a model is, and of how that changes as it reads."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nameclf.charts.style import (
    PERCENT,
    QUIET,
    RIGHT,
    WRONG,
    Trace,
    figure,
    named_axis,
    plotly_text,
    title,
)

_WHOLE = PERCENT | {"range": [0, 1.04]}


def reliability_diagram(bands: pd.DataFrame) -> go.Figure:
    ideal = {"type": "scatter", "mode": "lines", "x": [0, 1], "y": [0, 1], "hoverinfo": "skip"}
    measured = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": bands["confidence"].tolist(),
        "y": bands["accuracy"].tolist(),
        "customdata": bands["rows"].tolist(),
        "line": {"color": RIGHT},
        "marker": {"size": (5 + 17 * np.sqrt(bands["rows"] / bands["rows"].max())).tolist()},
        "hovertemplate": "%{x:.0%} sure, %{y:.0%} right (%{customdata:,} rows)<extra></extra>",
    }
    traces: list[Trace] = [ideal | {"line": {"color": QUIET, "dash": "dot", "width": 1}}, measured]
    return figure(traces, 330, xaxis=title("Confidence") | _WHOLE, yaxis=title("Accuracy") | _WHOLE)


def coverage_curve(curve: pd.DataFrame, chosen: int) -> go.Figure:
    """`chosen` is the row of the threshold to mark."""

    def trace(rows: pd.DataFrame, **style: object) -> Trace:
        return {
            "type": "scatter",
            "x": rows["coverage"].tolist(),
            "y": rows["accuracy"].tolist(),
            "customdata": rows["threshold"].tolist(),
            "hovertemplate": "At %{customdata:.0%}: answers %{x:.0%}, %{y:.1%} right<extra></extra>",
            **style,
        }

    traces = [
        trace(curve.dropna(), mode="lines", line={"color": RIGHT}),
        trace(curve.iloc[[chosen]].dropna(), mode="markers", marker={"color": WRONG, "size": 13}),
    ]
    return figure(
        traces, 250, xaxis=title("Share answered") | _WHOLE, yaxis=title("Accuracy") | PERCENT
    )


def as_it_reads(
    pieces: Sequence[str],
    probabilities: np.ndarray,
    classes: Sequence[str],
    colours: Mapping[str, str],
) -> go.Figure:
    """The classes that end highest or that lead on the way, after each letter or word."""
    leaders = np.argsort(-(probabilities.max(0) + probabilities[-1]))[:4]
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers" if len(pieces) <= 30 else "lines",
            "y": probabilities[:, leader].tolist(),
            "name": plotly_text(classes[leader], 24),
            "line": {"color": colours[classes[leader]]},
            "marker": {"symbol": symbol},
            "hovertemplate": "%{y:.0%}",
        }
        for leader, symbol in zip(leaders, ("circle", "square", "diamond", "x"), strict=False)
    ]
    units = "Words" if any(" " in piece[1:] for piece in pieces) else "Letters"
    xaxis = named_axis(pieces) if len(pieces) <= 30 else title(f"{units} read")
    return figure(traces, 270, xaxis=xaxis, yaxis=_WHOLE, showlegend=True, hovermode="x unified")
