"""Real people's names and nationalities, from the name2nat package (Kyubyong Park, Apache-2.0)."""

import hashlib
import pickle
import zipfile
from functools import cache
from pathlib import Path
from typing import IO, NoReturn

import pandas as pd

from nameclf.data.builtin.places import origins, place_of

HELD_OUT = "01"  # how the SHA-256 of a name starts, for people who are left out of everything
_FOR_VALIDATION = "2"
_MOST_VALIDATED = 150  # people of one nationality
_FEWEST = 100  # rarer nationalities are mostly misread words, such as "Finn" and "Turk"

# Their people's names come from everywhere, or the word is not a nationality.
_MELTING_POTS = frozenset(
    {"American", "Argentine", "Australian", "Canadian", "Jamaican", "Singaporean", "Uruguayan"}
    | {"Angolan", "Mozambican", "Liberian", "Qatari"}
)
# Words that name an origin, but here cover the whole of a country that has several.
_WHOLE_COUNTRY = {"Indian": "IND"}
_NOT_A_PLAIN_NAME = r"[\d,]|\b(?:of|the|and)\b"


class _PlainData(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"Only plain data is allowed, not {module}.{name}.")


def plain_dictionary(file: IO[bytes]) -> dict[str, list[str]]:
    return dict(_PlainData(file).load())


def read_people(wheel: Path) -> pd.DataFrame:
    with zipfile.ZipFile(wheel) as archive, archive.open("name2nat/name2nats.pkl") as file:
        return usable(plain_dictionary(file))


def usable(nationalities: dict[str, list[str]]) -> pd.DataFrame:
    """`name`, `nationality` and `is_validation`. A name counts once for each of its nationalities."""
    people = pd.DataFrame(
        [
            (name, nationality, lot)
            for name, some in nationalities.items()
            if (lot := hashlib.sha256(name.encode()).hexdigest())[0] not in HELD_OUT
            for nationality in set(some)
            if origins_of(nationality)
        ],
        columns=["name", "nationality", "lot"],
    ).sort_values(["lot", "nationality"], ignore_index=True)
    people = people[people.groupby("nationality")["name"].transform("size") >= _FEWEST]
    people = people[~people["name"].str.contains(_NOT_A_PLAIN_NAME)]
    drawn = people["lot"].str[0] == _FOR_VALIDATION
    drawn &= drawn.groupby(people["nationality"]).cumsum() <= _MOST_VALIDATED
    drawn = drawn.groupby(people["name"]).transform("any")
    return people[["name", "nationality"]].assign(is_validation=drawn).reset_index(drop=True)


@cache
def origins_of(nationality: str) -> tuple[str, ...]:
    """Those that are at home among its people."""
    place = place_of(_WHOLE_COUNTRY.get(nationality, nationality))
    if place is None or nationality in _MELTING_POTS:
        return ()
    if not place.is_country:
        return (str(place.origin),)
    return tuple(name for name, own in origins().items() if place.countries[0] in own.countries)
