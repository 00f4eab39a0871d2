"""What a label says about geography, when it is an origin, a nationality or a country."""

import csv
from dataclasses import dataclass
from functools import cache, lru_cache

import pycountry

from nameclf.home import ASSETS
from nameclf.text.spelling import normalize


@dataclass(frozen=True)
class Place:
    countries: tuple[str, ...]  # ISO 3166 three-letter codes
    origin: str | None = None  # where the label names an origin, or a country that has only one
    region: str | None = None
    millions: float = 0  # of people, roughly, for an origin
    is_country: bool = False


def _rows(name: str) -> list[dict[str, str]]:
    with (ASSETS / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def origins() -> dict[str, Place]:
    return {
        row["origin"]: Place(
            tuple(row["countries"].split()), row["origin"], row["region"], float(row["millions"])
        )
        for row in _rows("origins.csv")
    }


def _country(code: str) -> Place:
    within = [place for place in origins().values() if code in place.countries]
    origin = within[0].origin if len(within) == 1 else None
    return Place((code,), origin, within[0].region if within else None, is_country=True)


@cache
def _places() -> dict[str, Place]:
    places: dict[str, Place] = {}
    for country in pycountry.countries:
        fields = ("alpha_2", "alpha_3", "name", "common_name", "official_name")
        words = [value for field, value in dict(country).items() if field in fields]
        places |= dict.fromkeys(words, _country(country.alpha_3))
    for row in _rows("country_words.csv"):
        places |= dict.fromkeys(row["words"].split("|"), _country(row["country"]))
    for row in _rows("origins.csv"):
        places |= dict.fromkeys(
            filter(None, (row["origin"], row["also"])), origins()[row["origin"]]
        )
    return dict(zip(normalize(list(places)), places.values(), strict=True))


@lru_cache(maxsize=4096)
def place_of(label: str) -> Place | None:
    return _places().get(normalize([label.replace("_", " ")])[0])


def are_places(labels: list[str]) -> bool:
    """A label such as "no" or "can" may be a country's code by chance, but not most of them."""
    return sum(place_of(label) is not None for label in labels) > 2 / 3 * len(labels)
