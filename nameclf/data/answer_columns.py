"""Which columns of a table of another model's predictions are which."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nameclf.data.read.header_words import header_words, role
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
    "predict",
    "predicted",
    "prediction",
    "predictions",
    "ypred",
    "yhat",
    "hat",
    "guess",
}
_PLAIN = {"y", "ground", "value", "answer", "output"}  # add nothing to "true" or "predicted"
_VERDICT = {"correct", "right", "ok", "wrong", "error", "match"}  # as in "pred_correct"
_SCORE = {"score", "confidence", "conf", "prob", "proba", "probability", "certainty", "yscore", "p"}
_ID = {"id", "uid", "uuid", "key", "idx", "index"}
_PLACE = re.compile(r"(?<!\d)1(?!\d)")  # in "prediction_1"
_YES_OR_NO = {"true": "1", "false": "0"}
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
    key = label_key(label).removeprefix("__label__").replace("_", " ")
    return _YES_OR_NO.get(key) or re.sub(r"^(?:label )?(-?\d+)(?:\.0+)?$", r"\1", key)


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
    roles = {name: role(name)[0] for name in table.columns}
    has_label = bool(chosen.label or named(_TRUTH, free)) or "label" in roles.values()
    guesses = [
        name
        for name in named(_GUESS, free) or named({"output"}, free) * has_label
        if not (_VERDICT & set(header_words(name)) or name in scores)
    ]
    estimates = [name for name in guesses if name in fractional]
    guesses = [name for name in guesses if name not in fractional]
    prediction = chosen.prediction or only(guesses)
    answers = [
        each
        for name in {prediction, *guesses, *scores}
        for each in ranked_from(name, table.columns)
    ]
    unclaimed = [name for name in free if name not in answers and name not in fractional]
    marked = only(_truths(named(_TRUTH, unclaimed), unclaimed, guesses, sample))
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
    spare = [name for name in numeric if name not in (text, label, prediction)]
    copies = _dummies(sample[spare], sample[label]) if label else []
    per_class = chosen.per_class or _per_class(sample, [n for n in spare if n not in copies], keys)

    def could_answer(name: str) -> bool:
        return bool(sample[name].map(class_key).isin(keys).mean() > 0.5)

    if guesses and not prediction:
        prediction = only([n for n in guesses if n not in per_class and could_answer(n)])
    others = (
        [] if prediction or per_class else [n for n in unclaimed if n not in (text, label, *copies)]
    )
    others = [n for n in others if could_answer(n) and not sample[n].equals(sample[label])]
    if others and not guesses and (chosen.label or marked):
        prediction = only(others)
    scores = [name for name in scores if name != prediction] or estimates * (not prediction)
    is_open = (guesses or others) and not prediction  # which a score alone must not settle
    score = chosen.score or ("" if per_class or is_open else only(scores))
    ids = [
        name
        for name in named(_ID, free)
        if name not in (text, label) and table.cells[name].is_unique
    ]
    return AnswerColumns(text, label, prediction, score, per_class, chosen.id or only(ids))


def _truths(
    marked: list[str], among: list[str], guesses: list[str], sample: pd.DataFrame
) -> list[str]:
    """Of headers with a word for truth, those of a label: not "is_real", or a "reference" number."""
    predicted = [set(header_words(name)) - _GUESS - _PLAIN for name in guesses]

    def is_plain(name: str) -> bool:
        rest = [word for word in header_words(name) if word not in _TRUTH | _PLAIN]
        return not rest or set(rest) in predicted or role(" ".join(rest))[0] == "label"

    marked = [name for name in marked if len(sample) < 20 or not sample[name].is_unique]
    has_rival = any(role(name)[0] == "label" for name in among)
    return list(filter(is_plain, marked)) or ([] if has_rival else marked)


def _dummies(cells: pd.DataFrame, labels: pd.Series) -> list[str]:
    """The true labels again, as a column of ones and zeros per class."""
    codes, classes = pd.factorize(labels)
    values = {name: numbers(cells[name]) for name in cells}
    found = [n for n, own in values.items() if (own == (codes == codes[own.argmax()])).all()]
    return found if len(found) >= len(classes) - 1 else []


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
