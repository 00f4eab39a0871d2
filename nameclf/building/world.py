"""The `world` set: the listed surnames and each origin's commonest real ones, some held out."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nameclf.building.spellings import as_typed, is_latin
from nameclf.data.builtin.places import origins
from nameclf.data.dataset import Dataset
from nameclf.data.split import assign_splits
from nameclf.text.spelling import normalize
from nameclf.text.words import SURNAME

COUNTED = "name2nat"
_HELD_OUT = {"val": 0.04, "test": 0.04}
_MOST_COUNTED = 250  # surnames per origin, beside the lists'
_COUNTED_WEIGHT = 0.02  # about that of a list's last names
_COMMON = 4  # people; a surname of so many is never held out
_NATIVE_SCRIPT_SHARE = 0.15  # a script nearly gives its origin away, so it needs little
_POPULATION_LEAN = 0.45


def world(listed: pd.DataFrame, counts: pd.DataFrame) -> Dataset:
    rows, counts = (_surnames(table) for table in (listed, counts))
    rows = pd.concat([rows, _unlisted(counts, rows)], ignore_index=True)
    rows["common"] |= rows["form"].map(counts.groupby("form")["count"].sum()) >= _COMMON
    rows["group"] = _groups(rows)
    rows["weight"] *= _by_bearers(rows)
    rows["weight"] = _evened(rows).round(4)
    rows["split"], rows["line"] = "train", 0
    rare = ~rows["common"].groupby(rows["group"]).transform("any")
    rows.loc[rare, "split"] = assign_splits(
        rows["group"][rare].tolist(), rows["label"][rare], _HELD_OUT
    )
    return Dataset(
        "world",
        rows[["text", "label", "split", "line", "group", "weight"]].astype({"group": "str"}),
        rows[["source"]],
        text_column="surname",
        label_column="origin",
        split_source="file",
        notes=(
            "Assembled from this project's model-labelled lists, those of Faker and Mimesis, "
            "and the surnames of people in Wikipedia, from name2nat.",
            "Each origin has about the same total weight, and its common names weigh most.",
            "Each origin's commonest names are always in train, so the test rows are "
            "rarer, harder names. All spellings of a name are on one side.",
        ),
    )


def without_held_out(names: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    held_out = data.forms[data.rows["split"] != "train"]
    return names[~pd.Index(normalize(names["text"].tolist())).isin(held_out)]


def _surnames(names: pd.DataFrame) -> pd.DataFrame:
    names = names[names["role"] == SURNAME].rename(columns={"origin": "label"})
    return names.assign(form=normalize(names["text"].tolist()))


def _unlisted(counts: pd.DataFrame, listed: pd.DataFrame) -> pd.DataFrame:
    """Each goes to the origin in which it is most frequent. A particle is no surname by itself."""
    counts = counts.assign(
        part=counts["count"] / (counts.groupby("label")["count"].transform("sum") + 2000)
    )
    new = counts[~counts["form"].isin(listed["form"]) & (counts["count"] >= 0.8)]
    new = new[new["text"].str.istitle() & (new["text"].str.len() > 2)]
    new = new.assign(lot=pd.util.hash_array(new["form"].to_numpy(object)))
    new = new.sort_values(["part", "lot"], ascending=False).drop_duplicates("form")
    new = new.groupby("label").head(_MOST_COUNTED).sort_values("label", kind="stable")
    new = new.assign(entry=listed["entry"].max() + 1 + np.arange(len(new)))
    new = new.assign(text=[as_typed(text) for text in new["text"]], source=COUNTED, common=False)
    new = new.assign(weight=_COUNTED_WEIGHT / new["text"].str.len()).explode("text")
    return new.assign(form=normalize(new["text"].tolist())).astype({"text": "str"})


def _groups(rows: pd.DataFrame) -> np.ndarray:
    """Two rows are one name if a chain of shared entries and shared spellings links them."""
    form, forms = pd.factorize(rows["form"].to_numpy(object))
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
