"""Stage 5. From a table whose columns have roles to a Dataset, accounting for every row."""

import re
import unicodedata

import numpy as np
import pandas as pd

from nameclf.data import limits
from nameclf.data.cleaning import SPACES, clean_texts
from nameclf.data.dataset import KEPT_SPLIT, NONE_HELD_OUT, SPLIT_BY_CLASS, TOOK_VALIDATION, Dataset
from nameclf.data.garbling import ungarbled
from nameclf.data.read.grid import is_blank
from nameclf.data.read.header_words import as_splits
from nameclf.data.read.rows.names import text_cells
from nameclf.data.read.rows.weights import parse_weights
from nameclf.data.read.table import NameParts, Roles, Table, no_rows
from nameclf.data.skipped import skipped_rows
from nameclf.text.titles import label_key, unique_headers
from nameclf.wording import counted, listed

_FOOTER_ROWS = 5
_REMARK = re.compile(r"(grand )?totals?|\w{1,20}:", re.I)


def build_dataset(
    table: Table, roles: Roles, surname: str | None, parts: NameParts | None
) -> Dataset:
    text, label, split, weight = roles
    table = table.row_per_item(text).row_per_item(label)
    cells = table.cells
    texts, text_repairs = text_cells(table, text, parts)
    labels, label_repairs = ungarbled(cells[label], table.encoding)
    notes = [*table.notes, *text_repairs, *label_repairs]
    rows = pd.DataFrame(
        {
            "text": clean_texts(texts, table.lines, surname),
            "label": labels.str.strip(SPACES),
            "split": "train",
            "line": table.lines,
        }
    )
    faults = {
        "no text": rows["text"] == "",
        "no label": rows["label"] == "",
        "repeats the header": ((cells[text] if parts else rows["text"]) == text)
        & (rows["label"] == label),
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
        notes.append(f"Took {counted(count, 'row')} with a blank split for training.")

    extras = cells.drop(columns=[name for name in (text, label, split, weight) if name])
    if surname:
        extras.insert(0, unique_headers(["full name"], extras.columns)[0], texts)
    rows, extras = rows[usable].reset_index(drop=True), extras[usable].reset_index(drop=True)
    rows["label"], respelled = _unify_labels(rows["label"], f"Column {listed([label])}")
    if respelled:
        notes.append(
            f"Merged labels that differ only in case, spacing or a closing mark: {listed(respelled)}."
        )
    source = str(parts or text)
    dataset = Dataset(table.name, rows, extras, skipped, source, label, "file" if split else "made")
    return _with_splits(dataset, notes)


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
        variants.setdefault(label_key(spelling).rstrip(".,;") or spelling, []).append(code)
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
        notes.append(SPLIT_BY_CLASS if "test" in made else NONE_HELD_OUT)
    elif "train" not in given:
        notes.append("The file's split has no training rows. To train on it, split it afresh.")
    else:
        notes.append(KEPT_SPLIT if made == given else TOOK_VALIDATION)
    return dataset.noted(notes)
