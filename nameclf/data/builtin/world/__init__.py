"""The built-in set: surnames of many origins, assembled from lists at run time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nameclf.data.builtin.places import origins
from nameclf.data.builtin.world.sources import own_names, package_names
from nameclf.data.builtin.world.spellings import as_typed, feminine, is_latin, romanised
from nameclf.data.dataset import Dataset
from nameclf.data.split import assign_splits
from nameclf.text.spelling import normalize

OWN = "model-labelled"
_RANKED = 150  # the lists follow frequency about this far
_HELD_OUT = {"val": 0.04, "test": 0.04}
_MOST_FROM_PACKAGES = 1500  # names per origin
_MOST_TAIL_WEIGHT = 24  # beside 14 for the ranked names
_MOST_PACKAGE_WEIGHT = 7
_NATIVE_SCRIPT_SHARE = 0.15  # a script nearly gives its origin away, so it needs little
_POPULATION_LEAN = 0.45
_FEMININE_WEIGHT = 0.4
_VARIANT_WEIGHT = 0.5
_DOUBLED = {"Spanish": " ", "Portuguese": " ", "English": "-", "French": "-", "German": "-"}


class _Entry(NamedTuple):
    origin: str
    spellings: list[str]
    weight: float
    source: str
    common: bool = False  # and so never held out


def world() -> Dataset:
    own = {origin: own_names(origin) for origin in origins()}
    listed = set(normalize([form for names in own.values() for name in names for form in name]))
    entries = [
        entry
        for origin, names in own.items()
        for entry in (*_own_entries(origin, names), *_package_entries(origin, listed))
    ]
    rows = pd.DataFrame(
        [
            (text, entry.origin, entry.weight * share, entry.source, entry.common, number)
            for number, entry in enumerate(entries)
            for text, share in _spellings(entry)
        ],
        columns=["text", "label", "weight", "source", "common", "entry"],
    )
    rows["group"] = _groups(rows)
    rows = rows.sort_values("weight", ascending=False, kind="stable")
    rows = rows.drop_duplicates(["text", "label"]).sort_index().reset_index(drop=True)
    rows["weight"] = (_evened(rows) * _by_bearers(rows)).round(4)
    rows["split"], rows["line"] = "train", 0
    rare = ~rows["common"].groupby(rows["group"]).transform("any")
    rows.loc[rare, "split"] = assign_splits(
        rows["group"][rare].tolist(), rows["label"][rare], _HELD_OUT
    )
    return Dataset(
        "world",
        rows[["text", "label", "split", "line", "group", "weight"]],
        rows[["source"]],
        text_column="surname",
        label_column="origin",
        split_source="file",
        notes=(
            "Assembled from this project's model-labelled lists and those of Faker and Mimesis.",
            "Each origin has about the same total weight, and its common names weigh most.",
            "Each origin's commonest names are always in train, so the test rows are "
            "rarer, harder names. All spellings of a name are on one side.",
        ),
    )


def _rank_weight(rank: int) -> float:
    return (min(rank, 2 * _RANKED) + 5) ** -0.6


def _own_entries(origin: str, names: list[list[str]]) -> Iterator[_Entry]:
    # A long tail shares a fixed total, or it would dilute its list's common names.
    tail = sum(map(_rank_weight, range(_RANKED, len(names))))
    thinning = min(1, _MOST_TAIL_WEIGHT / max(tail, 1))
    for rank, spellings in enumerate(names):
        weight = _rank_weight(rank) * (1 if rank < _RANKED else thinning)
        yield _Entry(origin, spellings, weight, OWN, common=rank < min(_RANKED, len(names) // 2))
    if joint := _DOUBLED.get(origin):
        for first, second in pairwise(names[:60]):
            yield _Entry(
                origin, [first[0] + joint + second[0]], _rank_weight(1000), OWN, common=True
            )


def _package_entries(origin: str, listed: set[str]) -> list[_Entry]:
    """The packages' names that no list of ours has. One that we list elsewhere is an immigrant's."""
    packages = package_names(origin)
    spellings = [[*romanised(name, origin), name] for name in packages]
    forms = normalize([name[0] for name in spellings])
    new = [name for name, form in zip(spellings, forms, strict=True) if form not in listed]
    kept = np.unique(np.linspace(0, len(new) - 1, min(len(new), _MOST_FROM_PACKAGES), dtype=int))
    weight = min(_rank_weight(1000), _MOST_PACKAGE_WEIGHT / max(1, len(kept)))
    return [_Entry(origin, new[i], weight, packages[new[i][-1]]) for i in kept]


def _spellings(entry: _Entry) -> Iterator[tuple[str, float]]:
    for place, spelling in enumerate(entry.spellings):
        forms = [(spelling, _VARIANT_WEIGHT if place else 1.0)]
        if entry.source == OWN:
            forms += [
                (form, forms[0][1] * _FEMININE_WEIGHT) for form in feminine(spelling, entry.origin)
            ]
        for form, share in forms:
            typed = as_typed(form)
            yield from ((text, share / len(typed)) for text in typed)


def _groups(rows: pd.DataFrame) -> np.ndarray:
    """Two rows are one name if a chain of shared entries and shared spellings links them."""
    form, forms = pd.factorize(np.array(normalize(rows["text"].tolist()), object))
    size = len(forms) + rows["entry"].max() + 1
    links = coo_array((np.ones(len(rows)), (form, len(forms) + rows["entry"])), (size, size))
    component = connected_components(links, directed=False)[1][form]
    return forms[pd.Series(form).groupby(component).transform("first")]


def _evened(rows: pd.DataFrame) -> pd.Series:
    """A list's length is not a prior: every origin's Latin spellings get the same total."""
    latin = pd.Series(map(is_latin, rows["text"].tolist()))
    weights = rows["weight"] / rows["weight"].groupby([rows["label"], latin]).transform("sum")
    weights *= np.where(latin, 1, _NATIVE_SCRIPT_SHARE)
    return weights / weights.mean()


def _by_bearers(rows: pd.DataFrame) -> pd.Series:
    """A spelling that origins share leans to the more populous: more Smiths are English than Scots."""
    size = np.log(rows["label"].map({name: place.millions for name, place in origins().items()}))
    return np.exp(_POPULATION_LEAN * (size - size.groupby(rows["text"]).transform("mean")))
