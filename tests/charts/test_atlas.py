import json
from xml.etree import ElementTree

import numpy as np
import pycountry
import pytest

from nameclf.charts.atlas import blank_map, colouring, outlines
from nameclf.data.builtin.places import origins
from nameclf.home import ASSETS

RINGS = {
    country: [np.reshape(ring, (-1, 2)) / 10 for ring in rings]
    for country, rings in json.loads((ASSETS / "outlines.json").read_bytes()).items()
}
SHAPES = {shape.get("id"): shape for shape in ElementTree.fromstring(blank_map())}
DOTS = [country for country, rings in RINGS.items() if len(rings[0]) == 1]


def encloses(ring, latitude, longitude):
    crossings = sum(
        longitude < x + (latitude - y) * (next_x - x) / (next_y - y)
        for (x, y), (next_x, next_y) in zip(ring, np.roll(ring, -1, axis=0), strict=True)
        if (y > latitude) != (next_y > latitude)
    )
    return crossings % 2 == 1


def is_in_view(country, view):
    left, top, width, height = map(int, view.split())
    points = np.concatenate(outlines()[country])
    return ((points > [left, top]) & (points < [left + width, top + height])).all()


@pytest.mark.parametrize(
    ("town", "latitude", "longitude", "country"),
    [
        ("Simferopol", 44.95, 34.10, "UKR"),
        ("Sevastopol", 44.62, 33.53, "UKR"),
        ("Donetsk", 48.02, 37.80, "UKR"),
        ("Krasnodar", 45.04, 38.98, "RUS"),
        ("Tskhinvali", 42.23, 43.97, "GEO"),
        ("Hargeisa", 9.56, 44.06, "SOM"),
        ("Kythrea", 35.25, 33.48, "CYP"),
        ("Laayoune", 27.15, -13.20, "ESH"),
        ("Smara", 26.74, -11.67, "ESH"),
        ("Tifariti", 26.16, -10.57, "ESH"),
        ("Guelmim", 28.99, -10.06, "MAR"),
        ("Katzrin", 32.99, 35.69, "SYR"),
        ("Majdal Shams", 33.27, 35.77, "SYR"),
        ("Tiberias", 32.79, 35.53, "ISR"),
        ("Gaza", 31.51, 34.46, "PSE"),
        ("Ramallah", 31.90, 35.20, "PSE"),
        ("Saül", 3.62, -53.21, "GUF"),
        ("Longyearbyen", 78.22, 15.63, "SJM"),
        ("Pristina", 42.66, 21.17, "XKX"),
    ],
)
def test_a_town_is_in_its_country_and_no_other(town, latitude, longitude, country):
    assert [
        code
        for code, rings in RINGS.items()
        for ring in rings
        if encloses(ring, latitude, longitude)
    ] == [country]


@pytest.mark.parametrize("country", ["UKR", "SOM", "CYP", "ESH"])
def test_no_border_runs_through_a_country(country):
    assert len(RINGS[country]) == 1


def test_the_map_has_kosovo_and_all_of_iso_3166_but_antarctica():
    assert set(SHAPES) == {country.alpha_3 for country in pycountry.countries} - {"ATA"} | {"XKX"}


def test_every_country_of_every_origin_is_drawn():
    assert {country for place in origins().values() for country in place.countries} <= set(SHAPES)


def test_dots_lie_on_top_of_the_outlines():
    assert list(SHAPES)[-len(DOTS) :] == DOTS


def test_a_small_country_is_lit_and_brought_into_view():
    painting = colouring([("MLT", 0.9), ("JPN", 0.01)], ["MLT", "JPN"])
    assert list(painting["countries"]) == ["MLT"]
    assert is_in_view("MLT", painting["view"])
    assert not is_in_view("JPN", painting["view"])


def test_the_whole_world_holds_fiji_and_every_dot():
    view = colouring([], [])["view"]
    assert [country for country in ["FJI", *DOTS] if not is_in_view(country, view)] == []


def test_samoa_tonga_and_fiji_share_a_close_view():
    islands = ["WSM", "TON", "FJI"]
    view = colouring([(country, 1 / 3) for country in islands], islands)["view"]
    assert all(is_in_view(country, view) for country in islands)
    assert not is_in_view("AUS", view)
