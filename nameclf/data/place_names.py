"""The words for origins, nationalities and countries."""

import csv
from functools import cache

import pycountry

from nameclf.home import ASSETS
from nameclf.text.spelling import normalize


def asset_rows(name: str) -> list[dict[str, str]]:
    with (ASSETS / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def _countries() -> dict[str, str]:
    meanings: dict[str, str] = {}
    for country in pycountry.countries:
        fields = ("alpha_2", "alpha_3", "name", "common_name", "official_name")
        words = [value for field, value in dict(country).items() if field in fields]
        meanings |= dict.fromkeys(words, country.alpha_3)
    for row in asset_rows("country_words.csv"):
        meanings |= dict.fromkeys(row["words"].split("|"), row["country"])
    return _normalized(meanings)


@cache
def _meanings() -> dict[str, str]:
    meanings: dict[str, str] = {}
    for row in asset_rows("origins.csv"):
        meanings |= dict.fromkeys(filter(None, (row["origin"], row["also"])), row["origin"])
    return _countries() | _normalized(meanings)


def _normalized(meanings: dict[str, str]) -> dict[str, str]:
    return dict(zip(normalize(list(meanings)), meanings.values(), strict=True))


def place_named(word: str) -> str | None:
    """The origin, or the country's three-letter code, that a word stands for."""
    return _meanings().get(_key(word))


def country_named(word: str) -> str | None:
    """The country's code, even for a nationality that is an origin too, such as Rwandan."""
    return _countries().get(_key(word))


def _key(word: str) -> str:
    return normalize([word.replace("_", " ")])[0]
