"""A ranking on the map of the world.

The outlines are Natural Earth's (public domain), drawn as plain polygons: Plotly's own maps fetch
theirs from the internet.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from nameclf.charts.style import QUIET, Trace, figure, literal, translucent
from nameclf.data.places import place_of
from nameclf.home import ASSETS

Points = NDArray[np.float32]  # (points, 2), with a gap of NaN after each ring
_FAINTEST = 0.03
_IN_VIEW = 0.1
_NARROWEST_VIEW = np.array([70, 45])  # degrees


@cache
def _outlines() -> dict[str, Points]:
    outlines = {}
    for country, rings in json.loads((ASSETS / "outlines.json").read_bytes()).items():
        tenths = np.concatenate([[*ring, *ring[:2], np.nan, np.nan] for ring in rings]).reshape(
            -1, 2
        )
        longitude, latitude = (tenths / 10).T
        miller = np.degrees(1.25 * np.arcsinh(np.tan(0.8 * np.radians(latitude))))
        outlines[country] = np.column_stack([longitude, miller]).astype(np.float32)
    return outlines


@cache
def _points(countries: tuple[str, ...]) -> Points:
    known = [_outlines()[country] for country in countries if country in _outlines()]
    return np.concatenate(known) if known else np.empty((0, 2), np.float32)


def _area(points: Points, fill: str, line: str) -> Trace:
    x, y = points.T
    style = {"fill": "toself", "fillcolor": fill, "line": {"color": line, "width": 0.6}}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip"} | style


def atlas(ranking: Iterable[tuple[str, float]], colours: Mapping[str, str]) -> go.Figure:
    """Each likely class's countries in its colour, stronger for likelier, with the view on them."""
    traces: list[Trace] = []
    in_view: list[Points] = []
    for label, probability in ranking:
        place = place_of(label)
        if place and probability >= _FAINTEST and len(points := _points(place.countries)):
            area = _area(
                points, translucent(colours[label], 0.2 + 0.75 * probability), colours[label]
            )
            hover = {
                "hoveron": "fills",
                "hoverinfo": "text",
                "text": f"{literal(label)} {probability:.0%}",
            }
            traces.insert(0, area | hover)
            if probability >= _IN_VIEW or not in_view:
                in_view.append(points)
    low, high = np.array([-170, -58]), np.array([190, 100])
    if in_view:
        shown = np.concatenate(in_view)
        low, high = np.nanmin(shown, axis=0), np.nanmax(shown, axis=0)
        margin = np.maximum(_NARROWEST_VIEW - (high - low), 12) / 2
        low, high = low - margin, high + margin
    land = _area(_points(tuple(_outlines())), translucent(QUIET, 0.16), translucent(QUIET, 0.35))
    return figure(
        [land, *traces],
        340,
        xaxis={"visible": False, "range": [float(low[0]), float(high[0])]},
        yaxis={"visible": False, "range": [float(low[1]), float(high[1])], "scaleanchor": "x"},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )
