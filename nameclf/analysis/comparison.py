"""Two models on the same rows."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest, norm

from nameclf.analysis.predictions import Predictions
from nameclf.data.dataset import Dataset


def rows_identity(data: Dataset) -> str:
    """Equal for the same labelled rows in any order: only then are two scores comparable."""
    hashes = pd.util.hash_pandas_object(data.rows[["text", "label"]], index=False, categorize=False)
    return hashlib.sha256(np.sort(hashes.to_numpy()).data).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`rows` has `text`, `label`, each model's answer (`first`, `second`) and the other columns."""

    rows: pd.DataFrame
    chance: float  # of so large a gap between two equally good models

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


def compare(first: Predictions, second: Predictions) -> Comparison | None:
    """On the rows that both scored, judged by the second's labels. None if they share no rows."""
    answers = pd.Series(np.array(first.classes, object)[first.guess], index=first.data.texts)
    answers = answers[~answers.index.duplicated()]  # a model gives one text one answer
    rows = second.data.rows[["text", "label"]].assign(
        first=answers.reindex(second.data.texts).to_numpy(),
        second=np.array(second.classes, object)[second.guess],
    )
    shared = rows["first"].notna()
    if not shared.any():
        return None
    rows = rows[shared]
    gains = (rows["second"] == rows["label"]).astype(int) - (rows["first"] == rows["label"])
    rows = second.data.with_extras(rows)
    return Comparison(rows, _chance(np.bincount(second.data.key_codes[shared], gains)))


def _chance(gains: np.ndarray) -> float:
    """McNemar's exact test; or, where names repeat, its normal form with a name as the unit."""
    gains = gains[gains != 0]
    if not len(gains):
        return 1.0
    if np.abs(gains).max() == 1:
        return float(binomtest(int((gains > 0).sum()), len(gains)).pvalue)
    return float(2 * norm.sf(max(0, abs(gains.sum()) - 1) / np.linalg.norm(gains)))
