"""Stage 4. Which column is the text, which the label and which the split."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from nameclf.data import limits
from nameclf.data.read import contents
from nameclf.data.read.grid import is_blank
from nameclf.data.read.header_words import GIVEN_NAME, NAME, PARTIAL, SURNAME, as_splits, role
from nameclf.data.read.table import ChoiceNeeded, Roles, Table
from nameclf.errors import DataError
from nameclf.text.titles import Column
from nameclf.wording import listed

_SAMPLE, _LEAST_SAMPLE = 5_000, 200  # rows
_SAMPLED_CELLS = 250_000
_SPELLINGS = 20  # of the splits' names, in one column
_MANY_SURNAMES = 0.3  # as a share of a column; no list knows them all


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
    """Go by the headers and by the cells. The arguments are columns already chosen."""
    cells = table.cells[~is_blank(table.cells)]
    most = min(_SAMPLE, max(_LEAST_SAMPLE, _SAMPLED_CELLS // max(1, cells.shape[1])))
    sample = cells.sample(most, random_state=0) if len(cells) > most else cells
    stripped = {
        name: sample[name].str.strip() for name in cells if name not in (text, label, *taken)
    }
    values = {name: column[column != ""] for name, column in stripped.items()}

    splits = [name for name, column in values.items() if _holds_splits(name, column)]
    split = next(iter(_named(splits, "split") or splits), None)
    values = {name: column for name, column in values.items() if name not in splits}
    filled = {name: column for name, column in values.items() if len(column)}

    texts = [text] if text else _text_candidates(values, filled)
    if len(texts) == 1:
        filled.pop(texts[0], None)
    labels = [label] if label else _label_candidates(filled)
    return Proposal(texts, labels, split)


def assign_roles(
    table: Table, *wanted: Column | Literal[False] | None, taken: Collection[str] = ()
) -> Roles:
    """The columns that the user named, in the order of `Roles`, and proposals for the rest."""
    text, label, split, weight = (
        None if column is None or column is False else table.column(column) for column in wanted
    )
    chosen = [name for name in (text, label, split, weight) if name]
    if len(set(chosen)) < len(chosen):
        raise DataError("The text, label, split and weight must each be a different column.")
    proposal = propose_columns(table, text=text, label=label, taken=(split, weight, *taken))
    if not proposal.text_candidates or not proposal.label_candidates:
        is_typed = table.can_choose_header and table.encoding
        raise DataError(
            f"{table.name} needs a column of texts and a column of labels, but has only "
            f"{listed(table.columns)}."
            + (" Separate columns with commas, semicolons or tabs." if is_typed else "")
        )
    if proposal.text is None:
        raise ChoiceNeeded("text", proposal.text_candidates)
    if proposal.label is None:
        raise ChoiceNeeded("label", proposal.label_candidates)
    return Roles(
        proposal.text, proposal.label, proposal.split if wanted[2] is None else split, weight
    )


def text_candidates(table: Table) -> list[str]:
    """The columns of a file to classify that may hold the text: one, if there is no doubt."""
    if len(table.columns) == 1 or _may_be_whole_lines(table):
        return table.columns
    return propose_columns(table).text_candidates or table.columns


def assign_text(table: Table, wanted: Column | None) -> str:
    if wanted is not None:
        return table.column(wanted)
    candidates = text_candidates(table)
    if len(candidates) > 1:
        advice = "If each line is one whole text, read the file as one text per line."
        raise ChoiceNeeded("text", candidates, advice if _may_be_whole_lines(table) else "")
    return candidates[0]


def _may_be_whole_lines(table: Table) -> bool:
    return table.spaced and not table.has_header


def _text_candidates(columns: dict[str, pd.Series], filled: dict[str, pd.Series]) -> list[str]:
    """What the headers suggest or else what varies most, with any rival that the cells reveal."""
    others = [name for name in columns if _text_rank(name) != GIVEN_NAME]
    best = _named(others, "text") or _named(list(columns), "text") or _likely_texts(filled)
    rivals = [
        name
        for name in _wordy(filled)
        if name not in best
        and name in others
        and role(name)[0] != "label"
        and all(_is_rival(name, filled[name], first, columns[first]) for first in best)
    ]
    return [name for name in columns if name in best or name in rivals]


def _text_rank(header: str) -> int | None:
    found, rank = role(header)
    return rank % PARTIAL if found == "text" else None


def _is_rival(name: str, values: pd.Series, best: str, best_values: pd.Series) -> bool:
    """Whether a column's cells make it as likely to be the text as the best one so far."""
    rank, is_exact = _text_rank(best), role(best)[1] < PARTIAL
    belied = best_values.empty or contents.share_of_codes(best_values) >= 0.5
    if rank in (0, SURNAME) and is_exact and not belied:
        return False
    distinct, best_distinct = values.nunique(), best_values.nunique()
    if distinct < 0.3 * best_distinct or contents.are_places(values):
        return False  # it looks like a label
    if belied or (not is_exact and distinct > 2 * best_distinct and rank == SURNAME):
        return True
    if rank == GIVEN_NAME:
        return contents.are_like_names(values)
    share, best_share = contents.share_of_surnames(values), contents.share_of_surnames(best_values)
    if _text_rank(name) == SURNAME and (distinct >= 0.8 * best_distinct or share >= _MANY_SURNAMES):
        return True
    # Towns, too, are often surnames, so it takes more of them to rival a plain "name".
    is_plain = rank == NAME and is_exact and contents.are_like_names(best_values)
    if distinct > 2 and share >= max(0.5 if is_plain else _MANY_SURNAMES, 1.5 * best_share):
        return True
    # "Company name" and "Comment" are no reason to pass over a column that may be people.
    is_vouched_for = is_plain or rank in (None, SURNAME) or best_share >= _MANY_SURNAMES
    is_varied = distinct >= max(4, 0.8 * best_distinct)
    return not is_vouched_for and is_varied and contents.are_like_names(values)


