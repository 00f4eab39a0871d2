"""Reduce people to counts of given names and surnames per origin.

A first count takes each nationality at its word. Then each half of the people is read by a model
of the other half's counts, which says where the surname stands and how likely it is to be native.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nameclf.building.frequencies import ORIGINS
from nameclf.building.people import origins_of
from nameclf.data.builtin.places import origins
from nameclf.model.people import PeopleModel
from nameclf.model.people.knowledge import Floats
from nameclf.text.words import GIVEN, SURNAME, Words, words_of

_SURNAME_FIRST = ("Chinese", "Khmer", "Korean", "Mongolian", "Vietnamese")  # in the source
_IMMIGRANTS = 0.25  # the share expected of any nationality, before the names are seen
_LEAST_NATIVE = 0.25
_USUAL_HABITS = 30  # in people: it takes more than these to show a habit


@dataclass(frozen=True)
class Counted:
    counts: pd.DataFrame  # origin, role, text, count
    lengths: Floats
    surname_first: Floats


def count(people: pd.DataFrame, learn: Callable[[Counted], PeopleModel]) -> Counted:
    people = people[people["name"].str.contains(r"\S\s+\S")]  # a lone word would be a whole name
    in_first = pd.util.hash_array(people["name"].to_numpy(object)) % 2 == 0
    halves = people[in_first], people[~in_first]
    read = [
        _as_read(half, learn(_summed(_at_face_value(other))))
        for half, other in (halves, halves[::-1])
    ]
    return _summed(pd.concat(read))


def _table(words: Words, roles: np.ndarray, people: pd.DataFrame) -> pd.DataFrame:
    """A row per word, for people with an `origin` and a `count`."""
    sizes = np.diff(words.offsets)
    rows = people[["origin", "count"]].iloc[np.arange(len(people)).repeat(sizes)]
    texts = words.spellings.take(words.which).to_pandas().str.rstrip(".").to_numpy()
    return rows.assign(role=roles, text=texts).rename_axis("person").reset_index()


def _at_face_value(people: pd.DataFrame) -> pd.DataFrame:
    """The word at one end is the surname, with its particles. Other middle words are left out."""
    plain = {
        nationality: own[0] if len(own := origins_of(nationality)) == 1 else nationality
        for nationality in people["nationality"].unique()
    }
    people = people.assign(origin=people["nationality"].map(plain), count=1.0)
    people = people[people["origin"].isin(ORIGINS)]
    words = words_of(people["name"].tolist())
    rows = _table(words, np.full(len(words.which), GIVEN), people)
    place = pd.Series(~words.hyphened).groupby(rows["person"]).cumsum()
    is_first, is_last = place == 1, place == place.groupby(rows["person"]).transform("max")
    leads = rows["origin"].isin(_SURNAME_FIRST)
    is_particle = rows["text"].str.islower() & ~words.hyphened & ~leads
    rows.loc[is_first.where(leads, is_last | is_particle), "role"] = SURNAME
    return rows[is_first | is_last | is_particle | leads]


def _as_read(people: pd.DataFrame, model: PeopleModel) -> pd.DataFrame:
    sizes = np.array([origins()[name].millions for name in ORIGINS]) ** 0.5
    parts = []
    for nationality, some in people.groupby("nationality"):
        own = np.isin(ORIGINS, origins_of(nationality))
        prior = sizes * np.where(
            own, (1 - _IMMIGRANTS) / sizes[own].sum(), _IMMIGRANTS / sizes[~own].sum()
        )
        local, names = replace(model, class_shares=prior.tolist()), some["name"].tolist()
        words, roles = local.roles(names)
        whole = local.probabilities(names)[:, own]
        # An immigrant's child has a native given name, so the surname has to pass by itself too.
        alone = local.probabilities(words.joined(roles == SURNAME).to_pylist())[:, own]
        some = some.assign(
            origin=np.array(ORIGINS)[own][whole.argmax(1)],
            count=np.minimum(whole.sum(1), alone.sum(1)),
        )
        parts.append(_table(words, roles, some))
    rows = pd.concat(parts)
    return rows[rows["count"] >= _LEAST_NATIVE]


def _summed(rows: pd.DataFrame) -> Counted:
    rows = rows.reset_index(drop=True)
    rows["form"] = rows["text"].str.lower()
    keys = ["origin", "role", "form"]
    spelled = rows.groupby([*keys, "text"], as_index=False)["count"].sum()
    spelled = spelled.sort_values("count", ascending=False, kind="stable")
    counts = spelled.groupby(keys, as_index=False).agg(
        text=("text", "first"), count=("count", "sum")
    )
    counts = counts.drop(columns="form").assign(count=counts["count"].astype(float).round(1))

    parts = rows.groupby(["person", "origin", "role"], sort=False).size().reset_index(name="words")
    origin = pd.Index(ORIGINS).get_indexer(parts["origin"])
    lengths = pd.crosstab(parts["role"], parts["words"].clip(upper=4)).reindex(columns=range(1, 5))
    lengths = lengths.fillna(0).to_numpy() + _USUAL_HABITS
    leading = (~parts.duplicated("person") & parts.duplicated("person", keep=False)).to_numpy()
    first = np.bincount(origin[leading], parts["role"][leading] == SURNAME, len(ORIGINS))
    first = first / (np.bincount(origin[leading], minlength=len(ORIGINS)) + _USUAL_HABITS)
    lengths = lengths / lengths.sum(1, keepdims=True)
    return Counted(counts, lengths.astype(np.float32), first.astype(np.float32))
