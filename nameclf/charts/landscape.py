"""The flat map of a model's representation."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from nameclf.analysis.predictions import Predictions
from nameclf.charts.style import figure, plotly_text

_MOST_NAMED = 14


def landscape_chart(points: pd.DataFrame, p: Predictions, colours: Mapping[str, str]) -> go.Figure:
    """A selection's point numbers are rows of `points`."""
    positions = points["position"].to_numpy()
    labels, right = [p.classes[i] for i in p.truth[positions]], p.correct[positions]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": points["x"].round(2).tolist(),
        "y": points["y"].round(2).tolist(),
        "marker": {
            "color": [colours.get(label, "#8a949b") for label in labels],
            "symbol": ["circle" if ok else "x" for ok in right],
            "size": [6 if ok else 9 for ok in right],
            "opacity": [0.55 if ok else 1 for ok in right],
        },
        "hovertext": [
            f"<b>{plotly_text(p.data.texts[i])}</b><br>{plotly_text(label)}, "
            f"called {plotly_text(p.classes[p.guess[i]])}"
            for i, label in zip(positions, labels, strict=True)
        ],
        "hoverinfo": "text",
    }
    groups = points[right].groupby(pd.Series(labels)[right])
    centres = groups.median().loc[groups.size().nlargest(_MOST_NAMED).index]
    names = [
        {
            "x": centre.x,
            "y": centre.y,
            "text": f"<b>{plotly_text(label, 24)}</b>",
            "showarrow": False,
        }
        | {"font": {"size": 12, "color": "#fff"}, "bgcolor": "rgba(31,42,48,0.7)", "borderpad": 2}
        for label, centre in centres.iterrows()
    ]
    hidden = {"visible": False, "fixedrange": False}
    return figure(
        [trace],
        560,
        xaxis=hidden,
        yaxis=hidden,
        dragmode="lasso",
        annotations=names,
        hovermode="closest",
    )
