"""Which columns of a table of another model's predictions are which."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nameclf.data.read.header_words import header_words
from nameclf.data.read.roles import propose_columns
from nameclf.data.read.table import Table
from nameclf.text.titles import label_key

_TRUTH = {
    "true",
    "truth",
    "actual",
    "gold",
    "ytrue",
    "ytest",
    "expected",
    "reference",
    "groundtruth",
    "real",
}
_GUESS = {
    "pred",
    "preds",
    "predicted",
    "prediction",
    "predictions",
    "ypred",
    "yhat",
    "hat",
    "guess",
    "output",
}
_SCORE = {"score", "confidence", "conf", "prob", "proba", "probability", "certainty", "yscore", "p"}
_ID = {"id", "uid", "uuid", "key", "idx", "index"}
_PLACE = re.compile(r"(?<!\d)1(?!\d)")  # in "prediction_1"
_SAMPLE = 2000


@dataclass(frozen=True)
class AnswerColumns:
    """Headers. One is blank where there is none, or where it is not clear."""

    text: str = ""
    label: str = ""
    prediction: str = ""  # the first, if they are ranked
    score: str = ""
    per_class: tuple[str, ...] = ()
    id: str = ""


def class_key(label: str) -> str:
    """Under which a label is the same however a program wrote it."""
    key = label_key(label).removeprefix("__label__")
    return re.sub(r"^(-?\d+)\.0+$", r"\1", key).replace("_", " ")


def numbers(cells: pd.Series) -> NDArray[np.float64]:
    """NaN where a cell is no number. A percent sign is dropped, and a comma is a decimal one."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(np.float64)
    try:
        return pc.cast(pa.array(cells), pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        plain = cells.str.strip(" %\u00a0\u202f").str.replace(",", ".")
        return pd.to_numeric(plain, errors="coerce").to_numpy(np.float64, na_value=np.nan)


def ranked_from(first: str, headers: list[str]) -> list[str]:
    """That column, and those that follow it by number: "prediction_2" after "prediction_1"."""
    found = [first] if first else []
    while _PLACE.search(first) and (after := _PLACE.sub(str(len(found) + 1), first)) in headers:
        found.append(after)
    return found


def propose(table: Table, chosen: AnswerColumns = AnswerColumns()) -> AnswerColumns:
    """The columns that were chosen, and the likeliest for the rest."""
    sample = table.cells.iloc[:: 1 + len(table.cells) // _SAMPLE]
    numeric = [name for name in sample if _is_numeric(sample[name])]
    free = [name for name in table.columns if name not in (chosen.text, chosen.label, chosen.id)]

    def named(words: set[str], among: list[str]) -> list[str]:
        found = [name for name in among if words & set(header_words(name))]
        later = {each for name in found for each in ranked_from(name, found)[1:]}
        return [name for name in found if name not in later]

    def only(names: list[str]) -> str:
        return names[0] if len(names) == 1 else ""

    scores = named(_SCORE, [name for name in free if name in numeric])
    fractional = [name for name in numeric if (numbers(sample[name]) % 1 > 0).any()]
    guesses = named(
        _GUESS, [n for n in free if not (_SCORE & set(header_words(n)) and n in numeric)]
    )
    guesses = [name for name in guesses if name not in fractional]
    prediction = chosen.prediction or only(guesses)
    answers = [
        each
        for name in {prediction, *guesses, *scores}
        for each in ranked_from(name, table.columns)
    ]
    marked = only(named(_TRUTH, [n for n in free if n not in answers and n not in fractional]))
    label = chosen.label or marked or only([name for name in free if name.lower() == "y"])
    rest = replace(
        table,
        cells=sample.drop(
            columns=[n for n in {*answers, *fractional} if n not in (chosen.text, label)]
        ),
    )
    usual = (
        propose_columns(rest, text=chosen.text or None, label=label or None)
        if rest.columns
        else None
    )
    text, label = (
        chosen.text or (usual and usual.text) or "",
        label or (usual and usual.label) or "",
    )
    keys = set(map(class_key, table.cells[label].unique()[:5000])) if label else set()
    per_class = chosen.per_class or _per_class(
        sample, [n for n in numeric if n not in (text, label, prediction)], keys
    )
    if not (prediction or per_class or guesses) and (chosen.label or marked):
        others = [name for name in free if name not in (text, label)]
        prediction = only([n for n in others if sample[n].map(class_key).isin(keys).mean() > 0.5])
    score = chosen.score or ("" if per_class else only(scores))
    ids = [
        name
        for name in named(_ID, free)
        if name not in (text, label) and table.cells[name].is_unique
    ]
    return AnswerColumns(text, label, prediction, score, per_class, chosen.id or only(ids))


def _is_numeric(cells: pd.Series) -> bool:
    filled = cells[cells != ""]
    return bool(len(filled) and np.isfinite(numbers(filled)).mean() > 0.8)


def classes_of(headers: list[str], keys: set[str]) -> dict[str, str]:
    """Each header's class, less what they wrap it in, as "prob_" or "P(...)". Others are left out."""
    ways = [("", "")]
    for header in headers[:50]:
        cuts = [found.end() for found in re.finditer(r"[\W_]+|(?<=[a-z])(?=\d)", header)]
        ends = [found.start() for found in re.finditer(r"[\W_]", header)]
        ways += [
            (header[:cut], header[end:])
            for cut in (0, *cuts[:3])
            for end in (len(header), *ends[-3:])
        ]

    def inner(way: tuple[str, str]) -> dict[str, str]:
        fitting = (h for h in headers if h.startswith(way[0]) and h.endswith(way[1]))
        return {h: name for h in fitting if (name := h[len(way[0]) : len(h) - len(way[1])])}

    matches = Counter(
        {way: len(keys & set(map(class_key, inner(way).values()))) for way in dict.fromkeys(ways)}
    )
    return inner(matches.most_common(1)[0][0])


def _per_class(sample: pd.DataFrame, numeric: list[str], keys: set[str]) -> tuple[str, ...]:
    """Those named for the true labels; and, if it takes them to add up, their like."""
    classes = classes_of(numeric, keys)
    own = [name for name in classes if class_key(classes[name]) in keys]
    if 2 * len(own) < len(keys) or not own:
        return ()
    values = {name: np.nan_to_num(numbers(sample[name])) for name in classes}
    whole = 100 if max(values[name].max() for name in own) > 1.5 else 1
    alike = [n for n in classes if n in own or 0 <= values[n].min() <= values[n].max() <= whole]
    total = sum(values[name] for name in own)
    fitting = [n for n in alike if n in own or (total + values[n] < 1.05 * whole).all()]
    return tuple(fitting) if len(fitting) > 1 else ()