def _label_candidates(columns: dict[str, pd.Series]) -> list[str]:
    named = _named(list(columns), "label")
    if not named:
        return _likely_labels(columns)
    words = _wordy(columns)
    if not set(named) & set(words):  # class numbers, whose names may stand beside them
        twins = [name for name in words if _mirrors(columns[name], columns[named[0]])]
        return _named(twins, "label") or named
    if all(columns[name].nunique() == 1 for name in named):  # which tells no rows apart
        return [*named, *_wordy(_sorting(columns))]
    return named


def _mirrors(one: pd.Series, other: pd.Series) -> bool:
    return one.index.equals(other.index) and (pd.factorize(one)[0] == pd.factorize(other)[0]).all()


def _named(names: list[str], wanted: str) -> list[str]:
    roles = {name: role(name) for name in names}
    ranks = {name: rank for name, (found, rank) in roles.items() if found == wanted}
    return [name for name, rank in ranks.items() if rank == min(ranks.values())]


def _holds_splits(name: str, values: pd.Series) -> bool:
    named = role(name)[0]
    if named == "text" or (named != "split" and values.nunique() > _SPELLINGS + len(values) / 10):
        return False
    known = as_splits(values.str[:20]).notna()
    return bool(known.any() if named == "split" else known.sum() > max(1, 0.9 * len(known)))


def _wordy(columns: dict[str, pd.Series]) -> list[str]:
    return [
        name
        for name, values in columns.items()
        if role(name)[0] != "other" and contents.share_of_codes(values) < 0.5
    ]


def _likely_texts(columns: dict[str, pd.Series]) -> list[str]:
    """The columns of words that vary most."""
    wordy = [name for name in _wordy(columns) if role(name)[0] != "label"]
    variety = {name: columns[name].str.lower().nunique() for name in wordy}
    likely = [name for name in wordy if variety[name] >= 0.8 * max(variety.values())]
    return likely or list(columns)


def _sorting(columns: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """The columns that sort rows into classes."""
    return {
        name: values
        for name, values in columns.items()
        if 1 < values.nunique() <= min(limits.CLASSES.most, len(values) - 1)
    }


def _likely_labels(columns: dict[str, pd.Series]) -> list[str]:
    """Words before numbers."""
    few = _sorting(columns)
    return _wordy(few) or list(few) or _wordy(columns) or list(columns)
