"""What can be wrong with a data set: one function per question, each yielding what it finds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from nameclf.data import edits
from nameclf.data.dataset import Dataset
from nameclf.text.tidying import PARTICLES
from nameclf.wording import counted, listed

Severity = Literal["problem", "warning", "note"]

_FEWEST_TO_SCORE = 30  # distinct names; a fresh split holds out about five of them
_IMBALANCE = 10  # largest class to smallest
_NOT_IN_A_NAME = r"[^\pL\pM\pZ\p{Pd}\p{Cf}'’‘`´′.,·・]|^\PL*$|(?i:^(?:unknown|missing)$)"


@dataclass(frozen=True)
class Fix:
    label: str
    apply: Callable[[Dataset], Dataset]


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    severity: Severity
    title: str
    detail: str
    rows: pd.Index
    fixes: tuple[Fix, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "title": self.title,
            "detail": self.detail,
            "rows": len(self.rows),
            "fixes": [fix.label for fix in self.fixes],
        }


_RESPLIT = Fix("Split afresh", edits.resplit)


def _drop(dataset: Dataset, rows: pd.Index, label: str = "Drop these rows") -> tuple[Fix, ...]:
    useful = 0 < len(rows) < len(dataset)
    return (Fix(label, partial(edits.drop_rows, rows=rows)),) if useful else ()


def _rows_of(dataset: Dataset, labels: list[str]) -> pd.Index:
    return dataset.rows.index[dataset.rows["label"].isin(labels)]


def _per_class(dataset: Dataset, rows: Any) -> np.ndarray:
    return np.bincount(dataset.label_codes[rows], minlength=len(dataset.class_counts))


def one_class(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    if len(classes) == 1:
        detail = f"Every row is {listed(list(classes['label']))}. Training needs two classes."
        yield Finding("one-class", "problem", "There is only one class", detail, dataset.rows.index)


def leaks(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    splits, noun = dataset.rows["split"], dataset.noun
    trained = np.bincount(dataset.key_codes, splits == "train")[dataset.key_codes] > 0
    for split, word in (("test", "test"), ("val", "validation")):
        leaked = trained & (splits == split).to_numpy()
        if not leaked.any():
            continue
        detail = (
            f"The {noun} of {leaked.sum():,} of {counted(classes[split].sum(), f'{word} row')} is "
            "also in train, so the score rewards memory."
        )
        whole = classes[(_per_class(dataset, leaked) == classes[split]) & (classes[split] > 0)]
        for label, rows in whole.nlargest(3, split)[["label", split]].to_numpy():
            detail += f" Every {label} {word} {noun} is also in train ({counted(rows, 'row')})."
        rows = dataset.rows.index[leaked]
        title = f"{counted(len(rows), f'{word} row')} already seen in train"
        fixes = (_RESPLIT, *_drop(dataset, rows))
        severity: Severity = "problem" if split == "test" else "warning"
        yield Finding(f"{word}-leak", severity, title, detail, rows, fixes)


def split_gaps(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    if untrained := list(classes["label"][classes["train"] == 0]):
        yield Finding(
            "untrained-classes",
            "problem",
            f"{counted(len(untrained), 'class')} without training rows",
            f"A model trained on this split can never answer {listed(untrained)}.",
            _rows_of(dataset, untrained),
            (_RESPLIT,),
        )
    scorable = classes["distinct"] >= _FEWEST_TO_SCORE
    untested = list(classes["label"][(classes["test"] == 0) & scorable])
    is_chosen = dataset.split_source == "file" or dataset.changes
    if untested and is_chosen and not dataset.is_cross_validated:
        yield Finding(
            "untested-classes",
            "warning",
            f"{counted(len(untested), 'class')} without test rows",
            f"This split can't score {listed(untested)}.",
            _rows_of(dataset, untested),
            (_RESPLIT,),
        )


def repeated_rows(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    repeated = edits.repeats(dataset).to_numpy()
    if not repeated.any():
        return
    copies = _per_class(dataset, repeated)
    label, rows = classes.loc[copies.argmax(), ["label", "rows"]]
    yield Finding(
        "repeated-rows",
        "warning" if repeated.mean() > 0.01 else "note",
        counted(repeated.sum(), "repeated row"),
        f"These repeat another row's {dataset.noun} and label, ignoring case and accents. "
        f"Most of all, {label}'s {rows:,} rows are {counted(rows - copies.max(), dataset.noun)}.",
        dataset.rows.index[repeated],
        (Fix("Remove the repeats", edits.deduplicate),),
    )


def majority_rows(dataset: Dataset) -> np.ndarray:
    """Per row, whether it has its name's commonest label. A tie goes to the smaller class."""
    votes = np.bincount(dataset.pair_codes)[dataset.pair_codes]
    merit = votes * len(dataset.class_counts) + dataset.label_codes
    best = np.zeros(len(dataset), np.int64)
    np.maximum.at(best, dataset.form_codes, merit)
    return merit == best[dataset.form_codes]


