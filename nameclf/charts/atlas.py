"""A ranking, or a list's mix, on the map of the world.

The outlines are Natural Earth's (public domain), drawn as plain SVG: Plotly's maps fetch theirs
from the internet, and take too long to redraw at every keystroke.

Land is drawn with the country that ISO 3166 lists it under, whoever holds it. Kosovo, which has no
code there, is XKX. A country too small for an outline is a single point, shown as a dot when lit.
Longitudes run on past 180° east, so that Samoa and Tonga lie beside Fiji.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.charts.mix import span, visible
from nameclf.charts.style import class_colours, translucent
from nameclf.data.builtin.places import places_of
from nameclf.home import ASSETS
from nameclf.wording import percent

Points = NDArray[np.int64]  # (points, 2), in tenths of a degree, right and down
_FAINTEST = 0.03
_IN_VIEW = 0.1
_WHOLE_WORLD = np.array([[-1750, -1000], [1950, 620]])
_NARROWEST_VIEW = np.array([700, 450])
_MARGIN = 60
_DOT_PIXELS = 9


def _projected(ring: list[int]) -> Points:
    longitude, latitude = np.reshape(ring, (-1, 2)).T
    miller = np.degrees(1.25 * np.arcsinh(np.tan(0.8 * np.radians(latitude / 10))))
    return np.column_stack([longitude, np.rint(-10 * miller)]).astype(np.int64)


@cache
def outlines() -> dict[str, list[Points]]:
    countries = json.loads((ASSETS / "outlines.json").read_bytes())
    return {country: list(map(_projected, rings)) for country, rings in countries.items()}


def _path(ring: Points) -> str:
    steps = np.diff(ring, axis=0).ravel().tolist()
    return f"M{ring[0, 0]} {ring[0, 1]}l{' '.join(map(str, steps)).replace(' -', '-')}z"


def _is_dot(country: str) -> bool:
    return len(outlines()[country][0]) == 1


def _shape(country: str) -> str:
    rings = outlines()[country]
    if not _is_dot(country):
        return f'<path id="{country}" d="{"".join(map(_path, rings))}"><title></title></path>'
    # A dot is all stroke, so it is the same size in every view, and unseen until it is painted.
    x, y = rings[0][0]
    return (
        f'<line id="{country}" x1="{x}" y1="{y}" x2="{x + 1}" y2="{y}" stroke-linecap="round" '
        f'stroke-width="{_DOT_PIXELS}" vector-effect="non-scaling-stroke"><title></title></line>'
    )


@cache
def blank_map() -> str:
    """An SVG with a shape for each country, whose id is the country's code. Dots lie on top."""
    return f'<svg role="img">{"".join(map(_shape, sorted(outlines(), key=_is_dot)))}</svg>'


class _Patch(NamedTuple):
    countries: Iterable[str]
    title: str
    colour: str
    strength: float
    is_in_view: bool


def colouring(ranking: Iterable[tuple[str, float]], classes: list[str]) -> dict[str, Any]:
    """How to paint the blank map for a ranking, likeliest first, and which part of it to show."""
    colours, places = class_colours(classes), places_of(classes)
    return _painting(
        _Patch(places[label].countries, f"{label} {percent(p)}", colours[label], p, p >= _IN_VIEW)
        for label, p in ranking
        if label in places and p >= _FAINTEST
    )


def mix_colouring(
    mix: pd.DataFrame, colours: Mapping[str, str], within: Mapping[str, str]
) -> dict[str, Any]:
    """The same for one of a mix's tables. `within` has each class's label in that table."""
    places, largest = places_of(list(within)), mix["share"].max()
    return _painting(
        _Patch(
            dict.fromkeys(
                country
                for name, place in places.items()
                if within[name] == label
                for country in place.countries
            ),
            f"{label} {percent(share)} ({span(low, high)})",
            colours[label],
            (share / largest) ** 0.5,
            share >= _FAINTEST,
        )
        for label, share, low, high in visible(mix).itertuples()
    )


def _painting(patches: Iterable[_Patch]) -> dict[str, Any]:
    painted: dict[str, dict[str, str]] = {}
    in_view: list[Points] = []
    for patch in patches:
        countries = [country for country in patch.countries if country in outlines()]
        for country in countries:
            if country in painted:
                painted[country]["title"] += f", {patch.title}"
            else:
                stroke = patch.colour
                fill = translucent(stroke, 0.2 + 0.75 * patch.strength)
                if _is_dot(country):
                    stroke = translucent(stroke, 0.5 + 0.5 * patch.strength)
                painted[country] = {"fill": fill, "stroke": stroke, "title": patch.title}
        if patch.is_in_view or not in_view:
            in_view += [ring for country in countries for ring in outlines()[country]]
    low, high = _WHOLE_WORLD
    if in_view:
        points = np.concatenate(in_view)
        low, high = points.min(axis=0), points.max(axis=0)
        margin = np.maximum((_NARROWEST_VIEW - (high - low)) // 2, _MARGIN)
        low, high = low - margin, high + margin
    return {"countries": painted, "view": " ".join(map(str, [*low, *(high - low)]))}
