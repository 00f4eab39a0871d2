"""The lists' names as weighted rows, in all the spellings that their bearers use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from nameclf.building.lists import own_names, package_names
from nameclf.building.spellings import as_typed, feminine, romanised
from nameclf.data.builtin.places import origins
from nameclf.text.spelling import normalize
from nameclf.text.words import GIVEN, SURNAME

OWN = "model-labelled"
_RANKED = 150  # the lists follow frequency about this far
_MOST_FROM_PACKAGES = 1500  # names per origin
_MOST_TAIL_WEIGHT = 24  # beside 14 for the ranked names
_MOST_PACKAGE_WEIGHT = 7
_FEMININE_WEIGHT = 0.4
_VARIANT_WEIGHT = 0.5


class _Entry(NamedTuple):
    origin: str
    spellings: list[str]
    weight: float
    source: str
    common: bool = False  # and so never held out


def listed() -> pd.DataFrame:
    """A row per spelling. `share` is its part of its `entry`, and is already in its `weight`."""
    rows: list[tuple[object, ...]] = []
    for role in (SURNAME, GIVEN):
        own = {origin: own_names(origin, role) for origin in origins()}
        ours = set(normalize([form for names in own.values() for name in names for form in name]))
        for origin, names in own.items():
            for entry in (*_own_entries(origin, names), *_package_entries(origin, role, ours)):
                number = len(rows)
                rows += [
                    (
                        text,
                        origin,
                        role,
                        entry.weight * share,
                        share,
                        entry.source,
                        entry.common,
                        number,
                    )
                    for text, share in _spellings(entry, role)
                ]
    columns = ["text", "origin", "role", "weight", "share", "source", "common", "entry"]
    table = pd.DataFrame(rows, columns=columns).sort_values(
        "weight", ascending=False, kind="stable"
    )
    return table.drop_duplicates(["text", "origin", "role"]).sort_index().reset_index(drop=True)


def _rank_weight(rank: int) -> float:
    return (min(rank, 2 * _RANKED) + 5) ** -0.6


def _own_entries(origin: str, names: list[list[str]]) -> Iterator[_Entry]:
    # A long tail shares a fixed total, or it would dilute its list's common names.
    tail = sum(map(_rank_weight, range(_RANKED, len(names))))
    thinning = min(1, _MOST_TAIL_WEIGHT / max(tail, 1))
    for rank, spellings in enumerate(names):
        weight = _rank_weight(rank) * (1 if rank < _RANKED else thinning)
        yield _Entry(origin, spellings, weight, OWN, common=rank < min(_RANKED, len(names) // 2))


def _package_entries(origin: str, role: int, ours: set[str]) -> list[_Entry]:
    """The packages' names that no list of ours has. One that we list elsewhere is an immigrant's."""
    packages = package_names(origin, role)
    spellings = [[*romanised(name, origin), name] for name in packages]
    forms = normalize([name[0] for name in spellings])
    new = [name for name, form in zip(spellings, forms, strict=True) if form not in ours]
    kept = np.unique(np.linspace(0, len(new) - 1, min(len(new), _MOST_FROM_PACKAGES), dtype=int))
    weight = min(_rank_weight(1000), _MOST_PACKAGE_WEIGHT / max(1, len(kept)))
    return [_Entry(origin, new[i], weight, packages[new[i][-1]]) for i in kept]


def _spellings(entry: _Entry, role: int) -> Iterator[tuple[str, float]]:
    for place, spelling in enumerate(entry.spellings):
        forms = [(spelling, _VARIANT_WEIGHT if place else 1.0)]
        if entry.source == OWN and role == SURNAME:
            forms += [
                (form, forms[0][1] * _FEMININE_WEIGHT) for form in feminine(spelling, entry.origin)
            ]
        for form, share in forms:
            typed = as_typed(form)
            yield from ((text, share / len(typed)) for text in typed)