def shared_names(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    majority, noun = majority_rows(dataset), dataset.noun
    contested = np.bincount(dataset.form_codes, ~majority) > 0
    if not contested.any():
        return
    shared = np.flatnonzero(contested[dataset.form_codes])
    together = shared[np.argsort(dataset.form_codes[shared], kind="stable")]
    index = dataset.rows.index
    yield Finding(
        "shared-names",
        "warning" if majority.mean() < 0.95 else "note",
        f"{counted(contested.sum(), noun)} with several labels",
        f"A model gives one {noun} one answer, so none can be right on more than "
        f"{np.floor(1000 * majority.mean()) / 10}% of these {len(dataset):,} rows.",
        index[together],
        _drop(dataset, index[~majority], f"Keep each {noun}'s commonest label")
        + _drop(dataset, index[shared]),
    )


def label_lists(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    if lists := list(edits.label_lists(dataset)):
        rows = _rows_of(dataset, lists)
        yield Finding(
            "label-lists",
            "warning",
            f"{counted(len(rows), 'row')} with several labels in one cell",
            f"Each list counts as a class of its own: {listed(lists, 3)}.",
            rows,
            (Fix("One row per label", edits.one_row_per_label), *_drop(dataset, rows)),
        )


def not_names(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    if dataset.is_prose:
        return
    texts = dataset.rows["text"]
    odd = texts.str.contains(_NOT_IN_A_NAME) | (texts.str.len() > 80)
    words = dataset.forms.str.count(" ") + 1
    most = words.quantile(0.5, interpolation="lower") + 2
    advice = ""
    for row, form in dataset.forms[words > most].items():
        if sum(word not in PARTICLES for word in form.split()) > most:
            odd.at[row] = True
            advice = ' If some are full names, the surname option "auto" takes their surnames.'
    if odd.any():
        rows = dataset.rows.index[odd]
        yield Finding(
            "not-names",
            "warning",
            f"{counted(len(rows), 'row')} that may not be a name",
            "These have digits or symbols, or many more words than the rest: "
            f"{listed(texts[odd].unique().tolist(), 3)}.{advice}",
            rows,
            _drop(dataset, rows),
        )


def small_classes(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    small = list(classes["label"][classes["distinct"] < _FEWEST_TO_SCORE])
    if not small:
        return
    fixes = []
    if len(classes) - len(small) >= 2:
        fixes.append(Fix("Remove these classes", partial(edits.remove_classes, labels=small)))
    if 1 < len(small) < len(classes):
        merge = partial(edits.merge_classes, labels=small, into="Other")
        fixes.append(Fix("Merge them into Other", merge))
    yield Finding(
        "small-classes",
        "warning",
        f"{counted(len(small), 'class')} too small to score",
        f"With fewer than {_FEWEST_TO_SCORE} different {dataset.noun}s, a class's score is mostly "
        f"chance: {listed(small)}.",
        _rows_of(dataset, small),
        tuple(fixes),
    )


def imbalance(dataset: Dataset, classes: pd.DataFrame) -> Iterator[Finding]:
    largest, smallest = classes.iloc[0], classes.iloc[-1]
    if largest["rows"] < _IMBALANCE * smallest["rows"]:
        return
    cap = max(_FEWEST_TO_SCORE, 5 * classes["train"].quantile(0.5, interpolation="lower"))
    train = np.random.default_rng(0).permutation(np.flatnonzero(dataset.rows["split"] == "train"))
    place = pd.Series(train).groupby(dataset.label_codes[train]).cumcount()
    surplus = dataset.rows.index[train[place >= cap]]
    yield Finding(
        "imbalance",
        "note",
        "The classes are very unequal",
        f"{largest['label']} has {largest['rows']:,} rows ({largest['rows'] / len(dataset):.0%} of "
        f"all) and {smallest['label']} has {smallest['rows']:,}. Accuracy will favour the large "
        "classes: look at macro-F1 too, or train with class weights.",
        _rows_of(dataset, [largest["label"], *classes["label"][classes["train"] > cap]]),
        _drop(dataset, surplus, f"Keep at most {cap:,} training rows a class"),
    )


CHECKS = (
    one_class,
    leaks,
    split_gaps,
    repeated_rows,
    label_lists,
    not_names,
    shared_names,
    small_classes,
    imbalance,
)
