"""What a label says about geography, when it is an origin, a nationality or a country."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache

import pycountry

from nameclf.data.place_names import asset_rows, country_named, place_named

MOSTLY = 2 / 3  # of a set of labels
_LANGUAGE_CODES = ("alpha_2", "alpha_3", "bibliographic")


@dataclass(frozen=True)
class Place:
    countries: tuple[str, ...]  # ISO 3166 three-letter codes
    origin: str | None = None  # where the label names an origin, or a country with one main one
    region: str | None = None
    millions: float = 0  # of people, roughly, for an origin
    is_country: bool = False


@dataclass(frozen=True)
class Language:
    name: str
    origin: str | None


@cache
def origins() -> dict[str, Place]:
    return {
        row["origin"]: Place(
            tuple(row["countries"].split()), row["origin"], row["region"], float(row["millions"])
        )
        for row in asset_rows("origins.csv")
    }


@cache
def _main_origins() -> dict[str, str]:
    """For some of the countries that have several."""
    return {row["country"]: row["main_origin"] for row in asset_rows("country_words.csv")}


def _country(code: str) -> Place:
    within = [place for place in origins().values() if code in place.countries]
    within = [place for place in within if place.origin == _main_origins().get(code)] or within
    origin = within[0].origin if len(within) == 1 else None
    return Place((code,), origin, within[0].region if within else None, is_country=True)


@lru_cache(maxsize=4096)
def place_of(label: str) -> Place | None:
    """A code is taken for a country's. `language_of` gives its other meaning."""
    meaning = place_named(label)
    return None if meaning is None else origins().get(meaning) or _country(meaning)


def country_of(label: str) -> Place | None:
    code = country_named(label)
    return _country(code) if code else None


@cache
def _languages() -> dict[str, Language]:
    origin_of = {
        code: row["origin"]
        for row in asset_rows("origins.csv")
        for code in row["languages"].split()
    }
    languages: dict[str, Language] = {}
    # Nearly any three letters are some language's code, so only the major languages count.
    for language in map(dict, pycountry.languages):
        codes = [language[field] for field in _LANGUAGE_CODES if field in language]
        origin = next((origin_of[code] for code in codes if code in origin_of), None)
        if origin or "alpha_2" in language:
            languages |= dict.fromkeys(codes, Language(language["name"].partition(" (")[0], origin))
    return languages


@lru_cache(maxsize=4096)
def language_of(code: str) -> Language | None:
    """The language that a code such as "sv", "swe" or "sv-FI" stands for."""
    tag = re.fullmatch(r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3}))*", code.strip().lower())
    return _languages().get(tag[1]) if tag else None


def places_of(classes: Collection[str]) -> dict[str, Place]:
    """Where each class is on the map. Nowhere, unless most are places: "no" is a code by chance.

    Where the codes may be of languages or of countries, one is placed only if both meanings agree.
    """
    kinds, places = fitting_codes(classes), {}
    for name in classes:
        *others, place = (meaning_of(name, kind)[1] for kind in kinds)
        if place and all(other is None or other.origin == place.origin for other in others):
            places[name] = place
    return places if len(places) > MOSTLY * len(classes) else {}


def fitting_codes(labels: Collection[str]) -> list[str]:
    """The kinds of code that explain the most labels. "France" speaks for countries too."""
    counts = {
        "languages": sum(language_of(label) is not None for label in labels),
        "countries": sum(place.is_country for label in labels if (place := place_of(label))),
    }
    return [kind for kind, count in counts.items() if count == max(counts.values())]


def meaning_of(label: str, kind: str) -> tuple[str, Place | None]:
    """A label's name and its place, where codes are of this kind."""
    if kind == "languages" and (language := language_of(label)):
        return language.name, place_of(language.origin or language.name)
    is_other_code = kind == "languages" and len(label.strip()) <= 3
    return label, None if is_other_code else place_of(label)
