"""Another model's answers, read and checked. What they don't say stays unknown."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data.answer_classes import Classes
from nameclf.data.answer_columns import AnswerColumns, class_key, classes_of, numbers, ranked_from
from nameclf.data.dataset import Dataset
from nameclf.data.read.roles import propose_columns
from nameclf.data.read.rows import build_dataset
from nameclf.data.read.table import ChoiceNeeded, Roles, Table
from nameclf.errors import DataError
from nameclf.wording import listed

Floats = NDArray[np.float32]
_ROUNDING = 0.005  # of a probability written to two places
_SOFTMAX = (
    "If they are logits, margins or votes, turn them into probabilities first, or leave them out."
)


@dataclass(frozen=True, eq=False)
class Answers:
    """A row for each of `data`'s. It has `probabilities`, or `ranked`, or both."""

    data: Dataset
    classes: list[str]
    probabilities: Floats | None  # (rows, classes); NaN in a row that has none
    ranked: NDArray[np.int16] | None  # (rows, places): classes, best first; -1 past the last
    chances: Floats | None  # of those
    id_column: str = ""
    notes: tuple[str, ...] = ()


def read_answers(table: Table, columns: AnswerColumns) -> Answers:
    if not (columns.text and columns.label):
        raise ChoiceNeeded("label" if columns.text else "text", table.columns)
    if columns.score == columns.prediction:
        columns = replace(columns, score="")
    if not (columns.prediction or columns.per_class or columns.score):
        advice = "Or give each class a column of probabilities, headed by its name."
        raise ChoiceNeeded(
            "prediction",
            [n for n in table.columns if n not in (columns.text, columns.label)],
            advice,
        )
    own = _answer_headers(columns, table.columns)
    every = [columns.text, columns.label, *own, *filter(None, [columns.id])]
    if len(set(every)) < len(every):
        raise DataError(
            "The text, the true label, the prediction, its score and the ID must each be a different column."
        )
    rest = replace(table, cells=table.cells.drop(columns=own))
    split = propose_columns(rest, text=columns.text, label=columns.label).split
    data = build_dataset(table, Roles(columns.text, columns.label, split, None), None, None)
    return answers_in(data.without_extras(own), data.extras[own], columns)


def _answer_headers(columns: AnswerColumns, headers: list[str]) -> list[str]:
    scores = [] if columns.per_class else ranked_from(columns.score, headers)
    return [*ranked_from(columns.prediction, headers), *scores, *columns.per_class]


def answers_in(data: Dataset, cells: pd.DataFrame, columns: AnswerColumns) -> Answers:
    """`cells` has the answers' columns, for the rows of `data`."""
    if columns.id and not data.extras[columns.id].is_unique:
        repeated = data.extras[columns.id][data.extras[columns.id].duplicated()].iloc[0]
        raise DataError(
            f"{listed([columns.id])} can't be the ID, since {listed([repeated])} occurs twice."
        )
    lines, known = data.rows["line"].to_numpy(), Classes(list(data.class_counts))
    probabilities = ranked = chances = None
    notes: list[str] = []
    if not columns.per_class and (
        not columns.prediction or _are_estimates(cells[columns.prediction], known)
    ):
        return _of_two_classes(
            data, cells[[columns.prediction or columns.score]], known, columns.id
        )
    if columns.per_class:
        names = classes_of(list(columns.per_class), set(known.numbers))
        places = [known.number(names.get(header, header)) for header in columns.per_class]
        if len(set(places)) < len(places):
            raise DataError("Two columns of probabilities are named for the same class.")
        notes += known.check(set(places), "column of probabilities")
        probabilities = _distribution(cells[list(columns.per_class)], lines)
    if guesses := ranked_from(columns.prediction, list(cells)):
        ranked = np.stack([known.of(cells[name]) for name in guesses], axis=1)
        strangers = known.check(set(np.unique(ranked[:, 0]).tolist()) - {-1}, "prediction")
        notes = notes or strangers
    if probabilities is not None:
        wide = np.zeros((len(data), len(known.names)), np.float32)
        wide[:, places] = probabilities
        order = list(
            dict.fromkeys([*places, *range(len(known.names))])
        )  # ties go to the first column
        probabilities, classes = wide[:, order], [known.names[place] for place in order]
        ranked = (
            None
            if ranked is None
            else np.array([*np.argsort(order), -1])[ranked[:, :1]].astype(np.int16)
        )
        return Answers(data, classes, probabilities, ranked, None, columns.id)
    assert ranked is not None
    if scores := ranked_from(columns.score, list(cells))[: ranked.shape[1]]:
        chances = _chances(cells[scores], ranked[:, : len(scores)] >= 0, lines, len(known.names))
        if (one := _of_one_class(ranked, chances, len(known.names))) is not None:
            notes.append(
                f"Each score was taken for the probability of {listed([known.names[one]])}, whatever was predicted."
            )
            probabilities, chances = np.where(np.arange(2) == one, chances, 1 - chances), None
    return Answers(data, known.names, probabilities, ranked, chances, columns.id, tuple(notes))


