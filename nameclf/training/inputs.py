"""What callers hand to the estimator, checked and turned into training and validation rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from nameclf.data import limits
from nameclf.data.dataset import Dataset
from nameclf.data.split import SMALL_ROWS, VALIDATION_ONLY, assign_folds, assign_splits
from nameclf.errors import DataError
from nameclf.text.spelling import normalize
from nameclf.training.examples import Examples
from nameclf.wording import counted, listed

Labelled = tuple[list[str], pd.Series, NDArray[np.float32]]


@dataclass(frozen=True)
class Prepared:
    classes: list[Any]
    train: Examples
    val: Examples  # where they are cross-validated, all the training rows
    notes: list[str]


def as_texts(texts: Any) -> list[str]:
    """Any one column of values as strings. A missing value is a blank."""
    if isinstance(texts, Dataset):
        return texts.texts
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise DataError("Give a list of names, even for one: ['Nakamura'].")
    if getattr(texts, "ndim", 1) > 1:
        if texts.shape[1:] != (1,):  # type: ignore[attr-defined]
            raise DataError("Give one column of names, not a table of several.")
        texts = np.asarray(texts, object)[:, 0]
    values = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    if set(map(type, values)) <= {str}:
        return values
    if not all(map(pd.api.types.is_scalar, values)):
        raise DataError("Give one string per row, not a list or other container.")
    return ["" if pd.isna(value) else str(value) for value in values]


def prepare(
    texts: Iterable[str] | Dataset,
    labels: ArrayLike | None,
    weights: ArrayLike | None,
    validation: tuple[Iterable[str], ArrayLike] | None,
    seed: int,
) -> Prepared:
    """A class whose rows all weigh nothing keeps its place among the classes, and gets a note."""
    if isinstance(texts, Dataset):
        if not (labels is None and weights is None and validation is None):
            raise DataError("A Dataset brings its own labels, weights and validation rows.")
        train, val = _of_dataset(texts.split("train")), _of_dataset(texts.split("val"))
    else:
        train = _labelled(texts, labels, weights)
        val_texts, val_labels = validation or ([], [])
        val = _labelled(val_texts, val_labels, None)
    classes = _classes(train[1])
    examples = _examples(train, classes)
    learned = np.bincount(examples.labels, minlength=len(classes)) > 0
    if learned.sum() < 2:
        raise DataError("Training needs at least two classes with a weight above zero.")
    weightless = [str(classes[number]) for number in np.flatnonzero(~learned)]
    notes = [f"The model learned nothing about {listed(weightless)}, whose rows all weigh zero."]
    if validation is not None or isinstance(texts, Dataset):
        held_out = _examples(val, classes)
        held_out = held_out.where(learned[held_out.labels])
        folds = texts.folds if isinstance(texts, Dataset) else None
    else:
        keys = normalize(examples.texts)
        if (folds := assign_folds(keys, examples.labels)) is None:
            splits = assign_splits(keys, examples.labels, VALIDATION_ONLY, seed)
            examples, held_out = _holding_out(examples, splits == "val")
    if folds is not None and len(folds) == len(examples):
        examples = held_out = replace(examples, folds=folds)
    return Prepared(classes, examples, held_out, notes if weightless else [])


def _holding_out(rows: Examples, held: NDArray[np.bool_]) -> tuple[Examples, Examples]:
    """Few rows can't be spared. They are held out only from a sibling, as a single fold."""
    if len(rows) >= SMALL_ROWS or not held.any():
        return rows.where(~held), rows.where(held)
    rows = replace(rows, folds=held.astype(np.int64))
    return rows, rows.where(held)


def _of_dataset(data: Dataset) -> Labelled:
    return _labelled(data.texts, data.rows["label"], data.rows.get("weight"))


def _labelled(texts: Iterable[str], labels: Any, weights: ArrayLike | None) -> Labelled:
    names = as_texts(texts)
    if labels is None or isinstance(labels, str):
        raise DataError("Training needs a list of labels, one for each name.")
    if getattr(labels, "ndim", 1) > 1:
        labels = np.asarray(labels).ravel()
    column = pd.Series(labels).infer_objects()
    if len(column) != len(names):
        raise DataError(
            f"Each name needs one label. You gave {counted(len(names), 'name')} but {counted(len(column), 'label')}."
        )
    if column.isna().any():
        raise DataError(f"Row {column.isna().argmax() + 1:,} has no label.")
    amounts = np.ones(len(names)) if weights is None else np.asarray(weights, np.float64)
    if amounts.shape != (len(names),) or not (np.isfinite(amounts) & (amounts >= 0)).all():
        raise DataError("Give one weight per name, each a finite number that is not negative.")
    # Only ratios matter, and these fit single precision whatever unit they came in.
    ratios = np.maximum(amounts / amounts.max(initial=1e-300), 1e-20 * (amounts > 0))
    return names, column, ratios.astype(np.float32)


def _classes(labels: pd.Series) -> list[Any]:
    found = pd.Series(labels.unique()).tolist()
    if not found:
        raise DataError("There are no training rows.")
    if len(found) == 1:
        raise DataError(
            f"Training needs at least two classes, but every training row is labelled {found[0]!r}."
        )
    if measured := [each for each in found if isinstance(each, float) and not each.is_integer()]:
        raise DataError(
            f"Labels must name classes, but {measured[0]:g} looks like a measurement. "
            "Group the values into classes, or give them as text."
        )
    limits.CLASSES.check(len(found), "The list of labels")
    if not any(all(isinstance(label, kind) for label in found) for kind in (str, int | float)):
        raise DataError("Labels must be all text or all numbers.")
    return sorted(found)


def _examples(rows: Labelled, classes: list[Any]) -> Examples:
    """Rows without weight, or of a class that training never sees, can't guide it, and are left out."""
    texts, labels, weights = rows
    codes, distinct = pd.factorize(labels)
    numbers = pd.Index(classes).get_indexer(distinct)[codes].astype(np.int64)
    return Examples(texts, numbers, weights).where((numbers >= 0) & (weights > 0))
