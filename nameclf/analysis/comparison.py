"""Two models on the same rows."""

import hashlib
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtr, ndtr

from nameclf.analysis.predictions import Predictions
from nameclf.data.dataset import Dataset
from nameclf.text.titles import label_key
from nameclf.wording import counted, listed


def rows_identity(data: Dataset) -> str:
    """Equal for the same labelled rows in any order: only then are two scores comparable."""
    hashes = pd.util.hash_pandas_object(data.rows[["text", "label"]], index=False, categorize=False)
    return hashlib.sha256(np.sort(hashes.to_numpy()).data).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`rows` has `text`, `label`, each model's answer (`first`, `second`) and the other columns."""

    rows: pd.DataFrame
    chance: float  # of so large a gap between two equally good models
    merged: dict[str, str]  # the classes that count as others, on both sides
    matching: str  # a sentence on how many rows were paired, and by what

    @property
    def first_right(self) -> pd.Series:
        return self.rows["first"] == self.rows["label"]

    @property
    def second_right(self) -> pd.Series:
        return self.rows["second"] == self.rows["label"]

    @property
    def fixed(self) -> pd.DataFrame:
        return self.rows[self.second_right & ~self.first_right]

    @property
    def broke(self) -> pd.DataFrame:
        return self.rows[self.first_right & ~self.second_right]

    @property
    def disagreements(self) -> pd.DataFrame:
        return self.rows[self.rows["first"] != self.rows["second"]]

    def per_class(self) -> pd.DataFrame:
        """Each class's accuracy under both models, by the second's `gain`."""
        right = pd.DataFrame({"first": self.first_right, "second": self.second_right})
        groups = right.groupby(self.rows["label"])
        table = groups.mean().assign(rows=groups.size(), gain=lambda t: t["second"] - t["first"])
        return table.sort_values("gain", ascending=False).reset_index()

    def on_merges(self) -> str:
        parts = "; ".join(
            f"{listed([old for old in self.merged if self.merged[old] == new], 4)} as {listed([new])}"
            for new in list(dict.fromkeys(self.merged.values()))[:4]
        )
        return f"So that both are judged by the same labels, both count {parts}."

    def verdict(self, first: str = "the first", second: str = "the second") -> str:
        gap = 100 * (len(self.fixed) - len(self.broke)) / len(self.rows)
        if not gap:
            return "The two are right equally often on these rows."
        lead = f"On these rows {second if gap > 0 else first} is ahead by {abs(gap):.1f} points"
        odds = (
            f"{self.chance:.0%} of the time" if self.chance >= 0.01 else "less than 1% of the time"
        )
        judgement = (
            "which is more than noise" if self.chance < 0.05 else "which could well be noise"
        )
        return f"{lead}, {judgement}: two equally good models would differ this much {odds}."


def merges(finer: Dataset, coarser: Dataset) -> dict[str, str]:
    """Each class that only `finer` has, and the label that most of its texts carry in `coarser`."""
    gone = finer.rows[~finer.rows["label"].isin(list(coarser.class_counts))]
    pairs = (
        gone[["text", "label"]]
        .drop_duplicates()
        .merge(coarser.rows[["text", "label"]].drop_duplicates(), on="text", suffixes=("", "_now"))
    )
    texts = gone.groupby("label")["text"].nunique()
    moved = pairs.value_counts(["label", "label_now"]).sort_values()  # so that the commonest wins
    return {old: now for (old, now), count in moved.items() if 2 * count > texts[old]}


def compare(
    first: Predictions, second: Predictions, whole: tuple[Dataset, Dataset] | None = None
) -> Comparison | None:
    """On the rows that both scored, judged by the second's labels. None if they share no rows.

    Classes that are merged on one side are merged on both. `whole` are the two data sets, which
    show such merges more surely than the scored rows alone.
    """
    before, after = whole or (first.data, second.data)
    forwards, backwards = merges(before, after), merges(after, before)
    # A class made by a merge also seems to have become its largest part.
    made = Counter(backwards.values())
    forwards = {old: new for old, new in forwards.items() if made[old] < 2}
    backwards = {old: new for old, new in backwards.items() if old not in forwards.values()}
    first, second = first.merged(forwards), second.merged(backwards)
    places, by = _paired(first, second)
    rows = second.data.rows[["text", "label"]].assign(
        first=np.array([*first.classes, None], object)[np.append(first.guess, -1)[places]],
        second=np.array(second.classes, object)[second.guess],
    )
    shared = rows["first"].notna()
    if not shared.any():
        return None
    rows = rows[shared]
    gains = (rows["second"] == rows["label"]).astype(int) - (rows["first"] == rows["label"])
    rows = second.data.with_extras(rows)
    chance = chance_of(np.bincount(second.data.key_codes[shared], gains))
    sizes = f"the first's {len(first):,} and the second's {len(second):,}"
    matching = f"{counted(len(rows), 'row')} matched by {by}, of {sizes}."
    return Comparison(rows, chance, forwards | backwards, matching)


def _paired(first: Predictions, second: Predictions) -> tuple[np.ndarray, str]:
    """For each of the second's rows, its place among the first's or -1; and what matched them."""
    wanted = [label_key(p.id_column) for p in (first, second) if p.id_column]
    columns = [
        p.id_column or next((name for name in p.data.extras if label_key(name) in wanted), "")
        for p in (first, second)
    ]
    if all(columns) and (ids := pd.Index(first.data.extras[columns[0]])).is_unique:
        places = ids.get_indexer(second.data.extras[columns[1]])
        theirs, own = places[places >= 0], places >= 0
        # Two files may both count their rows from 1, and have nothing else in common.
        if (
            own.any()
            and (first.data.forms.to_numpy()[theirs] == second.data.forms.to_numpy()[own]).mean()
            > 0.5
        ):
            return places, f"the ID column {listed(columns[1:])}"
    if (
        first.is_outside or second.is_outside
    ):  # which may have its own spelling, or answer a text in two ways
        return _occurrences(first).get_indexer(_occurrences(second)), "text"
    texts = pd.Index(first.data.texts)
    distinct = np.flatnonzero(~texts.duplicated())
    return np.append(distinct, -1)[texts[distinct].get_indexer(second.data.texts)], "text"


def _occurrences(p: Predictions) -> pd.Index:
    """Each row's text, and how often it has come before."""
    forms = p.data.forms
    return pd.Index(forms + "\n" + forms.groupby(p.data.form_codes).cumcount().astype("str"))


def chance_of(gains: np.ndarray) -> float:
    """McNemar's exact test; or, where names repeat, its normal form with a name as the unit."""
    gains = gains[gains != 0]
    if not len(gains):
        return 1.0
    if np.abs(gains).max() == 1:
        return min(1.0, 2 * float(bdtr(min((gains > 0).sum(), (gains < 0).sum()), len(gains), 0.5)))
    return float(2 * ndtr(-max(0, abs(gains.sum()) - 1) / np.linalg.norm(gains)))