def _of_two_classes(data: Dataset, cells: pd.DataFrame, known: Classes, id_column: str) -> Answers:
    """From one column, with the probability of one of them."""
    one = known.positive(cells.columns[0])
    chances = _chances(cells, np.ones(cells.shape, bool), data.rows["line"].to_numpy(), 2)
    if chances.min() >= 0.5:
        raise DataError(
            f"No score in {listed(list(cells))} is below a half, so they look like the confidence "
            "of a prediction. Choose the prediction column."
        )
    note = (
        f"{listed(list(cells))} was taken for the probability of {listed([known.names[one]])}, "
        "which is predicted above a half."
    )
    both = np.where(np.arange(2) == one, chances, 1 - chances)
    ranked = np.where(chances > 0.5, one, 1 - one).astype(np.int16)
    return Answers(data, known.names, both, ranked, None, id_column, (note,))


def _are_estimates(cells: pd.Series, known: Classes) -> bool:
    """Whether what stands for a label is a probability, as a network's output is."""
    strangers = [cell for cell in cells.unique() if class_key(cell) not in known.numbers]
    values = numbers(pd.Series(strangers, dtype="str"))
    return bool(np.isfinite(values).sum() > len(values) / 2 and (values % 1 > 0).any())


def _numbers(cells: pd.DataFrame, lines: NDArray[np.int64]) -> tuple[Floats, bool]:
    """NaN for a blank; and whether they are marked as percentages."""
    values = np.empty(cells.shape, np.float32, order="F")
    is_marked = False
    for place, (name, column) in enumerate(cells.items()):
        values[:, place] = numbers(column)
        is_text = not pd.api.types.is_numeric_dtype(column)
        odd = np.flatnonzero(~np.isfinite(values[:, place]))
        if is_text and len(bad := odd[column.iloc[odd].str.strip() != ""]):
            raise DataError(
                f"Line {lines[bad[0]]:,} has {listed([column.iloc[bad[0]]])} in {listed([name])}, which is no number."
            )
        is_marked |= "%" in name or (
            is_text and column.head(200).str.contains("%", regex=False).any()
        )
    if (outside := (values < 0) | (values > 100.5)).any():
        row, place = np.argwhere(outside)[0].tolist()
        raise DataError(
            f"The scores are not probabilities: line {lines[row]:,} has {values[row, place]:g} in "
            f"{listed([cells.columns[place]])}. {_SOFTMAX}"
        )
    return values, is_marked


def _distribution(cells: pd.DataFrame, lines: NDArray[np.int64]) -> Floats:
    values, is_marked = _numbers(cells, lines)
    is_blank = np.isnan(values).all(1)
    values = np.nan_to_num(values, copy=False)
    totals = values.sum(1)
    whole = (
        100 if is_marked or np.median(totals[~is_blank] if not is_blank.all() else 0) > 50 else 1
    )
    slack = 0.001 + min(0.1, _ROUNDING * max(2, values.shape[1]))
    if len(off := np.flatnonzero(~is_blank & (np.abs(totals / whole - 1) > slack))):
        cause = "Is a class's column missing?" if (totals[off] < whole).all() else _SOFTMAX
        raise DataError(
            f"The probabilities on line {lines[off[0]]:,} add up to {totals[off[0]]:.3g}, not {whole}"
            + f", and {len(off) - 1:,} more rows are off" * (len(off) > 1)
            + f". {cause}"
        )
    values /= whole
    values[is_blank] = np.nan
    return values.clip(max=1)


def _chances(
    cells: pd.DataFrame, wanted: NDArray[np.bool_], lines: NDArray[np.int64], classes: int
) -> Floats:
    values, is_marked = _numbers(cells, lines)
    if (lacking := wanted & np.isnan(values)).any():
        raise DataError(f"Line {lines[lacking.any(1).argmax()]:,} has a prediction but no score.")
    values = np.where(wanted, values, 0)
    best = values[wanted[:, 0], 0]
    if is_marked or (best.max() > 20 and np.median(best) >= min(20, 100 / classes)):
        values /= 100
    slack = 1.001 + _ROUNDING * (values.shape[1] > 1) * values.shape[1]
    if len(over := np.flatnonzero(values.sum(1) > slack)):
        said = "has a score of" if values.shape[1] == 1 else "has scores that add up to"
        raise DataError(
            f"The scores are not probabilities: line {lines[over[0]]:,} {said} {values[over[0]].sum():.3g}. {_SOFTMAX}"
        )
    return values.clip(max=1)


def _of_one_class(ranked: NDArray[np.int16], chances: Floats, classes: int) -> int | None:
    """Of two classes, the one whose probability the scores are, if they part the predictions in two."""
    if classes != 2 or chances.shape[1] > 1:
        return None
    sides = [chances[ranked[:, 0] == side] for side in (0, 1)]
    if not all(map(len, sides)):  # so the class that is never predicted, if none passes a half
        return int(len(sides[0]) > 0) if chances.max() <= 0.5 else None
    return next(
        (s for s in (0, 1) if sides[1 - s].max() <= sides[s].min() and sides[1 - s].min() < 0.5),
        None,
    )
