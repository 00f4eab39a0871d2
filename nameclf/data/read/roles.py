"""Stage 4. Which column is the text, which the label and which the split."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from nameclf.data import limits
from nameclf.data.read.header_words import as_splits, role
from nameclf.data.read.table import ChoiceNeeded, Roles, Table
from nameclf.errors import DataError
from nameclf.text.titles import Column
from nameclf.wording import listed

_SAMPLE = 5_000  # rows
_CODE = r"[^\s]*\d[^\s]*|[\d\s.,:/%+-]+"  # a number, a date or an ID


@dataclass(frozen=True)
class Proposal:
    """A column is None where there is none, or where several candidates are equally likely."""

    text_candidates: list[str]
    label_candidates: list[str]
    split: str | None

    @property
    def text(self) -> str | None:
        return self.text_candidates[0] if len(self.text_candidates) == 1 else None

    @property
    def label(self) -> str | None:
        return self.label_candidates[0] if len(self.label_candidates) == 1 else None


def propose_columns(
    table: Table,
    *,
    text: str | None = None,
    label: str | None = None,
    taken: Collection[str | None] = (),
) -> Proposal:
    """Go by the headers, then by the cells. The arguments are columns already chosen."""
    cells = table.cells
    sample = cells.sample(_SAMPLE, random_state=0) if len(cells) > _SAMPLE else cells
    stripped = {
        name: sample[name].str.strip() for name in cells if name not in (text, label, *taken)
    }
    values = {name: column[column != ""] for name, column in stripped.items()}

    splits = [name for name, column in values.items() if _holds_splits(name, column)]
    split = next(iter(_named(splits, "split") or splits), None)
    values = {name: column for name, column in values.items() if name not in splits}
    filled = {name: column for name, column in values.items() if len(column)}

    texts = [text] if text else _named(list(values), "text") or _likely_texts(filled)
    if len(texts) == 1:
        filled.pop(texts[0], None)
    labels = [label] if label else _named(list(filled), "label") or _likely_labels(filled)
    return Proposal(texts, labels, split)


def assign_roles(table: Table, *wanted: Column | Literal[False] | None) -> Roles:
    """The columns that the user named, in the order of `Roles`, and proposals for the rest."""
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
    return Roles(
        proposal.text, proposal.label, proposal.split if wanted[2] is None else split, weight
    )


def _named(names: list[str], wanted: str) -> list[str]:
    roles = {name: role(name) for name in names}
    ranks = {name: rank for name, (found, rank) in roles.items() if found == wanted}
    return [name for name, rank in ranks.items() if rank == min(ranks.values())]


def _holds_splits(name: str, values: pd.Series) -> bool:
    known = as_splits(values.str[:20]).notna()
    if role(name)[0] == "split":
        return bool(known.any())
    return role(name)[0] != "text" and known.sum() > max(1, 0.9 * len(known))


def _wordy(columns: dict[str, pd.Series]) -> list[str]:
    return [
        name
        for name, values in columns.items()
        if role(name)[0] != "other" and values.str.fullmatch(_CODE).mean() < 0.5
    ]


def _likely_texts(columns: dict[str, pd.Series]) -> list[str]:
    """The columns of words that vary most."""
    wordy = [name for name in _wordy(columns) if role(name)[0] != "label"]
    variety = {name: columns[name].str.lower().nunique() for name in wordy}
    likely = [name for name in wordy if variety[name] >= 0.8 * max(variety.values())]
    return likely or list(columns)


def _likely_labels(columns: dict[str, pd.Series]) -> list[str]:
    """The columns that sort rows into classes, words before numbers."""
    variety = {name: values.nunique() for name, values in columns.items()}
    few = {
        name: values
        for name, values in columns.items()
        if 1 < variety[name] <= min(limits.CLASSES.most, len(values) - 1)
    }
    return _wordy(few) or list(few) or _wordy(columns) or list(columns)
