"""Bar charts."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from nameclf.charts.style import (
    PERCENT,
    QUIET,
    RIGHT,
    WRONG,
    Trace,
    downwards,
    figure,
    named_axis,
    plotly_text,
    title,
    translucent,
)

Series = tuple[Sequence[float], str | Sequence[str]]  # values, and one colour or one per bar


def bars(
    labels: Sequence[Any], series: Mapping[str, Series], axis: str, digits: str = ",", **layout: Any
) -> go.Figure:
    """Horizontal bars, a row per label, with the series side by side."""
    traces: list[Trace] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": plotly_text(name, 40),
            "x": list(values),
            "y": list(range(len(labels))),
            "marker": {"color": colours, "cornerradius": 3},
            "hovertext": [plotly_text(label) for label in labels],
            "hovertemplate": f"%{{hovertext}}: %{{x:{digits}}}<extra>{plotly_text(name, 40)}</extra>",
        }
        for name, (values, colours) in series.items()
    ]
    row = 24 if len(series) == 1 or layout.get("barmode") == "overlay" else 34
    return figure(
        traces,
        (90 if len(series) == 1 else 125) + row * len(labels),
        xaxis=title(axis) | {"showgrid": True} | (PERCENT if digits.endswith("%") else {}),
        yaxis=downwards(labels),
        **{"showlegend": len(series) > 1} | layout,
    )


def class_sizes(classes: pd.DataFrame, colours: Mapping[str, str]) -> go.Figure:
    hues = [colours[label] for label in classes["label"]]
    series = {
        "rows": (classes["rows"], [translucent(hue, 0.3) for hue in hues]),
        "distinct": (classes["distinct"], hues),
    }
    return bars(classes["label"].tolist(), series, "Rows", barmode="overlay", showlegend=False)


def columns(labels: Sequence[Any], values: Sequence[float], across: str, up: str) -> go.Figure:
    trace = {
        "type": "bar",
        "y": list(values),
        "marker": {"color": RIGHT, "cornerradius": 2},
        "hovertext": [plotly_text(label) for label in labels],
        "hovertemplate": "%{hovertext}: %{y:,}<extra></extra>",
    }
    xaxis = named_axis(labels, tickangle=0, **title(across))
    every = 1 + sum(len(str(label)) for label in labels) // 42
    xaxis |= {key: xaxis[key][::every] for key in ("tickvals", "ticktext")}
    return figure([trace], 230, xaxis=xaxis, yaxis=title(up))


def telltales(found: pd.DataFrame) -> go.Figure:
    series = {
        "in this cell": (found["in_cell"], WRONG),
        "classified correctly": (found["in_correct"], RIGHT),
    }
    return bars(found["token"].tolist(), series, "Share of rows that contain it", ".0%")


def token_weights(weights: pd.DataFrame, colours: Mapping[str, str]) -> go.Figure:
    series: dict[str, Series] = {}
    if "before" in weights:
        series["before training"] = (weights["before"], QUIET)
    series["after training"] = (weights["after"], [colours[label] for label in weights["label"]])
    return bars(weights["label"].tolist(), series, "Pull towards the class", ".3f")


def vector(
    features: Sequence[int], values: Sequence[float], tokens: Sequence[str], size: int
) -> go.Figure:
    """A sparse vector at its full length: a pin wherever it is not zero."""
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": list(features),
        "y": list(values),
        "marker": {"color": RIGHT, "size": 6},
        "error_y": {"type": "percent", "symmetric": False, "value": 0, "valueminus": 100}
        | {"width": 0, "thickness": 1, "color": RIGHT},
        "hovertext": [plotly_text(token) for token in tokens],
        "hovertemplate": "%{hovertext}: place %{x:,}, value %{y:.3g}<extra></extra>",
    }
    xaxis = title("Place in the vector") | {"range": [-size / 100, size * 1.01]}
    return figure([trace], 190, xaxis=xaxis, yaxis=title("Value") | {"rangemode": "tozero"})
