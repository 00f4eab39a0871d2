"""Fixes and edits. Each returns a new version, in which surviving rows keep their index."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nameclf.data import limits
from nameclf.data.cleaning import SPACES, clean_texts
from nameclf.data.dataset import Dataset
from nameclf.errors import DataError
from nameclf.text.spelling import normalize
from nameclf.text.titles import label_key
from nameclf.wording import counted, listed

_OUTSIDE_BRACKETS = r"(?![^(]*\))"


def drop_rows(dataset: Dataset, rows: Iterable[Hashable]) -> Dataset:
    dropped = dataset.rows.index.isin(list(rows))
    return _version(dataset, dataset.rows[~dropped], f"Dropped {counted(dropped.sum(), 'row')}.")


def relabel(dataset: Dataset, labels: Mapping[Any, str]) -> Dataset:
    """`labels` gives the new label of each row, by its index."""
    if missing := [row for row in labels if row not in dataset.rows.index]:
        raise DataError(f"Row {missing[0]} is not in this version of the data.")
    rows = dataset.rows.copy()
    rows.loc[list(labels), "label"] = _as_known(dataset, labels.values())
    changed = (rows["label"] != dataset.rows["label"]).sum()
    return _version(dataset, rows, f"Relabelled {counted(changed, 'row')}.")


def repeats(dataset: Dataset) -> pd.Series:
    """Per row, whether another with the same name and label comes first. Training rows do."""
    order = np.argsort((dataset.rows["split"] != "train").to_numpy(), kind="stable")
    repeated = np.empty(len(dataset), bool)
    repeated[order] = pd.Series(dataset.pair_codes[order]).duplicated()
    return pd.Series(repeated, index=dataset.rows.index)


def deduplicate(dataset: Dataset) -> Dataset:
    """Keep one row of each name and label. It takes the weight of its copies."""
    rows, repeated = dataset.rows, repeats(dataset)
    if "weight" in rows:
        rows = rows.assign(weight=rows["weight"].groupby(dataset.pair_codes).transform("sum"))
    return _version(dataset, rows[~repeated], f"Removed {counted(repeated.sum(), 'repeated row')}.")


def resplit(dataset: Dataset, seed: int = 0) -> Dataset:
    change = f"Split afresh, with every row of one {dataset.noun} on one side."
    return replace(dataset.split_afresh(seed), changes=(*dataset.changes, change))


def label_lists(dataset: Dataset) -> dict[str, list[str]]:
    """The labels that are lists, such as "english, french", each with its parts."""
    known = set(map(label_key, dataset.class_counts))
    lists = {}
    for label in dataset.class_counts:
        # A slash may be part of one label, as in Sci/Tech, and so may "Korea, Republic of".
        slashed = any(label_key(part) in known for part in label.split("/"))
        parts = re.split(("[,;|/]" if slashed else "[,;|]") + _OUTSIDE_BRACKETS, label)
        distinct = {label_key(part): part.strip() for part in parts if part.strip()}
        if len(distinct) > 1 and not label_key(label).endswith((" of", " the")):
            lists[label] = list(distinct.values())
    return lists


def one_row_per_label(dataset: Dataset) -> Dataset:
    """A row that lists several labels keeps the first, and gets a copy for each of the others."""
    lists = label_lists(dataset)
    several = dataset.rows["label"].isin(list(lists))
    parts = dataset.rows["label"][several].map(lists).explode()
    parts = pd.Series(_as_known(dataset, parts), index=parts.index, dtype="str")
    first, others = parts[~parts.index.duplicated()], parts[parts.index.duplicated()]
    rows = dataset.rows.assign(label=dataset.rows["label"].mask(several, first))
    copies = rows.loc[others.index].assign(label=others.array)
    change = f"Gave each label its own row, in {counted(several.sum(), 'row')} that held several."
    return _extended(dataset, rows, copies, dataset.extras.loc[others.index], change)


def merge_classes(dataset: Dataset, labels: Collection[str], into: str) -> Dataset:
    (into,) = _as_known(dataset, [into])
    merged = dataset.rows["label"].mask(_in_classes(dataset, labels), into)
    change = f"Merged {listed([label for label in labels if label != into] or [into])} into {listed([into])}."
    return _version(dataset, dataset.rows.assign(label=merged), change)


def remove_classes(dataset: Dataset, labels: Collection[str]) -> Dataset:
    removed = _in_classes(dataset, labels)
    change = f"Removed {listed(list(labels))} ({counted(removed.sum(), 'row')})."
    return _version(dataset, dataset.rows[~removed], change)


def typed_rows(dataset: Dataset, lines: str, label: str) -> tuple[list[str], list[str]]:
    """The texts and labels of typed lines. Each has `label`, unless it ends in a class of its own."""
    known = set(map(label_key, [*dataset.class_counts, label])) - {""}
    texts, labels = [], []
    for line in filter(str.strip, lines.splitlines()):
        ends = (
            found
            for found in re.finditer("[,;\t]", line)
            if label_key(line[found.end() :]) in known
        )
        if end := next(ends, None):
            texts.append(line[: end.start()])
            labels.append(line[end.end() :])
        elif label and "\t" not in line.strip():
            texts.append(line)
            labels.append(label)
        else:
            raise DataError(
                f"{listed([line])} does not end in one of the classes. Put its label, or a new one, in the label box."
            )
    if not texts:
        raise DataError(f"Type at least one {dataset.noun} to add.")
    return texts, labels


def add_rows(dataset: Dataset, texts: Sequence[str], labels: Sequence[str]) -> Dataset:
    """New rows are for training, unless their name is held out: then they join it there."""
    if len(texts) != len(labels):
        raise DataError(f"Got {counted(len(texts), 'text')} but {counted(len(labels), 'label')}.")
    cleaned = clean_texts(pd.Series(list(texts), dtype="str"), np.arange(len(texts)) + 1, None)
    if (cleaned.fillna("") == "").any():
        raise DataError(f"A new row needs a {dataset.noun}.")
    forms = pd.Series(normalize(cleaned.tolist()), dtype="str")
    keys = _look_up(forms, dataset.forms, dataset.keys).fillna(forms)
    held_out = dataset.rows["split"] != "train"
    splits = _look_up(keys, dataset.keys[held_out], dataset.rows["split"][held_out])
    added = pd.DataFrame(
        {
            "text": cleaned,
            "label": pd.array(_as_known(dataset, labels), "str"),
            "split": splits.fillna("train"),
            "line": 0,
            "group": keys,
            "weight": dataset.rows["weight"].median() if "weight" in dataset.rows else 1.0,
        }
    )[dataset.rows.columns]
    extras = pd.DataFrame("", index=added.index, columns=dataset.extras.columns, dtype="str")
    return _extended(
        dataset,
        dataset.rows,
        added,
        extras,
        f"Added {counted(len(added), 'row')} to {listed(added['label'].unique().tolist(), 3)}.",
    )


def _look_up(wanted: pd.Series, keys: pd.Series, values: pd.Series) -> pd.Series:
    found = keys.isin(wanted)
    return wanted.map(dict(zip(keys[found], values[found], strict=True))).astype("str")


def _in_classes(dataset: Dataset, labels: Collection[str]) -> pd.Series:
    names = _as_known(dataset, labels)
    if unknown := [name for name in names if name not in dataset.class_counts]:
        raise DataError(f"There is no class {listed(unknown)}.")
    return dataset.rows["label"].isin(names)


def _as_known(dataset: Dataset, labels: Iterable[str]) -> list[str]:
    """Each label in the spelling that the data already has for it."""
    known = {label_key(label): label for label in dataset.class_counts}
    trimmed = [label.strip(SPACES) for label in labels]
    if not all(trimmed):
        raise DataError("A label can't be blank.")
    return [known.setdefault(label_key(label), label) for label in trimmed]


def _extended(
    dataset: Dataset, rows: pd.DataFrame, added: pd.DataFrame, extras: pd.DataFrame, change: str
) -> Dataset:
    index = np.arange(len(added)) + rows.index.max() + 1
    dataset = replace(dataset, extras=pd.concat([dataset.extras, extras.set_axis(index)]))
    return _version(dataset, pd.concat([rows, added.set_axis(index)]), change)


def _version(dataset: Dataset, rows: pd.DataFrame, change: str) -> Dataset:
    if rows.empty:
        raise DataError("That would leave no rows.")
    limits.ROWS.check(len(rows), "The edited data")
    limits.CLASSES.check(rows["label"].nunique(), "The edited data")
    extras = dataset.extras.loc[rows.index]
    return replace(dataset, rows=rows, extras=extras, changes=(*dataset.changes, change))
