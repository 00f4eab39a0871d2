"""The figures behind the Data page's charts."""

import sys
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nameclf.data.dataset import Dataset
from nameclf.data.split import SPLITS
from nameclf.text.scripts import is_letter, script_of
from nameclf.text.spelling import chunks

_MOST_BARS = 40
_COMMONEST = 40


@dataclass(frozen=True, eq=False)
class Profile:
    classes: pd.DataFrame  # label, rows, distinct, train, val, test; largest first
    lengths: pd.DataFrame  # length (a bar's lower edge, in characters), rows
    scripts: pd.DataFrame  # script, letters; commonest first
    characters: pd.DataFrame  # character, count; commonest first, without spaces


def profile(dataset: Dataset) -> Profile:
    characters = _characters(dataset.texts)
    scripts: Counter[str] = Counter()
    for character, count in characters.items():
        if is_letter(character):
            scripts[script_of(character)] += count
    return Profile(
        _classes(dataset),
        _lengths(dataset.rows["text"].str.len().to_numpy()),
        pd.DataFrame(scripts.most_common(), columns=["script", "letters"]),
        pd.DataFrame(characters.most_common(_COMMONEST), columns=["character", "count"]),
    )


def _classes(dataset: Dataset) -> pd.DataFrame:
    labels, names = dataset.label_codes, list(dataset.class_counts)
    distinct = pd.unique(dataset.key_codes * len(names) + labels) % len(names)
    counted = {"rows": labels, "distinct": distinct}
    counted |= {split: labels[dataset.rows["split"] == split] for split in SPLITS}
    sizes = {column: np.bincount(codes, minlength=len(names)) for column, codes in counted.items()}
    return pd.DataFrame({"label": names, **sizes})


def _lengths(lengths: np.ndarray) -> pd.DataFrame:
    """The last bar takes the longest hundredth too, or outliers would flatten the rest."""
    longest = max(np.quantile(lengths, 0.99, method="higher"), min(lengths.max(), _MOST_BARS))
    step = max(1, -(-longest // _MOST_BARS))
    rows = np.bincount(np.minimum(lengths, longest) // step)
    bars = pd.DataFrame({"length": np.arange(len(rows)) * step, "rows": rows})
    return bars[lengths.min() // step :].reset_index(drop=True)


def _characters(texts: list[str]) -> Counter[str]:
    counts = np.zeros(sys.maxunicode + 1, np.int64)
    for chunk in chunks(texts):
        seen = np.bincount(np.frombuffer("".join(chunk).encode("utf-32-le"), np.int32))
        counts[: len(seen)] += seen
    found = {chr(code): int(counts[code]) for code in np.flatnonzero(counts)}
    return Counter({character: n for character, n in found.items() if not character.isspace()})
