"""Labelled rows, ready to train on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data.skipped import skipped_rows
from nameclf.data.split import (
    FOLDS,
    SMALL_ROWS,
    THREE_WAY,
    VALIDATION_ONLY,
    assign_folds,
    assign_splits,
)
from nameclf.text.prose import is_prose
from nameclf.text.spelling import normalize
from nameclf.text.titles import unique_headers

SPLIT_BY_CLASS = "Split by class, with every row of one name on one side."
NONE_HELD_OUT = "There are too few rows to hold any out, so all are for training."
TOOK_VALIDATION = "Kept the file's own split, and took validation rows from its training rows."
KEPT_SPLIT = "Kept the file's own split."
_ALL_POOLED = f"With so few rows, a model trains on all of them, and is scored by cross-validation in {FOLDS} folds."
_REST_POOLED = (
    "Kept the file's test rows. With so few others, a model trains on all of those, "
    f"and is calibrated by cross-validation in {FOLDS} folds."
)
ON_SPLITS = (SPLIT_BY_CLASS, NONE_HELD_OUT, TOOK_VALIDATION, KEPT_SPLIT, _ALL_POOLED, _REST_POOLED)


@dataclass(frozen=True, eq=False)
class Dataset:
    """One version of a data set. It never changes: a fix or an edit makes another.

    `rows` has the columns `text`, `label`, `split` and `line` (where the row stood in its file),
    and may have `group` (a key shared by all spellings of one name) and `weight`. Its index
    identifies a row from version to version. `extras` holds the file's other columns, as text,
    on the same index.
    """

    name: str
    rows: pd.DataFrame
    extras: pd.DataFrame
    skipped: pd.DataFrame = field(default_factory=skipped_rows)
    text_column: str = "name"
    label_column: str = "label"
    split_source: Literal["file", "made"] = "made"
    notes: tuple[str, ...] = ()  # what reading decided, in the user's words
    changes: tuple[str, ...] = ()  # the fixes and edits that led here, oldest first

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self):,} rows, {len(self.class_counts):,} classes)"

    @cached_property
    def texts(self) -> list[str]:
        return self.rows["text"].tolist()

    @cached_property
    def labels(self) -> list[str]:
        return self.rows["label"].tolist()

    @cached_property
    def forms(self) -> pd.Series:
        """Each text, normalised."""
        return pd.Series(normalize(self.texts), index=self.rows.index, dtype="str")

    @property
    def keys(self) -> pd.Series:
        """Per row, what it shares with every other row of the same name."""
        if "group" in self.rows:
            return self.rows["group"]
        return self.forms

    @cached_property
    def form_codes(self) -> NDArray[np.intp]:
        return pd.factorize(self.forms)[0]

    @cached_property
    def key_codes(self) -> NDArray[np.intp]:
        return pd.factorize(self.keys)[0] if "group" in self.rows else self.form_codes

    @cached_property
    def label_codes(self) -> NDArray[np.intp]:
        """Per row, its label's place in `class_counts`."""
        codes, labels = pd.factorize(self.rows["label"])
        return pd.Index(list(self.class_counts)).get_indexer(labels)[codes]

    @cached_property
    def pair_codes(self) -> NDArray[np.intp]:
        """A number shared by the rows that have the same form and the same label."""
        return pd.factorize(self.form_codes * len(self.class_counts) + self.label_codes)[0]

    @cached_property
    def class_counts(self) -> dict[str, int]:
        """Rows per label, largest class first."""
        counts = self.rows["label"].value_counts().sort_index()
        return counts.sort_values(ascending=False, kind="stable").to_dict()

    @cached_property
    def is_prose(self) -> bool:
        return is_prose(self.texts)

    @property
    def noun(self) -> str:
        """What to call one of the texts in a message."""
        return "text" if self.is_prose else "name"

    @property
    def is_world(self) -> bool:
        """Whether it is a version of the built-in model's own data, which came from no file."""
        return self.name == "world" and not self.rows["line"].any()

    @cached_property
    def folds(self) -> NDArray[np.int64] | None:
        """Each training row's fold, where the data is small and has no validation rows."""
        split = self.rows["split"]
        if (split == "val").any() or (split == "train").sum() >= SMALL_ROWS:
            return None
        train = self.split("train")
        return assign_folds(train.keys.tolist(), train.rows["label"])

    @property
    def is_cross_validated(self) -> bool:
        """Whether its test scores come from the folds."""
        return self.folds is not None and len(self.folds) == len(self)

    def table(self) -> pd.DataFrame:
        """The rows with their other columns, to show or to download."""
        own = [name for name in ("text", "label", "split", "weight", "line") if name in self.rows]
        return self.with_extras(self.rows[own])

    def with_extras(self, some: pd.DataFrame) -> pd.DataFrame:
        """Columns about some of the rows, then the file's other columns, renamed where they clash."""
        extras = self.extras.loc[some.index]
        return some.join(extras.set_axis(unique_headers(extras.columns, some.columns), axis=1))

    @cached_property
    def _twins(self) -> pd.Series:
        return self.rows.groupby(["text", "label", "split"], sort=False).ngroup()

    def copies_of(self, rows: pd.Index) -> pd.Index:
        """Those rows and all that are identical: the same text and label, in the same split."""
        return self.rows.index[self._twins.isin(self._twins.loc[rows])]

    def distinct(self, rows: pd.Index) -> pd.Series:
        """The first of each set of identical rows among those, and how many rows it stands for."""
        twins = self._twins.loc[rows]
        return twins.map(twins.value_counts())[~twins.duplicated()]

    def where(self, keep: pd.Series) -> Self:
        return self._same_texts(rows=self.rows[keep], extras=self.extras[keep])

    def _same_texts(self, **changes: Any) -> Self:
        """Some or all of the rows, with no text changed, so they need not be normalised again."""
        other = replace(self, **changes)
        if "forms" in vars(self):
            vars(other)["forms"] = self.forms.loc[other.rows.index]
        return other

    def noted(self, notes: Iterable[str]) -> Self:
        return self._same_texts(notes=tuple(notes))

    def without_extras(self, headers: list[str]) -> Self:
        return self._same_texts(extras=self.extras.drop(columns=headers))

    def split(self, name: str) -> Self:
        """The rows of "train", "val" or "test"."""
        return self.where(self.rows["split"] == name)

    def split_afresh(self, seed: int = 0) -> Self:
        """Deal all rows out to train, validation and test."""
        splits = assign_splits(self.keys.tolist(), self.rows["label"], THREE_WAY, seed)
        return self._same_texts(rows=self.rows.assign(split=splits), split_source="made")

    def with_validation(self) -> Self:
        """Where there are no validation rows, take some from the training rows."""
        split = self.rows["split"].copy()
        if (split == "val").any() or not (split == "train").any():
            return self
        train = self.split("train")
        split[split == "train"] = assign_splits(
            train.keys.tolist(), train.rows["label"], VALIDATION_ONLY
        )
        return self._same_texts(rows=self.rows.assign(split=split))

    def pooled(self) -> Self:
        """As runs take it: small data holds out only test rows that its file marks, and any
        validation rows that the file marks beside them. The rest is cross-validated."""
        split = self.rows["split"]
        keeps_test = self.split_source == "file" and (split == "test").any()
        if not (split == "train").any() or (
            keeps_test and (split == "val").any() and TOOK_VALIDATION not in self.notes
        ):
            return self
        if len(self) - keeps_test * (split == "test").sum() < SMALL_ROWS:
            rows = self.rows.assign(split=split.where(keeps_test & (split == "test"), "train"))
            pooled = replace(self, rows=rows)._noting(_REST_POOLED if keeps_test else _ALL_POOLED)
            if pooled.folds is not None:
                return pooled
        if {_ALL_POOLED, _REST_POOLED}.isdisjoint(self.notes):
            return self
        if keeps_test:  # edits have made it too large, or too small
            return self.with_validation()._noting(TOOK_VALIDATION)
        afresh = self.split_afresh()
        return afresh._noting(SPLIT_BY_CLASS if len(afresh.split("test")) else NONE_HELD_OUT)

    def _noting(self, on_splits: str) -> Self:
        return self.noted([*(n for n in self.notes if n not in ON_SPLITS), on_splits])
