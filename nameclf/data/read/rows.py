"""From a table to a Dataset: give the columns their roles, and account for every row."""

import re
import unicodedata
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from nameclf.data import limits
from nameclf.data.cleaning import SPACES, clean_texts
from nameclf.data.dataset import Dataset
from nameclf.data.read.header import is_blank
from nameclf.data.read.headings import as_splits
from nameclf.data.read.roles import propose_columns
from nameclf.data.read.table import ChoiceNeeded, Table, no_rows
from nameclf.data.read.weights import parse_weights
from nameclf.data.skipped import skipped_rows
from nameclf.errors import DataError
from nameclf.text.titles import Column, label_key, unique_headers
from nameclf.wording import counted, listed

_FOOTER_ROWS = 5
_REMARK = re.compile(r"(grand )?totals?|\w{1,20}:", re.I)


def to_dataset(
    table: Table,
    *,
    text_column: Column | None = None,
    label_column: Column | None = None,
    split_column: Column | Literal[False] | None = None,
    weight_column: Column | None = None,
    surname: str | None = None,
) -> Dataset:
    """Columns left at None are proposed, except the weight. `split_column=False` means none."""
    text, label, split, weight = _roles(
        table, text_column, label_column, split_column, weight_column
    )
    cells, notes = table.cells, list(table.notes)
    rows = pd.DataFrame(
        {
            "text": clean_texts(cells[text], table.lines, surname),
            "label": cells[label].str.strip(SPACES),
            "split": "train",
            "line": table.lines,
        }
    )
    faults = {
        "no text": rows["text"] == "",
        "no label": rows["label"] == "",
        "repeats the header": (rows["text"] == text) & (rows["label"] == label),
        "a footer": _footer(rows),
    }
    if split:
        splits, unassigned = as_splits(cells[split]), is_blank(cells[[split]])
        faults["the split is not train, validation or test"] = splits.isna() & ~unassigned
        rows["split"] = splits.fillna("train")
    if weight:
        rows["weight"] = parse_weights(cells[weight], table.lines, table.separator)
        faults["the weight is not a number above zero"] = rows["weight"].isna()

    fault = np.select(list(faults.values()), range(len(faults)), -1)
    usable, blank = fault < 0, is_blank(cells)
    unusable = ~usable & ~blank
    reasons = np.array(list(faults), object)[fault[unusable]]
    skipped = pd.concat(
        [table.skipped, skipped_rows(cells[unusable], table.lines[unusable], reasons)]
    ).sort_values("line", kind="stable", ignore_index=True)
    if not usable.any():
        raise no_rows(table.name, skipped)
    if blank.any():
        notes.append(f"Passed over {counted(blank.sum(), 'empty row')}.")
    if split and (count := (unassigned & usable).sum()):
        notes.append(f"Put {counted(count, 'row')} with a blank split in train.")

    extras = cells.drop(columns=[name for name in (text, label, split, weight) if name])
    if surname:
        extras.insert(0, unique_headers(["full name"], extras.columns)[0], cells[text])
    rows, extras = rows[usable].reset_index(drop=True), extras[usable].reset_index(drop=True)
    rows["label"], respelled = _unify_labels(rows["label"], f"Column {listed([label])}")
    if respelled:
        notes.append(f"Merged labels that differ only in case or spacing: {listed(respelled)}.")
    dataset = Dataset(table.name, rows, extras, skipped, text, label, "file" if split else "made")
    return _with_splits(dataset, notes)


def _roles(
    table: Table, *wanted: Column | Literal[False] | None
) -> tuple[str, str, str | None, str | None]:
    text, label, split, weight = (
        None if column is None or column is False else table.column(column) for column in wanted
    )
    chosen = [name for name in (text, label, split, weight) if name]
    if len(set(chosen)) < len(chosen):
        raise DataError("The text, label, split and weight must each be a different column.")
    proposal = propose_columns(table, text=text, label=label, taken=(split, weight))
    if not proposal.text_candidates or not proposal.label_candidates:
        raise DataError(
            f"{table.name} needs a column of texts and a column of labels, separated by commas, "
            f"semicolons or tabs. It has {listed(table.columns)}."
        )
    if proposal.text is None:
        raise ChoiceNeeded("text", proposal.text_candidates)
    if proposal.label is None:
        raise ChoiceNeeded("label", proposal.label_candidates)
    return proposal.text, proposal.label, proposal.split if wanted[2] is None else split, weight


def _footer(rows: pd.DataFrame) -> np.ndarray:
    """Closing rows such as "Total, 120": a remark in place of a name, and a label of its own."""
    footer = np.zeros(len(rows), bool)
    for place in reversed(range(len(rows))[-_FOOTER_ROWS:]):
        text, label = rows["text"].iloc[place], rows["label"].iloc[place]
        if not text or not label:
            continue
        remark = _REMARK.fullmatch(text)
        figure = label[0].isdigit() and rows["label"].head(place).str.match(r"\d").mean() < 0.01
        if not (remark or figure) or (rows["label"] == label).sum() > 1:
            break
        footer[place] = True
    return footer


def _unify_labels(labels: pd.Series, subject: str) -> tuple[pd.Series, list[str]]:
    """Give each label its commonest spelling. Also returns those that had several."""
    codes, spellings = pd.factorize(labels)
    counts = np.bincount(codes)
    variants: dict[str, list[int]] = {}
    for code, spelling in enumerate(spellings):
        variants.setdefault(label_key(spelling), []).append(code)
        limits.CLASSES.check(len(variants), f"{subject}, taken as the label,")
    forms, respelled = spellings.tolist(), []
    for group in variants.values():
        best = min(group, key=lambda code: (-counts[code], not forms[code].istitle(), forms[code]))
        form = unicodedata.normalize("NFC", " ".join(forms[best].split()))
        for code in group:
            forms[code] = form
        if len(group) > 1:
            respelled.append(form)
    return pd.Series(pd.array(forms, "str").take(codes), index=labels.index), respelled


def _with_splits(dataset: Dataset, notes: list[str]) -> Dataset:
    given = set(dataset.rows["split"].unique())
    dataset = (
        dataset.with_validation() if dataset.split_source == "file" else dataset.split_afresh()
    )
    made = set(dataset.rows["split"].unique())
    if dataset.split_source == "made":
        notes.append(
            "Split by class, with every row of one name on one side."
            if "test" in made
            else "There are too few rows to hold any out, so all are for training."
        )
    elif "train" not in given:
        notes.append("The file's split has no training rows. To train on it, split it afresh.")
    else:
        taken = ", and took validation rows from train" if made != given else ""
        notes.append(f"Kept the file's own split{taken}.")
    return replace(dataset, notes=tuple(notes))
